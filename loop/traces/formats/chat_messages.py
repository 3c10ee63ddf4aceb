"""A list of messages as the steps of a transcript, and what its model calls consumed."""

from functools import partial
from typing import Any

from judges.meaning.passages import passage_of
from judges.transcript import Document, Step, Usage
from judges.values import show
from loop.traces.formats.blocks import Message, listed_calls, request_of, result_in, result_of, text_of
from loop.traces.formats.dialects import pydantic_ai, sharegpt
from loop.traces.formats.fields import dig, first, mapping, objects, parsed, token_totals, tokens, word
from loop.traces.formats.messages import Completion, is_bare, read_messages, role_of, unwrapped
from loop.traces.formats.written_calls import with_implied_calls, with_written_calls

PASSAGES = ("contexts", "retrieved_contexts", "retrieval_context", "documents")
_RESULTS = ("result", "output", "response", "error")
_USAGE = (
    *("usage", "usage_metadata", "usageMetadata", "response_metadata.token_usage"),
    *("response_metadata.usage", "metadata.totalUsage", "metadata.usage"),
)
_HAS_USAGE = {path.partition(".")[0] for path in _USAGE}


def steps_of(messages: Any) -> list[Step]:
    return [Step.model_validate(message) for message in _read(messages)]


def logged_steps(messages: Any) -> list[Step]:
    """As `steps_of`, with what only the whole conversation shows."""
    # Where results have messages of their own, those on the calls are copies.
    apart = any(role_of(message) == "tool" for message in objects(messages))
    steps = _read(messages, partial(_with_attached, results=not apart))
    steps = with_written_calls(steps, expected=any(map(sharegpt.recognises, messages)))
    if any(map(pydantic_ai.recognises, messages)):
        steps = pydantic_ai.with_answers(steps)
    return [Step.model_validate(step) for step in with_implied_calls(steps)]


def _read(messages: Any, completed: Completion | None = None) -> list[Message]:
    if not isinstance(messages, list) or not messages:
        raise ValueError(f"the messages are a list that is not empty, not {show(messages)}")
    return read_messages(messages, completed)


def _with_attached(
    message: dict[str, Any], own: list[Message], before: list[Message], results: bool
) -> list[Message]:
    """A log may keep on a message the passages that were retrieved for it, and on each call its result."""
    if is_bare(message):
        return own
    blocks = objects(message.get("content")) if isinstance(message.get("content"), list) else []
    cited = first(message, *PASSAGES, "sources", "source_documents") or dig(message, "context.citations")
    given = [
        {"text": source.get("data"), "title": block.get("title")}
        for block in blocks
        if (source := mapping(block.get("source"))).get("type") == "text"
    ]
    if own and (cited or given) and (found := documents_of(cited) + documents_of(given)):
        holder = before[-1] if before and own[0]["role"] == "assistant" else own[0]
        holder["documents"] = [*holder.get("documents", ()), *(document.plain() for document in found)]
    for call in objects(listed_calls(message)) if results else ():
        if first(call, *_RESULTS) is not None:
            request, content = request_of(call), first(call, *_RESULTS[:-1])
            blocks = objects(content) if isinstance(content, list) else []
            wrapped = next(filter(None, map(result_in, blocks)), None)
            result = result_of(call, content, request["id"])
            own.append({**result, "tool": request["name"], "text": (wrapped or result)["text"]})
    return own


def instructions_of(messages: Any) -> str | None:
    """Pydantic AI keeps them beside each request, and they may change on the way."""
    given = dict.fromkeys(text_of(message.get("instructions")) for message in objects(messages))
    return "\n\n".join(filter(None, given)) or None


def with_documents(steps: list[Step], passages: Any) -> list[Step]:
    """Passages that a log keeps beside its messages were retrieved for the last question."""
    asked = [step for step in steps if step.role == "user"]
    if asked and (found := documents_of(passages)):
        asked[-1].documents = found
    return steps


def documents_of(passages: Any) -> list[Document]:
    """A file's name or an address, with no text, is no passage."""
    items = value if isinstance(value := parsed(passages), list) else [value]
    found = (passage_of(item) or (word(item), None) for item in items)
    return [Document(text=text, id=name) for text, name in found if " " in text.strip() or not text.isascii()]


def usage_in(holder: dict[str, Any]) -> Any:
    if _HAS_USAGE.isdisjoint(holder := unwrapped(holder)):
        return None
    return next(filter(None, (dig(holder, path) for path in _USAGE)), None)


def usage_of(holders: list[dict[str, Any]], **known: Any) -> Usage:
    """The sum of the usage of each holder. A greeting that opens the conversation may be no model call."""
    greeting = next((holder for holder in holders if role_of(holder) != "system"), None)
    counts = (
        tokens(usage)
        for holder in holders
        if (usage := usage_in(holder))
        or (holder is not greeting and role_of(unwrapped(holder)) == "assistant")
    )
    return Usage(**token_totals(counts), **known)
