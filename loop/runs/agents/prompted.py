"""An agent with no code: a model and a system prompt. It runs in this process, so that one spending cap covers it."""

import json
import time
from typing import Any

from judges.errors import InputError
from judges.llm.config import Endpoint, ModelError
from judges.llm.gateway import Model
from judges.transcript import Usage
from judges.values import parse_json
from loop.runs.agents.base import Agent, Reply
from loop.runs.conversation import TOO_SLOW, AgentError, Conversation
from loop.settings import Settings

MAX_ROUNDS = 30
_TEXT = {"type": "string"}
WRITE_FILE = {
    "name": "write_file",
    "description": "Write one of the deliverables.",
    "parameters": {
        "type": "object",
        "properties": {"path": _TEXT, "content": _TEXT},
        "required": ["path", "content"],
    },
}


def agent_model(settings: Settings) -> Model:
    name = settings.run.model or settings.model
    if not name:
        raise InputError("a prompt needs a model to run on: give --model, or set `model` in regrade.toml")
    # The address and key that are set belong to the judge's provider, and go to no other.
    own = not settings.model or name.partition("/")[0] == settings.model.partition("/")[0]
    elsewhere = {} if own else {"api_base": None, "api_key": None, "input_price": None, "output_price": None}
    # The agent's effort is its own, under `sampling`.
    agent = {"model": name, "reasoning_effort": None, "judge": Endpoint()}
    return Model(settings.model_copy(update={**agent, **elsewhere}))


class PromptedAgent(Agent):
    def __init__(self, model: Model, prompt: str, sampling: dict[str, Any]) -> None:
        self._model, self._prompt, self._sampling = model, prompt, sampling

    def reply(self, talk: Conversation, deadline: float) -> Reply:
        case, given = talk.case, talk.task()
        session = {key: given[key] for key in ("now", "context", "documents") if given[key]}
        data = f"\n\nSession data: {json.dumps(session, ensure_ascii=False)}" if session else ""
        messages = [{"role": "system", "content": self._prompt + data}, *given["messages"]]
        deliverables = case.context.get("deliverables") or []
        offered = talk.offered_tools() + ([WRITE_FILE] if deliverables else [])
        tools = [{"type": "function", "function": tool} for tool in offered]
        options = {"temperature": None, **self._sampling, **({"tools": tools} if tools else {})}
        spent = []
        for _ in range(MAX_ROUNDS):
            if (left := deadline - time.monotonic()) <= 0:
                raise AgentError(TOO_SLOW)
            try:
                message, usage = self._model.chat(messages, **options, timeout=left)
            except ModelError as error:
                raise AgentError(str(error)) from None
            spent.append(usage)
            if not message.get("tool_calls") or case.rerun == "next_step":
                text = json.dumps(message) if message.get("tool_calls") else message.get("content") or ""
                return Reply(text=text, usage=Usage.total(spent), conditions={"model": self._model.name})
            messages.append(message)
            for call in message["tool_calls"]:
                name, arguments = call["function"]["name"], call["function"]["arguments"]
                writes = deliverables and name == "write_file"
                text = _write(talk, deliverables, arguments) if writes else talk.call_tool(name, arguments)
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})
        raise AgentError(f"the agent was stopped after {MAX_ROUNDS} model calls")


def _write(talk: Conversation, deliverables: list[str], arguments: str) -> str:
    given = parse_json(arguments)
    name = given.get("path") if isinstance(given, dict) else None
    path = (talk.folder / name).resolve() if name in deliverables else None
    if path is None or not path.is_relative_to(talk.folder.resolve()):
        return f"Error: the path has to be one of {deliverables}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(str(given.get("content", "")), encoding="utf-8", errors="replace")
    return "Written."
