"""Drafts, labels and decisions in and out of the store."""

from typing import Any

from sqlmodel import Session, col, select

from loop.store.engine import Store
from loop.store.tables import Decision, EvalRow, Label


def rows(store: Store) -> list[EvalRow]:
    with store.reading() as session:
        return list(session.exec(select(EvalRow).order_by(EvalRow.eval_id)))


def labels(store: Store, eval_id: str) -> list[Label]:
    with store.reading() as session:
        return list(session.exec(select(Label).where(Label.eval_id == eval_id).order_by(Label.trace_id)))


def decisions(store: Store, subject: str) -> list[Decision]:
    with store.reading() as session:
        return list(
            session.exec(select(Decision).where(Decision.subject == subject).order_by(col(Decision.number)))
        )


def record(
    session: Session,
    subject: str,
    action: str,
    who: str,
    reason: str = "",
    content: dict[str, Any] | None = None,
) -> None:
    session.add(Decision(subject=subject, action=action, who=who, reason=reason, content=content or {}))
