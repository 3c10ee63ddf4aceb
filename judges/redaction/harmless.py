"""What is known to be no one's own, though it may look so."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol, TypeAlias

from judges.redaction.words import CASED, CASELESS, COMMON, KEPT, QUANTITIES, THINGS
from judges.transcript import Data
from judges.values import leaves, name_words


class Ruled(Protocol):
    rubric: str | None

    def every_check(self) -> Sequence[Data]: ...


Wording: TypeAlias = Ruled | Sequence[Data | str]
"""A rule, or its checks and its rubric."""

REMEMBERED = 4096
"""Texts whose reading is kept, since a run is read again for each title, example and case that comes from it."""
TERM = re.compile(rf"[{CASED}]+|[{CASELESS}]+|\d+")
_PLAIN_WORD = re.compile(rf"(?<![^\s(])[{CASED}]+(?=[\s,;:!?)]|\.(?:\s|$)|$)")
_LONG_NUMBER = re.compile(r"\d{4,}")
_NEAR = 40
"""Characters on each side of a number that may say what it counts."""
_COUNTED = re.compile(
    rf"(?i)(?:(?<![a-z])(?:{'|'.join(sorted(THINGS | QUANTITIES - {'at', 'date'}))})s?"
    r"(?:[ _]?(?:id|number|no|号))?(?: is| of)?[\s:：#\"是为]{0,4}(?-i:[A-Z-]{0,5})"
    r"|\b(?:INV|ORD)-|[$€£¥₩₹] ?)(\d{4,})"
    r"|(?<!ending )(?<!ends )\b(?:in|since|until|year) (1[0-8]\d\d)\b"
    r"|(?<!\d)(\d{4,}) ?(?:[€元円원₽]|(?:usd|eur|dollars?|euros?|yen|bytes|ms|km|miles|points|tokens)\b)"
)
_PLACE = r"(?:(?:San|Santa|Los|Las|New|Fort|St\.?) )?[A-Z][a-z]+(?![a-z'’]| (?!City|Int|Air)[A-Z][a-z])"
_TOWN = re.compile(rf"\bfrom ({_PLACE}) to ({_PLACE})|\b(?:in|(?:flight|fly|trip)\w* to) ({_PLACE})")


class Harmless:
    """Words, in lower case, and numbers. They excuse only what has nothing against it but its looks."""

    def __init__(self, rule: Wording = ()) -> None:
        self.terms: set[str] = set(KEPT)
        self.fields: set[str] = set()
        """Those whose values the rule compares."""
        self.topics: set[str] = set()
        """The words of the rule and of the agent's instructions. A field that they name has a meaning for it."""
        parts: Sequence[Data | str] = (
            rule if isinstance(rule, Sequence) else [*rule.every_check(), rule.rubric or ""]
        )
        for part in parts:
            for path, value in leaves(part if isinstance(part, str) else part.plain()):
                self.teach(str(value))
                if path.rpartition(".")[2] == "field":
                    self.fields.update(name_words(str(value))[-1:])

    def __contains__(self, term: str) -> bool:
        return (term := term.lower()) in self.terms or term in COMMON or term.removesuffix("s") in self.terms

    def add(self, text: str) -> None:
        self.terms.update(TERM.findall(text.lower()))

    def teach(self, text: str) -> None:
        self.add(text)
        self.topics.update(name_words(text))


@lru_cache(maxsize=REMEMBERED)
def harmless_in(text: str, spells_well: bool) -> frozenset[str]:
    """Amounts, the numbers of things, towns and, unless a person typed it, lower-case words."""
    terms = TERM.findall(" ".join(" ".join(groups) for groups in _TOWN.findall(text)).lower())
    for number in _LONG_NUMBER.finditer(text):
        near = _COUNTED.findall(text, max(0, number.start() - _NEAR), number.end() + _NEAR)
        terms += (found for groups in near for found in groups if found == number[0])
    return frozenset([*terms, *filter(str.islower, _PLAIN_WORD.findall(text) if spells_well else ())])
