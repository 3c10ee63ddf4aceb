"""Taking back what a reviewer last did on a page, in this browser tab."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

from judges.errors import InputError
from loop.review import undo
from reviewer_ui import shell

NAMED = 16
"""Characters of an id that fit on the button in a narrow window."""


class Step(NamedTuple):
    action: str
    """Our own words: a button's label is read as Markdown."""
    query: dict[str, str]
    """Where it was done."""
    take_back: Callable[[], object]
    run: str = ""
    """The trace that a label was given to."""

    @property
    def subject(self) -> str:
        return self.query.get("eval") or self.query.get("trace") or ""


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
def on_eval(
    eval_id: str | None,
    action: str,
    page: str = "queue",
    also: Callable[[], None] = lambda: None,
    run: str = "",
) -> Iterator[None]:
    """`also` puts back what was only in this tab."""

    def take_back() -> None:
        restore(changes)
        also()

    with recording(eval_id, action) as changes:
        yield
    if changed := [change.eval_id for change in changes if change.before or eval_id]:
        _done(page).append(Step(action, {"eval": changed[0]}, take_back, run))


def button(shown: str = "") -> None:
    """It names its eval or trace, if that is not the one `shown`."""
    page = st.session_state["page"]
    done = _done(page)

    def take_back() -> str:
        step = done.pop()
        try:
            step.take_back()
        except InputError as error:
            raise InputError(f"{error}. Undo now passes over {step.action}.") from None
        shell.go(page, step.query)
        where = ", for ".join(filter(None, (step.run, step.subject)))
        return f"Took back {step.action}" + f" on {where}" * bool(where) + "."

    label, about = "Undo", None
    if done:
        label, name = f"Undo {done[-1].action}", " ".join(done[-1].subject.replace("`", "'").split())
        if name and done[-1].subject != shown:
            label += f" on `{name[:NAMED]}{'…' * (len(name) > NAMED)}`"
            about = f"On `{name}`"
    shell.button(label, take_back, key=f"{page}.undo", help=about, shortcut="U", disabled=not done)
