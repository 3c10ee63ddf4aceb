"""From paths to records. What a file is, is told from its content."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from judges.errors import InputError
from loop.transfer.files import tables
from loop.transfer.files.eval_archives import eval_records, is_eval_archive
from loop.transfer.files.json_records import TooLarge, json_records
from loop.transfer.files.protobuf_records import looks_like_protobuf, protobuf_records
from loop.transfer.files.record import Problem, Record

SUFFIXES = (
    *(".json", ".jsonl", ".ndjson", ".gz", ".csv", ".tsv", ".xlsx"),
    *(".xls", ".ods", ".pb", ".binpb", ".traj", ".eval"),
)
MAX_UNPACKED = 300_000_000
MAX_RATIO = 200
"""A compressed file may unpack to `MAX_UNPACKED` bytes, or to this many times its size if that is more."""

_SPREADSHEET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each file named, and in each folder the files with a known ending, from the top down, hidden ones aside."""
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        inside = [
            file
            for file in sorted(path.rglob("*"), key=lambda file: (len(file.parts), file))
            if file.suffix.lower() in SUFFIXES
            and file.is_file()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path}: the folder has no file that ends in {', '.join(SUFFIXES)}")
        files += inside or [path]
    return list(dict.fromkeys(files))


class _Unpacked(io.RawIOBase):
    def __init__(self, packed: IO[bytes], limit: int) -> None:
        self._stream, self._limit = gzip.GzipFile(fileobj=packed), limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._stream.tell() > self._limit:
            raise OSError(f"it unpacks to more than the limit of {self._limit // 10**6} MB; unpack it first")
        return self._stream.readinto(buffer)


def records_in(
    path: Path, is_header: tables.IsHeader, stays_whole: Callable[[Any], bool]
) -> Iterator[Record | Problem]:
    """Raises `NoHeader` for a file that is neither JSON nor a table with such a header."""
    name = str(path)
    try:
        with io.BufferedReader(io.FileIO(path), 1 << 16) as raw:
            is_packed, size = raw.peek(2)[:2] == b"\x1f\x8b", path.stat().st_size
            limit = max(MAX_UNPACKED, MAX_RATIO * size)
            stream = io.BufferedReader(_Unpacked(raw, limit), 1 << 16) if is_packed else raw
            head = stream.peek(1 << 16)
            encoding = json.detect_encoding(head)
            opening = head.decode(encoding, "ignore")
            if looks_like_protobuf(head):
                yield from protobuf_records(stream, name)
            elif head.startswith(_SPREADSHEET) and path.is_file() and is_eval_archive(path):
                yield from eval_records(path, limit)
            elif not head.startswith(_SPREADSHEET) and _looks_like_json(opening):
                text = io.TextIOWrapper(stream, encoding, "surrogateescape")
                yield from json_records(text, name, stays_whole)
            elif len(content := stream.read(tables.MAX_BYTES + 1)) > tables.MAX_BYTES:
                most = f"the limit of {tables.MAX_BYTES // 10**6} MB for a table"
                yield Problem(name, f"not JSON, and larger than {most}")
            elif not content.decode(encoding, "ignore").strip():
                yield Problem(name, "the file is empty")
            else:
                read = tables.sheet_records if content.startswith(_SPREADSHEET) else tables.table_records
                yield from read(content, name, is_header)
    except (OSError, EOFError, zlib.error, UnicodeError, TooLarge) as error:
        yield Problem(name, f"cannot be read to its end: {getattr(error, 'strerror', None) or error}")


def _looks_like_json(opening: str) -> bool:
    """A few lines are tried, since a log may open with a damaged one, or with a program's other output."""
    lines = [line.strip() for line in opening.splitlines() if line.strip()][:5]
    return bool(lines) and (
        bool(re.match(r"\{|\[\s*(?:[\[{\]\d\"]|$)", lines[0]))
        or any(line in ("{", "[") or (line.startswith('{"') and line.endswith("}")) for line in lines)
        or bool(re.search(r'^\{\s+"name": .*\s+"context": \{', opening, re.MULTILINE))
    )
