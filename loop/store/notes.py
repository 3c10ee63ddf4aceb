"""Feedback in and out of the store."""

from collections.abc import Iterator, Sequence

from sqlmodel import Session, col, select

from loop.feedback.note import Note
from loop.store.engine import Store
from loop.store.tables import Feedback, TraceRow
from loop.store.traces import Change


def save(
    session: Session, notes: Sequence[Note], origin: str, label: str | None = "", status: str = "accepted"
) -> Iterator[tuple[Note, Change, str]]:
    """Each note with what became of it, and the id that it is stored under.

    A note with a known id replaces the stored one only if it is on the same trace and comes from a file of
    the same name: that is an edit. Two people who both number their notes from 1 keep them all.
    Trace ids are looked up under `label`; with None, they are the store's own.
    """
    seen: set[str] = set()
    for given in notes:
        trace_id = stored_id(session, given.trace_id, label)
        note = given.model_copy(update={"trace_id": trace_id})
        content = note.content_hash()
        feedback_id = note.feedback_id or f"note-{content[:10]}"
        row = session.get(Feedback, feedback_id)
        if (
            row
            and row.content_hash != content
            and (feedback_id in seen or (row.origin, row.trace_id) != (origin, trace_id))
        ):
            feedback_id += f"~{content[:8]}"
            row = session.get(Feedback, feedback_id)
        seen.add(feedback_id)
        fields = {**note.model_dump(), "feedback_id": feedback_id, "content_hash": content, "origin": origin}
        if row is None:
            session.add(Feedback(**fields, status=note.status if status == "accepted" else status))
            yield given, "added", feedback_id
        elif row.content_hash == content:
            yield given, "unchanged", feedback_id
        else:
            row.sqlmodel_update(
                fields if row.placed_by == "person" else {**fields, "theme_id": None, "placed_by": "code"}
            )
            yield given, "updated", feedback_id


def stored_id(session: Session, named: str, label: str | None) -> str:
    """The trace that a note means. One on a whole session goes to its latest turn."""
    labelled = select(TraceRow.trace_id).where(TraceRow.label == label)
    for query in (
        labelled.where(TraceRow.source_id == named).order_by(col(TraceRow.number)),
        select(TraceRow.trace_id).where(TraceRow.trace_id == named),
        labelled.where(TraceRow.session_id == named).order_by(col(TraceRow.started_at).desc()),
    ):
        if found := session.exec(query.limit(1)).first():
            return found
    return named


def load(store: Store, status: str | None = "accepted") -> list[Feedback]:
    query = select(Feedback).order_by(Feedback.feedback_id)
    with store.reading() as session:
        return list(session.exec(query.where(Feedback.status == status) if status else query))


def waiting_for_traces(store: Store) -> list[str]:
    """The trace ids that notes name and the store lacks."""
    missing = col(Feedback.trace_id).not_in(select(TraceRow.trace_id))
    with store.reading() as session:
        return list(
            session.exec(select(Feedback.trace_id).where(missing).distinct().order_by(Feedback.trace_id))
        )
