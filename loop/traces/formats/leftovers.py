"""The fields of a message that hold prose or a call, and that its steps do not."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from judges.values import show
from loop.traces.formats.blocks import Message, called_in
from loop.traces.unread import left_unread

_READ = {
    *("role", "content", "parts", "contents", "blocks", "value", "result", "output", "error", "instructions"),
    *("tool_calls", "toolCalls", "function_call", "invalid_tool_calls", "toolInvocations"),
    *("contexts", "retrieved_contexts", "retrieval_context", "documents", "sources", "source_documents"),
}
_PROSE = re.compile(r"[^\W\d] [^\W\d]+[,.]? [^\W\d]|[\u0e00-\u0e7f\u3040-\u9fff]{6}")
"""Three words in a row, or as much of a script that has no spaces."""
_SAMPLED = 50
"""Values of one field that are looked at. Each may be searched for in the whole message."""


def report_leftovers(message: dict[str, Any], steps: list[Message]) -> None:
    if not (further := [key for key in message if key not in _READ and message[key]]):
        return
    said = [text for step in steps for text in (step.get("text", ""), step.get("reasoning", ""))]
    calls = [call for step in steps for call in step.get("calls", ())]
    names = {call["name"] for call in calls} | {step.get("tool") for step in steps}
    given = (value for call in calls for value in _values(call.get("arguments")))
    said += [value for value in given if isinstance(value, str)]
    for key in further:
        if calls and key == "action":  # SWE-agent's call again, as a command
            continue
        for value in islice(_values(message[key]), _SAMPLED):
            if isinstance(value, dict) and called_in(value) not in names:
                left_unread(f"the field {show(key)} of a message looks like a tool call, and was not read")
            elif (
                isinstance(value, str) and _PROSE.search(value) and all(value.strip() not in t for t in said)
            ):
                left_unread(f"the field {show(key)} of a message holds prose that was not read")


def _values(node: Any) -> Iterator[Any]:
    """Each text, and each call as a whole."""
    if isinstance(node, str) or called_in(node):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _values(child)
