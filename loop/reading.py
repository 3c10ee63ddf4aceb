"""The one path from files to traces and notes. Secrets are removed here, before anything else sees them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from judges.errors import explain
from judges.redaction import remove_secrets
from judges.values import show
from loop.feedback.note import Note, is_header, looks_like_note, read_note
from loop.files.opening import records_in
from loop.files.record import Problem, Record
from loop.files.tables import NoHeader
from loop.traces.formats import FORMATS
from loop.traces.model import Trace

_WRAPPERS = ("traces", "runs", "conversations", "feedback", "notes", "data", "items")
_EXPECTED = (
    "a chat log has `messages`, and a note has `trace_id` and `summary` (or `trace`, and `note` or `comment`)"
)


def read_file(path: Path, secret_patterns: Sequence[str] = ()) -> Iterator[Trace | Note | Problem]:
    loose: list[Record] = []
    try:
        for record in records_in(path, is_header):
            if isinstance(record, Problem):
                yield record
            elif _is_message(record.value):
                loose.append(record)
            else:
                yield from _read(record.place, remove_secrets(record.value, secret_patterns))
    except NoHeader:
        yield Problem(str(path), f"neither JSON nor a table of notes with a header row: {_EXPECTED}")
    if loose:  # a message a line: the file is one conversation
        yield from _read(loose[0].place, remove_secrets([record.value for record in loose], secret_patterns))


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and ("content" in value or "tool_calls" in value)


def _read(place: str, value: Any) -> Iterator[Trace | Note | Problem]:
    if format_ := next((format_ for format_ in FORMATS if format_.recognises(value)), None):
        runs = list(format_.runs(value))
        for number, run in enumerate(runs, 1):
            try:
                yield format_.read(run).identified()
            except ValueError as error:
                yield Problem(f"{place}, run {number}" if len(runs) > 1 else place, explain(error))
    elif isinstance(value, dict) and (
        lists := [key for key in _WRAPPERS if _is_list_of_records(value.get(key))]
    ):
        for key in lists:
            for number, item in enumerate(value[key], 1):
                yield from _read(f"{place}, `{key}` item {number}", item)
    elif looks_like_note(value):
        try:
            yield read_note(value)
        except ValueError as error:
            yield Problem(place, explain(error))
    else:
        seen = f"the keys {show(list(value))}" if isinstance(value, dict) else show(value)
        yield Problem(place, f"neither a trace nor a note, with {seen}: {_EXPECTED}")


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)
