"""Sums of what was used. One unknown part makes the sum unknown."""

from collections.abc import Sequence

from judges.transcript import Usage


def total(parts: Sequence[Usage]) -> Usage:
    amounts = {field: [getattr(part, field) for part in parts] for field in Usage.model_fields}
    return Usage(**{field: sum(known) for field, known in amounts.items() if known and None not in known})


def tokens(usage: Usage) -> int | None:
    known = usage.input_tokens is not None and usage.output_tokens is not None
    return (usage.input_tokens or 0) + (usage.output_tokens or 0) if known else None
