"""Feedback in and out of the store."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Literal

from sqlmodel import Session, col, func, select, update

from judges.digests import digest
from judges.errors import InputError
from loop.store import evals, rewording, screening
from loop.store.engine import Store
from loop.store.tables import Decision, Feedback, TraceBody, TraceRow
from loop.store.tables.imports import ImportedNote
from loop.store.traces import Change
from loop.traces.model import Trace
from loop.traces.notes.note import Note

Status = Literal["accepted", "dismissed"]
NOTED = col(TraceRow.trace_id).in_(select(Feedback.trace_id).where(Feedback.status == "accepted"))


def placed(session: Session, given: Sequence[Note], label: str | None) -> list[Note]:
    """Ready to `put`: each once, on its stored trace, and without what may be that trace's secrets.

    Trace ids are looked up under `label`; with None, they are the store's own.
    """
    notes = [note.model_copy(update={"trace_id": stored_id(session, note.trace_id, label)}) for note in given]
    holding = screening.with_secrets(session, {note.trace_id for note in notes})
    notes = [screening.screened(note, holding.get(note.trace_id)) for note in notes]
    steps: dict[str, dict[str, int | None]] = {}
    for note in notes:
        if "score_name" in note.extra and "span_id" in note.extra:  # a score on a span is at that span's step
            if note.trace_id not in steps:
                body = session.get(TraceBody, note.trace_id)
                spans = Trace.model_validate_json(body.body).spans if body else []
                steps[note.trace_id] = {span.span_id: span.step for span in spans}
            note.step = steps[note.trace_id].get(note.extra["span_id"])
    return list({(note.feedback_id, note.content_hash()): note for note in notes}.values())


def put(
    session: Session, note: Note, origin: str, status: str = "accepted", may_replace: bool = True
) -> tuple[Change, str]:
    """What became of it, and the id that it is stored under.

    A note with a known id replaces the stored one only if it `may_replace`, is on the same trace and has the
    same origin: that is an edit. Two people who both number their notes from 1 keep them all.
    """
    content, feedback_id = note.content_hash(), note.own_id()
    while row := session.get(Feedback, feedback_id):
        if row.content_hash == content:
            return "unchanged", feedback_id
        if may_replace and (row.origin, row.trace_id) == (origin, note.trace_id):
            rewording.rewrite(session, row, note)
            return "updated", feedback_id
        feedback_id += f"~{content[:8]}"
    fields = {**note.model_dump(), "feedback_id": feedback_id, "content_hash": content, "origin": origin}
    session.add(Feedback(**fields, status=note.status if status == "accepted" else status))
    return "added", feedback_id


def stored_id(session: Session, named: str, label: str | None) -> str:
    """The trace that a note means. One on a whole session goes to its latest turn."""
    if label is None:
        return named
    labelled = select(TraceRow.trace_id).where(TraceRow.label == label)
    for query in (
        labelled.where(TraceRow.source_id == named).order_by(col(TraceRow.number)),
        select(TraceRow.trace_id).where(TraceRow.trace_id == named),
        labelled.where(TraceRow.session_id == named).order_by(col(TraceRow.started_at).desc()),
    ):
        if found := session.exec(query.limit(1)).first():
            return found
    return named


def stored_ids(store: Store, named: Collection[str], label: str) -> dict[str, str]:
    with store.reading() as session:
        return {name: stored_id(session, name, label) for name in named}


def trace_with(store: Store, note: Note, trace_ids: Sequence[str]) -> str | None:
    """The one of these traces that was given this note before."""
    with store.reading() as session:
        copies = placed(session, [note.model_copy(update={"trace_id": name}) for name in trace_ids], None)
        by_hash = {copy.content_hash(): copy.trace_id for copy in copies}
        hashes = (col(table.content_hash) for table in (Feedback, ImportedNote))
        known = {one for column in hashes for one in session.exec(select(column).where(column.in_(by_hash)))}
    return next((trace_id for content, trace_id in by_hash.items() if content in known), None)


def add_one(
    store: Store, note: Note, origin: str, label: str | None, status: Status
) -> tuple[Feedback, Change]:
    with store.writing() as session:
        change, feedback_id = put(session, placed(session, [note], label)[0], origin, status)
        row = session.get_one(Feedback, feedback_id)
        if change == "added":  # a quick typist writes two in a second
            row.created_at = datetime.now(UTC)
        return row, change


def add_reading(store: Store, trace_id: str, notes: Sequence[Note], model: str) -> None:
    """What a model wrote on reading a trace, which it is then not asked to read again."""
    with store.writing() as session:
        for note in placed(session, notes, None):
            put(session, note, model, "unverified")
        session.exec(update(TraceRow).where(col(TraceRow.trace_id) == trace_id).values(read_by_model=True))


def settle(
    store: Store, feedback_ids: Sequence[str], status: Status, who: str, reason: str = "", **extra: str
) -> rewording.Withdrawn:
    """All of them or none. `extra` joins their other columns."""
    with store.writing() as session:
        for feedback_id in feedback_ids:
            note = _named(session, feedback_id)
            note.status, note.extra = status, note.extra | extra
            evals.record(session, feedback_id, status, who, reason)
        return rewording.uncite(
            session, set(feedback_ids if status == "dismissed" else ()), keeping_drafts=True
        )


def _named(session: Session, feedback_id: str) -> Feedback:
    if note := session.get(Feedback, feedback_id):
        return note
    raise InputError(f"no note has the id {feedback_id!r}; `regrade notes` lists them")


def get(store: Store, feedback_id: str) -> Feedback:
    with store.reading() as session:
        return _named(session, feedback_id)


def edit(store: Store, seen: Feedback, note: Note, who: str) -> rewording.Withdrawn:
    with store.writing() as session:
        row = _named(session, seen.feedback_id)
        if row.content_hash != seen.content_hash:
            raise evals.Conflict(f"{row.feedback_id} has just been changed; look at it again")
        evals.record(session, row.feedback_id, "edited", who, content=_as_it_was(row))
        trace = screening.with_secrets(session, [note.trace_id]).get(note.trace_id)
        return rewording.rewrite(session, row, screening.screened(note, trace))


def delete(store: Store, feedback_ids: Sequence[str], who: str) -> rewording.Withdrawn:
    """All of them or none."""
    with store.writing() as session:
        rows = [_named(session, feedback_id) for feedback_id in dict.fromkeys(feedback_ids)]
        for row in rows:
            evals.record(session, row.feedback_id, "deleted", who, content=_as_it_was(row))
        return rewording.remove(session, rows)


def _as_it_was(row: Feedback) -> dict[str, str]:
    """A decision that names a trace loses its content with that trace."""
    return {"trace_id": row.trace_id, "words": words_of(row)}


def words_of(note: Note | Feedback) -> str:
    """The same for a stored note and for the one in its file, whatever their ids and further columns."""
    return digest([note.trace_id, note.step, note.summary])


def withdrawn_words(session: Session) -> set[str]:
    """Those of the notes as they were before a person edited or deleted them."""
    return set(filter(None, session.exec(select(col(Decision.content)["words"].as_string()))))


def past_the_end(store: Store) -> list[tuple[Feedback, int]]:
    """The notes at a step that their trace lacks, each with the trace's number of steps."""
    on_it = select(Feedback, TraceRow.steps).join(TraceRow, col(TraceRow.trace_id) == Feedback.trace_id)
    return store.all(on_it.where(col(Feedback.step) > TraceRow.steps).order_by(Feedback.feedback_id))


def exists(store: Store, feedback_id: str) -> bool:
    return bool(store.all(select(Feedback.feedback_id).where(Feedback.feedback_id == feedback_id)))


def content_hashes(store: Store, feedback_ids: Collection[str]) -> dict[str, str]:
    """Of those that are accepted."""
    query = select(Feedback).filter_by(status="accepted").where(col(Feedback.feedback_id).in_(feedback_ids))
    return {note.feedback_id: note.content_hash for note in store.all(query)}


def load(store: Store, status: str | None = "accepted") -> list[Feedback]:
    query = select(Feedback).order_by(Feedback.feedback_id)
    return store.all(query.where(Feedback.status == status) if status else query)


def page(
    store: Store, trace_id: str | None = None, limit: int | None = None, offset: int = 0
) -> list[Feedback]:
    """The newest first."""
    by_number = func.length(Feedback.feedback_id), Feedback.feedback_id
    query = select(Feedback).order_by(col(Feedback.created_at).desc(), *by_number)
    query = query.where(Feedback.trace_id == trace_id) if trace_id else query
    return store.all(query.limit(limit).offset(offset))


def typed(store: Store) -> list[Feedback]:
    """Those that name a type of failure, and are not dismissed."""
    return store.all(
        select(Feedback).where(col(Feedback.failure_type).is_not(None), Feedback.status != "dismissed")
    )


def noted_content(store: Store) -> list[str]:
    """The hashes of the traces that have an accepted note."""
    return sorted(store.all(select(TraceRow.content_hash).where(NOTED)))


def unread_traces(store: Store) -> list[str]:
    """Those that have no note and that no model has read: bad outcomes first, then failed calls."""
    return store.all(
        select(TraceRow.trace_id)
        .where(~col(TraceRow.read_by_model), col(TraceRow.trace_id).not_in(select(Feedback.trace_id)))
        .order_by(
            col(TraceRow.outcome).is_distinct_from(0),
            col(TraceRow.failed_tool_calls).desc(),
            col(TraceRow.number).desc(),
        )
    )


def waiting_for_traces(store: Store) -> list[str]:
    """The trace ids that notes name and the store lacks."""
    missing = col(Feedback.trace_id).not_in(select(TraceRow.trace_id))
    return store.all(select(Feedback.trace_id).where(missing).distinct().order_by(Feedback.trace_id))
