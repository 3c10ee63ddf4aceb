"""What an analysis stores of its drafts. None of it replaces an eval that a person has touched."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from sqlmodel import select

from loop.store import evals
from loop.store.engine import Store
from loop.store.points import Read, standing
from loop.store.tables import Decision, EvalRow, Feedback
from loop.store.tables.evals import PROPOSED
from loop.store.tables.findings import FindingKind

JUDGE = "judge-"
"""How the id of a judge starts, if code named it."""
SHELVED = "set aside with its theme"


def _names(eval_id: str) -> Iterator[str]:
    return (eval_id + f"-{n}" * (n > 1) for n in count(1))


def replace(
    store: Store, drafts: Sequence[EvalRow], replacing: Sequence[str], read: Read | None = None
) -> bool:
    """A draft that shares points with one that it replaces keeps that id, unless that names another rule.

    False, with nothing stored, if since their notes were `read` a person has changed one, or touched its eval.
    """
    with store.writing() as session:
        rows = {row.eval_id: row for row in session.exec(select(EvalRow))}
        taken = {key for row in rows.values() if row.touched for key in row.point_keys}
        cited = {name for draft in drafts for name in draft.feedback_ids}
        if read is not None and (
            cited - standing(session, read) or any(taken.intersection(draft.point_keys) for draft in drafts)
        ):
            return False
        old = [rows[eval_id] for eval_id in replacing if eval_id in rows and not rows[eval_id].touched]
        heirs = []
        for draft in drafts:
            heirs.append(row := next((row for row in old if _succeeds(draft, row)), None))
            if row:
                old.remove(row)
        for row in old:
            session.delete(rows.pop(row.eval_id))
        session.flush()
        for draft, heir in zip(drafts, heirs, strict=True):
            row = heir or EvalRow(eval_id=next(n for n in _names(draft.eval_id) if n not in rows), spec={})
            rows[row.eval_id] = row
            if (spec := {**draft.spec, "eval_id": row.eval_id}) != row.spec:
                row.spec, row.proof, row.version = spec, {}, row.version + 1
            row.mistake, row.runners_up, row.drafted_by = draft.checks, draft.runners_up, draft.drafted_by
            session.add(row)
    return True


def _succeeds(draft: EvalRow, row: EvalRow) -> bool:
    judges = draft.eval_id.startswith(JUDGE) and row.eval_id.startswith(JUDGE)
    same = judges or re.fullmatch(rf"{re.escape(draft.eval_id)}(-\d+)?", row.eval_id)
    return bool(same and set(row.point_keys) & set(draft.point_keys))


def replace_spare(store: Store, drafts: Mapping[str, EvalRow], replacing: Collection[str]) -> None:
    """`drafts` are by kind of finding. Kinds that call for the same checks share a draft."""
    with store.writing() as session:
        kinds = {kind.kind: kind for kind in session.exec(select(FindingKind))}
        for eval_id in replacing:
            if (row := session.get(EvalRow, eval_id)) and row.is_spare:
                session.delete(row)
                for kind in kinds.values():
                    if kind.eval_id == eval_id:
                        kind.eval_id = None
        session.flush()
        for name, draft in drafts.items():
            ids = _names(draft.eval_id)
            eval_id = next(
                n for n in ids if not (row := session.get(EvalRow, n)) or row.mistake == draft.checks
            )
            if not session.get(EvalRow, eval_id):
                draft.eval_id, draft.spec = eval_id, {**draft.spec, "eval_id": eval_id}
                session.add(draft)
            kinds[name].eval_id = eval_id


def add_sources(store: Store, eval_id: str, sources: Sequence[dict[str, Any]], read: Read) -> None:
    with store.writing() as session:
        unchanged = standing(session, read)
        sources = [source for source in sources if source["feedback_id"] in unchanged]
        row = session.get_one(EvalRow, eval_id)
        row.spec = {**row.spec, "sources": [*row.spec.get("sources", ()), *sources]}
        row.version += 1


def follow(store: Store, seen: EvalRow, action: str, **changes: Any) -> None:
    """Brings a draft in line with its theme, unless it has been decided on since. Its history says what it was."""
    with store.writing() as session:
        if (row := session.get(EvalRow, seen.eval_id)) and row.is_as(seen):
            evals.record(session, row.eval_id, action, "code", content=row.spec)
            row.sqlmodel_update({**changes, "version": row.version + 1})


def is_shelved(store: Store, row: EvalRow) -> bool:
    """Out of the queue because its theme was set aside, and not because a person rejected it."""
    history = evals.decisions(store, row.eval_id) if row.status == "rejected" else []
    return [d.action for d in history if d.action in (SHELVED, "rejected", "retired")][-1:] == [SHELVED]


def put_word(store: Store, eval_id: str, who: str, said: str, content: dict[str, Any]) -> None:
    """Puts what a model said of its draft in the draft's history. The draft stays untouched."""
    with store.writing() as session:
        session.add(Decision(subject=eval_id, action=PROPOSED, who=who, reason=said, content=content))


def put_gap_reasons(store: Store, reasons: Mapping[str, str | None]) -> None:
    """By feedback id, why the note yields no eval."""
    with store.writing() as session:
        for feedback_id, reason in reasons.items():
            session.get_one(Feedback, feedback_id).no_eval_reason = reason
