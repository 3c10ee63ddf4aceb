"""Calls that a log does not record as such: written in a reply's text, or known only by their results."""

import re
from collections import Counter
from itertools import pairwise

from loop.traces.formats.blocks import Asked, Message, arguments_of, text_of
from loop.traces.formats.commands import enclosed
from loop.traces.formats.fields import first, mapping, word
from loop.traces.unread import left_unread

_RESULT = re.compile(
    r"\s*(?:(?=<tool_response>)|EXECUTION RESULT of \[[^\]\n]{1,80}\]:\n?|(?:OBSERVATION|Observation):\s?)"
)
"""How a result opens where it has the user's role."""
_NAME = r"(?P<name>[\w.-]{1,80})"
_REACT = re.compile(rf"^Action: {_NAME}\s*\nAction Input:", re.MULTILINE)
_UNNAMED = "unnamed_tool"


def with_written_calls(steps: list[Message], expected: bool) -> list[Message]:
    """Tags in a reply are calls where a result follows, or where the format writes them so (`expected`)."""
    for step, after in pairwise([*steps, Message(role="system")]):
        opening = _RESULT.match(after.get("text", "")) if after["role"] == "user" else None
        is_answered = expected or opening or after["role"] == "tool"
        if step["role"] == "assistant" and not step.get("calls") and is_answered:
            _take_calls(step)
            expected = expected or bool(step.get("calls"))
            if opening and step.get("calls"):
                after["role"], after["text"] = "tool", after["text"][opening.end() :]
    return [part for step in steps for part in (_responses(step) if step["role"] == "tool" else [step])]


def _take_calls(reply: Message) -> None:
    """Hermes's JSON between tags, a function's tag with one for each parameter, or ReAct's two lines."""
    text, calls, kept, done = reply.get("text", ""), list[Asked](), [], 0
    tagged = enclosed(text, "<tool_call>", "</tool_call>") or enclosed(text, "(?=<function=)", "</function>")
    for match in tagged:
        given = mapping(match["inside"].strip())
        if name := word(given.get("name")):
            calls.append({"name": name, "arguments": arguments_of(first(given, "arguments", "parameters"))})
        elif named := re.match(rf"\s*<function={_NAME}>", match["inside"]):
            values = enclosed(match["inside"], f"<parameter={_NAME}>", "</parameter>")
            given = {value["name"]: value["inside"].strip("\n") for value in values}
            calls.append({"name": named["name"], "arguments": given})
        else:
            left_unread("a call written as text is not valid JSON, and was kept as text")
            reply["incomplete"] = "hidden"
            continue
        kept.append(text[done : match.start()])
        done = match.end()
    if not calls and (action := _REACT.search(text)):
        calls = [{"name": action["name"], "arguments": arguments_of(text[action.end() :].strip())}]
        kept, done = [text[: action.start()]], len(text)
    if calls:
        reply["calls"], reply["text"] = calls, "".join([*kept, text[done:]]).strip()


def _responses(step: Message) -> list[Message]:
    text = step.get("text", "").strip()
    found = text.startswith("<tool_response>") and enclosed(text, "<tool_response>", r"</tool_response>\s*")
    if not found or sum(len(match[0]) for match in found) < len(text):
        return [step]
    results: list[Message] = []
    for match in found:
        given = mapping(inside := match["inside"].strip())
        wrapped = "content" in given and given.keys() <= {"name", "content", "tool_call_id"}
        tool, said = (word(given.get("name")), text_of(given["content"])) if wrapped else ("", inside)
        results.append({**step, "text": said, "tool": tool or step.get("tool")})
    return results


def with_implied_calls(steps: list[Message]) -> list[Message]:
    """A result shows that its tool was called. The call joins the reply just before it, or else the result's step."""
    known = Counter[str | None]()
    waiting, begun, unnamed = 0, False, False
    holder: Message | None = None
    for step in steps:
        calls = step.get("calls", ())
        known.update(call.get("id") for call in calls)
        waiting += len(calls)
        if step["role"] != "tool":
            holder = step if step["role"] == "assistant" else None
            begun = begun or step["role"] != "system"
            continue
        call_id = step.get("call_id")
        if waiting and (not call_id or known[call_id] or known[None]):
            waiting -= 1
        elif call_id and known[call_id]:
            continue  # a second result
        elif not (begun or step.get("tool")):
            left_unread("the log opens with results that name no tool, and they count as no calls")
        elif not step.get("tool") and not call_id and holder and holder.get("calls"):
            continue  # more output of the same call
        else:
            left_unread("results have no recorded call; each stands for one whose arguments are unknown")
            implied: Asked = {"name": step.get("tool") or _UNNAMED, "id": call_id}
            (holder or step).setdefault("calls", []).append(implied)
            unnamed = unnamed or not step.get("tool")
    # With no name it could have been any call, so no rule against one can pass.
    for reply in [step for step in steps if unnamed and step["role"] == "assistant"][:1]:
        reply["incomplete"] = "hidden"
    return steps
