"""What people say of a run: writing, sending, editing, settling or deleting a note, or marking the run as good."""

from collections.abc import Sequence
from typing import Any, Literal

from judges.errors import InputError, explain
from judges.redaction import remove_secrets
from judges.redaction.secrets import MASK
from judges.values import show
from loop.proof.sample import prove_again
from loop.store import evals, marks, notes, traces
from loop.store.rewording import Withdrawn, as_note
from loop.traces.notes.note import Note, is_header, read_note
from loop.traces.notes.scores import thumb_of
from loop.workspace import Workspace

REASONING = ("sound", "partly flawed", "wrong")
"""A note's `reasoning`, which is kept among its extra columns."""
_FIELDS = Note.model_json_schema()["properties"]
POSTED_SCHEMA = {
    "type": "object",
    "required": ["trace_id"],
    "properties": {
        **{name: field for name, field in _FIELDS.items() if name not in ("extra", "status")},
        "rating": {
            "enum": ["up", "down"],
            "description": "An end user's thumb. With it, `summary` is optional.",
        },
    },
}
EDITED_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        **{name: field for name, field in _FIELDS.items() if name not in ("feedback_id", "extra", "status")},
        "reasoning": {"enum": [*REASONING, None]},
    },
}


def add(
    workspace: Workspace, fields: dict[str, Any], who: str
) -> tuple[str, traces.Change | Literal["restored"]]:
    """A person's note on a stored trace: its id, and what became of it. Writing a dismissed one restores it."""
    _check_reasoning(fields.get("reasoning"))
    if not str(fields.get("summary") or "").strip():
        raise InputError("write a sentence about what went wrong")
    try:
        note = read_note(_clean(workspace, fields))
    except ValueError as error:
        raise InputError(explain(error)) from None
    _check_place(workspace, note)
    row, change = notes.add_one(workspace.store, note, who, None, "accepted")
    if row.status == "accepted":
        return row.feedback_id, change
    settle(workspace, [row.feedback_id], "accepted", who)
    return row.feedback_id, "restored"


def masked_lines(workspace: Workspace, feedback_id: str, typed: dict[str, Any]) -> list[str]:
    """What to tell the writer of a note that was not stored as it was typed."""
    stored = notes.get(workspace.store, feedback_id).model_dump(include=set(typed))
    lost = str(stored).count(MASK) > str(typed).count(MASK)
    return [
        f"Some of it looks like a secret, and became {MASK}. If it is none, put it in other words."
    ] * lost


def _check_reasoning(label: object) -> None:
    if label not in (None, *REASONING):
        raise InputError(f"the reasoning is {', '.join(REASONING)} or left out, not {label!r}")


def _check_place(workspace: Workspace, note: Note) -> None:
    steps = len(traces.get(workspace.store, note.trace_id).transcript.steps)
    if note.step and note.step > steps:
        raise InputError(f"{note.trace_id} has {steps} steps, so there is no step {note.step}")


def edit(workspace: Workspace, feedback_id: str, changes: dict[str, Any], who: str) -> Withdrawn:
    """A field that is given as None or empty is cleared, and one that is left out stays."""
    if not changes or changes.keys() - EDITED_SCHEMA["properties"].keys():
        raise InputError(f"name what to change, among {', '.join(EDITED_SCHEMA['properties'])}")
    row = notes.get(workspace.store, feedback_id)
    kept, given = as_note(row).model_dump(exclude=set(changes)), _clean(workspace, changes)
    if "reasoning" in changes:
        _check_reasoning(label := given.pop("reasoning", None))
        kept["extra"].pop("reasoning", None)
        kept["extra"] |= {"reasoning": label} if label else {}
    try:
        note = Note.model_validate(kept | given)
    except ValueError as error:
        raise InputError(explain(error)) from None
    if note.trace_id != row.trace_id or (
        note.step != row.step and traces.lengths(workspace.store, [row.trace_id])
    ):
        _check_place(workspace, note)
    return _proved_again(workspace, notes.edit(workspace.store, row, note, who))


def delete(workspace: Workspace, feedback_ids: Sequence[str], who: str) -> Withdrawn:
    return _proved_again(workspace, notes.delete(workspace.store, feedback_ids, who))


def _proved_again(workspace: Workspace, withdrawn: Withdrawn) -> Withdrawn:
    prove_again(workspace, [evals.get(workspace.store, eval_id) for eval_id in withdrawn.kept])
    return withdrawn


def withdrawn_lines(withdrawn: Withdrawn) -> list[str]:
    named = {
        "Drafts that rested on it are gone, and the next analysis starts from the notes as they are": withdrawn.drafts,
        "These evals stay as they are, and no longer count the note": withdrawn.kept,
        "The blame that was set on these points has to be set again": withdrawn.unblamed,
    }
    return [f"{words}: {', '.join(eval_ids)}." for words, eval_ids in named.items() if eval_ids]


def post(workspace: Workspace, posted: dict[str, Any], label: str) -> dict[str, Any]:
    """A program's note or an end user's thumb, which may come before its trace. Raises `ValueError` with the cause.

    A thumb up is kept, and is no mistake to analyze. Programs retry, so sending again undoes no dismissal.
    """
    fields = _clean(workspace, posted)
    if "session_id" in fields and "trace_id" not in fields:
        fields["trace_id"] = fields["session_id"]
    thumb = None
    if "rating" in fields:
        if (thumb := thumb_of(fields["rating"])) is None:
            raise ValueError(f"`rating` is up or down, not {show(fields['rating'])}")
        fields["rating"] = thumb
        if not is_header(list(fields)):
            fields["summary"] = f"Thumbs {thumb} from the end user."
    status: notes.Status = "dismissed" if thumb == "up" else "accepted"
    row, change = notes.add_one(workspace.store, read_note(fields), "api", label, status)
    if change == "updated" and thumb and row.status != status:  # the user changed their mind
        settle(workspace, [row.feedback_id], status, "api")
        row.status = status
    return {**row.model_dump(include={"feedback_id", "trace_id", "status"}), "change": change}


def settle(
    workspace: Workspace,
    feedback_ids: Sequence[str],
    status: notes.Status,
    who: str,
    reason: str = "",
    **extra: str,
) -> Withdrawn:
    """An accepted note joins the next analysis. A dismissed one is kept, and no eval counts it."""
    return _proved_again(workspace, notes.settle(workspace.store, feedback_ids, status, who, reason, **extra))


def mark_good(workspace: Workspace, trace_id: str, who: str, good: bool = True) -> None:
    """A good run counts as reviewed, and is pointed out wherever a draft fails it."""
    traces.get(workspace.store, trace_id)
    marks.set_good(workspace.store, trace_id, who, good)


def _clean(workspace: Workspace, fields: dict[str, Any]) -> dict[str, Any]:
    cleaned = remove_secrets(fields, workspace.settings.secret_patterns)
    return {name: value for name, value in cleaned.items() if value not in (None, "")}
