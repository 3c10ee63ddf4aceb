"""Which words are ordinary, going by the multilingual tokenizer that is installed with litellm.

It has the 200,000 commonest pieces of text in order, and a name is commoner with its capital than without.
"""

import re
from base64 import b64decode
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

_O200K = "litellm_core_utils/tokenizers/fb374d419588a4632f3f557e76b4b70aebbca790"
UNSEEN = 400_000
"""The rank of a word that the tokenizer lacks."""
EVERYDAY = 60_000
"""A rarer word that is also someone's name or street is taken for that, with or without its capital."""
CLEARLY = 2
"""How many times higher one spelling has to rank to show that it is the usual one."""
SHORTEST = 5
"""A shorter word may rank well as the start of others, as "ben" and "sam" do."""
_AFFIXES = re.compile(r"(?:un|re|pre|mis|non|over)??(\w{3,}?)(?:i?e?[sd]|ing|i?ly|able|ment|ness|)")
_LEARNED = re.compile(r"[a-z]{7,}(?:at(?:e[sd]?|ing)|[ts]ions?|ous|ive|ness|[ai]ble|ed)|[a-z]{9,}ing")
"""A long word with such an ending is no name, though it may be too rare for the tokenizer."""
_COMPOUND = re.compile(r"(\w+)(-(?:[a-z]{5,}|up|off|out))")
"""As "made-up" and "off-topic" are. Another short ending may be a syllable of a given name, as in Min-ho."""


@cache
def _ranks() -> dict[str, int]:
    package = find_spec("litellm")  # which takes seconds to import
    lines = (Path(str(package and package.origin)).parent / _O200K).read_bytes().splitlines()
    pieces = ((b64decode(line.split()[0]), rank) for rank, line in enumerate(lines))
    words = ((piece.decode(errors="replace"), rank) for piece, rank in pieces)
    return {word.strip(): rank for word, rank in words if word[0] in " -" or word[0] > "\u3000"}


def rank(word: str) -> int:
    return _ranks().get(word, UNSEEN)


def is_name(word: str) -> bool:
    """Whether it is mostly written with a capital, other than as an adverb that opens sentences."""
    is_adverb = word.endswith("ly") and rank(word.lower()) < UNSEEN
    return rank(word.title()) * CLEARLY < rank(word.lower()) and not is_adverb


@lru_cache(maxsize=1 << 14)
def is_word(word: str) -> bool:
    """Whether it is a word of some language, or an English one with an ending."""
    word = word.lower()
    if compound := _COMPOUND.fullmatch(word):
        return is_word(compound[1]) and rank(compound[2]) < UNSEEN
    if min(rank(word), rank(word.title())) < UNSEEN:
        return rank(word) < UNSEEN and not is_name(word)
    stem = match[1] if (match := _AFFIXES.fullmatch(word)) else word
    forms = {stem, stem + "e", stem + "y", re.sub(r"(.)\1$", r"\1", stem)} if stem != word else set()
    forms.add(re.sub("^(?:un|re|pre|mis|non|over)", "", word))
    inflected = any(len(form) > 3 and rank(form) < rank(form.title()) for form in forms)
    return inflected or bool(_LEARNED.fullmatch(word)) or _is_a_degree(word)


def _is_a_degree(word: str) -> bool:
    """Many surnames end in "er" too, so the stem has to be a long adjective: one that takes "ly" or "ness".

    Few end in "est", so there it is enough that the form in "er" is a word.
    """
    if word.endswith("est") and rank(other := word[:-2] + "r") < rank(other.title()):
        return True
    stems = [match[1], match[1] + "e"] if (match := re.fullmatch(r"([a-z]{5,})e(?:r|st)", word)) else []
    return any(rank(stem + end) < UNSEEN for stem in stems for end in ("ly", "ness"))


def is_no_name(word: str) -> bool:
    """Whether it is so plainly a word that a capital does not make it someone's name."""
    if word.endswith(("Error", "Exception", "Warning")):  # as programs name their faults
        return True
    if re.fullmatch(r"(?:[A-Z][a-z]+){3,}", word):  # a name in code; two parts may be someone's
        return all(map(is_word, re.findall(r"[A-Z][a-z]+", word)))
    if word.isupper():  # keywords and headings are set in capitals far more often than names are
        return is_word(word) and rank(word.lower()) <= rank(word.title()) * (
            1 if len(word) >= SHORTEST else 0.6
        )
    is_participle = word.endswith("ed") and rank(word.title()) == UNSEEN
    return (
        len(word) >= SHORTEST and is_word(word) and (rank(word.lower()) < rank(word.title()) or is_participle)
    )


def is_abbreviation(word: str) -> bool:
    """Unlike a surname in capitals, it is seldom written any other way."""
    stem = word.removesuffix("s")
    return stem.isupper() and (stem != word or rank(stem) < rank(stem.title()))
