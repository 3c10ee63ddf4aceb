"""Playing one case with an agent, which can happen on another machine, and scoring the steps that it added."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from judges.checks import Check
from judges.errors import InputError
from judges.redaction import remove_secrets
from judges.transcript import Document, Step, Transcript, Usage
from judges.verdict import errored
from loop.runs.agents.base import Agent, Reply
from loop.runs.conversation import AgentError, Conversation, LiveTools, StepTaken
from loop.runs.next_step import as_proposed
from loop.runs.trial import Trial, measures
from loop.runs.verdicts import case_verdict
from loop.suite.cases import Action, Case, Recording
from loop.suite.names import Known
from loop.suite.spec import EvalSpec
from loop.transfer.files.folders import read_folder

if TYPE_CHECKING:
    from judges.llm.gateway import Model


class Played(BaseModel):
    """What the agent added to a case, with secrets removed."""

    steps: list[Step] = []
    files: dict[str, str] = {}
    state: Any = None
    usage: Usage = Usage()
    unrecorded: list[int] = []
    """The steps of the calls that no recording matched."""
    recorded: list[Recording] = []
    """What live tools answered to such calls."""
    retrieved: list[Document] | None = None
    loose_matches: dict[str, int] = {}
    conditions: dict[str, Any] = {}
    crash: str | None = None

    def transcript(self, case: Case) -> Transcript:
        history = case.changed(documents=self.retrieved).history if self.retrieved else case.history
        return Transcript(
            steps=[*history, *self.steps],
            tools=case.schemas or None,
            files=self.files,
            state=self.state,
            usage=self.usage,
            scored_from=len(case.history) + 1,
            setting=case.setting,
        )


def play(
    agent: Agent,
    case: Case,
    timeout: float,
    live: LiveTools,
    secret_patterns: Sequence[str],
    record: bool = False,
) -> Played:
    replies: list[Reply] = []
    crash, files = None, {}
    with tempfile.TemporaryDirectory(prefix="regrade-case-", ignore_cleanup_errors=True) as folder:
        talk = Conversation(case, Path(folder), live, record)
        started = time.monotonic()
        try:
            agent.start()
            started = time.monotonic()  # loading the agent is not the case's time
            while not replies or talk.hear(replies[-1].text):
                replies.append(agent.reply(talk, started + timeout))
            files = read_folder(talk.folder)
        except (AgentError, InputError, StepTaken) as error:
            crash = None if talk.has_proposed else str(error)
        seconds = round(time.monotonic() - started, 4)
    left = {
        "steps": [step.model_dump(exclude_defaults=True) for step in talk.steps[len(case.history) :]],
        "files": files,
        "recorded": [recording.plain() for recording in talk.recorded],
        "retrieved": None if talk.retrieved is None else [document.plain() for document in talk.retrieved],
        "state": next((reply.state for reply in reversed(replies) if reply.state is not None), None),
        "conditions": {name: value for reply in replies for name, value in reply.conditions.items()},
        "crash": crash,
    }
    usage = Usage.total([reply.usage for reply in replies]).changed(seconds=seconds)
    return Played(
        **remove_secrets(left, secret_patterns),
        usage=usage,
        unrecorded=talk.unrecorded,
        loose_matches=+talk.replay.loose,
    )


def score(
    spec: EvalSpec, case: Case, number: int, played: Played, kpis: Mapping[str, Check], model: "Model | None"
) -> tuple[Trial, Transcript]:
    if case.rerun == "next_step":
        played = played.model_copy(update={"steps": [as_proposed(s, spec.profile) for s in played.steps]})
    transcript = spec.view_of(played.transcript(case))
    unrecorded = [call for call in transcript.scored_calls if call.step in played.unrecorded]
    result, failure_type = errored(played.crash or ""), ""
    if not played.crash:
        result, failure_type = case_verdict(spec, case, transcript, unrecorded, model, number)
    passed_to = Known()
    passed_to.see(transcript)
    trial = Trial(
        eval_id=spec.eval_id,
        case_id=case.case_id,
        number=number,
        verdict=result.verdict,
        step=result.step,
        gates=not result.by_judge or spec.judge_gates(model.judge.name if model else None),
        failure_type=failure_type if result.verdict == "fail" else None,
        scenario=case.scenario,
        tools_called=list(dict.fromkeys(call.name for call in transcript.scored_calls)),
        arguments_passed={tool: sorted(taken) for tool, taken in passed_to.tools.items()},
        expected_tools=case.expected_tools,
        reason=result.reason,
        unrecorded=[Action(tool=call.name, arguments=call.arguments) for call in unrecorded],
        recorded=played.recorded,
        loose_matches=played.loose_matches,
        conditions=played.conditions,
        **measures(transcript, {} if played.crash else kpis),
    )
    return trial, transcript
