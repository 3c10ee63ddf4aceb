"""Under which attribute each instrumentation keeps each fact, the likeliest first."""

from dataclasses import dataclass
from functools import lru_cache

from loop.traces.formats.flattened import Item, lists_in
from loop.traces.model import SpanKind


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_FACTS = {
    "kind": _names("""openinference.span.kind gen_ai.operation.name traceloop.span.kind llm.request.type
        inference.observation_kind langfuse.observation.type span.type ai.operationId mlflow.spanType
        gen_ai.span.kind langsmith.span.kind"""),
    "input": _names("""gen_ai.tool.call.arguments gen_ai.input.messages input.value traceloop.entity.input
        gen_ai.tool.args gcp.vertex.agent.tool_call_args gcp.vertex.agent.llm_request tool_arguments
        langfuse.observation.input ai.toolCall.args ai.prompt.messages gen_ai.prompt llm.input_messages
        mlflow.spanInputs ai.toolCall.input langfuse.trace.input"""),
    "output": _names("""gen_ai.tool.call.result gen_ai.output.messages output.value traceloop.entity.output
        gen_ai.output gcp.vertex.agent.tool_response gcp.vertex.agent.llm_response tool_response
        langfuse.observation.output ai.toolCall.result ai.response.text gen_ai.completion llm.output_messages
        mlflow.spanOutputs ai.toolCall.output ai.response.object final_result langfuse.trace.output"""),
    "instructions": _names("gen_ai.system_instructions system_prompt"),
    "documents": _names("gen_ai.retrieval.documents retrieval.documents reranker.output_documents"),
    "tools": _names("gen_ai.tool.definitions mlflow.chat.tools ai.prompt.tools"),
    "session_id": _names("""session.id gen_ai.conversation.id inference.session_id langfuse.session.id
        traceloop.association.properties.session_id traceloop.association.properties.conversation_id
        traceloop.association.properties.thread_id gcp.vertex.agent.session_id scope.agentic.session
        mlflow.trace.session"""),
    "tool": _names("tool.name gen_ai.tool.name traceloop.entity.name ai.toolCall.name entity.1.name"),
    "call_id": _names("gen_ai.tool.call.id tool.id tool_call.id ai.toolCall.id"),
    "model": _names("""gen_ai.response.model llm.model_name gen_ai.request.model inference.llm.model_name
        mlflow.llm.model langfuse.observation.model.name ai.model.id"""),
    "reply_id": _names("gen_ai.response.id llm.response.id"),
    "cost": _names("llm.cost.total gen_ai.usage.cost inference.llm.cost.total"),
    "input_tokens": _names("""llm.token_count.prompt gen_ai.usage.input_tokens gen_ai.usage.prompt_tokens
        inference.llm.input_tokens ai.usage.inputTokens ai.usage.promptTokens"""),
    "output_tokens": _names("""llm.token_count.completion gen_ai.usage.output_tokens
        gen_ai.usage.completion_tokens inference.llm.output_tokens ai.usage.outputTokens ai.usage.completionTokens"""),
    "total_tokens": _names(
        "llm.token_count.total gen_ai.usage.total_tokens llm.usage.total_tokens ai.usage.totalTokens"
    ),
    "cache_read": _names("""llm.token_count.prompt_details.cache_read gen_ai.usage.cache_read.input_tokens
        gen_ai.usage.cache_read_input_tokens gen_ai.usage.cache_read_tokens ai.usage.cachedInputTokens"""),
    "cache_write": _names("""llm.token_count.prompt_details.cache_write gen_ai.usage.cache_creation.input_tokens
        gen_ai.usage.cache_write.input_tokens gen_ai.usage.cache_creation_input_tokens
        gen_ai.usage.cache_write_input_tokens gen_ai.usage.cache_creation_tokens"""),
    "thinking": _names("""llm.token_count.completion_details.reasoning gen_ai.usage.reasoning.output_tokens
        gen_ai.usage.reasoning_tokens gen_ai.usage.experimental.reasoning_tokens ai.usage.reasoningTokens"""),
}
_LISTS = {
    "prompt": ("llm.input_messages.", "gen_ai.prompt."),
    "reply": ("llm.output_messages.", "gen_ai.completion."),
    "tools": ("llm.tools.", "llm.request.functions."),
    "documents": ("retrieval.documents.", "reranker.output_documents."),
    "span_scores": ("annotations.", "evaluations."),
    "trace_scores": _names("trace.annotations. trace.evaluations. session.annotations. session.evaluations."),
}
_PREFIXES = tuple(prefix for prefixes in _LISTS.values() for prefix in prefixes)
_KINDS: dict[SpanKind, tuple[str, ...]] = {
    "model": _names("""llm chat generate_content text_completion completion call_llm generation inference
        inference.framework ai.generatetext.dogenerate ai.streamtext.dostream ai.generateobject.dogenerate
        ai.streamobject.dostream chat_model"""),
    "tool": _names("tool execute_tool agentic.tool.invocation ai.toolcall"),
    "agent": _names("agent invoke_agent invoke_workflow workflow agentic.invocation"),
}
KINDS = {name: kind for kind, names in _KINDS.items() for name in names}
_TRACERS: dict[str, str | tuple[str, ...]] = {
    "adk": "gcp.vertex.agent.",
    "pydantic_ai": ("pydantic_ai.", "model_request_parameters"),
    "mlflow": "mlflow.",
    "agents_sdk": "inference.export.",
    "openinference": "openinference.",
    "langfuse": "langfuse.",
    "traceloop": ("traceloop.", "llm.request.type"),
    "vercel": "ai.",
    "genai": "gen_ai.",
}
"""The keys that give each away, frameworks before the vocabularies that they also write."""


@dataclass(frozen=True, slots=True)
class Layout:
    """What a set of attribute keys holds."""

    kind_keys: tuple[str, ...]
    facts: tuple[tuple[str, str], ...]
    """Each fact with a key that may have it, the likeliest last."""
    lists: dict[str, list[Item]]
    tracer: str | None


@lru_cache(maxsize=256)
def layout_of(keys: tuple[str, ...]) -> Layout:
    present, found = set(keys), lists_in(keys, _PREFIXES)
    lists = {name: [found[p] for p in prefixes if p in found] for name, prefixes in _LISTS.items()}
    tracers = (tracer for tracer, signs in _TRACERS.items() if any(key.startswith(signs) for key in keys))
    # Two vocabularies on one span repeat its messages, but may each have scores of their own.
    kept = {name: own if "scores" in name else own[:1] for name, own in lists.items() if own}
    return Layout(
        tuple(key for key in _FACTS["kind"] if key in present),
        tuple((fact, key) for fact, names in _FACTS.items() for key in reversed(names) if key in present),
        {name: [item for items in own for item in items] for name, own in kept.items()},
        next(tracers, None),
    )
