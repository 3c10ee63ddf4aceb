"""A secret that a trace gave away is kept out of its notes too, whichever of them arrives first."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlmodel import Session, col, select

from judges.redaction.lookalikes import lookalikes
from judges.redaction.secrets import without
from loop.store import rewording
from loop.store.engine import among
from loop.store.tables import Feedback, TraceBody
from loop.store.tables.imports import ImportedNote
from loop.traces.model import Trace
from loop.traces.notes.note import Note

_NO_PROSE = {"feedback_id", "trace_id", "source_type"}


def with_secrets(session: Session, trace_ids: Collection[str]) -> dict[str, Trace]:
    """Those of these traces that have lost a secret."""
    query = select(TraceBody.trace_id, TraceBody.body).where(col(TraceBody.body).contains('"secret_forms":'))
    bodies = among(session, query, TraceBody.trace_id, trace_ids)
    return {trace_id: Trace.model_validate_json(body) for trace_id, body in bodies}


def screened(note: Note, trace: Trace | None) -> Note:
    """Take a note's hash only after this: one of its first words would confirm a guess at the secret."""
    if trace is None:
        return note
    prose = note.model_dump(exclude=_NO_PROSE)
    return note.cleaned(without(prose, lookalikes(prose, trace.secret_forms, trace.plain())))


def screen_stored(session: Session, traces: Mapping[str, Trace]) -> None:
    """A note that came before the secret was known is stored anew, since its id may be a hash of it too."""
    holding = (trace_id for trace_id, trace in traces.items() if trace.secret_forms)
    for row in among(session, select(Feedback), Feedback.trace_id, holding):
        trace, first = traces[row.trace_id], rewording.as_note(row)
        if (note := screened(first, trace)) == first:
            continue
        keys: dict[str, Any] = {"feedback_id": note.own_id(), "content_hash": note.content_hash()}
        again: list[Feedback | ImportedNote] = [Feedback(**row.model_dump() | note.model_dump() | keys)]
        for past in session.exec(select(ImportedNote).filter_by(feedback_id=row.feedback_id)):
            before = screened(Note(**past.replaced), trace).model_dump() if past.replaced else {}
            given = note.own_id() if past.given_id == row.feedback_id else past.given_id
            again.append(
                ImportedNote.model_validate(past, update=keys | {"given_id": given, "replaced": before})
            )
        rewording.remove(session, [row])
        for new in again:
            session.merge(new)
            session.flush()
