"""mini-swe-agent's trajectories: a bare list of messages at first, then an object, and from 2.0 with tool calls.

Before that a command is the one block in a reply, and all that the program answers has the user's role.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from loop.traces.formats.blocks import Message, text_of
from loop.traces.formats.chat_messages import usage_of
from loop.traces.formats.commands import coding_trace, enclosed, shell_call, without
from loop.traces.formats.fields import count_of, dig, figure, listed, mapping, objects, word
from loop.traces.formats.messages import read_messages
from loop.traces.model import Trace
from loop.traces.unread import left_unread

BLOCKS = (
    (r"```mswea_bash_command\s*\n", r"\n```"),
    ("<mswea_bash_command>", "</mswea_bash_command>"),
    ("<bash_code>", "</bash_code>"),
    (r"```bash\s*\n", r"\n```"),
)
"""As its own settings write a command. The pattern that a file names is never run."""
_CODE = re.compile(
    r"\s*(?:<exception>.{0,2000}?</exception>\s*)?<returncode>(-?\d{1,9})</returncode>"
    r"""|Observation: \{'output': .*'returncode': (-?\d{1,9})""",
    re.DOTALL,
)
_TIMED_OUT = "The last command <command>"
_DECLINED = "Command not executed"
_NOT_RUN = "action was not executed"
_MALFORMED = "Please always provide EXACTLY ONE action"
_TYPED = ("Interrupted by user:", "The user added a new task:")


def recognises(value: Any) -> bool:
    run = {"messages": value} if isinstance(value, list) else value
    if not isinstance(run, dict):
        return False
    return word(run.get("trajectory_format")).startswith("mini-swe-agent") or any(
        (reply.get("role"), answer.get("role")) == ("assistant", "user")
        and _CODE.match(text_of(answer.get("content")))
        and _blocks(text_of(reply.get("content")))
        for reply, answer in pairwise(objects(run.get("messages")))
    )


def runs(value: Any) -> Iterator[Any]:
    yield {"messages": value} if isinstance(value, list) else value


def read(run: dict[str, Any]) -> Trace:
    messages = listed(run, "messages")
    steps: list[Message] = []
    begun = False
    for number, (message, after) in enumerate(pairwise([*messages, {}]), 1):
        try:
            own = read_messages(_items(message))
        except ValueError as error:
            raise ValueError(f"message {number} is not understood: {str(error).partition(': ')[2]}") from None
        extra = mapping(message.get("extra"))
        for step in own:
            if step["role"] == "assistant" and not step.get("calls"):
                _command(step, message, text_of(after.get("content")), number)
            elif _is_handed_in(extra, after):
                step["text"] = word(dig(after, "extra.submission"))
            elif step["role"] != "assistant" and steps and (begun or extra.get("interrupt_type")):
                _answer(step, extra, steps[-1])
            begun = begun or step["role"] == "assistant"
            steps.append(step)
    stats = mapping(dig(run, "info.model_stats"))
    replies = [mapping(dig(message, "extra.response")) or message for message in messages]
    calls, cost = count_of(stats.get("api_calls")) or None, figure(stats.get("instance_cost")) or None
    replied = next((reply["model"] for reply in replies if "model" in reply), "")
    model = dig(run, "info.config.model.model_name") or replied
    return coding_trace(run, steps, usage_of(replies, model_calls=calls, cost=cost), word(model))


def _items(message: dict[str, Any]) -> list[Any]:
    if "role" not in message and isinstance(message.get("output"), list) and "call_id" not in message:
        return list(message["output"])  # a whole reply of the Responses API
    return [{**message, "role": "system"} if message.get("role") == "exit" else message]


def _blocks(text: str) -> list[re.Match[str]]:
    return next((found for marks in BLOCKS if (found := enclosed(text, *marks))), [])


def _command(reply: Message, message: dict[str, Any], answer: str, number: int) -> None:
    """A reply with no block, or with several, ran nothing."""
    text = reply.get("text", "")
    blocks = _blocks(text)
    commands = [word(action.get("command")) for action in objects(dig(message, "extra.actions"))]
    if len(blocks) == 1 and not answer.startswith(_MALFORMED):
        commands, reply["text"] = commands or [blocks[0]["inside"]], without(text, blocks[0])
    elif not commands and _CODE.match(answer):
        left_unread("a command ran, but which part of the reply it was could not be told")
        commands, reply["incomplete"] = [""], "hidden"
    reply["calls"] = [shell_call(command, number) for command in commands]


def _answer(step: Message, extra: dict[str, Any], before: Message) -> None:
    """Tells a command's result from the program's own notices, and from what a person typed."""
    text, why = step.get("text", ""), word(extra.get("interrupt_type"))
    asked = before.get("calls", [])
    if step["role"] == "user" and (text.startswith(_TYPED) or why.startswith("User")):
        return
    if why == "FormatError":
        left_unread("replies that mini-swe-agent rejected for their form are not among its messages")
    if step["role"] != "tool":
        if not asked or why or not (step["role"] == "user" or extra.get("exit_status") == "Submitted"):
            step["role"] = "system"
            return
        step["role"], step["call_id"] = "tool", asked[-1].get("id")
    written = _CODE.match(text)
    code = extra.get("returncode", int(written[1] or written[2]) if written else dig(text, "returncode"))
    declined = text.startswith(_DECLINED) or extra.get("exception_info") == _NOT_RUN
    step["is_error"] = bool(step.get("is_error") or code or declined or text.startswith(_TIMED_OUT))
    for request in asked if declined else ():
        if request.get("id") == step.get("call_id"):
            request["executed"] = False


def _is_handed_in(extra: dict[str, Any], after: dict[str, Any]) -> bool:
    """The interactive agent records the command that ends a task as one that never ran."""
    ending = mapping(after.get("extra"))
    ends = ending.get("exit_status") == "Submitted" or ending.get("interrupt_type") == "UserNewTask"
    return ends and extra.get("exception_info") == _NOT_RUN
