"""Content that a span has as events, or that was sent as log records beside it."""

from collections.abc import Iterator
from typing import Any

from loop.traces.formats.fields import first, mapping, objects
from loop.traces.formats.messages import messages_in
from loop.traces.formats.piece import Piece, piece, reply_in
from loop.traces.model import SpanKind
from loop.traces.notes.note import Note
from loop.traces.notes.scores import evaluation_notes

Events = list[tuple[str, dict[str, Any]]]

_ROLE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}


def from_events(events: Events, kind: SpanKind | None) -> tuple[Any, Any]:
    """The input and the output, where they are events and not attributes."""
    messages: list[dict[str, Any]] = []
    given = returned = None
    for name, fields in events:
        if name in _ROLE_EVENTS and kind == "tool":
            given = fields.get("content")
        elif name in _ROLE_EVENTS:
            own = {"role": _ROLE_EVENTS[name], "content": _blocks(fields.get("content"))}
            messages.append({**fields, **own, "tool_call_id": fields.get("id")})
        elif name == "gen_ai.choice" and returned is None:
            message = fields.get("message")
            whole = kind != "tool" and {"role", "content", "tool_calls"} & mapping(message).keys()
            said = {"content": None, **mapping(message)} if whole else {"content": _blocks(message)}
            returned = said["content"] if kind == "tool" else [{**said, "role": "assistant"}]
        elif name in ("data.input", "gen_ai.content.prompt"):
            given = _by_role(first(fields, "input", "gen_ai.prompt"), kind)
        elif name in ("data.output", "gen_ai.content.completion"):
            returned = _by_role(first(fields, "response", "gen_ai.completion"), kind)
    return messages or given, returned


def _blocks(content: Any) -> Any:
    return objects(content) or content


def _by_role(value: Any, kind: SpanKind | None) -> Any:
    """Monocle writes a message as `{"user": "..."}`."""
    items = [mapping(item) for item in (value if isinstance(value, list) else [value])]
    if kind != "model" or any(len(item) != 1 for item in items):
        return value
    return [{"role": role, "content": content} for item in items for role, content in item.items()]


def read_logged(trace_id: str, span_id: str, events: Events) -> Iterator[Piece | Note]:
    """GenAI events that were sent as log records, apart from the model call that they belong to."""
    given, returned = from_events(events, "model")
    for _, fields in events:
        given = given or fields.get("gen_ai.input.messages")
        returned = returned or fields.get("gen_ai.output.messages")
    if given or returned:
        yield piece(trace_id, span_id, prompt=messages_in(given, "user"), reply=reply_in(returned))
    yield from evaluation_notes(trace_id, span_id, events)
