"""ShareGPT's turns, with `from` and `value`, and the turns for tools that LLaMA-Factory added."""

from typing import Any

from loop.traces.formats.fields import as_text, first, mapping, objects, word

_CALLS = ("function_call", "tool_call")


def recognises(message: dict[str, Any]) -> bool:
    if message.get("role") in _CALLS:
        return "content" in message
    says = "value" in message or "content" in message
    return says and "role" not in message and bool(word(message.get("from")))


def plain(message: dict[str, Any]) -> list[dict[str, Any]]:
    role, content = first(message, "role", "from"), first(message, "value", "content")
    if role == "gpt" and word(content).lstrip().startswith("<think>") and "</think>" in content:
        thought, _, said = content.lstrip().removeprefix("<think>").partition("</think>")
        return [{**message, "role": role, "content": said.strip(), "reasoning": thought.strip()}]
    if role not in _CALLS:
        return [{**message, "role": role, "content": content}]
    calls = objects(content) or [mapping(content)]
    if all(first(call, "name", "function", "tool") for call in calls):
        return [{"role": "assistant", "tool_calls": calls}]
    return [{"role": "assistant", "content": f"<tool_call>{as_text(content)}</tool_call>"}]
