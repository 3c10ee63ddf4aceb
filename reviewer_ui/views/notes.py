"""Every note, and the models' notes that wait for a person's word."""

from collections import Counter

import streamlit as st

from loop.store import notes
from loop.store.marks import last_decision
from loop.views.evals import speaking_for
from loop.views.notes import holding
from reviewer_ui import shell
from reviewer_ui.markup import badge, el, empty, link, marked, pager, place, row, scroll, table
from reviewer_ui.parts import remarks

LISTED = 100
_SHOWN = {"accepted": "Accepted", "unverified": "To confirm", "dismissed": "Dismissed"}


def draw() -> None:
    workspace = shell.workspace()
    every = notes.page(workspace.store)
    counts = Counter(note.status for note in every)
    # The first choice stays for the visit, so that the list does not change when its last note is confirmed.
    usual = shell.for_this_visit().setdefault("show", "unverified" if counts["unverified"] else "accepted")
    status = asked if (asked := st.query_params.get("show")) in _SHOWN else usual
    key = f"notes.status.{status}.{[counts[name] for name in _SHOWN]}"  # the browser knows a choice by its label
    with st.container(horizontal=True, gap="xsmall"):
        st.segmented_control(
            "Show",
            list(_SHOWN),
            default=status,
            required=True,
            format_func=lambda name: f"{_SHOWN[name]} ({counts[name]:,})",
            label_visibility="collapsed",
            size="large",
            **shell.on_change(key, status, lambda picked: st.query_params.update(show=picked)),
        )
        text = st.text_input(
            "Search",
            type="search",
            placeholder="Search the notes",
            label_visibility="collapsed",
            key="text",
            bind="query-params",
            persist_state="session",
        )
    found = holding([note for note in every if note.status == status], text)
    if not found:
        heading = f"None of these notes has “{text}”" if text else "No notes here"
        advice = el("span", "To write one, open a ", link("trace", "traces"), " and click a step.")
        return shell.show("notes.none", empty(heading, advice if status == "accepted" and not text else None))
    evals, since = speaking_for(workspace), last_decision(workspace.store)
    pages: dict[tuple[str, str], int] = shell.kept("notes.pages", {})
    page = min(pages.get((status, text), 1), -(-len(found) // LISTED))
    rows = (
        row(
            marked(el("", el("p.text", note.summary), remarks.note_details(note)), text),
            place(note.trace_id, note.step),
            el(
                ".muted.clip",
                None if note.source_type == "human" else badge("Model", "info"),
                f" {note.origin}",
            ),
            el(".row", remarks.note_buttons(note, evals.get(note.feedback_id), since)),
        )
        for note in found[(page - 1) * LISTED : page * LISTED]
    )
    widths = {"Note": "auto", "On": "16%", "From": "11%", "": "260px"}
    return shell.show(
        "notes.list",
        scroll(f"{status}:{text}:{page}", 180, table(widths, rows)),
        pager(page, LISTED, len(found), "note", lambda target: pages.update({(status, text): target})),
    )
