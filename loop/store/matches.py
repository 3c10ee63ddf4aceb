"""Keeping what the search made of each note. A person's answer outlasts every search."""

from collections.abc import Collection, Sequence

from sqlmodel import col, select

from loop.store.engine import Store
from loop.store.tables import Feedback
from loop.store.tables.matches import MatchRow

ANSWERS = ("yes", "no")


def load(store: Store, feedback_ids: Collection[str] | None = None) -> list[MatchRow]:
    """Of the accepted notes, as they stand now."""
    wanted = [] if feedback_ids is None else [col(MatchRow.feedback_id).in_(feedback_ids)]
    current = MatchRow.note_hash == Feedback.content_hash, Feedback.status == "accepted"
    return store.all(select(MatchRow).join(Feedback).where(*current, *wanted).order_by(col(MatchRow.point)))


def replace(store: Store, points: Collection[str], rows: Sequence[MatchRow]) -> None:
    with store.writing() as session:
        for point in points:
            if old := session.get(MatchRow, point):
                session.delete(old)
        session.flush()
        for row in rows:
            if session.get(Feedback, row.feedback_id):  # it may have been deleted during the search
                session.add(MatchRow(**row.model_dump()))
