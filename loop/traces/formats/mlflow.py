"""MLflow traces, of versions 2 and 3: `Trace.to_json`, the REST API's replies and the rows of `search_traces`."""

from collections.abc import Iterator
from typing import Any

from loop.traces.formats.attributes import read_span
from loop.traces.formats.fields import as_text, dig, first, identifier, mapping, objects, seconds, word
from loop.traces.formats.otlp import json_span
from loop.traces.formats.piece import Piece, exchange, piece, unquoted
from loop.traces.formats.span_dumps import raw_span
from loop.traces.notes.note import Note
from loop.traces.notes.scores import score_note

_IDS = ("trace_id", "request_id")
_OF_INFO = {"trace_location", "trace_metadata", "request_metadata"}
_SIGNS = {"info", "trace_info", "trace", "databricks_output", *_OF_INFO}
_CUT = "..."
"""How a preview ends that is shorter than the text."""


def _opened(value: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The trace's description, and what holds its spans."""
    value = mapping(mapping(value.get("databricks_output", value)).get("trace")) or value
    info = mapping(first(value, "info", "trace_info"))
    return info or value, (mapping(value.get("data")) if info else None) or value


def recognises(value: Any) -> bool:
    if not isinstance(value, dict) or value.keys().isdisjoint(_SIGNS):
        return False
    info, data = _opened(value)
    is_info = not _OF_INFO.isdisjoint(info) or (info is not data and "spans" in data)
    return is_info and bool(first(info, *_IDS))


def parts(value: dict[str, Any]) -> Iterator[Any]:
    info, data = _opened(value)
    trace_id, spans = first(info, *_IDS), objects(data.get("spans"))
    exchanged = {key: value for key, value in data.items() if key in ("request", "response")}
    yield _whole, trace_id, info | exchanged | {"spans": spans}
    yield from ((_span, trace_id, span) for span in spans)
    yield from ((_assessment, trace_id, item) for item in objects(info.get("assessments")))


def read(part: tuple[Any, Any, dict[str, Any]]) -> Iterator[Piece | Note]:
    reader, trace_id, record = part
    yield from reader(identifier(trace_id), record)


def _whole(trace_id: str, info: dict[str, Any]) -> Iterator[Piece]:
    """The root span has the request and the response whole. Without it, there may be only their previews."""
    known = {**_pairs(first(info, "trace_metadata", "request_metadata")), **_pairs(info.get("tags"))}
    fields: dict[str, Any] = {}
    if not info["spans"]:
        given = first(info, "request", "request_preview") or known.get("mlflow.traceInputs")
        returned = first(info, "response", "response_preview") or known.get("mlflow.traceOutputs")
        fields = exchange(None, unquoted(given), unquoted(returned))
        if "response" not in info and word(returned).endswith(_CUT):
            fields["output_gap"] = "cut_off"
    yield piece(
        trace_id,
        "",
        session_id=identifier(known.get("mlflow.trace.session")),
        start=seconds(first(info, "request_time", "timestamp_ms")),
        metadata={key: value for key, value in known.items() if not key.startswith("mlflow.")},
        tracer="mlflow",
        **fields,
    )


def _pairs(value: Any) -> dict[str, Any]:
    return mapping(value) or {word(pair.get("key")): pair.get("value") for pair in objects(value)}


def _span(trace_id: str, span: dict[str, Any]) -> Iterator[Piece | Note]:
    raw = json_span(span, {}) if isinstance(span.get("attributes"), list) else raw_span(span)
    return read_span(raw._replace(trace_id=trace_id))


def _assessment(trace_id: str, item: dict[str, Any]) -> Iterator[Note]:
    """One that a later assessment overrode is marked as not valid."""
    feedback, expected = mapping(item.get("feedback")), mapping(item.get("expectation"))
    wanted = as_text(mapping(expected.get("serialized_value")).get("value", expected.get("value")))
    says_something = wanted or feedback.get("value") is not None or item.get("rationale")
    if says_something and item.get("valid") is not False:
        note = score_note(
            trace_id,
            word(first(item, "assessment_name", "name")),
            feedback.get("value", wanted),
            as_text(item.get("rationale")),
            by_person=dig(item, "source.source_type") == "HUMAN",
            feedback_id=item.get("assessment_id"),
            span_id=item.get("span_id"),
        )
        if wanted:  # an expected answer is no complaint: the run may have given it
            note.expected_behavior, note.status = wanted, "unverified"
        yield note
