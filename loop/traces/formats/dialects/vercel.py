"""Vercel AI's UI messages. One of the assistant's is a whole turn, and a tool's part is both call and result."""

from typing import Any

from loop.traces.formats.fields import first, mapping, objects, word
from loop.traces.unread import left_unread

_OWN = ("tool-", "data-", "source", "step-start", "dynamic-tool")
_MODEL_PARTS = ("tool-call", "tool-result", "tool-error")
"""As its model messages spell them, unless a `state` shows that this is a tool's name."""


def recognises(message: dict[str, Any]) -> bool:
    if "role" not in message or ("parts" not in message and "toolInvocations" not in message):
        return False
    return bool(objects(message.get("toolInvocations"))) or any(map(_is_own, objects(message.get("parts"))))


def _is_own(part: dict[str, Any]) -> bool:
    if (kind := word(part.get("type"))) in _MODEL_PARTS:
        return "state" in part or "toolInvocation" in part
    return (
        kind.startswith(_OWN) or part.get("state") == "streaming" or (kind == "file" and "mediaType" in part)
    )


def plain(message: dict[str, Any]) -> list[dict[str, Any]]:
    parts = objects(message.get("parts"))
    if not any(map(_is_own, parts)):  # before 4.2
        used = [{"type": "tool-invocation", **used} for used in objects(message.get("toolInvocations"))]
        words = [{"type": "text", "text": message["content"]}] if message.get("content") else []
        parts = used + (parts or words)
    said: list[dict[str, Any]] = [{"role": message["role"], "content": []}]
    reply = said[0]
    for part in parts:
        kind = word(part.get("type"))
        is_tool = kind.startswith("tool-") or kind == "dynamic-tool"
        if kind.startswith(("data-", "source")):
            what = (
                "`data-…` parts, which only the app understands,"
                if kind[0] == "d"
                else "sources with no passage"
            )
            left_unread(f"{what} were left out of Vercel AI messages")
            continue
        if (kind == "step-start" and reply["content"]) or (said[-1] is not reply and not is_tool):
            said.append(reply := {"role": message["role"], "content": []})
        if is_tool:
            call, results = _tool({**part, **mapping(part.get("toolInvocation"))})
            reply["content"].append(call)
            said += results
        elif kind != "step-start":
            reply["content"].append({"type": "file", "file": None} if kind == "file" else part)
        if word(part.get("state")).endswith("streaming"):
            reply["incomplete"] = "cut_off"
    return [step for step in said if step["role"] == "tool" or step["content"]] or said


def _tool(part: dict[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    name = word(part.get("toolName")) or word(part["type"]).removeprefix("tool-")
    given, call_id = first(part, "input", "args", "rawInput"), part.get("toolCallId")
    call = {"type": "tool_call", "name": name, "arguments": given, "id": call_id}
    result = {"role": "tool", "name": name, "tool_call_id": call_id}
    approval = mapping(part.get("approval"))
    if part.get("state") == "output-denied" or approval.get("approved") is False:
        return call, [{**result, "error": f"Denied by the user. {word(approval.get('reason'))}".strip()}]
    if part.get("state") == "output-error":
        return call, [{**result, "is_error": True, "content": part.get("errorText")}]
    output = first(part, "output", "result")
    ended = part.get("state") in ("output-available", "result") or output is not None
    return call, [{**result, "content": output}] if ended and not part.get("preliminary") else []
