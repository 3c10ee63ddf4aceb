"""What one record says of one span. Every span format is read into these, and a trace is assembled from them."""

import ast
import json
import warnings
from typing import Any, Required, TypedDict, cast

from loop.traces.formats.blocks import Message, arguments_of, text_of
from loop.traces.formats.fields import as_text, first, mapping, parsed, tokens, word
from loop.traces.formats.messages import is_message, messages_in, read_message, tool_schemas
from loop.traces.model import SpanKind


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
    call_id: str
    session_id: str
    metadata: dict[str, Any]


def piece(trace_id: str | None, span_id: str | None, **fields: Any) -> Piece:
    known = {key: value for key, value in fields.items() if value or value == 0}
    known["trace_id"], known["span_id"] = trace_id or "", span_id or ""
    if not (ids := f"{trace_id}{span_id}{known.get('parent_id')}").isprintable():
        raise ValueError(f"an id holds a character that cannot be printed: {ids[:80]!a}")
    return cast(Piece, known)


def exchange(kind: SpanKind | None, given: Any, returned: Any) -> dict[str, Any]:
    """The fields for a span's input and output, as the provider or the framework shaped them."""
    if kind != "model":
        return {
            "kind": kind,
            "input": given,
            "output": as_text(returned) if returned in ([], {}) else returned,
        }
    body = mapping(returned)
    read, written = tokens(first(body, "usage", "usage_metadata", "usageMetadata"))
    return {
        "kind": kind,
        "prompt": messages_in(given, "user"),
        "reply": reply_in(returned),
        "tools": tool_schemas(mapping(given).get("tools") or body.get("tools")),
        "model": word(body.get("model")),
        "input_tokens": read,
        "output_tokens": written,
    }


def reply_in(returned: Any) -> list[Message]:
    """A reply that is JSON of the model's own, as in structured output, stays whole."""
    body = mapping(returned)
    wrapped = (
        not body
        or is_message(body)
        or not _ENVELOPE.isdisjoint(body)
        or isinstance(body.get("output"), list | dict)
    )
    found = (
        messages_in(returned, "assistant")
        if wrapped or body.keys() <= {"content", "output", "text"}
        else None
    )
    return [{"role": "assistant", "text": as_text(returned)}] if found is None else found


_ENVELOPE = {
    *("choices", "generations", "candidates", "assistant_message", "messages", "tool_calls", "toolCalls"),
    *("usage", "usage_metadata", "finish_reason", "done_reason"),
}


def tool_arguments(given: Any) -> dict[str, Any] | str:
    """An execution record may hold them as Python wrote them, or inside the call's own signature."""
    arguments = arguments_of(given)
    if isinstance(arguments, dict) and arguments.keys() == {"input"}:
        inner = tool_arguments(arguments["input"]) if isinstance(arguments["input"], str) else None
        return inner if isinstance(inner, dict) else arguments
    if isinstance(arguments, dict):
        return (
            arguments["kwargs"]
            if isinstance(arguments.get("kwargs"), dict) and not arguments.get("args")
            else arguments
        )
    if not arguments.startswith("{'") or len(arguments) > 100_000:
        return arguments
    try:
        with warnings.catch_warnings(action="ignore"):
            return mapping(json.dumps(ast.literal_eval(arguments))) or arguments
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return arguments


def tool_result(returned: Any) -> Message:
    """LangChain wraps a result in a message, and a graph's command wraps that."""
    inner = parsed(returned) if isinstance(returned, str) and "tool_call_id" in returned else returned
    if isinstance(inner, dict) and inner.keys() == {"output"}:
        return tool_result(inner["output"])
    if isinstance(inner, dict):
        update = mapping(mapping(inner.get("data")).get("update") or inner.get("update")).get("messages")
        inner = update[-1] if isinstance(update, list) and update else inner
    if is_message(inner) and "tool_call_id" in (mapping(first(inner, "kwargs", "data")) or inner):
        try:
            return {**read_message(inner)[0], "role": "tool"}
        except ValueError:
            pass
    return {"role": "tool", "text": "" if returned == "__REDACTED__" else text_of(returned)}
