"""NeMo Relay's ATOF events. A scope's start and end are two pieces of one span; marks only repeat them."""

from collections.abc import Iterator
from typing import Any

from judges.values import show
from loop.traces.formats.fields import (
    as_text,
    count_of,
    dig,
    first,
    identifier,
    mapping,
    seconds,
    session_in,
    tokens,
    word,
)
from loop.traces.formats.messages import is_message
from loop.traces.formats.piece import Piece, exchange, piece
from loop.traces.formats.retrieved import retrieval
from loop.traces.model import SpanKind

_KINDS: dict[str, SpanKind] = {"agent": "agent", "llm": "model", "tool": "tool"}


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and "atof_version" in value


def read(event: dict[str, Any]) -> Iterator[Piece]:
    if str(event["atof_version"]).partition(".")[0] != "0":
        raise ValueError(f"this Regrade reads ATOF 0.x, not {show(event['atof_version'])}")
    if event.get("kind") != "scope":
        return
    if not (uuid := identifier(event.get("uuid"))):
        raise ValueError("a scope event needs a `uuid`")
    kind = _KINDS.get(word(event.get("category")))
    data, profile = event.get("data"), mapping(event.get("category_profile"))
    metadata = mapping(event.get("metadata"))
    if event.get("scope_category") == "start":
        fields = _request(data, profile) if kind == "model" else exchange(kind, data, None)
        fields["start"] = seconds(event.get("timestamp"))
    else:
        fields = _response(data, profile) if kind == "model" else exchange(kind, None, data)
        if kind is None:
            fields |= retrieval(word(event.get("category")), "", data)
        fields["end"] = seconds(event.get("timestamp"))
        if metadata.get("otel.status_code") == "ERROR" or metadata.get("status") == "error":
            cause = first(metadata, "otel.status_description", "error.type", "exception.type")
            fields["error"] = as_text(cause) or "error"
    fields["model"] = word(profile.get("model_name")) or fields.get("model")
    yield piece(
        "",
        uuid,
        parent_id=identifier(event.get("parent_uuid")),
        name=word(event.get("name")),
        call_id=identifier(profile.get("tool_call_id") or metadata.get("tool_call_id")),
        session_id=session_in(metadata),
        **fields,
    )


def _request(data: Any, profile: dict[str, Any]) -> dict[str, Any]:
    """The headers beside the body are never read."""
    body = mapping(mapping(data).get("content", data))
    holders = (mapping(profile.get("annotated_request")), body)
    asked = next((one for one in holders if first(one, "messages", "input", "contents", "prompt")), None)
    return exchange("model", asked and {"tools": body.get("tools"), **asked}, None)


def _response(data: Any, profile: dict[str, Any]) -> dict[str, Any]:
    annotated, raw = mapping(profile.get("annotated_response")), mapping(data)
    if is_message(raw) or not annotated.keys() & {"message", "tool_calls"}:
        fields = exchange("model", None, data)
    else:
        reply = {"content": annotated.get("message"), "tool_calls": annotated.get("tool_calls")}
        fields = exchange("model", None, {"role": "assistant", **reply, "usage": raw.get("usage")})
    if fields["input_tokens"] is None:  # the provider's own figure is surer: the copy may leave the cache out
        usage = mapping(annotated.get("usage"))
        read, fields["output_tokens"] = tokens(usage)
        if read is not None and dig(annotated, "api_specific.api") == "anthropic_messages":
            read += sum(count_of(usage.get(f"cache_{way}_tokens")) or 0 for way in ("read", "write"))
        fields["input_tokens"] = read
    return fields
