"""Building a trace from a log that is already in order, as coding agents write them."""

from datetime import datetime
from typing import Any

from judges.transcript import Transcript
from loop.traces.formats.blocks import Asked, Message
from loop.traces.formats.fields import token_totals
from loop.traces.formats.messages import absorb
from loop.traces.model import Span, Trace


class NoMessages(ValueError):
    """As in a session that was opened and never used."""


class SessionLog:
    def __init__(self) -> None:
        self.steps: list[Message] = []
        self.spans: list[Span] = []
        self.scored_from = 1
        self.echoes: set[str] = set()
        """The spans of replies that the program wrote, which use no tokens."""
        self._waiting: dict[str | None, list[tuple[Asked, Span]]] = {}
        self._first: datetime | None = None
        self._last: datetime | None = None

    def model_call(self, name: str, at: datetime | None, reply_id: str | None = None) -> Span:
        """The logs give only the time of a reply, so the call is taken to start at the entry before it."""
        span = Span(span_id=f"model-{len(self.spans)}", kind="model", name=name, reply_id=reply_id)
        span.start, span.end = min(self._last, at) if self._last and at else at, at
        self.spans.append(span)
        return span

    def add(self, message: Message, at: datetime | None, call: Span | None = None) -> None:
        """With `call`, the message is (more of) that model call's reply."""
        self._first, self._last = self._first or at, at or self._last
        # Words that follow a tool's result stay after it; more requests join the reply that they belong to.
        continues = call and (call.step == len(self.steps) or not message.get("text"))
        if call and call.step and message["role"] == "assistant" and continues:
            absorb(self.steps[call.step - 1], message)
            number = call.step
        else:
            self.steps.append(message)
            number = len(self.steps)
        if call and message["role"] == "assistant":
            call.step, call.end = number, at or call.end
        for request in message.get("calls", ()):
            span = Span(span_id=f"tool-{len(self.spans)}", kind="tool", name=request["name"], start=at)
            span.parent_id, span.step = call.span_id if call else None, number
            self.spans.append(span)
            self._waiting.setdefault(request.get("id"), []).append((request, span))
        if message["role"] == "tool" and (waiting := self._waiting.get(message.get("call_id"))):
            _, span = waiting.pop(0)
            span.end, span.step = at, number
            span.error = message.get("text", "")[:200] or "failed" if message.get("is_error") else None

    def requests(self, call_id: str | None) -> list[Asked]:
        """Those with this id that have no result yet."""
        return [request for request, _ in self._waiting.get(call_id, ())]

    def trace(
        self, cost: float | None = None, tools: Any = None, calls: int | None = None, **fields: Any
    ) -> Trace:
        if not self.steps:
            raise NoMessages("it has no message")
        models = [span for span in self.spans if span.kind == "model"]
        usage = {
            "model_calls": len(models) if calls is None else calls,
            **token_totals((s.input_tokens, s.output_tokens) for s in models if s.span_id not in self.echoes),
            "seconds": self._first and self._last and max(0, (self._last - self._first).total_seconds()),
            "cost": cost,
        }
        transcript = {"steps": self.steps, "tools": tools, "usage": usage, "scored_from": self.scored_from}
        return Trace(
            transcript=Transcript.model_validate(transcript),
            spans=self.spans if self._first else [],
            started_at=self._first,
            model=next((span.name for span in models if span.name), None),
            **fields,
        )
