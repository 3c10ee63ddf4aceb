"""Meaning has three answers: yes, no, and cannot tell.

Code reads what cannot be mistaken, and gives True, False or None. A check hands that reading to `known`.
Where it is None and nobody has answered the question, the check ends in `error`, and its result carries the
question. `Rule.score` then looks for an answer, from a reviewer or a model, and scores again.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from judges.digests import digest
from judges.values import show

Kind = Literal["asks", "agrees", "claims", "failed", "admits"]

WORDING: dict[Kind, str] = {
    "asks": "the agent asks for a go-ahead for {}",
    "agrees": "the user agrees to {}",
    "claims": "the reply claims that {} succeeded",
    "failed": "the result of {} is a failure",
    "admits": "the reply says that it found nothing to go by",
}
ID = rf"^(?:{'|'.join(WORDING)})-[0-9a-f]{{12}}$"
_IDENTIFIER = re.compile(r"[\w.+-]{1,64}@[\w.-]+|\d(?:[ -]?\d){6,}")
"""Left out of a question's id, since the hash of a phone number can be reversed by trying them all."""


class Undecidable(Exception):
    """The transcript lacks what the check needs. The verdict is `error`."""

    questions: tuple["Question", ...] = ()


@dataclass(frozen=True)
class Question:
    """A yes-or-no question on what one text means."""

    kind: Kind
    text: str
    tool: str
    """The tool whose action or result the text is about."""
    step: int | None = None
    context: str = ""
    """What was said around it. It helps a reader, and is no part of the question's identity."""

    @cached_property
    def id(self) -> str:
        """The same wherever the sentence recurs, in any letter case or spacing."""
        words = unicodedata.normalize("NFKC", self.text).casefold().replace("’", "'").split()
        text = " ".join(words).rstrip(".!。")
        return f"{self.kind}-{digest([_IDENTIFIER.sub('#', part) for part in (self.tool, text)], 12)}"

    @property
    def statement(self) -> str:
        """What a yes affirms."""
        return WORDING[self.kind].format(self.tool)


class CannotTell(Undecidable):
    """The verdict hangs on the answers to these questions."""

    def __init__(self, *questions: Question) -> None:
        first = questions[0]
        where = f" at step {first.step}" if first.step else ""
        super().__init__(f"cannot tell whether {first.statement}{where}: {show(first.text, 200)}")
        self.questions = questions


_answers: ContextVar[Mapping[str, bool]] = ContextVar("answers")


@contextmanager
def answering(answers: Mapping[str, bool]) -> Iterator[None]:
    """Within this, these answers are known too, by their questions' ids."""
    token = _answers.set({**_answers.get({}), **answers})
    try:
        yield
    finally:
        _answers.reset(token)


def known(reading: bool | None, question: Question) -> bool | None:
    """Code's reading or, where it has none, the answer that was given, if any."""
    if reading is None and (answers := _answers.get(None)):
        return answers.get(question.id)
    return reading


def decide(reading: bool | None, question: Question) -> bool:
    """As `known`, but raises `CannotTell` where there is no answer."""
    if (answer := known(reading, question)) is None:
        raise CannotTell(question)
    return answer
