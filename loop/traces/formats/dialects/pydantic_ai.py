"""Pydantic AI's message history: requests and responses, made of parts that each name their kind."""

from typing import Any

from loop.traces.formats.blocks import Message
from loop.traces.formats.fields import as_text, first, objects, word
from loop.traces.unread import left_unread

_ACCEPTED = "Final result processed."
"""What it returns for the tool that carries a structured output, whatever that tool is named."""
_NOTICES = ("system-prompt", "retry-prompt", "retry-feedback", "instruction", "compaction")


def recognises(message: dict[str, Any]) -> bool:
    return message.get("kind") in ("request", "response") and isinstance(message.get("parts"), list)


def plain(message: dict[str, Any]) -> list[dict[str, Any]]:
    said: list[dict[str, Any]] = []
    for part in objects(message["parts"]):
        kind, content = word(part.get("part_kind")), part.get("content")
        tool = {"name": part.get("tool_name"), "tool_call_id": part.get("tool_call_id")}
        if kind.endswith("tool-return") or (kind == "retry-prompt" and tool["name"]):
            failed = kind == "retry-prompt" or part.get("outcome") not in (None, "success")
            said.append({"role": "tool", **tool, "content": as_text(content), "is_error": failed})
        elif kind == "user-prompt":
            content = list(map(_given, content)) if isinstance(content, list) else content
            said.append({"role": "user", "content": content})
        elif kind in ("text", "thinking", "file") or kind.endswith("tool-call"):
            if not said or said[-1]["role"] != "assistant":
                said.append({"role": "assistant", "content": []})
            call = {"type": "tool_call", **tool, "arguments": _arguments(part.get("args"))}
            said[-1]["content"].append(call if tool["name"] else {"type": kind, kind: content})
        else:
            if kind not in _NOTICES:
                left_unread(f"Pydantic AI parts of the kind {kind[:40]!r} were read as system messages")
            said.append({"role": "system", "content": as_text(part.get("content", part))})
    return said


def _arguments(given: Any) -> Any:
    """The first releases wrapped them."""
    return first(given, "args_json", "args_dict") or given if isinstance(given, dict) else given


def _given(item: Any) -> Any:
    """Text, or a file, which stands as its kind."""
    kind = word(item.get("kind")) if isinstance(item, dict) else ""
    if kind.endswith(("-url", "binary", "-file", "cache-point")):
        return f"[{kind.removesuffix('-url')}]"
    return as_text(first(item, "content", "value") or item) if kind else item


def with_answers(steps: list[Message]) -> list[Message]:
    """A structured output is the agent's answer, and not a call. One that was sent back stays a failed call."""
    read, reply = list[Message](), Message(role="assistant")
    for step in steps:
        reply = step if step["role"] == "assistant" else reply
        accepted = step["role"] == "tool" and step.get("text") == _ACCEPTED
        calls = reply.get("calls", ()) if accepted else ()
        if not (output := next((call for call in calls if call.get("id") == step.get("call_id")), None)):
            read.append(step)
            continue
        reply["calls"].remove(output)
        # Words beside the output never reach the user.
        reply["reasoning"] = "\n".join(filter(None, (reply.get("reasoning"), reply.get("text"))))
        reply["text"] = as_text(output.get("arguments"))
    return read
