"""Taking back what a reviewer last did on a page, in this browser tab."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

from loop.review import undo
from reviewer_ui import shell


class Step(NamedTuple):
    action: str
    """Our own words: a button's label is read as Markdown."""
    query: dict[str, str]
    """Where it was done."""
    take_back: Callable[[], object]


def _done(page: str) -> list[Step]:
    return shell.kept(f"{page}.done", [])


def did(action: str, take_back: Callable[[], object] = lambda: None, **query: str) -> None:
    _done(st.session_state["page"]).append(Step(action, st.query_params.to_dict() | query, take_back))


def own_versions() -> set[tuple[str, int]]:
    """Of evals, as this tab left them. Any other version is news."""
    return shell.kept("own versions", set())


def restore(changes: list[undo.Undo]) -> None:
    for change in changes:
        own_versions().add((change.eval_id, undo.undo(shell.workspace(), change, shell.reviewer())))


@contextmanager
def recording(eval_id: str | None, action: str) -> Iterator[list[undo.Undo]]:
    changes: list[undo.Undo] = []
    with undo.undoable(shell.workspace(), eval_id, action, changes):
        yield changes
    own_versions().update((change.eval_id, change.after.version) for change in changes)


@contextmanager
def on_eval(eval_id: str | None, action: str, page: str = "queue") -> Iterator[None]:
    with recording(eval_id, action) as changes:
        yield
    if changed := [change.eval_id for change in changes if change.before]:
        _done(page).append(Step(action, {"eval": changed[0]}, lambda: restore(changes)))


def button() -> None:
    page = st.session_state["page"]
    done = _done(page)

    def take_back() -> str:
        step = done.pop()
        step.take_back()
        shell.go(page, step.query)
        name = step.query.get("eval") or step.query.get("trace")
        return f"Took back {step.action}" + (f" on {name}." if name else ".")

    label, eval_id = (f"Undo {done[-1].action}", done[-1].query.get("eval")) if done else ("Undo", None)
    about = eval_id and f"On `{eval_id}`"
    shell.button(label, take_back, key=f"{page}.undo", help=about, shortcut="U", disabled=not done)
