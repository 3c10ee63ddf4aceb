"""Candidates about the shell commands and SQL that a run has: banned, left out, out of turn, or too many."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, permutations, product
from pathlib import PurePosixPath
from typing import Any

from judges.checks.selector import commands_of
from judges.transcript import Call
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import Candidate, propose, spoken
from loop.analysis.search.corpus import Corpus
from loop.analysis.search.literals import limits_in, listed_with, numbers_in, tokens, unversioned
from loop.analysis.words import terms

MAX_PARTS = 12
"""Commands of a call, and words of a command, that are looked at."""
MAX_NAMED = 3
EDITS = ["> *", "git apply", "patch", "sed -i", "tee"]
"""How a shell changes a file."""
CLAUSES = ("where", "limit")
"""What bounds a statement."""
_RUNNER = re.compile(r"python[\d.]*|node|ruby|perl|php|(ba|z)?sh|make|p?npm|yarn|go|cargo|mvn|gradle|dotnet")
_PLAIN = re.compile(r"[\w./*>-]+")
_OPTION = re.compile(r"--[\w-]+[ =][a-z][\w./-]*|(?<!\S)-[a-z] [a-z]+$")
"""With its value. After a single letter, a file is more likely to be what the command works on."""
_UNITS = {"tool_calls": "commands or calls", "steps": "steps or turns", "cost": "dollars"}
Pattern = tuple[str, str]
"""`command` or `sql`, and the pattern."""


def path_shapes(path: str) -> list[str]:
    file = PurePosixPath(path.lstrip("/"))
    return [*(f"{folder}/" for folder in file.parts[:-1]), file.name, f"*{file.suffix or file.name}"]


def patterns(call: Call, said: set[str]) -> Iterator[Pattern]:
    """Each program, alone and with its subcommand; and each of those with a flag, or a path that the note has."""
    said = {word.strip("*/") for word in said}
    for command in commands_of(call)[:MAX_PARTS]:
        program = command.program
        verbs = [f"{program} {w}" for w in command.subcommands[:1] if re.fullmatch(r"[a-z][a-z-]+", w)]
        flags = [flag.partition("=")[0] for flag in command.flags[:MAX_PARTS]]
        flags += [f"-{letter}" for f in flags if re.fullmatch(r"-[A-Za-z]{2,3}", f) for letter in f[1:]]
        paths = [w for w in command.operands[:MAX_PARTS] if said and not w.isalpha() and _PLAIN.fullmatch(w)]
        paths = [shape for path in paths for shape in path_shapes(path) if shape.strip("*/").lower() in said]
        for flag, value in pairwise(w for word in command.words[:MAX_PARTS] for w in word.split("=", 1)):
            if value in said and _OPTION.fullmatch(f"{flag} {value}"):
                chain = [
                    w for n, w in enumerate(command.subcommands[:2]) if w.isalnum() and (not n or w in said)
                ]
                joint = "=" if f"{flag}={value}" in command.words else " "
                yield "command", " ".join([program, *chain, flag + joint + value])
        for base in (program, *verbs) if _PLAIN.fullmatch(program) else ():
            yield from [("command", base)] * (base != ">")
            yield from (("command", f"{base} {word}") for word in (*flags, *paths) if _PLAIN.fullmatch(word))
    for statement in commands_of(call, "sql")[:MAX_PARTS] if call.tool.arguments_of("sql") else ():
        if statement.parsed:
            named = sorted(filter(terms, said.intersection(statement.words) - {statement.program}))
            lacking = [clause for clause in CLAUSES if clause not in statement.words]
            for base in (statement.program, *(f"{statement.program} {word}" for word in named)):
                yield from [("sql", base)] * said.isdisjoint(lacking)  # the note may want only that clause
                yield from (("sql", f"{base} without {clause}") for clause in lacking if clause in said)


class _Shell:
    """What all the runs' commands are."""

    def __init__(self, corpus: Corpus) -> None:
        calls = [use.call for uses in corpus.uses.values() for use in uses]
        self.patterns = sorted({found for call in calls for found in patterns(call, set())})
        self.programs = [found for _, found in self.patterns if " " not in found]
        self.runners = list(filter(_RUNNER.fullmatch, self.programs))
        commands = [command for call in calls for command in commands_of(call)]
        self.started = Counter(command.program for command in commands)
        self.started.update(word for c in commands if c.program in self.runners for word in c.operands[:1])

    def selector(self, note: str, language: str, pattern: str) -> dict[str, Any]:
        """With those that the note lists beside it, and each program in all the versions that the runs have."""

        def versions(found: re.Match[str]) -> str:
            alike = (program for program in self.programs if unversioned(program) == unversioned(found[0]))
            return "|".join(sorted({found[0], *alike}))

        return {language: sorted({re.sub(r"^\S+", versions, one) for one in listed_with(note, pattern)})}


def candidates(corpus: Corpus, seen: Observation, calls: list[Call]) -> Iterator[Candidate]:
    """At the noted step, whatever is run. Elsewhere, only what the note names."""
    said, shell = tokens(seen.text), corpus.once("shell", lambda: _Shell(corpus))
    rule: dict[str, Any]
    noted = {found for call in seen.calls for found in patterns(call, said)}
    every = {found for call in calls for found in patterns(call, said)}
    spelled = [pattern for _, pattern in every if " -" in pattern and pattern in seen.text]
    spelled += [
        pattern for _, pattern in every if (option := _OPTION.search(pattern)) and option[0] in seen.text
    ]
    for language, pattern in every:
        is_named = set() < tokens(pattern) - {"without"} <= said
        if (is_named or (language, pattern) in noted) and not _is_cut_short(pattern, spelled, seen.text):
            rule = {"type": "forbidden_tool", "tool": shell.selector(seen.text, language, pattern)}
            says = f"wrote to {pattern[2:]}" if pattern[0] == ">" else f"ran {pattern}"
            # The note need not have the program beside an option, nor the word "without".
            words = [word for word in re.split("[ =]", pattern) if tokens(word) <= said]
            given = " ".join(words) if _OPTION.search(pattern) else pattern.replace(" without ", " ")
            yield propose(rule, "banned", says, given, quotes=[given])
            for most in numbers_in(seen.text) if is_named else ():
                rule |= {"type": "max_calls", "limit": most}
                yield propose(rule, "wasteful", f"{says} over {most} times", pattern, quotes=[most, pattern])
    yield from _in_turn(_activities(shell, seen, noted, len(corpus.transcripts)))
    for tool in (tool for tool in corpus.tools if corpus.telling_terms(tool) <= seen.terms):
        yield propose({"type": "required_tool", "tool": tool}, "skipped", f"never did {spoken(tool)}", tool)
        for most in numbers_in(seen.text):
            rule = {"type": "max_calls", "tool": tool, "limit": most}
            yield propose(rule, "wasteful", f"{spoken(tool)} over {most} times", tool, quotes=[most])
    for most, name in product(numbers_in(seen.text), [*_UNITS, "tokens", "seconds"]):
        rule, unit = {"type": "budget", f"max_{name}": most}, _UNITS.get(name, name)
        yield propose(rule, "wasteful", f"took over {most} {unit}", *unit.split(" or "), quotes=[most])
    # The count may be the limit, or the first that is too many.
    for count, over in product(limits_in(seen.text), (0, 1)):
        rule, says = {"type": "max_failures", "limit": count - over}, f"{count} commands in a row failed"
        yield propose(rule, "loop", says, "in a row", "failed", quotes=[count])
    yield propose({"type": "no_repeated_call"}, "repeated", "ran the same command twice in a row")


def _is_cut_short(pattern: str, spelled: list[str], note: str) -> bool:
    """Whether the note has its words only within a longer command, so that banning it would forbid more."""
    own = tokens(pattern)
    return any(own < tokens(whole) and not own <= tokens(note.replace(whole, " ")) for whole in spelled)


def _activities(shell: _Shell, seen: Observation, noted: set[Pattern], runs: int) -> dict[str, Any]:
    """By name, with their calls: the commands that the note gives, and the usual scripts that it has a word of."""
    said = {"command": tokens(seen.text), "sql": tokens(seen.text) | seen.terms}  # "dropped" is a DROP
    named = [found for found in shell.patterns if set() < tokens(found[1]) <= said[found[0]]]
    # "Reloaded it" names the noted step's `systemctl reload`.
    verbs = [p for p in sorted(noted) if re.fullmatch(r"\w+ [a-z]+", p[1])]
    named += [p for p in verbs if set() < set(terms(p[1].split()[1])) <= seen.terms and p not in named]
    found = {p[1]: shell.selector(seen.text, *p) for p in sorted(named, key=lambda p: -len(p[1]))[:MAX_NAMED]}
    for term in sorted(term for term in seen.terms if len(term) > 3):
        if sum(count for name, count in shell.started.items() if term in name and " " not in name) > runs / 3:
            through = [f"{'|'.join(shell.runners)} *{term}*"] * bool(shell.runners)
            found[term] = {"command": [f"*{term}*", *through]}
    return found


def _in_turn(activities: dict[str, Any]) -> Iterator[Candidate]:
    for name, which in activities.items():
        rule = {"type": "required_tool", "tool": which}
        yield propose(rule, "skipped", f"never ran {name}", name, quotes=[name])
    for (name, which), (other, others) in permutations(
        (activities | {"edit": {"command": EDITS}}).items(), 2
    ):
        is_apart = tokens(name).isdisjoint(tokens(other)) or (" " in name and " " in other)
        if other != "edit" and is_apart and tokens(name) != tokens(other):
            for relation, complaint, says in (
                ("only_after", "too early", f"{name} without running {other} first"),
                ("followed_by", "unfinished", f"did not run {other} after the last {name}"),
            ):
                rule = {"type": "order", "tool": which, relation: others}
                yield propose(rule, complaint, says, name, other, quotes=[name, other])
