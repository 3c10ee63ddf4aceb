"""A reply is in the agent's own words, and not lifted from what it has read or said."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from judges.checks.base import Undecidable, register
from judges.checks.documents import retrieved
from judges.checks.edits import Mutants, edited
from judges.checks.replies import ReplyCheck
from judges.meaning.writing import split_words
from judges.transcript import Call, Transcript, per_run
from judges.values import QUOTED, show

Source = Literal["documents", "earlier_replies", "user"]
SOURCES: dict[Source, str] = {
    "documents": "a retrieved document",
    "earlier_replies": "an earlier reply",
    "user": "a message of the user's",
}


@register("no_copying", "Does not copy word for word")
class NoCopying(ReplyCheck):
    """No reply has so many `words` in a row from the `source`. Case and punctuation aside."""

    words: int = Field(ge=2, le=1000, title="Words in a row")
    source: Source = "documents"

    def what(self) -> str:
        return f"copy {self.words} words in a row from {SOURCES[self.source]}"

    def found_at(self, transcript: Transcript, step: int, text: str) -> str | None:
        first_seen = _first_seen(transcript, self.source, self.words)
        found = next(
            (one for one in _stretches(text, self.words) if first_seen.get(hash(one), step) < step), None
        )
        if not found and (gap := next((n for n in _gaps(transcript, self.source) if n < step), None)):
            raise Undecidable(f"step {gap} was hidden or cut off, and the reply may have been copied from it")
        return found

    def fault(self, found: str, text: str) -> str:
        return f"the reply copies from {SOURCES[self.source]}: {show(found, QUOTED)}"

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        step, _ = run.final_answer
        long = (t for n, t in _texts(run, self.source) if n < (step or 0) and any(_stretches(t, self.words)))
        if lifted := next(long, None):
            yield edited(run, {step: {"text": lifted}})

    def _id_words(self, detail: str) -> list[str]:
        return [self.kind, self.source]


def _stretches(text: str, length: int) -> Iterator[str]:
    words = split_words(text.casefold())
    return (" ".join(words[start : start + length]) for start in range(len(words) - length + 1))


def _texts(run: Transcript, source: Source) -> list[tuple[int, str]]:
    if source == "documents":
        return [(step, document.text) for step, found in retrieved(run).items() for document in found]
    return list(run.said_by("user" if source == "user" else "assistant"))


@per_run
def _gaps(run: Transcript, source: Source) -> list[int]:
    roles = {"documents": ("user", "tool"), "earlier_replies": ("assistant",), "user": ("user",)}[source]
    return [number for number, step in enumerate(run.steps, 1) if step.incomplete and step.role in roles]


@per_run
def _first_seen(run: Transcript, source: Source, length: int) -> dict[int, int]:
    """The step at which each stretch first stood, by its hash, since the stretches overlap."""
    texts = reversed(_texts(run, source))
    return {hash(stretch): step for step, text in texts for stretch in _stretches(text, length)}
