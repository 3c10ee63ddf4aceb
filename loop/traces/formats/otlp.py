"""The OTLP envelope, as JSON and as protobuf."""

import base64
from collections.abc import Iterator
from typing import Any

from judges.values import show
from loop.traces.formats.attributes import Attributes, RawSpan, read_span
from loop.traces.formats.fields import as_text, dig, figure, first, mapping, objects, seconds, word
from loop.traces.formats.piece import Piece
from loop.traces.formats.span_events import Events, read_logged
from loop.traces.notes.note import Note

_SPANS = ("resourceSpans", "resource_spans", "batches")
_LOGS = ("resourceLogs", "resource_logs")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans")
_DROPPED = (
    *("droppedAttributesCount", "dropped_attributes_count", "otel.dropped_attributes_count"),
    *("droppedEventsCount", "dropped_events_count", "otel.dropped_events_count"),
)
Logged = tuple[str, str, Events]


def recognises(value: Any) -> bool:
    """Bytes are an export request in protobuf. A collector's file may hold metrics too, which say nothing here."""
    return isinstance(value, bytes) or (
        isinstance(value, dict) and not _opened(value).keys().isdisjoint((*_SPANS, *_LOGS, "resourceMetrics"))
    )


def _opened(value: dict[str, Any]) -> dict[str, Any]:
    """The query APIs of Jaeger and Tempo put a key of their own around it."""
    inner = first(value, "result", "trace")
    return inner if isinstance(inner, dict) and not inner.keys().isdisjoint(_SPANS) else value


def parts(request: Any) -> Iterator[Any]:
    if isinstance(request, bytes):
        yield from _protobuf_spans(request)
        return
    for group in _listed(_opened(request), *_SPANS):
        resource = _attributes(dig(group, "resource.attributes"))
        for scope in _listed(group, *_SCOPES):
            for span in _listed(scope, "spans"):
                yield json_span(span, resource)
    yield from _logged(request)


def read(part: RawSpan | Logged) -> Iterator[Piece | Note]:
    return read_span(part) if isinstance(part, RawSpan) else read_logged(*part)


def _listed(holder: dict[str, Any], *keys: str) -> list[dict[str, Any]]:
    value = first(holder, *keys) or []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ValueError(f"`{keys[0]}` is a list of objects, not {show(value)}")
    return value


def json_span(span: dict[str, Any], resource: Attributes) -> RawSpan:
    status = mapping(span.get("status"))
    return RawSpan(
        hex_id(first(span, "traceId", "trace_id")),
        hex_id(first(span, "spanId", "span_id")),
        hex_id(first(span, "parentSpanId", "parent_span_id")),
        word(span.get("name")),
        seconds(first(span, "startTimeUnixNano", "start_time_unix_nano")),
        seconds(first(span, "endTimeUnixNano", "end_time_unix_nano")),
        as_text(status.get("message")) if status.get("code") in (2, "2", "STATUS_CODE_ERROR") else None,
        _attributes(span.get("attributes")),
        [(word(one.get("name")), _attributes(one.get("attributes"))) for one in objects(span.get("events"))],
        resource,
        has_dropped(span),
    )


def has_dropped(holder: dict[str, Any]) -> bool:
    return any(figure(holder.get(key)) for key in _DROPPED)


def hex_id(value: Any) -> str:
    """Hex is also valid base64, so the two are told apart by length. An id of zeros is none."""
    text = word(value).strip()
    if len(text) in (12, 24) and text.endswith("="):
        try:
            text = base64.b64decode(text, altchars=b"-_").hex()
        except ValueError:
            return text
    return (text.lower() if len(text) in (16, 32) else text) if text.strip("0") else ""


def _attributes(pairs: Any) -> Attributes:
    if isinstance(pairs, dict):
        return pairs
    return {word(pair.get("key")): _json_value(pair.get("value")) for pair in objects(pairs)}


def _json_value(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    kind, inner = next(iter(value.items()), ("", None))
    if kind.startswith("array"):
        return [_json_value(item) for item in objects(dig(inner, "values"))]
    if kind.startswith("kvlist"):
        return _attributes(dig(inner, "values"))
    return int(number) if kind.startswith("int") and (number := figure(inner)) is not None else inner


def _logged(request: dict[str, Any]) -> Iterator[Logged]:
    by_span: dict[tuple[str, str], Events] = {}
    for group in _listed(request, *_LOGS):
        for scope in _listed(group, "scopeLogs", "scope_logs"):
            for record in _listed(scope, "logRecords", "log_records"):
                fields = {**_attributes(record.get("attributes")), **mapping(_json_value(record.get("body")))}
                name = word(first(record, "eventName", "event_name") or fields.get("event.name"))
                ids = hex_id(first(record, "traceId", "trace_id")), hex_id(first(record, "spanId", "span_id"))
                if name.startswith("gen_ai.") and all(ids):
                    by_span.setdefault(ids, []).append((name, fields))
    return ((*ids, events) for ids, events in by_span.items())


def _protobuf_spans(content: bytes) -> Iterator[RawSpan]:
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    try:
        request = ExportTraceServiceRequest.FromString(content)
    except DecodeError:
        raise ValueError("not an OTLP export request in protobuf, or one that is cut short") from None
    for group in request.resource_spans:
        resource = _protobuf_attributes(group.resource.attributes)
        for scope in group.scope_spans:
            for span in scope.spans[:]:
                yield RawSpan(
                    _raw_id(span.trace_id),
                    _raw_id(span.span_id),
                    _raw_id(span.parent_span_id),
                    span.name,
                    seconds(span.start_time_unix_nano),
                    seconds(span.end_time_unix_nano),
                    span.status.message if span.status.code == 2 else None,
                    _protobuf_attributes(span.attributes),
                    [(event.name, _protobuf_attributes(event.attributes)) for event in span.events[:]],
                    resource,
                    bool(span.dropped_attributes_count or span.dropped_events_count),
                )


def _raw_id(value: bytes) -> str:
    return value.hex() if any(value) else ""


def _protobuf_attributes(pairs: Any) -> Attributes:
    """A slice is a list, which is far quicker to go through than the message's own container."""
    return {pair.key: (value := pair.value).string_value or _protobuf_value(value) for pair in pairs[:]}


def _protobuf_value(value: Any) -> Any:
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [_protobuf_value(item) for item in value.array_value.values]
    if kind == "kvlist_value":
        return _protobuf_attributes(value.kvlist_value.values)
    if kind == "bytes_value":
        return base64.b64encode(value.bytes_value).decode()
    return getattr(value, kind) if kind else None
