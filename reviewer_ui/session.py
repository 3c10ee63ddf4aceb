"""A browser tab's side of the session: its scripts, and the work that outlasts a reload."""

import secrets
from collections.abc import Callable
from functools import cache, lru_cache
from time import time
from typing import Any

import streamlit as st

from reviewer_ui import shell

REMEMBERED = 200
"""Tabs whose work is kept in memory."""
_SCRIPTS = ("typed.js", "notes.js", "keys.js", "tab.js")
_STARTED = secrets.token_hex(4)
"""Begins the id of every tab, until the app is started again."""


@lru_cache(REMEMBERED)
def _work_of(tab: str, who: str) -> dict[str, Any]:
    return {}


@cache
def _tab() -> Any:
    js = "\n".join((shell.ASSETS / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    return st.components.v2.component("tab", js=js)


def resume(save_note: Callable[[dict[str, Any]], object], dialog: bool) -> None:
    """A new session draws nothing more until the tab has said which session it had before."""
    state = st.session_state

    def heard() -> None:
        if asked := state["browser"].get("asked"):
            if "tab.id" not in state:
                _take_over(str(asked.get("earlier") or _STARTED))
            state["heard"], saved = asked["mark"], shell.kept("notes.sent", set[float]())
            for note in asked["notes"]:
                if note["id"] not in saved:  # the tab sends it until it is answered
                    saved.add(note["id"])
                    shell.action(save_note, note)()

    data = {"id": state.get("tab.id"), "anew": state.get("tab.anew"), "heard": state.get("heard")}
    data |= {"who": shell.reviewer(), "dialog": dialog, "going": state.get("going"), "run": time()}
    _tab()(key="browser", data=data, on_asked_change=heard)
    if "tab.id" not in state:
        st.stop()


def _take_over(earlier: str) -> None:
    state, work = st.session_state, _work_of(earlier, shell.reviewer())
    state.update(work | {"tab.id": _STARTED + secrets.token_hex(), "tab.anew": not work})
    state["work"] = _work_of(state["tab.id"], shell.reviewer())
    state["work"].update(work)  # the next reload may come before `remember`
    state.pop("page", None)  # it is a new visit
    if not earlier.startswith(_STARTED):
        shell.announce(
            "The app was restarted. Any open dialog or unsaved correction is gone, and so is Undo."
        )


def remember() -> None:
    """What is typed, chosen or `kept`. Buttons and uploads cannot be set again.

    An input whose key has no dot is bound to the address, and follows that.
    """

    def is_input(value: object) -> bool:
        several = isinstance(value, list) and value and all(isinstance(one, str) for one in value)
        return bool(several) or type(value) in (str, int)

    state, work = st.session_state.to_dict(), st.session_state["work"]
    work.clear()
    work.update(
        {
            k: v
            for k, v in state.items()
            if ("." in k and is_input(v)) or k in ("kept", "dialog", *state["kept"])
        }
    )
