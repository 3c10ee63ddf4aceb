"""A check that might be what a note means, with the words by which a note would say so."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from judges.checks import Check, parse_check
from judges.transcript import Call
from judges.values import name_words
from judges.verdict import Breach
from loop.analysis.observation import Observation
from loop.analysis.search.corpus import Corpus, key_of
from loop.analysis.search.literals import numbers_in, tokens

OF_WORDS = ("wording", "opening")
"""The sorts of complaint about a reply's very words."""
EVERYDAY, PLAINLY = 0.35, 2.5
"""A rule that other runs break this often is at many notes by chance. A note has to name it, or make its complaint at
odds of twelve to one."""
HINT = 1
"""Under odds of about three to one, a note does not make a rule's complaint."""
USUAL = 0.5
"""What this share of runs does takes more than a note to ban."""
DESCRIBED = 0.18
"""The `meaning` from which a note speaks of this very error or mark."""
FOLLOWING = 0.3
"""The echo at which a note may mean a word, path or limit that only like notes give."""
AGREED = 0.5
"""The echo from one other note that is much alike and leaves no doubt."""
HEEDING = 0.4
"""An agent that knows a rule breaks it at most this often, against one that chooses blindly."""


@dataclass(frozen=True)
class Candidate:
    written: str
    """The check as JSON. Most candidates are proposed many times, and each is parsed once."""
    complaint: str
    """The sort of mistake: a key of `COMPLAINTS`."""
    says: str
    """The breach in plain words, with the check's own names and values."""
    names: tuple[str, ...] = ()
    """The fields, values and other tools that it is about, which a note may inflect."""
    quotes: tuple[str, ...] = ()
    """The limits, commands, paths and phrases that it is about, which a note would give to the letter."""
    ignored: float = 0
    """For a rule on which values are allowed: the chance that the agent takes no notice of them."""

    @cached_property
    def fields(self) -> dict[str, Any]:
        return dict(json.loads(self.written))

    @cached_property
    def bare(self) -> str:
        """`written` less the words for a pattern, which make the rule neither longer nor nearer to a note."""
        return json.dumps(
            json.loads(self.written, object_pairs_hook=lambda pairs: {k: v for k, v in pairs if k != "says"})
        )

    @cached_property
    def check(self) -> Check:
        return parse_check(self.fields)

    @property
    def is_on_records(self) -> bool:
        """It is about the calls to a tool and their records, and not about text."""
        return isinstance(self.fields.get("tool"), str | list)

    @property
    def has_limit(self) -> bool:
        return any(quote[:1].isdigit() for quote in self.quotes)

    def changed(self, *names: str, **fields: Any) -> "Candidate":
        return replace(self, written=json.dumps(self.fields | fields), names=(*self.names, *names))

    @cached_property
    def key(self) -> str:
        return key_of(self.check)


@dataclass
class Match:
    """A candidate that breaks at or near a note."""

    seen: Observation
    candidate: Candidate
    breach: Breach
    call: Call | None
    """The one that breaks it."""
    distance: int
    chance: float
    """How often it breaks where nobody left a note."""
    foretells: float
    """From 0 to 1: how well its breaches coincide with the refusal that the call met."""
    features: dict[str, float] = field(default_factory=dict)
    is_idle: bool = False
    """The note is like neither the check nor the other notes at which that breaks: "see me later"."""

    @property
    def is_named(self) -> bool:
        """The note gives a whole name or literal of the check."""
        return self.features["names"] + self.features["quotes"] >= 1

    @property
    def is_spelled_out(self) -> bool:
        """The note names the rule, and makes its sort of complaint or has like notes that do."""
        is_whole = self.features["names"] >= 1 or not self.candidate.names  # a limit is not its unit
        is_meant = self.features["complaint"] > 0 or self.features["echo"] > AGREED
        return self.is_named and is_whole and is_meant and self.chance < USUAL

    @property
    def is_borrowed(self) -> bool:
        """Only like notes and the circumstances speak for it."""
        own = self.features["names"] or self.features["quotes"] or self.foretells
        return not own and self.features["complaint"] < HINT

    @property
    def is_a_chance_word(self) -> bool:
        """The note has a word of the reply, as most do, and neither quotes it nor complains of wording."""
        candidate = self.candidate
        return candidate.complaint in OF_WORDS and not candidate.quotes and self.features["complaint"] <= 0

    @property
    def is_possible(self) -> bool:
        """It may follow like notes, unless it has a limit of its own, or a flag that the call does not have."""
        follows = self.features["echo"] > FOLLOWING and not self.is_idle
        return self.is_founded or (follows and not self._gives_another())

    def _gives_another(self) -> bool:
        if self.candidate.has_limit and numbers_in(self.seen.text):
            return True
        flags = {token for token in tokens(self.seen.text) if re.fullmatch(r"--?[A-Za-z][\w-]*", token)}
        return bool(self.call and flags and not any(flag in str(self.call.arguments) for flag in flags))

    @property
    def is_founded(self) -> bool:
        """Every step has some rare word, path or size. Such a rule has to come from a note, and not from the step."""
        candidate = self.candidate
        if self.is_idle:
            return False
        if candidate.complaint == "erred" or (
            candidate.complaint in ("format", "touched") and not candidate.quotes
        ):
            return self.is_named or self.features["meaning"] >= DESCRIBED
        if self.chance > EVERYDAY and not self.is_named and self.features["complaint"] < PLAINLY:
            return False
        if candidate.has_limit:
            return self.features["quotes"] > 0
        return self.is_named or not (candidate.quotes or candidate.complaint in OF_WORDS)


def propose(
    fields: dict[str, Any],
    complaint: str,
    says: str,
    *names: str,
    quotes: Iterable[object] = (),
    ignored: float = 0,
) -> Candidate:
    return Candidate(json.dumps(fields), complaint, says, names, tuple(map(str, quotes)), ignored)


def ignoring(corpus: Corpus, rule: dict[str, Any], share: float) -> float:
    """The chance that the agent takes no notice of a rule which a blind choice would break this `share` of the time.

    It acts on closed accounts far less often than it meets them, and on northern ones just as often.
    """
    behaviour = corpus.behaviour(parse_check(rule))
    share = min(share, 1 - HEEDING)
    odds = HEEDING ** len(behaviour.broken) * ((1 - share * HEEDING) / (1 - share)) ** min(
        behaviour.kept, 200
    )
    return round(float(1 / (1 + odds)), 2)


def spoken(*names: object) -> str:
    """Names as words: `refundInvoice` is "refund invoice"."""
    return " or ".join(" ".join(name_words(str(name))) for name in names)
