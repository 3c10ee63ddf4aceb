"""SWE-agent's `.traj` files. `history` is what the model saw; `trajectory` repeats it, and has the last result.

An action written as text is a shell command, and its output has the user's role. No exit code is recorded.
"""

import re
from collections.abc import Iterator
from typing import Any

from judges.meaning.results import is_failure
from judges.payloads import unwrap
from judges.transcript import Usage
from loop.traces.formats import chat
from loop.traces.formats.blocks import Message, text_of
from loop.traces.formats.commands import coding_trace, enclosed, shell_call, without
from loop.traces.formats.fields import count_of, dig, figure, first, listed, mapping, objects, word
from loop.traces.formats.messages import is_message, read_message
from loop.traces.model import Trace

_PROMPT = "bash-$"
"""Ends each output. Where only the messages were kept, as in published data sets, it alone tells the format."""
_HEADING = "OBSERVATION:\n"
_GAVE_UP = re.compile(r"exit_(?:cost|context|format|error|api)\s*")
"""The program writes these in the model's name."""


def recognises(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if attempts := objects(value.get("attempts")):
        return recognises(attempts[0])
    turns = objects(value.get("trajectory"))
    return (
        any(turn.keys() >= {"action", "observation"} for turn in turns[:1])
        and ("info" in value or "history" in value)
    ) or any(
        ("action" in message and "thought" in message and "agent" in message) or _is_output(message)
        for message in objects(value.get(_key(value)))
    )


def _key(run: dict[str, Any]) -> str:
    return next((key for key in ("history", "messages") if run.get(key)), "trajectory")


def _is_output(message: dict[str, Any]) -> bool:
    text = text_of(first(message, "content", "text")).rstrip() if message.get("role") == "user" else ""
    return text.endswith(f")\n{_PROMPT}")


def runs(value: dict[str, Any]) -> Iterator[Any]:
    attempts = objects(value.get("attempts"))
    yield from ({"trial": n, **attempt} for n, attempt in enumerate(attempts, 1)) if attempts else [value]


def read(run: dict[str, Any]) -> Trace:
    messages, turns = listed(run, _key(run)), objects(run.get("trajectory"))
    if not is_message(messages[0]) and "action" in messages[0]:
        messages = [message for turn in turns for message in _as_messages(turn)]
    steps: list[Message] = []
    for number, message in enumerate(messages, 1):
        try:
            for step in read_message({"content": message.get("system_prompt"), **message}):
                steps.append(_placed(step, message, steps))
        except ValueError as error:
            raise ValueError(f"message {number} is not understood: {error}") from None
    last = turns[-1] if turns else {}
    action, asked = word(last.get("action")).strip(), steps[-1].get("calls")
    if asked and action and action == word(messages[-1].get("action")).strip():
        steps.append(
            {"role": "tool", "text": text_of(last.get("observation")), "call_id": asked[0].get("id")}
        )
    stats = mapping(dig(run, "info.model_stats"))
    calls, read, written = (
        count_of(stats.get(k)) or None for k in ("api_calls", "tokens_sent", "tokens_received")
    )
    usage = Usage(
        model_calls=None if calls == sum(step["role"] == "assistant" for step in steps) else calls,
        input_tokens=read,
        output_tokens=written,
        cost=figure(stats.get("instance_cost")) or None,
    )
    if any(message.get("tool_calls") for message in messages) and chat.recognises(run):
        # It is a chat log too, and keeps the id that it has as one, so that a stored copy is found.
        log = chat.read(run).identified()
        return log.changed(transcript=log.transcript.changed(steps=steps, usage=usage))
    model = word(dig(run, "replay_config.agent.model.name")) or word(run.get("model_name"))
    task = dig(run, "replay_config.problem_statement.id")
    return coding_trace({"instance_id": task, **run}, steps, usage, model)


def _as_messages(turn: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"role": "assistant", "content": first(turn, "thought", "response"), "action": turn.get("action")},
        {"role": "user", "content": turn.get("observation")},
    ]


def _placed(step: Message, message: dict[str, Any], before: list[Message]) -> Message:
    text = step.get("text", "")
    if message.get("is_demo") or _GAVE_UP.fullmatch(word(message.get("action"))):
        return {"role": "system", "text": text or word(message.get("action"))}
    if step["role"] == "assistant" and not step.get("calls"):
        if "action" in message:
            command, step["text"] = word(message["action"]), word(message.get("thought", text))
        elif blocks := enclosed(text, r"```\w*\n", r"\n```"):
            command, step["text"] = blocks[-1]["inside"], without(text, blocks[-1])
        else:
            command = ""
        step["calls"] = [shell_call(command, len(before) + 1)] if command.strip() else []
    elif step["role"] == "user" and before and (asked := before[-1].get("calls")):
        step["role"], step["call_id"] = "tool", asked[0].get("id")
    elif step["role"] == "user" and before and before[-1]["role"] == "assistant":
        step["role"] = "system"  # the reply could not be parsed
    is_observation = step["role"] == "tool" and text.startswith(_HEADING)
    if is_observation and is_failure(unwrap(text.removeprefix(_HEADING))):
        step["is_error"] = True
    return step
