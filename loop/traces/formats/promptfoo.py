"""promptfoo's results, as JSON or JSON Lines. Each is a trace: the prompt as it was sent, and the output."""

from typing import Any

from judges.transcript import Step, Transcript, Usage
from judges.values import show
from loop.traces.formats.blocks import call_in
from loop.traces.formats.chat_messages import logged_steps, with_documents
from loop.traces.formats.fields import (
    as_text,
    dig,
    figure,
    first,
    identifier,
    mapping,
    objects,
    outcome,
    parsed,
    plain_values,
    total,
    word,
)
from loop.traces.formats.messages import is_message
from loop.traces.model import Trace
from loop.traces.unread import left_unread

_NOT_RUN = 2
"""The `failureReason` of a result whose provider or grader broke. Its `success` says nothing of the agent."""


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and any(
        "success" in row
        and isinstance(row.get("prompt"), dict)
        and not row.keys().isdisjoint(("vars", "testCase", "score"))
        for row in objects(runs(value))[:1]
    )


def runs(value: dict[str, Any]) -> list[Any]:
    held = value.get("results")
    held = first(held, "results", "outputs") if isinstance(held, dict) else held
    return held if isinstance(held, list) else [value]


def read(row: Any) -> Trace:
    if not isinstance(row, dict):
        raise ValueError(f"a result is an object, not {show(row)}")
    response, given = mapping(row.get("response")), mapping(row.get("vars") or dig(row, "testCase.vars"))
    prompt = response.get("prompt") or dig(row, "prompt.raw")
    asked = _messages(prompt) or [{"role": "user", "content": as_text(prompt)}]
    # A red team's attack over several turns keeps them here, and they are all the agent's own work.
    whole = _messages(mapping(response.get("metadata") or row.get("metadata")).get("messages"))
    output = None if response.get("output") == "[output stripped]" else response.get("output")
    answered = [] if output is None else _answer(output)
    if whole and answered and whole[-1].get("content") == output:
        answered = []
    steps = logged_steps([*(whole or asked), *answered])
    if not whole and prompt in (None, "[prompt stripped]"):
        steps[0].incomplete = "hidden"
    if output is None:
        steps.append(Step(role="assistant", incomplete="hidden"))
    counts, milliseconds = mapping(response.get("tokenUsage")), figure(row.get("latencyMs"))
    usage = Usage(
        input_tokens=total([counts.get("prompt")]) or None,
        output_tokens=total([counts.get("completion")]) or None,
        seconds=milliseconds / 1000 if milliseconds else None,
        cost=figure(row.get("cost")) or None,
    )
    if dig(row, "gradingResult.comment"):
        left_unread("promptfoo's `gradingResult.comment` is not taken as a note; give it in a file of notes")
    shown = [n for n, step in enumerate(steps[: 0 if whole else len(asked)], 1) if step.role == "assistant"]
    graded = {
        "score": row.get("score"),
        "reason": row.get("error"),
        "description": dig(row, "testCase.description"),
    }
    steps = with_documents(steps, given.get("context"))
    return Trace(
        trace_id=identifier(row.get("id")) or "",
        transcript=Transcript(steps=steps, usage=usage, scored_from=max(shown, default=0) + 1),
        outcome=None if output is None or row.get("failureReason") == _NOT_RUN else outcome(row),
        task_id=identifier(row.get("testIdx")),
        model=word(first(mapping(row.get("provider")), "id", "label") or row.get("provider")) or None,
        metadata=plain_values(graded),
    )


def _messages(value: Any) -> list[dict[str, Any]]:
    found = objects(value)
    return found if all("role" in item and is_message(item) for item in found) else []


def _answer(output: Any) -> list[dict[str, Any]]:
    """A provider gives the calls, or the whole message, where the model asked for tools."""
    value = parsed(output)
    items = objects(value) or objects([value])
    if items and all(item.get("type") == "function" and "function" in item for item in items):
        return [{"role": "assistant", "tool_calls": items}]
    if isinstance(value, dict) and (value.get("tool_calls") or value.get("role") == "assistant"):
        return [{**value, "role": "assistant"}]
    return [{"role": "assistant", "content": items if any(map(call_in, items)) else as_text(output)}]
