"""Pi sessions and Hugging Face Session Traces, which share a header and differ only in their messages."""

from collections.abc import Iterable
from typing import Any

from loop.traces.formats.blocks import text_of
from loop.traces.formats.fields import (
    as_text,
    count_of,
    dig,
    figure,
    first,
    identifier,
    mapping,
    moment,
    plain_values,
    total,
    word,
)
from loop.traces.formats.messages import read_message
from loop.traces.formats.session_log import SessionLog
from loop.traces.model import Span, Trace

_SPEAKERS = ("system", "developer", "user", "assistant", "tool", "toolResult")


def opens(value: dict[str, Any]) -> bool:
    return value.get("type") == "session" and bool({"id", "harness"} & value.keys())


def read(lines: Iterable[dict[str, Any]]) -> Trace:
    entries = list(lines)
    header, *others = filter(opens, entries)
    if any(other.get("id") != header.get("id") for other in others):
        raise ValueError("the file holds several sessions; give each a file of its own")
    live = _live_branch(entries)
    log, costs = SessionLog(), []
    for entry in entries:
        if entry.get("type") != "message":
            continue
        message = mapping(entry.get("message"))
        at = moment(entry.get("timestamp") or message.get("timestamp"))
        notice = message.get("role") not in _SPEAKERS or message.get("model") == "delivery-mirror"
        call = None
        if message.get("role") == "assistant" and not notice:  # paid for, even on an abandoned branch
            reply_id = f"{entry['id']}:{entry['timestamp']}" if entry.keys() >= {"id", "timestamp"} else None
            call = log.model_call(word(message.get("model")), at, reply_id)
            costs.append(_count(call, message))
        if live is not None and word(entry.get("id")) not in live:
            continue
        if notice:
            log.add({"role": "system", "text": text_of(first(message, "content", "command", "summary"))}, at)
            continue
        for step in read_message(message):
            for request in step.get("calls", ()) if call and call.error else ():
                request["executed"] = False
            for request in log.requests(step.get("call_id"))[:1] if step["role"] == "tool" else ():
                request.pop("executed", None)
            log.add(step, at, call)
    metadata = plain_values(header, but=("type", "id", "timestamp"))
    return log.trace(total(costs), trace_id=identifier(header.get("id")) or "", metadata=metadata)


def _count(call: Span, message: dict[str, Any]) -> float | None:
    """Notes the call's tokens and failure, and gives its cost."""
    usage = mapping(message.get("usage"))
    call.input_tokens = total(count_of(usage.get(key)) for key in ("input", "cacheRead", "cacheWrite"))
    call.output_tokens = count_of(usage.get("output"))
    if message.get("stopReason") in ("error", "aborted"):
        call.error = as_text(first(message, "errorMessage", "stopReason"))
    return figure(dig(usage, "cost.total"))


def _live_branch(entries: list[dict[str, Any]]) -> set[str] | None:
    """The ids from the last entry back to the root; None for a plain sequence."""
    linked = [entry for entry in entries if "parentId" in entry and word(entry.get("id"))]
    if not linked:
        return None
    # Where a parent is lost with a damaged line, the entry before stands in for it.
    known = {entry["id"] for entry in linked}
    parents = {
        entry["id"]: parent if (parent := word(entry["parentId"])) in known or not parent else before
        for entry, before in zip(linked, ["", *(entry["id"] for entry in linked)], strict=False)
    }
    live: set[str] = set()
    current = linked[-1]["id"]
    while current and current not in live:
        live.add(current)
        current = parents[current]
    return live
