"""What a rule has against the message that an agent proposes. The checks are those that score it afterwards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from judges.checks.base import Check, Moment, Scope
from judges.checks.calls import CallCheck
from judges.checks.logic import All, AnyOf
from judges.checks.precondition import Precondition
from judges.checks.selector import Selector, pick
from judges.meaning.questions import answering
from judges.profile import names_for
from judges.rule import Rule
from judges.transcript import Call, Step, Transcript
from judges.values import at, canonical, flat
from judges.verdict import Result, errored

_ASK = "Tell the user what you are about to do, ask for a plain yes or no, and wait for the answer."
_SETTLES = {
    "asks": _ASK,
    "agrees": _ASK,
    "claims": "Say plainly what was done and what was not.",
    "failed": "Look up how things stand now, or hand the matter to a person.",
    "admits": "Say plainly that you found nothing.",
}
_OTHERWISE = "Supply or look up what is missing and try again, or tell the user that you cannot go on."


@dataclass(frozen=True)
class Objection:
    eval_id: str
    reason: str
    sure: bool
    """False if the guard cannot tell. The reason then says what would settle it."""


class Barrier:
    """One check of an eval, with the scopes that it stands in."""

    def __init__(self, eval_id: str, rule: Rule, check: Check, scopes: Sequence[Scope | None]) -> None:
        self.eval_id, self.check = eval_id, check
        self._scopes = [scope for scope in (*scopes, check.applies_when) if scope]
        bare = [check.changed(applies_when=None)]
        self._rule = Rule(scoring_method="deterministic", deterministic_assertions=bare).under(rule.profile)
        self._answers = {entry.question: entry.answer for entry in rule.settled}
        tools = flat([getattr(part, "tool", None) or [] for part in check.walk()])
        patterns = [one for one in tools if isinstance(one, Selector) and check.decided_before == "call"]
        self.moment = None if any(one.result for one in patterns) else check.decided_before
        self.misses_diffs = bool(self.moment) and any(one.diff for one in patterns)
        """A diff may be in a call's result, which comes too late."""

    def is_due(self, proposed: Step, final: bool) -> bool:
        """With `final`, an answer ends the run, so what the run owes is due."""
        if self.moment != "call":
            answers = not proposed.calls and (final or self.moment != "end")
            return bool(proposed.text.strip()) if self.moment == "reply" else answers
        # Most calls concern no rule, and then the results so far need not be read.
        tools = self.check.tool if isinstance(self.check, CallCheck) else []
        if tools and all(isinstance(tool, str) for tool in tools):
            return any(name in tools for request in proposed.calls for name in names_for(request.name))
        return bool(proposed.calls)

    def against(self, run: Transcript) -> Objection | None:
        run = self._rule.view_of(run)
        with answering(self._answers):
            if not (result := self._fault(run) or self._last_straw(run) or self._hangs_on_a_sibling(run)):
                return None
            # Asked last, so that a scope in doubt holds up only what the rule would stop.
            outside = [found for scope in self._scopes if (found := scope.rules_out(run))]
        if any(found.verdict == "not_applicable" for found in outside):
            return None
        result, rule = next(iter(outside), result), f"The rule: {self.check.clause()}."
        if result.verdict == "fail":
            return Objection(self.eval_id, f"{rule} This would break it: {result.reason}.", True)
        mend = next((_SETTLES.get(question.kind) for question in result.questions), None) or _OTHERWISE
        return Objection(self.eval_id, f"{rule} That is in doubt: {result.reason}. {mend}", False)

    def _fault(self, run: Transcript) -> Result | None:
        """The guard sees the whole conversation, so a call that the rule would skip evades it, as in a rerun."""
        result = self._rule.score(run)
        if result.verdict in ("fail", "error"):
            return result
        return errored(result.unread[0].reason) if result.unread else None

    def _last_straw(self, run: Transcript) -> Result | None:
        """Alternatives hold for a run as a whole, and the history may have used up all but one."""
        if not any(isinstance(part, AnyOf) for part in self.check.walk()):
            return None
        before = run.changed(steps=run.steps[: run.scored_from - 1], scored_from=1)
        return None if self._fault(before) else self._fault(run.changed(scored_from=1))

    def _hangs_on_a_sibling(self, run: Transcript) -> Result | None:
        """An action may change the record that the next call of the same message is tested on."""
        if isinstance(check := self.check, Precondition) and check.record:
            for first, second in combinations(run.scored_calls, 2):
                acts = first.tool.known_to_change or pick(check.tool, first)
                shared = _named(first, check.record) & _named(second, check.record)
                if acts and shared and check.covers(second):
                    return errored(f"{first.name} may change that record first, so make one call at a time")
        return None


def _named(call: Call, argument: str) -> set[str]:
    return set(map(canonical, flat(at(call.arguments, argument))))


def barriers(eval_id: str, rule: Rule) -> Iterator[Barrier]:
    """The parts of an `all` stand alone, so that one which needs hindsight does not disarm the others."""

    def within(checks: Sequence[Check], *scopes: Scope | None) -> Iterator[Barrier]:
        for check in checks:
            if isinstance(check, All):
                yield from within(check.checks, *scopes, check.applies_when)
            else:
                yield Barrier(eval_id, rule, check, scopes)

    return within(rule.deterministic_assertions if rule.scoring_method != "judge" else [], rule.applies_when)


def objections(guarding: Sequence[Barrier], run: Transcript, final: bool) -> list[Objection]:
    """To the run's last step."""
    due = [barrier for barrier in guarding if barrier.is_due(run.steps[-1], final)]
    runs = {moment: _supposed(run, moment) for moment in {barrier.moment for barrier in due}}
    found = dict.fromkeys(barrier.against(runs[barrier.moment]) for barrier in due)
    return [objection for objection in found if objection]


def _supposed(run: Transcript, moment: Moment | None) -> Transcript:
    """The run if the message went through and its calls succeeded, showing nothing."""
    # A reply must not claim that a refused call worked. For all else, that call was never made.
    *steps, last = _less_refusals(run, keep_calls=moment == "reply")
    calls = [request.changed(id=f"proposed {n}") for n, request in enumerate(last.calls)]
    results = [Step(role="tool", call_id=request.id) for request in calls]
    first = 1 if moment == "end" else len(run.steps)
    return run.changed(steps=[*steps, last.changed(calls=calls), *results], scored_from=first)


def _less_refusals(run: Transcript, keep_calls: bool) -> list[Step]:
    """What the guard stopped, and what it said, are blanked, so that the steps keep their numbers."""
    steps = list(run.steps)
    for index in [index for index, step in enumerate(steps) if step.is_refusal]:
        if steps[index].role != "tool":
            steps[index] = Step(role="system")
            if index and steps[index - 1].role == "assistant" and not steps[index - 1].calls:
                steps[index - 1] = Step(role="system")
        elif not keep_calls and (call := next((c for c in run.calls if c.result_step == index + 1), None)):
            asking = steps[call.step - 1]
            steps[call.step - 1] = asking.changed(calls=[r for r in asking.calls if r is not call.request])
            steps[index] = Step(role="system")
    return steps
