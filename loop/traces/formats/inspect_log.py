"""Inspect's eval logs. Each sample of each epoch is a trace; its target and the scorers' own calls are left out."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from judges.transcript import Transcript, Usage
from loop.traces.formats.chat_messages import logged_steps
from loop.traces.formats.fields import dig, figure, first, identifier, mapping, moment, objects, total, word
from loop.traces.formats.messages import tool_schemas
from loop.traces.model import Trace
from loop.traces.unread import left_unread

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_ATTACHED = "attachment://"


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and (
        (isinstance(value.get("eval"), dict) and "task" in value["eval"])
        or value.keys() >= {"epoch", "target", "messages", "model_usage"}
    )


def runs(value: dict[str, Any]) -> Iterator[Any]:
    samples = value.get("samples") if "eval" in value else [value]
    for sample in samples if isinstance(samples, list) and samples else [None]:
        yield mapping(value.get("eval")), sample


def read(run: tuple[dict[str, Any], Any]) -> Trace:
    spec, sample = run
    if not isinstance(sample, dict):
        raise ValueError("an Inspect log with no samples in it, as with `--no-log-samples` or a failed start")
    given, attached = sample.get("messages") or sample.get("input"), mapping(sample.get("attachments"))
    messages = [{"role": "user", "content": given}] if isinstance(given, str) else _resolved(given, attached)
    steps = logged_steps(list(map(_plain, messages)) if isinstance(messages, list) else messages)
    events = objects(sample.get("events") or dig(sample, "transcript.events"))
    calls = [event for event in takewhile(_is_solving, events) if event.get("event") == "model"]
    model = word(spec.get("model") or dig(sample, "output.model"))
    own, epoch = identifier(sample.get("id")) or "", identifier(sample.get("epoch"))
    error = word(dig(sample, "error.message"))
    metadata = {"task": spec.get("task"), "error": error, "limit": dig(sample, "limit.type")}
    return Trace(
        trace_id=own if epoch in (None, "1") else f"{own}_epoch_{epoch}",
        transcript=Transcript(
            steps=steps,
            tools=tool_schemas(_resolved(calls[0].get("tools"), attached)) or None if calls else None,
            usage=_usage(sample, calls, model),
        ),
        outcome=_outcome(mapping(sample.get("scores"))),
        task_id=own or None,
        trial=epoch,
        model=model or None,
        started_at=moment(sample.get("started_at") or spec.get("created")),
        metadata={key: value for key, value in metadata.items() if value},
    )


def _resolved(value: Any, attached: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: _resolved(item, attached) for key, item in value.items()}
    if isinstance(value, list):
        return [_resolved(item, attached) for item in value]
    return attached.get(value.removeprefix(_ATTACHED), value) if word(value).startswith(_ATTACHED) else value


def _plain(message: Any) -> Any:
    if not isinstance(message, dict) or not isinstance(message.get("content"), list):
        return message
    blocks: list[Any] = []
    for block in message["content"]:
        own = mapping(block)
        blocks.append({"type": "reasoning", "text": own.get("summary")} if own.get("redacted") else block)
        if own.get("type") == "tool_use":  # a tool that the provider ran
            blocks.append({**own, "type": "tool_result"})
    return {**message, "content": blocks}


def _is_solving(event: dict[str, Any]) -> bool:
    return event.get("type") not in ("scorer", "scorers")


def _usage(sample: dict[str, Any], calls: list[dict[str, Any]], model: str) -> Usage:
    by_model = mapping(sample.get("model_usage"))
    summed = [by_model[model]] if model in by_model else list(by_model.values())
    counts = objects([dig(call, "output.usage") for call in calls]) or objects(summed)
    return Usage(
        model_calls=len(calls) or None,
        input_tokens=total(map(_prompt_size, counts)),
        output_tokens=total(count.get("output_tokens") for count in counts),
        seconds=figure(sample.get("total_time")),
        cost=total(count.get("total_cost") for count in counts),
    )


def _prompt_size(count: dict[str, Any]) -> float:
    """The cache is counted apart, except by earlier releases for some providers, as their total shows."""
    read, written, both = (figure(count.get(f"{side}_tokens")) or 0 for side in ("input", "output", "total"))
    cached = sum(figure(count.get(f"input_tokens_cache_{way}")) or 0 for way in ("read", "write"))
    return read if read + written == both and cached <= read else read + cached


def _outcome(scores: dict[str, Any]) -> float | None:
    """The first scorer's, which is Inspect's own headline."""
    if len(scores) > 1:
        left_unread("Inspect samples have several scores; the first is the outcome")
    value = first(mapping(next(iter(scores.values()), None)), "value")
    return _GRADES.get(word(value), figure(value))
