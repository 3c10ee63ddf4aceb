"""Messages that were flattened into a span's attributes. Every prompt repeats those of the one before."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from judges.transcript import Role
from loop.traces.formats.blocks import Message, request_of, result_of
from loop.traces.formats.flattened import Item, nested
from loop.traces.formats.messages import leniently

_REMEMBERED = 20_000
"""Messages up to this many characters are read once, however many prompts repeat them."""


def listed_messages(items: list[Item], attributes: dict[str, Any], role: Role) -> list[Message]:
    messages: list[Message] = []
    for keys, ends in items:
        values = tuple(map(attributes.get, keys))
        try:
            read = _remembered if sum(map(len, values)) < _REMEMBERED else _message  # type: ignore[arg-type]
            messages += read(ends, values, None if ends[0].endswith("role") else role)
        except TypeError:  # a number has no length, and a list no hash
            messages += _message(ends, values, role)
    return messages


def _message(ends: tuple[str, ...], values: tuple[Any, ...], role: Role | None) -> list[Message]:
    message = nested(ends, values)
    # Nearly all have one of a few shapes, and need not be tried as every other.
    speaker, text, calls = message.get("role"), message.get("content"), message.get("tool_calls")
    if isinstance(text, str) and speaker == "tool" and len(message) == 3:
        if isinstance(call_id := message.get("tool_call_id"), str):
            return [result_of(message, text, call_id or None)]
    elif speaker == "assistant" and len(message) == 2 and isinstance(calls, list):
        with suppress(ValueError):
            return [{"role": "assistant", "text": "", "calls": [request_of(call) for call in calls]}]
    return leniently({"content": "", **message, "role": message.get("role") or role or "assistant"})


_remembered = lru_cache(maxsize=512)(_message)
"""What it gives is shared between prompts, and is never changed."""
