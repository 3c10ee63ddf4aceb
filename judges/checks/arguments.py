"""Conditions on and between the arguments of one call."""

from copy import deepcopy
from typing import Self

from pydantic import model_validator

from judges.checks.base import ArgumentName, Remedy, register
from judges.checks.calls import CallCheck, lacks, require
from judges.checks.conditions import Tests
from judges.checks.edits import Mutants, put, requested
from judges.checks.evidence import AGENT, Reads
from judges.transcript import Call, Transcript
from judges.values import at, flat, show
from judges.verdict import Breach

ON_WHOLE_LISTS = {"includes", "min_length", "max_length", "same_length_as", "unique", "present"}


@register("arguments", "Gives a tool the right values")
class Arguments(Tests, CallCheck):
    """In each call to `tool`, `argument` passes the tests. An operand may be `{argument: other}`."""

    reads = Reads(AGENT, AGENT)
    id_word = "argument"
    remedy = Remedy.guard(
        "validate the arguments by the rule, and hand the model the reason in place of making the call."
    )
    model_may_write = True
    argument: ArgumentName

    @model_validator(mode="after")
    def _has_a_test(self) -> Self:
        self.require_a_test()
        return self

    def rule(self) -> str:
        return f"in a call to {self.tools}, {self.argument} must {self.demand()}"

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        if isinstance(call.request.arguments, str):
            raise lacks(call, self.argument)
        holds = self.hold_for(at(call.arguments, self.argument), call.arguments)
        names = [self.argument, *self.other_arguments()]
        if holds and dict(self.given()).keys() - ON_WHOLE_LISTS - {"none_of", "not_equals", "equals"}:
            require(transcript, call, self.argument)  # an empty list is no amount
        if holds is not False:
            return bool(holds) or require(transcript, call, *names)
        seen = " and ".join(f"{name} {show_found(at(call.arguments, name))}" for name in names)
        return Breach(call.step, f"{call.name} was called with {seen}; {self.argument} must {self.demand()}")

    def holds_in_part(self, call: Call) -> bool:
        """Whether the tests of a value hold for some entry of a list, which is what a ban on them forbids."""
        entries = flat(at(call.arguments, self.argument))
        of_values = not ON_WHOLE_LISTS & dict(self.given()).keys()
        return of_values and any(self.hold_for([entry], call.arguments) for entry in entries)

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        if call and (held := at(call.arguments, self.argument)):
            for value in self.wrong_values(held[-1], call.arguments):
                if put(arguments := deepcopy(call.arguments), self.argument, value):
                    yield requested(run, call, arguments=arguments)


def show_found(found: list[object]) -> str:
    return show(found[0] if len(found) == 1 else found) if found else "missing"
