"""The entry script, which Streamlit runs on every interaction."""

import streamlit as st

from judges.errors import InputError
from loop.store import evals
from reviewer_ui import dialogs, jobs, login, review_time, session, shell
from reviewer_ui.markup import badge, el, to
from reviewer_ui.parts import job_progress, note_box
from reviewer_ui.views import handoff, model, notes, overview, queue, runs, suite, themes, traces

LOGO = str(shell.ASSETS / "logo.svg")
VIEWS = {
    view.__name__.rpartition(".")[2]: view.draw
    for view in (overview, traces, notes, themes, queue, suite, runs, handoff, model)
}


def start() -> None:
    if not st.session_state.get("going"):
        shell.go("queue" if any(entry.status == "draft" for entry in shell.entries()) else "overview")
        st.rerun()


def draw_menu(current: str) -> None:
    """Not Streamlit's own menu, which carries one page's filters and ids over to the next."""
    drafts = sum(row.status == "draft" for row in evals.rows(shell.workspace().store))
    links = [
        el(
            "a",
            name.capitalize(),
            badge(f"{drafts:,}", "info") if name == "queue" and drafts else None,
            aria_current="page" if name == current else None,
            **to(name),
        )
        for name in VIEWS
    ]
    who = el("span.muted.clip", f"{shell.workspace().root.name} · {shell.reviewer()}")
    shared = login.required_token(shell.workspace().settings)
    leave = el("form", el("button", "Log out"), method="post", action=login.LOG_OUT) if shared else None
    with st.container(key="menu"):
        shell.show("menu.links", el("nav", el("b", "Regrade"), links, el(".row.line", who, leave)))


st.set_page_config(page_icon=LOGO, layout="wide")
st.logo(LOGO)
st.html(shell.ASSETS / "page.css")
pages = [st.Page(draw, title=name.capitalize(), url_path=name) for name, draw in VIEWS.items()]
page = st.navigation([st.Page(start, title="Regrade", default=True), *pages], position="hidden")
with st.container(key="told"):
    with st.container(key="working"):
        shell.carry_out()
    shell.arrive(page.url_path)
    session.resume(note_box.save, dialogs.is_open())
    shell.draw_told()
try:
    with jobs.foreground():
        review_time.count(shell.workspace(), shell.reviewer())
        draw_menu(page.url_path)
        dialogs.draw()  # first, since the reviewer waits for it and not for the page behind it
        job_progress.watch_writers(old_failures=page.url_path == "overview")
        page.run()
except InputError as error:
    shell.say("stopped", "bad", str(error))
session.remember()
