"""The vocabularies of span attributes: OpenInference, OpenTelemetry GenAI, OpenLLMetry, and their near kin.

They are independent of the envelope and mix within a trace, so each span is read on its own.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from loop.traces.formats.blocks import Message, text_of
from loop.traces.formats.fields import as_text, figure, mapping, objects, parsed, session_in, tokens, word
from loop.traces.formats.flattened import objects_of
from loop.traces.formats.gaps import MASKS
from loop.traces.formats.listed_messages import listed_messages
from loop.traces.formats.messages import messages_in, tool_schemas
from loop.traces.formats.piece import Piece, exchange, piece, reply_in, unquoted, with_calls
from loop.traces.formats.retrieved import retrieval
from loop.traces.formats.span_events import Events, from_events
from loop.traces.formats.span_usage import add_counts
from loop.traces.formats.vocabulary import KINDS, Layout, layout_of
from loop.traces.model import SpanKind
from loop.traces.notes.note import Note
from loop.traces.notes.scores import annotation_notes, evaluation_notes
from loop.traces.tool_names import bare

Attributes = dict[str, Any]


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
    dropped: bool = False
    """The exporter says that it left out some of the attributes or events."""


_KINDS_BY_NAME: dict[str, SpanKind] = {"execute_tool": "tool", "call_llm": "model", "invoke_agent": "agent"}
"""For spans that state no kind, whose name opens with their operation."""


def read_span(span: RawSpan) -> Iterator[Piece | Note]:
    if not span.trace_id or not span.span_id:
        raise ValueError("a span needs a trace id and a span id")
    attributes, error, resource = span.attributes, span.error, span.resource
    for name, fields in span.events:
        if name == "gen_ai.client.inference.operation.details":
            attributes = {**fields, **attributes}
        elif name == "exception" and error == "":
            error = ": ".join(filter(None, (word(fields.get(f"exception.{k}")) for k in ("type", "message"))))
    if error is None and (attributes.get("error.type") or attributes.get("gen_ai.tool.status") == "error"):
        error = as_text(attributes.get("error.type"))
    if error is None and attributes.get("langfuse.observation.level") == "ERROR":
        error = as_text(attributes.get("langfuse.observation.status_message"))
    if "mlflow.spanType" in attributes:  # MLflow writes every value as JSON
        attributes = {key: unquoted(value) for key, value in attributes.items() if value != "null"}
    layout, facts, kind = described(attributes, span.name)
    events = span.events
    if not events and "events" in attributes:  # where Pydantic AI once wrote them
        events = [(word(event.get("event.name")), event) for event in objects(attributes["events"])]
    if events:
        told, answered = from_events(events, kind)
        facts = {"input": told, "output": answered, **facts}
    name = span.name
    if kind == "model":
        fields = _model_call(events, attributes, layout, facts)
        # A reply in one attribute is there or not. One that is spread over several may have lost a call.
        if span.dropped and fields["reply"] and ("reply" in layout.lists or events):
            fields["output_gap"] = fields.get("output_gap") or "cut_off"
    else:
        fields = exchange(kind, facts.get("input"), facts.get("output"))
    if kind == "tool":
        # Under MLflow, a LlamaIndex tool's span is named after its class.
        own = attributes.get("name") if "parameters" in attributes else None
        name = word(facts.get("tool", own)) or bare(name)
        fields["call_id"] = word(facts.get("call_id"))
    elif kind == "agent":
        fields["instructions"] = instructions_in(facts)
    elif kind is None:
        fields |= _retrieval(name, events, attributes, layout, facts)
    add_counts(fields, attributes, facts)
    metadata = mapping(attributes["metadata"]) if "metadata" in attributes else {}
    session = facts.get("session_id") or (metadata and session_in(metadata)) or resource.get("session.id")
    if not span.parent_id:
        service = {key: resource[key] for key in ("service.name", "service.version") if key in resource}
        fields["metadata"] = service | metadata
    yield piece(
        span.trace_id,
        span.span_id,
        parent_id=span.parent_id,
        name=name,
        start=span.start,
        end=span.end,
        error=None if error is None else error or "error",
        session_id=session and as_text(session),
        tracer=layout.tracer,
        **fields,
    )
    for scope, span_id in (("span_scores", span.span_id), ("trace_scores", None)):
        if scope in layout.lists:
            yield from annotation_notes(span.trace_id, span_id, objects_of(layout.lists[scope], attributes))
    if span.events:
        yield from evaluation_notes(span.trace_id, span.span_id, span.events)


def described(attributes: Attributes, name: str) -> tuple[Layout, dict[str, Any], SpanKind | None]:
    """Where a span's attributes keep what, the facts that they hold, and the span's kind."""
    layout = layout_of(tuple(attributes))
    facts = {fact: attributes[key] for fact, key in layout.facts if attributes[key] not in (None, "")}
    if layout.tracer == "adk" and facts.get("output") == "{}":  # its word for content that is not captured
        facts = {fact: value for fact, value in facts.items() if value != "{}"}
    if facts.get("call_id") == "<not specified>":
        del facts["call_id"]
    if "traceloop.entity.output" in attributes:
        facts["output"] = unquoted(facts.get("output"))
    kind = _kind(name, attributes, layout, facts)
    return layout, facts, None if is_no_call(kind, name, facts) else kind


def is_no_call(kind: SpanKind | None, name: str, facts: dict[str, Any]) -> bool:
    """Spans that are typed as calls: ADK's sum of parallel ones, LlamaIndex's building of a request, embeddings."""
    if kind == "model":
        return name.endswith("._prepare_chat_with_tools") or "embed" in word(facts.get("model"))
    return kind == "tool" and (facts.get("tool") == "(merged tools)" or name.endswith("(merged)"))


def _kind(span_name: str, attributes: Attributes, layout: Layout, facts: dict[str, Any]) -> SpanKind | None:
    stated = False
    for key in layout.kind_keys:
        name = word(attributes[key]).lower()
        if kind := KINDS.get(name):
            return None if kind == "tool" and "mcp.tools.listed" in attributes else kind
        stated = stated or name != "unknown"
    if stated:
        return None
    if by_name := _KINDS_BY_NAME.get(span_name.partition(" ")[0]):
        return by_name
    return "tool" if "gen_ai.tool.name" in attributes else "model" if "model" in facts else None


def instructions_in(facts: dict[str, Any]) -> str:
    return text_of(parsed(facts["instructions"])) if "instructions" in facts else ""


def _retrieval(
    name: str, events: Events, attributes: Attributes, layout: Layout, facts: dict[str, Any]
) -> dict[str, Any]:
    listed = layout.lists.get("documents")
    # OpenLLMetry gives a vector store's span an event for each hit.
    hits = [
        {key.rpartition(".")[2]: value for key, value in fields.items() if not key.endswith("vector")}
        for event, fields in events
        if event in ("db.query.result", "db.search.result")
    ]
    found = objects_of(listed, attributes) if listed else facts.get("documents", hits or None)
    stated = [word(attributes[key]) for key in layout.kind_keys] + ["" if found is None else "retriever"]
    returned = facts.get("output") if found is None else found
    return next(filter(None, (retrieval(kind, name, returned) for kind in stated)), {})


def _model_call(
    events: Events, attributes: Attributes, layout: Layout, facts: dict[str, Any]
) -> dict[str, Any]:
    prompt, reply, tools = map(layout.lists.get, ("prompt", "reply", "tools"))
    fields: dict[str, Any] = {"kind": "model"}
    if not (prompt and reply):
        given, returned = None if prompt else facts.get("input"), None if reply else facts.get("output")
        fields = exchange("model", given, returned)
    if prompt:
        fields["prompt"] = listed_messages(prompt, attributes, "user")
    if reply:
        fields["reply"] = [with_calls(message) for message in listed_messages(reply, attributes, "assistant")]
    for side, gap in (("prompt", "input_gap"), ("reply", "output_gap")):
        if fields.get(side) and fields[side][-1].get("text") in MASKS:
            fields[gap] = "hidden"
    copied = attributes.get("mlflow.chat.messages")  # MLflow 2 has both in one list
    if copied and (chat := messages_in(copied, "user")):
        if answered := chat[-1]["role"] == "assistant":
            fields["reply"] = chat[-1:]
        fields["prompt"] = chat[: len(chat) - answered]
    if calls := attributes.get("ai.response.toolCalls"):
        fields["reply"] = reply_in({"text": facts.get("output"), "tool_calls": objects(calls)})
    system = instructions_in(facts)
    if system and all(message.get("text") != system for message in fields["prompt"]):
        fields["prompt"].insert(0, Message(role="system", text=system))
    offered = tools and [tool.get("json_schema", tool) for tool in objects_of(tools, attributes)]
    if offered := offered or facts.get("tools"):
        fields["tools"] = tool_schemas(offered)
    for key in ("model", "reply_id", "cost"):
        if key in facts:
            fields[key] = figure(facts[key]) if key == "cost" else word(facts[key])
    for name, event in events:
        if name == "metadata":
            fields["input_tokens"], fields["output_tokens"] = tokens(event)
    return fields
