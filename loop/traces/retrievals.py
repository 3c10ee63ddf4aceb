"""Passages that were retrieved, and wait for the step after which a model had them."""

from collections import defaultdict

from loop.traces.formats.blocks import Message
from loop.traces.formats.piece import Piece


class Retrievals:
    def __init__(self, step_of: dict[str, int]) -> None:
        self._step_of = step_of
        self.waiting: dict[str | None, list[Piece]] = defaultdict(list)
        """By the tool run that they are part of, if any."""

    def add(self, span: Piece, run_id: str | None) -> None:
        if span.get("search") == "rerank":  # the model gets only what the reranker kept
            self.waiting[run_id] = [one for one in self.waiting[run_id] if one.get("search") == "rerank"]
        self.waiting[run_id].append(span)

    def give(self, run_id: str | None, step: Message, number: int) -> None:
        for span in self.waiting.pop(run_id, ()):
            both = (*step.get("documents", ()), *span["documents"])
            step["documents"] = list({(one.get("id"), one["text"]): one for one in both}.values())
            self._step_of.setdefault(span["span_id"], number)
