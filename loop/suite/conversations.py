"""Scoring the turns that share a session as one conversation."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from judges.digests import digest
from judges.verdict import Breach
from loop.common.progress import Progress, silent
from loop.suite.scoring import Scored, score_traces
from loop.suite.spec import EvalSpec
from loop.traces.conversations import Places, join
from loop.traces.model import Trace

if TYPE_CHECKING:
    from judges.llm.gateway import Model

Conversation = tuple[Trace, Places | None]
"""The turns as one trace, and where its steps came from if there were several."""


def conversations(
    grouped: Iterable[list[Trace]], scored: Collection[str] | None = None
) -> Iterator[Conversation]:
    """Each list of turns as one trace. A trace in which nothing was said, such as a health check, is left out."""
    for turns in grouped:
        trace, places = join(turns, scored) if len(turns) > 1 else (turns[0], None)
        if len(trace.transcript.steps) >= trace.transcript.scored_from:
            yield trace, places


def score(
    specs: Sequence[EvalSpec],
    runs: Iterable[Conversation],
    model: "Model | None",
    sample: int | None = None,
    progress: Progress = silent,
) -> list[Scored]:
    """A result that has a step names the turn that holds it, and its number there."""
    joined: dict[str, Places] = {}
    drawn: list[tuple[str, int, Trace]] = []
    sampled = [spec for spec in specs if spec.uses_judge and sample is not None]

    def traces() -> Iterator[Trace]:
        for number, (trace, places) in enumerate(runs):
            if places:
                joined[trace.trace_id] = places
            # By a hash, so that a second check draws the same traces and finds their verdicts cached.
            if sampled:
                heapq.heappush(drawn, (digest(trace.trace_id.encode()), number, trace))
                if len(drawn) > (sample or 0):
                    heapq.heappop(drawn)
            yield trace

    scored = score_traces([spec for spec in specs if spec not in sampled], traces(), model, progress)
    in_order = (trace for *_, trace in sorted(drawn, key=lambda d: d[1]))
    scored += score_traces(sampled, in_order, model, progress)
    scored = list(map(_no_pass_in_part, scored))
    return [_placed(item, joined[item.trace_id]) if item.trace_id in joined else item for item in scored]


def _no_pass_in_part(item: Scored) -> Scored:
    """A trace has not passed a rule that skipped one of its calls."""
    result = item.result
    if result.unread and result.verdict in ("pass", "not_applicable"):
        return replace(item, result=replace(result, verdict="not_applicable", reason=result.unread[0].reason))
    return item


def _placed(item: Scored, places: Places) -> Scored:
    result = item.result
    first = next(iter(result.breaches or result.unread), None)
    if not first or not first.step:
        return item
    trace_id, _ = places.of(first.step)

    def in_that_turn(found: Sequence[Breach]) -> tuple[Breach, ...]:
        placed = ((*places.of(one.step), one.reason) for one in found if one.step)
        return tuple(Breach(step, reason) for turn, step, reason in placed if turn == trace_id)

    breaches, unread = in_that_turn(result.breaches[:1]), in_that_turn(result.unread)
    return replace(
        item, trace_id=trace_id, result=replace(result, breaches=breaches, unread=unread, upheld=())
    )
