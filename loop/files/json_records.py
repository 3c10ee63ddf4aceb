"""JSON Lines, one JSON value, or several in a row, as records with their line numbers."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from judges.values import MAX_DEPTH, too_deep
from loop.files.record import Problem, Record

MAX_CHARACTERS = 256_000_000
"""For one line of JSON Lines, or for a whole file of any other layout."""

_TOO_LARGE = (
    f"larger than the limit of {MAX_CHARACTERS // 10**6} MB for one JSON value; split it, or use JSON Lines"
)
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_UNDECODED = re.compile("[\udc80-\udcff]")
_GAP = re.compile(r"[\s\ufeff\x1a]*")
_decode = json.JSONDecoder().raw_decode


def json_records(text: IO[str], name: str) -> Iterator[Record | Problem]:
    """The items of a top-level array of objects are records of their own. JSON Lines are streamed."""
    lines = iter(lambda: text.readline(MAX_CHARACTERS + 1), "")
    head: list[str] = []
    filled = 0
    for line in lines:
        head.append(line)
        filled += bool(line.strip())
        if filled == 6 or len(line) > 1_000_000 or len(head) == 1000:
            break
    if _one_value_a_line([line for line in head if line.strip()]):
        for number, line in enumerate(chain(head, lines), 1):
            if len(line) > MAX_CHARACTERS:
                yield Problem(f"{name}, line {number}", _TOO_LARGE)
                return
            yield from _values(line.rstrip(), name, number, "")
        return
    start = "".join(head)
    whole = start + text.read(max(0, MAX_CHARACTERS + 1 - len(start)))
    if len(whole) > MAX_CHARACTERS:
        yield Problem(name, _TOO_LARGE)
    else:
        yield from _values(whole, name, 1, "; nothing after it could be read")


def _one_value_a_line(lines: list[str]) -> bool:
    """Judged by several lines, since the first may be the damaged one."""
    if (
        not lines
        or lines[0].strip() in ("[", "{")
        or (lines[0].lstrip().startswith("[") and lines[0].rstrip().endswith(","))
    ):
        return False
    return any(line.lstrip("\ufeff")[:1] + line.rstrip()[-1:] in ("{}", "[]") for line in lines) or (
        lines[0].strip()[:1] + lines[0].strip()[-1:] in ("{}", "[]")
    )


def _values(text: str, name: str, first_line: int, consequence: str) -> Iterator[Record | Problem]:
    line, counted = first_line, 0

    def skip(position: int) -> int:
        gap = _GAP.match(text, position)
        return gap.end() if gap else position

    def record(start: int, end: int, value: Any) -> Record | Problem:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, start), start
        place = f"{name}, line {line}"
        if not text.isascii() and _UNDECODED.search(text, start, end):
            return Problem(place, "not UTF-8 text; save the file as UTF-8")
        return Problem(place, _TOO_DEEP) if too_deep(value) else Record(place, value)

    position = skip(0)
    try:
        while position < len(text):
            if text[position] == "[" and _holds_records(text, skip(position + 1)):
                position = skip(position + 1)
                while text[position : position + 1] != "]":
                    value, end = _decode(text, position)
                    yield record(position, end, value)
                    position = skip(end)
                    if text[position : position + 1] not in (",", "]"):
                        raise json.JSONDecodeError("Expecting ',' or ']'", text, position)
                    position = skip(position + (text[position] == ","))
                position = skip(position + 1)
            else:
                value, end = _decode(text, position)
                yield record(position, end, value)
                position = skip(end)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}{consequence}"
        yield Problem(f"{name}, line {first_line + error.lineno - 1}", cause)
    except (RecursionError, ValueError) as error:
        cause = _TOO_DEEP if isinstance(error, RecursionError) else "a number has too many digits"
        yield Problem(f"{name}, line {line + text.count(chr(10), counted, position)}", cause + consequence)


def _holds_records(text: str, first_item: int) -> bool:
    """An array of messages is one conversation, and stays whole."""
    if text[first_item : first_item + 1] != "{":
        return True
    value, _ = _decode(text, first_item)
    return "role" not in value
