"""The one path from records to traces, spans, notes and evals. Secrets are removed here, before all else."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, starmap
from pathlib import Path
from typing import Any

from judges.errors import InputError, explain
from judges.redaction import remove_secrets
from judges.redaction.secrets import MAX_ECHOES, take_secrets
from judges.values import show
from loop.common.progress import Progress, silent
from loop.traces.assembly import assemble
from loop.traces.formats import chat, claude_code, langfuse
from loop.traces.formats.columns import Columns
from loop.traces.formats.fields import objects
from loop.traces.formats.messages import is_message
from loop.traces.formats.piece import Piece
from loop.traces.formats.registry import FORMATS, SESSION_FORMATS, SPAN_FORMATS, Format, SessionFormat, split
from loop.traces.formats.session_log import NoMessages
from loop.traces.formats.table import Table
from loop.traces.model import Trace
from loop.traces.notes import note as notes
from loop.traces.notes import on_rows
from loop.traces.span_reading import cleaned, read_spans
from loop.traces.spool import Spool
from loop.traces.unread import listening
from loop.transfer.files.folders import read_folder
from loop.transfer.files.opening import records_in
from loop.transfer.files.record import Problem, Record
from loop.transfer.files.tables import NoHeader
from loop.transfer.items import (
    EXPECTED,
    Export,
    Item,
    Run,
    Written,
    as_note,
    is_only_a_note,
    note_or_eval,
    wrapped,
)
from loop.transfer.reading import Reading

EXPORT_MARK = "regrade_export"
MAX_BAD_IN_A_ROW = 10_000
_LOOK_AHEAD = 200
"""How many records of bookkeeping a session file may open with."""


class Reader:
    """Reads files one after another. Spans wait in `spool`, since the rest of their trace may be in a later one."""

    def __init__(
        self,
        secret_patterns: Sequence[str] = (),
        progress: Progress = silent,
        mapped: Sequence[str] = (),
        reading: Reading | None = None,
    ) -> None:
        self.reading = reading or Reading()
        self.notices: list[str] = []
        self.span_files: dict[str, Path] = {}
        """The first file that had a span of each trace."""
        self._columns = Columns(mapped)
        self._table = Table(self._columns)
        self._patterns, self._progress = secret_patterns, progress
        self._left_by_runs: set[Path] = set()
        self._is_log = False
        self._formats: dict[str, None] = {}
        self._path = Path()

    def __enter__(self) -> "Reader":
        self._open = ExitStack()
        self.spool = Spool()
        self._open.callback(self.spool.close)
        self._rows = self._open.enter_context(tempfile.SpooledTemporaryFile(1 << 20))
        self._open.enter_context(listening(self.reading.unread))
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def read(self, path: Path) -> Iterator[Item]:
        if self._left_by_runs and not self._left_by_runs.isdisjoint(path.resolve().parents):
            return
        self._is_log, self._formats, self._path = False, {}, path
        self.reading.unread.place = str(path)
        usual: list[Problem] = []
        bad, found, added = 0, False, (self.spool.added, self._rows.tell())
        try:
            for item in self._items(path, self._records(path)):
                found = True
                if not isinstance(item, Problem):
                    bad = 0
                    yield item
                elif item.usual_in_logs and (self._is_log or len(usual) < MAX_BAD_IN_A_ROW):
                    usual += [item] if len(usual) < MAX_BAD_IN_A_ROW else []
                elif (bad := bad + 1) > MAX_BAD_IN_A_ROW:
                    yield Problem(str(path), f"given up after {MAX_BAD_IN_A_ROW:,} bad records in a row")
                    break
                else:
                    yield Problem(item.place, remove_secrets(item.cause, self._patterns))
        except NoHeader as error:
            opening = show(remove_secrets(str(error), self._patterns), 300)
            cause = f"not understood: neither JSON nor a table with known columns. It starts {opening}; {EXPECTED}"
            yield Problem(str(path), cause)
            return
        self.reading.formats.update(self._formats.keys())
        if not found and (self.spool.added, self._rows.tell()) == added:
            self.notices.append(f"{path}: holds no trace, span or note.")
        if not self._is_log:
            yield from usual
        elif usual:
            self.notices.append(
                f"{usual[0].place}: skipped, as other output or a line that is still being written"
                + (f", with {len(usual) - 1:,} more like it." if usual[1:] else ".")
            )

    def _records(self, path: Path) -> Iterator[Record | Problem]:
        for number, record in enumerate(records_in(path, self._is_header, _is_conversation)):
            if number % 200 == 0:
                self._progress(f"Reading {path.name}: {number:,} records")
            yield record

    def _is_header(self, cells: list[str]) -> bool:
        of_notes = notes.is_header(list(as_note(dict.fromkeys(cells), self._columns)))
        return of_notes or langfuse.is_header(cells) or self._table.is_header(cells)

    def _met(self, format_: object) -> None:
        """A format goes by the name of its module."""
        self._formats[getattr(format_, "__name__", type(format_).__module__).rpartition(".")[2]] = None

    def _items(self, path: Path, records: Iterator[Record | Problem]) -> Iterator[Item]:
        head: list[Record | Problem] = []
        for record in records:
            head.append(record)
            value = record.value if isinstance(record, Record) else None
            if isinstance(record, Record) and isinstance(value, dict):
                if EXPORT_MARK in value and len(head) == 1:
                    yield Export(record, records)
                    return
                if session := next((format_ for format_ in SESSION_FORMATS if format_.opens(value)), None):
                    yield from self._session(str(path), session, chain(head, records))
                    return
            if len(head) == _LOOK_AHEAD or (value is not None and not _is_bookkeeping(value)):
                break
        loose: list[Record] = []
        for record in chain(_emptying(head), records):
            if isinstance(record, Problem):
                yield record
            elif is_message(record.value) and (loose or not chat.recognises(record.value)):
                loose.append(record)
            else:
                yield from self._record(record.place, record.value, record.blank)
        if loose:  # a message a line: the file is one conversation
            yield from self._record(loose[0].place, [record.value for record in loose])

    def _session(
        self, name: str, format_: SessionFormat, records: Iterable[Record | Problem]
    ) -> Iterator[Item]:
        self._is_log, self.reading.unread.place = True, name
        self._met(format_)
        problems: list[Problem] = []
        place = name
        secrets: dict[str, None] = {}

        def lines() -> Iterator[dict[str, Any]]:
            nonlocal place
            for record in records:
                if isinstance(record, Problem):
                    problems.extend([record] if len(problems) <= MAX_BAD_IN_A_ROW else [])
                elif isinstance(record.value, dict):
                    place = record.place
                    line, found = take_secrets(record.value, self._patterns)
                    secrets.update(dict.fromkeys(found))
                    yield line
            place = name

        try:
            with suppress(NoMessages):
                trace = format_.read(lines())
                yield Run(name, trace.finished([*secrets][:MAX_ECHOES], read_in_parts=True).identified())
        except ValueError as error:
            yield Problem(place, explain(error))
        yield from problems

    def _record(self, place: str, value: Any, blank: tuple[str, ...] = ()) -> Iterator[Item]:
        self.reading.unread.place = place
        row = value | dict.fromkeys(blank, "") if blank else value
        # A chat log may have any field of its own, such as `run_type`.
        is_chat = isinstance(value, dict) and isinstance(value.get("messages"), list)
        spans = None if is_chat else next((one for one in SPAN_FORMATS if one.recognises(value)), None)
        if {"question", "answer"} & self._columns.mapped.keys() and self._table.recognises(row):
            yield from self._runs(place, self._table, row)
        elif spans:
            self._is_log = True
            self._met(spans)
            try:
                for item in read_spans(spans, value, self._patterns):
                    if isinstance(item, dict):
                        self.spool.add(item)
                        self.span_files.setdefault(item["trace_id"] or item["span_id"], self._path)
                    else:
                        yield Problem(place, item) if isinstance(item, str) else Written(place, item)
            except ValueError as error:
                yield Problem(place, explain(error))
        elif format_ := self._format_of(value, row):
            yield from self._runs(place, format_, row if format_ is self._table else value)
        elif isinstance(value, dict) and "loglines" in value:
            lines = (Record(place, line) for line in objects(value["loglines"]))
            yield from self._session(place, claude_code, lines)
        elif lists := wrapped(value, lambda row: not is_message(row) and bool(self._format_of(row, row))):
            for key, items in lists:
                for number, item in enumerate(items, 1):
                    yield from self._record(f"{place}, {key}item {number}", item)
        else:
            found = note_or_eval(place, remove_secrets(value, self._patterns), blank, self._columns)
            if not isinstance(found, Problem):
                self._formats["notes" if isinstance(found, Written) else "evals"] = None
            yield found

    def _format_of(self, value: Any, row: Any) -> Format | None:
        format_ = next((format_ for format_ in FORMATS if format_.recognises(value)), None)
        if format_ in (None, chat) and self._table.recognises(row):
            return format_ if is_only_a_note(value, self._columns) else self._table
        return format_

    def _runs(self, place: str, format_: Format, value: Any) -> Iterator[Run | Problem]:
        self._met(format_)
        clean, secrets = take_secrets(value, self._patterns)
        runs, files_dir = list(split(format_, clean)), isinstance(value, dict) and value.get("files_dir")
        for number, record in enumerate(runs, 1):
            self.reading.unread.place = where = f"{place}, run {number}" if len(runs) > 1 else place
            try:
                run = self._run(where, format_, record, files_dir, secrets)
            except (ValueError, InputError) as error:
                yield Problem(where, explain(error) if isinstance(error, ValueError) else str(error))
                continue
            if format_ is self._table and self._names_a_trace(record):
                pickle.dump((self._path, run), self._rows)
            else:
                yield run

    def _run(self, place: str, format_: Format, record: Any, files_dir: Any, secrets: list[str]) -> Run:
        is_plain = format_ in (chat, self._table) and isinstance(record, dict)
        record, comment = on_rows.apart(record, self._columns) if is_plain else (record, {})
        trace = format_.read(record)
        if files_dir:
            files = {**self._files(files_dir), **(trace.transcript.files or {})}
            trace = trace.changed(transcript=trace.transcript.changed(files=files))
        trace = trace.finished(secrets).identified()
        if is_plain:
            self.reading.look_for_prose(record, trace, self._columns)
        return Run(place, trace, on_rows.note_on(trace.trace_id, comment, self._columns) if comment else None)

    def _names_a_trace(self, row: dict[str, Any]) -> bool:
        return bool(row.get(notes.columns_of(as_note(row, self._columns)).get("trace_id", "")))

    def _files(self, named: Any) -> dict[str, str]:
        """A log is not trusted to name a folder elsewhere on the machine."""
        base = self._path.parent.resolve()
        folder = (base / str(named).replace("\\", "/")).resolve()
        if not isinstance(named, str) or base not in folder.parents:
            raise ValueError(f"`files_dir` names a folder below the log's own, unlike {show(named)}")
        self._left_by_runs.add(folder)
        clean = partial(remove_secrets, extra=self._patterns)
        return {clean(name): clean(text) for name, text in read_folder(folder).items()}

    def spans(self, most: int, weight: int) -> Iterator[dict[str, list[Piece]]]:
        """Once every file is read: the pieces of whole traces, in batches up to this number and size."""
        self.reading.unread.place = "the spans"
        return (cleaned(batch, self._patterns) for batch in self.spool.batches(most, weight))

    def rows(self) -> Iterator[tuple[Path, Run]]:
        """Once every file is read: the rows with a trace id, which may only tell of a trace from another file."""
        end = self._rows.tell()
        self._rows.seek(0)
        while self._rows.tell() < end:
            yield pickle.load(self._rows)

    def unused_maps(self) -> list[Problem]:
        return [Problem(f"--map {pair}", "no table has that column") for pair in self._columns.never_met()]

    def traces(self, paths: Iterable[Path]) -> Iterator[Trace | Export | Problem]:
        """All of the reading, for callers that store nothing."""
        whole: set[str] = set()

        def items() -> Iterator[Item]:
            for path in paths:
                yield from self.read(path)
            for batch in self.spans(1, 0):
                yield from (Run("", trace) for trace in starmap(assemble, batch.items()))
            logged = frozenset(whole)
            yield from (row for _, row in self.rows() if row.trace.trace_id not in logged)
            yield from self.unused_maps()

        for item in items():
            if isinstance(item, Run):
                whole.add(item.trace.trace_id)
                self.reading.count(item.trace)
                self.reading.look_over(item.trace)
                yield item.trace
            elif isinstance(item, Export | Problem):
                yield item


def _is_conversation(first_item: Any) -> bool:
    return chat.recognises([first_item]) and not chat.recognises(first_item)


def _is_bookkeeping(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("type"), str) and not is_message(value)


def _emptying(records: list[Record | Problem]) -> Iterator[Record | Problem]:
    """Lets each go once it is read, since the first may be the whole of a large file."""
    while records:
        yield records.pop(0)
