"""A tool's arguments and result, out of what each framework's record of its running wraps them in."""

from contextlib import suppress
from typing import Any

from loop.traces.formats.blocks import Message, arguments_of, text_of
from loop.traces.formats.fields import dig, first, from_python, mapping, objects, parsed, word
from loop.traces.formats.messages import is_message, messages_in, read_message

_BESIDE_CONTENT = {"isError", "is_error", "structuredContent", "meta", "_meta", "status", "toolUseId"}
"""What MCP and Bedrock put around a result's parts."""
_WRAPPED = ("tool_call", '"text"', '"json"', '"kwargs"', '"raw_output"')
"""Text with none of these is in no wrapper, and need not be parsed."""


def tool_arguments(given: Any) -> dict[str, Any] | str:
    """An execution record may hold them as Python wrote them, or inside the call's own signature or message."""
    arguments = arguments_of(given)
    if isinstance(arguments, dict):
        if arguments.keys() == {"input"}:
            inner = tool_arguments(arguments["input"]) if isinstance(arguments["input"], str) else None
            return inner if isinstance(inner, dict) else arguments
        if "input_str" in arguments and "kwargs" in arguments:  # LangChain's callback, under OpenLLMetry
            return tool_arguments(first(arguments, "inputs", "input_str"))
        by_keyword = isinstance(arguments.get("kwargs"), dict) and not arguments.get("args")
        return arguments["kwargs"] if by_keyword else arguments
    if '"tool_call"' in arguments:
        said = messages_in([{**message, "role": "assistant"} for message in objects(given)], "assistant")
        calls = [call for message in said for call in message.get("calls", ())]
        return calls[0].get("arguments", {}) if len(calls) == 1 else arguments
    return (arguments.startswith("{'") and mapping(from_python(arguments))) or arguments


def tool_result(returned: Any) -> Message:
    """LangChain wraps a result in a message, and a graph's command wraps that. Others wrap it in parts."""
    if isinstance(returned, str) and not any(map(returned.__contains__, _WRAPPED)):
        return {"role": "tool", "text": returned}
    inner = parsed(returned)
    if isinstance(inner, list) and len(inner) == 1 and mapping(inner[0]).get("role") == "tool":
        inner = inner[0]
    if isinstance(inner, dict):
        if inner.keys() in ({"output"}, {"output", "kwargs"}):
            return tool_result(inner["output"])
        if "raw_output" in inner and "tool_name" in inner:  # LlamaIndex
            text = "\n".join(word(block.get("text")) for block in objects(inner.get("blocks")))
            text = text or text_of(first(inner, "content", "raw_output"))
            return {"role": "tool", "text": text, "is_error": inner.get("is_error") is True}
        words = _of_parts(inner["content"]) if inner.keys() - _BESIDE_CONTENT == {"content"} else None
        if words is not None:
            failed = first(inner, "isError", "is_error") is True or inner.get("status") == "error"
            return {"role": "tool", "text": words, "is_error": failed}
        update = dig(inner, "data.update.messages") or dig(inner, "update.messages")
        inner = update[-1] if isinstance(update, list) and update else inner
    if is_message(inner) and (
        "tool_call_id" in (mapping(first(inner, "kwargs", "data")) or inner) or inner.get("role") == "tool"
    ):
        with suppress(ValueError, IndexError):
            return unwrapped({**read_message(inner)[0], "role": "tool"})
    words = _of_parts([inner] if isinstance(inner, dict) and inner.get("type") == "text" else inner)
    return {"role": "tool", "text": text_of(returned) if words is None else words}


def unwrapped(result: Message) -> Message:
    """A tool message whose parts were written into its text."""
    text = result.get("text", "")
    words = _of_parts(parsed(text)) if text.startswith("[{") and '"text"' in text else None
    return result if words is None else {**result, "text": words}


def _of_parts(value: Any) -> str | None:
    """The words of a list of parts. A tool's own records that have a `text` are no parts."""
    own = {"type", "text", "json", "annotations", "meta", "_meta", "id", "cache_control"}
    parts = objects(value) if isinstance(value, list) else []
    plain = all(
        part.keys() in ({"text"}, {"json"}) or (part.get("type") == "text" and part.keys() <= own)
        for part in parts
    )
    return text_of(parts) if parts and plain and len(parts) == len(value) else None
