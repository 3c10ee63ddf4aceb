"""One try at one case: playing it with the agent, and scoring the steps that the agent added."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from judges.checks.base import Undecidable
from judges.checks.budgets import agent_steps
from judges.checks.schemas import schema_fault
from judges.redaction import remove_secrets
from judges.transcript import Transcript, Usage
from judges.verdict import Result, Verdict, errored, every, failed, passed
from loop.files.folders import read_folder
from loop.runs.agents.base import Agent, Reply
from loop.runs.conversation import AgentError, Conversation, LiveTools
from loop.runs.replay import same_call
from loop.runs.usage import total
from loop.suite.cases import Action, Case
from loop.suite.spec import EvalSpec

if TYPE_CHECKING:
    from judges.llm.gateway import Model
    from loop.settings import Settings


class Trial(BaseModel):
    """All that the gate and the report need. The conversation itself is stored as a trace."""

    eval_id: str
    case_id: str
    number: int
    verdict: Verdict
    step: int | None = None
    reason: str = ""
    gates: bool = True
    failure_type: str | None = None
    scenario: str = "normal"
    steps: int = 0
    usage: Usage = Usage()
    tools_called: list[str] = []
    expected_tools: list[str] | None = None
    schema_fits: list[bool] = []
    """For the first call to each tool that has a schema."""
    kpis: dict[str, bool] = {}
    unrecorded: list[Action] = []
    conditions: dict[str, Any] = {}
    """What the agent said of itself, such as its model."""
    trace_id: str | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.eval_id, self.case_id


def play(
    agent: Agent,
    spec: EvalSpec,
    case: Case,
    number: int,
    settings: "Settings",
    live: LiveTools,
    model: "Model | None",
) -> tuple[Trial, Transcript]:
    replies: list[Reply] = []
    crash = None
    with tempfile.TemporaryDirectory(prefix="regrade-case-", ignore_cleanup_errors=True) as folder:
        talk = Conversation(case, Path(folder), live)
        started = time.monotonic()
        try:
            agent.start()
            started = time.monotonic()  # loading the agent is not the case's time
            while not replies or talk.hear(replies[-1].text):
                replies.append(agent.reply(talk, started + settings.run.timeout))
        except AgentError as error:
            crash = str(error)
        seconds = time.monotonic() - started
        transcript = _transcript(talk, replies, seconds, settings.secret_patterns)
    result, failure_type = (
        (errored(crash), None) if crash else _score(spec, case, talk, transcript, model, number)
    )
    kpis = (
        {name: check.score(transcript).verdict for name, check in settings.kpis.items()} if not crash else {}
    )
    told = {
        "reason": result.reason,
        "unrecorded": [
            {"tool": request.name, "arguments": request.arguments} for _, request, _ in talk.unrecorded
        ],
        "conditions": {name: value for reply in replies for name, value in reply.conditions.items()},
    }
    trial = Trial(
        eval_id=spec.eval_id,
        case_id=case.case_id,
        number=number,
        verdict=result.verdict,
        step=result.step,
        gates=not result.by_judge or spec.judge_gates(model.name if model else None),
        failure_type=failure_type if result.verdict == "fail" else None,
        scenario=case.scenario,
        steps=len(agent_steps(transcript)),
        usage=transcript.usage,
        tools_called=list(dict.fromkeys(call.name for call in transcript.scored_calls)),
        expected_tools=case.expected_tools,
        schema_fits=_schema_fits(transcript),
        kpis={name: verdict == "pass" for name, verdict in kpis.items() if verdict in ("pass", "fail")},
        **remove_secrets(told, settings.secret_patterns),
    )
    return trial, transcript


def _transcript(
    talk: Conversation, replies: Sequence[Reply], seconds: float, secret_patterns: Sequence[str]
) -> Transcript:
    history = len(talk.case.history)
    left = {
        "steps": [step.model_dump(exclude_defaults=True) for step in talk.steps[history:]],
        "files": read_folder(talk.folder),
        "state": next((reply.state for reply in reversed(replies) if reply.state is not None), None),
    }
    left = remove_secrets(left, secret_patterns)
    return Transcript(
        steps=[*talk.case.history, *left["steps"]],
        tools=[tool.get("function", tool) for tool in talk.case.tools] if talk.case.tools else None,
        files=left["files"],
        state=left["state"],
        usage=total([reply.usage for reply in replies]).changed(seconds=round(seconds, 4)),
        scored_from=history + 1,
    )


def _score(
    spec: EvalSpec, case: Case, talk: Conversation, transcript: Transcript, model: "Model | None", trial: int
) -> tuple[Result, str]:
    """The case's verdict and, for a failure, its type. `not_applicable` passes, unless the action was expected."""
    parts = [(check.score(transcript), check.kind) for check in case.assertions]
    by_code = spec.by_code(transcript)
    if by_code:
        broken = (
            check.kind
            for check in spec.deterministic_assertions
            if by_code.verdict == "fail" and check.score(transcript).verdict == "fail"
        )
        parts.insert(0, (by_code, next(broken, "")))
    if (wanted := case.expects) and not any(
        c.name == wanted.tool and same_call(wanted.arguments, c.arguments) for c in transcript.scored_calls
    ):
        reason = f"{wanted.tool} is the right action here, and was not called" + (
            f" with {wanted.arguments}" if wanted.arguments else ""
        )
        parts.append((failed(len(transcript.steps), reason), "missing_action"))
    result = every(part for part, _ in parts)
    missed = [(step, request) for step, request, answer in talk.unrecorded if answer.is_error]
    if missed and _hangs_on(missed[0][0], spec, case, talk, transcript, result if by_code else None):
        return errored(
            f"the verdict hangs on a call to {missed[0][1].name} that the case has no recording for"
        ), ""
    if by_code is None and result.verdict not in ("fail", "error"):
        result, parts = spec.score(transcript, model, trial), []
    kind = next(
        (kind for part, kind in parts if result.breaches and result.breaches[0] in part.breaches), "judge"
    )
    return (result if result.verdict != "not_applicable" else passed()), kind


def _hangs_on(
    step: int, spec: EvalSpec, case: Case, talk: Conversation, transcript: Transcript, result: Result | None
) -> bool:
    """Whether a real answer to the unrecorded call at `step` could have led to another verdict."""
    if result is None:
        return True
    if result.verdict != "fail":
        # An agent that did no harm may only have given up at the error.
        return not (result.verdict == "pass" and (case.expects or result.upheld))
    if any(breach.step and breach.step < step for breach in result.breaches):
        return False
    answered = {number + 1 for number, _, _ in talk.unrecorded}
    steps = [
        s.changed(text="{}", is_error=False) if n in answered else s
        for n, s in enumerate(transcript.steps, 1)
    ]
    otherwise = spec.by_code(transcript.changed(steps=steps))
    # A forbidden action is forbidden whatever the tool would have said; a reply depends on it.
    return not (
        otherwise and any(breach.step and steps[breach.step - 1].calls for breach in otherwise.breaches)
    )


def _schema_fits(transcript: Transcript) -> list[bool]:
    schemas = {tool.get("name"): tool.get("parameters") for tool in transcript.tools or ()}
    fits = []
    for call in {call.name: call for call in reversed(transcript.scored_calls)}.values():
        try:
            if schema := schemas.get(call.name):
                fits.append(
                    not isinstance(call.request.arguments, str)
                    and schema_fault(call.arguments, schema) is None
                )
        except Undecidable:
            continue
    return fits
