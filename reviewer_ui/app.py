"""The entry script, which Streamlit runs on every interaction."""

import streamlit as st

from judges.errors import InputError
from reviewer_ui import shell
from reviewer_ui.views import queue

LOGO = str(shell.ASSETS / "logo.svg")

st.set_page_config(page_icon=LOGO, layout="wide")
st.logo(LOGO)
st.html(shell.ASSETS / "page.css")

pages = {"queue": st.Page(queue.draw, title="Queue", icon=":material/inbox:", url_path="queue")}
st.session_state["pages"] = pages
start = st.Page(lambda: shell.go("queue"), title="Regrade", default=True, visibility="hidden")
page = st.navigation([start, *pages.values()], position="top")

shell.draw_told()
try:
    page.run()
except InputError as error:
    shell.say("stopped", "bad", str(error))
