"""The arithmetic that orders the recommendations."""

from collections.abc import Collection, Sequence
from statistics import fmean, median

from loop.handoff.model import Score
from loop.store.tables import TraceRow

EXPLANATION = (
    "Score = frequency x severity x trend x cost. Frequency is the runs affected plus the failing cases. Severity is "
    "the highest that a note gives (low 1, medium 2, high 3, critical 4), or else 2, or 1 for findings alone (0.5 if "
    "nobody is known to be at fault). Trend is "
    "(newer + 2) / (older + 2) over the two halves of the stored runs, from 0.5 to 2, and 2 for a mistake that has "
    "returned. Cost is those runs' mean tokens (or steps) over that of all runs, from 1 to 2."
)
_SEVERITY = {
    **{"low": 1, "minor": 1, "低": 1, "medium": 2, "moderate": 2, "中": 2},
    **{"high": 3, "major": 3, "高": 3, "critical": 4, "blocker": 4, "严重": 4},
}


class Scale:
    def __init__(self, rows: Sequence[TraceRow]) -> None:
        by_tokens = all(row.input_tokens is not None and row.output_tokens is not None for row in rows)
        self._size = {
            r.trace_id: (r.input_tokens or 0) + (r.output_tokens or 0) if by_tokens else r.steps for r in rows
        }
        self._mean = fmean(self._size.values()) if rows else 0
        times = [row.started_at.timestamp() for row in rows]
        # Runs with no time of their own carry that of their import, and one import shows no trend.
        middle = median(times) if times and max(times) - min(times) > 3600 else None
        self._newer = {row.trace_id for row in rows if middle and row.started_at.timestamp() > middle}
        self._balanced = len(self._newer) >= len(rows) / 4

    def score(
        self,
        runs: Collection[str],
        frequency: int,
        severities: Sequence[str | None],
        returned: bool,
        doubtful: bool,
    ) -> Score:
        stated = [_SEVERITY[word] for text in severities if (word := (text or "").lower()) in _SEVERITY]
        sizes = [self._size[run] for run in runs if run in self._size]
        newer = len(self._newer.intersection(runs))
        trend = (newer + 2) / (len(sizes) - newer + 2) if self._newer and self._balanced else 1
        return Score(
            frequency=frequency,
            severity=max(stated, default=2 if severities else 0.5 if doubtful else 1),
            trend=2 if returned else round(min(max(trend, 0.5), 2), 2),
            cost=round(min(max(fmean(sizes) / self._mean, 1), 2), 2) if sizes and self._mean else 1,
        )
