"""LlamaIndex's chat messages, whose content is `blocks`, and whose calls and ids may be among further keywords."""

from typing import Any

from loop.traces.formats.fields import first, mapping, objects, word


def recognises(message: dict[str, Any]) -> bool:
    return "role" in message and isinstance(message.get("blocks"), list) and not message.get("content")


def plain(message: dict[str, Any]) -> list[dict[str, Any]]:
    further = mapping(message.get("additional_kwargs"))
    content = list(map(_part, objects(message["blocks"]))) or ""
    return [{**further, "role": message["role"], "content": content}]


def _part(block: dict[str, Any]) -> dict[str, Any]:
    kind = word(block.get("block_type")) or "text"
    if kind == "tool_call":
        return {**block, "type": kind, "arguments": block.get("tool_kwargs")}
    return {"type": kind, kind: first(block, "text", "content") or ""}
