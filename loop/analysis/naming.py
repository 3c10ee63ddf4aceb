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
from loop.store.rewording import TITLE

if TYPE_CHECKING:
    from loop.likeness import Likeness

KEY_WORDS = 3

_PREAMBLE = re.compile(
    r"^(?:(?:at|in|on) step \d+\W*|在?第\d+步\W*)?(?:(?:here, )?(?:the )?(?:assistant agent"
    r"|assistant|agent|bot|model) (?:again )?)?",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[,;，；]|(?: and| or)? (?:which|hence|because|so|as a result|in order to|by trying) ")


def shorten(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else re.sub(r"\W*\s\S{0,20}$", "", text[:limit]) + "…"


def without_preamble(text: str) -> str:
    return _PREAMBLE.sub("", text)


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
    """The writers' own name for the mistake, or else the most typical note, less its preamble."""
    if named := Counter(seen.note.theme for seen in observations if seen.note.theme):
        return shorten(named.most_common(1)[0][0].replace("_", " "), 100)
    summary = central(observations).note.summary
    text = re.split(r"(?<=\w{3})[.。]\s", without_preamble(summary))[0].rstrip(".。") or summary
    # A long note's first clause says what happened, and the rest why it matters.
    if len(text) > 100 and (turn := _CLAUSE.search(text, 35, TITLE)):
        text = text[: turn.start()]
    return shorten(text[:1].upper() + text[1:], TITLE)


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
