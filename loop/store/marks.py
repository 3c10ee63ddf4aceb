"""The runs marked good, the time spent reviewing, and how far the decisions have come."""

from collections.abc import Iterable
from datetime import timedelta

from sqlmodel import col, func, select

from loop.common.clock import now
from loop.store import evals
from loop.store.engine import Store
from loop.store.tables import Decision, Feedback
from loop.store.tables.evals import PROPOSED
from loop.store.tables.review import GoodRun, ReviewTime


def set_good(store: Store, trace_id: str, who: str, good: bool) -> None:
    with store.writing() as session:
        marked = session.get(GoodRun, trace_id)
        if good and not marked:
            session.add(GoodRun(trace_id=trace_id, who=who))
        elif marked and not good:
            session.delete(marked)
        evals.record(session, f"trace:{trace_id}", "marked good" if good else "unmarked", who)


def good_runs(store: Store, trace_ids: Iterable[str]) -> dict[str, GoodRun]:
    return {m.trace_id: m for m in store.all(select(GoodRun).where(col(GoodRun.trace_id).in_(trace_ids)))}


def last_decision(store: Store) -> int:
    return store.one(select(func.max(Decision.number)).where(Decision.action != PROPOSED)) or 0


def last_on_notes(store: Store) -> int:
    """A note that is changed and changed back reads the same, though its drafts have lost it."""
    on_notes = col(Decision.subject).in_(select(Feedback.feedback_id))
    return store.one(select(func.max(Decision.number)).where(on_notes)) or 0


def unchanged(store: Store, subject: str, since: int) -> None:
    """Raises `Conflict` if a theme, note or finding was decided on after `last_decision` gave `since`."""
    if later := [d for d in evals.decisions(store, subject) if (d.number or 0) > since]:
        last = later[-1]
        raise evals.Conflict(f"{last.who} has just {last.action} this; look at it again before you decide")


def add_time(store: Store, who: str, seconds: float) -> None:
    with store.writing() as session:
        key = {"who": who, "day": now().date()}
        spent = session.get(ReviewTime, key) or ReviewTime.model_validate(key)
        spent.seconds += seconds
        session.add(spent)


def time_spent(store: Store, days: int | None = None) -> float:
    """Seconds, of all reviewers, in the last so many days or ever."""
    recent = [ReviewTime.day > now().date() - timedelta(days)] if days else []
    return store.one(select(func.sum(ReviewTime.seconds)).where(*recent)) or 0.0
