"""One run of an agent, whatever format it came in."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from judges.digests import digest
from judges.redaction.lookalikes import form_of
from judges.redaction.secrets import answered_secrets, without
from judges.transcript import Data, Setting, Transcript
from loop.traces.formats.gaps import mark_cuts

SpanKind = Literal["agent", "model", "tool", "other"]
QUESTION = 200
"""Characters of a question that listings keep."""


class Span(Data):
    """One timed piece of a run. What was said in it is in the transcript, at `step`."""

    span_id: str
    parent_id: str | None = None
    """May name a span that the source never recorded."""
    kind: SpanKind = "other"
    name: str = ""
    start: datetime | None = None
    end: datetime | None = None
    error: str | None = None
    """The source's message, where it flagged the span as failed."""
    step: int | None = None
    """For a model call its reply, and for a tool its result (or its request, while there is no result)."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    reply_id: str | None = None
    """Names a model call that other files may replay, as a resumed or forked session does."""


class Trace(Data):
    trace_id: str = ""
    """The source's own id. `identified` fills in a hash of the content where there is none."""
    transcript: Transcript
    outcome: float | None = None
    """The reward, or 1 and 0 for success and failure."""
    task_id: str | None = None
    trial: str | None = None
    model: str | None = None
    started_at: datetime | None = None
    system_prompt: str | None = None
    """Where the source keeps it outside the conversation."""
    session_id: str | None = None
    """Traces that share one are turns of one conversation."""
    spans: list[Span] = Field(default_factory=list)
    """In order of start. Empty where the source has no times, as in a plain chat log."""
    metadata: dict[str, Any] = Field(default_factory=dict)
    secret_forms: list[str] = Field(default_factory=list)
    """What the secrets that were removed from it looked like, so that its later notes and spans lose them too."""

    def model_post_init(self, context: Any, /) -> None:
        known = self.transcript.setting
        if (known.system_prompt, known.metadata) != (self.system_prompt, self.metadata):
            setting = Setting(system_prompt=self.system_prompt, metadata=self.metadata)
            self.transcript = self.transcript.changed(setting=setting)

    def finished(self, found: Sequence[str], read_in_parts: bool = False) -> "Trace":
        """A log as it is stored: with its cuts marked, and without the secrets that only the whole of it shows.

        `found` are gone from the record that it was read from; if it was `read_in_parts`, only from their part.
        """
        mark_cuts(self.transcript.steps)
        talk = [(step.role, step.text) for step in self.transcript.steps if step.text]
        left = [*answered_secrets(talk), *(found if read_in_parts else ())]
        trace = Trace(**{**without(self.plain(), left), "trace_id": self.trace_id}) if left else self
        trace.secret_forms = sorted({*trace.secret_forms, *map(form_of, (*found, *left))})
        return trace

    def content_hash(self) -> str:
        content = {
            key: value for key, value in self.plain().items() if key not in ("trace_id", "secret_forms")
        }
        if self.transcript.tools:  # the first release kept no annotations, and its hashes have to hold
            content["transcript"]["tools"] = self.transcript.schemas
        return digest(content)

    def identified(self) -> "Trace":
        return self if self.trace_id else self.changed(trace_id=self.content_hash()[:16])

    def question(self) -> str:
        """The opening of the user's first words, past any history."""
        asked = self.transcript.said_by("user")
        own = [text for number, text in asked if number >= self.transcript.scored_from]
        return " ".join((own[0] if own else asked[-1][1] if asked else "")[:QUESTION].split())

    def counts(self) -> dict[str, int | None]:
        """History that earlier turns left in the prompt is not this trace's work."""
        calls, usage = self.transcript.scored_calls, self.transcript.usage
        own = self.transcript.steps[self.transcript.scored_from - 1 :]
        replies = sum(step.role == "assistant" for step in own)
        return {
            "steps": len(self.transcript.steps),
            "model_calls": replies if usage.model_calls is None else usage.model_calls,
            "tool_calls_requested": len(calls),
            "tool_calls_with_result": sum(call.result is not None for call in calls),
            "failed_tool_calls": sum(call.failed for call in calls),
            "input_tokens": usage.input_tokens,
            "output_tokens": usage.output_tokens,
        }
