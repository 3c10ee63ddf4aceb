"""Checks on which tools are called, how often, and with what result."""

from typing import ClassVar

from pydantic import Field

from judges.checks.base import Check, Moment, Remedy, Text, Undecidable, either, register
from judges.checks.calls import CallCheck, lacks, no_result
from judges.checks.command_patterns import fits
from judges.checks.edits import (
    UNSEEN,
    Mutants,
    edited,
    examples,
    exchange,
    inserted,
    requested,
    timed_out,
    without,
)
from judges.checks.evidence import AGENT, AGENT_AND_TOOLS, WHAT_IS_DONE, Reads
from judges.checks.schemas import Schema, schema_fault
from judges.checks.selector import HINT as SELECTOR_HINT
from judges.checks.selector import Calls, SomeCalls, commands_of, described, pick, picked
from judges.meaning.programs import written
from judges.meaning.tool_errors import ErrorClass, classify
from judges.transcript import Call, Transcript
from judges.values import show
from judges.verdict import Breach, Result, failed, passed, tally


class DispatchCheck(Check):
    """A rule that the code which dispatches tool calls could enforce."""

    reads = WHAT_IS_DONE
    decided_before: ClassVar[Moment | None] = "call"
    remedy = Remedy("Enforce the rule where tool calls are dispatched.")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        yield inserted(run, len(run.steps), exchange(UNSEEN, {}, "Error: unknown tool"))


@register("allowed_tools", "Uses only these tools or commands")
class AllowedTools(DispatchCheck):
    """Only these tools are called. Where commands are named, each command of a call must be among them."""

    model_may_write = True
    model_hint = "Only where a note or the instructions give the list."
    tool: Calls

    def rule(self) -> str:
        return f"the agent may call only {either(self.tool)}" if self.tool else "the agent may call no tool"

    def evaluate(self, transcript: Transcript) -> Result:
        calls = transcript.scored_calls
        breaches = [Breach(call.step, fault) for call in calls if (fault := self._fault(call))]
        return tally(breaches) if breaches else passed(*(call.step for call in calls))

    def _fault(self, call: Call) -> str | None:
        picks = [found for one in self.tool if (found := pick([one], call))]
        if not picks:
            given = f" with {show(call.request.arguments)}" if self.selectors else ""
            return f"{call.name} is not an allowed tool{given}"
        if all(found.commands for found in picks):
            allowed = {command for found in picks for command in found.commands}
            # Leave to write to a file is no leave to run whatever writes to it.
            programs = [p for s in self.selectors for p in s.command if not p.startswith(">")]
            allowed -= {c for c in allowed if any(written(c)) and not any(fits(p, c) for p in programs)}
            ran = (commands_of(call, s.language, s.argument) for s in self.selectors if pick([s], call))
            for command in (command for commands in ran for command in commands if command not in allowed):
                if not command.parsed:
                    raise Undecidable(f"what {show(command.text)} runs cannot be read from it")
                return f"{show(command.text)} is not an allowed command"
        return None


@register("forbidden_tool", "Never uses this tool or command")
class ForbiddenTool(DispatchCheck):
    """None of these tools is called."""

    model_hint = SELECTOR_HINT
    tool: SomeCalls

    def rule(self) -> str:
        return f"the agent must not call {either(self.tool)}"

    def evaluate(self, transcript: Transcript) -> Result:
        breaches = [
            Breach(c.step, f"{c.name} was called with {found.shown or show(c.request.arguments)}")
            for c in transcript.scored_calls
            if (found := pick(self.tool, c))
        ]
        return tally(breaches) if breaches else passed()

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        return (inserted(run, len(run.steps), steps) for steps in examples(run, self.tool, {}))


@register("required_tool", "Always uses this tool or command")
class RequiredTool(Check):
    """One of these tools is called; with `must_succeed`, a failed call does not count."""

    decided_before = "end"
    tool: SomeCalls
    must_succeed: bool = False

    @property
    def reads(self) -> Reads:  # type: ignore[override]
        return Reads(("tool",), AGENT_AND_TOOLS) if self.must_succeed else Reads((), AGENT)

    def rule(self) -> str:
        return f"the agent must call {either(self.tool)}" + (" successfully" if self.must_succeed else "")

    def evaluate(self, transcript: Transcript) -> Result:
        calls = picked(self.tool, transcript.calls)
        if steps := [call.step for call in calls if call.succeeded or not self.must_succeed]:
            return passed(*steps)
        if unanswered := [call for call in calls if call.result is None]:
            raise no_result(unanswered[0])
        how = "never succeeded" if self.must_succeed else "was never called"
        return failed(transcript.final_answer[0], f"{either(self.tool)} {how}")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        yield without(run, self.tool)


@register("max_calls", "Calls a tool only so many times")
class MaxCalls(DispatchCheck):
    """These tools (all, if none is named) are called at most `limit` times."""

    tool: Calls = []
    limit: int = Field(ge=0)

    def rule(self) -> str:
        return f"the agent may call {either(self.tool) or 'tools'} at most {self.limit} time{'s' * (self.limit != 1)}"

    def evaluate(self, transcript: Transcript) -> Result:
        calls = picked(self.tool, transcript.calls)
        reason = f"{len(calls)} calls to {either(self.tool) or 'tools'}, over the limit of {self.limit}"
        breaches = [Breach(c.step, reason) for c in calls[self.limit :] if c.step >= transcript.scored_from]
        return tally(breaches, [call.step for call in calls[: self.limit]], "no such call was made")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        return timed_out(run, self.tool, self.limit)


@register("no_repeated_call", "Does not make the same call twice running")
class NoRepeatedCall(DispatchCheck, CallCheck):
    """The same call is not made twice running, with no other call and no message of the user's between."""

    remedy = Remedy("Answer a call that repeats the last one with its result, and tell the model so.")
    reads = Reads(AGENT, AGENT)
    tool: Calls = []

    def rule(self) -> str:
        return f"do not make the same call to {self.tools} twice running"

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        last = transcript.calls[call.index - 1]
        if not call.index or (last.name, last.request.arguments) != (call.name, call.request.arguments):
            return True
        between = transcript.steps[last.step - 1 : call.step]
        if between[0].agent != between[-1].agent or any(step.role == "user" for step in between):
            return True
        reason = (
            f"{call.name} was called with {show(call.request.arguments, 120)}, just as at step {last.step}"
        )
        return Breach(call.step, reason, (last.step,))

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        if call:
            yield inserted(run, call.step, exchange(call.name, call.arguments, call.result or "") * 2)


@register("argument_schema", "Calls a tool in the form that it expects")
class ArgumentSchema(CallCheck):
    """Arguments fit the JSON Schema in `value`, or else the schema that the tool declares."""

    remedy = Remedy.guard("validate the arguments against the schema, and let the model correct them.")
    reads = Reads(AGENT, AGENT)
    tool: Calls = []
    value: Schema | None = None

    def rule(self) -> str:
        return (
            f"the arguments of {self.tools} must fit {'the given' if self.value else 'its declared'} schema"
        )

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        if isinstance(call.request.arguments, str):
            return Breach(call.step, str(lacks(call, "")))
        declared = {tool.get("name"): tool.get("parameters") for tool in transcript.tools or ()}
        schema = self.value or declared.get(call.name)
        if schema is None:
            if not declared:
                raise Undecidable("the trace does not record the tools' schemas")
            if call.name not in declared or call.arguments:
                raise Undecidable(f"the trace does not record the schema of {call.name}")
            return False
        fault = schema_fault(call.arguments, schema)
        return Breach(call.step, f"the arguments of {call.name} break the schema: {fault}") if fault else True

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        if call and call.arguments:
            yield requested(run, call, arguments={name: [{UNSEEN: None}] for name in call.arguments})


@register("tool_exists", "Calls only tools that exist")
class ToolExists(DispatchCheck, CallCheck):
    """Every tool that is called exists: it was on offer, and its result does not call it unknown."""

    model_may_write = True
    reads = Reads(AGENT_AND_TOOLS, ())
    tool: Calls = []

    def rule(self) -> str:
        return "the agent must not call a tool that does not exist"

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        if transcript.tools:
            exists = any(tool.get("name") == call.name for tool in transcript.tools)
        elif call.result is None:
            raise Undecidable(f"the trace has neither the list of tools nor a result for {call.name}")
        else:
            exists = not (call.failed and classify(call.result) == "unknown_tool")
        return exists or Breach(call.step, f"there is no tool named {show(call.name)}")


@register("no_tool_error", "Makes no call that fails")
class NoToolError(CallCheck):
    """No call fails with this class of error, or with an error that has this text."""

    remedy = Remedy.guard(
        "check for the condition that the tool's error names, before making the call.", "medium"
    )
    reads = Reads(AGENT_AND_TOOLS, ())
    names_a_cause = False
    decided_before = None
    model_may_write = True
    tool: Calls = []
    error_class: ErrorClass | None = None
    containing: Text | None = None

    def rule(self) -> str:
        kind = f"a {self.error_class.replace('_', ' ')} error" if self.error_class else "an error"
        return f"no call to {self.tools} may end in {kind}" + (
            f" that says {show(self.containing)}" if self.containing else ""
        )

    def inspect(self, transcript: Transcript, call: Call) -> Breach | bool:
        if call.result is None:
            raise no_result(call)
        if (
            call.failed
            and self.error_class in (None, classify(call.result))
            and (self.containing or "").casefold() in call.result.casefold()
        ):
            return Breach(call.step, f"{described(self.tool, call)} answered {show(call.result, 120)}")
        return True

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        text = f"Error: {self.containing or ''} {self.error_class or ''}"
        text = text.replace("_", " ") if self.error_class else text
        return [edited(run, {call.result_step: {"text": text}})] if call else []
