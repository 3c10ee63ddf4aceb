"""The record of imports: what each brought from which file, and taking it back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, delete, func, select

from judges.errors import InputError
from loop.store import deleting, notes, rewording
from loop.store.engine import Store, among, insert_all, pages
from loop.store.tables import EvalRow, Feedback, Label, Theme
from loop.store.tables.imports import ImportBatch, ImportedNote, ImportedTrace
from loop.store.tables.review import GoodRun
from loop.store.traces import Change, Met, take_back
from loop.traces.notes.note import Note

UPLOADED = " (uploaded)"
"""Ends the name of a file that came without its folder, and so cannot be told from another of that name."""


def _begin(session: Session, batch: ImportBatch) -> None:
    session.merge(batch)
    session.flush()


def record_traces(
    store: Store, batch: ImportBatch, brought: Iterable[tuple[str, str, Change]], met: Met
) -> None:
    """Each is a stored trace's id, its file, and what became of it."""
    rows: dict[str, dict[str, Any]] = {}
    for trace_id, file, change in brought:
        if change != "unchanged":
            known = {"import_id": batch.import_id, "trace_id": trace_id, "file": file}
            rows.setdefault(trace_id, known | {"added": change == "added", "replaced": met.get(trace_id)})
    if rows:
        with store.writing() as session:
            _begin(session, batch)
            own = select(ImportedTrace.trace_id).where(ImportedTrace.import_id == batch.import_id)
            recorded = set(among(session, own, ImportedTrace.trace_id, rows))
            insert_all(session, ImportedTrace, [row for name, row in rows.items() if name not in recorded])


def record_evals(store: Store, batch: ImportBatch, eval_ids: list[str]) -> None:
    if eval_ids:
        batch.eval_ids = eval_ids
        with store.writing() as session:
            _begin(session, batch)


def add_notes(
    store: Store, batch: ImportBatch, written: Sequence[Note], file: str, origin: str
) -> list[tuple[Note, Change, str]]:
    """The notes of one file, on traces by their stored ids. Each with what became of it, and its stored id.

    One that a person has since reworded or deleted has no such id.
    """
    saved: list[tuple[Note, Change, str]] = []
    with store.writing() as session:
        written = notes.placed(session, written, None)
        contents, withdrawn = [note.content_hash() for note in written], notes.withdrawn_words(session)
        in_file, earlier, records = set(contents), _last_imports(session, map(Note.own_id, written)), []
        for note, content in zip(written, contents, strict=True):
            pasts, replaced = earlier[given_id := note.own_id()].values(), {}
            dropped = (past for past in pasts if past.file == file and past.content_hash not in in_file)
            if same := next((past for past in pasts if past.content_hash == content), None):
                saved.append((note, "unchanged", same.feedback_id))
            elif row := next(filter(None, (_edited_to(session, past, note) for past in dropped)), None):
                replaced = rewording.as_note(row).model_dump()
                replaced["status"] = "unverified" if row.status == "unverified" else "accepted"
                _replace(session, row, note)
                saved.append((note, "updated", row.feedback_id))
            elif notes.words_of(note) in withdrawn:
                saved.append((note, "unchanged", ""))
            else:
                saved.append((note, *notes.put(session, note, origin, may_replace=False)))
            _, change, feedback_id = saved[-1]
            if change != "unchanged":
                known = {"feedback_id": feedback_id, "given_id": given_id, "content_hash": content}
                records.append({**known, "import_id": batch.import_id, "file": file, "replaced": replaced})
        if records:
            _begin(session, batch)
            insert_all(session, ImportedNote, records)
    return saved


def _replace(session: Session, row: Feedback, note: Note) -> None:
    """Praise that has turned into a complaint waits no longer, and the other way round."""
    rewording.rewrite(session, row, note)
    if row.status != "dismissed":
        row.status = note.status


def _last_imports(session: Session, given_ids: Iterable[str]) -> dict[str, dict[str, ImportedNote]]:
    """By the id that it came with and then by its stored id, the last import that wrote each note."""
    found = defaultdict[str, dict[str, ImportedNote]](dict)
    query = select(ImportedNote).join(ImportBatch).order_by(col(ImportBatch.at))
    for past in among(session, query, ImportedNote.given_id, set(given_ids)):
        found[past.given_id][past.feedback_id] = past
    return found


def _edited_to(session: Session, past: ImportedNote, note: Note) -> Feedback | None:
    """The stored note, if this one is an edit of it that overwrites no edit made in Regrade."""
    row = session.get_one(Feedback, past.feedback_id)
    akin = row.trace_id == note.trace_id and (row.step == note.step or row.summary == note.summary)
    is_as_imported = row.content_hash == past.content_hash and not past.file.endswith(UPLOADED)
    return row if akin and is_as_imported else None


def files_of(store: Store, trace_ids: Collection[str]) -> dict[str, str]:
    """The file that each of these first came from, where it came from one."""
    query = select(ImportedTrace.trace_id, ImportedTrace.file).where(col(ImportedTrace.added))
    return dict(store.among(query, ImportedTrace.trace_id, trace_ids))


def listing(store: Store) -> list[dict[str, Any]]:
    """The newest first, each with how many of the traces and notes that it added or changed are still stored."""
    counts = {
        kind: dict(store.all(select(table.import_id, func.count()).group_by(table.import_id)))
        for kind, table in (("traces", ImportedTrace), ("notes", ImportedNote))
    }
    return [
        batch.model_dump(mode="json")
        | {kind: found.get(batch.import_id, 0) for kind, found in counts.items()}
        for batch in store.all(select(ImportBatch).order_by(col(ImportBatch.at).desc()))
    ]


@dataclass
class Undone:
    traces: int = 0
    notes: int = 0
    evals: int = 0
    redrafted: int = 0
    """Other drafts that went, since they were made from or proved on what it brought."""
    restored_notes: int = 0
    restored_traces: int = 0
    """It had replaced those notes and relabelled these traces, and they are as before."""
    grown: int = 0
    """Traces that it added steps or token counts to, which cannot be taken back."""
    kept: int = 0
    """What was edited or has grown since, and what an eval that a person has touched rests on."""
    waiting_notes: int = 0
    """Notes on its traces that came from elsewhere or were edited. They stay, and wait for those traces."""


def undo(store: Store, import_id: str) -> Undone:
    with store.writing() as session:
        if not (batch := session.get(ImportBatch, import_id)):
            raise InputError(f"no import has the id {import_id!r}; `regrade imports` lists them")
        done, added = Undone(), []
        for eval_id in batch.eval_ids:
            draft = session.get(EvalRow, eval_id)
            if draft and (draft.status, draft.version) == ("draft", 1):
                session.delete(draft)
                done.evals += 1
            elif draft:
                done.kept += 1
        worked_on = session.exec(
            select(EvalRow).where(col(EvalRow.touched), EvalRow.status != "rejected")
        ).all()
        cited = {feedback_id for one in worked_on for feedback_id in one.feedback_ids}
        for past in session.exec(select(ImportedNote).where(ImportedNote.import_id == import_id)).all():
            row = session.get_one(Feedback, past.feedback_id)
            if row.content_hash != past.content_hash or (row.feedback_id in cited and not past.replaced):
                done.kept += 1
            elif past.replaced:
                _replace(session, row, Note.model_validate(past.replaced))
                done.restored_notes += 1
            else:
                added.append(row)
        rewording.remove(session, added)
        own = select(ImportedTrace.trace_id).where(ImportedTrace.import_id == import_id)
        shared = select(ImportedTrace.trace_id).where(ImportedTrace.import_id != import_id)
        alone = own.where(col(ImportedTrace.added), col(ImportedTrace.trace_id).not_in(shared))
        for judged in (Label.trace_id, GoodRun.trace_id):  # a person's verdict would go with its trace
            alone = alone.where(col(ImportedTrace.trace_id).not_in(select(judged)))
        gone = sorted(set(session.exec(alone)).difference(*map(deleting.rests_on, worked_on)))
        pasts = session.exec(select(ImportedTrace).filter_by(import_id=import_id, added=False)).all()
        relabelled = {past.trace_id: past.replaced for past in pasts if past.replaced}
        done.restored_traces = sum(take_back(session, dict(page)) for page in pages(relabelled.items()))
        done.grown = len(pasts) - len(relabelled)
        done.kept += len(session.exec(own).all()) - len(gone) - done.restored_traces - done.grown
        done.waiting_notes = len(among(session, select(Feedback.feedback_id), Feedback.trace_id, gone))
        for theme in among(session, select(Theme), Theme.returned_in, gone):
            theme.returned_in = None
        done.traces, done.notes = len(gone), len(added)
        if gone:
            deleting.remove(store, session, gone)
        session.exec(delete(ImportBatch).where(col(ImportBatch.import_id) == import_id))
    return done
