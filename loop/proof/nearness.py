"""When a failure is "at or near" a note."""

from judges.verdict import Breach

BEFORE = 4
"""People also note a mistake at the reply that reports it..."""
AFTER = 8
"""...or at the reply that announces it, a confirmation or two ahead of the call."""


def is_near(step: int, noted: int | None) -> bool:
    return noted is None or -BEFORE <= step - noted <= AFTER


def explains(breach: Breach, noted: int | None) -> bool:
    """A note may also point at the step that set the breach up, such as the first of two calls."""
    if breach.step is None or is_near(breach.step, noted):
        return True
    return noted is not None and any(0 <= noted - step <= 1 for step in breach.related)
