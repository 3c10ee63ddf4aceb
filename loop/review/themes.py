"""Themes as people see and rearrange them. What a person has done survives every later analysis."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, select

from judges.errors import InputError
from loop.review.catalog import Entry, entries
from loop.store import evals, notes
from loop.store.tables import Feedback, Theme
from loop.workspace import Workspace


@dataclass(frozen=True)
class ThemeView:
    theme: Theme
    notes: list[Feedback]
    evals: list[Entry]

    @property
    def trace_ids(self) -> list[str]:
        return list(dict.fromkeys(note.trace_id for note in self.notes))

    @property
    def approved(self) -> list[Entry]:
        return [entry for entry in self.evals if entry.status == "approved"]

    @property
    def status(self) -> str:
        if self.theme.dismissed or self.theme.blame != "agent":
            return "dismissed" if self.theme.dismissed else "not_the_agent"
        return "covered" if self.approved else "open"

    def plain(self) -> dict[str, Any]:
        return {
            **self.theme.model_dump(include={"theme_id", "title", "description", "blame", "named_by"}),
            "status": self.status,
            "count": len(self.notes),
            "feedback_ids": [note.feedback_id for note in self.notes],
            "eval_ids": [entry.eval_id for entry in self.evals],
            "evidence": [
                note.model_dump(include={"feedback_id", "trace_id", "step", "summary", "no_eval_reason"})
                for note in self.notes
            ],
        }


def themes(workspace: Workspace) -> list[ThemeView]:
    """The agent's mistakes first, the largest on top."""
    members: dict[str | None, list[Feedback]] = defaultdict(list)
    for note in notes.load(workspace.store):
        members[note.theme_id].append(note)
    live = [entry for entry in entries(workspace) if entry.status in ("draft", "approved")]
    with workspace.store.reading() as session:
        rows = [theme for theme in session.exec(select(Theme)) if theme.theme_id in members]
    views = []
    for theme in rows:
        ids = {note.feedback_id for note in members[theme.theme_id]}
        views.append(
            ThemeView(
                theme, members[theme.theme_id], [e for e in live if ids.intersection(e.spec.feedback_ids)]
            )
        )
    return sorted(
        views,
        key=lambda view: (
            view.theme.blame != "agent",
            view.theme.dismissed,
            -len(view.notes),
            view.theme.theme_id,
        ),
    )


def _claimed(session: Session, theme_id: str) -> tuple[Theme, list[Feedback]]:
    """The theme and its notes, marked as a person's from now on."""
    theme = session.get(Theme, theme_id)
    if theme is None or theme.merged_into:
        hint = f"it was merged into {theme.merged_into}" if theme else "`regrade themes` lists them"
        raise InputError(f"no theme has the id {theme_id!r}; {hint}")
    members = list(session.exec(select(Feedback).where(Feedback.theme_id == theme_id)))
    theme.named_by = "person"
    for note in members:
        note.placed_by = "person"
    return theme, members


def rename(workspace: Workspace, theme_id: str, title: str, who: str) -> None:
    if not title.strip():
        raise InputError("a theme needs a title")
    with workspace.store.writing() as session:
        _claimed(session, theme_id)[0].title = title.strip()
        evals.record(session, theme_id, "renamed", who, title)


def dismiss(workspace: Workspace, theme_id: str, who: str, reason: str = "", dismissed: bool = True) -> None:
    with workspace.store.writing() as session:
        _claimed(session, theme_id)[0].dismissed = dismissed
        evals.record(session, theme_id, "dismissed" if dismissed else "reopened", who, reason)


def merge(workspace: Workspace, into: str, others: Sequence[str], who: str) -> None:
    with workspace.store.writing() as session:
        _claimed(session, into)
        for theme_id in dict.fromkeys(other for other in others if other != into):
            theme, members = _claimed(session, theme_id)
            theme.merged_into = into
            for note in members:
                note.theme_id = into
            evals.record(session, theme_id, "merged", who, content={"into": into})


def split(workspace: Workspace, theme_id: str, feedback_ids: Sequence[str], title: str, who: str) -> str:
    """Moves these notes to a new theme, and gives its id."""
    with workspace.store.writing() as session:
        _, members = _claimed(session, theme_id)
        if strangers := set(feedback_ids) - {note.feedback_id for note in members}:
            raise InputError(f"{', '.join(sorted(strangers))} is not in the theme {theme_id}")
        new = Theme(
            theme_id=f"theme-{secrets.token_hex(3)}", title=title, description=title, named_by="person"
        )
        session.add(new)
        session.flush()
        for note in members:
            if note.feedback_id in feedback_ids:
                note.theme_id = new.theme_id
        evals.record(
            session,
            theme_id,
            "split",
            who,
            content={"into": new.theme_id, "feedback_ids": list(feedback_ids)},
        )
    return new.theme_id
