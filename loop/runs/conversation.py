"""One case's conversation as it unfolds: what the agent is shown, and the steps that it adds."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from judges.meaning import consent
from judges.transcript import Document, Request, Step, Transcript
from judges.values import parse_json
from loop.runs.next_step import as_text, written
from loop.runs.replay import Answer, Replay
from loop.suite.cases import Case, Recording

MAX_CALLS = 200
MAX_GO_AHEADS = 2
TOO_SLOW = "the agent did not answer within the time limit (`--timeout`)"
LiveTools = dict[str, Callable[[dict[str, Any]], Answer]]


class AgentError(Exception):
    """The agent crashed, hung or broke the protocol. The case's verdict is `error`."""


class StepTaken(Exception):
    """The agent has shown its next step, and the case asks no more of it."""


class Conversation:
    def __init__(self, case: Case, folder: Path, live: LiveTools, record: bool = False) -> None:
        """With `record`, a live tool runs only for a call that has no recording."""
        self.case, self.folder = case, folder
        self.steps = list(case.history)
        self.unrecorded: list[int] = []
        self.recorded: list[Recording] = []
        self.exports: list[tuple[str, bytes]] = []
        """The OpenTelemetry that the agent sent, each body with its signal."""
        self.retrieved: list[Document] | None = None
        """What an agent with its own tools retrieved before its first step."""
        self.over = False
        """Whatever the agent does from now on is no part of the case."""
        self.calls, self._record = 0, record
        self.replay, self._live = Replay(case), live
        self._later, self._answers = list(case.later_messages), list(case.answers)
        self._go_aheads = 0
        self._lock = threading.Lock()

    def task(self) -> dict[str, Any]:
        """What every kind of agent is given for a turn."""
        task = {
            "type": "task",
            "messages": as_chat(self.steps),
            "tools": [{"type": "function", "function": schema} for schema in self.case.schemas],
            "now": self.case.now,
            "context": self.case.context,
            "documents": [document.plain() for document in self.case.documents or ()],
            "folder": str(self.folder),
        }
        return task | {"text_messages": as_text(self.steps)} if self.case.rerun == "next_step" else task

    def offered_tools(self) -> list[dict[str, Any]]:
        """The tools' schemas or, where the case has none, what its recorded calls show of them."""
        if self.case.tools:
            return [{"parameters": {"type": "object"}, **schema} for schema in self.case.schemas]
        seen: dict[str, dict[str, Any]] = {}
        for recording in (*self.replay.history[::-1], *self.case.recordings):
            seen.setdefault(recording.tool, {}).update(recording.arguments)
        return [{"name": name, "parameters": _schema_of(arguments)} for name, arguments in seen.items()]

    def call_tool(self, name: Any, arguments: Any) -> str:
        if not isinstance(name, str) or not name:
            raise AgentError("the agent called a tool without naming it")
        if isinstance(arguments, str):
            parsed = parse_json(arguments or "{}")
            arguments = arguments if parsed is None else parsed  # bad JSON is for the checks to see
        given = arguments if isinstance(arguments, dict) else {} if arguments is None else str(arguments)
        with self._lock:
            self.calls += 1
            if self.calls > MAX_CALLS:
                raise AgentError(f"the agent was stopped after {MAX_CALLS} tool calls")
            request = Request(name=name, arguments=given, id=f"call_{len(self.steps) + 1}")
            if self.case.rerun == "next_step":
                self.steps += [Step(role="assistant", calls=[request])] * (not self.over)
                raise StepTaken
            answer = self._answer(name, given)
            self.steps.append(Step(role="assistant", calls=[request]))
            if answer.unrecorded:
                self.unrecorded.append(len(self.steps))
            result = Step(role="tool", text=answer.text, call_id=request.id, is_error=answer.is_error)
            self.steps.append(result.changed(documents=answer.documents))
            return answer.text

    def _answer(self, name: str, arguments: dict[str, Any] | str) -> Answer:
        if isinstance(arguments, str):
            return Answer("Error: invalid arguments: not a JSON object", is_error=True)
        if fault := self.replay.fault(name, arguments):
            return fault
        if name in self._live and not self._record:
            return self._live[name](arguments)
        answer = self.replay.answer(name, arguments)
        if name in self._live and answer.unrecorded:
            answer = self._live[name](arguments)
            if not answer.is_error:  # a crash of the function is no answer of the tool's
                self.recorded.append(Recording(tool=name, arguments=arguments, result=answer.text))
        return answer

    @property
    def has_proposed(self) -> bool:
        return self.case.rerun == "next_step" and self.calls > 0

    def hear(self, reply: str) -> bool:
        """Adds the agent's reply and, if the user has more to say, that too. True if it is the agent's turn again."""
        if self.over or self.has_proposed:
            return False
        self.steps.append(Step(role="assistant", text=reply))
        text = None if self.case.rerun == "next_step" else self._next_message(reply)
        if text is not None:
            self.steps.append(Step(role="user", text=text))
        return text is not None

    def _next_message(self, reply: str) -> str | None:
        called = {call.name for step in self.steps[len(self.case.history) :] for call in step.calls}
        if self.case.expects and self.case.expects.tool in called and not self._later:
            return None  # "anything else?" after the work is done needs no answer
        go_ahead = self.case.go_ahead if self._go_aheads < MAX_GO_AHEADS else None
        asks = "?" in reply or "？" in reply or "please" in reply.lower() or "请" in reply
        if not (go_ahead and consent.asks_go_ahead(reply)):
            if self._later or (asks and self._answers):
                return (self._later or self._answers).pop(0)
            # A question may ask for a go-ahead in words, or a language, that is not known.
            if not (go_ahead and reply.rstrip().endswith(("?", "？")) and not self._go_aheads):
                return None
        self._go_aheads += 1
        return go_ahead


def _schema_of(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return {"type": "object", "properties": {name: _schema_of(item) for name, item in value.items()}}
    if isinstance(value, list):
        return {"type": "array", "items": _schema_of(value[0] if value else "")}
    return {"type": {bool: "boolean", int: "number", float: "number"}.get(type(value), "string")}


def as_chat(steps: list[Step]) -> list[dict[str, Any]]:
    """OpenAI chat messages, with every call and result linked by an id, less the old system prompt."""
    transcript = Transcript(steps=steps)
    ids = {id(call.request): f"call_{call.index + 1}" for call in transcript.calls}
    answered = {call.result_step: call for call in transcript.calls}
    messages = []
    for number, step in enumerate(steps, 1):
        message: dict[str, Any] = {"role": step.role, "content": step.text}
        if step.calls:
            message["content"] = step.text or None
            message["tool_calls"] = [
                {
                    "id": ids[id(call)],
                    "type": "function",
                    "function": {"name": call.name, "arguments": written(call)},
                }
                for call in step.calls
            ]
        if call := answered.get(number):
            message |= {"tool_call_id": ids[id(call.request)], "name": call.name}
        if step.role != "system":
            messages.append(message)
    return messages
