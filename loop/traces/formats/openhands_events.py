"""OpenHands' events, as a list or one a line: actions and observations (0.x), and the SDK's kinds (1.x)."""

from collections.abc import Iterable
from typing import Any

from loop.traces.formats.blocks import Asked, Message, request_of, text_of
from loop.traces.formats.fields import (
    as_text,
    dig,
    figure,
    first,
    identifier,
    mapping,
    moment,
    objects,
    tokens,
    word,
)
from loop.traces.formats.messages import read_message, tool_schemas
from loop.traces.formats.session_log import SessionLog
from loop.traces.model import Span, Trace
from loop.traces.unread import left_unread

_SOURCES = ("user", "agent", "environment", "hook")
_BOOKKEEPING = {
    *("null", "initialize", "change_agent_state", "agent_state_changed", "recall", "condensation_request"),
    *("ConversationStateUpdateEvent", "CondensationRequest", "PauseEvent"),
    *("TokenEvent", "LLMCompletionLogEvent"),
}
_NOT_ARGUMENTS = {
    *("thought", "blocking", "hidden", "keep_prompt", "is_confirmed", "confirmation_state", "security_risk"),
    *("kernel_init_code", "include_extra", "impl_source", "is_static", "kind"),
}
_STILL_RUNNING = -1
"""The exit code of a command that has given no new output for a while."""


def opens(value: dict[str, Any]) -> bool:
    if word(value.get("kind")).endswith("Event"):
        return value.get("source") in _SOURCES and "id" in value
    return ("source" in value or "message" in value) and (
        (bool(word(value.get("action"))) and isinstance(value.get("args"), dict))
        or (bool(word(value.get("observation"))) and isinstance(value.get("extras"), dict))
    )


def read(lines: Iterable[dict[str, Any]]) -> Trace:
    events = list(lines)
    if len(events) == 1:
        raise ValueError(
            "one event of an OpenHands conversation; join its files into one, as with `cat events/*.json > run.json`"
        )
    return trace_of(events)


def trace_of(events: list[dict[str, Any]], cost: float | None = None, **fields: Any) -> Trace:
    numbers = [number for event in events if type(number := event.get("id")) is int and number >= 0]
    if len(set(numbers)) < len(numbers):
        raise ValueError("the events' ids repeat, as in several conversations; give each a file of its own")
    if len(numbers) == len(events):  # files that were joined come in the order of their names: 1, 10, 2
        events = sorted(events, key=lambda event: event["id"])
    run = _Run()
    for event in events:
        run.take(event)
    return run.log.trace(cost or run.cost, run.tools, **fields)


class _Run:
    def __init__(self) -> None:
        self.log = SessionLog()
        self.tools: Any = None
        self.cost: float | None = None
        self._replies: dict[str, Span] = {}
        self._asked: dict[str | None, str | None] = {}
        """The call id of each action that waits for its observation, by the action's own id."""
        self._event: dict[str, Any] = {}

    def take(self, event: dict[str, Any]) -> None:
        self._event = event
        self.cost = figure(dig(event, "llm_metrics.accumulated_cost")) or self.cost
        kind = word(first(event, "kind", "action", "observation"))
        if kind == "recall" and "observation" in event:
            self._notice({key: value for key, value in mapping(event.get("extras")).items() if value})
        elif kind in _BOOKKEEPING:
            return
        elif "kind" in event:
            self._typed(kind, event)
        elif kind and "action" in event:
            self._action(kind, event, mapping(event.get("args")))
        elif kind:
            self._observation(kind, event)
        else:
            left_unread("a record that is no OpenHands event was read as a system message")
            self._notice(event)

    def _action(self, kind: str, event: dict[str, Any], args: dict[str, Any]) -> None:
        said = text_of(args.get("content") or event.get("message"))
        if kind == "system":
            self.tools = tool_schemas(args.get("tools"))
            self._notice(said)
        elif kind == "condensation":
            self._notice(args.get("summary"))
        elif event.get("source", "agent") != "agent":
            if kind == "message" and event["source"] == "user":
                self._add({"role": "user", "text": said})
            else:  # such as a command that the user ran
                self._notice(said)
        elif kind == "message":
            self._reply({"role": "assistant", "text": said})
        elif kind == "finish":
            answer = args.get("final_thought") or dig(args, "outputs.content")
            words = "\n".join(dict.fromkeys(filter(None, map(as_text, (args.get("thought"), answer)))))
            self._reply({"role": "assistant", "text": words or as_text(args.get("outputs") or said)})
        else:
            thought = "" if kind == "think" else word(args.get("thought"))
            request = _request(kind, event, args)
            self._asked[identifier(event.get("id"))] = request["id"]
            self._reply({"role": "assistant", "text": thought, "calls": [request]})

    def _observation(self, kind: str, event: dict[str, Any]) -> None:
        text = text_of(event.get("content")) or as_text(dig(event, "extras.outputs") or None)
        cause = identifier(event.get("cause"))
        if cause is None and self._asked:
            cause = next(reversed(self._asked))
        if cause not in self._asked:
            self._notice(text)
            return
        failed = kind in ("error", "user_rejected") or _failed(mapping(event.get("extras")))
        self._add({"role": "tool", "text": text, "call_id": self._asked.pop(cause), "is_error": failed})

    def _typed(self, kind: str, event: dict[str, Any]) -> None:
        call_id = identifier(event.get("tool_call_id"))
        if kind == "SystemPromptEvent":
            parts = objects([event.get("system_prompt"), event.get("dynamic_context")])
            self._notice("\n".join(word(part.get("text")) for part in parts))
        elif kind == "MessageEvent":
            for step in read_message(event.get("llm_message")):
                if step["role"] == "user" and event.get("source") != "user":
                    step["role"] = "system"
                (self._reply if step["role"] == "assistant" else self._add)(step)
            self._notice(event.get("extended_content"))
        elif kind == "ActionEvent":
            self._reply(_typed_action(event, call_id))
        elif kind in ("ObservationEvent", "AgentErrorEvent", "UserRejectObservation"):
            seen = mapping(event.get("observation"))
            if event.get("tool_name") != "finish" or self.log.requests(call_id):
                output = seen.get("content", seen.get("output", seen)) or None
                text = text_of(first(event, "error", "rejection_reason") or output)
                failed = kind != "ObservationEvent" or _failed(seen)
                self._add({"role": "tool", "text": text, "call_id": call_id, "is_error": failed})
        elif kind in ("Condensation", "CondensationSummaryEvent", "ConversationErrorEvent"):
            self._notice(first(event, "summary", "detail"))
        else:
            left_unread(f"OpenHands events of the kind {kind[:40]!r} were read as system messages")
            self._notice(event)

    def _reply(self, message: Message) -> None:
        """Each action of one reply is an event, with a copy of that reply."""
        response = mapping(dig(self._event, "tool_call_metadata.model_response"))
        reply_id = word(response.get("id") or self._event.get("llm_response_id"))
        call = self._replies.get(reply_id)
        if call is None:
            call = self.log.model_call(word(response.get("model")), moment(self._event.get("timestamp")))
            call.input_tokens, call.output_tokens = tokens(response.get("usage"))
            self._replies = {reply_id: call} if reply_id else {}
        self._add(message, call)

    def _notice(self, content: Any) -> None:
        if content:
            self._add({"role": "system", "text": text_of(content)})

    def _add(self, message: Message, call: Span | None = None) -> None:
        self.log.add(message, moment(self._event.get("timestamp")), call)


def _request(kind: str, event: dict[str, Any], args: dict[str, Any]) -> Asked:
    """As the model wrote it, where that was kept; else as the action that it became."""
    record = mapping(event.get("tool_call_metadata"))
    call_id = identifier(record.get("tool_call_id")) or f"event-{event.get('id', '')}"
    for choice in objects(dig(record, "model_response.choices")):
        for call in objects(dig(choice, "message.tool_calls")):
            if call.get("id") == call_id:
                return request_of(call)
    if kind == "call_tool_mcp":
        return {**request_of(args), "id": call_id}
    own = {k: v for k, v in args.items() if v is not None and (kind == "think" or k not in _NOT_ARGUMENTS)}
    return {"name": word(record.get("function_name")) or kind, "arguments": own, "id": call_id}


def _typed_action(event: dict[str, Any], call_id: str | None) -> Message:
    call, action = mapping(event.get("tool_call")), mapping(event.get("action"))
    fields = {key: value for key, value in action.items() if key != "kind"}
    given = mapping(call.get("function", call)).get("arguments", fields)
    reply: Message = {"role": "assistant", "text": text_of(event.get("thought") or None)}
    reply["reasoning"] = word(event.get("reasoning_content"))
    if event.get("tool_name") == "finish" and action:
        return {**reply, "text": f"{reply['text']}\n{word(action.get('message'))}".strip()}
    request = request_of({"name": event.get("tool_name"), "arguments": given, "id": call_id})
    return {**reply, "calls": [request]}


def _failed(seen: dict[str, Any]) -> bool:
    code = first({**mapping(seen.get("metadata")), **seen}, "exit_code")
    return code not in (None, 0, "0", _STILL_RUNNING) or any(map(seen.get, ("is_error", "error", "timeout")))
