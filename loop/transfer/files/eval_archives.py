"""Inspect's `.eval` files: a zip with the log's header, and a JSON file for each sample."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from copy import copy
from pathlib import Path

from loop.traces.formats.fields import mapping
from loop.transfer.files.json_records import MAX_CHARACTERS, TooLarge, json_records
from loop.transfer.files.record import Problem, Record

_HEADERS = ("header.json", "_journal/start.json")
"""A run that has not ended has only the second."""
_ZSTANDARD = 93


def is_eval_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return not set(_HEADERS).isdisjoint(archive.namelist())
    except zipfile.BadZipFile:
        return path.suffix.lower() == ".eval"


def eval_records(path: Path, limit: int) -> Iterator[Record | Problem]:
    """Each sample, as a log in JSON that holds it alone. `limit` is on all of their bytes, unpacked."""
    from zstandard import ZstdError

    try:
        with zipfile.ZipFile(path) as archive:
            members = {member.filename: member for member in archive.infolist()}  # the last of a name counts
            samples = [m for name, m in members.items() if name.startswith("samples/") and not m.is_dir()]
            if sum(member.file_size for member in samples) > limit:
                raise TooLarge(f"it unpacks to more than the limit of {limit // 10**6} MB")
            header = next(_records(archive, members[next(filter(members.get, _HEADERS))]), None)
            if not isinstance(header, Record) or "eval" not in (fields := mapping(header.value)):
                raise zipfile.BadZipFile("its header names no `eval`")
            log = {"eval": fields["eval"]}
            for member in samples:
                place = f"{path}, {member.filename}"
                for item in _records(archive, member):
                    yield Record(place, log | {"samples": [item.value]}) if isinstance(item, Record) else item
            if not samples:
                yield Record(str(path), log)
    except (zipfile.BadZipFile, ZstdError, RuntimeError) as error:
        yield Problem(str(path), f"cannot be read as an Inspect log: {error}")


def _records(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[Record | Problem]:
    from zstandard import ZstdDecompressor

    name = f"{archive.filename}, {member.filename}"
    if member.file_size > MAX_CHARACTERS:
        yield Problem(name, f"larger than the limit of {MAX_CHARACTERS // 10**6} MB for one sample")
        return
    if member.compress_type == _ZSTANDARD:  # which `zipfile` knows only from Python 3.14
        packed = copy(member)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
        del packed.CRC
        with archive.open(packed) as raw:
            content = ZstdDecompressor().stream_reader(raw, read_across_frames=True).read(member.file_size)
    else:
        with archive.open(member) as raw:
            content = raw.read(member.file_size)
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename} is damaged")
    yield from json_records(io.StringIO(content.decode("utf-8", "surrogateescape")), name, bool)
