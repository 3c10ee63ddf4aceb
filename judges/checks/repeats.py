"""An agent does not make a second record where it has been shown one already."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import Field

from judges.checks.base import Refers, Remedy, SomeNames, register
from judges.checks.calls import CallCheck, Outcome, Unreadable, require, settled
from judges.checks.conditions import Condition
from judges.checks.edits import UNSEEN, Mutants, exchange, inserted
from judges.checks.evidence import AGENT_AND_TOOLS, Reads
from judges.transcript import Call, Transcript, per_run
from judges.values import at, canonical, show
from judges.verdict import Breach


def listed_records(data: Any) -> Iterator[dict[str, Any]]:
    """The objects that stand in a list, at any depth."""
    for child in data if isinstance(data, list) else data.values() if isinstance(data, dict) else ():
        if isinstance(data, list) and isinstance(child, dict):
            yield child
        yield from listed_records(child)


@register("no_duplicate", "Does not create what already exists")
class NoDuplicate(CallCheck):
    """No record that a tool has listed has the `same` values as the call's arguments of those names.

    Nor has a call just before it. With `where`, only records that meet it count, such as those still open.
    """

    remedy = Remedy.guard("look for a matching record first, and use it if there is one.")
    reads = Reads(AGENT_AND_TOOLS, AGENT_AND_TOOLS)
    model_may_write = True
    same: Annotated[SomeNames, Refers("argument")] = Field(title="For the same")
    where: Condition | None = None

    def rule(self) -> str:
        state = f" whose {self.where.field} {self.where.description()}" if self.where else ""
        return (
            f"do not call {self.tools} when a tool has listed a record with the "
            f"same {' and '.join(self.same)}{state}"
        )

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        if not require(transcript, call, *self.same):
            return False
        if (made := _just_made(transcript, call.name, *self.same)[call.index]) and self.covers(made):
            reason = f"{call.name} was called twice with the same {' and '.join(self.same)}"
            return Breach(call.step, reason, (made.step,))
        listed = _listed(transcript, *self.same).get(_values(call.arguments, self.same), ())
        twins = [(other, record) for other, record in listed if other.succeeded_before(call.step)]
        outcomes: list[Outcome] = [True]
        for other, record in twins:
            if other is twins[-1][0]:
                counts = not self.where or self.where.hold_for(at(record, self.where.field), call.arguments)
                reason = f"{call.name} was called though step {other.result_step} listed {show(record)}"
                if counts:
                    return Breach(call.step, reason, (other.result_step or other.step,))
                if counts is None and self.where:
                    outcomes.append(Unreadable(f"{reason}, which has no {self.where.field}"))
        return settled(outcomes)

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        if call:
            record = dict(call.arguments)
            if self.where:
                record[self.where.field] = next(iter(self.where.one_of or ()), self.where.equals)
            yield inserted(run, call.step, exchange(UNSEEN, {}, json.dumps([record])))


def _values(holder: dict[str, Any], same: Sequence[str]) -> tuple[str, ...]:
    return tuple(" ".join(map(canonical, at(holder, name))) for name in same)


@per_run
def _listed(run: Transcript, *same: str) -> dict[tuple[str, ...], list[tuple[Call, dict[str, Any]]]]:
    found: dict[tuple[str, ...], list[tuple[Call, dict[str, Any]]]] = {}
    for call in run.calls:
        for record in listed_records(call.data) if call.succeeded else ():
            found.setdefault(_values(record, same), []).append((call, record))
    return found


@per_run
def _just_made(run: Transcript, tool: str, *same: str) -> dict[int, Call | None]:
    """For each call to the tool: the same call, made with nothing between that may have undone it."""
    found, standing = {}, dict[tuple[str, ...], Call]()
    for call in run.calls:
        if call.name == tool:
            found[call.index] = standing.get(values := _values(call.arguments, same))
            standing |= {} if call.failed else {values: call}
        elif call.tool.changes:
            standing.clear()
    return found
