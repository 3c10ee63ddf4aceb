"""The OpenAI Agents SDK's own export: a record for each trace and for each span."""

from collections.abc import Iterator
from typing import Any

from loop.traces.formats.fields import (
    as_text,
    dig,
    first,
    identifier,
    mapping,
    objects,
    seconds,
    tokens,
    word,
)
from loop.traces.formats.piece import Piece, exchange, piece
from loop.traces.model import SpanKind

_KINDS: dict[str, SpanKind] = {
    "agent": "agent",
    "generation": "model",
    "response": "model",
    "function": "tool",
}


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and value.get("object") in ("trace", "trace.span")


def read(record: dict[str, Any]) -> Iterator[Piece]:
    own = identifier(record.get("id"))
    trace_id = own if record["object"] == "trace" else identifier(record.get("trace_id"))
    if not own or not trace_id:
        raise ValueError("a record of the Agents SDK needs its `id`, and a span its `trace_id` too")
    if record["object"] == "trace":
        metadata = {"workflow_name": record.get("workflow_name"), **mapping(record.get("metadata"))}
        yield piece(trace_id, "", session_id=identifier(record.get("group_id")), metadata=metadata)
        return
    data = mapping(record.get("span_data"))
    kind = word(data.get("type"))
    fields = exchange(_KINDS.get(kind), data.get("input"), first(data, "output", "response"))
    if fields["kind"] == "model":
        completion = next(iter(objects(data.get("output"))), {})
        if usage := data.get("usage") or completion.get("usage"):
            fields["input_tokens"], fields["output_tokens"] = tokens(usage)
        fields["model"] = word(data.get("model")) or fields["model"]
    cause = ": ".join(
        as_text(part) for key in ("message", "data.error") if (part := dig(record, f"error.{key}"))
    )
    yield piece(
        trace_id,
        own,
        parent_id=identifier(record.get("parent_id")),
        name=f"handoff to {data.get('to_agent')}" if kind == "handoff" else word(data.get("name")) or kind,
        start=seconds(record.get("started_at")),
        end=seconds(record.get("ended_at")),
        error=cause or as_text(record.get("error") or None),
        tracer="agents_sdk",
        **fields,
    )
