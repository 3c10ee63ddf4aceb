"""What reading a file gives, besides traces; and the records that are no run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from judges.errors import explain
from judges.redaction import remove_secrets
from judges.values import show
from loop.suite.spec import EvalSpec
from loop.traces.formats import cookbook
from loop.traces.formats.columns import Columns
from loop.traces.formats.fields import check_ids, objects
from loop.traces.model import Trace
from loop.traces.notes import note as notes
from loop.traces.notes.note import Note
from loop.traces.unread import left_unread
from loop.transfer.files.record import Problem, Record

EXPECTED = (
    "a chat log has `messages`, a table `question` and `answer`, and a note `trace_id` and `summary`. "
    "For other names, give --map question=COLUMN --map answer=COLUMN, or --map id=COLUMN --map comment=COLUMN"
)
_WRAPPERS = (
    *("traces", "runs", "conversations", "feedback", "notes", "data", "items", "spans", "observations"),
    *("scores", "loglines", "results", "human_feedback", "llm_feedback", "evals", "eval_suite"),
    *("examples", "rows", "records", "samples", "test_cases", "testCases", "goldens"),
)
_OF_NOTES = {"id": "trace_id", "comment": "summary", "step": "step"}


@dataclass(frozen=True)
class Export:
    """The rest of a file that `regrade export` wrote."""

    header: Record
    records: Iterator[Record | Problem]


@dataclass(frozen=True)
class Run:
    """A trace, with the note that stood on the same row or record."""

    place: str
    trace: Trace
    note: Note | None = None

    def __post_init__(self) -> None:
        check_ids(self.trace.trace_id, self.trace.session_id, *(span.reply_id for span in self.trace.spans))


@dataclass(frozen=True)
class Written:
    """A note that names its trace."""

    place: str
    note: Note
    is_placed: bool = False
    """It came on its trace's own record, and has the id that the trace is stored under."""


Item = Run | Written | EvalSpec | Export | Problem


def as_note(record: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """Under the names that `--map` gives a note's fields."""
    names = columns.of(record) if columns.mapped else {}
    renamed = {names[f]: name for f, name in _OF_NOTES.items() if f in columns.mapped and f in names}
    return {name: record[old] for old, name in renamed.items()} | {
        name: cell for name, cell in record.items() if name not in (*renamed, *renamed.values())
    }


def is_only_a_note(record: dict[str, Any], columns: Columns) -> bool:
    """Feedback may repeat the question and the answer of the trace that it names."""
    own = notes.columns_of(record)
    is_note = not columns.mapped and {"trace_id", "summary"} <= own.keys()
    return is_note and own["summary"] != columns.of(record).get("comment")


def note_or_eval(place: str, value: Any, blank: tuple[str, ...], columns: Columns) -> Item:
    try:
        if cookbook.is_eval(value):
            return EvalSpec.model_validate(cookbook.eval_fields(value))
        if isinstance(value, dict):
            record = as_note(dict.fromkeys(blank, "") | value, columns)
            if notes.is_header(list(record)):
                return Written(place, notes.read_note(record))
    except ValueError as error:
        return Problem(place, explain(error))
    seen = f"the keys {show(list(value), 300)}" if isinstance(value, dict) else show(value)
    if isinstance(value, dict) and (lists := list(lists_in(value))):
        path, rows = max(lists, key=lambda found: len(found[1]))
        seen += f", and in {show(path)} rows with the keys {show(list(rows[0]), 300)}"
    cause = f"not understood: neither a trace nor a note, with {seen}; {EXPECTED}"
    return Problem(place, cause, usual_in_logs=not isinstance(value, dict))


def wrapped(value: Any, is_run: Callable[[Any], bool]) -> list[tuple[str, list[Any]]]:
    """The lists of records that a value only holds, each with the words that place it.

    They are known by their usual names, or else, wherever they lie, by their first item.
    """
    if isinstance(value, list):
        return [("", value)] if objects(value) else []
    if not isinstance(value, dict) or notes.is_header(list(value)):
        return []
    lists = {key: value[key] for key in _WRAPPERS if isinstance(value.get(key), list)}
    lists = {key: items for key, items in lists.items() if any(isinstance(i, dict | list) for i in items)}
    others = {
        remove_secrets(path): rows for path, rows in lists_in(value) if path not in lists and is_run(rows[0])
    }
    if not lists and cookbook.is_eval(value):
        return []
    for path in others:
        left_unread(f"`{path}` also holds runs, left out" if lists else f"the runs were taken from `{path}`")
    return [(f"`{path}` ", items) for path, items in (lists or others).items()]


def lists_in(value: Any, path: str = "") -> Iterator[tuple[str, list[Any]]]:
    """The lists of objects that lie in an object at any depth, each with its dotted path."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            yield f"{path}{key}", inner
        yield from lists_in(inner, f"{path}{key}.")
