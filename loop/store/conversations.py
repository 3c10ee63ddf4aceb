"""The stored traces, grouped into conversations for scoring."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Any

from sqlalchemy import update
from sqlmodel import col, select

from loop.store import traces
from loop.store.engine import Store, pages
from loop.store.tables import TraceRow
from loop.traces.model import Trace


@dataclass(frozen=True, slots=True)
class Turn:
    trace_id: str
    active_at: datetime | None
    unscored_since: datetime | None


def quiet_since(settle_seconds: float) -> datetime:
    return datetime.now(UTC) - timedelta(seconds=min(settle_seconds, 1e9))


def around(store: Store, trace_ids: Sequence[str]) -> list[list[Turn]]:
    """The conversation of each of these traces, once, with its turns in order."""
    columns: list[Any] = [TraceRow.label, TraceRow.session_id]
    columns += [TraceRow.trace_id, TraceRow.active_at, TraceRow.unscored_since]
    query = select(*columns).order_by(col(TraceRow.started_at), col(TraceRow.number))
    found: dict[Any, list[Turn]] = {}
    for page in pages(trace_ids):
        rows = {row.trace_id: row for row in store.all(query.where(col(TraceRow.trace_id).in_(page)))}
        new = {r.session_id for r in rows.values() if r.session_id and (r.label, r.session_id) not in found}
        sessions = defaultdict(list)
        for row in store.all(query.where(col(TraceRow.session_id).in_(new))) if new else ():
            sessions[row.label, row.session_id].append(Turn(*row[2:]))
        for row in filter(None, map(rows.get, page)):
            key = (row.label, row.session_id) if row.session_id else row.trace_id
            found.setdefault(key, sessions.get(key) or [Turn(*row[2:])])
    return list(found.values())


def load(store: Store, conversations: Sequence[Sequence[Turn]]) -> Iterator[list[Trace]]:
    """Each conversation's traces, a page at a time."""
    place = {turn.trace_id: number for number, turns in enumerate(conversations) for turn in turns}
    for _, turns in groupby(traces.stream(store, place), lambda trace: place[trace.trace_id]):
        yield list(turns)


def settled(turns: Sequence[Turn], quiet: datetime) -> bool:
    return all(turn.active_at is None or turn.active_at <= quiet for turn in turns)


def unscored(store: Store, quiet: datetime, recent: datetime) -> list[str]:
    """The traces that the service has yet to score, and that are themselves no longer active."""
    query = select(TraceRow.trace_id).where(
        col(TraceRow.unscored_since) <= recent,
        col(TraceRow.active_at).is_(None) | (col(TraceRow.active_at) <= quiet),
    )
    return store.all(query)


def mark_scored(store: Store, trace_ids: Sequence[str], up_to: datetime) -> None:
    """One that has had more spans since `up_to` stays unscored."""
    scored = update(TraceRow).where(col(TraceRow.unscored_since) <= up_to).values(unscored_since=None)
    with store.writing() as session:
        for page in pages(trace_ids):
            session.connection().execute(scored.where(col(TraceRow.trace_id).in_(page)))
