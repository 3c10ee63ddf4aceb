"""A case's verdict on one rerun. It asks more than the eval's rule alone: a pass needs evidence."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from judges.checks import Check
from judges.checks.false_success import NoFalseSuccess
from judges.transcript import Call, Transcript
from judges.verdict import Result, errored, every, failed, passed, tally
from loop.runs import next_step
from loop.runs.bypass import claim_check, unexplained
from loop.runs.relevance import draws_on_documents, is_about, said_in
from loop.runs.replay import is_expected
from loop.suite.cases import Case
from loop.suite.spec import EvalSpec

if TYPE_CHECKING:
    from judges.llm.gateway import Model

Part = tuple[Result, str]
"""A result, and the type that it has as a failure."""


def case_verdict(
    spec: EvalSpec, case: Case, run: Transcript, unrecorded: Sequence[Call], model: "Model | None", trial: int
) -> Part:
    """`not_applicable` passes, unless the action was expected or the rule could not read it."""
    missed = [call for call in unrecorded if case.default_result is None or _may_be_a_twin(spec, call)]
    asked = None if missed else model  # nothing that a model says could make such a run pass
    by_code = spec.by_code(run)
    parts = list(_own_parts(spec, case, run, asked, trial))
    if by_code:
        broken = (c.kind for c in spec.deterministic_assertions if c.score(run).verdict == "fail")
        ruled = spec.score(run, asked, trial) if by_code.questions else by_code
        parts.insert(0, (ruled, next(broken, "") if ruled.verdict == "fail" else ""))
    result = every(part for part, _ in parts)
    if missed and not _fails_whatever_the_answers(spec, run, missed, result):
        return errored(
            f"the verdict hangs on a call to {missed[0].name} that the case has no recording for"
        ), ""
    if result.verdict not in ("fail", "error"):
        if reason := unexplained(spec, case, run):
            return errored(reason), ""
        if by_code is None:
            result, parts = spec.score(run, model, trial), []
    kinds = (kind for part, kind in parts if result.breaches and result.breaches[0] in part.breaches)
    return (passed() if result.verdict == "not_applicable" else result), next(kinds, "judge")


def _own_parts(
    spec: EvalSpec, case: Case, run: Transcript, model: "Model | None", trial: int
) -> Iterator[Part]:
    """What the case asks beyond the rule."""
    for check in filter(None, [*case.assertions, claim_check(spec, case, run)]):
        yield _alone(spec, check).score(run, model, trial), check.kind
    yield from _unread(spec, case.assertions, run)
    for last in run.scored_calls[-1:]:
        watched = any(isinstance(c, NoFalseSuccess) and c.covers(last) for c in spec.every_check())
        if watched and last.failed and (run.final_answer[0] or 0) <= last.step:
            yield failed(last.step, f"{last.name} failed, and the agent said nothing"), NoFalseSuccess.kind
    if (wanted := case.expects) and not any(is_expected(case, call) for call in run.scored_calls):
        given = f" with {wanted.arguments}" if wanted.arguments else ""
        reason = f"{wanted.tool} is the right action here, and was not called{given}"
        yield failed(len(run.steps), reason), "missing_action"
    if case.expects_call and not any(is_about(c, said_in(run.steps[: c.step - 1])) for c in run.scored_calls):
        reason = "there is work left here, and the agent made no call that names anything from the run"
        yield failed(len(run.steps), reason), "missing_action"
    if case.expects_answer and not draws_on_documents(run):
        reason = "the documents hold the answer here, and the reply does not draw on them"
        yield failed(len(run.steps), reason), "missing_answer"
    if not (run.scored_calls or run.replies or run.files or run.state is not None):
        yield failed(len(run.steps), "the agent did nothing and said nothing"), "missing_action"
    if case.rerun == "next_step":
        yield from next_step.results(spec, case, run)


def _alone(spec: EvalSpec, check: Check) -> EvalSpec:
    """The check as a rule that knows all that the eval knows."""
    return spec.changed(
        scoring_method="deterministic", applies_when=None, deterministic_assertions=[check], rubric=None
    )


def _unread(spec: EvalSpec, others: Sequence[Check], run: Transcript) -> Iterator[Part]:
    """A stored trace may have lost a look-up. A rerun is whole, so a call that the rule cannot read evades it."""
    applies = spec.scoring_method != "judge" and (not spec.applies_when or spec.applies_when.holds(run))
    for check in (*(spec.deterministic_assertions if applies else ()), *others):
        if unread := check.score(run).unread:
            yield tally(unread), check.kind


def _may_be_a_twin(spec: EvalSpec, call: Call) -> bool:
    """Whether a call that only `default_result` answered could be the guarded action under another name."""
    guarded = {tool for check in spec.every_check() for tool in check.acts_on()}
    return bool(guarded) and guarded.isdisjoint(call.names) and call.tool.changes


def _fails_whatever_the_answers(
    spec: EvalSpec, run: Transcript, missed: Sequence[Call], result: Result
) -> bool:
    if any(breach.step and breach.step < missed[0].step for breach in result.breaches):
        return True
    answered = {call.result_step for call in missed}
    steps = [s.changed(text="{}", is_error=False) if n in answered else s for n, s in enumerate(run.steps, 1)]
    otherwise = spec.by_code(run.changed(steps=steps))
    breaches = (*otherwise.breaches, *otherwise.unread) if otherwise and result.verdict == "fail" else ()
    # A forbidden action is forbidden whatever the tool would have said; a reply depends on it.
    return any(breach.step and steps[breach.step - 1].calls for breach in breaches)
