"""A trace's spans, laid out on one line of time."""

from dataclasses import dataclass

from judges.checks.selector import commands_of
from judges.transcript import Call
from loop.traces.model import Trace
from loop.views.turns import turns


@dataclass(frozen=True)
class Bar:
    name: str
    kind: str
    depth: int
    start: float
    end: float
    """Fractions of the whole run."""
    step: int | None
    failed: bool | None
    """None if its call has no result, or one that cannot be read."""
    seconds: float | None = None


def timeline(trace: Trace) -> list[Bar]:
    """Where the source recorded no times, the replies and calls in their order, with no `seconds`."""
    timed = [(span, span.start, span.end or span.start) for span in trace.spans if span.start]
    if not timed:
        return _in_order(trace)
    first = min(start for _, start, _ in timed)
    whole = (max(end for _, _, end in timed) - first).total_seconds() or 1
    failed = {call.result_step: has_failed(call) for call in trace.transcript.calls if call.result_step}
    depths: dict[str | None, int] = {}
    bars = []
    for span, start, end in timed:
        depth = depths[span.span_id] = depths.get(span.parent_id, -1) + 1
        since, until = ((moment - first).total_seconds() / whole for moment in (start, end))
        broke = span.error is not None or (span.kind == "tool" and failed.get(span.step or 0, False))
        took = (end - start).total_seconds() if span.end else None
        bars.append(Bar(span.name or span.kind, span.kind, depth, since, until, span.step, broke, took))
    return bars


def has_failed(call: Call) -> bool | None:
    """None if it has no result, or one that cannot be read."""
    return None if call.result is None or call.unread else call.failed


def _in_order(trace: Trace) -> list[Bar]:
    total, bars = len(trace.transcript.steps), []
    for turn in turns(trace.transcript):
        start = (turn.number - 1) / total
        if turn.step.role == "assistant" and turn.step.text.strip():
            bars.append(Bar("reply", "model", 0, start, turn.number / total, turn.number, False))
        for call in turn.calls:
            end = (call.result_step or turn.number) / total
            name = " ".join([call.name, *dict.fromkeys(command.program for command in commands_of(call))])
            bars.append(Bar(name, "tool", 0, start, end, turn.number, has_failed(call)))
    return bars
