"""Under which attribute each instrumentation keeps each fact, the likeliest first."""

from dataclasses import dataclass
from functools import lru_cache

from loop.traces.formats.flattened import Item, lists_in
from loop.traces.model import SpanKind


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_FACTS = {
    "kind": _names("""openinference.span.kind gen_ai.operation.name traceloop.span.kind llm.request.type
        inference.observation_kind langfuse.observation.type span.type ai.operationId"""),
    "input": _names("""gen_ai.tool.call.arguments gen_ai.input.messages input.value traceloop.entity.input
        gen_ai.tool.args gcp.vertex.agent.tool_call_args gcp.vertex.agent.llm_request tool_arguments
        langfuse.observation.input ai.toolCall.args ai.prompt.messages gen_ai.prompt llm.input_messages"""),
    "output": _names("""gen_ai.tool.call.result gen_ai.output.messages output.value traceloop.entity.output
        gen_ai.output gcp.vertex.agent.tool_response gcp.vertex.agent.llm_response tool_response
        langfuse.observation.output ai.toolCall.result ai.response.text gen_ai.completion llm.output_messages"""),
    "session_id": _names("""session.id gen_ai.conversation.id inference.session_id langfuse.session.id
        traceloop.association.properties.session_id traceloop.association.properties.conversation_id
        traceloop.association.properties.thread_id gcp.vertex.agent.session_id scope.agentic.session"""),
    "tool": _names("tool.name gen_ai.tool.name traceloop.entity.name ai.toolCall.name entity.1.name"),
    "call_id": _names("gen_ai.tool.call.id tool.id tool_call.id ai.toolCall.id"),
    "model": _names("gen_ai.response.model llm.model_name gen_ai.request.model inference.llm.model_name"),
    "reply_id": _names("gen_ai.response.id llm.response.id"),
    "cost": _names("llm.cost.total gen_ai.usage.cost inference.llm.cost.total"),
    "input_tokens": _names("""llm.token_count.prompt gen_ai.usage.input_tokens gen_ai.usage.prompt_tokens
        inference.llm.input_tokens"""),
    "output_tokens": _names("""llm.token_count.completion gen_ai.usage.output_tokens
        gen_ai.usage.completion_tokens inference.llm.output_tokens"""),
}
_LISTS = {
    "prompt": ("llm.input_messages.", "gen_ai.prompt."),
    "reply": ("llm.output_messages.", "gen_ai.completion."),
    "tools": ("llm.tools.", "llm.request.functions."),
    "span_scores": ("annotations.", "evaluations."),
    "trace_scores": (
        "trace.annotations.",
        "trace.evaluations.",
        "session.annotations.",
        "session.evaluations.",
    ),
}
_PREFIXES = tuple(prefix for prefixes in _LISTS.values() for prefix in prefixes)
_KINDS: dict[SpanKind, tuple[str, ...]] = {
    "model": _names("""llm chat generate_content text_completion completion call_llm generation inference
        inference.framework ai.generatetext.dogenerate ai.streamtext.dostream"""),
    "tool": _names("tool execute_tool agentic.tool.invocation ai.toolcall"),
    "agent": _names("agent invoke_agent invoke_workflow workflow agentic.invocation"),
}
KINDS = {name: kind for kind, names in _KINDS.items() for name in names}


@dataclass(frozen=True, slots=True)
class Layout:
    """What a set of attribute keys holds."""

    kind_keys: tuple[str, ...]
    facts: tuple[tuple[str, str], ...]
    """Each fact with a key that may have it, the likeliest last."""
    lists: dict[str, list[Item]]


@lru_cache(maxsize=256)
def layout_of(keys: tuple[str, ...]) -> Layout:
    present, found = set(keys), lists_in(keys, _PREFIXES)
    lists = {name: [found[p] for p in prefixes if p in found] for name, prefixes in _LISTS.items()}
    return Layout(
        tuple(key for key in _FACTS["kind"] if key in present),
        tuple((fact, key) for fact, names in _FACTS.items() for key in reversed(names) if key in present),
        # Two vocabularies on one span repeat its messages, but may each have scores of their own.
        {
            name: [i for items in (own if "scores" in name else own[:1]) for i in items]
            for name, own in lists.items()
            if own
        },
    )
