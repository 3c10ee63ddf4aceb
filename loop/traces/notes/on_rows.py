"""A reviewer's label and comment, on the same row or record as the run that they are about."""

import unicodedata
from typing import Any

from judges.values import name_words
from loop.traces.formats.columns import Columns
from loop.traces.notes.note import NOTHING, Note, columns_of, read_note

_VERDICTS = {
    **dict.fromkeys(("pass", "passed", "good", "correct", "up", "thumbs up", "like", "👍"), 1.0),
    **dict.fromkeys(("fail", "failed", "bad", "incorrect", "wrong"), 0.0),
    **dict.fromkeys(("down", "thumbs down", "dislike", "👎"), 0.0),
}
_TRUTH = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}
_REASONS = ("reasoning", "reason", "explanation", "rationale")
"""Beside a label these say why it was given. With none, they may be the agent's own."""


def verdict_in(column: str, label: Any) -> float | None:
    """1 or 0, where the label cannot be mistaken. A bare `1` or `true` may as well mark a fault."""
    said = unicodedata.normalize("NFKC", str(label)).strip(" .!").lower().replace("_", " ")
    asks_if_good = _VERDICTS.get("".join(name_words(column)[-1:])) == 1
    return _VERDICTS.get(said, _TRUTH.get(said) if asks_if_good else None)


def apart(record: dict[str, Any], columns: Columns) -> tuple[dict[str, Any], dict[str, Any]]:
    """The run and its note's fields, so that a run stays the same when its comment is written or changed."""
    names = columns.of(record)
    label = names.get("label")
    reasons = (name for name in record if label and name.strip().lower() in _REASONS)
    comment = names.get("comment") or next(reasons, None)
    if not comment or not isinstance(text := record[comment], str) or verdict_in("", text) is not None:
        return record, {}
    run = {name: cell for name, cell in record.items() if name != comment}
    if text.strip().lower() in NOTHING:
        return run, {}
    own = columns_of(name for name in run if name not in names.values())
    own |= {"step": names["step"]} if "step" in names else {}
    fields = {field: run.pop(name) for field, name in own.items() if field not in ("trace_id", "summary")}
    return run, {**fields, "summary": text, **({label: record[label]} if label else {})}


def note_on(trace_id: str, fields: dict[str, Any], columns: Columns) -> Note:
    """A comment beside a good label may be praise, so it waits for a person's word."""
    note = read_note({**fields, "trace_id": trace_id})
    note.feedback_id = note.feedback_id or f"comment-{trace_id}"
    if (label := columns.of(note.extra).get("label")) and verdict_in(label, note.extra[label]):
        note.status = "unverified"
    return note
