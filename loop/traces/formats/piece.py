"""What one record says of one span. Every span format is read into these, and a trace is assembled from them."""

from contextlib import suppress
from typing import Any, Literal, Required, TypedDict, cast

from loop.traces.formats.blocks import Message, request_of, text_of
from loop.traces.formats.fields import as_text, check_ids, first, mapping, objects, parsed, tokens, word
from loop.traces.formats.gaps import Gap, gap_in, what_is_left
from loop.traces.formats.messages import is_message, messages_in, tool_schemas
from loop.traces.model import SpanKind

_OF_A_CALL = (
    {"toolCallId", "toolName"},
    {"id", "type", "function"},
    {"id", "name", "args"},
    {"id", "name", "arguments"},
)
_ENVELOPE = {
    *("choices", "generations", "candidates", "assistant_message", "messages", "tool_calls", "toolCalls"),
    *("usage", "usage_metadata", "finish_reason", "done_reason"),
}


class Piece(TypedDict, total=False):
    """Plain data, since millions are stored. A field that is unknown is left out, so that pieces can be merged."""

    trace_id: Required[str]
    """Empty where the format has none: the trace is then that of the span's root."""
    span_id: Required[str]
    """Empty for facts about the whole trace."""
    parent_id: str
    kind: SpanKind
    name: str
    start: float
    end: float
    error: str
    prompt: list[Message]
    reply: list[Message]
    reply_id: str
    tools: list[dict[str, Any]]
    model: str
    input_tokens: int
    output_tokens: int
    cost: float
    input: Any
    """What any span but a model call was given, and below what it gave back."""
    output: Any
    input_gap: Gap
    output_gap: Gap
    tracer: str
    """Only where content is lacking: whose setting captures it."""
    instructions: str
    """A system prompt that is kept apart from the messages, or only on the agent's span."""
    search: Literal["retrieve", "rerank"]
    documents: list[dict[str, str]]
    call_id: str
    session_id: str
    metadata: dict[str, Any]


def piece(trace_id: str | None, span_id: str | None, **fields: Any) -> Piece:
    known = {key: value for key, value in fields.items() if value or value == 0}
    if fields.get("kind") == "tool" and "output" not in known and fields.get("input") == {}:
        known["input"] = {}  # a call without arguments, as opposed to one whose arguments were not captured
    if fields.get("documents") == []:
        known["documents"] = []
    if "tracer" in known and not _lacks_content(known):
        del known["tracer"]
    known["trace_id"], known["span_id"] = trace_id or "", span_id or ""
    if not (ids := f"{trace_id}{span_id}{known.get('parent_id')}").isprintable():
        raise ValueError(f"an id holds a character that cannot be printed: {ids[:80]!a}")
    check_ids(trace_id, span_id, known.get("parent_id"), known.get("session_id"))
    return cast(Piece, known)


def _lacks_content(known: dict[str, Any]) -> bool:
    if "input_gap" in known or "output_gap" in known:
        return True
    return known.get("kind") in ("model", "tool") and known.keys().isdisjoint(("reply", "output", "error"))


def unquoted(value: Any) -> Any:
    """An export may write even plain text as JSON."""
    quoted = isinstance(value, str) and len(value) > 1 and value[0] == value[-1] == '"'
    inner = parsed(f"[{value}]") if quoted else None
    return inner[0] if isinstance(inner, list) and len(inner) == 1 else value


def exchange(kind: SpanKind | None, given: Any, returned: Any) -> dict[str, Any]:
    """The fields for a span's input and output, as the provider or the framework shaped them."""
    asked, answered = gap_in(given, kind == "model"), gap_in(returned, kind == "model")
    fields: dict[str, Any] = {"kind": kind, "input_gap": asked, "output_gap": answered}
    if kind != "model":
        return fields | {"input": given, "output": as_text(returned) if returned in ([], {}) else returned}
    if asked == "cut_off":
        given = what_is_left(given, half_strings=True)
    if answered == "cut_off":
        cut, returned = returned, what_is_left(returned, half_strings=True)
        if any(said.get("calls") or "tool_call" in said.get("text", "") for said in reply_in(returned)):
            returned = what_is_left(cut, half_strings=False)
    request, body = _object(given), _object(returned)
    request = mapping(request.get("kwargs")) | request if "kwargs" in request else request
    config = mapping(request.get("config"))  # Gemini's
    listed = objects(request.get("messages"))
    # What is surely an envelope is not parsed again. Anything else may turn out to be text, and stays as it was.
    prompt = messages_in(request if listed else given, "user")
    reply = reply_in(body if "role" in body or "choices" in body else returned)
    # Pydantic AI keeps the instructions beside a request's parts.
    beside = [message["instructions"] for message in listed if message.get("instructions")]
    if system := config.get("system_instruction") or (beside and beside[-1]):
        fields["instructions"] = text_of(mapping(system).get("parts", system))
    if asked == "hidden" and reply and not any(map(_says_anything, reply)):
        fields["output_gap"] = "hidden"
    read, written = tokens(first(body, "usage", "usage_metadata", "usageMetadata"))
    return fields | {
        "prompt": prompt,
        "reply": reply,
        "tools": tool_schemas(request.get("tools") or config.get("tools") or body.get("tools")),
        "model": word(body.get("model")),
        "input_tokens": read,
        "output_tokens": written,
    }


def _object(value: Any) -> dict[str, Any]:
    """As `mapping`, without parsing a long list only to find that it is none."""
    return {} if isinstance(value, str) and value.startswith("[") else mapping(value)


def _says_anything(reply: Message) -> bool:
    return bool(reply.get("text")) or any(call.get("arguments") for call in reply.get("calls", ()))


def reply_in(returned: Any) -> list[Message]:
    """A reply that is JSON of the model's own, as in structured output, stays whole."""
    body = _object(returned)
    wrapped = (
        body.keys() <= {"content", "output", "text"}
        or is_message(body)
        or is_message(body.get("message"))
        or not _ENVELOPE.isdisjoint(body)
        or isinstance(body.get("output"), list | dict)
    )
    found = (
        messages_in(returned, "assistant") if wrapped else [Message(role="assistant", text=as_text(returned))]
    )
    return list(map(with_calls, found))


def with_calls(reply: Message) -> Message:
    """Some tracers write a reply's calls where its text belongs. Their ids tell them from JSON of the model's own."""
    text = reply.get("text", "")
    if reply["role"] != "assistant" or reply.get("calls") or not text.startswith(("[", "{")):
        return reply
    items = objects(text) or [mapping(text)]
    if all(any(keys <= item.keys() for keys in _OF_A_CALL) for item in items):
        with suppress(ValueError):
            return {**reply, "text": "", "calls": [request_of(item) for item in items]}
    return reply
