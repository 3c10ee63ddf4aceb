"""Themes in and out of the store. What a person has named or placed, no analysis changes."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from judges.errors import InputError
from loop.common.clock import now
from loop.store import evals, points
from loop.store.engine import Store
from loop.store.tables import Feedback, Point, Theme, TraceRow
from loop.store.tables.feedback import EXAMPLE
from loop.store.tables.findings import FindingKind, FindingRow
from loop.traces.blame import Blame


def by_id(store: Store) -> dict[str, Theme]:
    return {theme.theme_id: theme for theme in store.all(select(Theme))}


def noted_starts(store: Store) -> dict[str, datetime]:
    """When each run that has a note started."""
    starts = select(TraceRow.trace_id, TraceRow.started_at)
    return dict(store.all(starts.where(col(TraceRow.trace_id).in_(select(Feedback.trace_id)))))


def propose(
    store: Store,
    themes: Iterable[Theme],
    by: str,
    notes: dict[str, str],
    kinds: dict[str, str],
    read: points.Read,
) -> None:
    """An analysis's themes, and the theme of each point and kind of finding. Only what code did before gives way."""
    with store.writing() as session:
        for theme in themes:
            if not (stored := session.get(Theme, theme.theme_id)):
                session.add(theme)
            elif stored.named_by == "code":
                stored.sqlmodel_update(theme.model_dump(exclude_unset=True))
        session.flush()

        def home(theme_id: str) -> str:
            return session.get_one(Theme, theme_id).merged_into or theme_id

        if notes:
            standing = points.standing(session, read)
            with points.changing(session) as every:
                for point, _ in every:
                    if point.key in notes and point.placed_by == "code" and point.feedback_id in standing:
                        point.theme_id, point.placed_by = home(notes[point.key]), by
        for kind, theme_id in kinds.items():
            if not (row := session.get(FindingKind, kind)):
                session.add(FindingKind(kind=kind, theme_id=home(theme_id)))
            elif row.placed_by == "code":
                row.theme_id = home(theme_id)


def mark_fixed(store: Store, theme_id: str, who: str, reason: str) -> None:
    with store.writing() as session, _claimed(session, theme_id) as (theme, _):
        theme.fixed_at, theme.returned_in = now(), None
        theme.fixed_after = session.exec(select(func.max(TraceRow.number))).one() or 0
        evals.record(session, theme_id, "fixed", who, reason)


def mark_returned(store: Store, seen: Theme, trace_id: str) -> bool:
    """False if it has returned already, or has been marked fixed anew since it was read."""
    with store.writing() as session:
        theme = session.get_one(Theme, seen.theme_id)
        if theme.returned_in or theme.fixed_after != seen.fixed_after:
            return False
        theme.returned_in = trace_id
        evals.record(session, theme.theme_id, "returned", "code", content={"trace_id": trace_id})
        return True


@contextmanager
def _claimed(session: Session, theme_id: str) -> Iterator[tuple[Theme, list[Point | FindingKind]]]:
    """The theme with its points and kinds of finding, marked as a person's from now on."""
    theme = session.get(Theme, theme_id)
    if theme is None or theme.merged_into:
        hint = f"it was merged into {theme.merged_into}" if theme else "`regrade themes` lists them"
        raise InputError(f"no theme has the id {theme_id!r}; {hint}")
    with points.changing(session) as every:
        members: list[Point | FindingKind] = [point for point, _ in every if point.theme_id == theme_id]
        members += session.exec(select(FindingKind).filter_by(theme_id=theme_id))
        theme.named_by = "person"
        if theme.description.startswith(EXAMPLE):  # no analysis would replace it when its note leaves
            theme.description = theme.title
        for member in members:
            member.placed_by = "person"
        yield theme, members


def rename(store: Store, theme_id: str, title: str, who: str) -> None:
    with store.writing() as session, _claimed(session, theme_id) as (theme, _):
        theme.description = title if theme.description == theme.title else theme.description
        theme.title = title
        evals.record(session, theme_id, "renamed", who, title)


def dismiss(store: Store, theme_id: str, who: str, reason: str, dismissed: bool) -> None:
    with store.writing() as session, _claimed(session, theme_id) as (theme, _):
        theme.dismissed = dismissed
        evals.record(session, theme_id, "dismissed" if dismissed else "reopened", who, reason)


def merge(store: Store, into: str, others: Sequence[str], who: str) -> None:
    with store.writing() as session:
        for theme_id in dict.fromkeys([into, *others]):
            with _claimed(session, theme_id) as (theme, members):
                for member in members:
                    member.theme_id = into
            if theme_id != into:
                theme.merged_into = into
                evals.record(session, theme_id, "merged", who, content={"into": into})


def split(store: Store, theme_id: str, ids: Sequence[str], title: str, who: str) -> str:
    """`ids` are of points, of notes, or of findings."""
    with store.writing() as session, _claimed(session, theme_id) as (old, members):
        found = select(FindingRow.finding_id, FindingRow.kind).where(col(FindingRow.finding_id).in_(ids))
        kinds = list(session.exec(found))
        names = [
            {member.key, member.feedback_id}
            if isinstance(member, Point)
            else {member.kind, *(finding_id for finding_id, kind in kinds if kind == member.kind)}
            for member in members
        ]
        if strangers := set(ids).difference(*names):
            raise InputError(f"{', '.join(sorted(strangers))} is not in the theme {theme_id}")
        new, blame = f"theme-{secrets.token_hex(3)}", old.blame if kinds else "agent"
        theme = Theme(theme_id=new, title=title, description=title, blame=blame, named_by="person")
        # The older theme keeps the draft, and times are stored to the second.
        theme.created_at = max(theme.created_at, old.created_at + timedelta(seconds=1))
        session.add(theme)
        session.flush()
        for member, own in zip(members, names, strict=True):
            if own.intersection(ids):
                member.theme_id = new
        evals.record(session, theme_id, "split", who, content={"into": new, "feedback_ids": list(ids)})
    return new


def overrule(store: Store, ids: Sequence[str], blame: Blame, who: str) -> None:
    """`ids` are of points, or of notes. Those whose theme blames another leave it, for code to place anew."""
    with store.writing() as session, points.changing(session) as every:
        chosen = [noted.point for noted in every if noted.is_among(ids)]
        if strangers := set(ids).difference(*((point.key, point.feedback_id) for point in chosen)):
            raise InputError(f"no note or point has the id {min(strangers)!r}; `regrade themes` lists them")
        for point in chosen:
            point.blame, point.overruled = blame, True
            if point.theme_id and session.get_one(Theme, point.theme_id).blame != blame:
                point.theme_id, point.placed_by = None, "code"
            evals.record(session, point.feedback_id, "blamed", who, blame, {"point": point.key})
