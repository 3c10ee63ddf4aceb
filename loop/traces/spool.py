"""Spans and turns wait in a temporary database until every file is read: the rest may be in any of them."""

import pickle
import sqlite3
from collections.abc import Iterator
from itertools import groupby

from loop.traces.formats.piece import Piece
from loop.traces.model import Trace


class Spool:
    def __init__(self) -> None:
        self.added = 0
        self._db = sqlite3.connect("")  # SQLite keeps it in memory while it is small, and unlinks its file
        self._db.execute("CREATE TABLE piece (trace_id TEXT, span_id TEXT, parent_id TEXT, body BLOB)")
        self._db.execute("CREATE INDEX by_span ON piece (span_id)")
        self._db.execute("CREATE TABLE turn (session_id TEXT, started REAL, body TEXT)")
        self._db.execute("CREATE INDEX by_session ON turn (session_id, started)")

    def close(self) -> None:
        self._db.close()

    def add(self, piece: Piece) -> None:
        row = piece["trace_id"], piece["span_id"], piece.get("parent_id"), pickle.dumps(piece)
        self._db.execute("INSERT INTO piece VALUES (?, ?, ?, ?)", row)
        self.added += 1

    def batches(self, most: int, weight: int) -> Iterator[list[list[Piece]]]:
        """The pieces of whole traces, in the order of their first appearance, up to a number and a size."""
        self._name_by_roots()
        self._db.execute("CREATE INDEX by_trace ON piece (trace_id)")
        batch: list[list[Piece]] = []
        size = 0
        in_order = "SELECT trace_id FROM piece GROUP BY trace_id ORDER BY min(rowid)"
        of_trace = "SELECT body FROM piece WHERE trace_id = ? ORDER BY rowid"
        for (trace_id,) in self._db.execute(in_order):
            batch.append([])
            for (body,) in self._db.execute(of_trace, (trace_id,)):
                batch[-1].append(pickle.loads(body) | {"trace_id": trace_id})
                size += len(body)
            if len(batch) == most or size > weight:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def hold(self, turn: Trace) -> None:
        started = turn.started_at.timestamp() if turn.started_at else None
        row = turn.session_id, started, turn.model_dump_json()
        self._db.execute("INSERT INTO turn VALUES (?, ?, ?)", row)

    def sessions(self) -> Iterator[list[Trace]]:
        rows = self._db.execute("SELECT session_id, body FROM turn ORDER BY session_id, started, rowid")
        for _, turns in groupby(rows, lambda row: row[0]):
            yield [Trace.model_validate_json(body) for body in dict.fromkeys(body for _, body in turns)]

    def trace_of(self, span_id: str) -> str | None:
        row = self._db.execute("SELECT max(trace_id) FROM piece WHERE span_id = ?", (span_id,)).fetchone()
        return row[0] or None

    def _name_by_roots(self) -> None:
        """A span with no trace id takes its parent's. At the top, it is the root's id, or its absent parent's."""
        unnamed = "SELECT span_id, max(parent_id) FROM piece WHERE trace_id = '' GROUP BY span_id"
        parents: dict[str, str | None] = dict(self._db.execute(unnamed))
        named: dict[str, str] = {}
        for span_id in parents:
            path: dict[str, None] = {}
            while span_id not in named and span_id not in path and (parent := parents.get(span_id)):
                path[span_id], span_id = None, parent
            top = named.get(span_id) or self.trace_of(span_id) or span_id
            named |= dict.fromkeys((*path, span_id), top)
        self._db.executemany(
            "UPDATE piece SET trace_id = ? WHERE span_id = ? AND trace_id = ''",
            ((trace_id, span_id) for span_id, trace_id in named.items()),
        )
