"""Carrying a person's comments over to a YAML file that is written anew."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, SequenceNode
from ruamel.yaml.tokens import ScalarToken

Place = tuple[str | int, ...]
Comment = tuple[Sequence[str | int] | None, str]
"""The keys and indexes that lead to its field, or None if it ends the file; and its text."""


def comments(content: bytes) -> list[Comment]:
    source = _decoded(content)
    if not (found := _comments(source)):
        return []
    at: dict[int, Place] = {}
    for place, line in _places(source):
        at.setdefault(line, place)
    starts, lines = sorted(at), source.split("\n")

    def place_of(line: int) -> Place | None:
        alone = lines[line].lstrip().startswith("#")
        index = bisect_left(starts, line) if alone else bisect_right(starts, line) - 1
        return None if index == len(starts) else at[starts[index]] if line >= starts[0] else ()

    return [(place_of(line), comment) for line, comment in found]


def with_comments(text: str, kept: Sequence[Comment] | None) -> str:
    """Each goes above the field that it was at, or else above the nearest that held it."""
    if not kept:
        return text
    now, lines = dict(_places(text)), text.split("\n")
    above: dict[int, list[str]] = defaultdict(list)
    for path, comment in kept:
        place = tuple(path or ())
        while place and place not in now:
            place = place[:-1]
        above[len(lines) - 1 if path is None else now.get(place, 0)].append(comment)
    written = []
    for number, own in enumerate(lines):
        indent = own[: len(own) - len(own.lstrip())]
        written += [*(indent + comment for comment in above[number]), own]
    return "\n".join(written)


def _decoded(content: bytes) -> str:
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return re.sub(r"\r\n?", "\n", content.decode(encoding, errors="replace"))


def _comments(text: str) -> list[tuple[int, str]]:
    """With their lines. A `#` inside a value starts none."""
    if "#" not in text:
        return []
    bare = list(text)
    try:
        for token in YAML(typ="safe", pure=True).scan(text):
            if isinstance(token, ScalarToken):
                start, end = token.start_mark.index, token.end_mark.index
                if token.style in ("|", ">"):  # its first line may end in a comment
                    start = text.find("\n", start, end) + 1 or end
                bare[start:end] = text[start:end].replace("#", "x")
    except YAMLError:
        return []
    return [
        (number, match[1].rstrip())
        for number, line in enumerate("".join(bare).split("\n"))
        if (match := re.search(r"(?:^|\s)(#.*)", line))
    ]


def _places(text: str) -> Iterator[tuple[Place, int]]:
    """Each key and list item with its line, outermost first."""
    seen = set()

    def walk(node: Any, place: Place) -> Iterator[tuple[Place, int]]:
        if id(node) in seen:
            return
        seen.add(id(node))
        if isinstance(node, MappingNode):
            for key, value in node.value:
                yield (*place, str(key.value)), key.start_mark.line
                yield from walk(value, (*place, str(key.value)))
        elif isinstance(node, SequenceNode):
            for number, item in enumerate(node.value):
                yield (*place, number), item.start_mark.line
                yield from walk(item, (*place, number))

    return walk(YAML(typ="safe", pure=True).compose(text), ())
