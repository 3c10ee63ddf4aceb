"""CSV files and spreadsheets, as one record a row."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from loop.traces.unread import left_unread
from loop.transfer.files.record import Problem, Record

MAX_BYTES = 100_000_000
HEADER_WITHIN = 50
"""Rows of titles and blanks that may stand above the header."""
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "euc-jp", "cp874", "cp932", "cp949", *(f"cp{page}" for page in range(1250, 1258))),
)
"""Those in which spreadsheets save a CSV file. With rarer ones to choose from, short files are misread."""
_ODDS = {"Windows-1252": 1.3}
"""With an accent or two to go by, its neighbours score within a fifth of it, and it is far the commonest."""

IsHeader = Callable[[list[str]], bool]
_Rows = Iterable[tuple[str, list[Any]] | Problem]


class NoHeader(Exception):
    """No row near the top names the columns that are needed. It carries the first line."""


def table_records(content: bytes, name: str, is_header: IsHeader) -> Iterator[Record | Problem]:
    import chardet

    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=MAX_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"] or "", 1))
    try:
        text = content.decode(encoding := best["encoding"] or "utf-8")
    except UnicodeError:
        cause = "it is not text, or its encoding cannot be told; save it as CSV UTF-8 or as .xlsx"
        return iter([Problem(name, cause)])
    if not encoding.lower().startswith("utf") and not text.isascii():
        left_unread(
            f"its encoding is not stated, and was taken to be {encoding}; if letters look wrong, "
            "undo the import and save the file as CSV UTF-8",
            name,
        )
    csv.field_size_limit(MAX_BYTES)
    for delimiter in ",;\t|":
        top = islice(_csv_rows(text[:200_000], name, delimiter), HEADER_WITHIN)
        if any(not isinstance(row, Problem) and is_header(row[1]) for row in top):
            return _under_header(_csv_rows(text, name, delimiter), is_header)
    raise NoHeader(text.lstrip()[:300].partition("\n")[0].strip())


def _csv_rows(text: str, name: str, delimiter: str) -> _Rows:
    lines = io.StringIO(text.rstrip("\x1a"), newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield f"{name}, line {line}", next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            lost = f"lines {line} to {reader.line_num} were not read"
            cause = f"a quotation mark is not closed or not doubled ({error}); {lost}"
            yield Problem(f"{name}, line {line}", cause)


def sheet_records(content: bytes, name: str, is_header: IsHeader) -> Iterator[Record | Problem]:
    """The rows of every sheet that has the header."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                    return iter([Problem(name, f"unpacks to more than the limit of {MAX_BYTES // 10**6} MB")])
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        return iter([Problem(name, f"not a readable spreadsheet: {error}")])
    tables = [
        [(f"{name}, sheet {title}, row {n}", list(map(_cell, row))) for n, row in enumerate(rows, 1)]
        for title, rows in sheets.items()
    ]
    headed = [rows for rows in tables if any(is_header(cells) for _, cells in rows[:HEADER_WITHIN])]
    if not headed:
        raise NoHeader(next((",".join(cells) for rows in tables for _, cells in rows if any(cells)), ""))
    return (record for rows in headed for record in _under_header(rows, is_header))


def _cell(value: Any) -> str:
    """A spreadsheet holds the id 17 as 17.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _under_header(rows: _Rows, is_header: IsHeader) -> Iterator[Record | Problem]:
    header: list[str] = []
    for row in rows:
        if isinstance(row, Problem):
            yield from [row] if header else []
            continue
        place, cells = row[0], [cell.strip().lstrip("\ufeff") for cell in row[1]]
        if not header:
            if is_header(cells):
                header = cells
                names = [
                    f"{name or 'column'} {i + 1}" if not name or name in cells[:i] else name
                    for i, name in enumerate(cells)
                ]
        elif any(cells[len(header) :]):
            advice = "put quotes around text that has the separator in it"
            yield Problem(place, f"{len(cells)} cells under {len(header)} columns; {advice}")
        elif any(cells) and cells not in (header, ["```"]):  # a table that was pasted from a chat ends so
            filled = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
            yield Record(place, filled, tuple(name for name in names if name not in filled))
