"""A browser tab's side of the session: `assets/keys.js`, and the work that outlasts a reload."""

import secrets
from functools import cache, lru_cache
from typing import Any

import streamlit as st

from reviewer_ui import shell

REMEMBERED = 200
"""Tabs whose work is kept in memory."""


@lru_cache(REMEMBERED)
def _work_of(tab: str, who: str) -> dict[str, Any]:
    return {}


@cache
def _keys() -> Any:
    return st.components.v2.component("keys", js=(shell.ASSETS / "keys.js").read_text(encoding="utf-8"))


def resume() -> None:
    state = st.session_state
    if "tab" not in state:
        state.update(_work_of(st.context.cookies.get("regrade_tab", ""), shell.reviewer()))
        state.pop("page", None)  # it is a new visit
        if state.pop("query", None) != st.query_params.to_dict():  # a dialog stays with what it is about
            shell.close_dialog()
        state["tab"] = secrets.token_hex()
    _keys()(
        key="keys",
        data={"tab": state["tab"], "heard": state.get("heard")},
        on_asked_change=lambda: state.update(heard=state["keys"].get("asked")),
    )


def remember() -> None:
    """Typed text and what is `kept`. Buttons and uploads cannot be set again."""
    state, work = st.session_state.to_dict(), _work_of(st.session_state["tab"], shell.reviewer())
    work.clear()
    work["query"] = st.query_params.to_dict()
    work.update(
        {k: v for k, v in state.items() if isinstance(v, str) or k in ("kept", "dialog", *state["kept"])}
    )
