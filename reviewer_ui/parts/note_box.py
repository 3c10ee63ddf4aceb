"""The line under a trace in which a note is written."""

import streamlit as st

from loop.review import notes
from loop.traces.findings import TYPES
from loop.views.notes import FIELDS
from reviewer_ui import shell
from reviewer_ui.markup import words


def draw(trace_id: str, step: int | None) -> None:
    # The keys are the trace's, so what is typed stays when another step is picked, and waits if the page is left.
    key = f"traces.note.{trace_id}.{shell.kept(f'traces.written.{trace_id}', 0)}"

    def save() -> str | None:
        given = {name: st.session_state.get(f"{key}.{name}") for name in ("summary", "reasoning", *FIELDS)}
        notes.add(shell.workspace(), {**given, "trace_id": trace_id, "step": step}, shell.reviewer())
        st.session_state[f"traces.written.{trace_id}"] += 1
        return None if step else "Saved your note on the whole run."

    with st.container(horizontal=True, gap="xsmall", key="enter-note"):
        with st.container(key="note"):
            st.text_input(
                "Note",
                key=f"{key}.summary",
                persist_state="session",
                label_visibility="collapsed",
                icon=":material/edit_note:",
                autocomplete="off",
                placeholder=f"What went wrong at step {step}? One sentence, then Enter."
                if step
                else "Click a step to note it, or write here about the whole run.",
            )
        with st.popover("More fields"), st.container(width=620, gap="xsmall"):
            st.segmented_control(
                "The agent's reasoning was", notes.REASONING, key=f"{key}.reasoning", persist_state="session"
            )
            with st.grid(2, gap="xsmall"):
                for name, label in FIELDS.items():
                    _field(name, label, f"{key}.{name}")
        if step:
            shell.button("Whole run", _leave_step, key="traces.whole")
        label = f"Save on step {step}" if step else "Save the note"
        shell.button(label, save, type="primary", key="traces.save")


def _field(name: str, label: str, key: str) -> None:
    choices = {"failure_type": list(TYPES), "severity": ["low", "medium", "high", "critical"]}.get(name)
    if choices:
        st.selectbox(label, choices, None, words, key=key, persist_state="session")
    else:
        several = name in ("required_observations", "prohibited_claims")
        st.text_input(
            label, key=key, placeholder="Separate several with ;" * several, persist_state="session"
        )


def _leave_step() -> None:
    st.query_params.pop("step", None)
