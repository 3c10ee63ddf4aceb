"""Evals, labels and decisions in and out of the store."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from sqlmodel import Session, col, delete, select, update

from judges.errors import InputError
from loop.store.engine import Store
from loop.store.tables import Decision, EvalRow, Label


class Conflict(InputError):
    """Someone else changed it after it was shown."""


def rows(store: Store) -> list[EvalRow]:
    return store.all(select(EvalRow).order_by(EvalRow.eval_id))


def get(store: Store, eval_id: str) -> EvalRow:
    with store.reading() as session:
        return _shown_before(session, eval_id)


def _shown_before(session: Session, eval_id: str) -> EvalRow:
    if row := session.get(EvalRow, eval_id):
        return row
    raise Conflict(f"a new analysis has replaced {eval_id}")


def _unchanged(session: Session, seen: EvalRow) -> EvalRow:
    row = _shown_before(session, seen.eval_id)
    if not row.is_as(seen):
        raise Conflict(f"{row.eval_id} has changed since you opened it; look at it again before you decide")
    return row


def labels(store: Store, eval_id: str) -> list[Label]:
    return store.all(select(Label).where(Label.eval_id == eval_id).order_by(Label.trace_id))


def verdicts(store: Store) -> dict[str, dict[str, str]]:
    """What the labels say, by eval and trace."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for label in store.all(select(Label)):
        found[label.eval_id][label.trace_id] = label.verdict
    return found


def decisions(store: Store, subject: str) -> list[Decision]:
    return store.all(select(Decision).where(Decision.subject == subject).order_by(col(Decision.number)))


def record(
    session: Session,
    subject: str,
    action: str,
    who: str,
    reason: str = "",
    content: dict[str, Any] | None = None,
) -> None:
    session.add(Decision(subject=subject, action=action, who=who, reason=reason, content=content or {}))


_own: ContextVar[Counter[str]] = ContextVar("own changes")


@contextmanager
def own_changes() -> Iterator[Counter[str]]:
    """By eval, the changes that this thread makes inside. Other tabs may make theirs meanwhile."""
    token = _own.set(made := Counter[str]())
    try:
        yield made
    finally:
        _own.reset(token)


@contextmanager
def changing(
    store: Store, seen: EvalRow, decision: Decision, labels: Sequence[Label] | None = None
) -> Iterator[EvalRow]:
    """The row to change, in one transaction with the decision, and with `labels` in place of all that it has."""
    with store.writing() as session:
        row = _unchanged(session, seen)
        row.version, row.touched = row.version + 1, True
        yield row
        if labels is not None:
            session.exec(delete(Label).where(col(Label.eval_id) == row.eval_id))
            session.add_all(labels)
        session.add(decision)
    _own.get(Counter())[seen.eval_id] += 1


def remove(store: Store, seen: EvalRow, decision: Decision) -> None:
    """Unlike a rejection, this leaves a later analysis free to draft it."""
    with store.writing() as session:
        session.delete(_unchanged(session, seen))
        session.add(decision)


def put_label(store: Store, label: Label, seen: str | None) -> EvalRow:
    """`seen` is the verdict that the trace had when it was shown."""
    with store.writing() as session:
        row = _shown_before(session, label.eval_id)
        earlier = session.get(Label, (label.eval_id, label.trace_id))
        if earlier and earlier.verdict not in (label.verdict, seen):
            raise Conflict(f"{earlier.who} has just given {label.trace_id} the other label; look at it again")
        row.touched, label.spent = True, bool(earlier and earlier.spent)
        session.merge(label)
        content = {"trace_id": label.trace_id, "verdict": label.verdict}
        record(session, row.eval_id, "labelled", label.who, label.reason, content)
    return row


def drop_label(store: Store, eval_id: str, trace_id: str, who: str) -> EvalRow:
    with store.writing() as session:
        row, label = _shown_before(session, eval_id), session.get(Label, (eval_id, trace_id))
        if label is None:
            raise InputError(f"{trace_id} has no label under {eval_id}")
        if label.spent:  # given again, it would measure a judge that was taught from it
            raise InputError(
                f"the judge was taught from the batch of {trace_id}; give it the other label, if that is right"
            )
        session.delete(label)
        record(session, eval_id, "unlabelled", who, content={"trace_id": trace_id, "verdict": label.verdict})
    return row


def spend_labels(store: Store, eval_id: str) -> None:
    with store.writing() as session:
        session.exec(update(Label).where(col(Label.eval_id) == eval_id).values(spent=True))


def put_successors(store: Store, successors: Sequence[EvalRow]) -> None:
    """Each is new, or takes the place of the version before it, unless a decision has done so meanwhile."""
    with store.writing() as session:
        for row in successors:
            if not (current := session.get(EvalRow, row.eval_id)) or current.version == row.version - 1:
                session.merge(row)


def put_proofs(store: Store, proved: Sequence[EvalRow]) -> None:
    """An edit made meanwhile has brought its own proof, which stays."""
    with store.writing() as session:
        for row in proved:
            if (current := session.get(EvalRow, row.eval_id)) and current.is_as(row):
                current.proof = row.proof
