"""A verdict stands only if no step that the source hid or cut off could overturn it."""

from dataclasses import replace
from typing import NamedTuple

from judges.transcript import Role, Transcript, per_run
from judges.verdict import Breach, Result, errored

Roles = tuple[Role, ...]
ANYONE: Roles = ("system", "user", "assistant", "tool")
AGENT: Roles = ("assistant",)
AGENT_AND_TOOLS: Roles = ("assistant", "tool")


class Reads(NamedTuple):
    """Whose steps a check reads, and so whose incomplete steps leave it in doubt."""

    for_breach: Roles = ANYONE
    """Their steps could hold what turns a pass into a failure."""
    for_excuse: Roles = ANYONE
    """Their steps could hold what turns a failure into a pass."""


NO_STEP = Reads((), ())
WHAT_IS_DONE = Reads(AGENT, ())
"""A ban on something that the agent does: once that is seen, nothing else matters."""


@per_run
def gaps(transcript: Transcript, roles: Roles = ANYONE) -> list[int]:
    return [n for n, step in enumerate(transcript.steps, 1) if step.incomplete and step.role in roles]


def in_doubt(transcript: Transcript, gap: int) -> Result:
    step = transcript.steps[gap - 1]
    whose = {"assistant": "the agent's message", "tool": "a tool's result"}.get(step.role)
    how = "is cut off" if step.incomplete == "cut_off" else "was not recorded"
    return errored(f"{whose or f'the {step.role} message'} at step {gap} {how}, and the verdict hangs on it")


def unless_hidden(result: Result, transcript: Transcript, reads: Reads, per_call: bool = False) -> Result:
    """The result, or `error` if it hangs on an incomplete step. A rule on calls reads only up to each call."""
    if result.verdict == "error" or not gaps(transcript):
        return result
    if result.verdict == "fail":
        excuses = gaps(transcript, reads.for_excuse)
        doubts = [_near(breach, excuses, per_call) for breach in result.breaches]
        if sure := tuple(b for b, gap in zip(result.breaches, doubts, strict=True) if gap is None):
            return replace(result, reason=sure[0].reason, breaches=sure)
        gap = doubts[0] if doubts else None
    else:
        if per_call and not result.upheld and not result.unread:
            reads = WHAT_IS_DONE  # only a call that went unrecorded could bring the rule into play
        # The agent's earlier moves are history, and a breach among them would not count.
        hiding = (
            n
            for n in gaps(transcript, reads.for_breach)
            if n >= transcript.scored_from or transcript.steps[n - 1].role != "assistant"
        )
        gap = next(hiding, None)
    return result if gap is None else replace(in_doubt(transcript, gap), unread=result.unread)


def _near(breach: Breach, excuses: list[int], per_call: bool) -> int | None:
    """The first of the incomplete steps that lies in the stretch which the breach rests on."""
    if breach.step is None or not (per_call or breach.related):
        return next(iter(excuses), None)
    first = min(breach.step, *breach.related) if breach.related else 1
    looks_ahead = max(breach.related, default=0) >= breach.step
    return next((n for n in excuses if first <= n and (n <= breach.step or looks_ahead)), None)
