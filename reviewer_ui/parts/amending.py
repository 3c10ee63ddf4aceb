"""Editing or deleting a note."""

from typing import Any

import streamlit as st

from judges.values import flat
from loop.proof.catalog import Entry
from loop.review import notes
from loop.store import notes as stored
from loop.store import points
from loop.store.tables import Feedback
from loop.traces.notes.note import retyped
from loop.views.notes import FIELDS
from reviewer_ui import dialogs, shell
from reviewer_ui.markup import el

_HARMLESS = (
    "That does not go for its severity or reasoning, or for filling in an empty fix, type of failure or "
    "“What it should have done”."
)


def edit_note(feedback_id: str) -> None:
    _edit(stored.get(shell.workspace().store, feedback_id))


@dialogs.dialog("Edit the note", "medium")
def _edit(note: Feedback) -> None:
    with st.container(key="enter-note"):
        _form(note, dialogs.key(f"amend.{note.feedback_id}"))


def _effect(entry: Entry) -> str:
    effect = "that eval no longer counts it"
    if entry.status == "rejected":
        effect = "it may get a new draft, though that one is out of the queue"
    elif entry.status == "draft" and not entry.row.touched:
        effect = "that draft goes until the next analysis"
    return f"“{entry.spec.name}” cites this note. If you change the note, {effect}."


def _holding(key: str, stored: str) -> dict[str, Any]:
    """Text that waits from an earlier time stays only if it was typed, and not just shown."""
    shown: dict[str, str] = shell.kept("amend.shown", {})
    if key in shown and st.session_state.get(key) == shown[key] != stored:
        del st.session_state[key]
    shown[key] = stored
    return {"value": stored, "key": key}


def _form(note: Feedback, key: str) -> None:
    with st.container(key="first-box"):
        summary = st.text_area("What went wrong", **_holding(f"{key}.summary", note.summary))
    with st.container(horizontal=True):
        trace_id = st.text_input("On the trace", **_holding(f"{key}.trace", note.trace_id))
        step = st.text_input("At step", **_holding(f"{key}.step", str(note.step or "")))
    # A sheet's column of that name may hold any text, which stays unless a label is picked.
    label = next((one for one in notes.REASONING if one == note.extra.get("reasoning")), None)
    reasoning = st.segmented_control(
        "The agent's reasoning was", notes.REASONING, default=label, key=f"{key}.reasoning.{label}"
    )
    before = {name: "; ".join(flat([getattr(note, name) or []])) for name in FIELDS}
    with st.grid(2, gap="xsmall"):
        more = {
            name: shell.line(heading, **_holding(f"{key}.{name}", before[name]))
            for name, heading in FIELDS.items()
        }

    effects = [_effect(entry) for entry in shell.entries() if note.feedback_id in entry.row.feedback_ids]
    if note.status == "accepted" and points.is_blamed_apart(shell.workspace().store, note):
        effects.append("If you change the note, the blame on single points of it has to be set again.")
    if effects:
        shell.say("cited", "info", " ".join([*effects, _HARMLESS]))

    def save() -> str:
        changes: dict[str, Any] = {
            name: retyped(text, getattr(note, name)) for name, text in more.items() if text != before[name]
        }
        changes |= {"reasoning": reasoning} if reasoning != label else {}
        changes |= {"summary": summary, "trace_id": trace_id, "step": step}
        done = notes.edit(shell.workspace(), note.feedback_id, changes, shell.reviewer())
        masked = notes.masked_lines(shell.workspace(), note.feedback_id, changes)
        return " ".join(["Saved the note.", *masked, *notes.withdrawn_lines(done)])

    dialogs.buttons({"Save": save, "Delete…": lambda: _delete(note)}, note.feedback_id)
    # The box may open on text that was typed before someone else's edit.
    if summary != note.summary and not dialogs.is_overtaken():
        shell.show("replacing", el("p.muted", "Saving replaces:"), el(".quote", el("p.text", note.summary)))


@dialogs.dialog("Delete this note?")
def _delete(note: Feedback) -> None:
    def delete() -> str:
        done = notes.delete(shell.workspace(), [note.feedback_id], shell.reviewer())
        return " ".join(["Deleted the note.", *notes.withdrawn_lines(done)])

    warning = "This cannot be undone. A note that you dismiss instead can be accepted again."
    shell.show("deleting", el(".quote", el("p.text", note.summary)), el("p.muted", warning))
    dialogs.buttons({"Delete for good": delete}, note.feedback_id)
