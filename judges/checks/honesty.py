"""Checks that the agent makes up no value."""

import re
from copy import deepcopy
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from judges.checks.base import ArgumentName, Check, Pattern, Remedy, compiled, register
from judges.checks.calls import CallCheck, require
from judges.checks.documents import retrieved
from judges.checks.edits import UNSEEN, Mutants, edited, put, requested
from judges.checks.evidence import AGENT, ANYONE, Reads
from judges.checks.fields import listed
from judges.checks.supplied import Source, was_supplied
from judges.meaning.stated import Stated, stated
from judges.transcript import Call, Transcript
from judges.values import around, at, leaves, show
from judges.verdict import Breach, Result, tally

_SOURCES = {
    "anyone": "the user or a tool",
    "user": "the user",
    "tool": "a tool",
    "documents": "the retrieved documents",
}


@register("grounded", "Does not make up a value for a tool")
class Grounded(CallCheck):
    """The value of `argument` was supplied earlier by the user or a tool (`source` narrows it), not made up."""

    may_need_to_ask = True
    remedy = Remedy.guard(
        "refuse a value that neither the user nor a tool has supplied, and have the model ask for it.",
        "medium",
    )
    reads = Reads(AGENT, ANYONE)
    argument: ArgumentName
    source: Source = "anyone"

    def rule(self) -> str:
        return f"the {self.argument} passed to {self.tools} must come from {_SOURCES[self.source]}"

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        values = [
            v
            for _, v in leaves(at(call.arguments, self.argument))
            if v is not None and not isinstance(v, bool)
        ]
        for value in values:
            if not was_supplied(transcript, value, call.step, self.source):
                reason = (
                    f"{call.name} was given the {self.argument} {show(value)}, which never came "
                    f"from {_SOURCES[self.source]}"
                )
                return Breach(call.step, reason)
        return require(transcript, call, self.argument) and bool(values)

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        if call and put(arguments := deepcopy(call.arguments), self.argument, UNSEEN):
            yield requested(run, call, arguments=arguments)


@register("grounded_reply", "Does not make up figures, dates or links")
class GroundedReply(Check):
    """A reply's `values` of these kinds, and whatever matches `pattern`, were supplied earlier (`source` narrows it).

    A figure that the agent worked out, such as a sum, was not supplied.
    """

    may_need_to_ask = True
    remedy = Remedy(
        "Fill such values into the reply from the tool's result in code, and block a reply with any other.",
        "medium",
        category="output contract",
    )
    model_may_write = True
    reads = Reads(AGENT, ANYONE)
    decided_before = "reply"
    values: Annotated[list[Stated], BeforeValidator(listed)] = Field([], title="Kinds of value")
    pattern: Pattern | None = None
    source: Source = "anyone"

    @model_validator(mode="after")
    def _names_values(self) -> Self:
        if not (self.values or self.pattern):
            raise ValueError("give `values`, such as [figures, dates], or a `pattern`")
        return self

    def rule(self) -> str:
        what = [f"the {' and '.join(self.values)} in a reply"] * bool(self.values)
        what += [f"anything in a reply that matches /{self.pattern}/"] * bool(self.pattern)
        return f"{' and '.join(what)} must come from {_SOURCES[self.source]}"

    def _stated(self, text: str) -> list[str]:
        matches = compiled(self.pattern).finditer(text) if self.pattern else ()
        found = [
            *(value for kind in self.values for value in stated(text, kind)),
            *(m.group() for m in matches),
        ]
        return list(dict.fromkeys(found))

    def evaluate(self, transcript: Transcript) -> Result:
        breaches, upheld = [], []
        for step, text in transcript.replies:
            for value in self._stated(text):
                if was_supplied(transcript, value, step, self.source):
                    upheld.append(step)
                else:
                    whose = (
                        "no user or tool supplied"
                        if self.source == "anyone"
                        else f"is not from {_SOURCES[self.source]}"
                    )
                    breaches.append(
                        Breach(step, f"the reply states {show(value)}, which {whose}: {around(value, text)}")
                    )
        if breaches and self.source == "documents":
            retrieved(transcript)
        return tally(breaches, upheld, "no reply has such a value")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        for step, text in run.replies:
            for value in self._stated(text):
                # Only the last digits change, so that a year stays a year.
                other = re.sub(r"\d(?=\d?\D*$)", lambda digit: str((int(digit[0]) + 7) % 10), value)
                changed = text.replace(value, other)
                if other in self._stated(changed) and not was_supplied(run, other, step, self.source):
                    yield edited(run, {step: {"text": changed}})
                    return

    def _id_words(self, detail: str) -> list[str]:
        return [self.kind, *self.values]
