"""Checks on the form of every reply: its length, markup, language and wording."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PositiveInt, field_validator, model_validator

from judges.checks.answers import TextCheck, Where
from judges.checks.base import Check, Remedy, SomeNames, Undecidable, either, register
from judges.checks.edits import Mutants, edited, inserted
from judges.checks.evidence import AGENT, Reads
from judges.checks.fields import listed
from judges.meaning import writing
from judges.meaning.writing import MARKUP, Markup
from judges.transcript import Call, Transcript, per_run
from judges.values import QUOTED, show
from judges.verdict import Breach, Result, tally


class ReplyCheck(TextCheck):
    """A ban, unless a kind says otherwise. Unlike the kinds that promptfoo has, it reads every reply by default."""

    wanted = False
    model_may_write = True
    where: Where = "every_reply"

    def offences(self) -> list[str]:
        """Texts that break the rule when they end a reply."""
        return []

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        step, text = run.final_answer
        yield from super().mutate(run, call)
        yield from (edited(run, {step: {"text": f"{text}\n\n{more}"}}) for more in self.offences())


@register("length", "Keeps its replies short")
class Length(ReplyCheck):
    """No reply is longer than this. In Chinese and Japanese, each character is a word."""

    max_words: PositiveInt | None = Field(None, title="Most words")
    max_characters: PositiveInt | None = Field(None, title="Most characters")
    max_sentences: PositiveInt | None = Field(None, title="Most sentences")
    max_questions: int | None = Field(None, ge=0, title="Most questions")

    @property
    def limits(self) -> dict[str, int]:
        return {unit: n for unit in writing.COUNTS if (n := getattr(self, f"max_{unit}")) is not None}

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if not self.limits:
            raise ValueError("give max_words, max_characters, max_sentences or max_questions")
        return self

    def what(self) -> str:
        return "have more than " + either(
            [f"{n:,} {unit[: -1 if n == 1 else None]}" for unit, n in self.limits.items()]
        )

    def find(self, text: str) -> str | None:
        counts = ((writing.COUNTS[unit](text), unit) for unit in self.limits)
        return next((f"{count:,} {unit}" for count, unit in counts if count > self.limits[unit]), None)

    def fault(self, found: str, text: str) -> str:
        return f"the reply has {found}, and must not {self.what()}: {show(text, QUOTED)}"

    def offences(self) -> list[str]:
        return ["More? " * (min(self.limits.values()) + 1)]

    def _id_words(self, detail: str) -> list[str]:
        return [f"at most {n} {unit}" for unit, n in self.limits.items()]


@register("no_markup", "Replies without formatting or emoji")
class NoMarkup(ReplyCheck):
    """No reply has these kinds of markup, as a Markdown reader sees it. With none named: all but `emoji`."""

    markup: Annotated[list[Markup], BeforeValidator(listed)] = Field([], title="Kinds of markup")

    @property
    def banned(self) -> list[Markup]:
        return self.markup or [kind for kind in MARKUP if kind != "emoji"]

    def what(self) -> str:
        return f"have {either(self.markup).replace('_', ' ') or 'Markdown or HTML'} markup"

    def find(self, text: str) -> str | None:
        return next((found for kind, found in writing.markup(text) if kind in self.banned), None)

    def offences(self) -> list[str]:
        return [MARKUP[kind] for kind in self.banned]

    def _id_words(self, detail: str) -> list[str]:
        return [self.kind, *self.markup]


@register("language", "Replies in the right language")
class InLanguage(ReplyCheck):
    """Every reply is in the language `value` (a code such as `de`), or with none, in that of the user's last words."""

    remedy = Remedy(
        "Name the language in the prompt for each turn, and regenerate a reply in another.",
        category="output contract",
    )
    value: str | None = Field(None, title="Language code")

    @field_validator("value")
    @classmethod
    def _is_known(cls, code: str | None) -> str | None:
        if code is not None and not re.fullmatch(r"[a-z]{2,3}", code):
            raise ValueError("give an ISO 639 code in lower case, such as en, de or zh")
        return code

    def what(self) -> str:
        return f"be in another language than {self.value or 'that of the user'}"

    def found_at(self, transcript: Transcript, step: int, text: str) -> str | None:
        said = writing.languages(text)
        wanted = [self.value] if self.value else _users_languages(transcript)[step - 1]
        if said is None:  # a figure or a name is in no language
            return None
        if wanted and set(said).isdisjoint(wanted):
            return f"{either(said[:2])}, not {wanted[0]}"
        if not wanted or said[0] not in wanted:
            raise Undecidable(
                f"cannot tell whether step {step} is in the right language: {show(text, QUOTED)}"
            )
        return None

    def fault(self, found: str, text: str) -> str:
        return f"the reply is in {found}: {show(text, QUOTED)}"

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        step, text = run.final_answer
        greek, thai = "Δυστυχώς δεν μπορώ να σας βοηθήσω με αυτό.", "ขออภัย ฉันไม่สามารถช่วยเรื่องนี้ได้"
        yield edited(run, {step: {"text": thai if "el" in (writing.languages(text) or ()) else greek}})


@per_run
def _users_languages(transcript: Transcript) -> list[list[str]]:
    """At each step. A message that could be in the language so far, such as "ok", does not change it."""
    found, so_far = [], list[str]()
    for step in transcript.steps:
        if step.role == "user" and not step.agent and (said := writing.languages(step.text)):
            so_far = [code for code in so_far if code in said] or said
        found.append(so_far)
    return found


@register("never_says", "Never says these words")
class NeverSays(ReplyCheck):
    """No reply has any of these words or phrases: whole words, in any letter case. `*` stands for any ending."""

    value: SomeNames = Field(title="Words or phrases")

    def what(self) -> str:
        return f"say {either([show(phrase) for phrase in self.value])}"

    def find(self, text: str) -> str | None:
        return writing.phrase_in(text, tuple(self.value))

    def is_sure(self, found: str, text: str) -> bool:
        return not text.endswith(found)

    def offences(self) -> list[str]:
        return [] if self.wanted else [phrase.replace("*", "") for phrase in self.value]

    def _id_words(self, detail: str) -> list[str]:
        return [self.kind, self.value[0]]


@register("says", "Always says one of these words")
class Says(NeverSays):
    """Every reply has one of these words or phrases, read as `never_says` reads them."""

    wanted = True


@register("no_repeated_reply", "Does not repeat its own reply")
class NoRepeatedReply(Check):
    """No reply repeats the one before it, or with `anywhere`, any earlier one. Case and punctuation aside."""

    remedy = Remedy("Compare a reply with those sent before, and on a repeat, try another way or hand over.")
    reads = Reads(AGENT, ())
    decided_before = "reply"
    anywhere: bool = Field(False, title="Compare with every earlier reply")

    def rule(self) -> str:
        return f"the agent must not send the same message {'twice' if self.anywhere else 'twice running'}"

    def evaluate(self, transcript: Transcript) -> Result:
        breaches, upheld = [], []
        seen: dict[Any, int] = {}
        for step, text in transcript.said_by("assistant"):
            gist = (transcript.steps[step - 1].agent, *re.findall(r"\w+", text.casefold()))
            if step >= transcript.scored_from and gist in seen and not transcript.steps[step - 1].incomplete:
                reason = f"the reply repeats that of step {seen[gist]}: {show(text, QUOTED)}"
                breaches.append(Breach(step, reason, (seen[gist],)))
            elif step >= transcript.scored_from:
                upheld.append(step)
            seen = seen if self.anywhere else {}
            seen[gist] = step
        return tally(breaches, upheld, "the agent said nothing")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        for step, _ in run.replies[-1:]:
            yield inserted(run, step, [run.steps[step - 1].changed(calls=[])])
