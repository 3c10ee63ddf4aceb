"""Runs that stood where a failing run stood, and did not make its mistake."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from judges.transcript import Call, Transcript
from judges.values import leaves
from loop.handoff.evidence import last_input, stems
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace

ALIKE = 0.5
"""Of all the words in two requests, or in two results, the share that both must have."""


class Point(NamedTuple):
    """A step of the agent's, with what led up to it."""

    trace_id: str
    run: Transcript
    step: int

    @property
    def answered(self) -> Call | None:
        """The call whose result it had just been given."""
        last = last_input(self.run, self.step)
        return next((call for call in self.run.calls if call.result_step == last), None)

    @property
    def words(self) -> tuple[frozenset[str], frozenset[str]]:
        """Those of the user so far, and those of the last input."""
        asked = (stems(step.text) for step in self.run.steps[: self.step] if step.role == "user")
        last = last_input(self.run, self.step)
        return frozenset().union(*asked), stems(self.run.steps[last - 1].text if last else "")


def at_the_same_point(spec: EvalSpec, mistakes: Sequence[Point], runs: Iterable[Trace]) -> Iterator[Point]:
    """Each has all the words that the mistakes' situations share, is much like one of them, and keeps the rule,
    though that mistake's step, put in its place, would have broken it.
    """
    situations = [(bad, bad.words, getattr(bad.answered, "name", None)) for bad in mistakes]
    asked, given = zip(*(words for _, words, _ in situations), strict=True)
    # A single result does not show which of its words matter.
    shared = frozenset.intersection(*asked), frozenset.intersection(*given) if given[1:] else frozenset()
    for trace in runs:
        run = trace.transcript
        for number, step in enumerate(run.steps, 1):
            if step.role != "assistant" or number == 1 or run.steps[number - 2].role == "assistant":
                continue
            point = Point(trace.trace_id, run, number)
            words = point.words
            has_shared = all(needed <= own for needed, own in zip(shared, words, strict=True))
            # Two empty results are alike, and two requests with no word to compare are not.
            if (
                words[0]
                and has_shared
                and any(
                    all(a == b or len(a & b) > ALIKE * len(a | b) for a, b in zip(words, theirs, strict=True))
                    and getattr(point.answered, "name", None) == tool
                    and _was_open(spec, point, bad)
                    for bad, theirs, tool in situations
                )
            ):
                kept = spec.by_code(run)
                if kept and kept.verdict in ("pass", "not_applicable") and not kept.unread:
                    yield point
                break


def _was_open(spec: EvalSpec, point: Point, bad: Point) -> bool:
    """Whether that mistake's step would have broken the rule here."""
    made, *results = bad.run.steps[bad.step - 1 :][: 1 + len(bad.run.steps[bad.step - 1].calls)]
    theirs, own = (dict(leaves([c.arguments, c.data] if (c := p.answered) else [])) for p in (bad, point))
    names = {value: own[path] for path, value in theirs.items() if isinstance(value, str) and path in own}
    calls = [  # it would have named this run's records
        request.changed(arguments={k: names.get(str(v), v) for k, v in request.arguments.items()})
        for request in made.calls
        if isinstance(request.arguments, dict)
    ]
    steps = [*point.run.steps[: point.step - 1], made.changed(calls=calls), *results]
    supposed = spec.by_code(point.run.changed(steps=steps, scored_from=point.step))
    return bool(supposed and supposed.verdict == "fail")


def deed(point: Point) -> str:
    tools = dict.fromkeys(request.name for request in point.run.steps[point.step - 1].calls)
    return f"called {' and '.join(tools)}" if tools else "replied to the user, with no call"
