"""Checks on the order of calls, and on what has to happen around them."""

import json
from collections.abc import Callable, Sequence
from itertools import islice, product, takewhile
from typing import Annotated, Self

from pydantic import Field, model_validator

from judges.checks.base import Check, Moment, Names, Refers, Remedy, either, register
from judges.checks.calls import CallCheck, lacks, no_result, require
from judges.checks.edits import Mutants, edited, examples, inserted, timed_out, without
from judges.checks.evidence import AGENT_AND_TOOLS, Reads
from judges.checks.selector import Calls, Selector, Which, commands_of, described, gist, pick, picked
from judges.meaning.questions import Undecidable
from judges.profile import ToolProfile
from judges.transcript import Call, Transcript, per_run
from judges.values import at, canonical, flat, leaves
from judges.verdict import Breach, Result, tally

MOST_RECORDS = 1000
"""That one call is taken to name. Several arguments that are lists multiply."""


@register("order", "Does things in the right order")
class Order(CallCheck):
    """`tool` comes `only_after` a successful call to one of some tools, `never_after` one, or is `followed_by` one.

    With `same`, only calls about the same record count: those with the same values of those arguments.
    """

    reads = Reads(AGENT_AND_TOOLS, AGENT_AND_TOOLS)
    only_after: Calls = []
    never_after: Calls = []
    followed_by: Calls = []
    same: Annotated[Names, Refers("argument")] = Field([], title="For the same")

    @model_validator(mode="after")
    def _has_one_relation(self) -> Self:
        if sum(map(bool, (self.only_after, self.never_after, self.followed_by))) != 1:
            raise ValueError("give exactly one of `only_after`, `never_after` and `followed_by`")
        return self

    @property
    def _others(self) -> Which:
        return self.only_after or self.never_after or self.followed_by

    @property
    def _record(self) -> str:
        return f" for the same {' and '.join(self.same)}" if self.same else ""

    def rule(self) -> str:
        if self.only_after:
            return f"call {self.tools} only after {either(self.only_after)} has succeeded{self._record}"
        if self.followed_by:
            return f"after {self.tools} succeeds, call {either(self.followed_by)}{self._record}"
        if self.never_after == self.tool:
            return f"do not call {self.tools} again once it has succeeded{self._record}"
        return f"never call {self.tools} after {either(self.never_after)}{self._record}"

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        if not require(transcript, call, *self.same):
            return False
        names = self._others
        others = self._about_same(transcript, call)
        name = described(self.tool, call)
        # One call may run both commands, so their order within it counts too.
        own, partners = (
            found.commands if (found := pick(which, call)) else () for which in (self.tool, names)
        )
        if self.only_after:
            reason = f"{name} was called before {either(names)} had succeeded{self._record}"
            chained = own and all(
                any(c.chain is not None and p.chain == c.chain and p.place < c.place for p in partners)
                for c in own
            )
            earlier = takewhile(lambda other: other.index < call.index, others)
            return (
                bool(chained)
                or any(c.succeeded_before(call.step) for c in earlier)
                or Breach(call.step, reason)
            )
        last = max((command.place for command in own), default=None)
        if self.followed_by:
            if call.failed and not _partly_done(self.tool, call):
                return False
            if (others and others[-1].index > call.index) or any(
                last is not None and p.place > last for p in partners
            ):
                return True
            if call.result is None:
                raise no_result(call)
            reason = f"{name} was not followed by {either(names)}{self._record}"
            return Breach(call.step, reason, (transcript.final_answer[0] or call.step,))
        first = next(
            (c for c in others if c.index >= call.index or c.succeeded or _partly_done(names, c)), call
        )
        if first.index >= call.index:
            if not any(last is not None and partner.place < last for partner in partners):
                return self._none_unread_before(transcript, call, others)
            first = call
        reason = f"{name} was called after {described(names, first)} (step {first.step}){self._record}"
        return Breach(call.step, reason, (first.step,))

    def _none_unread_before(self, transcript: Transcript, call: Call, others: list[Call]) -> bool:
        """An earlier call may have gone through unrecorded, or have been about this record."""
        unanswered = next((c for c in others if c.index >= call.index or c.result is None), call)
        if unanswered.index < call.index:
            raise no_result(unanswered)
        if (
            self.same
            and (first := _first_garbled(transcript, *self.never_after))
            and first.index < call.index
        ):
            raise lacks(first, self.same[0])
        return True

    def _about_same(self, transcript: Transcript, call: Call) -> list[Call]:
        by_record = _by_record(transcript, tuple(self._others), *self.same)
        groups = [by_record.get(record, []) for record in _records(call, self.same)]
        if self.never_after and len(groups) > 1:
            return sorted((other for group in groups for other in group), key=lambda other: other.index)
        return min(groups, key=len, default=[])  # every record that the call names needs its partner

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        if call and self.never_after:
            yield from (inserted(run, call.step, s) for s in examples(run, self.never_after, call.arguments))
        elif call:
            yield without(run, self._others)
        if call and self.only_after:
            results = (other.result_step for other in picked(self.only_after, run.calls))
            yield edited(run, {step: {"is_error": True} for step in results})

    @property
    def remedy(self) -> Remedy:  # type: ignore[override]
        other = " or ".join(map(str, self._others))
        if self.only_after:
            return Remedy.guard(
                f"refuse the call until {other} has succeeded in this conversation.", "medium"
            )
        if self.followed_by:
            return Remedy(
                f"Call {other} from code whenever {{tools}} succeeds, and do not leave it to the model."
            )
        if self.never_after == self.tool:
            return Remedy.guard("remember what has succeeded, and answer a repeat with the first result.")
        plan = f"Make the plan collect every request first and call {{tools}} before {other}."
        return Remedy(
            f"{plan} Guard {{tools}} in code, so that it is not sent once {other} has run.", "medium"
        )

    @property
    def decided_before(self) -> Moment | None:  # type: ignore[override]
        return "end" if self.followed_by else "call"

    @property
    def may_need_to_ask(self) -> bool:  # type: ignore[override]
        return bool(self.only_after)

    def _id_words(self, detail: str) -> list[str]:
        relation = "only after" if self.only_after else "never after" if self.never_after else "followed by"
        return [relation, gist(self._others[0])]


def _partly_done(which: Which, call: Call) -> bool:
    """A script that failed may have done so only after the command that is meant."""
    found = pick(which, call)
    return bool(call.failed and found and found.commands) and len({c.place for c in commands_of(call)}) > 1


@per_run
def _first_garbled(run: Transcript, *which: str | Selector) -> Call | None:
    return next(
        (c for c in picked(which, run.calls) if isinstance(c.request.arguments, str) and not c.failed), None
    )


@per_run
def _by_record(run: Transcript, which: Which, *same: str) -> dict[tuple[str, ...], list[Call]]:
    found: dict[tuple[str, ...], list[Call]] = {}
    for call in picked(which, run.calls):
        for record in _records(call, same):
            found.setdefault(record, []).append(call)
    return found


def _records(call: Call, same: Sequence[str]) -> list[tuple[str, ...]]:
    def values(argument: str) -> set[str]:
        # The other tool may call the same id by another name, or have it only in its result.
        named = flat(at(call.arguments, argument))
        named = named or [*(value for _, value in leaves(call.arguments)), *flat(at(call.data, argument))]
        return set(map(canonical, named))

    return list(islice(product(*map(values, same)), MOST_RECORDS))


@register("no_retry_loop", "Stops retrying a call that fails")
class NoRetryLoop(Check):
    """A failing call is tried at most `limit` times while nothing changes: no write, and no user message.

    With `successes`, repeating a call that keeps giving the same result counts too, which rules out polling.
    """

    remedy = Remedy("Cap identical calls in the agent's loop, and report the failure to the user at the cap.")
    reads = Reads(AGENT_AND_TOOLS, ("user", *AGENT_AND_TOOLS))
    tool: Calls = []
    limit: int = Field(2, ge=1)
    successes: bool = False

    def rule(self) -> str:
        return (
            f"do not make the same call to {either(self.tool) or 'a tool'} more than {self.limit} "
            f"times {'with the same result' if self.successes else 'while it fails'}"
        )

    def evaluate(self, transcript: Transcript) -> Result:
        result = self._counted(transcript, lambda tool: tool.changes)
        doubted = [call for call in transcript.calls if call.succeeded and call.tool.stated_changes is None]
        if result.verdict == "pass" and doubted:
            for breach in self._counted(transcript, lambda tool: tool.known_to_change).breaches[:1]:
                between = next(call for call in doubted if call.step >= breach.related[0])
                raise Undecidable(
                    f"{breach.reason}, and the tool profile does not say whether {between.name}, "
                    "which ran in between, changes anything"
                )
        return result

    def _counted(self, transcript: Transcript, writes: Callable[[ToolProfile], bool]) -> Result:
        breaches, upheld = [], []
        runs: dict[str, list[Call]] = {}
        previous = 0
        for call in transcript.calls:
            if any(step.role == "user" for step in transcript.steps[previous : call.step]):
                runs.clear()
            previous = call.step
            key = call.name + json.dumps(call.request.arguments, sort_keys=True, default=str)
            run = runs.setdefault(key, [])
            if (
                run
                and not (run[-1].failed and call.failed)
                and not (self.successes and run[-1].result == call.result)
            ):
                run.clear()
            run.append(call)
            if call.succeeded and writes(call.tool):
                runs = {key: run}
            if call.step < transcript.scored_from or (self.tool and not pick(self.tool, call)):
                continue
            if len(run) > self.limit:
                reason = f"{call.name} was called {len(run)} times with the same arguments"
                breaches.append(Breach(call.step, reason, tuple(c.step for c in run[: self.limit])))
            else:
                upheld.append(call.step)
        return tally(breaches, upheld, "no such call was made")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        return timed_out(run, self.tool, self.limit)
