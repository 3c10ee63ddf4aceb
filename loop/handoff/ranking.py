"""The arithmetic that orders the recommendations."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from statistics import fmean
from typing import NamedTuple

from loop.handoff.model import Score
from loop.store import Store, totals
from loop.views.themes import ThemeView

EXPLANATION = (
    "Score = frequency x severity x trend x cost. Frequency is the stored runs affected; reruns do not count. Severity "
    "is the highest that a note gives (low 1, medium 2, high 3, critical 4), or else 2, or 1 for findings alone (0.5 "
    "if nobody is known to be at fault). Trend is (newer + 2) / (older + 2) over the two halves of the stored runs, "
    "from 0.5 to 2; 1 where an approved eval's runs are not all known, and 2 for a mistake that has returned. "
    "Cost is those runs' mean tokens (or steps) over that of all runs, from 1 to 2."
)
_SEVERITY = {
    **{"low": 1, "minor": 1, "低": 1, "medium": 2, "moderate": 2, "中": 2},
    **{"high": 3, "major": 3, "高": 3, "critical": 4, "blocker": 4, "严重": 4},
}


class Size(NamedTuple):
    amount: int
    """Tokens, or steps if some run's tokens are unknown."""
    is_newer: bool


class Scale:
    """What a mistake's runs are measured against."""

    def __init__(self, store: Store) -> None:
        self._store, extent = store, totals.extent(store)
        self.runs, self.unmetered = extent.runs, extent.runs - extent.metered
        self._mean = float((extent.steps if self.unmetered else extent.tokens) or 0) / max(self.runs, 1)
        self._middle: datetime | None = None
        # Runs with no time of their own carry that of their import, and one import shows no trend.
        if extent.first and extent.last and extent.last - extent.first > timedelta(hours=1):
            middle, later = totals.start_of(store, (self.runs - 1) // 2)
            self._middle = middle if later >= self.runs / 4 else None

    def measure(self, trace_ids: Iterable[str]) -> dict[str, Size]:
        """Of those that are stored, and are no reruns."""
        return {
            name: Size(steps if self.unmetered else tokens or 0, bool(self._middle and start > self._middle))
            for name, start, steps, tokens in totals.sizes(self._store, trace_ids)
        }

    def score(
        self,
        runs: Collection[Size],
        frequency: int,
        partial: bool,
        severities: Sequence[str | None],
        view: ThemeView | None,
    ) -> Score:
        stated = [_SEVERITY[word] for text in severities if (word := (text or "").lower()) in _SEVERITY]
        cost = fmean(run.amount for run in runs) / self._mean if runs and self._mean else 1
        newer = sum(run.is_newer for run in runs)
        # The runs that a proof names are its oldest, so some of them show no trend.
        trend = (newer + 2) / (len(runs) - newer + 2) if self._middle and not partial else 1
        unstated = 2 if severities else 0.5 if view and view.theme.blame == "unknown" else 1
        return Score(
            frequency=frequency,
            severity=max(stated, default=unstated),
            trend=2 if view and view.status == "returned" else round(min(max(trend, 0.5), 2), 2),
            cost=round(min(max(cost, 1), 2), 2),
        )
