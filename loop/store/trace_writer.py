"""Writing a batch of traces with a few statements, however many there are."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, update
from sqlmodel import Session, col, select

from judges.digests import digest
from loop.common.clock import now
from loop.store import findings, screening
from loop.store.engine import insert_all, pages
from loop.store.tables import TraceBody, TraceRow
from loop.traces.model import Trace


class TraceWriter:
    """Nothing is written until `flush`. Every trace of a batch has to give the same further `columns`."""

    def __init__(self, session: Session, label: str, source_ids: Sequence[str]) -> None:
        self._session, self._label = session, label
        self._taken: set[str] = set()
        self._peers: dict[str, dict[str, str]] = defaultdict(dict)
        self._new: dict[str, dict[str, Any]] = {}
        self._changed: dict[str, dict[str, Any]] = {}
        self._traces: dict[str, Trace] = {}
        known = select(TraceRow.trace_id, TraceRow.source_id, TraceRow.label, TraceRow.content_hash)
        for page in pages(source_ids):
            named = known.where(col(TraceRow.source_id).in_(page) | col(TraceRow.trace_id).in_(page))
            for trace_id, source_id, its_label, content in session.exec(named.order_by(col(TraceRow.number))):
                self._taken |= {trace_id, source_id}
                for name in {trace_id, source_id} if its_label == label else ():
                    self._peers[name][trace_id] = content

    def peers(self, source_id: str) -> dict[str, str]:
        """The content hash of each trace under this label that came with this id, oldest first."""
        return self._peers[source_id]

    def stored(self, trace_id: str) -> Trace:
        if trace_id in self._traces:
            return self._traces[trace_id]
        body = self._session.exec(select(TraceBody.body).where(TraceBody.trace_id == trace_id)).one()
        return Trace.model_validate_json(body)

    def add(self, trace: Trace, content: str, **columns: Any) -> str:
        """Gives the id that it is stored under."""
        trace_id = trace.trace_id
        if trace_id in self._taken:
            trace_id += "~" + digest(f"{self._label}\n{content}".encode(), 8)
        while trace_id in self._taken:  # the trace that first had this content has grown since
            trace_id += "+"
        self._taken.add(trace_id)
        names = {"trace_id": trace_id, "source_id": trace.trace_id, "label": self._label}
        self._new[trace_id] = {**names, "started_at": trace.started_at or now()}
        self.update(trace_id, trace, content, **columns)
        return trace_id

    def update(self, trace_id: str, trace: Trace, content: str, **columns: Any) -> None:
        self._peers[trace.trace_id][trace_id] = content
        self._traces[trace_id] = trace
        row = self._new.get(trace_id) or self._changed.setdefault(trace_id, {})
        row |= {"content_hash": content, "outcome": trace.outcome, "session_id": trace.session_id}
        row |= {"read_by_model": False, "question": trace.question(), **trace.counts(), **columns}
        if trace.started_at:
            row["started_at"] = trace.started_at

    def flush(self) -> None:
        def body(trace_id: str) -> str:
            return self._traces[trace_id].model_dump_json(exclude_defaults=True, exclude={"trace_id"})

        insert_all(self._session, TraceRow, list(self._new.values()))
        insert_all(self._session, TraceBody, [{"trace_id": key, "body": body(key)} for key in self._new])
        changed = [{"key": key, **row} for key, row in self._changed.items()]
        for table, rows in (  # the rows of one statement have the same columns
            (TraceRow, [row for row in changed if "started_at" in row]),
            (TraceRow, [row for row in changed if "started_at" not in row]),
            (TraceBody, [{"key": key, "body": body(key)} for key in self._changed]),
        ):
            if rows:
                self._session.connection().execute(update(table).filter_by(trace_id=bindparam("key")), rows)
        findings.replace(self._session, self._traces)
        screening.screen_stored(self._session, self._traces)
