"""Values that every exporter spells a little differently."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from judges.values import show

_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def first(record: dict[str, Any], *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def identifier(value: Any) -> str | None:
    if isinstance(value, dict | list | bool):
        raise ValueError(f"an id is text or a number, not {show(value)}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip()


def outcome(record: dict[str, Any]) -> float | None:
    value = first(record, "reward", "success")
    try:
        return (
            None
            if value is None
            else _TRUTH[word]
            if (word := str(value).strip().lower()) in _TRUTH
            else float(word)
        )
    except ValueError:
        raise ValueError(f"`reward` or `success` is a number, true or false, not {show(value)}") from None


def moment(value: Any) -> datetime | None:
    """An ISO time (UTC if it names no zone), or seconds to nanoseconds since 1970. Anything else is unknown."""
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
