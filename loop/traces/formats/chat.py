"""Chat logs: OpenAI chat messages and Responses items, Anthropic messages, and the dialects.

One trace is a list of messages, an object that holds one, a response, or a request with its response.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from judges.transcript import Transcript
from loop.traces.formats.blocks import text_of
from loop.traces.formats.chat_messages import (
    PASSAGES,
    instructions_of,
    logged_steps,
    usage_in,
    usage_of,
    with_documents,
)
from loop.traces.formats.dialects import vercel
from loop.traces.formats.fields import (
    as_text,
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
    total,
    word,
)
from loop.traces.formats.messages import is_item, is_message, role_of, tool_schemas
from loop.traces.model import Trace
from loop.traces.unread import left_unread

_MESSAGES = ("messages", "traj", "history", "conversation")
_MAY_BE_MESSAGES = (
    *("conversations", "contents", "trajectory", "turns"),
    *("transcript", "events", "all_messages"),
)
"""These count only where they hold messages."""
_SYSTEM = ("system", "instructions", "systemInstruction", "system_instruction")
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
    return (
        "messages" in value
        or "messages" in (log := _flat(value))
        or any(isinstance(log.get(key), list) for key in (*_MESSAGES, "choices"))
        or log.get("object") == "response"
        or _is_reply(log)
        or _candidate(log) is not None
        or _held(log) is not None
        or any(is_message(item) for key in ("input", "output", "items") for item in objects(log.get(key))[:1])
    )


def _flat(run: dict[str, Any]) -> dict[str, Any]:
    return {**mapping(first(run, *_REQUESTS)), **mapping(run.get("response")), **run}


def _held(log: dict[str, Any]) -> Any:
    lists = (log[key] for key in _MAY_BE_MESSAGES if isinstance(log.get(key), list))
    return next((items for items in lists if any(map(is_message, items[:2]))), None)


def _candidate(log: dict[str, Any]) -> dict[str, Any] | None:
    """The reply in a response of Gemini's."""
    replies = objects(log.get("candidates"))[:1]
    return replies[0] if replies and "parts" in mapping(replies[0].get("content")) else None


def _is_reply(log: dict[str, Any]) -> bool:
    """A whole response of Anthropic's, unlike one message among many."""
    return log.get("role") == "assistant" and log.get("type") == "message" and "stop_reason" in log


def runs(value: Any) -> Iterator[Any]:
    """Bare messages, as from a database's table, may each name their conversation."""
    if not isinstance(value, list):
        yield value
        return
    named: dict[str | None, list[Any]] = {}
    for message in value:
        own = message if isinstance(message, dict) else {}
        name = session_in(own) or as_text(first(own, "chatId", "chat_id")) or None
        named.setdefault(name, []).append(message)
    if len(named) == 1 or None in named:
        yield {"messages": value}
    else:
        yield from ({"id": name, "messages": messages} for name, messages in named.items())


def read(run: dict[str, Any]) -> Trace:
    log = _flat(run)
    messages = _messages(log)
    steps = with_documents(logged_steps(messages), first(log, *PASSAGES) or _grounding(log))
    calls = _model_calls(messages)
    # A rollout's output holds the whole loop, and its usage only the last call, which is no total.
    looped = any(word(item.get("type")).endswith("_call_output") for item in objects(log.get("output")))
    files = log.get("files")
    transcript = Transcript(
        steps=steps,
        tools=tool_schemas(first(log, "tools", "functions")),
        files=files if isinstance(files, dict) and all(isinstance(t, str) for t in files.values()) else None,
        state=first(log, "final_state", "state"),
        usage=usage_of(
            [] if looped else [log] if usage_in(log) else _totals(log, messages),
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
        system_prompt=_system_prompt(log, messages),
        session_id=session_in(log) or session_in(metadata),
        # Of the rest, only plain values and `metadata` are kept: a benchmark's nested fields hold its answers.
        metadata={**plain_values(run, but=_READ), **metadata},
    )


def _totals(log: dict[str, Any], messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """What holds the usage: the replies, or else the log's own totals, where Hermes counts the cache apart."""
    own = [{"role": "user"} if message.get("role") == "user" else message for message in messages]
    if any(map(usage_in, own)):
        return own
    parts = ("input_tokens", "cache_read_tokens", "cache_write_tokens") if "input_tokens" in log else ()
    return [{"usage": {**log, "input_tokens": total(figure(log.get(key)) for key in parts)}}]


def _system_prompt(log: dict[str, Any], messages: list[dict[str, Any]]) -> str | None:
    given = first(log, *_SYSTEM) or first(mapping(log.get("config")), *_SYSTEM[2:])
    return text_of(mapping(given).get("parts", given)) or instructions_of(messages)


def _grounding(log: dict[str, Any]) -> list[Any]:
    """The passages that Gemini retrieved. Of a web page it gives only the address."""
    grounding = mapping(first(_candidate(log) or {}, "groundingMetadata", "grounding_metadata"))
    chunks = objects(first(grounding, "groundingChunks", "grounding_chunks"))
    if any(chunk.get("web") for chunk in chunks):
        left_unread("web sources with no passage were left out of Gemini's replies")
    return [found for chunk in chunks if (found := first(chunk, "retrievedContext", "retrieved_context"))]


def _messages(log: dict[str, Any]) -> Any:
    asked = parsed(first(log, *_MESSAGES))
    if asked is None:
        asked = _held(log) or first(log, "input", "items", "contents")
        asked = [{"role": "user", "content": asked}] if isinstance(asked, str) else asked
    if isinstance(choices := log.get("choices"), list) and choices:
        answered = [mapping(choices[0]).get("message")]
    elif candidate := _candidate(log):
        answered = [{**mapping(candidate["content"]), "role": "model"}]
    elif _is_reply(log):
        answered = [{"role": "assistant", "content": log.get("content")}]
    else:
        answered = [item for item in objects(log.get("output")) if is_message(item)]
        if answered and len(answered) < len(objects(log["output"])):
            left_unread("`output` also holds items that are no messages, which were left out")
    if not answered or not isinstance(asked, list | None):
        return asked
    asked = asked or []
    return asked if asked[-len(answered) :] == answered else [*asked, *answered]


def _model_calls(messages: list[dict[str, Any]]) -> int:
    """Fewer than the assistant's steps where a hosted tool ran in the middle of a reply."""

    def by_model(message: dict[str, Any]) -> bool:
        if is_item(message):
            return not message["type"].endswith("_output")
        return role_of(message) == "assistant"

    if any(map(is_item, messages)):
        return sum(written for written, _ in groupby(messages, by_model))
    if any(map(vercel.recognises, messages)):  # one message of Vercel AI's holds each model call of its turn
        return 0
    return sum(by_model(message) or message.get("kind") == "response" for message in messages)
