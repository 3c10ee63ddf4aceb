"""A run in figures."""

from loop.traces.findings.stages import stages
from loop.traces.model import Trace


def summary(trace: Trace) -> dict[str, float | None]:
    """None is unknown. Events are spans, or steps where there are none; the cost is in US dollars."""
    counts, usage = trace.counts(), trace.transcript.usage
    times = [moment for span in trace.spans for moment in (span.start, span.end) if moment]
    spanned = round((max(times) - min(times)).total_seconds(), 3) if len(times) > 1 else None
    failed_models = sum(span.error is not None for span in trace.spans if span.kind == "model")
    return {
        "events": len(trace.spans) or len(trace.transcript.steps),
        **{
            name: counts[name]
            for name in ("model_calls", "input_tokens", "output_tokens", "tool_calls_requested")
        },
        "tool_calls_executed": sum(call.executed is True for call in stages(trace.transcript)),
        "errors": (counts["failed_tool_calls"] or 0) + failed_models,
        "seconds": spanned if usage.seconds is None else usage.seconds,
        "cost": usage.cost,
    }
