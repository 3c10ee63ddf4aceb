"""Choosing traces: searched, filtered, and in the order in which they are best reviewed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from itertools import zip_longest
from typing import Any

from sqlmodel import col, func, select

from loop.store import search
from loop.store.engine import Store
from loop.store.notes import NOTED
from loop.store.tables import Feedback, Point, Theme, TraceRow
from loop.store.tables.findings import FindingKind, FindingRow
from loop.store.tables.review import GoodRun, TraceDigest
from loop.store.tables.traces import NOT_RERUN
from loop.traces.blame import WORDS
from loop.traces.model import Trace

SUCCESS = 1 - 1e-6
"""The least outcome that counts as a success."""
OUTCOMES = {
    "succeeded": col(TraceRow.outcome) >= SUCCESS,
    "failed": col(TraceRow.outcome) < SUCCESS,
    "unknown": col(TraceRow.outcome).is_(None),
}
REVIEWED = NOTED | col(TraceRow.trace_id).in_(select(GoodRun.trace_id))


@dataclass(frozen=True)
class Filter:
    text: str = ""
    label: str | None = None
    finding: str | None = None
    blame: str | None = None
    theme: str | None = None
    outcome: str | None = None
    since: date | None = None
    until: date | None = None
    """The last day that counts. Days are in UTC."""
    reviewed: bool | None = None

    def conditions(self, store: Store, noted: Sequence[str]) -> list[Any]:
        """Reruns are left out, unless their label or theme is asked for. `noted` have a note that is such a finding."""
        found: list[Any] = [] if self.label is None else [TraceRow.label == self.label]
        found += [] if found or self.theme else [NOT_RERUN]
        for term in search.terms(self.text):
            said = col(Feedback.summary).icontains(term, autoescape=True), Feedback.status != "dismissed"
            found.append(search.matching(store, [term]) | _among(Feedback, *said))
        if self.finding or self.blame:
            by_code = [FindingRow.status != "overruled"]
            by_code += [FindingRow.type == self.finding] if self.finding else []
            by_code += [FindingRow.blame == self.blame] if self.blame else []
            found.append(_among(FindingRow, *by_code) | col(TraceRow.trace_id).in_(noted))
        if self.theme:
            kinds = select(FindingKind.kind).where(FindingKind.theme_id == self.theme)
            pointed = col(Feedback.feedback_id).in_(select(Point.feedback_id).filter_by(theme_id=self.theme))
            found.append(
                _among(Feedback, pointed | (Feedback.theme_id == self.theme), Feedback.status == "accepted")
                | _among(FindingRow, col(FindingRow.kind).in_(kinds))
                | col(TraceRow.trace_id).in_(select(Theme.returned_in).filter_by(theme_id=self.theme))
            )
        if self.outcome:
            found.append(OUTCOMES[self.outcome])
        if self.reviewed is not None:
            found.append(REVIEWED if self.reviewed else ~REVIEWED)
        if self.since:
            found.append(TraceRow.started_at >= datetime.combine(self.since, time.min, UTC))
        if self.until:
            found.append(TraceRow.started_at <= datetime.combine(self.until, time.max, UTC))
        return found


def _among(table: type[Feedback | FindingRow], *conditions: Any) -> Any:
    return col(TraceRow.trace_id).in_(select(table.trace_id).where(*conditions))


def count(store: Store, wanted: Filter, noted: Sequence[str]) -> int:
    return store.one(select(func.count()).select_from(TraceRow).where(*wanted.conditions(store, noted)))


def with_notes(store: Store, trace_ids: Collection[str]) -> dict[str, tuple[TraceRow, int]]:
    """Each trace's row, and how many accepted notes it has."""
    own = select(func.count()).where(Feedback.trace_id == TraceRow.trace_id, Feedback.status == "accepted")
    query = select(TraceRow, own.scalar_subquery()).where(col(TraceRow.trace_id).in_(trace_ids))
    return {row.trace_id: (row, notes) for row, notes in store.all(query)}


def labels_of(store: Store, traces: Sequence[Trace]) -> list[set[str]]:
    """For each of these, the labels under which the very same trace is stored."""
    query = select(TraceRow.content_hash, TraceRow.label)
    stored = store.all(query.where(col(TraceRow.source_id).in_([trace.trace_id for trace in traces])))
    hashes = (trace.content_hash() for trace in traces)
    return [{label for content, label in stored if content == own} for own in hashes]


def ordered(store: Store, wanted: Filter, noted: Sequence[str], order: str, limit: int) -> dict[str, str]:
    """The first ids, each with why it is worth reviewing. In `next` order, the reviewed ones come last."""
    conditions = wanted.conditions(store, noted)
    ids = select(TraceRow.trace_id).where(*conditions).limit(limit)
    when = (col(TraceRow.started_at), col(TraceRow.number))
    newest = ids.order_by(*(key.desc() for key in when))
    if order != "next":
        return dict.fromkeys(store.all(ids.order_by(*when) if order == "oldest" else newest), "")
    waiting = [*conditions, ~REVIEWED]
    streams = {
        "finding": _with_findings(store, waiting, limit),
        "unusual": _unusual(store, waiting, limit),
        # The hash of its content is a random draw that stays the same from one visit to the next.
        "random": store.all(ids.where(~REVIEWED).order_by(TraceRow.content_hash)),
    }
    chosen: dict[str, str] = {}
    for turn in zip_longest(*streams.values()):
        for why, trace_id in zip(streams, turn, strict=True):
            if trace_id:
                chosen.setdefault(trace_id, why)
    if len(chosen) < limit:
        chosen |= dict.fromkeys(store.all(newest.where(REVIEWED)), "")
    return dict(list(chosen.items())[:limit])


def _with_findings(store: Store, conditions: list[Any], limit: int) -> list[str]:
    """The newest of each kind of finding, then the second newest, so that a common kind hides no rare one."""
    rank = func.row_number().over(partition_by=FindingRow.kind, order_by=col(FindingRow.arrival).desc())
    ranked = (
        select(FindingRow.trace_id, FindingRow.blame, rank.label("rank"))
        .join(TraceRow, col(TraceRow.number) == FindingRow.arrival)
        .where(FindingRow.status == "found", *conditions)
        .subquery()
    )
    query = select(ranked.c.trace_id).order_by(
        ranked.c.rank, ranked.c.blame != WORDS["agent"].in_finding, ranked.c.trace_id
    )
    return store.all(query.limit(limit))


def _unusual(store: Store, conditions: list[Any], limit: int) -> list[str]:
    """The newest run of each of the rarest shapes, of those that under one run in twenty has."""
    shapes = store.all(
        select(func.count(), func.max(TraceDigest.number)).group_by(TraceDigest.shape).order_by(func.count())
    )
    total = sum(runs for runs, _ in shapes)
    rare = [number for runs, number in shapes[:5000] if runs * 20 < total]
    query = select(TraceRow.number, TraceRow.trace_id).where(col(TraceRow.number).in_(rare), *conditions)
    ids = dict(store.all(query))
    return [ids[number] for number in rare if number in ids][:limit]
