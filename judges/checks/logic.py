"""Checks made of other checks."""

from dataclasses import replace

from pydantic import Field

from judges.checks.arguments import Arguments
from judges.checks.base import AnyCheck, Check, Moment, register
from judges.checks.calls import Blind, CallCheck, Outcome, Outcomes, Unreadable, added_up, worst
from judges.checks.edits import Mutants
from judges.checks.evidence import AGENT, NO_STEP, Reads, unless_hidden
from judges.checks.expression import Expression
from judges.checks.turns import TurnCheck
from judges.transcript import Call, Transcript
from judges.values import show
from judges.verdict import Breach, Result, every, failed, passed


class Composite(TurnCheck):
    reads = NO_STEP  # each part answers for its own evidence

    @property
    def on_answer(self) -> bool:
        parts = (part for part in self.walk() if not isinstance(part, Composite))
        return all(isinstance(part, TurnCheck) and part.on_answer for part in parts)

    @property
    def decided_before(self) -> Moment | None:  # type: ignore[override]
        moments = {check.decided_before for check in getattr(self, "checks", ())}
        # Until the end, a part that is due then may still come to hold.
        return moments.pop() if len(moments) == 1 else "end" if "end" in moments and all(moments) else None


@register("all", "Keeps all of several checks")
class All(Composite):
    """Every one of `checks` holds."""

    checks: list[AnyCheck] = Field(min_length=1)

    def rule(self) -> str:
        return "all of these must hold: " + "; ".join(check.clause() for check in self.checks)

    def evaluate(self, transcript: Transcript) -> Result:
        return every(check.score(transcript) for check in self.checks)

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        return (mutant.steps for check in self.checks for mutant in check.mutants(run))


@register("any", "Keeps at least one of several checks")
class AnyOf(Composite):
    """At least one of the `checks` that apply holds."""

    checks: list[AnyCheck] = Field(min_length=1)

    def rule(self) -> str:
        return "one of these must hold: " + "; or ".join(check.clause() for check in self.checks)

    def evaluate(self, transcript: Transcript) -> Result:
        return _some([check.score(transcript) for check in self.checks])


def _some(results: list[Result]) -> Result:
    if passes := [result for result in results if result.verdict == "pass"]:
        return min(passes, key=lambda result: len(result.unread))
    # A check that could not be decided might have been the one that holds.
    return every([result for result in results if result.verdict == "error"] or results)


@register("not", "Does the opposite of another check")
class Not(Composite):
    """`check` does not hold; a check on calls holds for no call. `error` and `not_applicable` stay so."""

    check: AnyCheck

    @property
    def bans(self) -> bool:
        return not (isinstance(self.check, TurnCheck) and self.check.bans)

    @property
    def decided_before(self) -> Moment | None:  # type: ignore[override]
        if _on_calls(self.check):
            return "call" if self.check.decided_before == "call" else None
        return ("answer" if self.bans else "end") if self.on_answer else None

    def rule(self) -> str:
        return (
            f"this must {'hold for no call' if _on_calls(self.check) else 'not hold'}: {self.check.clause()}"
        )

    def evaluate(self, transcript: Transcript) -> Result:
        return _denied(self.check, transcript)


def _on_calls(check: Check) -> list[CallCheck | Expression]:
    """The checks that are all put to the same calls, one call at a time; or none."""
    parts = check.checks if isinstance(check, All) else [check]
    found = [part for part in parts if isinstance(part, CallCheck | Expression) and part.per_call]
    return found if len(found) == len(parts) and all(part.tool == found[0].tool for part in found) else []


def _denied(check: Check, transcript: Transcript) -> Result:
    parts = _on_calls(check)
    for scope in filter(None, (part.applies_when for part in (check, *parts))):
        if outside := scope.rules_out(transcript):
            return outside
    if parts:
        roles = {role for part in parts for roles in part.reads for role in roles}
        reads = Reads((*AGENT, *roles), tuple(roles))
        result = added_up(_turned(check, parts, transcript), "no call puts it to the test")
        return unless_hidden(result, transcript, reads, per_call=True)
    if isinstance(check, All | AnyOf):
        denials = [_denied(part, transcript) for part in check.checks]
        return _some(denials) if isinstance(check, All) else every(denials)
    result = check.score(transcript)
    if result.verdict == "pass":
        step = result.upheld[0] if result.upheld else transcript.final_answer[0]
        said = transcript.steps[step - 1].text if step else ""
        shown = f"; step {step} says {show(said, 120)}" if said else ""
        return failed(step, f"this holds, and must not: {check.clause()}{shown}")
    if result.verdict == "fail":
        return replace(passed(*filter(None, [result.step])), unread=result.unread)
    return result


def _turned(check: Check, parts: list[CallCheck | Expression], transcript: Transcript) -> Outcomes:
    found = [{call.index: outcome for call, outcome in part.outcomes(transcript)} for part in parts]
    for call in transcript.scored_calls:
        own: list[Outcome] = [outcomes.get(call.index, False) for outcomes in found]
        own = [
            (isinstance(o, Breach) and isinstance(part, Arguments) and part.holds_in_part(call)) or o
            for part, o in zip(parts, own, strict=True)
        ]
        outcome = worst([Unreadable(o.reason) if isinstance(o, Blind) else o for o in own])
        if outcome is True and False not in own:
            given = f"{call.name} was called with {show(call.request.arguments, 120)}"
            yield call, Breach(call.step, f"{given}, and this must hold for no call: {check.clause()}")
        elif outcome is not False:
            yield call, isinstance(outcome, Breach) or outcome
