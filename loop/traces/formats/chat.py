"""Chat logs: OpenAI chat messages, OpenAI Responses items and Anthropic messages.

One trace is a list of messages, an object that holds one, a response, or a request with its response.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from judges.transcript import Transcript
from loop.traces.formats.blocks import text_of
from loop.traces.formats.chat_messages import steps_of, usage_of
from loop.traces.formats.fields import (
    figure,
    first,
    identifier,
    mapping,
    moment,
    objects,
    outcome,
    parsed,
    plain_values,
    session_in,
    word,
)
from loop.traces.formats.messages import is_item, is_message, tool_schemas
from loop.traces.model import Trace

_MESSAGES = ("messages", "traj", "history", "conversation")
_REQUESTS = ("request", "responses_create_params", "params")
_IDS = ("trace_id", "id", "run_id", "conversation_id")
_READ = {
    *(*_MESSAGES, *_IDS, "reward", "success", "task_id", "trial", "model", "tools", "files", "state"),
    *("final_state", "system", "instructions", "input"),
}


def recognises(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], dict) and ("role" in value[0] or is_message(value[0]))
    if not isinstance(value, dict):
        return False
    log = _flat(value)
    return (
        "messages" in log
        or any(isinstance(log.get(key), list) for key in (*_MESSAGES, "choices"))
        or log.get("object") == "response"
        or _is_reply(log)
        or any(is_message(item) for key in ("input", "output", "items") for item in objects(log.get(key))[:1])
    )


def _flat(run: dict[str, Any]) -> dict[str, Any]:
    return {**mapping(first(run, *_REQUESTS)), **mapping(run.get("response")), **run}


def _is_reply(log: dict[str, Any]) -> bool:
    """A whole response of Anthropic's, unlike one message among many."""
    return log.get("role") == "assistant" and log.get("type") == "message" and "stop_reason" in log


def runs(value: Any) -> Iterator[Any]:
    yield {"messages": value} if isinstance(value, list) else value


def read(run: dict[str, Any]) -> Trace:
    log = _flat(run)
    messages = _messages(log)
    steps = steps_of(messages)
    calls = _model_calls(messages)
    # A rollout's output holds the whole loop, and its usage only the last call, which is no total.
    looped = any(word(item.get("type")).endswith("_call_output") for item in objects(log.get("output")))
    replies = [message for message in messages if message.get("role") != "user"]
    files = log.get("files")
    transcript = Transcript(
        steps=steps,
        tools=tool_schemas(first(log, "tools", "functions")),
        files=files if isinstance(files, dict) and all(isinstance(t, str) for t in files.values()) else None,
        state=first(log, "final_state", "state"),
        usage=usage_of(
            [] if looped else [log] if log.get("usage") else replies,
            model_calls=calls if 0 < calls < sum(step.role == "assistant" for step in steps) else None,
            seconds=figure(first(log, "duration_seconds", "seconds")),
            cost=figure(first(log, "cost_usd", "cost")),
        ),
    )
    metadata = mapping(run.get("metadata"))
    return Trace(
        trace_id=identifier(first(log, *_IDS)) or "",
        transcript=transcript,
        outcome=outcome(log),
        task_id=identifier(log.get("task_id")),
        trial=identifier(log.get("trial")),
        model=word(log.get("model")) or None,
        started_at=moment(first(log, "started_at", "start_time", "timestamp", "created_at", "created")),
        system_prompt=text_of(first(log, "system", "instructions")) or None,
        session_id=session_in(log) or session_in(metadata),
        # Of the rest, only plain values and `metadata` are kept: a benchmark's nested fields hold its answers.
        metadata={**plain_values(run, but=_READ), **metadata},
    )


def _messages(log: dict[str, Any]) -> Any:
    asked = parsed(first(log, *_MESSAGES))
    if asked is None:
        asked = first(log, "input", "items")
        asked = [{"role": "user", "content": asked}] if isinstance(asked, str) else asked
    if isinstance(choices := log.get("choices"), list) and choices:
        answered = [mapping(choices[0]).get("message")]
    elif _is_reply(log):
        answered = [{"role": "assistant", "content": log.get("content")}]
    else:
        answered = [item for item in objects(log.get("output")) if is_message(item)]
    if not answered or not isinstance(asked, list | None):
        return asked
    asked = asked or []
    return asked if asked[-len(answered) :] == answered else [*asked, *answered]


def _model_calls(messages: list[dict[str, Any]]) -> int:
    """Fewer than the assistant's steps where a hosted tool ran in the middle of a reply."""

    def by_model(message: dict[str, Any]) -> bool:
        if is_item(message):
            return not message["type"].endswith("_output")
        return str(first(message, "role", "type")).strip().lower() in ("assistant", "ai", "model")

    if any(map(is_item, messages)):
        return sum(written for written, _ in groupby(messages, by_model))
    return sum(map(by_model, messages))
