"""Findings in and out of the store."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from datetime import date
from typing import Any

from sqlalchemy import delete
from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from judges.errors import InputError
from loop.store import evals
from loop.store.engine import Store, insert_all, pages
from loop.store.tables import TraceRow
from loop.store.tables.findings import ControlSample, FindingKind, FindingRow
from loop.store.tables.traces import NOT_RERUN, RERUN
from loop.traces.blame import IN_FINDINGS
from loop.traces.findings import Finding, find
from loop.traces.findings.finding import key_of
from loop.traces.model import Trace

COUNTED = col(FindingRow.kind).is_not(None)
IN_RERUN = col(FindingRow.arrival).in_(select(TraceRow.number).where(~NOT_RERUN))
_SAMPLES = select(ControlSample).order_by(col(ControlSample.number))
_COLUMNS = [name for name in Finding.__slots__ if name != "at_fault"]


def replace(session: Session, traces: Mapping[str, Trace]) -> None:
    """Finds the failures in these traces, given by their stored ids, in place of those found before."""
    for page in pages(traces):
        session.connection().execute(delete(FindingRow).where(col(FindingRow.trace_id).in_(page)))
        found = {trace_id: listed for trace_id in page if (listed := find(traces[trace_id].transcript))}
        insert_all(session, FindingRow, _rows(session, found) if found else [])


def find_again(store: Store, traces: Mapping[str, Trace]) -> None:
    with store.writing() as session:
        replace(session, traces)


def _rows(session: Session, found: dict[str, list[Finding]]) -> list[dict[str, Any]]:
    rulings = Rulings(session.exec(_SAMPLES).all())
    stored = select(TraceRow.trace_id, TraceRow.number, TraceRow.label, TraceRow.started_at)
    rows = []
    for trace_id, number, label, started_at in session.exec(stored.where(col(TraceRow.trace_id).in_(found))):
        repeats: Counter[str] = Counter()
        for finding in found[trace_id]:
            place = key_of(trace_id, finding.type, finding.step, finding.tool)
            repeats[place] += 1
            finding_id = f"finding-{place[:12]}" + f"-{repeats[place]}" * (repeats[place] > 1)
            likeness = key_of(finding.type, finding.blame, finding.tool, finding.cause, finding.wording)
            row = {name: getattr(finding, name) for name in _COLUMNS}
            row |= {"finding_id": finding_id, "trace_id": trace_id, "likeness": likeness, "arrival": number}
            rows.append(
                row | {"day": started_at.date()} | rulings.applied(finding, finding_id, likeness, label)
            )
    return rows


class Rulings:
    """The workspace's control samples. A finding's own ruling comes before the last one on a like finding."""

    def __init__(self, samples: Sequence[ControlSample]) -> None:
        self._own = {(sample.finding_id, sample.likeness): sample for sample in samples}
        self._like = {sample.likeness: sample for sample in samples}

    def on(self, finding_id: str, likeness: str) -> ControlSample | None:
        return self._own.get((finding_id, likeness)) or self._like.get(likeness)

    def applied(self, finding: Finding, finding_id: str, likeness: str, label: str) -> dict[str, Any]:
        """The columns that a ruling bears on."""
        status = "found"
        if sample := self.on(finding_id, likeness):
            finding, status = changed(finding, at_fault=IN_FINDINGS[sample.blame]), sample.status
        # In a rerun, what the tools did was scripted by the case. What the model did is real.
        counts = status != "overruled" and (finding.at_fault == "agent" or not label.startswith(RERUN))
        return {"status": status, "blame": finding.blame, "kind": finding.kind if counts else None}


def control_samples(store: Store) -> list[ControlSample]:
    return store.all(_SAMPLES)


def rule(store: Store, finding_id: str, status: str, who: str, reason: str, blame: str | None) -> int:
    """Keeps a ruling as a control sample, and gives the number of findings that it now holds for."""
    with store.writing() as session:
        row = session.get(FindingRow, finding_id)
        if row is None:
            raise InputError(
                f"no finding has the id {finding_id!r}; `regrade traces show ID` lists a trace's"
            )
        session.merge(
            ControlSample(
                **row.model_dump(include={"finding_id", "likeness", "trace_id", "step", "type", "evidence"}),
                status="confirmed" if blame else status,
                blame=blame or row.blame,
                reason=reason,
                who=who,
                number=(session.exec(select(func.max(ControlSample.number))).one() or 0) + 1,
            )
        )
        evals.record(session, finding_id, status, who, reason, {"blame": blame or row.blame})
        rulings, held, likeness = Rulings(session.exec(_SAMPLES).all()), 0, row.likeness
        alike = select(FindingRow, TraceRow.label).join(TraceRow).where(FindingRow.likeness == likeness)
        for like, label in session.exec(alike).all():
            like.sqlmodel_update(rulings.applied(finding_of(like), like.finding_id, likeness, label))
            held += getattr(rulings.on(like.finding_id, likeness), "finding_id", None) == finding_id
        return held


def finding_of(row: FindingRow) -> Finding:
    return Finding(**{name: getattr(row, name) for name in Finding.__slots__})


def in_traces(store: Store, trace_ids: Iterable[str]) -> list[FindingRow]:
    """Each trace's in the order of their steps, the overruled ones included."""
    query = select(FindingRow).order_by(col(FindingRow.step), col(FindingRow.type))
    return store.among(query, FindingRow.trace_id, trace_ids)


def counts(store: Store) -> Counter[tuple[str, str]]:
    """By type and blame, of those that count toward a theme, reruns aside."""
    query = select(FindingRow.type, FindingRow.blame, func.count()).where(COUNTED, ~IN_RERUN)
    rows = store.all(query.group_by(FindingRow.type, FindingRow.blame))
    return Counter({(type_, blame): count for type_, blame, count in rows})


def trace_ids(store: Store, kinds: Sequence[str]) -> list[str]:
    return store.all(select(FindingRow.trace_id).where(col(FindingRow.kind).in_(kinds)))


@dataclass
class Tally:
    """The findings of one kind."""

    by_day: Counter[date] = field(default_factory=Counter)
    """Less those in reruns, which say nothing of how often it happens in real use."""
    runs: int = 0
    in_reruns: int = 0

    @property
    def count(self) -> int:
        return self.by_day.total() + self.in_reruns


def tallies(store: Store) -> dict[str, Tally]:
    keys = col(FindingRow.kind), col(FindingRow.day)
    counted = select(func.count(), func.count(col(FindingRow.arrival).distinct()), *keys).where(COUNTED)
    found: dict[str, Tally] = defaultdict(Tally)
    for count, runs, kind, day in store.all(counted.group_by(*keys)):
        found[kind].by_day[day] = count
        found[kind].runs += runs
    for count, _, kind, day in store.all(counted.where(IN_RERUN).group_by(*keys)):
        found[kind].by_day -= Counter({day: count})
        found[kind].in_reruns += count
    return dict(found)


def latest(store: Store, kinds: Sequence[str], limit: int) -> list[FindingRow]:
    """The newest findings of these kinds."""
    newest = select(FindingRow).order_by(col(FindingRow.arrival).desc()).limit(limit)
    rows = [row for kind in kinds for row in store.all(newest.where(FindingRow.kind == kind))]
    return sorted(rows, key=lambda row: (-row.arrival, row.step or 0))[:limit]


def first_since(store: Store, kinds: Sequence[str], arrival: int) -> str | None:
    return next(iter(store.all(since(kinds, arrival))), None)


def since(kinds: Sequence[str], arrival: int) -> SelectOfScalar[str]:
    """The first trace after that one with such a finding, reruns aside."""
    later = select(FindingRow.trace_id).join(TraceRow).where(FindingRow.arrival > arrival, NOT_RERUN)
    return later.where(col(FindingRow.kind).in_(kinds)).order_by(col(FindingRow.arrival)).limit(1)


def kinds(store: Store) -> dict[str, FindingKind]:
    return {row.kind: row for row in store.all(select(FindingKind))}


def false_alarms(store: Store, eval_id: str) -> list[str]:
    """The traces in which a person overruled a finding of a kind that this eval was drafted from."""
    drafted = store.all(select(FindingKind.kind).where(FindingKind.eval_id == eval_id))
    ruled = col(FindingRow.finding_id).in_(select(ControlSample.finding_id))
    rows = store.all(select(FindingRow).where(ruled, FindingRow.status == "overruled")) if drafted else []
    return [row.trace_id for row in rows if finding_of(row).kind in drafted]
