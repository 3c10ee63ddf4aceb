"""One point of a note, together with the run that it is about."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from judges.transcript import Call, Transcript
from judges.values import name_words
from loop.analysis.blame import blamed
from loop.analysis.words import mentioned_terms
from loop.store.points import Read
from loop.store.tables import Feedback
from loop.store.tables.feedback import point_key
from loop.suite.spec import Source
from loop.traces.blame import Blame


@dataclass(eq=False)
class Observation:
    note: Feedback
    """The note as if it made only this point."""
    transcript: Transcript | None
    """None while the note waits for its trace."""
    number: int | None = None
    """Its place among the note's points, from 1. None if the note makes only one."""
    ruling: Blame | None = None
    """Whom it blames, if that has been settled by more than its wording."""

    @property
    def id(self) -> str:
        """The point's key. Several points may share a `feedback_id`."""
        return point_key(self.feedback_id, self.number)

    @property
    def feedback_id(self) -> str:
        return self.note.feedback_id

    @property
    def said(self) -> str:
        """The complaint itself."""
        return self.note.summary

    def is_among(self, keys: Collection[str]) -> bool:
        """A note's id stands for all its points."""
        return self.id in keys or self.feedback_id in keys

    @property
    def source(self) -> Source:
        return Source(
            feedback_id=self.feedback_id, point=self.number, trace_id=self.note.trace_id, step=self.step
        )

    @property
    def step(self) -> int | None:
        """The noted step, if the trace has one of that number."""
        step = self.note.step
        return step if step and self.transcript and step <= len(self.transcript.steps) else None

    @cached_property
    def calls(self) -> list[Call]:
        """The calls that were requested or answered at the noted step."""
        if not (self.step and self.transcript):
            return []
        return [call for call in self.transcript.calls if self.step in (call.step, call.result_step)]

    @cached_property
    def text(self) -> str:
        """The complaint, with the prose in the note's other columns if that is about this point."""
        note = self.note
        columns = () if self.number else note.extra.values()
        prose = [v for v in columns if isinstance(v, str) and " " in v and len(name_words(v)) > 5]
        parts = (note.summary, note.theme, note.expected_behavior, note.suggested_fix, *prose)
        return "\n".join(part for part in parts if part)

    @cached_property
    def terms(self) -> frozenset[str]:
        return mentioned_terms(self.text)

    @cached_property
    def blame(self) -> Blame:
        return self.ruling or blamed(
            self.note, self.transcript.steps[self.step - 1].role if self.step and self.transcript else None
        )


def as_read(observations: Iterable[Observation]) -> Read:
    return {seen.feedback_id: seen.note.content_hash for seen in observations}
