"""Which spans lack their content, and what the import says of them."""

from loop.traces.formats.gaps import CAPTURED_BY, KEPT_WHOLE_BY, Gap, is_envelope
from loop.traces.formats.piece import Piece
from loop.traces.span_tree import SpanTree
from loop.traces.unread import left_unread


def output_gap(span: Piece) -> Gap | None:
    """A model may say nothing, in no tokens. A tool may return nothing, but then its arguments are recorded."""
    if "output_gap" in span:
        return span["output_gap"]
    if span.get("kind") == "model":
        lacking = "reply" not in span and span.get("output_tokens") != 0 and "error" not in span
    else:
        lacking = span.get("kind") == "tool" and span.keys().isdisjoint(("output", "input", "error"))
    return "hidden" if lacking else None


def report_gaps(tree: SpanTree, whole: Piece, lost_steps: bool, place: str) -> None:
    """What another span made up for is not reported: `lost_steps` says whether any step stayed incomplete."""
    gaps: dict[Gap, Piece] = {}
    for span in (*tree.model_calls, *tree.tool_runs, *tree.roots, whole):
        if lost_steps and (gap := output_gap(span)):
            gaps.setdefault(gap, span)
        if "input_gap" in span and span.get("kind") == "model":
            gaps.setdefault(span["input_gap"], span)
    if span_ := gaps.get("hidden"):
        # A framework that writes GenAI's attributes may give itself away on any one span.
        named = (other["tracer"] for other in (span_, *tree.spans) if other.get("tracer", "genai") != "genai")
        tracer = next(named, span_.get("tracer", ""))
        advice = CAPTURED_BY.get(tracer, "switch on the tracer's capture of content")
        left_unread(f"the content of model or tool spans was hidden or not captured; {advice}", place)
    if "cut_off" in gaps:
        advice = KEPT_WHOLE_BY if tree.spans else CAPTURED_BY.get(whole.get("tracer", ""), KEPT_WHOLE_BY)
        left_unread(f"the content of spans was cut off; {advice}", place)
    lone = (said for call in tree.model_calls for said in (call.get("prompt"), call.get("reply")) if said)
    if any(len(said) == 1 and is_envelope(said[0].get("text", "")) for said in lone):
        left_unread("model spans hold messages of an unknown shape, which were read as text", place)
    texts = (one["text"] for span, _ in tree.retrievals for one in span["documents"])
    if tree.unread_searches or not all(texts):
        advice = "record the documents as their output"
        left_unread(f"retriever spans do not hold their passages' text; {advice}", place)
