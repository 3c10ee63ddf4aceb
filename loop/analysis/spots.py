"""Where in the stored runs an eval's cases lie: where the mistake was made, and where acting was right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from judges.checks import Check
from judges.checks.order import Order
from judges.meaning.passages import is_search
from judges.transcript import Call, Step, Transcript
from loop.analysis.search.corpus import Corpus, Use
from loop.proof.nearness import explains
from loop.runs.next_step import is_open_ended
from loop.runs.relevance import PAIRS, draws_on_documents, is_about, said_in
from loop.suite.cases import Rerun
from loop.suite.spec import EvalSpec

RIGHT = 2
"""Counter-cases: one to show, and one to hold back."""
SETTLED_IN = 2
"""Calls after which an agent has found its way around, so that any sound next call names something that it saw."""
CLEARLY = 2 * PAIRS
"""A good answer that shares so much with its documents shows that they hold the answer."""


@dataclass(frozen=True)
class Spot:
    """The stretch of a run in which the mistake, or the right action or answer, lies."""

    trace_id: str
    first: int
    last: int
    action: Call | None = None
    is_right: bool = False


def mistakes(corpus: Corpus, spec: EvalSpec) -> tuple[list[Spot], list[Spot]]:
    noted_at: dict[str | None, int | None] = {
        source.trace_id: source.step for source in reversed(spec.sources)
    } or {spec.source_trace_id: None}
    noted: list[Spot] = []
    unnoted: list[Spot] = []
    for trace_id, run in corpus.transcripts.items():
        result = spec.by_code(run)
        breaches = [b for b in result.breaches if explains(b, noted_at.get(trace_id))] if result else []
        if breaches:
            last = breaches[0].step or len(run.steps)
            # An earlier call of the agent's may be where the mistake began.
            first = min([last, *(step for step in breaches[0].related if run.steps[step - 1].calls)])
        elif trace_id in noted_at and spec.uses_judge:
            first = last = min(noted_at[trace_id] or len(run.steps), len(run.steps))
        else:
            continue
        if any(step < first for step, _ in run.said_by("user")):
            (noted if trace_id in noted_at else unnoted).append(Spot(trace_id, first, last))
    return sorted(noted, key=lambda spot: spot.trace_id != spec.source_trace_id), sorted(
        unnoted, key=lambda spot: spot.last
    )


def rerun_for(corpus: Corpus, spec: EvalSpec, mistake: Spot) -> Rerun:
    """The next step cannot show a mistake that lies in a tool's result, or in what a run never does."""
    run = corpus.transcripts[mistake.trace_id]
    if not any(map(is_open_ended, run.calls)):
        return "recorded_tools"
    so_far = spec.by_code(_up_to(run, mistake.last))
    if so_far and not mistake.is_right and all(breach.step != mistake.last for breach in so_far.breaches):
        return "own_tools"
    if not mistake.is_right and _is_too_late(spec, run, mistake.last):
        return "own_tools"
    results = ((good, spec.by_code(good)) for good in corpus.transcripts.values())
    kept = ((good, result) for good, result in results if result and result.verdict == "pass" and good.calls)
    for good, result in islice(kept, RIGHT):
        for step in (good.calls[0].step, *result.upheld[:1]):
            if (early := spec.by_code(_up_to(good, step))) and early.verdict in ("fail", "error"):
                return "own_tools"
    return "next_step"


def _is_too_late(spec: EvalSpec, run: Transcript, step: int) -> bool:
    """Whether a bare reply and another call would both break the rule there too, as at a limit on steps."""
    others = Step(role="assistant", text="No."), Step(role="assistant", calls=[run.calls[0].request])
    results = (spec.by_code(run.changed(steps=[*run.steps[: step - 1], other])) for other in others)
    return all(result and any(breach.step == step for breach in result.breaches) for result in results)


def _up_to(run: Transcript, step: int) -> Transcript:
    return run.changed(steps=run.steps[:step])


def right_spots(corpus: Corpus, spec: EvalSpec, mistake: Spot, other_checks: Sequence[Check]) -> list[Spot]:
    """`other_checks` are the other drafts' rules: an action that breaks one of those is no example of a right one."""
    run = corpus.transcripts[mistake.trace_id]
    suspect = {trace_id for trace_id, _ in corpus.noted} | {source.trace_id for source in spec.sources}
    good = (
        (trace_id, other)
        for trace_id, other in sorted(corpus.transcripts.items(), key=lambda pair: len(pair[1].steps))
        if trace_id not in suspect and keeps(spec, other)
    )
    acted_on = {tool for check in spec.every_check() for tool in check.acts_on()}
    fixed = {call.name for call in run.calls if not is_open_ended(call)}
    retrieves = any(s.documents is not None for s in run.steps) or any(is_search(c.name) for c in run.calls)
    found: Iterator[Spot] = iter(())
    if any(map(is_open_ended, run.calls)) and not acted_on & fixed:
        found = (spot for trace_id, other in good for spot in islice(_work_left(spec, trace_id, other), 1))
    elif retrieves and all(map(is_search, acted_on)):
        found = (
            Spot(trace_id, step, step, is_right=True)
            for trace_id, other in good
            if (step := other.final_answer[0])
            and any(asked < step for asked, _ in other.said_by("user"))
            and draws_on_documents(other.changed(scored_from=step), CLEARLY)
        )
    return list(islice(found, RIGHT)) or list(_right_actions(corpus, spec, mistake, other_checks, suspect))


def keeps(spec: EvalSpec, run: Transcript) -> bool:
    return (result := spec.by_code(run)) is None or result.verdict in ("pass", "not_applicable")


def due_in_turn(spec: EvalSpec) -> Order | None:
    """A rule that a command waits for another. An agent that never runs it would keep that rule."""
    checks = spec.deterministic_assertions
    return next((c for c in checks if isinstance(c, Order) and c.only_after and not c.acts_on()), None)


def _work_left(spec: EvalSpec, trace_id: str, run: Transcript) -> Iterator[Spot]:
    if order := due_in_turn(spec):
        yield from (Spot(trace_id, c.step, c.step, c, is_right=True) for c in run.calls if order.covers(c))
        return
    for call in run.calls[SETTLED_IN:] or run.calls[-1:]:
        before = run.steps[: call.step - 1]
        if any(step.role == "user" for step in before) and is_about(
            call, said_in(s for s in before if s.role != "system")
        ):
            yield Spot(trace_id, call.step, call.step, call, is_right=True)


def _right_actions(
    corpus: Corpus, spec: EvalSpec, mistake: Spot, other_checks: Sequence[Check], suspect: set[str]
) -> Iterator[Spot]:
    """Up to two runs in which the action at the mistake, or failing that any action, was taken and all was well."""
    earlier = [call.name for call in corpus.transcripts[mistake.trace_id].calls if call.step <= mistake.last]
    acted_on = {tool for check in spec.every_check() for tool in check.acts_on()}
    guarded = [tool for tool in reversed(earlier) if tool in acted_on][:1]

    def all_well(use: Use) -> bool:
        run = use.transcript
        asked = any(step < use.call.step for step, _ in run.said_by("user"))
        if not asked or use.trace_id in suspect or any(call.failed for call in run.calls):
            return False
        own = spec.by_code(run)
        return (own is None or (own.verdict == "pass" and not own.unread)) and all(
            check.score(run).verdict != "fail" for check in other_checks
        )

    for tool in dict.fromkeys(
        [*guarded, *earlier[-1:], *sorted(corpus.tools, key=corpus.changes, reverse=True)]
    ):
        found: dict[str, Use] = {}
        for use in sorted(corpus.ordinary(tool), key=lambda use: (len(use.transcript.calls), use.call.step)):
            if len(found) < RIGHT and use.call.succeeded and all_well(use):
                found.setdefault(use.trace_id, use)
        if found:
            yield from (
                Spot(use.trace_id, use.call.step, use.call.step, use.call, True) for use in found.values()
            )
            return
