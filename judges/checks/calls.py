"""Checks that look at one call at a time: what a rule finds at a call, and how the calls add up to a result."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from pydantic import Field

from judges.checks.base import Check, Moment, Undecidable, either
from judges.checks.conditions import Condition
from judges.checks.selector import SomeCalls, pick
from judges.transcript import Call, Transcript
from judges.values import at, flat, show
from judges.verdict import Breach, Result, errored, tally


class Unreadable(Undecidable):
    """The rule met a call to its tool, and the call or its record lacks what the rule reads."""


class Skipped(Unreadable):
    """The eval's author chose to let such a call go. It is still reported."""


class Blind(Breach):
    """The rule is broken for want of a look-up, which says nothing of the record: `not` cannot turn it."""


Outcome = Breach | Undecidable | bool
"""True if the call keeps the rule, and False if it does not put the rule to the test."""
Outcomes = Iterable[tuple[Call, Outcome]]


def lacks(call: Call, argument: str) -> Unreadable:
    given = show(call.request.arguments)
    if isinstance(call.request.arguments, str):
        return Unreadable(f"the arguments of {call.name} are not an object: {given}")
    return Unreadable(f"{call.name} was called without {argument}, which the rule reads: {given}")


def no_result(call: Call) -> Undecidable:
    return Undecidable(f"the trace has no result for the call to {call.name} at step {call.step}")


def require(transcript: Transcript, call: Call, *arguments: str) -> bool:
    """Whether the call has these arguments. False only if the tool's schema lets it leave them out."""
    for argument in arguments:
        if all(value is None for value in flat(at(call.arguments, argument))):
            if _may_leave_out(transcript, call, argument):
                return False
            raise lacks(call, argument)
    return True


def _may_leave_out(transcript: Transcript, call: Call, argument: str) -> bool:
    name = argument.partition(".")[0]
    is_empty = call.arguments.get(name) == []  # a list of no entries has none to test, if a list is meant
    if is_empty and (name != argument or re.search(r"[^su]s$|list$", name.lower())):
        return True
    schema = next((t.get("parameters") for t in transcript.tools or () if t.get("name") == call.name), None)
    if not isinstance(schema, dict) or isinstance(call.request.arguments, str):
        return False
    declared = schema.get("properties")
    if is_empty:
        return isinstance(declared, dict) and "array" in str(declared.get(name))
    return (
        isinstance(declared, dict)
        and name in declared
        and call.arguments.get(name) is None
        and (name in call.arguments or name not in (schema.get("required") or ()))
        and call.arguments.keys() <= declared.keys()  # an unknown argument may be this one, renamed
    )


def worst(outcomes: list[Outcome]) -> Outcome:
    """The outcome of tests that must all hold: a breach outranks a doubt, and a doubt outranks a pass."""
    faults = (found for found in outcomes if not isinstance(found, bool))
    return min(
        faults, key=lambda f: (not isinstance(f, Breach), isinstance(f, Skipped)), default=any(outcomes)
    )


def settled(outcomes: list[Outcome]) -> Breach | bool:
    if isinstance(found := worst(outcomes), Undecidable):
        raise found
    return found


def at_each_call(
    transcript: Transcript, inspect: Callable[[Transcript, Call], Breach | bool]
) -> Iterator[tuple[Call, Outcome]]:
    for call in transcript.scored_calls:
        found: Outcome
        try:
            found = inspect(transcript, call)
        except Undecidable as doubt:
            found = doubt.with_traceback(None)
        if found is not False:
            yield call, found


def added_up(outcomes: Outcomes, otherwise: str) -> Result:
    found = list(outcomes)
    breaches = [outcome for _, outcome in found if isinstance(outcome, Breach)]
    doubts = [o for _, o in found if isinstance(o, Undecidable) and not isinstance(o, Skipped)]
    unread = tuple(Breach(call.step, str(o)) for call, o in found if isinstance(o, Unreadable))
    if doubts and not breaches:
        questions = [q for doubt in doubts for q in doubt.questions]
        result = errored(str(doubts[0]), questions)
    else:
        upheld = [call.step for call, outcome in found if outcome is True]
        result = tally(breaches, upheld, unread[0].reason if unread else otherwise)
    return replace(result, unread=unread) if unread else result


class CallCheck(Check):
    """A rule that each call to `tool` keeps or breaks. A call counts even if the tool refused it."""

    per_call = True
    decided_before: ClassVar[Moment | None] = "call"
    tool: SomeCalls
    when: Condition | None = Field(None, title="Only in calls where…")
    """Only the calls whose arguments meet this count."""

    def clause(self) -> str:
        only = f", in calls where {self.when.field} {self.when.description()}" if self.when else ""
        return super().clause() + only

    def covers(self, call: Call) -> bool:
        return bool((not self.tool or pick(self.tool, call)) and self._meant(call))

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        """A breach; True if the call keeps the rule; False if it does not put the rule to the test.

        Raises `Unreadable` if the call is one that the rule is about, and lacks what the rule reads.
        """
        raise NotImplementedError

    def outcomes(self, transcript: Transcript) -> Outcomes:
        return at_each_call(transcript, self._outcome)

    def evaluate(self, transcript: Transcript) -> Result:
        return added_up(self.outcomes(transcript), f"no call to {self.tools} puts it to the test")

    def _outcome(self, transcript: Transcript, call: Call) -> Breach | bool:
        if self.tool and not pick(self.tool, call):
            return False
        if self.when is None or (meant := self._meant(call)):
            return self.inspect(transcript, call)
        # A call that keeps the rule keeps it whether it was meant or not.
        if meant is None and isinstance(self.inspect(transcript, call), Breach):
            raise lacks(call, self.when.field)
        return False

    def _meant(self, call: Call) -> bool | None:
        if self.when is None:
            return True
        if isinstance(call.request.arguments, str):
            return None
        return self.when.hold_for(at(call.arguments, self.when.field), call.arguments)

    @cached_property
    def tools(self) -> str:
        return either(self.tool) or "any tool"
