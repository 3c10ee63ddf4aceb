"""Jaeger's JSON, as its page downloads it and its query API gives it."""

from collections.abc import Iterator
from typing import Any

from loop.traces.formats.attributes import Attributes, RawSpan, read_span
from loop.traces.formats.fields import as_text, figure, first, mapping, objects, seconds, word
from loop.traces.formats.otlp import has_dropped, hex_id
from loop.traces.formats.piece import Piece
from loop.traces.notes.note import Note

_MICROSECONDS = 1e6


def recognises(value: Any) -> bool:
    """A trace, or one span as the storage keeps it."""
    return isinstance(value, dict) and "traceID" in value and ("spans" in value or "operationName" in value)


def parts(value: dict[str, Any]) -> Iterator[Any]:
    processes = mapping(value.get("processes"))
    for span in objects(value["spans"]) if "spans" in value else [value]:
        yield {"traceID": value["traceID"], "process": processes.get(word(span.get("processID"))), **span}


def read(span: dict[str, Any]) -> Iterator[Piece | Note]:
    tags, process = _tags(span.get("tags")), mapping(span.get("process"))
    # Any other reference is a link, which may lead to another trace.
    above = (r.get("spanID") for r in objects(span.get("references")) if r.get("refType") == "CHILD_OF")
    failed = tags.get("error") in (True, "true") or tags.get("otel.status_code") == "ERROR"
    start, took = seconds(span.get("startTime")), figure(span.get("duration"))
    events = [_tags(log.get("fields")) for log in objects(span.get("logs"))]
    return read_span(
        RawSpan(
            hex_id(span["traceID"]),
            hex_id(span.get("spanID")),
            hex_id(next(above, span.get("parentSpanID"))),
            word(span.get("operationName")),
            start,
            round(start + took / _MICROSECONDS, 6) if start and took is not None else None,
            as_text(tags.get("otel.status_description")) if failed else None,
            tags,
            [(word(first(fields, "event", "message")), fields) for fields in events],
            {"service.name": process.get("serviceName"), **_tags(process.get("tags"))} if process else {},
            has_dropped(tags),
        )
    )


def _tags(tags: Any) -> Attributes:
    return {word(tag.get("key")): tag.get("value") for tag in objects(tags)}
