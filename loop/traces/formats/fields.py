"""Values that every exporter spells a little differently."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from judges.redaction import remove_secrets
from judges.redaction.secrets import MASK
from judges.values import parse_json, show
from loop.traces.unread import left_unread

LONGEST_ID = 1_000
"""In bytes. PostgreSQL indexes 2,700 at most, and some keys are made of two ids."""
_LONGEST_LITERAL = 1_000_000
"""Python's parser takes about a hundred times a text's size in memory."""
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_SESSION_KEYS = ("session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "threadId")
_OUTPUT_TOKENS = (
    *("completion_tokens", "output_tokens", "completionTokens", "outputTokens"),
    *("candidates_token_count", "candidatesTokenCount", "response_tokens"),
)
_CACHED_APART = (
    *("cache_read_input_tokens", "cache_creation_input_tokens"),
    *("cacheReadInputTokens", "cacheWriteInputTokens"),
)
"""Anthropic and Bedrock leave the cache out of their input figure, and alone use these names."""
_UNSTORABLE = re.compile(r"\\u(?:[dD][89a-fA-F]|0000)")
"""Escapes that may decode to a lone surrogate or NUL, which redaction replaces."""


def first(record: dict[str, Any], *keys: str) -> Any:
    for key in keys:
        if (value := record.get(key)) is not None and value != "":
            return value
    return None


def parsed(value: Any) -> Any:
    """The object or array inside a string that holds one; any other value as it is."""
    if not isinstance(value, str) or (inner := parse_json(value)) is None:
        return value
    return remove_secrets(inner) if "\\u" in value and _UNSTORABLE.search(value) else inner


def from_python(text: str) -> Any:
    """The object or list that Python printed, as in a cell that pandas wrote. Any other text as it is."""
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        if len(text) < _LONGEST_LITERAL:
            return parsed(as_text(ast.literal_eval(text)).encode(errors="replace").decode())
    return text


def mapping(value: Any) -> dict[str, Any]:
    value = parsed(value) if isinstance(value, str) else value
    return value if isinstance(value, dict) else {}


def dig(value: Any, path: str) -> Any:
    """What lies at a dotted path of objects, or None."""
    for key in path.split("."):
        value = mapping(value).get(key)
    return value


def objects(value: Any) -> list[dict[str, Any]]:
    value = parsed(value) if isinstance(value, str) else value
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def listed(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """Unlike `objects`, it lets nothing else go unnoticed."""
    items = parsed(record.get(key))
    if not items or not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise ValueError(f"`{key}` is a list of objects that is not empty, not {show(items)}")
    return items


def word(value: Any) -> str:
    """A name or a type, which is text or else absent."""
    return value if isinstance(value, str) else ""


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def plain_values(record: dict[str, Any], but: Iterable[str] = ()) -> dict[str, Any]:
    left_out = set(but)
    return {k: v for k, v in record.items() if k not in left_out and isinstance(v, str | int | float)}


def session_in(record: dict[str, Any]) -> str | None:
    value = first(record, *_SESSION_KEYS)
    # Masked, every session would have the same id.
    return str(value).strip() if isinstance(value, str | int) and MASK not in str(value) else None


def identifier(value: Any) -> str | None:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict | list | bool):
        raise ValueError(f"an id is text or a number, not {show(value)}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip()


def check_ids(*ids: str | None) -> None:
    for name in ids:
        if name and len(name) * 4 > LONGEST_ID and len(name.encode(errors="replace")) > LONGEST_ID:
            raise ValueError(f"the id {show(name, 40)} is longer than the limit of {LONGEST_ID:,} bytes")


def outcome(record: dict[str, Any]) -> float | None:
    said = str(value := first(record, "reward", "success")).strip().lower()
    try:
        return None if value is None else float(_TRUTH.get(said, said))
    except ValueError:
        raise ValueError(f"`reward` or `success` is a number, true or false, not {show(value)}") from None


def moment(value: Any) -> datetime | None:
    """An ISO time (UTC if it names no zone), or seconds to nanoseconds since 1970. Anything else is unknown."""
    if value is None:
        return None
    try:
        if isinstance(value, str) and not value.isdecimal():
            parsed = datetime.fromisoformat(value.strip())
            return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
        seconds = float(value)
        while 1e11 < seconds < 1e20:
            seconds /= 1000
        return datetime.fromtimestamp(seconds, UTC)
    except (ValueError, TypeError, OverflowError, OSError):
        return None


def total(values: Iterable[Any]) -> Any:
    """The sum of those that are known; None if none is."""
    known = [float(value) if isinstance(value, str) else value for value in values if value not in (None, "")]
    if any(not isinstance(value, int | float) or not 0 <= value < 1e15 for value in known):
        raise ValueError(f"usage figures are numbers from 0 up, not {show(known)}")
    return sum(known) if known else None


def token_totals(calls: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """From each model call's input and output tokens. The sum of some calls would pass for that of all."""
    counts = list(calls)
    if (None, None) in counts and any(map(any, counts)):
        left_unread("only some of the model calls have token counts, so the run's total is unknown")
        counts = []
    return {"input_tokens": total(n for n, _ in counts), "output_tokens": total(n for _, n in counts)}


def seconds(value: Any) -> float | None:
    """A time as seconds since 1970. Zero is how protobuf leaves one out."""
    if type(value) is int and 10**17 < value < 10**19:
        return value // 1000 / 1e6
    return when.timestamp() if value and value != "0" and (when := moment(value)) else None


def figure(value: Any) -> float | None:
    """A count or a cost. Anything else in its place, such as a mask, is unknown."""
    try:
        number = float(value) if value is not None else -1
    except (ValueError, TypeError, OverflowError):
        return None
    return number if 0 <= number < 1e12 else None


def count_of(value: Any) -> int | None:
    return None if (number := figure(value)) is None else int(number)


def tokens(usage: Any) -> tuple[int | None, int | None]:
    """The whole prompt and the output of one model call, from any provider's usage block."""
    if not (usage := mapping(usage)):
        return None, None
    read = count_of(first(usage, "prompt_tokens", "promptTokens", "prompt_token_count", "promptTokenCount"))
    uncached = count_of(first(usage, "input_tokens", "inputTokens", "request_tokens"))
    if read is None and uncached is not None:
        read = uncached + sum(count_of(usage.get(key)) or 0 for key in _CACHED_APART)
    written = count_of(first(usage, *_OUTPUT_TOKENS))
    if thinking := count_of(first(usage, "thoughts_token_count", "thoughtsTokenCount")):
        written = (written or 0) + thinking  # Gemini alone leaves it out of its output figure
    return read, written
