"""OpenAI chat messages as steps. Several formats embed them."""

import json
from typing import Any

from judges.transcript import Request, Role, Step, Usage
from judges.values import parse_json, show
from loop.traces.formats.fields import first, identifier, total

_ROLES: dict[str, Role] = {
    **{"system": "system", "developer": "system", "user": "user", "human": "user"},
    **{"assistant": "assistant", "ai": "assistant", "tool": "tool", "function": "tool"},
}
_FOREIGN_PARTS = ("tool_use", "tool_result", "tool-call", "tool-result")


def steps_of(messages: Any) -> list[Step]:
    if not isinstance(messages, list) or not messages:
        raise ValueError(f"the messages are a list that is not empty, not {show(messages)}")
    steps = []
    for number, message in enumerate(messages, 1):
        try:
            steps.append(_step(message))
        except ValueError as error:
            raise ValueError(f"message {number}: {error}") from None
    return steps


def _step(message: Any) -> Step:
    if not isinstance(message, dict):
        raise ValueError(f"a message is an object with a `role`, not {show(message)}")
    role = _ROLES.get(str(message.get("role")).strip().lower())
    if role is None:
        raise ValueError(f"the role is {show(message.get('role'))}; use system, user, assistant or tool")
    text = text_of(first(message, "content", "refusal"))
    if role == "tool":
        ids = message.get("tool_call_ids")
        return Step(
            role=role,
            text=text,
            call_id=identifier(
                message.get("tool_call_id") or (ids[0] if isinstance(ids, list) and ids else None)
            ),
            tool=identifier(message.get("name")),
            is_error=bool(
                message.get("is_error") is True or message.get("error") or message.get("status") == "error"
            ),
        )
    calls = (message.get("tool_calls") or message.get("function_call") or []) if role == "assistant" else []
    return Step(
        role=role,
        text=text,
        reasoning=text_of(first(message, "reasoning_content", "reasoning")),
        calls=[_request(call) for call in (calls if isinstance(calls, list) else [calls])],
    )


def text_of(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and content and all(map(_is_part, content)):
        if foreign := [part["type"] for part in content if part["type"] in _FOREIGN_PARTS]:
            raise ValueError(f"a `{foreign[0]}` block is not part of the OpenAI chat format")
        return "\n".join(
            str(first(part, "text", "refusal") or ("" if "text" in part else f"[{part['type']}]"))
            for part in content
        )
    return json.dumps(content, ensure_ascii=False)


def _is_part(part: Any) -> bool:
    """A typed part, as opposed to a tool's own list of records that happen to have a `type`."""
    if not isinstance(part, dict) or not isinstance(kind := part.get("type"), str):
        return False
    return kind in _FOREIGN_PARTS or kind in part or (kind.endswith("_text") and "text" in part)


def _request(call: Any) -> Request:
    function = first(call, "function", "custom") or call if isinstance(call, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get("name"), str):
        raise ValueError(f"a tool call needs a name: {show(call)}")
    given = first(function, "arguments", "args", "input")
    parsed = parse_json(given) if isinstance(given, str) else given
    arguments = parsed if isinstance(parsed, dict) else text_of(given) or {}
    return Request(name=function["name"], arguments=arguments, id=identifier(call.get("id")))


def tool_schemas(tools: Any) -> list[dict[str, Any]] | None:
    if not isinstance(tools, list):
        return None
    bare = [tool.get("function", tool) if isinstance(tool, dict) else {"name": tool} for tool in tools]
    named = [tool for tool in bare if isinstance(tool, dict) and isinstance(tool.get("name"), str)]
    return [
        {key: tool[key] for key in ("name", "description", "parameters") if key in tool} for tool in named
    ]


def usage_of(holders: list[dict[str, Any]], **known: Any) -> Usage:
    """The sum of the `usage` of each holder."""
    usages = [holder["usage"] for holder in holders if isinstance(holder.get("usage"), dict)]
    return Usage(
        input_tokens=total(first(usage, "prompt_tokens", "input_tokens") for usage in usages),
        output_tokens=total(first(usage, "completion_tokens", "output_tokens") for usage in usages),
        **known,
    )
