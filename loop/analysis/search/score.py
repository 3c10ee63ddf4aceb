"""One function says how well a check explains a note: a weighted sum of a few features.

Four are about what the note says, and the rest about the circumstances. No circumstances make up for a note that says
something else: the first four have a bar of their own. `benchmarks/fit_search.py` chooses the weights.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from judges.values import leaves
from loop.analysis.observation import Observation
from loop.analysis.search import pool
from loop.analysis.search.candidate import Match, spoken
from loop.analysis.search.complaints import AKIN
from loop.analysis.search.corpus import Corpus, error_gist
from loop.analysis.search.reading import Reading
from loop.common.progress import Progress
from loop.proof.features import CIRCUMSTANCES, SAYS

RAREST = 0.02
"""A few hundred runs cannot tell a smaller chance from this."""
PARTLY_FORETOLD, REFUSED = 0.5, ("refused", "invalid")
"""From here on, a note that only calls the call illegal makes the rule's complaint."""
NEARLY = 0.75
"""Two notes whose likeliest rule on records is the same, and short of a draft by less than this, were right seven
times in eight, however unlike their words."""
OTHERWISE = -2.5
"""At odds of twelve to one that a note is on tone or judgement, no name in it makes it mean a rule."""
HINTED = -3
"""The score from which a note that is too terse for a draft of its own still lends its support to others."""


@dataclass(frozen=True)
class Weights:
    of: dict[str, float]
    """By feature. They are logs of odds against "no check says this", once `start` is added."""
    start: float
    bar: float
    """What the features in `SAYS` have to reach by themselves."""

    def says(self, match: Match) -> float:
        return sum(self.of[name] * match.features[name] for name in SAYS)

    def total(self, match: Match) -> float:
        return self.start + sum(weight * match.features[name] for name, weight in self.of.items())

    def accepts(self, match: Match) -> bool:
        is_said = self.says(match) >= self.bar and match.features["complaint"] > OTHERWISE
        return is_said and self.total(match) > 0

    def points(self, match: Match) -> dict[str, float]:
        return {name: round(weight * match.features[name], 1) for name, weight in self.of.items()}


def _weights(*of: float, start: float, bar: float) -> Weights:
    return Weights(dict(zip([*SAYS, *CIRCUMSTANCES], of, strict=True)), start, bar)


BY_MEANING = _weights(
    1.8, 0.8, 0.81, 2.45, 2.72, -0.67, 0.72, 1.31, -1.66, -1.55, -0.4, start=-2.27, bar=-0.5
)
"""As fitted."""
BY_WORDS = _weights(1.8, 0.8, 0.81, 1.82, 2.24, -0.49, 0.75, 0.79, -1.67, -1.72, -0.4, start=-1.94, bar=0.09)


def matches(corpus: Corpus, readings: Sequence[Reading], progress: Progress) -> list[Match]:
    """With every feature but `echo`, which depends on the weights."""
    found, reading_of = pool.matches(corpus, readings, progress), {r.seen: r for r in readings}
    for reading in readings[:1]:  # in batches
        reading.likeness.vectors([match.candidate.says for match in found])
    breaking = {(match.seen, match.candidate.key) for match in found}
    for match in found:
        reading, candidate = reading_of[match.seen], match.candidate
        tool = match.call.name if match.call else ""
        refusal = [error_gist(match.call)] if match.call and match.foretells >= pool.FORETOLD else []
        sure = reading.sure_peers
        missed = sum(alike for peer, alike in sure.items() if (peer, candidate.key) not in breaking)
        missed *= all(literal[0].isdigit() for literal in reading.given(candidate))  # each may quote its own
        parts = [str(v) for path, v in leaves(candidate.fields) if not path.endswith(("if_unseen", "says"))]
        sorts = [candidate.complaint, *REFUSED * (match.foretells >= PARTLY_FORETOLD)]
        sorts += [sort for akin in AKIN if candidate.is_on_records and sorts[0] in akin for sort in akin]
        match.features = {
            "names": reading.names(candidate, tool),  # a word of the tool's name is in any note about it
            "quotes": reading.quotes(candidate),
            "complaint": reading.complaint(*sorts),
            "meaning": reading.meaning([candidate.says, *refusal], [spoken(tool), *reading.given(candidate)]),
            "missed": missed / max(1, sum(sure.values())),
            "rarity": -math.log(max(match.chance, RAREST)),
            "refusal": match.foretells,
            "ignored": max(0, 2 * candidate.ignored - 1) ** 2,  # an even chance says nothing
            "distance": math.log1p(match.distance),
            "parts": math.log(sum(len(part.split()) ** 0.5 for part in parts)),
        }
        alike = [peer.said for peer in reading.peers if (peer, candidate.key) in breaking]
        is_worded = match.features["names"] or match.features["quotes"] or reading.own_sort in sorts
        match.is_idle = not (is_worded or reading.is_about([candidate.says, *refusal, *alike]))
    return found


def add_echoes(matches: Sequence[Match], readings: Sequence[Reading], weights: Weights) -> None:
    """Each note shares one vote among its checks, by their scores. A check's echo is its votes from like notes.

    So three terse notes on one mistake can say together what none says alone.
    """
    votes: dict[Observation, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for match in matches:
        match.features["echo"] = 0
        votes[match.seen][match.candidate.key] += math.exp(weights.total(match)) * match.is_founded
    whole = {seen: math.exp(HINTED) + sum(own.values()) for seen, own in votes.items()}
    peers = {reading.seen: reading.peers for reading in readings}
    for match in matches:
        alike, key = peers[match.seen], match.candidate.key
        shares = (alike[peer] * votes[peer][key] / whole[peer] for peer in alike if peer in whole)
        match.features["echo"] = math.log1p(sum(shares))
    best = {
        m.seen: m for m in sorted(matches, key=weights.total) if m.is_founded and m.candidate.is_on_records
    }
    nearly = [m for m in best.values() if weights.total(m) > -NEARLY and weights.says(m) >= weights.bar]
    runs = Counter(key for key, _ in {(m.candidate.key, m.seen.note.trace_id) for m in nearly})
    for match in nearly:
        match.features["echo"] += NEARLY / weights.of["echo"] * (runs[match.candidate.key] > 1)
