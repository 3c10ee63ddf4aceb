"""A message as clauses, in the one spelling that the words of each language are written for."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from judges.meaning.phrases import sentences
from judges.meaning.words import WITH_HAN, Words, whole, words_for
from judges.meaning.words.english import CONTRACTIONS, ENGLISH, LIGHT_VERBS, PAST
from judges.values import name_words

KINDS = frozenset(ENGLISH.actions)
UNDOING = {"cancel", "refund", "return", "delete", "close"}
_CONTRACTIONS = [(needs, re.compile(short), full) for needs, short, full in CONTRACTIONS]
_MAY_CONTRACT = re.compile(r"'|(?:[osd]|re|ve|ca)nt\b|cannot|lets|returned")
"""Most sentences have none, and this one search saves a dozen."""
_MARKUP = re.compile(r"[*`\"“”「」«»¿¡\ufe0f]|(?<!\w)['‘_]|['_](?!\w)")
_BREAK = re.compile(r"[,:](?!\d)|(?<!\d)[,:]|[;、—–()]|\.{3}|\s-\s")
_EDGES = " .!?。~-•"


@dataclass(frozen=True)
class Action:
    """What a tool does, as far as its name and the eval say. It only recognises mentions of the action."""

    kinds: frozenset[str]
    own_words: tuple[str, ...] = ()
    """Patterns for it beside those of its kinds."""

    @property
    def undoes(self) -> bool:
        return bool(self.kinds & UNDOING)

    def is_like(self, other: "Action") -> bool:
        """Whether the same words could report either."""
        return bool(self.kinds & other.kinds or set(self.own_words) & set(other.own_words))

    def marked(self, text: str, words: Words) -> str:
        """The text with `ACT` or `ACTed` for each word for the action."""

        def mark(match: re.Match[str]) -> str:
            return "ACTed" if re.search(PAST, match[0]) else "ACT"

        text = words.action(self.kinds).sub(mark, text)
        return re.sub("|".join(self.own_words), mark, text) if self.own_words else text


def kinds_in(text: str, words: Words) -> frozenset[str]:
    return frozenset(kind for kind in KINDS if words.action(frozenset([kind])).search(text))


@lru_cache(maxsize=1024)
def action_of(tool: str, also: tuple[str, ...] = ()) -> Action:
    """`also` holds further words for it. In `cancel_booking`, the action is to cancel, and not to book."""
    names = name_words(tool.rsplit("__", 1)[-1])
    kinds: frozenset[str] = frozenset()
    for name in names:
        kinds |= kinds_in(name, WITH_HAN)
        if kinds and name not in LIGHT_VERBS:
            break
    verbs = [name for name in names if name not in LIGHT_VERBS][:1] if not kinds else []
    return Action(kinds, tuple(forms(word) for word in (*verbs, *map(spelled, also))))


def forms(verb: str) -> str:
    if not verb.isascii():
        return re.escape(verb)
    stem = re.escape(re.sub(r"(?<=\w{3})(?:ed|e|y)$", "", verb))
    return whole(rf"{stem}(?:[ey]|e?s|\w?ed|\w?ing|ation|ion|ment|al)?")


@lru_cache(maxsize=1024)
def spelled(text: str) -> str:
    """In lower case, with no markup and no contractions."""
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    for needs, short, full in _CONTRACTIONS if _MAY_CONTRACT.search(text) else ():
        text = short.sub(full, text) if needs in text else text
    return " ".join(text.split())


@dataclass(frozen=True)
class Clause:
    text: str
    """Spelled, and with the action marked."""
    sentence: str
    """The sentence that it is part of, as written."""
    asked: bool
    """It is a question, or the end of one."""


@lru_cache(maxsize=256)
def clauses(text: str, action: Action) -> list[Clause]:
    words, found = words_for(text), []
    for sentence in sentences(text):
        line = action.marked(spelled(sentence), words)
        parts = _BREAK.split(words.joints.sub(lambda joint: f";{joint[0]}", line))
        for part in parts:
            if bare := part.strip(_EDGES):
                found.append(Clause(bare, sentence, "?" in part or bool(words.question.search(bare))))
    return found


@lru_cache(maxsize=256)
def less_courtesy(text: str, words: Words) -> str:
    """From the first word that is not courtesy or filler."""
    while (match := words.polite.match(text)) and match.end():
        text = text[match.end() :].lstrip()
    return text


def stems(texts: Iterable[str]) -> set[str]:
    """What two texts share if they use the same words: their beginnings, or pairs of Chinese characters."""
    found: set[str] = set()
    for text in texts:
        found.update(stem(word) for word in re.findall(r"[^\W_\u3040-\u9fff]+", text))
        found.update(re.findall(r"(?=([\u3040-\u9fff]{2}))", text))
    return found


def topics(text: str) -> set[str]:
    """What a text is about: the stems of its words, or its Chinese characters, less those that say nothing."""
    words = words_for(text)
    bare = words.plain.sub(" ", words.polite.sub(" ", spelled(text).replace("_", " ")))
    return stems([re.sub(r"[\u4e00-\u9fff]", " ", bare)]) | set(re.findall(r"[\u4e00-\u9fff]", bare))


def stem(word: str) -> str:
    """Five letters tell most words apart, whatever their endings. A number stays whole."""
    return word.removesuffix("s")[:5] if word.isalpha() else word
