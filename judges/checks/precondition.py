"""An action is taken only on a record that is in the right state."""

import json
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from judges.checks.arguments import show_found
from judges.checks.base import ArgumentName, Remedy, Text, Tool, Undecidable, register
from judges.checks.calls import Blind, CallCheck, Outcome, Skipped, Unreadable, require, settled, worst
from judges.checks.conditions import Condition, Tests
from judges.checks.edits import Mutants, edited, put
from judges.checks.evidence import AGENT_AND_TOOLS, Reads
from judges.records import Sighting, last_seen, record_of, sightings
from judges.transcript import Call, Transcript, per_run
from judges.values import at, canonical, flat, name_words, show
from judges.verdict import Breach


class RecordCondition(Condition):
    record: ArgumentName | None = Field(None, title="Argument that names the record")
    """The argument that names another record than the check's own."""

    def clause(self) -> str:
        return f"{self.record}'s {super().clause()}" if self.record else super().clause()


@register("precondition", "Acts only on a record in the right state")
class Precondition(Tests, CallCheck):
    """The record that the argument `record` names (or the last `result_of` a tool) passes the tests, as last seen.

    Give one `field` with its tests, more under `all_of`, and alternatives under `any_of`.
    """

    remedy = Remedy.guard(
        "read the record, and where it breaks the rule, do not make the call; tell the user why and what is "
        "possible instead."
    )
    reads = Reads(AGENT_AND_TOOLS, AGENT_AND_TOOLS)
    model_may_write = True
    model_hint = 'Give `record` or `result_of`, and "if_unseen": "skip".'
    record: ArgumentName | None = Field(None, title="Argument that names the record")
    result_of: Tool | None = Field(None, title="Look in the last result of")
    field: Text | None = None
    all_of: list[RecordCondition] = []
    any_of: list[RecordCondition] = []
    if_unseen: Literal["fail", "skip"] = Field("fail", title="If the record was never looked up")
    """Acting on a record that was never looked up fails, or skipping the look-up would be a way to pass."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.record is None) == (self.result_of is None):
            raise ValueError("give either `record` (an argument that names it) or `result_of` (a tool)")
        if self.field:
            self.require_a_test()
        elif any(self.given()) or not (self.all_of or self.any_of):
            raise ValueError("give a `field` with its tests, or conditions under `all_of` or `any_of`")
        return self

    @cached_property
    def required(self) -> list[RecordCondition]:
        own = [RecordCondition(field=self.field, **dict(self.given()))] if self.field else []
        return own + self.all_of

    def rule(self) -> str:
        parts = [condition.clause() for condition in self.required]
        if self.any_of:
            parts.append(("either " if parts else "") + " or ".join(c.clause() for c in self.any_of))
        what = (
            f"the record named by {self.record}, as last seen"
            if self.record
            else f"the last result of {self.result_of}"
        )
        return f"before calling {self.tools}, check {what}: its {' and '.join(parts)}"

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        if self.record is None:
            return settled([self._test(transcript, call, None)])
        if not require(transcript, call, self.record):
            return False
        names = flat(at(call.arguments, self.record))
        return settled([self._test(transcript, call, name) for name in names if name is not None])

    def _seen(
        self, run: Transcript, call: Call, argument: str | None, name: Any, field: str
    ) -> Sighting | None:
        if argument:
            return last_seen(run, argument, name, field, call)
        earlier = self._last_call(run, call)
        return (
            Sighting(earlier, record, "", "", True)
            if earlier and at(record := record_of(earlier), field)
            else None
        )

    def _last_call(self, transcript: Transcript, call: Call) -> Call | None:
        earlier = reversed(transcript.calls[: call.index])
        return next(
            (c for c in earlier if self.result_of in c.names and c.showed_data_before(call.step)), None
        )

    def _unseen(self, call: Call, what: str, look_up: Call | None = None) -> Outcome:
        """Only a call with no look-up behind it can be skipped. One that cannot be read might show anything."""
        reason = f"{call.name} was called though {what} had not been seen"
        if self.if_unseen == "fail":
            return Blind(call.step, reason)
        if look_up:
            return Unreadable(f"{reason}; {look_up.name} answered {show(look_up.result, 120)}")
        return Skipped(reason)

    def _meets(
        self, transcript: Transcript, call: Call, condition: RecordCondition, argument: str | None, name: Any
    ) -> Outcome:
        seen = self._seen(transcript, call, argument, name, condition.field)
        asked = _asked_about(transcript, name, call) if argument else self._last_call(transcript, call)
        what = f"the {condition.field} of {show(name) if argument else f'the result of {self.result_of}'}"
        if seen is None:
            shown = (asked and record_of(asked)) or (argument and sightings(transcript, argument, name, call))
            return bool(shown and condition.present is False) or self._unseen(call, what, asked)
        if asked and asked.name == seen.call.name and asked.index > seen.call.index and not record_of(asked):
            return Unreadable(f"{what} cannot be read from its latest look-up: {show(asked.result, 120)}")
        unseen: list[str] = []

        def look_up(other: str, field: str) -> list[Any]:
            found = {
                show(v): last_seen(transcript, other, v, field, call) for v in flat(at(call.arguments, other))
            }
            unseen.extend(f"the {field} of {value}" for value, record in found.items() if record is None)
            return [value for record in found.values() if record for value in at(record.record, field)]

        found = at(seen.record, condition.field)
        holds = condition.hold_for(found, call.arguments, look_up)
        if holds is False:
            reason = (
                f"{call.name} was called though {what} was {show_found(found)} "
                f"at step {seen.step}; it must {condition.demand()}"
            )
            return Breach(call.step, reason, (seen.step,))
        if unseen:
            return self._unseen(call, unseen[0])
        if failed := _failed_since(transcript, seen, argument, name, call):
            return Unreadable(f"{what} cannot be read from its latest look-up: {show(failed.result, 120)}")
        return holds or require(transcript, call, *condition.other_arguments())

    def _test(self, transcript: Transcript, call: Call, name: Any) -> Outcome:
        def test(condition: RecordCondition) -> Outcome:
            try:
                if not condition.record:
                    return self._meets(transcript, call, condition, self.record, name)
                names = flat(at(call.arguments, condition.record))
                return require(transcript, call, condition.record) and worst(
                    [self._meets(transcript, call, condition, condition.record, other) for other in names]
                )
            except Undecidable as doubt:  # another condition may still decide
                return doubt

        outcomes = [test(condition) for condition in self.required]
        if alternatives := [test(condition) for condition in self.any_of]:
            breaches = [found for found in alternatives if isinstance(found, Breach)]
            if len(breaches) == len(alternatives):
                reason = (
                    f"{breaches[0].reason}, and no alternative holds "
                    f"({', '.join(c.field for c in self.any_of[1:])})"
                )
                outcomes.append(replace(breaches[0], reason=reason) if breaches[1:] else breaches[0])
            else:
                outcomes.append(True in alternatives or worst([a for a in alternatives if a not in breaches]))
        return worst(outcomes)

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        if call is None:
            return
        groups = [*([condition] for condition in self.required), self.any_of]
        for conditions, variant in product(groups, range(2)):
            copy = run.changed()  # its parsed results are its own, and can be edited in place
            twin, edits = copy.calls[call.index], {}
            for condition in conditions:
                argument = condition.record or self.record
                names = flat(at(call.arguments, argument or "")) or [None]
                seen = self._seen(copy, twin, argument, names[-1], condition.field)
                if seen and seen.call.data is not None:
                    values = list(condition.wrong_values(at(seen.record, condition.field)[0], call.arguments))
                    if values[variant:] and put(seen.record, condition.field, values[variant]):
                        edits[seen.step] = seen.call
            if any(shown.data != run.calls[shown.index].data for shown in edits.values()):
                yield edited(run, {step: {"text": json.dumps(shown.data)} for step, shown in edits.items()})

    def draft_title(self) -> str:
        if self.field and not self.any_of:
            return f"Call {self.tools} only if {self.field} {self.description()}"
        return super().draft_title()


def _failed_since(
    transcript: Transcript, seen: Sighting, argument: str | None, name: Any, call: Call
) -> Call | None:
    """A later look-up of the record that failed, by the tool that showed it or one that is named after it."""
    noun = name_words(argument or "")[:-1]
    for other in _failed_look_ups(transcript).get(canonical(name) if argument else None, []):
        is_named = noun and not other.tool.changes and name_words(other.name)[1:] == noun
        in_time = other.index > seen.call.index and (other.result_step or call.step) < call.step
        if in_time and other.name != call.name and (other.name == seen.call.name or is_named):
            return other
    return None


def _asked_about(transcript: Transcript, name: Any, call: Call) -> Call | None:
    """The last earlier call to another tool that took this name as its only argument, and got an answer."""
    asked = _by_only_argument(transcript).get(canonical(name), [])
    return next((c for c in reversed(asked) if c.name != call.name and c.succeeded_before(call.step)), None)


@per_run
def _failed_look_ups(run: Transcript) -> dict[str | None, list[Call]]:
    """By each value that they were given, and all under None."""
    found: dict[str | None, list[Call]] = {}
    for call in run.calls:
        if call.failed and not call.showed_data and not call.tool.known_to_change:
            for value in {None, *map(canonical, call.arguments.values())}:
                found.setdefault(value, []).append(call)
    return found


@per_run
def _by_only_argument(run: Transcript) -> dict[str, list[Call]]:
    found: dict[str, list[Call]] = {}
    for call in run.calls:
        if len(call.arguments) == 1:
            found.setdefault(canonical(*call.arguments.values()), []).append(call)
    return found
