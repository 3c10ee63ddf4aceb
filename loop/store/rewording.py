"""Changing and deleting notes. No theme or eval goes on claiming what a note no longer says."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session, select

from loop.store import points
from loop.store.tables import EvalRow, Feedback, Point, Theme
from loop.store.tables.feedback import EXAMPLE
from loop.traces.blame import SET_ASIDE
from loop.traces.notes.headlines import headline
from loop.traces.notes.note import Note

_ASIDE = {"feedback_id", "severity", "extra", "source_type"}
"""Fields that say nothing of what the mistake was."""
_ADDITIONS = ("suggested_fix", "expected_behavior", "failure_type")
"""Filling in one of these takes back nothing that the note said."""


@dataclass
class Withdrawn:
    """The evals that cited the notes."""

    drafts: list[str] = field(default_factory=list)
    """No person had touched these. They are deleted, for the next analysis to draft again."""
    kept: list[str] = field(default_factory=list)
    """These stay as they are, less the notes."""
    unblamed: list[str] = field(default_factory=list)
    """Points that a person had blamed apart from the rest of their note. New words may make other points."""


def as_note(row: Feedback) -> Note:
    return Note.model_validate(row.model_dump(exclude={"status"}))


def rewrite(session: Session, row: Feedback, note: Note) -> Withdrawn:
    aside = _ASIDE | {name for name in _ADDITIONS if not getattr(row, name)}
    same = as_note(row).model_dump(exclude=aside) == note.model_dump(exclude=aside)
    withdrawn = Withdrawn() if same else _withdraw(session, [row])
    row.sqlmodel_update({**note.model_dump(exclude={"feedback_id"}), "content_hash": note.content_hash()})
    if not same:
        row.no_eval_reason = None
        old = points.of_note(session, row)
        blame = points.shared_blame(old)
        points.forget(session, row)
        if blame:
            home: dict[str, Any] = {"theme_id": row.theme_id, "placed_by": row.placed_by}
            session.add(Point(feedback_id=row.feedback_id, blame=blame, overruled=True, **home))
        else:
            withdrawn.unblamed = [point.key for point in old if point.overruled]
            if row.placed_by != "person":
                row.theme_id, row.placed_by = None, "code"
    return withdrawn


def remove(session: Session, rows: Sequence[Feedback]) -> Withdrawn:
    withdrawn = _withdraw(session, rows)
    for row in rows:
        session.delete(row)
    session.flush()
    return withdrawn


def _withdraw(session: Session, notes: Sequence[Feedback]) -> Withdrawn:
    placed = [held.theme_id for note in notes for held in points.of_note(session, note)]
    for theme_id in filter(None, {*placed, *(note.theme_id for note in notes)}):
        if (theme := session.get_one(Theme, theme_id)).named_by == "code" and theme.blame not in SET_ASIDE:
            _reword(session, theme, notes)
    return uncite(session, {note.feedback_id for note in notes}, keeping_drafts=False)


def _reword(session: Session, theme: Theme, leaving: Sequence[Feedback]) -> None:
    """Code words a theme with one note's own words. If that note goes, another's serve until the next analysis."""
    rest = (
        select(Feedback).filter_by(theme_id=theme.theme_id, status="accepted").order_by(Feedback.feedback_id)
    )
    gone = {note.feedback_id for note in leaving}
    said = [" ".join(note.summary.split()) for note in session.exec(rest) if note.feedback_id not in gone]
    quoted = theme.description.removeprefix(EXAMPLE).rstrip("…")
    if any(note.theme for note in leaving) or not (quoted and any(quoted in text for text in said)):
        words = min(said, key=len, default="Untitled")
        theme.title, theme.description = headline(words), EXAMPLE + words


def uncite(session: Session, gone: set[str], keeping_drafts: bool) -> Withdrawn:
    """With `keeping_drafts`, an untouched draft goes only with its last note."""
    withdrawn = Withdrawn()
    for row in session.exec(select(EvalRow).order_by(EvalRow.eval_id)).all() if gone else ():
        if gone.isdisjoint(row.feedback_ids):
            continue
        sources = [source for source in row.spec["sources"] if source["feedback_id"] not in gone]
        if row.touched or row.status != "draft" or (keeping_drafts and sources):
            row.spec, row.proof, row.version = {**row.spec, "sources": sources}, {}, row.version + 1
            withdrawn.kept.append(row.eval_id)
        else:
            session.delete(row)
            withdrawn.drafts.append(row.eval_id)
    return withdrawn
