"""From the pieces of a trace's spans, in any order and with any parents missing, to the trace."""

from collections.abc import Iterable
from typing import Any

from loop.traces.capture import report_gaps
from loop.traces.formats.fields import token_totals, total
from loop.traces.formats.gaps import mark_cuts
from loop.traces.formats.piece import Piece
from loop.traces.model import Trace
from loop.traces.span_tree import SpanTree
from loop.traces.transcribing import Transcriber


def merged(pieces: Iterable[Piece]) -> dict[str, Piece]:
    """One piece for each span: a start with its end, a post with its patch, a copy with its original."""
    spans: dict[str, Piece] = {}
    for piece in pieces:
        known = spans.get(piece["span_id"])
        spans[piece["span_id"]] = known | piece if known else piece
    return spans


def assemble(trace_id: str, pieces: Iterable[Piece]) -> Trace:
    by_id = merged(pieces)
    whole = by_id.pop("", Piece(trace_id=trace_id, span_id=""))
    tree = SpanTree(by_id)
    written = Transcriber(tree, whole)
    report_gaps(tree, whole, any("incomplete" in step for step in written.steps), f"trace {trace_id}")
    calls = tree.model_calls
    metered = tree.metered()
    starts = [span["start"] for span in tree.spans if "start" in span]
    ends = [span["end"] for span in tree.spans if "end" in span]
    offered = {tool["name"]: tool for call in calls for tool in call.get("tools", ())}
    metadata = dict(item for span in (*tree.roots, whole) for item in span.get("metadata", {}).items())
    own = {span["span_id"]: span for span in metered}
    counts = (  # a call that gave no reply may have used nothing
        (span.get("input_tokens"), span.get("output_tokens"))
        for span in metered
        if not span.keys().isdisjoint(("reply", "input_tokens", "output_tokens"))
    )
    trace = Trace.model_validate(
        {
            "trace_id": trace_id,
            "transcript": {
                # Pydantic would deep-copy the default list for each step that lacks one.
                "steps": [{"calls": [], **step} for step in written.steps],
                "scored_from": written.scored_from,
                "tools": list(offered.values()) or None,
                "usage": {
                    "model_calls": len(calls),
                    **token_totals(counts),
                    "cost": total(span.get("cost") for span in metered),
                    "seconds": round(max(0, max(ends) - min(starts)), 6) if starts and ends else None,
                },
            },
            "model": next((call["model"] for call in calls if "model" in call), None),
            "started_at": min(starts, default=whole.get("start")),
            "session_id": next((s["session_id"] for s in (whole, *tree.spans) if "session_id" in s), None),
            "spans": [_span(span, written.step_of, own.get(span["span_id"])) for span in tree.spans],
            "metadata": metadata,
        }
    )
    mark_cuts(trace.transcript.steps)
    return trace


def _span(span: Piece, step_of: dict[str, int], metered: Piece | None) -> dict[str, Any]:
    """Only the spans that are counted show tokens, so that the timeline adds up to the total."""
    return {
        "span_id": span["span_id"],
        "parent_id": span.get("parent_id"),
        "kind": span.get("kind", "other"),
        "name": span.get("name", ""),
        "start": span.get("start"),
        "end": span.get("end"),
        "error": span.get("error"),
        "step": step_of.get(span["span_id"]),
        "input_tokens": metered and metered.get("input_tokens"),
        "output_tokens": metered and metered.get("output_tokens"),
    }
