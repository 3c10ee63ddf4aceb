"""Messages in any provider's or framework's shape. Every format embeds them."""

from collections.abc import Callable
from typing import Any

from judges.transcript import Role
from judges.values import show
from loop.traces.formats.blocks import (
    Message,
    arguments_of,
    call_in,
    is_part,
    joined,
    listed_calls,
    reasoning_in,
    request_of,
    result_in,
    result_of,
    text_of,
)
from loop.traces.formats.dialects import gemini, llama_index, pydantic_ai, sharegpt, vercel
from loop.traces.formats.fields import as_text, dig, first, identifier, mapping, objects, parsed, word
from loop.traces.formats.leftovers import report_leftovers
from loop.traces.unread import left_unread

_TYPES: dict[str, Role] = {
    **{"system": "system", "developer": "system", "user": "user", "human": "user"},
    **{"assistant": "assistant", "ai": "assistant", "model": "assistant", "aimessagechunk": "assistant"},
    **{"tool": "tool", "function": "tool", "toolresult": "tool"},
}
"""A message with no `role` may give these as its `type`."""
_ROLES: dict[str, Role] = {
    **_TYPES,
    **dict.fromkeys(("info", "warning"), "system"),
    **dict.fromkeys(("customer", "client", "visitor", "caller"), "user"),
    **dict.fromkeys(("agent", "bot", "chatbot", "gpt", "chatgpt", "bard", "bing", "gemini"), "assistant"),
    **dict.fromkeys(("observation", "ipython", "function_response", "tool_response", "tool_result"), "tool"),
}
_SPEAKER = ("role", "speaker", "sender", "author", "type")
_CONTENT = ("content", "parts", "contents", "refusal", "text", "message", "value", "utterance", "body")
_BODIES = {"content", "tool_calls", "parts", "function_call", "contents", "blocks"}
_DIALECTS = (vercel, pydantic_ai, sharegpt, gemini, llama_index)
_HIDDEN = ("__REDACTED__", "[REDACTED]", "<redacted>")
_ANSWERED_APART = {"computer_call", "shell_call", "local_shell_call", "apply_patch_call", "tool_search_call"}
_BOOKKEEPING = {
    *("item_reference", "compaction", "mcp_list_tools"),
    *("mcp_approval_request", "mcp_approval_response"),
}
_CHOICE = {"message", "choices"}
_EITHER = ("messages", "contents", "assistant_message", "message")
_HOLDERS = (*_EITHER, "input", "output", "prompt", "chat_history")
_SEVERAL = ("choices", "generations", "candidates")
_REPLY_HOLDERS = (*_SEVERAL, *_EITHER, "output", "chat_history", "content", "text")
_DECLARED = ("functionDeclarations", "function_declarations")
_HINTS = ("readOnlyHint", "destructiveHint", "read_only_hint", "destructive_hint")
"""MCP's annotations that say whether a tool changes anything."""

Completion = Callable[[dict[str, Any], list[Message], list[Message]], list[Message]]
"""Gives a message's steps anew, from the message, its steps as read, and those before it."""


def is_item(value: Any) -> bool:
    """An item of OpenAI's Responses API that is not a message."""
    if not isinstance(value, dict) or "role" in value:
        return False
    kind = word(value.get("type"))
    fits = kind.endswith(("_call", "_call_output", "_search_output")) or kind in ("reasoning", *_BOOKKEEPING)
    return fits and not _dialect_of(value)


def _dialect_of(message: dict[str, Any]) -> Any:
    return next((dialect for dialect in _DIALECTS if dialect.recognises(message)), None)


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if "role" in value and not _BODIES.isdisjoint(value):
        return True
    if word(first(value, "role", "speaker", "sender")).lower() in _ROLES:
        return not value.keys().isdisjoint(_CONTENT)
    is_typed = "role" not in value and word(value.get("type")) in _TYPES
    named = is_typed and ("content" in value or "content" in mapping(value.get("data")))
    return named or bool(_dialect_of(value)) or is_item(value) or ("lc" in value and "kwargs" in value)


def read_messages(messages: list[Any], completed: Completion | None = None) -> list[Message]:
    """Raises `ValueError`, naming the message. Items that one model call wrote become one message."""
    read: list[Message] = []
    open_item = False
    for number, raw in enumerate(messages, 1):
        item = is_item(raw)
        try:
            steps = _item(raw) if item else read_message(raw)
            steps = completed(raw, steps, read) if completed else steps
        except ValueError as error:
            raise ValueError(f"message {number} is not understood: {error}") from None
        if steps and read and (item or open_item) and read[-1]["role"] == steps[0]["role"] == "assistant":
            absorb(read[-1], steps.pop(0))
        read += steps
        open_item = item
    return read


def absorb(reply: Message, more: Message) -> None:
    if text := more.get("text"):
        reply["text"] = f"{reply['text']}\n{text}" if reply.get("text") else text
    if thought := more.get("reasoning"):
        reply["reasoning"] = f"{reply['reasoning']}\n{thought}" if reply.get("reasoning") else thought
    reply.setdefault("calls", []).extend(more.get("calls", ()))


def is_bare(raw: dict[str, Any]) -> bool:
    """A role and a text, and nothing else. It is the commonest by far, and in no dialect."""
    is_said = raw.get("role") in ("user", "system", "assistant")
    return is_said and len(raw) == 2 and isinstance(raw.get("content"), str)


def read_message(raw: Any) -> list[Message]:
    """One step, unless the message carries tool results beside its own words."""
    if not isinstance(raw, dict):
        raise ValueError(f"a message is an object with a `role`, not {show(raw)}")
    if is_bare(raw) and raw["content"] not in _HIDDEN:
        return [{"role": raw["role"], "text": raw["content"]}]
    held = raw["content"] if isinstance(raw.get("content"), dict) else {}
    if "parts" in held and role_of(raw) in ("user", "assistant") and not gemini.recognises(raw):
        raw = {**raw, "content": None, "parts": held["parts"]}  # as ChatGPT's export and Mastra keep them
    if dialect := _dialect_of(raw):
        steps = [step for plain in dialect.plain(raw) for step in _plain_message(plain)]
    else:
        steps = _plain_message(raw := unwrapped(raw))
    report_leftovers(raw, steps)
    return steps


def unwrapped(raw: dict[str, Any]) -> dict[str, Any]:
    """LangChain's serialised forms hold the message's fields one level down."""
    if "lc" in raw and isinstance(raw.get("kwargs"), dict):
        path = raw.get("id")
        name = word(path[-1]) if isinstance(path, list) and path else ""
        return {"type": name.removesuffix("Chunk").removesuffix("Message"), **raw["kwargs"]}
    if "role" not in raw and isinstance(raw.get("data"), dict):
        return {"type": raw.get("type"), **raw["data"]}
    return raw


def role_of(raw: dict[str, Any]) -> Role | None:
    if role := raw.get("role"):
        return _ROLES.get(str(role).strip().lower())
    named = (mapping(value).get("role", value) for key in _SPEAKER if (value := raw.get(key)))
    return next(filter(None, (_ROLES.get(str(name).strip().lower()) for name in named)), None)


def _plain_message(raw: dict[str, Any]) -> list[Message]:
    role = role_of(raw)
    if role is None:
        raise ValueError(f"the role is {show(first(raw, *_SPEAKER))}; use system, user, assistant or tool")
    content = parsed(raw["parts"]) if raw.get("parts") and not raw.get("content") else first(raw, *_CONTENT)
    if role == "tool":
        content = first(raw, "result", "output") if content is None else content
        parts = objects(content) if isinstance(content, list) else []
        ids = raw["tool_call_ids"] if isinstance(raw.get("tool_call_ids"), list) else []
        call_id = first(raw, "tool_call_id", "toolCallId") or next(iter(ids), None)
        return list(filter(None, map(result_in, parts))) or [result_of(raw, content, call_id)]
    steps = (
        _blocks(role, content) if isinstance(content, list) else [Message(role=role, text=as_text(content))]
    )
    if role == "assistant":
        _add_fields(steps[0], raw)
    if raw.get("incomplete") == "cut_off":
        steps[0]["incomplete"] = "cut_off"
    elif role == "assistant" and content in _HIDDEN:
        steps[0]["incomplete"] = "hidden"
    elif raw.keys().isdisjoint(_CONTENT) and not steps[0].get("calls") and not steps[0].get("reasoning"):
        others = [key for key in raw if key not in _SPEAKER and raw[key]]  # one of which may hold its words
        if others:
            left_unread(f"messages have no `content`, and their fields {show(others)} were not read")
            steps[0]["incomplete"] = "hidden"
    return steps


def _add_fields(reply: Message, raw: dict[str, Any]) -> None:
    if reasoning := first(raw, "reasoning_content", "reasoning", "reasoningContent"):
        reply["reasoning"] = text_of(reasoning)
    calls = listed_calls(raw) + [call for call in objects(raw.get("invalid_tool_calls")) if call.get("name")]
    if calls := calls or objects(dig(raw, "additional_kwargs.tool_calls")):
        reply["calls"] = [request_of(call) for call in calls]  # any blocks were a copy of these


def _blocks(role: Role, blocks: list[Any]) -> list[Message]:
    steps: list[Message] = []
    own, words = Message(role=role), list[Any]()
    for block in blocks:
        if not isinstance(block, dict):
            words.append(block)
        elif call := call_in(block):
            own.setdefault("calls", []).append(call)
        elif result := result_in(block):
            if words or len(own) > 1:
                steps.append({**own, "text": joined(words)})
                own, words = Message(role=role), []
            steps.append(result)
        elif (reasoning := reasoning_in(block)) is not None:
            own["reasoning"] = "\n".join(filter(None, (own.get("reasoning"), reasoning)))
        else:
            if not is_part(block):
                left_unread(f"blocks of the kind {show(block.get('type') or list(block))} were read as text")
            words.append(block)
    return [*steps, {**own, "text": joined(words)}] if words or len(own) > 1 or not steps else steps


def _item(item: dict[str, Any]) -> list[Message]:
    kind: str = item["type"]
    if kind in _BOOKKEEPING:
        return []
    if kind == "reasoning":
        parts = objects(item.get("content")) or objects(item.get("summary"))
        return [{"role": "assistant", "reasoning": "\n".join(word(part.get("text")) for part in parts)}]
    call_id = identifier(first(item, "call_id", "callId", "id"))
    if kind.endswith("_output"):
        return [result_of(item, first(item, "output", "tools"), call_id)]
    if kind in ("function_call", "custom_tool_call", "tool_call"):
        return [{"role": "assistant", "calls": [{**request_of(item), "id": call_id}]}]
    name = word(item.get("name")) or kind.removesuffix("_call")
    given = arguments_of(first(item, "arguments", "action", "operation", "queries", "code"))
    reply: Message = {"role": "assistant", "calls": [{"name": name, "arguments": given, "id": call_id}]}
    if kind in _ANSWERED_APART or item.get("status") in ("in_progress", "searching"):
        return [reply]
    reply["calls"][0]["executed"] = True  # a hosted tool: the item is also the record of its running
    return [reply, result_of(item, first(item, "output", "results", "outputs"), call_id)]


def messages_in(value: Any, role: Role) -> list[Message]:
    """The messages in what a span recorded as input or output. What holds none is one message by `role`."""
    if value is None or value in ("", "__REDACTED__"):
        return []
    try:
        found = _search(parsed(value), role, 0)
    except ValueError:
        found = None
    return [{"role": role, "text": text_of(value)}] if found is None else found


def _search(value: Any, role: Role, depth: int) -> list[Message] | None:
    if isinstance(value, str):
        return [{"role": role, "text": value}] if depth else None
    if isinstance(value, list):
        if any(map(is_message, value)):
            if not all(map(is_message, value)):
                left_unread("a list of messages also holds items that are none, which were left out")
            return read_messages([_known_role(item) for item in value if is_message(item)])
        if value and (isinstance(value[0], list) or mapping(value[0]).keys() & _CHOICE):
            return _search(value[0], role, depth + 1)  # a batch of one, or the first of several choices
        if any("text" in part or call_in(part) for part in objects(value)):
            return _blocks(role, value)
        return None if value else []
    if not isinstance(value, dict):
        return None
    if is_message(value):
        return read_messages([value])
    if value.get("tool_calls") or value.get("toolCalls"):
        return read_message({"content": first(value, "text", "message"), **value, "role": role})
    for key in _REPLY_HOLDERS if role == "assistant" else _HOLDERS:
        inner = value.get(key)
        if key == "candidates":
            inner = [candidate.get("content") for candidate in objects(inner)[:1]]
        if inner and (found := _search(inner, role, depth + 1)) is not None:
            system = first(value, "system", "instructions") if role == "user" else None
            return [{"role": "system", "text": text_of(system)}, *found] if system else found
    return None


def leniently(message: dict[str, Any]) -> list[Message]:
    """One message of a span. If it cannot be read, it is kept as text."""
    try:
        return read_message(_known_role(message))
    except ValueError:
        role: Role = "assistant" if message["role"] == "assistant" else "system"
        return [{"role": role, "text": as_text(message)}]


def _known_role(message: dict[str, Any]) -> dict[str, Any]:
    """A framework's own role, such as `tool-response`, does not cost the span its other messages."""
    role = str(message.get("role", "user")).strip().lower()
    if role in _ROLES or sharegpt.recognises(message):
        return message
    return {**message, "role": "assistant" if role == "tool-call" else "system"}


def tool_schemas(tools: Any) -> list[dict[str, Any]] | None:
    if not isinstance(tools := parsed(tools), list):
        return None
    declared = (parsed(one) for tool in tools for one in objects(first(mapping(tool), *_DECLARED)) or [tool])
    own = (given.get("function", given) if isinstance(given, dict) else {"name": given} for given in declared)
    return [schema for tool in own if isinstance(tool, dict) and (schema := _schema(tool))["name"]]


def _schema(tool: dict[str, Any]) -> dict[str, Any]:
    hints = mapping(tool.get("annotations"))
    schema = {
        "name": word(first(tool, "name", "type")).removesuffix("_preview"),  # a hosted tool has only a type
        "description": tool.get("description"),
        "parameters": parsed(first(tool, "parameters", "input_schema", "inputSchema")),
        "output_schema": first(tool, "output_schema", "outputSchema", "returns"),
        "annotations": {key: hints[key] for key in _HINTS if type(hints.get(key)) is bool} or None,
    }
    return {key: value for key, value in schema.items() if value is not None}
