"""Token counts that tracers pass on as each provider gave them, with or without the cache and the thinking."""

from typing import Any

from loop.traces.formats.fields import count_of, figure, mapping, tokens, total

_SIDES = ("input_tokens", "output_tokens")
_SHARES = {"cache_read", "cache_write", "thinking"}
_MLFLOW_CACHE = {"cache_read": "cache_read_input_tokens", "cache_write": "cache_creation_input_tokens"}


def add_counts(fields: dict[str, Any], attributes: dict[str, Any], facts: dict[str, Any]) -> None:
    """Puts those of a span's attributes in its fields, unless the provider's own reply counted more."""
    stated = [facts] if "input_tokens" in facts or "output_tokens" in facts else []
    if "mlflow.chat.tokenUsage" in attributes:
        usage = mapping(attributes["mlflow.chat.tokenUsage"])
        stated.append(usage | {fact: usage.get(key) for fact, key in _MLFLOW_CACHE.items()})
    for counts in stated:
        for side, count in _whole_counts(counts).items():
            fields[side] = max(count, fields.get(side) or 0)
    if "langfuse.observation.usage_details" in attributes:
        fields |= langfuse_counts(attributes["langfuse.observation.usage_details"])


def _whole_counts(facts: dict[str, Any]) -> dict[str, int]:
    """A share that is larger than its figure, or that the total has on top, was not in that figure."""
    counts = {side: n for side in _SIDES if (n := count_of(facts.get(side))) is not None}
    if _SHARES.isdisjoint(facts):
        return counts
    cached = (figure(facts.get("cache_read")) or 0) + (figure(facts.get("cache_write")) or 0)
    thinking = figure(facts.get("thinking")) or 0
    on_top = (figure(facts.get("total_tokens")) or 0) - sum(counts.values())
    for side, share in zip(_SIDES, (cached, thinking), strict=True):
        if side in counts and (share > counts[side] or on_top in (share, cached + thinking)):
            counts[side] += int(share)
    return counts


def langfuse_counts(usage: Any) -> dict[str, int]:
    """Each bucket is taken out of the plain figure. A zero is how an export writes "unknown"."""
    usage, counts = mapping(usage), {}
    for side, plain in zip(("input", "output"), tokens(usage), strict=True):
        buckets = (figure(count) for key, count in usage.items() if side in key and "cost" not in key.lower())
        if count := max(total(buckets) or 0, plain or 0):
            counts[f"{side}_tokens"] = int(count)
    return counts
