"""From paths to records. What a file is, is told from its content."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from judges.errors import InputError
from loop.files import tables
from loop.files.json_records import json_records
from loop.files.record import Problem, Record

SUFFIXES = (".json", ".jsonl", ".ndjson", ".gz", ".csv", ".tsv", ".xlsx", ".xls", ".ods")
_SPREADSHEET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each file named, and in each folder the files with a known ending, hidden ones aside."""
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in SUFFIXES
            and file.is_file()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path}: the folder has no file that ends in {', '.join(SUFFIXES)}")
        files += inside or [path]
    return list(dict.fromkeys(files))


def records_in(path: Path, is_header: tables.IsHeader) -> Iterator[Record | Problem]:
    """Raises `NoHeader` for a file that is neither JSON nor a table with such a header."""
    name = str(path)
    try:
        with io.BufferedReader(io.FileIO(path), 1 << 16) as raw:
            stream = (
                io.BufferedReader(gzip.GzipFile(fileobj=raw), 1 << 16)
                if raw.peek(2)[:2] == b"\x1f\x8b"
                else raw
            )
            head = stream.peek(1 << 16)
            encoding = json.detect_encoding(head)
            opening = head.decode(encoding, "ignore")
            if not head.startswith(_SPREADSHEET) and _looks_like_json(opening):
                yield from json_records(io.TextIOWrapper(stream, encoding, "surrogateescape"), name)
            elif len(content := stream.read(tables.MAX_BYTES + 1)) > tables.MAX_BYTES:
                yield Problem(
                    name, f"not JSON, and larger than the limit of {tables.MAX_BYTES // 10**6} MB for a table"
                )
            elif not content.decode(encoding, "ignore").strip():
                yield Problem(name, "the file is empty")
            else:
                read = tables.sheet_records if content.startswith(_SPREADSHEET) else tables.table_records
                yield from read(content, name, is_header)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        yield Problem(name, f"cannot be read to its end: {getattr(error, 'strerror', None) or error}")


def _looks_like_json(opening: str) -> bool:
    """A few lines are tried, since a log may open with a damaged one."""
    lines = [line.strip() for line in opening.splitlines() if line.strip()][:5]
    return bool(lines) and (
        bool(re.match(r"\{|\[\s*(?:[\[{\]\d\"]|$)", lines[0]))
        or any(line.startswith('{"') and line.endswith("}") for line in lines)
    )
