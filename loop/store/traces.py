"""Traces in and out of the store."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, Literal

from sqlmodel import Session, col, func, select

from judges.errors import InputError
from loop.clock import now
from loop.store.engine import Store
from loop.store.tables import TraceBody, TraceRow
from loop.traces.model import Trace

Change = Literal["added", "updated", "unchanged"]
PAGE = 100
RERUN = "run:"
"""What the labels of reruns start with."""


def save(session: Session, batch: Sequence[Trace], label: str) -> list[tuple[Trace, Change, str]]:
    """Each trace with what became of it, and the id that it is stored under."""
    ids = [trace.trace_id for trace in batch]
    namesakes: dict[str, list[TraceRow]] = {}
    for row in session.exec(
        select(TraceRow).where(col(TraceRow.source_id).in_(ids) | col(TraceRow.trace_id).in_(ids))
    ):
        for name in {row.source_id, row.trace_id}:
            namesakes.setdefault(name, []).append(row)
    bodies: dict[str, TraceBody] = {}
    saved = [
        (trace, *_save(session, trace, label, namesakes.setdefault(trace.trace_id, []), bodies))
        for trace in batch
    ]
    session.flush()
    session.add_all(bodies.values())
    return saved


def _save(
    session: Session, trace: Trace, label: str, namesakes: list[TraceRow], bodies: dict[str, TraceBody]
) -> tuple[Change, str]:
    content = trace.content_hash()
    peers = [row for row in namesakes if row.label == label]
    if same := next((row for row in peers if row.content_hash == content), None):
        return "unchanged", same.trace_id
    columns: dict[str, Any] = {"content_hash": content, "outcome": trace.outcome, **trace.counts()}
    text = trace.model_dump_json(exclude_defaults=True, exclude={"trace_id"})
    for row in peers:
        body = bodies.get(row.trace_id) or session.get_one(TraceBody, row.trace_id)
        stored = Trace.model_validate_json(body.body)
        if _grew(trace, stored):
            return "unchanged", row.trace_id
        if _grew(stored, trace):
            row.sqlmodel_update({**columns, "read_by_model": False})
            body.body = text
            return "updated", row.trace_id
    trace_id = trace.trace_id
    if namesakes:
        trace_id += "~" + hashlib.sha256(f"{label}\n{content}".encode()).hexdigest()[:8]
    row = TraceRow(
        trace_id=trace_id,
        source_id=trace.trace_id,
        label=label,
        started_at=trace.started_at or now(),
        **columns,
    )
    session.add(row)
    namesakes.append(row)
    bodies[trace_id] = TraceBody(trace_id=trace_id, body=text)
    return "added", trace_id


def _grew(old: Trace, new: Trace) -> bool:
    """The same run with more steps, or with its outcome now known."""
    before, after = old.transcript.steps, new.transcript.steps
    if after[: len(before)] != before:
        return False
    return len(after) > len(before) or (old.outcome is None and new.outcome is not None)


def _filters(label: str | None, since: datetime | None) -> list[Any]:
    return [
        *([TraceRow.label == label] if label is not None else []),
        *([TraceRow.started_at >= since] if since else []),
    ]


def rows(store: Store, label: str | None = None) -> list[TraceRow]:
    with store.reading() as session:
        return list(
            session.exec(select(TraceRow).where(*_filters(label, None)).order_by(col(TraceRow.number)))
        )


def count(store: Store) -> int:
    with store.reading() as session:
        return session.exec(select(func.count()).select_from(TraceRow)).one()


def stamp(store: Store) -> str:
    """Changes whenever a trace is added, grows or goes."""
    with store.reading() as session:
        return str(
            tuple(
                session.exec(select(func.count(), func.max(TraceRow.number), func.sum(TraceRow.steps))).one()
            )
        )


def ids(store: Store, label: str | None = None, since: datetime | None = None) -> list[str]:
    """Reruns are left out, unless `label` names one: a case may have had faults put in on purpose."""
    chosen = _filters(label, since) + ([] if label else [~col(TraceRow.label).startswith(RERUN)])
    with store.reading() as session:
        return list(session.exec(select(TraceRow.trace_id).where(*chosen).order_by(col(TraceRow.number))))


def stream(store: Store, trace_ids: Iterable[str] | None = None) -> Iterator[Trace]:
    """Those of these traces that exist (all, by default), a page at a time, with no transaction left open."""
    wanted = ids(store) if trace_ids is None else list(dict.fromkeys(trace_ids))
    for start in range(0, len(wanted), PAGE):
        page = wanted[start : start + PAGE]
        with store.reading() as session:
            query = select(TraceBody.trace_id, TraceBody.body).where(col(TraceBody.trace_id).in_(page))
            bodies = dict(session.exec(query).all())
        for trace_id in page:
            if trace_id in bodies:
                trace = Trace.model_validate_json(bodies.pop(trace_id))
                trace.trace_id = trace_id
                yield trace


def by_id(store: Store, trace_ids: Iterable[str]) -> dict[str, Trace]:
    return {trace.trace_id: trace for trace in stream(store, trace_ids)}


def get(store: Store, trace_id: str) -> Trace:
    if trace := next(stream(store, [trace_id]), None):
        return trace
    raise InputError(f"no trace has the id {trace_id!r}; `regrade traces` lists them")
