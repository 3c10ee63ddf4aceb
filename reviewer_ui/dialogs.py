"""Dialogs. One stays open through reruns and reloads, on the things as they were when it opened.

Only the server closes one. If the browser could, an answer that was still on its way would bring it back.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Literal, ParamSpec

import streamlit as st

from judges.errors import InputError
from loop.store.evals import Conflict
from loop.store.marks import last_decision, unchanged
from reviewer_ui import session, shell
from reviewer_ui.markup import Child

P = ParamSpec("P")
Width = Literal["small", "medium", "large"]


@dataclass
class _Open:
    title: str
    width: Width
    draw: Callable[[], None]
    since: int
    """The last decision that had been made."""
    place: tuple[str, dict[str, str]] = field(default_factory=lambda: _place())
    """It closes when the page behind it shows something else."""
    inputs: set[str] = field(default_factory=set)
    overtaken: str = ""
    """What someone else has done first. It then has to be opened again."""
    refused: tuple[str, dict[str, object]] | None = None
    """Why its last answer was not taken, and its inputs then. That is shown until they change."""

    def answers(self) -> dict[str, object]:
        return {k: v for k, v in st.session_state.to_dict().items() if k.startswith(tuple(self.inputs))}


def _place() -> tuple[str, dict[str, str]]:
    return st.session_state["page"], st.query_params.to_dict()


def dialog(title: str, width: Width = "small") -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Calling the function that this decorates opens it as a dialog."""

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        @wraps(draw)
        def opens(*arguments: P.args, **named: P.kwargs) -> None:
            since = last_decision(shell.workspace().store)
            st.session_state["dialog"] = _Open(title, width, partial(draw, *arguments, **named), since)

        return opens

    return decorate


def is_open() -> bool:
    if (opened := st.session_state.get("dialog")) and opened.place != _place():
        shell.close_dialog()
    return "dialog" in st.session_state


def draw() -> None:
    if opened := st.session_state.get("dialog"):
        st.dialog(opened.title, width=opened.width, dismissible=False)(_inside)(opened)


def _inside(opened: _Open) -> None:
    st.button("Close", key="close", type="tertiary", on_click=_close, args=[opened])
    if st.session_state.get("dialog") is not opened:
        st.rerun()
    opened.draw()
    session.remember()  # a dialog reruns without the page


def _close(opened: _Open) -> None:
    if not opened.overtaken:
        shell.spend(*opened.inputs)
    shell.close_dialog()


def key(name: str) -> str:
    """For an input whose text waits until it is acted on, or the reviewer closes the dialog."""
    st.session_state["dialog"].inputs.add(name)
    return shell.unspent(name)


def buttons(
    acts: dict[str, Callable[[], object]], *subjects: str, ready: bool = True, terms: int = 0
) -> None:
    """The first is the main one. Each is refused if a subject has been decided on since the dialog opened.

    A press counts only for the `terms` that were on screen with the button.
    """
    opened = st.session_state["dialog"]
    with st.container(horizontal=True):
        pressed = [
            act
            for place, (label, act) in enumerate(acts.items())
            if st.button(
                label,
                key=f"dialog-{label}-{terms}",
                type="secondary" if place else "primary",
                disabled=not ready,
            )
        ]

    def decide() -> None:
        for subject in subjects:
            unchanged(shell.workspace().store, subject, opened.since)
        shell.tell(pressed[0]())
        if st.session_state.get("dialog", opened) is opened:  # or else it has led to another
            shell.spend(*opened.inputs)
            shell.close_dialog()

    try:
        if pressed:
            opened.refused = None
            shell.whole(decide)
            st.rerun()
    except Conflict as error:
        opened.overtaken = (
            f"Nothing was changed: {error}. Close this and open it again to see it as it now is."
        )
    except InputError as error:
        opened.refused = f"Nothing was changed: {error}.", opened.answers()
    if opened.refused and opened.refused[1] == opened.answers():
        shell.say("refused", "bad", opened.refused[0])
    if opened.overtaken:
        kept = " Your text is kept, unless what it is about has been deleted or merged."
        shell.say("overtaken", "bad", opened.overtaken + kept * bool(opened.inputs))


def is_overtaken() -> bool:
    return bool(st.session_state["dialog"].overtaken)


def ask(
    action: str, subject: str, about: Child, label: str, act: Callable[[str], str], value: str = ""
) -> None:
    """Opens a dialog that asks for one line, such as a reason, and acts on it."""

    @dialog(action)
    def question() -> None:
        shell.show("asking", about)
        with st.container(key="enter-answer"):
            with st.container(key="first-box" if value else None):
                line = st.text_input(label, value, key=key(f"ask.{subject}.{action}"))
            buttons({action: partial(act, line)}, subject)

    question()
