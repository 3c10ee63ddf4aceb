"""Where a mistake's own words, a tool or a line of the prompt live in the agent's repository."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from judges.errors import InputError
from loop.common.git import git_or_none, git_paths

LARGEST_FILE = 500_000
TOOLS_PLACED = 3
SHORTEST_LITERAL = 10
"""Characters. A shorter text in the code could be in a reply by chance."""
_DATA = re.compile(
    r"(^|/)(suites|node_modules|site-packages|\.[^/]+)/|\.(jsonl|csv|lock|log|gz|xlsx|db|pyc)$|(^|/)handoff[^/]*\.md$"
)
_NOT_THE_AGENT = re.compile(r"(^|[/_.])(tests?|spec)[/_.]|\.(md|json)$")
_LITERAL = re.compile(
    rf"""(?<=["'`}}])(?=[^"'`{{}}\n]*\w \S)[^"'`{{}}\n]{{{SHORTEST_LITERAL},}}(?=["'`{{])"""
)
"""Two words or more in a string, as far as its next quote or placeholder."""


class Repository:
    def __init__(self, root: Path, agents: str) -> None:
        """`agents` is how the agent has been named, whose own files are searched first."""
        if not root.is_dir():
            raise InputError(f"{root}: no such folder")
        self._root, self._own = root, re.split(r"[\s:]+", agents)

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The likeliest files first."""
        if git_or_none(self._root, "rev-parse", "--git-dir"):
            names = git_paths(self._root, "ls-files", "--cached", "--others", "--exclude-standard")
        else:
            names = [path.relative_to(self._root).as_posix() for path in self._root.rglob("*")]
        names.sort(key=lambda name: (name not in self._own, bool(_NOT_THE_AGENT.search(name)), name))
        paths = {name: self._root / name for name in names if not _DATA.search(name)}
        small = {
            n: path for n, path in paths.items() if path.is_file() and path.stat().st_size <= LARGEST_FILE
        }
        return {name: path.read_text(encoding="utf-8", errors="replace") for name, path in small.items()}

    @cached_property
    def _literals(self) -> dict[str, list[tuple[str, str, int]]]:
        """By how they start: each with its file, and its offset there."""
        found = defaultdict(list)
        for name, text in self._texts.items():
            for match in () if _NOT_THE_AGENT.search(name) else _LITERAL.finditer(text):
                found[match[0][:SHORTEST_LITERAL]].append((match[0], name, match.start()))
        return found

    def find(self, said: str, tools: Sequence[str], prompt_line: str | None) -> dict[str, str]:
        """Each place, as `path:line`, with what is there. `said` is the text of the mistaken step."""
        starts = dict.fromkeys(said[n : n + SHORTEST_LITERAL] for n in range(len(said)))
        written = [one for start in starts for one in self._literals.get(start, ()) if one[0] in said]
        found = {}
        if written:
            _, name, offset = max(written, key=lambda one: (one[1] in self._own, len(one[0])))
            found[self._place(name, offset)] = "has words of the mistake"
        for tool in tools[:TOOLS_PLACED]:
            word = re.escape(tool)
            defined = rf"\b(?:def|function|func|fn|const|class) +{word}\b|\bname[^\w\n]{{1,5}}{word}\b"
            used = rf"""["']{word}["']|\b{word}\("""
            if place := next(self._places(tool, defined), None):
                found.setdefault(place, f"defines {tool}")
            elif place := next(self._places(tool, used), None):
                found.setdefault(place, f"uses {tool}")
        start = (prompt_line or "").lstrip("-*# ")[:40]
        if len(start) >= SHORTEST_LITERAL and (place := next(self._places(start, re.escape(start)), None)):
            found.setdefault(place, "has that line of the prompt")
        return found

    def _places(self, literal: str, pattern: str) -> Iterator[str]:
        for name, text in self._texts.items():
            if literal in text and (match := re.search(pattern, text)):
                yield self._place(name, match.start())

    def _place(self, name: str, offset: int) -> str:
        return f"{name}:{self._texts[name].count(chr(10), 0, offset) + 1}"
