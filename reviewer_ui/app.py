"""The entry script, which Streamlit runs on every interaction."""

import streamlit as st

from judges.errors import InputError
from loop.review import jobs
from reviewer_ui import shell
from reviewer_ui.views import handoff, notes, overview, queue, runs, suite, themes, traces

LOGO = str(shell.ASSETS / "logo.svg")
PAGES = {
    "overview": (overview, "space_dashboard"),
    "traces": (traces, "forum"),
    "notes": (notes, "edit_note"),
    "themes": (themes, "category"),
    "queue": (queue, "inbox"),
    "suite": (suite, "verified"),
    "runs": (runs, "play_circle"),
    "handoff": (handoff, "description"),
}


def start() -> None:
    shell.go("queue" if any(entry.status == "draft" for entry in shell.entries()) else "overview")


st.set_page_config(page_icon=LOGO, layout="wide")
st.logo(LOGO)
st.html(shell.ASSETS / "page.css")
pages = st.session_state["pages"] = {
    name: st.Page(view.draw, title=name.capitalize(), icon=f":material/{icon}:", url_path=name)
    for name, (view, icon) in PAGES.items()
}
page = st.navigation(
    [st.Page(start, title="Regrade", default=True, visibility="hidden"), *pages.values()], position="top"
)
st.session_state["page"] = page.url_path

shell.draw_told()
try:
    with jobs.foreground():
        shell.count_time()
        page.run()
        shell.draw_dialog()
except InputError as error:
    shell.say("stopped", "bad", str(error))
