"""Sums over the store. Reruns are in none of them."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlmodel import case, col, func, select

from loop.store.browsing import OUTCOMES, REVIEWED
from loop.store.engine import Store, pages
from loop.store.findings import COUNTED, IN_RERUN
from loop.store.tables import Feedback, TraceRow
from loop.store.tables.findings import FindingRow
from loop.store.tables.review import TraceDigest
from loop.store.tables.traces import NOT_RERUN


def by_day_and_label(store: Store) -> list[Any]:
    """Each day and label with its tokens, its runs, those that have an outcome, and those that succeeded."""
    day = func.date(TraceRow.started_at)
    figures: list[Any] = [
        day,
        TraceRow.label,
        func.sum(col(TraceRow.input_tokens) + func.coalesce(TraceRow.output_tokens, 0)),
        func.count(),
        func.count(col(TraceRow.outcome)),
        func.count(case((OUTCOMES["succeeded"], 1))),
    ]
    return store.all(select(*figures).where(NOT_RERUN).group_by(day, TraceRow.label))


def flagged(store: Store) -> list[tuple[date, int]]:
    """Each day's runs in which code found a failure."""
    found = select(col(FindingRow.day), func.count(col(FindingRow.arrival).distinct()))
    return store.all(found.where(COUNTED, ~IN_RERUN).group_by(col(FindingRow.day)))


def progress(store: Store) -> tuple[int, int, int]:
    """The runs that are reviewed, the notes to confirm, and the notes in no theme."""
    notes = select(func.count()).select_from(Feedback)
    return (
        store.one(select(func.count()).select_from(TraceRow).where(REVIEWED, NOT_RERUN)),
        store.one(notes.where(Feedback.status == "unverified")),
        store.one(notes.where(Feedback.status == "accepted", col(Feedback.theme_id).is_(None))),
    )


def cost(store: Store) -> tuple[float | None, int]:
    """With the number of runs whose cost is known."""
    costs = select(func.sum(TraceDigest.cost), func.count()).join(TraceRow)
    return tuple(*store.all(costs.where(col(TraceDigest.cost).is_not(None), NOT_RERUN)))


_TOKENS = col(TraceRow.input_tokens) + col(TraceRow.output_tokens)


class Extent(NamedTuple):
    runs: int
    metered: int
    """Those whose tokens are known."""
    tokens: int | None
    steps: int | None
    first: datetime | None
    last: datetime | None


def extent(store: Store) -> Extent:
    start = col(TraceRow.started_at)
    sums: list[Any] = [func.count(), func.count(_TOKENS), func.sum(_TOKENS), func.sum(TraceRow.steps)]
    sums += [func.min(start), func.max(start)]
    return Extent(*store.all(select(*sums).where(NOT_RERUN))[0])


def start_of(store: Store, place: int) -> tuple[datetime, int]:
    """That of the run with so many before it, and the number of runs that started later."""
    starts = select(TraceRow.started_at).where(NOT_RERUN).order_by(col(TraceRow.started_at))
    start = store.one(starts.offset(place).limit(1))
    return start, store.one(select(func.count()).where(NOT_RERUN, TraceRow.started_at > start))


def sizes(store: Store, trace_ids: Iterable[str]) -> list[tuple[str, datetime, int, int | None]]:
    """Each of these runs' id, start, steps and tokens."""
    query = select(TraceRow.trace_id, TraceRow.started_at, TraceRow.steps, _TOKENS).where(NOT_RERUN)
    return [
        row for page in pages(trace_ids) for row in store.all(query.where(col(TraceRow.trace_id).in_(page)))
    ]
