"""A list of messages as the steps of a transcript, and what its model calls consumed."""

from typing import Any

from judges.transcript import Step, Usage
from judges.values import show
from loop.traces.formats.fields import tokens, total
from loop.traces.formats.messages import read_messages


def steps_of(messages: Any) -> list[Step]:
    if not isinstance(messages, list) or not messages:
        raise ValueError(f"the messages are a list that is not empty, not {show(messages)}")
    return [Step.model_validate(message) for message in read_messages(messages)]


def usage_of(holders: list[dict[str, Any]], **known: Any) -> Usage:
    """The sum of the `usage` of each holder."""
    counts = [
        tokens(usage) for holder in holders if (usage := holder.get("usage") or holder.get("usage_metadata"))
    ]
    return Usage(
        input_tokens=total(read for read, _ in counts),
        output_tokens=total(written for _, written in counts),
        **known,
    )
