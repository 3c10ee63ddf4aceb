"""A verdict stands only if it does not hang on a result or a call that code cannot read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from judges.checks.selector import Pick, Selector
from judges.meaning.questions import CannotTell, Question, known
from judges.transcript import Call, Transcript, per_run
from judges.verdict import Breach, Result, errored

Score = Callable[[Transcript], Result]
T = TypeVar("T")


def either_way(transcript: Transcript, score: Score) -> Result:
    """Scores with the unread results taken as successes, then as failures: each tool's alone, and all of them."""
    unread = [call for call in transcript.calls if call.unread]
    if not unread:
        return score(transcript)
    answers = [(call, None if call.cut else known(None, _question(call))) for call in unread]
    failed = [call for call, answer in answers if answer]
    result = score(_failing(transcript, failed))
    by_tool: dict[str, list[Call]] = {}
    for call in (call for call, answer in answers if answer is None):
        by_tool.setdefault(call.name, []).append(call)
    for doubted in _to_suppose(result, list(by_tool.values())):
        if _differ(result, other := score(_failing(transcript, [*failed, *doubted]))):
            return _undecided(doubted, [result, other])
    return result


def unless_unread(run: Transcript, selectors: list[Selector], score: Score) -> Result:
    """The result, or `error` if it would be another had a selector picked the calls that it cannot read."""
    result = score(run)
    if not selectors:
        return result
    doubts = [[(s, c, p) for c in run.calls if (p := s.pick(c)) and p.doubt] for s in selectors]
    for group in _to_suppose(result, list(filter(None, doubts))):
        supposed = run.changed()
        for call, copy in zip(run.calls, supposed.calls, strict=True):
            copy.memo.update(call.memo)
        for selector, call, _ in group:
            supposed.calls[call.index].memo[selector.key] = Pick()
        if _differ(result, other := score(supposed)):
            unread = tuple(
                Breach(call.step, f"cannot tell whether step {call.step} calls {selector}: {found.doubt}")
                for selector, call, found in group
            )
            first = next((breach for breach in unread if breach.step == other.step), unread[0])
            scored = tuple(breach for breach in unread if (breach.step or 0) >= run.scored_from)
            return replace(errored(first.reason), unread=scored)
    return result


def any_ended(calls: Sequence[Call], failed: bool) -> bool:
    """Whether one of the calls failed, or else succeeded. Raises `CannotTell` if that is open."""
    calls = [call for call in calls if call.result is not None]
    if any(call.failed == failed for call in calls if not call.unread):
        return True
    questions = [_question(call) for call in calls if call.unread and not call.cut]
    answers = [known(None, question) for question in questions]
    if failed not in answers and None in answers:
        raise CannotTell(*(q for q, answer in zip(questions, answers, strict=True) if answer is None))
    return failed in answers


def _to_suppose(result: Result, groups: list[list[T]]) -> list[list[T]]:
    """Each group of doubts, and then all together. An error is in doubt already."""
    if result.verdict == "error":
        return []
    return [*groups, [doubt for group in groups for doubt in group]] if groups[1:] else groups


def _differ(result: Result, other: Result) -> bool:
    return other.verdict == "error" or (other.verdict == "fail") != (result.verdict == "fail")


def _failing(run: Transcript, calls: Sequence[Call]) -> Transcript:
    return _flagged(run, frozenset(call.result_step for call in calls)) if calls else run


@per_run
def _flagged(run: Transcript, steps: frozenset[int | None]) -> Transcript:
    return run.changed(
        steps=[s.changed(is_error=True) if n in steps else s for n, s in enumerate(run.steps, 1)]
    )


def _undecided(calls: list[Call], results: list[Result]) -> Result:
    blamed = {step for result in results for b in result.breaches for step in (b.step, *b.related)}
    calls = sorted(calls, key=lambda call: (call.step not in blamed, call.index))
    if (first := calls[0]).cut:  # nobody can answer for such a result, so it raises no question
        where = f"its result at step {first.result_step}"
        return errored(f"cannot tell whether {first.name} failed: {where} was hidden or cut off")
    doubt = CannotTell(*(_question(call) for call in calls if not call.cut))
    return errored(str(doubt), doubt.questions)


def _question(call: Call) -> Question:
    return Question("failed", call.payload.text, call.name, call.result_step)
