"""The points of notes in and out of the store. A note that has none stored is one point."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlmodel import Session, col, select

from loop.store.engine import Store
from loop.store.tables import Feedback, Point
from loop.traces.blame import Blame

_DETAILS = {
    *("theme", "failure_type", "expected_behavior", "suggested_fix"),
    *("required_observations", "prohibited_claims"),
}


class Noted(NamedTuple):
    point: Point
    whole: Feedback

    def as_note(self) -> Feedback:
        """The note as if it made only this point. It is a copy, and is not to be stored."""
        point = self.point
        fields = self.whole.model_dump(exclude=None if point.has_details else _DETAILS)
        own = {"summary": point.text or self.whole.summary, "theme_id": point.theme_id}
        return Feedback.model_validate(fields | own | {"placed_by": point.placed_by})

    def is_among(self, keys: Collection[str]) -> bool:
        """A note's id stands for all its points."""
        return self.point.key in keys or self.point.feedback_id in keys


Read = Mapping[str, str]
"""By id, the content hash that each note had when some slow work on it began."""


def standing(session: Session, read: Read) -> set[str]:
    """The ids of the notes that are still accepted, and as they were `read`."""
    accepted = select(Feedback.feedback_id, Feedback.content_hash).where(Feedback.status == "accepted")
    return {name for name, content in session.exec(accepted) if read.get(name) == content}


def _read(session: Session) -> list[Noted]:
    stored = defaultdict(list)
    for point in session.exec(select(Point).order_by(col(Point.number))):
        stored[point.feedback_id].append(point)
    return [
        Noted(point, note)
        for note in session.exec(select(Feedback).order_by(Feedback.feedback_id))
        for point in stored.get(note.feedback_id)
        or [Point(feedback_id=note.feedback_id, theme_id=note.theme_id, placed_by=note.placed_by)]
    ]


def load(store: Store) -> list[Noted]:
    """Those of the accepted notes."""
    with store.reading() as session:
        return [noted for noted in _read(session) if noted.whole.status == "accepted"]


@contextmanager
def changing(session: Session) -> Iterator[list[Noted]]:
    """Every point, to be changed in place. Each note then names the theme of its first."""
    every = _read(session)
    yield every
    for point, note in every:
        if point.number <= 1:
            note.theme_id, note.placed_by = point.theme_id, point.placed_by
        if point.blame:
            session.add(point)


def replace(store: Store, found: Sequence[tuple[Feedback, Sequence[Point]]]) -> None:
    """A note that has been edited or deleted since it was read is left."""
    with store.writing() as session:
        for seen, points in found:
            note = session.get(Feedback, seen.feedback_id)
            if note and note.summary == seen.summary:
                forget(session, note)
                session.add_all(points)
                note.theme_id, note.placed_by = points[0].theme_id, points[0].placed_by


def unplace(store: Store, key: str) -> None:
    """Takes a point out of the theme that code put it in."""
    with store.writing() as session, changing(session) as every:
        for point, _ in every:
            if point.key == key and point.placed_by == "code":
                point.theme_id = None


def of_note(session: Session, note: Feedback) -> Sequence[Point]:
    return session.exec(select(Point).filter_by(feedback_id=note.feedback_id)).all()


def shared_blame(points: Sequence[Point]) -> Blame | None:
    """The one that a person has given to them all."""
    ruled = {point.blame if point.overruled else None for point in points}
    return ruled.pop() if len(ruled) == 1 else None


def is_blamed_apart(store: Store, note: Feedback) -> bool:
    """A person has blamed some of its points, and not the whole note alike."""
    with store.reading() as session:
        own = of_note(session, note)
        return any(point.overruled for point in own) and not shared_blame(own)


def forget(session: Session, note: Feedback) -> None:
    for point in of_note(session, note):
        session.delete(point)
    session.flush()
