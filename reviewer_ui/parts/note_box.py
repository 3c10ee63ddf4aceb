"""The line under a trace in which a note is written. `assets/notes.js` answers its buttons and its Enter."""

from typing import Any

import streamlit as st

from judges.digests import digest
from judges.errors import InputError
from loop.review import notes
from loop.store import traces
from loop.traces.findings import TYPES
from loop.views.findings import type_named
from loop.views.notes import FIELDS
from reviewer_ui import shell
from reviewer_ui.markup import words


def step_in(asked: str, total: int) -> int | None:
    """The step that an address names."""
    return min(int(asked), total) or None if asked.isdecimal() and len(asked) < 10 else None


def _name(trace_id: str) -> str:
    """For keys, of which the browser sees only the Latin letters and digits."""
    return digest(trace_id.encode(), 16)


def save(sent: dict[str, Any]) -> None:
    workspace, trace_id, more = shell.workspace(), sent["trace"], f"traces.more.{_name(sent['trace'])}"
    keys = {name: f"{shell.unspent(more)}.{name}" for name in ("reasoning", *FIELDS)}
    given = {
        name: sent.get("more", {}).get(f"st-key-{key.replace('.', '-')}", st.session_state.get(key))
        for name, key in keys.items()
    }
    given["failure_type"] = type_named(given["failure_type"]) or given["failure_type"]
    try:
        step = step_in(sent["step"] or "", len(traces.get(workspace.store, trace_id).transcript.steps))
        given |= {"summary": sent["text"], "trace_id": trace_id, "step": step}
        feedback_id, _ = notes.add(workspace, given, shell.reviewer())
    except InputError as error:  # the text has left its box
        raise InputError(f"{error}. Your note was: {sent['text']}") from None
    shell.spend(more)
    masked = notes.masked_lines(workspace, feedback_id, given)
    if masked or not step:
        saved = "Saved your note." if step else "Saved your note on the whole run."
        shell.tell(" ".join([saved, *masked]), "warn" if masked else "good")


def draw(trace_id: str, step: int | None) -> None:
    # The keys are the trace's, so what is typed stays when another step is picked, and waits if the page is left.
    more = shell.unspent(f"traces.more.{_name(trace_id)}")
    with st.container(horizontal=True, gap="xsmall", key="line"):
        with st.container(key="note"):
            st.text_input(
                "Note",
                key=f"traces.summary.{_name(trace_id)}",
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
                "The agent's reasoning was", notes.REASONING, key=f"{more}.reasoning", persist_state="session"
            )
            with st.grid(2, gap="xsmall"):
                for name, label in FIELDS.items():
                    _field(name, label, f"{more}.{name}")
        if step:
            st.button("Whole run", key="traces.whole")
        st.button(f"Save on step {step}" if step else "Save the note", type="primary", key="traces.save")


def _field(name: str, label: str, key: str) -> None:
    if name == "failure_type":
        st.selectbox(
            label, list(TYPES), None, words, key=key, accept_new_options=True, persist_state="session"
        )
    elif name == "severity":
        st.segmented_control(label, ["low", "medium", "high", "critical"], key=key, persist_state="session")
    else:
        several = name in ("required_observations", "prohibited_claims")
        st.text_input(
            label, key=key, placeholder="Separate several with ;" * several, persist_state="session"
        )
