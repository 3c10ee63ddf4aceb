"""Langfuse exports: downloads, API objects and table rows of traces, observations and scores."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from judges.values import name_words
from loop.traces.formats.attributes import described, instructions_in, is_no_call
from loop.traces.formats.fields import (
    as_text,
    count_of,
    figure,
    first,
    identifier,
    mapping,
    objects,
    seconds,
    word,
)
from loop.traces.formats.messages import tool_schemas
from loop.traces.formats.piece import Piece, exchange, piece, unquoted
from loop.traces.formats.retrieved import retrieval
from loop.traces.formats.span_usage import langfuse_counts
from loop.traces.model import SpanKind
from loop.traces.notes.note import Note
from loop.traces.notes.scores import score_note
from loop.traces.tool_names import bare

_KINDS: dict[str, SpanKind] = {"GENERATION": "model", "TOOL": "tool", "AGENT": "agent"}
_OF_A_TRACE = ("name", "tags", "release", "version", "environment")
_RUN_TOGETHER = {
    name.replace("_", ""): name
    for name in (
        *("trace_id", "session_id", "observation_id", "parent_observation_id", "start_time", "end_time"),
        *("string_value", "usage_details", "status_message"),
    )
}
"""For a table whose header was put in capitals."""


@lru_cache(maxsize=1024)
def _snake(key: str) -> str:
    name = "_".join(name_words(key))
    return _RUN_TOGETHER.get(name, name)


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    return {_snake(key): value for key, value in record.items()}


def _shape(keys: set[str]) -> str | None:
    if {"id", "trace_id", "type", "start_time"} <= keys:
        return "observation"
    if {"name", "source"} <= keys and keys & {"value", "string_value"} and keys & {"trace_id", "session_id"}:
        return "score"
    own = {"observations", "html_path", "project_id", "bookmarked"}
    return "trace" if {"id", "timestamp"} <= keys and keys & own and "trace_id" not in keys else None


def is_header(cells: list[str]) -> bool:
    return _shape({_snake(cell) for cell in cells if len(cell) < 40}) is not None


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and (
        (isinstance(value.get("trace"), dict) and "observations" in value) or is_header(list(value))
    )


def parts(value: dict[str, Any]) -> Iterator[Any]:
    trace = mapping(value.get("trace"))
    yield ("trace", trace) if trace else (_shape(set(_fields(value))), value)
    for holder in (trace, value):
        yield from (("observation", item) for item in objects(holder.get("observations")))
        yield from (("score", item) for key in ("scores", "corrections") for item in objects(holder.get(key)))


def read(part: tuple[str, dict[str, Any]]) -> Iterator[Piece | Note]:
    shape, record = part[0], _fields(part[1])
    if shape == "score":
        yield from _score(record)
        return
    own = identifier(record.get("id"))
    trace_id = own if shape == "trace" else identifier(record.get("trace_id"))
    if not own or not trace_id:
        raise ValueError(f"a Langfuse {shape} needs its `id`{'' if shape == 'trace' else ' and `traceId`'}")
    session = identifier(record.get("session_id"))
    if shape == "trace":
        metadata = {key: record[key] for key in _OF_A_TRACE if record.get(key)}
        fields = exchange(None, record.get("input"), record.get("output")) | {"metadata": metadata}
        yield piece(own, "", session_id=session, start=seconds(record.get("timestamp")), **fields)
        return
    stated, name = word(record.get("type")).upper(), word(record.get("name"))
    # What came over OpenTelemetry keeps its attributes, which may know it better than its type and name do.
    metadata = mapping(record.get("metadata"))
    _, facts, told = described(mapping(metadata.get("attributes", metadata)), name)
    kind = _KINDS.get(stated) or ("tool" if told == "tool" else None)
    if is_no_call(kind, name, {"model": first(record, "model", "provided_model_name"), **facts}):
        kind = None
    given, returned = (facts.get(k) if record.get(k) is None else record[k] for k in ("input", "output"))
    fields = exchange(kind, given, returned := unquoted(returned))
    if kind == "model":
        fields |= _model_call(record, fields)
    elif kind == "tool":
        name, fields["call_id"] = word(facts.get("tool")) or bare(name), word(facts.get("call_id"))
    elif kind is None:
        fields |= retrieval(stated, name, returned)
    if kind in ("model", "agent"):
        fields["instructions"] = instructions_in(facts) or fields.get("instructions")
    yield piece(
        trace_id,
        own,
        parent_id=identifier(record.get("parent_observation_id")),
        name=name,
        tracer="langfuse",
        start=seconds(record.get("start_time")),
        end=seconds(record.get("end_time") or (stated == "EVENT" and record.get("start_time"))),
        error=as_text(record.get("status_message")) or "error" if record.get("level") == "ERROR" else None,
        session_id=session,
        **fields,
    )


def _model_call(record: dict[str, Any], found: dict[str, Any]) -> dict[str, Any]:
    usage = mapping(record.get("usage_details")) or mapping(record.get("usage"))
    fields = {
        "model": word(first(record, "model", "provided_model_name")) or found["model"],
        "cost": figure(first(record, "total_cost", "calculated_total_cost")) or None,
    }
    for side, legacy in (("input", "prompt_tokens"), ("output", "completion_tokens")):
        if count := count_of(first(record, f"{side}_usage", legacy, f"{side}_tokens")):
            fields[f"{side}_tokens"] = count
    fields |= langfuse_counts(usage)
    # The LangChain integration lists the tools on offer as messages.
    unlinked = (m for m in found["prompt"] if m["role"] == "tool" and not m["call_id"])
    offered = [message for message in unlinked if "function" in mapping(message["text"])]
    fields["tools"] = tool_schemas([m["text"] for m in offered]) or found["tools"]
    fields["prompt"] = [message for message in found["prompt"] if message not in offered]
    return fields


def _score(record: dict[str, Any]) -> Iterator[Note]:
    if target := first(record, "trace_id", "session_id"):  # a dataset run's score is about no trace
        yield score_note(
            target,
            word(record.get("name")),
            first(record, "string_value", "long_string_value", "value"),
            as_text(record.get("comment")),
            by_person=record.get("source") != "EVAL",
            feedback_id=record.get("id"),
            span_id=record.get("observation_id"),
        )
