"""The pauses between a reviewer's actions add up to their review time."""

from time import time

from loop.common.progress import Progress
from loop.store import marks
from loop.workspace import Workspace
from reviewer_ui import jobs

IDLE = 120
"""A longer pause between two actions, in seconds, counts as this long: the reviewer has looked away."""
WORTH_STORING = 15
"""Seconds. Less waits in memory, so that a click does not cost a write."""
_clocks: dict[str, tuple[float, float]] = {}
"""By reviewer, in all their tabs: when they last acted, and the seconds that are not stored yet."""


def count(workspace: Workspace, who: str) -> None:
    """A job stores it, so that no page waits for an import or a command that is writing."""
    last, unsaved = _clocks.get(who, (time(), 0.0))
    unsaved += min(time() - last, IDLE)
    kind = f"review time of {who}"
    due = unsaved > WORTH_STORING and not jobs.running(workspace, kind)
    _clocks[who] = (time(), 0.0 if due else unsaved)

    def store(workspace: Workspace, progress: Progress) -> str:
        marks.add_time(workspace.store, who, unsaved)
        return "The review time is stored."

    if due:
        jobs.start(workspace, kind, store)
