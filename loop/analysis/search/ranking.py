"""Which of the checks that fit a note hold up once the other notes are heard, and in what order."""

from collections import defaultdict

from loop.analysis.observation import Observation
from loop.analysis.search.evidence import Fit

Fits = dict[Observation, list[Fit]]

MARGIN = 2.5
"""A note backs a check only if it has no explanation that is this much better."""
WORDLESS_SURPRISE = 1.0
"""With no words to go by, the notes together must be this much less likely by chance than the check is."""


def rank(fits: Fits) -> Fits:
    """Best first, and a cause before any symptom. A note that nothing explains is left out."""
    backing = _Backing(fits)
    ranked = {
        seen: sorted(
            (f for f in found if backing.holds_up(seen, f)),
            key=lambda f: (f.candidate.symptom, -backing.total(seen, f), f.candidate.key),
        )
        for seen, found in fits.items()
    }
    # A note with no words for a check may follow only where a note that has them went itself.
    picked = {found[0].candidate.key for found in ranked.values() if found and found[0].means_it}
    ranked = {
        seen: [f for f in found if f.means_it or f.candidate.key in picked or not backing.has_words(f)]
        for seen, found in ranked.items()
    }

    def carried(seen: Observation, f: Fit) -> bool:
        """One note cannot carry a far-fetched check that many other runs break."""
        stay = (
            not ranked[other] or ranked[other][0].candidate.key == f.candidate.key
            for other in backing.others(seen, f)
        )
        return any(stay) or f.surprise >= min(f.candidate.cost - 0.8, 1 if f.spelled_out else 2.2)

    return {seen: kept for seen, found in ranked.items() if (kept := [f for f in found if carried(seen, f)])}


class _Backing:
    def __init__(self, fits: Fits) -> None:
        self._backers: dict[str, dict[Observation, Fit]] = defaultdict(dict)
        for seen, found in fits.items():
            best = max((f.net for f in found if f.means_it and not f.candidate.symptom), default=-9)
            for f in found:
                if f.may_mean_it and f.net >= best - MARGIN:
                    self._backers[f.candidate.key][seen] = f

    def others(self, seen: Observation, f: Fit) -> dict[Observation, Fit]:
        """The check's backers in other runs: two notes on one run are one piece of evidence."""
        backers = self._backers[f.candidate.key].items()
        return {other: g for other, g in backers if other.note.trace_id != seen.note.trace_id}

    def has_words(self, f: Fit) -> bool:
        return any(g.means_it for g in self._backers[f.candidate.key].values())

    def total(self, seen: Observation, f: Fit) -> float:
        """Each further backer counts for less, so that a broad check cannot win by numbers alone."""
        weights = {other.note.trace_id: max(g.weight, 0) for other, g in self.others(seen, f).items()}
        return f.net + sum(
            weight * 0.6**place for place, weight in enumerate(sorted(weights.values(), reverse=True), 1)
        )

    def holds_up(self, seen: Observation, f: Fit) -> bool:
        backers = self._backers[f.candidate.key]
        if seen not in backers or self.total(seen, f) < (0 if f.exact else 1):
            return False
        if f.means_it:
            return f.exact or not f.candidate.symptom
        same_run = (g for other, g in backers.items() if other.note.trace_id == seen.note.trace_id)
        if not f.exact and any(g.exact and g.means_it for g in same_run):
            return False  # another note is about this breach, so this one is about something else
        if self.has_words(f):
            return True
        sure = {
            other.note.trace_id: g.surprise for other, g in backers.items() if g.exact or other.step is None
        }
        unlikely = sum(sure.values()) - min(f.candidate.cost, 3) >= WORDLESS_SURPRISE
        return f.candidate.structural and len(sure) > 1 and unlikely
