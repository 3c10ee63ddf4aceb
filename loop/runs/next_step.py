"""The rerun in which the agent gets a run up to some step, and only what it does next is scored. No tool runs."""

import json
from collections.abc import Iterator
from typing import Any

from judges.checks.budgets import Budget
from judges.checks.selector import commands_of
from judges.profile import Profile
from judges.transcript import Call, Request, Step, Transcript
from judges.values import parse_json, show
from judges.verdict import Result, errored, tally
from loop.runs.relevance import is_about, is_prose, said_in
from loop.suite.cases import Case
from loop.suite.names import Known
from loop.suite.spec import EvalSpec
from loop.traces.formats.blocks import Message
from loop.traces.formats.chat_messages import steps_of
from loop.traces.formats.commands import enclosed
from loop.traces.formats.mini_swe_agent import BLOCKS
from loop.traces.formats.written_calls import with_written_calls

_BLOCKS = {
    "shell": (*BLOCKS, (r"```(?:sh|shell|zsh)\s*\n", r"\n```")),
    "sql": ((r"```sql\s*\n", r"\n```"),),
}
_ON_A_PAGE = {"selector", "css_selector", "xpath", "coordinate", "element", "element_id", "bid", "button"}
"""The arguments by which a browser's tools point at something."""


def is_open_ended(call: Call) -> bool:
    """Whether the agent writes a program or steers a browser, so that no recording can foresee its next call."""
    written = call.tool.arguments_of("shell") or call.tool.arguments_of("sql")
    return bool(written or _ON_A_PAGE & call.arguments.keys())


def as_proposed(reply: Step, profile: Profile) -> Step:
    """A reply may hold its actions: as a chat message in JSON, in tags, as ReAct's lines, or as blocks of code."""
    if isinstance(given := parse_json(reply.text), dict) and given.get("role") == "assistant":
        try:
            said = steps_of([given])
        except ValueError:
            return reply
        reply = said[0].changed(calls=[request for step in said for request in step.calls])
    if not reply.calls:
        reply = Step.model_validate(with_written_calls([Message(role="assistant", text=reply.text)], True)[0])
    for language in () if reply.calls else ("shell", "sql"):
        takers = [(tool, name) for tool, of in profile.tools.items() for name in of.arguments_of(language)]
        blocks = [block["inside"] for marks in _BLOCKS[language] for block in enclosed(reply.text, *marks)]
        requests = [Request(name=t, arguments={name: text}) for t, name in takers[:1] for text in blocks]
        reply = reply.changed(calls=[*reply.calls, *requests])
    return reply


def written(request: Request) -> str:
    """Its arguments as JSON or, if they were none, as they came."""
    given = request.arguments
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)


def as_text(steps: list[Step]) -> list[dict[str, Any]]:
    """For an agent that writes its actions in its replies, and gets their results as the user's messages."""

    def action(call: Call) -> str:
        script = next((v for v in call.arguments.values() if isinstance(v, str)), None)
        for language, fence in (("shell", "bash"), ("sql", "sql")):
            if script and len(call.arguments) == 1 and commands_of(call, language):  # type: ignore[arg-type]
                return f"```{fence}\n{script}\n```"
        return f"Action: {call.name}\nAction Input: {written(call.request)}"

    texts = [[step.text] for step in steps]
    for call in Transcript(steps=steps).calls:
        texts[call.step - 1].append(action(call))
    return [
        {"role": "assistant" if step.role == "assistant" else "user", "content": "\n\n".join(parts).strip()}
        for step, parts in zip(steps, texts, strict=True)
        if step.role != "system"
    ]


def _only_counts(spec: EvalSpec) -> bool:
    """Under such a rule, a call that is still allowed does not show whether the agent would ever stop."""
    checks = spec.deterministic_assertions
    return not spec.uses_judge and all(
        isinstance(check, Budget) and {check.max_steps, check.max_tool_calls} != {None} for check in checks
    )


def results(spec: EvalSpec, case: Case, run: Transcript) -> Iterator[tuple[Result, str]]:
    """What such a case asks beyond the rule. With no result to go by, a call has to make sense as it stands."""
    turn = run.changed(scored_from=max(number for number, _ in run.said_by("user")) + 1)
    for check in spec.deterministic_assertions if spec.by_code(turn) else ():
        # A limit counts the calls that were made earlier in the turn.
        late = [breach for breach in check.score(turn).breaches if (breach.step or 0) >= run.scored_from]
        if late and (not spec.applies_when or spec.applies_when.holds(run)):
            yield tally(late, (), ""), check.kind
    if run.scored_calls and not (case.is_counter or case.assertions) and _only_counts(spec):
        again = "remove the case, and add one from a run that goes over it"
        yield errored(f"the agent went on, and the case ends before the limit is reached: {again}"), ""
    known, seen = Known(), said_in(case.history)
    known.see(Transcript(steps=case.history, tools=run.tools))
    for call in run.scored_calls:
        taken = {*known.tools.get(call.name, ()), *call.tool.arguments}
        if call.name not in known.tools and call.name not in spec.profile.tools:
            yield errored(f"neither the case nor the tool profile has a tool called {call.name}"), ""
        elif taken and taken.isdisjoint(call.arguments) and (call.arguments or is_open_ended(call)):
            yield errored(f"{call.name} was called with none of {', '.join(sorted(taken))}"), ""
        elif is_open_ended(call) and is_prose(call) and not is_about(call, seen):
            yield errored(f"{show(call.arguments, 120)} is no command, and is about nothing in the run"), ""
