"""The vocabularies of span attributes: OpenInference, OpenTelemetry GenAI, OpenLLMetry, and their near kin.

They are independent of the envelope and mix within a trace, so each span is read on its own.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from loop.feedback.note import Note
from loop.feedback.scores import span_scores
from loop.traces.formats.blocks import Message, text_of
from loop.traces.formats.fields import (
    as_text,
    figure,
    first,
    mapping,
    objects,
    parsed,
    session_in,
    tokens,
    word,
)
from loop.traces.formats.flattened import unflatten
from loop.traces.formats.messages import messages_in, tool_schemas
from loop.traces.formats.piece import Piece, exchange, piece, reply_in
from loop.traces.model import SpanKind

Attributes = dict[str, Any]
Events = list[tuple[str, Attributes]]


class RawSpan(NamedTuple):
    """A span out of its envelope."""

    trace_id: str
    span_id: str
    parent_id: str
    name: str
    start: float | None
    end: float | None
    error: str | None
    attributes: Attributes
    events: Events
    resource: Attributes


_KIND_KEYS = (
    *("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type"),
    *("inference.observation_kind", "langfuse.observation.type", "span.type", "ai.operationId"),
)
_MODELS = (
    "llm",
    "chat",
    "generate_content",
    "text_completion",
    "completion",
    "call_llm",
    "generation",
    "inference",
)
_KINDS: dict[str, SpanKind] = {
    **dict.fromkeys(_MODELS, "model"),
    **dict.fromkeys(("ai.generatetext.dogenerate", "ai.streamtext.dostream", "inference.framework"), "model"),
    **dict.fromkeys(("tool", "execute_tool", "agentic.tool.invocation", "ai.toolcall"), "tool"),
    **dict.fromkeys(("agent", "invoke_agent", "invoke_workflow", "workflow", "agentic.invocation"), "agent"),
}
_INPUTS = (
    *("gen_ai.tool.call.arguments", "gen_ai.input.messages", "input.value", "traceloop.entity.input"),
    *(
        "gen_ai.tool.args",
        "gcp.vertex.agent.tool_call_args",
        "gcp.vertex.agent.llm_request",
        "tool_arguments",
    ),
    *(
        "langfuse.observation.input",
        "ai.toolCall.args",
        "ai.prompt.messages",
        "gen_ai.prompt",
        "llm.input_messages",
    ),
)
_OUTPUTS = (
    *("gen_ai.tool.call.result", "gen_ai.output.messages", "output.value", "traceloop.entity.output"),
    *("gen_ai.output", "gcp.vertex.agent.tool_response", "gcp.vertex.agent.llm_response", "tool_response"),
    *(
        "langfuse.observation.output",
        "ai.toolCall.result",
        "ai.response.text",
        "gen_ai.completion",
        "llm.output_messages",
    ),
)
_SESSIONS = (
    *("session.id", "gen_ai.conversation.id", "inference.session_id", "langfuse.session.id"),
    *(f"traceloop.association.properties.{name}_id" for name in ("session", "conversation", "thread")),
    *("gcp.vertex.agent.session_id", "scope.agentic.session"),
)
_TOOL_NAMES = ("tool.name", "gen_ai.tool.name", "traceloop.entity.name", "ai.toolCall.name", "entity.1.name")
_READ = (
    "llm.token_count.prompt",
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
    "inference.llm.input_tokens",
)
_WRITTEN = (
    *("llm.token_count.completion", "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
    "inference.llm.output_tokens",
)
_ROLE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}


def read_span(span: RawSpan) -> Iterator[Piece | Note]:
    if not span.trace_id or not span.span_id:
        raise ValueError("a span needs a trace id and a span id")
    attributes, error = span.attributes, span.error
    for name, fields in span.events:
        if name == "gen_ai.client.inference.operation.details":
            attributes = {**fields, **attributes}
        elif name == "exception" and error == "":
            error = ": ".join(
                filter(None, (word(fields.get(f"exception.{key}")) for key in ("type", "message")))
            )
    if error is None and (attributes.get("error.type") or attributes.get("gen_ai.tool.status") == "error"):
        error = as_text(attributes.get("error.type"))
    kind = _kind(attributes)
    given, returned = first(attributes, *_INPUTS), first(attributes, *_OUTPUTS)
    if span.events:
        told, answered = _from_events(span.events, kind)
        given, returned = given or told, answered if returned is None else returned
    fields = (
        _model_call(span, attributes, given, returned) if kind == "model" else exchange(kind, given, returned)
    )
    for key, names in (("input_tokens", _READ), ("output_tokens", _WRITTEN)):
        if (count := figure(first(attributes, *names))) is not None:
            fields[key] = int(count)
    name = span.name
    if kind == "tool":
        name = word(first(attributes, *_TOOL_NAMES)) or name.removeprefix("execute_tool ")
        fields["call_id"] = word(
            first(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id")
        )
    metadata = mapping(attributes.get("metadata"))
    session = first(attributes, *_SESSIONS) or session_in(metadata) or span.resource.get("session.id")
    if not span.parent_id:
        fields["metadata"] = {
            key: value for key in ("service.name", "service.version") if (value := span.resource.get(key))
        } | metadata
    yield piece(
        span.trace_id,
        span.span_id,
        parent_id=span.parent_id,
        name=name,
        start=span.start,
        end=span.end,
        error=None if error is None else error or "error",
        session_id=as_text(session),
        **fields,
    )
    yield from span_scores(span.trace_id, span.span_id, attributes, span.events)


def _kind(attributes: Attributes) -> SpanKind | None:
    stated = [word(attributes[key]).lower() for key in _KIND_KEYS if key in attributes]
    kind = next((_KINDS[name] for name in stated if name in _KINDS), None)
    if kind == "tool" and (
        "mcp.tools.listed" in attributes or attributes.get("gen_ai.tool.name") == "(merged tools)"
    ):
        return None
    if not set(stated) - {"unknown"} and first(attributes, "gen_ai.request.model", "llm.model_name"):
        return "model"
    return kind


def _model_call(span: RawSpan, attributes: Attributes, given: Any, returned: Any) -> dict[str, Any]:
    lists = unflatten(
        attributes,
        (
            "llm.input_messages.",
            "gen_ai.prompt.",
            "llm.output_messages.",
            "gen_ai.completion.",
            "llm.tools.",
            "llm.request.functions.",
        ),
    )
    prompt = lists.get("llm.input_messages.") or lists.get("gen_ai.prompt.")
    reply = lists.get("llm.output_messages.") or lists.get("gen_ai.completion.")
    fields = exchange("model", None if prompt else given, None if reply else returned)
    if prompt:
        fields["prompt"] = messages_in([{"role": "user", "content": "", **m} for m in prompt], "user")
    if reply:
        fields["reply"] = reply_in(
            [{"content": "", **m, "role": m.get("role") or "assistant"} for m in reply]
        )
    if calls := objects(attributes.get("ai.response.toolCalls")):
        fields["reply"] = reply_in({"text": returned, "tool_calls": calls})
    if system := attributes.get("gen_ai.system_instructions"):
        fields["prompt"].insert(0, Message(role="system", text=text_of(parsed(system))))
    offered = [tool.get("json_schema") for tool in lists.get("llm.tools.", ())] or lists.get(
        "llm.request.functions."
    )
    fields["tools"] = tool_schemas(offered or attributes.get("gen_ai.tool.definitions")) or fields["tools"]
    model = first(
        attributes,
        "gen_ai.response.model",
        "llm.model_name",
        "gen_ai.request.model",
        "inference.llm.model_name",
    )
    fields["model"] = word(model) or fields["model"]
    fields["reply_id"] = word(first(attributes, "gen_ai.response.id", "llm.response.id"))
    fields["cost"] = figure(
        first(attributes, "llm.cost.total", "gen_ai.usage.cost", "inference.llm.cost.total")
    )
    for name, event in span.events:
        if name == "metadata":
            fields["input_tokens"], fields["output_tokens"] = tokens(event)
    return fields


def _from_events(events: Events, kind: SpanKind | None) -> tuple[Any, Any]:
    """The input and the output, where they are events and not attributes."""
    messages: list[dict[str, Any]] = []
    given = returned = None
    for name, fields in events:
        if name in _ROLE_EVENTS and kind == "tool":
            given = fields.get("content")
        elif name in _ROLE_EVENTS:
            content = _blocks(fields.get("content"))
            messages.append(
                {**fields, "role": _ROLE_EVENTS[name], "content": content, "tool_call_id": fields.get("id")}
            )
        elif name == "gen_ai.choice" and returned is None:
            message = fields.get("message")
            whole = kind != "tool" and {"role", "content", "tool_calls"} & mapping(message).keys()
            said = {"content": None, **mapping(message)} if whole else {"content": _blocks(message)}
            returned = said["content"] if kind == "tool" else [{**said, "role": "assistant"}]
        elif name in ("data.input", "gen_ai.content.prompt"):
            given = _by_role(first(fields, "input", "gen_ai.prompt"), kind)
        elif name in ("data.output", "gen_ai.content.completion"):
            returned = _by_role(first(fields, "response", "gen_ai.completion"), kind)
    return messages or given, returned


def _blocks(content: Any) -> Any:
    return objects(content) or content


def _by_role(value: Any, kind: SpanKind | None) -> Any:
    """Monocle writes a message as `{"user": "..."}`."""
    items = [mapping(item) for item in (value if isinstance(value, list) else [value])]
    if kind != "model" or any(len(item) != 1 for item in items):
        return value
    return [{"role": role, "content": content} for item in items for role, content in item.items()]


def read_logged(trace_id: str, span_id: str, events: Events) -> Iterator[Piece | Note]:
    """GenAI events that were sent as log records, apart from the model call that they belong to."""
    given, returned = _from_events(events, "model")
    for _, fields in events:
        given = given or fields.get("gen_ai.input.messages")
        returned = returned or fields.get("gen_ai.output.messages")
    if given or returned:
        yield piece(trace_id, span_id, prompt=messages_in(given, "user"), reply=reply_in(returned))
    yield from span_scores(trace_id, span_id, {}, events)
