"""What a note says of a candidate: by its words, by its sort of complaint and by its meaning."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judges.meaning import phrases
from loop.analysis.clustering import Group, margins
from loop.analysis.observation import Observation
from loop.analysis.remarks import REMARKS
from loop.analysis.search import complaints
from loop.analysis.search.candidate import OF_WORDS, Candidate
from loop.analysis.search.literals import gives, quoted_in
from loop.analysis.words import is_among, terms
from loop.likeness import Likeness

MAX_SENTENCES = 4
MAX_PEERS = 8
HARDLY, SURELY = -0.3, 0.2
"""The margins, against what it takes to be one theme, from which two notes may be on one mistake, and surely are."""
SURE_PEER = 0.5
"""A note that is less alike than this is not expected to break the same rule."""
LEAST_CHANCE = 0.01
"""Of a sort of complaint. The examples are too few to rule one out more firmly."""
ENOUGH = 2
"""Names; of words given to the letter, one more. Further ones say nothing more."""
UNLIKE = -0.1
"""A short note is often nearer to its subject than to a whole breach, so a greater gap says no more."""


@dataclass
class Reading:
    seen: Observation
    likeness: Likeness
    parts: list[str]
    """The complaint, and its first sentences by themselves, since the encoder blurs a long text."""
    sorts: dict[str, float]
    own_sort: str
    """The likeliest by its own words. `sorts` also takes in those of like notes."""
    peers: dict[Observation, float]
    """The like notes on other runs, the nearest first, each with the chance that it is on the same mistake."""

    @property
    def sure_peers(self) -> dict[Observation, float]:
        return {peer: alike for peer, alike in self.peers.items() if alike >= SURE_PEER}

    def chance(self, *sorts: str) -> float:
        """That it is of one of these sorts."""
        return sum(self.sorts[sort] for sort in dict.fromkeys(sorts))

    def complaint(self, *sorts: str) -> float:
        """The log of the odds of these sorts, against those that no check states."""
        own, unstated = self.chance(*sorts), self.chance(*complaints.UNSTATED)
        return math.log((own + LEAST_CHANCE) / (unstated + LEAST_CHANCE))

    def names(self, candidate: Candidate, usual: str = "") -> float:
        """Each counts by the square of the share of its words that the note has, the `usual` ones aside."""
        said = self.seen.terms
        if candidate.complaint in OF_WORDS:  # a word of a quoted phrase is not the phrase
            longer = [re.escape(phrase) for phrase in quoted_in(self.seen.text) if " " in phrase]
            said = frozenset(terms(re.sub("|".join(longer).replace(r"\ ", "[ -]"), "", self.seen.text)))
        names = [wanted for name in set(candidate.names) if (wanted := set(terms(name)) - set(terms(usual)))]
        return min(ENOUGH, sum((sum(is_among(term, said) for term in n) / len(n)) ** 2 for n in names))

    def given(self, candidate: Candidate) -> list[str]:
        return [literal for literal in candidate.quotes if gives(self.seen.text, literal)]

    def quotes(self, candidate: Candidate) -> float:
        given = self.given(candidate)
        if all(re.fullmatch(r"\d", literal) for literal in given) and not self.names(candidate):
            return 0  # a small number is seldom a limit, unless the note says of what
        if candidate.complaint in OF_WORDS:  # any note may quote a reply, and at any length
            return bool(given)
        return min(ENOUGH + 1, sum(len(literal.split()) for literal in given))

    @cached_property
    def _idle(self) -> float:
        return float(self.likeness.between(self.parts[:1], REMARKS).max())

    def is_about(self, texts: list[str]) -> bool:
        """It is nearer to one of these than to any remark that says nothing. All short texts are somewhat alike."""
        return bool(self.likeness.lacking or self.likeness.between(self.parts, texts).max() > self._idle)

    def meaning(self, breach: list[str], subjects: list[str]) -> float:
        """How much nearer some part of it is to the breach than to a subject of it, or to a vague complaint."""
        others = [*complaints.VAGUE, *(text for text in subjects if text and not text[0].isdigit())]
        near, other = (self.likeness.between(self.parts, texts).max(axis=1) for texts in (breach, others))
        return max(UNLIKE, float((near - other).max()))


def read(observations: Sequence[Observation], likeness: Likeness) -> list[Reading]:
    if not observations:
        return []
    parts = [list(dict.fromkeys([s.said, *phrases.sentences(s.text)[:MAX_SENTENCES]])) for s in observations]
    likeness.vectors([part for own in parts for part in own])  # in batches
    sorts = np.array([complaints.chances(likeness, own).mean(axis=0) for own in parts])
    alike = (margins([Group([seen]) for seen in observations], likeness) - HARDLY) / (SURELY - HARDLY)
    runs = np.array([seen.note.trace_id for seen in observations])
    found = []
    for n, seen in enumerate(observations):
        row = alike[n].clip(0, 1) * (runs != runs[n])  # two notes on one run are one piece of evidence
        nearest = [other for other in np.argsort(-row, kind="stable")[:MAX_PEERS] if row[other]]
        shares = row[nearest] ** 2  # all together, like notes say no more of its sort than its own words do
        pooled = sorts[n] + shares @ sorts[nearest] / max(1, shares.sum())
        chances = dict(zip(complaints.sorts(), (pooled / pooled.sum()).tolist(), strict=True))
        peers = {observations[other]: float(row[other]) for other in nearest}
        own = complaints.sorts()[sorts[n].argmax()]
        found.append(Reading(seen, likeness, parts[n], chances, own, peers))
    return found
