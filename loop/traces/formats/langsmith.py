"""LangSmith exports: runs (flat, nested, or as posts and patches) and their feedback."""

from collections.abc import Iterator
from typing import Any

from judges.values import at
from loop.traces.formats.fields import (
    as_text,
    dig,
    figure,
    first,
    identifier,
    mapping,
    objects,
    seconds,
    session_in,
    tokens,
    word,
)
from loop.traces.formats.messages import tool_schemas
from loop.traces.formats.piece import Piece, exchange, piece, reply_in
from loop.traces.formats.retrieved import retrieval
from loop.traces.model import SpanKind
from loop.traces.notes.note import Note
from loop.traces.notes.scores import score_note

_KINDS: dict[str, SpanKind] = {"llm": "model", "tool": "tool"}
_OF_A_REPLY = {"generations", "choices", "role", "usage", "usage_metadata"}
_USAGE = (
    *("usage_metadata", "generations.message.kwargs.usage_metadata", "generations.message.usage_metadata"),
    *("usage", "llm_output.token_usage", "llm_output.usage"),
)


def _is_feedback(value: dict[str, Any]) -> bool:
    return {"key", "run_id"} <= value.keys() and bool({"score", "value", "feedback_source"} & value.keys())


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and (
        "run_type" in value
        or "dotted_order" in value
        or _is_feedback(value)
        or (value.get("operation") in ("post", "patch") and "id" in value)
        or any(isinstance(value.get(key), list) for key in ("post", "patch"))
    )


def parts(value: dict[str, Any]) -> Iterator[Any]:
    if "id" not in value and ("post" in value or "patch" in value):
        yield from objects(value.get("post")) + objects(value.get("patch"))
        return
    yield value
    own, trace = value.get("id"), {"trace_id": value.get("trace_id")}
    for child in objects(value.get("child_runs")):
        yield from parts({"parent_run_id": own, **trace, **child})
    for feedback in objects(value.get("feedback")):
        yield {"run_id": own, **trace, "score": None, "key": "", **feedback}


def read(run: dict[str, Any]) -> Iterator[Piece | Note]:
    if _is_feedback(run):
        yield _feedback(run)
        return
    if not (own := identifier(run.get("id"))):
        raise ValueError("a LangSmith run needs its `id`")
    path = [part.partition("Z")[2] for part in word(run.get("dotted_order")).split(".")]
    kind = _KINDS.get(word(run.get("run_type")))
    extra, outputs = mapping(run.get("extra")), mapping(run.get("outputs"))
    metadata = mapping(extra.get("metadata"))
    fields = exchange(kind, run.get("inputs"), run.get("outputs") or None)
    # A patch may not say that it ends a model call, so its outputs are also read as a reply.
    if kind == "model" or ("run_type" not in run and not _OF_A_REPLY.isdisjoint(outputs)):
        own_figures = run if kind and run.get("total_tokens") != 0 else None
        used = next((found for key in _USAGE for found in at(outputs, key) if found), own_figures)
        fields["input_tokens"], fields["output_tokens"] = tokens(used)
        fields["reply"] = reply_in(outputs or None)
        fields["model"] = word(metadata.get("ls_model_name")) or fields.get("model")
        fields["tools"] = tool_schemas(dig(extra, "invocation_params.tools")) or fields.get("tools")
        fields["cost"] = figure(run.get("total_cost"))
    elif kind is None:
        fields |= retrieval(word(run.get("run_type")), word(run.get("name")), run.get("outputs"))
    yield piece(
        identifier(run.get("trace_id")) or path[0],
        own,
        parent_id=identifier(run.get("parent_run_id")) or (path[-2] if len(path) > 1 else None),
        name=word(run.get("name")),
        start=seconds(run.get("start_time")),
        end=seconds(run.get("end_time")),
        error=as_text(run.get("error") or None) or ("error" if run.get("status") == "error" else None),
        session_id=session_in(metadata),  # the run's own `session_id` is its project
        tracer="langsmith",
        **fields,
    )


def _feedback(record: dict[str, Any]) -> Note:
    return score_note(
        first(record, "trace_id", "run_id"),
        word(record["key"]),
        first(record, "score", "value"),
        as_text(record.get("comment")),
        by_person=dig(record, "feedback_source.type") not in ("model", "auto_eval"),
        feedback_id=record.get("id"),
        span_id=record["run_id"],
        correction=as_text(record.get("correction") or None),
    )
