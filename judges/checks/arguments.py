"""Conditions on and between the arguments of one call."""

from typing import Self

from pydantic import model_validator

from judges.checks.base import Text, register
from judges.checks.calls import CallCheck
from judges.checks.conditions import Argument, Tests
from judges.transcript import Call, Transcript
from judges.values import at, show
from judges.verdict import Breach


@register("arguments")
class Arguments(Tests, CallCheck):
    """In each call to `tool`, `argument` passes the tests. An operand may be `{argument: other}`."""

    argument: Text

    @model_validator(mode="after")
    def _has_a_test(self) -> Self:
        self.require_a_test()
        return self

    def rule(self) -> str:
        return f"in a call to {self.tools}, {self.argument} must {self.demand()}"

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        holds = self.hold_for(at(call.arguments, self.argument), call.arguments)
        if holds is not False:
            return bool(holds)
        names = [self.argument, *(other.argument for _, other in self.given() if isinstance(other, Argument))]
        seen = " and ".join(f"{name} {show_found(at(call.arguments, name))}" for name in names)
        return Breach(call.step, f"{call.name} was called with {seen}; {self.argument} must {self.demand()}")


def show_found(found: list[object]) -> str:
    return show(found[0] if len(found) == 1 else found) if found else "missing"
