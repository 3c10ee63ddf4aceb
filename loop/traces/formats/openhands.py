"""A record that holds OpenHands' events: a line of its evaluations' `output.jsonl`, or a download."""

from typing import Any

from judges.values import show
from loop.traces.formats import openhands_events
from loop.traces.formats.chat_messages import usage_of
from loop.traces.formats.commands import described
from loop.traces.formats.fields import dig, figure, listed, mapping, objects, word
from loop.traces.model import Trace

_HOLDERS = ("history", "trajectory", "events", "items")


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and (
        any(map(openhands_events.opens, objects(_events(value))))
        or (value.keys() >= {"instance_id", "test_result", "history"} and not value["history"])
    )


def _events(run: dict[str, Any]) -> list[Any]:
    """Early releases paired each action with its observation."""
    held: list[Any] = next((run[key] for key in _HOLDERS if isinstance(run.get(key), list)), [])
    return [event for item in held for event in (item if isinstance(item, list) else [item])]


def read(run: dict[str, Any]) -> Trace:
    if not _events(run):
        raise ValueError(f"an OpenHands run with no events; its `error` is {show(run.get('error'))}")
    metrics = mapping(run.get("metrics"))
    events = listed({"events": _events(run)}, "events")
    trace = openhands_events.trace_of(events, figure(metrics.get("accumulated_cost")), **described(run))
    # The run's own count has the replies in plain words too, whose events carry none.
    counts = objects(metrics.get("token_usages")) or objects([metrics.get("accumulated_token_usage")])
    whole = usage_of([{"usage": count} for count in counts])
    usage = trace.transcript.usage.changed(**whole.plain()) if whole.input_tokens else trace.transcript.usage
    model = word(dig(run, "metadata.llm_config.model"))
    return trace.changed(transcript=trace.transcript.changed(usage=usage), model=trace.model or model or None)
