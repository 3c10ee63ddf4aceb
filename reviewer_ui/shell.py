"""What every page shares: the workspace, the reviewer, moving between pages, and saying what happened."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from operator import call
from pathlib import Path
from threading import Lock
from time import time
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from judges.errors import InputError
from loop.proof import catalog
from loop.workspace import Workspace
from reviewer_ui import jobs, login
from reviewer_ui.markup import Child, callout, el, to

ASSETS = Path(__file__).with_name("assets")
T = TypeVar("T")


@cache
def workspace() -> Workspace:
    """`regrade review` starts the app in the workspace's own folder."""
    return Workspace(Path.cwd(), has_jobs=True)


def reviewer() -> str:
    """The name given at login, or else the workspace's own."""
    if not (token := login.required_token(workspace().settings)):
        return workspace().reviewer
    if not (name := login.name_in(st.context.cookies.get(login.COOKIE, ""), token)):
        raise InputError("your login has ended; reload the page to log in again")
    return name


def entries() -> list[catalog.Entry]:
    """Every eval. A proof on a sample is completed in the background."""
    found = catalog.entries(workspace(), quick=True)
    if any(entry.proof.provisional for entry in found):
        jobs.complete_proofs(workspace())
    return found


def kept(key: str, default: T) -> T:
    """A value that lasts as long as the browser tab, reloads included."""
    st.session_state.setdefault("kept", set()).add(key)
    value: T = st.session_state.setdefault(key, default)
    return value


def unspent(name: str) -> str:
    """The key of an input whose text is offered again until it is spent."""
    return f"{name}.{kept('spent', Counter[str]())[name]}"


def spend(*names: str) -> None:
    kept("spent", Counter[str]()).update(names)


def arrive(page: str) -> None:
    if st.session_state.get("page") != page:
        st.session_state.update(page=page, visit={}, going=None)  # a reviewer's own move outranks a `go`


def for_this_visit() -> dict[str, Any]:
    """Values that last until the reviewer leaves the page."""
    return kept("visit", {})


def holding(key: str, value: object) -> str:
    """The key of an input, set to this value. Unlike a default, that leaves the input its button to clear it."""
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return key


def on_change(key: str, default: object, act: Callable[[Any], object]) -> dict[str, Any]:
    """An input's key, and its callback with the new value.

    A message that crosses a redraw still has the inputs that have just gone, and Streamlit takes each for changed.
    """
    shown = st.session_state.get(key, default)

    def changed() -> None:
        nonlocal shown
        if st.session_state[key] != shown:
            if st.session_state.get("told", [""])[0] == "bad":  # a refusal was of the input as it was
                del st.session_state["told"]
            act(shown := st.session_state[key])

    return {"key": key, "on_change": changed}


def line(label: str, value: str = "", **rest: Any) -> str:
    """An input for stored text. One of a single line would drop the text's line breaks."""
    return (st.text_area if "\n" in value else st.text_input)(label, value, **rest) or ""


def go(page: str, query: dict[str, str] | None = None) -> None:
    """Takes effect on the next run: call it from a callback, or follow it with `st.rerun`."""
    close_dialog()
    if page == st.session_state["page"]:
        st.query_params.from_dict(query or {})
    else:
        address, here = to(page, **query or {})["href"], f"/{st.session_state['page']}"
        st.session_state["going"] = {"to": address, "from": here, "at": time()}  # `tab.js` follows it


def tell(text: object, tone: str = "good") -> None:
    """A sentence floats over the page for a few seconds."""
    if isinstance(text, str):
        st.session_state["told"] = (tone, text, time())


def announce(text: str) -> None:
    """What happened elsewhere. It floats beside the answer to the reviewer's own action, and never in its place."""
    st.session_state["announced"] = ("warn", text, time())


def draw_told() -> None:
    for kind in ("told", "announced"):
        tone, text, at = st.session_state.get(kind, ("", "", 0))
        if time() - at < (20 if tone in ("bad", "warn") else 6):
            show(
                f"{kind}.text", el(f".toast.{tone}", callout(tone, "", text), role="status", data_id=str(at))
            )


def _acting() -> Lock:
    """Held during an action. The session that a reload starts gets the same lock, and so waits for the outcome."""
    return kept("acting", Lock())


def whole(work: Callable[[], None]) -> None:
    """The next click stops the script's own thread wherever it is, so what must not be half done gets another."""
    thread = ThreadPoolExecutor(1, initializer=add_script_run_ctx, initargs=(None, get_script_run_ctx()))
    with st.spinner("Working on it"), _acting(), jobs.foreground(), thread:
        thread.submit(work).result()


def action(act: Callable[..., object], *arguments: object) -> Callable[..., None]:
    """The callback for a reviewer's action, which `carry_out` then runs. If it gives a sentence, they are told it."""
    asked = st.session_state.setdefault("actions", [])
    return lambda *more: asked.append(partial(act, *arguments, *more))


def carry_out() -> None:
    def each() -> None:
        while asked:
            try:
                tell(asked.pop(0)())
            except InputError as error:  # bad input, or another reviewer's change
                tell(f"Nothing was changed: {error}", "bad")

    asked = st.session_state.get("actions", [])
    if _acting().locked() or asked:
        whole(each)


def button(label: str, act: Callable[..., object], *arguments: object, **looks: Any) -> None:
    st.button(label, on_click=action(act, *arguments), **looks)


@cache
def _panel() -> Any:
    css, js = ((ASSETS / name).read_text(encoding="utf-8") for name in ("panel.css", "panel.js"))
    return st.components.v2.component("panel", html='<div class="panel">\n</div>', css=css, js=js)


def show(key: str, *children: Child) -> None:
    """Draws elements. `key` is unique on the page."""
    actions: dict[str, Callable[..., object]] = {}
    ask = action(call)

    def clicked() -> None:
        heard = kept("clicks.heard", set[float]())
        for click, name, *arguments in st.session_state[key].get("event") or ():
            if click not in heard and name in actions:  # the tab sends it until it is answered
                heard.add(click)
                ask(actions[name], *arguments)

    _panel()(key=key, data={"nodes": el("", children).plain(actions)["children"]}, on_event_change=clicked)


def say(key: str, tone: str, text: str) -> None:
    show(key, callout(tone, "", text))


def close_dialog() -> None:
    st.session_state.pop("dialog", None)


def tabs(key: str, drawers: dict[str, Callable[[], None]], **bound: Any) -> None:
    """Only the open tab is drawn."""
    shown = st.tabs(list(drawers), key=key, on_change="rerun", **bound)
    for tab, draw in zip(shown, drawers.values(), strict=True):
        if tab.open:
            with tab:
                draw()
