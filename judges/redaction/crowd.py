"""What recurs across the runs of many different people, as a status or a product does, is no one's own."""

import re
import threading
from collections.abc import Iterable
from functools import cached_property

from judges.redaction.particulars import Particulars
from judges.transcript import Transcript

FEWEST_PEOPLE = 5
"""Fewer may be a family, or the few made-up customers of a test."""
LEAST_SHARE = 0.04
"""Of all runs. The commonest first names and surnames stay under it."""
SAMPLED = 6
"""Runs that are read first. Unless two of them say whose they are, nothing counts as shared."""


class Crowd:
    def __init__(self, transcripts: Iterable[Transcript]) -> None:
        self._runs = list(transcripts)
        self._people: dict[int, Particulars] = {}
        self._shared: dict[str, bool] = {}
        self._lock = threading.Lock()

    @cached_property
    def _texts(self) -> list[str]:
        return ["\n".join(step.text for step in run.steps) for run in self._runs]

    @cached_property
    def _has_people(self) -> bool:
        """Reading every run is slow, and in vain where they seldom say whose they are, as a coding agent's do."""
        sample = range(0, len(self._runs), -(-len(self._runs) // SAMPLED))
        self._people.update({n: Particulars(self._runs[n]) for n in sample})
        return sum(bool(self._people[n].identity()) for n in sample) > 1

    def shares(self, phrase: str) -> bool:
        with self._lock:  # or each thread would read every run for itself
            if phrase not in self._shared:
                self._shared[phrase] = self._recurs(phrase)
        return self._shared[phrase]

    def _recurs(self, phrase: str) -> bool:
        """Two runs are of different people if both say whose they are, and share none of it."""
        if len(self._runs) < FEWEST_PEOPLE or not self._has_people:
            return False
        whole = re.compile(rf"{re.escape(phrase)}(?![a-z\d])")
        holding = [n for n, text in enumerate(self._texts) if phrase in text and whole.search(text)]
        if len(holding) < max(FEWEST_PEOPLE, LEAST_SHARE * len(self._runs)):
            return False
        met: set[str] = set()
        people = 0
        for n in holding:
            if n not in self._people:
                self._people[n] = Particulars(self._runs[n])
            if self._people[n].names.intersection(phrase.lower().split()):
                return False
            own = self._people[n].identity()
            people += bool(own) and met.isdisjoint(own)
            met |= own
            if people == FEWEST_PEOPLE:
                return True
        return False
