"""Spans with their attributes as a plain map: the SDK's console output, HALO's JSON Lines, home-made dumps."""

from collections.abc import Iterator
from typing import Any

from loop.traces.formats.attributes import Attributes, RawSpan, read_span
from loop.traces.formats.fields import as_text, dig, first, mapping, objects, seconds, word
from loop.traces.formats.otlp import has_dropped, hex_id
from loop.traces.formats.piece import Piece
from loop.traces.notes.note import Note

_TRACE_IDS, _SPAN_IDS = ("trace_id", "traceId", "context.trace_id"), ("span_id", "spanId", "context.span_id")
_STARTS = ("start_time", "startTime", "startTimeUnixNano", "start_time_unix_nano")
_PHOENIX_KINDS = {"LLM", "TOOL", "AGENT", "CHAIN", "RETRIEVER", "RERANKER", "EMBEDDING"}
_VALUES = (
    *(".value", "metadata", ".arguments", ".json_schema"),
    *(".result", ".messages", ".definitions", "_instructions"),
)
"""How the keys end whose objects are one value."""


def recognises(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    ids = mapping(value.get("context")) or value
    return (
        not ids.keys().isdisjoint(_TRACE_IDS)
        and not ids.keys().isdisjoint(_SPAN_IDS)
        and any(key in value for key in ("attributes", *_STARTS))
    )


def read(span: dict[str, Any]) -> Iterator[Piece | Note]:
    return read_span(raw_span(span))


def raw_span(span: dict[str, Any]) -> RawSpan:
    ids = mapping(span.get("context")) or span
    parent = first(span, "parent_id", "parent_span_id", "parentSpanId", "parentId")
    status = mapping(span.get("status"))
    code = first(status, "status_code", "code") or first(span, "status_code", "status.code", "status")
    failed = code == 2 or word(code).upper().endswith("ERROR")
    resource = mapping(span.get("resource"))
    return RawSpan(
        _id(first(ids, *_TRACE_IDS), 32),
        _id(first(ids, *_SPAN_IDS), 16),
        _id(parent or dig(span, "parent.span_id"), 16),
        word(span.get("name")),
        seconds(first(span, *_STARTS)),
        seconds(first(span, "end_time", "endTime", "endTimeUnixNano", "end_time_unix_nano")),
        as_text(first(status, "description", "message") or span.get("status_message")) if failed else None,
        _attributes(span),
        [
            (word(first(event, "name", "event_name")), mapping(event.get("attributes")))
            for event in objects(first(span, "events", "span_events"))
        ],
        mapping(resource.get("attributes")) or resource,
        has_dropped(span),
    )


def _attributes(span: dict[str, Any]) -> Attributes:
    """Phoenix exports them nested, or a column each, with the span's kind beside them."""
    attributes = mapping(span.get("attributes"))
    kind = word(first(span, "span_kind", "spanKind")).upper()
    if kind not in _PHOENIX_KINDS and "openinference" not in attributes and "context.span_id" not in span:
        return attributes
    columns = {key.removeprefix("attributes."): span[key] for key in span if key.startswith("attributes.")}
    return {"openinference.span.kind": kind or "unknown", **dict(_flat("", attributes | columns))}


def _flat(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and not path.endswith(_VALUES):
        for key, inner in value.items():
            yield from _flat(f"{path}.{key}" if path else key, inner)
    elif isinstance(value, list) and objects(value) and not path.endswith(_VALUES):
        for index, inner in enumerate(value):
            yield from _flat(f"{path}.{index}", inner)
    elif value is not None and value == value:  # a data frame leaves NaN in an empty cell
        yield path, value


def _id(value: Any, digits: int) -> str:
    return hex_id(f"{value:0{digits}x}" if isinstance(value, int) else word(value).removeprefix("0x"))
