"""OpenAI chat logs.

One trace is a list of messages, an object that holds one, a completion, or a request with its response.
"""

from collections.abc import Iterator
from typing import Any

from judges.transcript import Transcript
from judges.values import parse_json
from loop.traces.formats.chat_messages import steps_of, tool_schemas, usage_of
from loop.traces.formats.fields import first, identifier, moment, outcome, total
from loop.traces.model import Trace

_MESSAGES = ("messages", "traj", "history", "conversation")
_IDS = ("trace_id", "id", "run_id", "conversation_id")
_READ = {
    *_MESSAGES,
    *_IDS,
    "reward",
    "success",
    "task_id",
    "trial",
    "model",
    "tools",
    "files",
    "state",
    "final_state",
}


def recognises(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], dict) and "role" in value[0]
    if not isinstance(value, dict):
        return False
    request = value.get("request")
    return (
        "messages" in value
        or any(isinstance(value.get(key), list) for key in (*_MESSAGES, "choices"))
        or (isinstance(request, dict) and "messages" in request)
    )


def runs(value: Any) -> Iterator[Any]:
    yield {"messages": value} if isinstance(value, list) else value


def read(run: dict[str, Any]) -> Trace:
    request = run["request"] if isinstance(run.get("request"), dict) else {}
    response = run["response"] if isinstance(run.get("response"), dict) else {}
    log = {**request, **response, **run}
    messages = first(log, *_MESSAGES)
    if isinstance(messages, str):
        messages = parse_json(messages) or messages
    if isinstance(choices := log.get("choices"), list) and choices and isinstance(messages, list | None):
        messages = [
            *(messages or []),
            choices[0].get("message") if isinstance(choices[0], dict) else choices[0],
        ]
    steps = steps_of(messages)
    files = log.get("files")
    transcript = Transcript(
        steps=steps,
        tools=tool_schemas(first(log, "tools", "functions")),
        files=files
        if isinstance(files, dict) and all(isinstance(text, str) for text in files.values())
        else None,
        state=first(log, "final_state", "state"),
        usage=usage_of(
            [log]
            if log.get("usage")
            else [m for m, step in zip(messages, steps, strict=True) if step.role == "assistant"],
            seconds=_figure(first(log, "duration_seconds", "seconds")),
            cost=_figure(first(log, "cost_usd", "cost")),
        ),
    )
    # Of the rest, only plain values and `metadata` are kept: a benchmark's nested fields hold its answers.
    kept = {
        key: value for key, value in run.items() if key not in _READ and not isinstance(value, dict | list)
    }
    return Trace(
        trace_id=identifier(first(log, *_IDS)) or "",
        transcript=transcript,
        outcome=outcome(log),
        task_id=identifier(log.get("task_id")),
        trial=identifier(log.get("trial")),
        model=log["model"] if isinstance(log.get("model"), str) else None,
        started_at=moment(first(log, "started_at", "start_time", "timestamp", "created_at", "created")),
        metadata={**kept, **(run["metadata"] if isinstance(run.get("metadata"), dict) else {})},
    )


def _figure(value: Any) -> Any:
    return total([value]) if isinstance(value, int | float) else None
