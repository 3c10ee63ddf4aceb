"""The brief for a coding agent: a preview, and the file."""

from functools import partial

import streamlit as st

from loop.common.progress import Progress, silent
from loop.store.marks import last_decision
from loop.views.evals import standing
from loop.workspace import Workspace
from reviewer_ui import prose, shell
from reviewer_ui.markup import el, scroll
from reviewer_ui.parts import job_progress


def _write(by_model: bool, workspace: Workspace, progress: Progress = silent) -> str:
    from loop.handoff.report import write
    from loop.handoff.sources import catch_up

    catch_up(workspace)
    return write(workspace, by_model=by_model)


def draw() -> None:
    workspace = shell.workspace()
    approved = any(standing(entry) not in (None, "retired", "missing") for entry in shell.entries())
    about = "Sends the mistakes and their evidence to the model."
    by_model = bool(workspace.settings.model) and st.toggle("Have the model word it", help=about)
    kind = "model's handoff" if by_model else f"handoff after {last_decision(workspace.store)}"
    text = job_progress.once_a_visit(kind, partial(_write, by_model), "Writing the handoff", not by_model)
    if not text:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        advice = "Give this file to a coding agent, or to whoever mends the agent. Personal data in it is replaced."
        st.caption(
            advice if approved else "No eval is approved yet, so nothing in this handoff can check a fix."
        )
        raw = st.toggle("Show as Markdown")
        st.download_button(
            "Download handoff.md",
            text if by_model else partial(_write, False, workspace),  # the tab may have been open for long
            "handoff.md",
            "text/markdown",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
    shown = el("pre", text) if raw else prose.markdown(text)
    shell.show("handoff.text", scroll("handoff", 150, el("article.card", shown)))
