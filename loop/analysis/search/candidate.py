"""A check that might be what a note means, with the words by which a note would say so."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from judges.checks import Check, parse_check
from loop.analysis.cues import Cue
from loop.analysis.search.corpus import key_of
from loop.analysis.words import terms


@dataclass(frozen=True)
class Subject:
    """A name is mentioned by any one of its terms; a value only by most of them: "SD card" is not "credit card"."""

    terms: frozenset[str]
    is_name: bool

    def mentioned_in(self, said: frozenset[str]) -> bool:
        return len(self.terms & said) > (0 if self.is_name else len(self.terms) / 2)


def named(text: str) -> frozenset[str]:
    """For `propose`: the terms of a field's name."""
    return frozenset(terms(text))


@dataclass(frozen=True)
class Candidate:
    check: Check
    cost: float
    """How unlikely the check is before any note is read, as a log: the more like it could fit by chance, the higher."""
    cues: tuple[Cue, ...] = ()
    """How a note describes this kind of mistake."""
    subjects: tuple[Subject, ...] = ()
    """What it is about beyond the tool: a field, a value, another tool."""
    needs: Literal["cue", "subject", "both"] = "both"
    """What a note must have for the check to say what the note says."""
    structural: bool = False
    """Few such checks exist, so several notes on its breaches are evidence in any language."""
    symptom: bool = False

    @cached_property
    def key(self) -> str:
        return key_of(self.check)


def propose(
    fields: dict[str, Any],
    cost: float,
    cues: Iterable[Cue] = (),
    about: Iterable[str | frozenset[str]] = (),
    needs: Literal["cue", "subject", "both"] = "both",
    structural: bool = False,
) -> Candidate:
    """In `about`, text is a value and a set of terms is a name."""
    subjects = (
        Subject(named(part), False) if isinstance(part, str) else Subject(part, True) for part in about
    )
    kept = tuple(dict.fromkeys(subject for subject in subjects if subject.terms))
    return Candidate(parse_check(fields), cost, tuple(cues), kept, needs, structural)
