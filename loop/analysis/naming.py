"""Titles and ids, written by code."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from judges.digests import digest
from judges.redaction import StandIns
from judges.values import name_words
from loop.analysis.observation import Observation
from loop.store.drafts import JUDGE
from loop.traces.notes.headlines import headline, shorten, without_preamble

if TYPE_CHECKING:
    from loop.likeness import Likeness

KEY_WORDS = 3


def central(observations: Sequence[Observation]) -> Observation:
    """Of the points in the script that most are written in, that with most words in common with the others."""
    scripts = {seen: _scripts(seen.said) for seen in observations}
    usual = Counter(scripts.values())
    words = {seen: set(name_words(without_preamble(seen.said))) for seen in observations}
    shared = Counter(word for own in words.values() for word in own)
    typical = {seen: sum(shared[word] - 1 for word in own) / (len(own) + 3) for seen, own in words.items()}
    return max(observations, key=lambda seen: (usual[scripts[seen]], typical[seen]))


def _scripts(text: str) -> frozenset[str]:
    """Other than Latin, in which any note may name a tool."""
    return frozenset(unicodedata.name(one, "").partition(" ")[0] for one in text if one.isalpha()) - {"LATIN"}


def gist(observations: Sequence[Observation]) -> str:
    """The writers' own name for the mistake, or else the most typical note's headline."""
    if named := Counter(seen.note.theme for seen in observations if seen.note.theme):
        return shorten(named.most_common(1)[0][0].replace("_", " "), 100)
    return headline(central(observations).note.summary)


def slug(text: str) -> str:
    return "-".join(name_words(text))[:70].strip("-") or "eval"


def judge_id(observations: Sequence[Observation], likeness: "Likeness", stand_ins: StandIns) -> str:
    """A judge's rule is what its points mean: their writers' name for it, or else the words that come nearest."""
    if any(seen.note.theme for seen in observations):
        return JUDGE + slug(stand_ins.text(gist(observations)))
    texts = [without_preamble(seen.said) for seen in observations]
    impersonal = set(name_words(stand_ins.text("\n".join(texts))))
    said = dict.fromkeys(word for text in texts for word in name_words(text))
    words = [word for word in said if word in impersonal and re.fullmatch("[a-z]{4,}", word)]
    if not words:
        return JUDGE + digest(texts, 6)
    nearest = likeness.between(words, texts).mean(axis=1).argsort(kind="stable")[-KEY_WORDS:]
    return JUDGE + slug(" ".join(words[index] for index in sorted(nearest)))
