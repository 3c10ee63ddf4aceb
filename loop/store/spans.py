"""Traces that arrive as spans: each batch is joined to the spans that came before, and the trace is rebuilt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from judges.digests import digest
from judges.redaction.lookalikes import form_of, lookalikes
from judges.redaction.secrets import without
from loop.store import notes, screening, search
from loop.store.engine import Store, among, insert_all
from loop.store.tables.traces import SpanBatch, TraceRow
from loop.store.trace_writer import TraceWriter
from loop.store.traces import Change
from loop.traces.assembly import assemble, merged
from loop.traces.formats.piece import Piece
from loop.traces.model import Trace
from loop.traces.notes.note import Note
from loop.traces.repeats import packed, unpacked
from loop.traces.span_reading import Cleaned, cleaned_of

LARGE = 1_000_000
"""From this many bytes of spans on, a live trace is rebuilt only when it has grown by a quarter, or settles."""

Saved = tuple[Trace | None, Change, str]
"""The trace is None if it was not rebuilt."""


def save(
    store: Store,
    arrived: Mapping[str, list[Piece]],
    label: str,
    live: bool = False,
    scores: Sequence[Note] = (),
) -> list[Saved]:
    """`live` spans come from a running agent; others, from files. `scores` came with them, over OTLP."""
    with store.writing() as session:
        saved = _save(store, session, arrived, label, live)
        for note in notes.placed(session, scores, label):
            notes.put(session, note, "otlp")
        return saved


def _save(
    store: Store, session: Session, arrived: Mapping[str, list[Piece]], label: str, live: bool
) -> list[Saved]:
    writer = TraceWriter(session, label, list(arrived))
    sizes = _sizes(session, [trace_id for source_id in arrived for trace_id in writer.peers(source_id)])
    holding = screening.with_secrets(session, sizes)
    heard = datetime.now(UTC)
    rows: list[dict[str, Any]] = []
    saved: list[Saved] = []
    for source_id, pieces in arrived.items():
        peers = [trace_id for trace_id in writer.peers(source_id) if trace_id in sizes]
        found = pieces.secrets if isinstance(pieces, Cleaned) else ()
        own, news = set(map(form_of, found)), False
        earlier = {form for peer in peers if peer in holding for form in holding[peer].secret_forms}
        if peers and (own or earlier):
            held = [piece for peer in peers for piece in packed(_pieces(session, peer))]
            # A batch that gives a secret away again leaves no need to go by its form.
            pieces = cleaned_of(pieces, lookalikes(packed(pieces), earlier - own, held))
            news = without(held, found) != held or (live and not own <= earlier)
        if live and peers and not news and (row := _backlog_row(peers[0], sizes[peers[0]], pieces)):
            rows.append(row)
            waits = update(TraceRow).where(col(TraceRow.trace_id) == peers[0])
            session.connection().execute(waits.values(active_at=heard, unscored_since=heard))
            saved.append((None, "updated", peers[0]))
            continue
        trace_id, known = None, dict[str, Piece]()
        for peer in peers:
            stored = merged(cleaned_of(_pieces(session, peer), found))
            if live or not any(_differs(stored.get(key), piece) for key, piece in merged(pieces).items()):
                trace_id, known = peer, stored
                break
        spans = merged([*known.values(), *pieces])
        if trace_id and not news and spans == known and len(sizes[trace_id]) == 1:
            saved.append((None, "unchanged", trace_id))
            continue
        trace, text = assemble(source_id, spans.values()), to_json(packed(spans.values()))
        trace.secret_forms = sorted(own | earlier)
        content = digest(text)
        columns = {"active_at": _active_at(trace, heard, live)} if pieces else {}
        columns |= {"unscored_since": heard} if live else {}
        if trace_id:
            search.forget(store, session, [trace_id] if news else [])  # its words may hold the secret
            writer.update(trace_id, trace, content, **columns)
            session.connection().execute(delete(SpanBatch).where(col(SpanBatch.trace_id) == trace_id))
            saved.append((trace, "updated", trace_id))
        else:
            saved.append((trace, "added", writer.add(trace, content, **columns)))
        rows.append({"trace_id": saved[-1][2], "position": 0, "size": len(text), "pieces": text.decode()})
    writer.flush()
    insert_all(session, SpanBatch, rows)
    return saved


def catch_up(store: Store, quiet_since: datetime | None = None) -> None:
    """Rebuilds the large traces whose latest spans still wait, if they have been quiet since then."""
    behind = select(TraceRow.source_id, TraceRow.label).join(SpanBatch).where(SpanBatch.position == 1)
    quiet = [col(TraceRow.active_at) <= quiet_since] if quiet_since else []
    for source_id, label in store.all(behind.where(*quiet)):
        save(store, {source_id: []}, label)


def _sizes(session: Session, trace_ids: Sequence[str]) -> dict[str, list[int]]:
    sizes = defaultdict(list)
    query = select(SpanBatch.trace_id, SpanBatch.size).order_by(col(SpanBatch.position))
    for trace_id, size in among(session, query, SpanBatch.trace_id, set(trace_ids)):
        sizes[trace_id].append(size)
    return sizes


def _backlog_row(trace_id: str, sizes: list[int], pieces: list[Piece]) -> dict[str, Any] | None:
    """Rebuilding a long run for each of its batches would take time in the square of its length."""
    if sizes[0] < LARGE or 4 * (sum(sizes[1:]) + len(text := to_json(packed(pieces)))) > sizes[0]:
        return None
    return {"trace_id": trace_id, "position": len(sizes), "size": len(text), "pieces": text.decode()}


def _pieces(session: Session, trace_id: str) -> list[Piece]:
    query = select(SpanBatch.pieces).where(SpanBatch.trace_id == trace_id).order_by(col(SpanBatch.position))
    return [piece for text in session.exec(query) for piece in unpacked(from_json(text))]


def _differs(stored: Piece | None, piece: Piece) -> bool:
    """Whether this is another run that uses the same ids, and not the same span again or more of it."""
    if stored is None or "end" not in stored or "end" not in piece:
        return False
    both = stored.keys() & piece.keys() & {"prompt", "reply", "output"}
    said = any(stored.get(key) != piece.get(key) for key in both)
    return said or abs(stored["end"] - piece["end"]) > 0.01


def _active_at(trace: Trace, heard: datetime, live: bool) -> datetime | None:
    """None for a finished run, which can be scored at once."""
    if not live:  # in a file, only a span that has not ended says that more may follow
        unended = any(span.start and not span.end for span in trace.spans)
        return min(heard, max(t for s in trace.spans for t in (s.start, s.end) if t)) if unended else None
    steps = trace.transcript.steps
    whole = (
        {span.parent_id for span in trace.spans} <= {None, *(span.span_id for span in trace.spans)}
        and any(span.kind == "model" for span in trace.spans)
        and bool(steps and steps[-1].role == "assistant" and steps[-1].text and not steps[-1].calls)
    )
    return None if whole and not trace.session_id else heard
