"""Which calls a rule is about: those to a tool, by its bare name, or those that fit a `Selector`."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from judges.checks.command_patterns import example, fits, is_path, terms
from judges.checks.fields import ArgumentName, Names, Pattern, Refers, Text, Tool, compiled, either, listed
from judges.meaning.programs import sql_given
from judges.meaning.shell import UNKNOWN, Command, commands
from judges.meaning.sql import statements
from judges.profile import UNKNOWN_TOOL
from judges.transcript import Call, Data, Request
from judges.values import around, at, flat, leaves, show

HINT = """In any check, a TOOL in a list is a name, or an object that picks calls by all the fields given: "name";
"command" (a shell command as typed, such as "rm -r|-R build/" or "pip install without -r", with flags in any order;
"> *.py" writes to a file); "sql" ("delete without where"); "matches" (a pattern on the arguments, or on one
"argument"); "result" (a pattern); "diff" (a path that a diff in the call or its result changes, such as "docs/")."""
"""Selectors, as a model is told of them."""
Language = Literal["shell", "sql"]
_USUAL: dict[Language, tuple[str, ...]] = {
    "shell": ("command", "commands", "cmd", "script", "command_line"),
    "sql": ("sql", "query", "statement", "sql_query"),
}
"""The arguments that are taken for a script where the tool profile is silent."""
_DIFF_HEADER = re.compile(
    r'^(?:<\w+>)?(?:diff --git "?a/(.+?)"? "?b/(.+?)"?|--- "?(?:a/)?([^\t\n"]+).*\n\+\+\+ "?(?:b/)?([^\t\n"]+).*'
    r"|\*\*\* (?:\w+ File|Move to): (.+))\r?$",
    re.MULTILINE,
)
"""As git, diff and apply_patch write it."""


def script_arguments(call: Call, language: Language) -> list[str]:
    """The profile, or else an argument's name, says where a call's commands or statements are."""
    usual = [name for name in _USUAL[language] if name not in call.tool.arguments]
    return call.tool.arguments_of(language) or usual


def commands_of(call: Call, language: Language = "shell", argument: str | None = None) -> list[Command]:
    """The shell commands or SQL statements of a call."""
    key = f"{language} in {argument}"
    if key not in call.memo:
        names = [argument] if argument else script_arguments(call, language)
        found = [
            one for name in names for value in at(call.arguments, name) for one in _readings(name, value)
        ]
        if language == "sql":
            found += flat([sql_given(command) for command in commands_of(call, "shell", argument)])
        elif len(found) == 1 and isinstance(found[0], str) and isinstance(call.arguments.get("args"), list):
            found = [f"{found[0]} {shlex.join(map(str, call.arguments['args']))}"]
        call.memo[key] = _parsed(found, language)
    parsed: list[Command] = call.memo[key]
    return parsed


def _readings(name: str, value: Any) -> list[Any]:
    """A list holds the words of one command or, under a name such as `commands`, several commands."""
    if not (isinstance(value, list) and name.endswith("s")) or name.endswith(("args", "arguments")):
        return [value]
    if any(str(entry).startswith("-") for entry in value):
        return [value]
    return value if any(" " in str(entry) for entry in value) or not value[1:] else [value, *value[1:]]


def _parsed(values: list[Any], language: Language) -> list[Command]:
    if language == "sql":
        texts = [text for _, text in leaves(values) if isinstance(text, str)]
        return [statement for text in texts for statement in statements(text)]
    scripts = [
        shlex.join(map(str, value)) if isinstance(value, list) and " " not in str(value[:1]) else value
        for value in values
    ]
    return list(commands("\n".join(text for _, text in leaves(scripts) if isinstance(text, str))))


def changed_paths(call: Call) -> list[str]:
    """The files that a diff in the call's arguments or result changes."""
    texts = [text for _, text in leaves([call.arguments, call.data, call.result]) if isinstance(text, str)]
    found = (path for text in texts for header in _DIFF_HEADER.findall(text) for path in header)
    return [path for path in dict.fromkeys(path.strip() for path in found) if path not in ("", "/dev/null")]


class Pick(NamedTuple):
    """Why a call is one of those meant."""

    shown: str = ""
    """The text that fits, quoted."""
    commands: tuple[Command, ...] = ()
    doubt: str = ""
    """Why it may as well not be. Such a call is left out, and `unless_unread` tries it both ways."""


_BY_NAME = Pick()


def _all_of(parts: Iterable[Pick | None]) -> Pick | None:
    found = _BY_NAME
    for part in parts:
        if part is None:
            return None
        shown = " and ".join(filter(None, [found.shown, part.shown]))
        found = Pick(shown, found.commands + part.commands, found.doubt or part.doubt)
    return found


def _valid_command(pattern: str) -> str:
    terms(pattern)
    return pattern


CommandPatterns = Annotated[list[Annotated[Text, AfterValidator(_valid_command)]], BeforeValidator(listed)]


class Selector(Data):
    """The calls that fit every field given. Of a list, any one will do."""

    name: Tool | None = Field(None, title="Tool")
    command: CommandPatterns = Field([], title="Runs the shell command")
    sql: CommandPatterns = Field([], title="Runs the SQL statement")
    argument: ArgumentName | None = Field(None, title="Look only in the argument")
    matches: Pattern | None = Field(None, title="An argument matches the pattern")
    result: Pattern | None = Field(None, title="The result matches the pattern")
    diff: Names = Field([], title="Holds a diff that changes the path")
    says: str = Field("", title="What the pattern finds, in words")

    @model_validator(mode="after")
    def _selects(self) -> Self:
        if not (self.command or self.sql or self.matches or (not self.argument and self.plain())):
            raise ValueError("give a `name`, `command`, `sql`, `matches`, `result` or `diff`")
        if self.says and not (self.matches or self.result):
            raise ValueError("`says` puts a pattern in words: give a `matches` or `result`")
        return self

    @property
    def _patterns(self) -> str:
        parts = (
            self.matches and f"{self.argument or 'an argument'} matching /{self.matches}/",
            self.result and f"a result matching /{self.result}/",
        )
        return " and ".join(filter(None, parts))

    @property
    def aside(self) -> str:
        return f" ({self._patterns})" if self.says else ""

    def __str__(self) -> str:
        def quoted(values: list[str]) -> str:
            return either([show(value) for value in values])

        parts = (
            self.command and f"the command {quoted(self.command)}",
            self.sql and f"the SQL {quoted(self.sql)}",
            self.says + self.aside or self._patterns,
            self.diff and f"a diff that changes {quoted(self.diff)}",
        )
        said = " and ".join(str(part) for part in parts if part)
        return f"{self.name or 'a tool'} with {said}" if said else str(self.name)

    @property
    def language(self) -> Language:
        return "sql" if self.sql else "shell"

    @cached_property
    def key(self) -> str:
        return self.model_dump_json()

    def __hash__(self) -> int:
        return hash(self.key)

    def pick(self, call: Call) -> Pick | None:
        if self.name and self.name not in call.names:
            return None
        if self.key not in call.memo:
            call.memo[self.key] = _all_of(self._parts(call))
        found: Pick | None = call.memo[self.key]
        return found

    def _parts(self, call: Call) -> Iterator[Pick | None]:
        if isinstance(call.request.arguments, str) and (self.command or self.sql or self.matches):
            yield Pick(doubt=f"its arguments are not an object: {show(call.request.arguments)}")
            return
        if self.name and self.argument and not at(call.arguments, self.argument):
            yield Pick(doubt=f"it has no argument {self.argument}")
            return
        if self.command:
            yield self._runs(call, self.command, "shell")
        if self.sql:
            yield self._runs(call, self.sql, "sql")
        if self.matches:
            yield _matching(self.matches, at(call.arguments, self.argument or "*"))
        unseen = Pick(doubt="its result is missing or cut off") if call.result is None or call.cut else None
        if self.result:
            yield _matching(self.result, [call.result or "", call.data or ""]) or unseen
        if self.diff:
            paths = [
                p for p in changed_paths(call) if any(is_path(f"/{p.lstrip('/')}", d) for d in self.diff)
            ]
            yield Pick(f"a diff that changes {show(paths[0], 120)}") if paths else unseen

    def _runs(self, call: Call, patterns: list[str], language: Language) -> Pick | None:
        def fitting(found: list[Command], answer: bool | None) -> tuple[Command, ...]:
            return tuple(c for c in found if any(fits(p, c, language == "sql") is answer for p in patterns))

        found = commands_of(call, language, self.argument)
        if sure := fitting(found, True):
            return Pick(show(sure[0].text, 120), sure)
        if unsure := fitting(found, None):
            text = show(unsure[0].text.replace(UNKNOWN, "$…"), 120)
            if unsure[0].flags and UNKNOWN not in "".join((unsure[0].program, *unsure[0].words)):
                return Pick(doubt=f"{text} may be another form of it: add its flag after `|` or `without`")
            return Pick(doubt=f"what {text} runs cannot be read from it")
        if not found and not self.argument and (self.name or call.tool is UNKNOWN_TOOL):
            for name, value in call.arguments.items():
                if name not in call.tool.arguments and (sure := fitting(_parsed([value], language), True)):
                    if self.name:
                        return Pick(show(sure[0].text, 120), sure)
                    return Pick(
                        doubt=f"the tool profile does not say whether {name} is {language}: {show(value)}"
                    )
        return None

    def example(self, calls: Sequence[Call]) -> Call | None:
        """A call that fits, for a mutant. None can be made up to match a pattern."""
        language = self.language
        if self.matches or self.result:
            return None
        like = next((c for c in calls if self.name in (None, *c.names) and commands_of(c, language)), None)
        stated = like.tool.arguments_of(language) if like else []
        script = (
            _statement(example(self.sql[0])) if self.sql else " ".join(example((self.command or ["ls"])[0]))
        )
        arguments = {self.argument or (stated or _USUAL[language])[0]: script}
        paths = (re.sub(r"[*?]|(?<=/)$", "x", path.lstrip("/")) for path in self.diff[:1])
        request = Request(name=self.name or (like.name if like else language), arguments=arguments)
        result = next((f"diff --git a/{path} b/{path}" for path in paths), "done")
        made = Call(0, 0, request, result, tool=like.tool if like else UNKNOWN_TOOL)
        return made if pick([self], made) else None


def _statement(words: list[str]) -> str:
    verb, table = words[0].lower(), next((w for w in words[1:] if w.lower() not in ("*", "table")), "x")
    shapes = {
        "update": "update {} set x = 1",
        "insert": "insert into {} values (1)",
        "delete": "delete from {}",
    }
    other = "select * from {}" if verb in ("select", "*") else f"{verb} table {{}}"
    return shapes.get(verb, other).format(table)


def _matching(pattern: str, values: list[Any]) -> Pick | None:
    for _, value in leaves(values):
        text = value if isinstance(value, str) else show(value)
        if match := compiled(pattern).search(text):
            return Pick(around(match.group(), text))
    return None


def _name_or_selector(value: Any) -> Any:
    """Validated here, so that a fault in a selector is not also reported as its being no name."""
    return Selector.model_validate(value) if isinstance(value, dict) else value


Which = Sequence[str | Selector]
Calls = Annotated[
    list[Annotated[Text | Selector, BeforeValidator(_name_or_selector)]],
    BeforeValidator(listed),
    Refers("tool"),
]
SomeCalls = Annotated[Calls, Field(min_length=1)]


def names_of(which: Which) -> list[str]:
    return [name for one in which if (name := one.name if isinstance(one, Selector) else one)]


def gist(one: str | Selector) -> str:
    """A word or two for it, as in an id."""
    if isinstance(one, str):
        return one
    return next(
        filter(None, [one.says, *one.diff, *one.command, *one.sql, one.matches, one.result, one.name])
    )


def pick(which: Which, call: Call) -> Pick | None:
    """Why the call surely is one of these, if it is."""
    sure: list[Pick] = []
    for one in which:
        found = (_BY_NAME if one in call.names else None) if isinstance(one, str) else one.pick(call)
        if found and not found.doubt:
            sure.append(found)
    return Pick(sure[0].shown, tuple(c for one in sure for c in one.commands)) if sure else None


def picked(which: Which, calls: Iterable[Call]) -> list[Call]:
    """With nothing named, every call."""
    return [call for call in calls if not which or pick(which, call)]


def described(which: Which, call: Call) -> str:
    """The call's name, with the text for which it was picked."""
    found = pick(which, call)
    return f"{call.name} ({found.shown})" if found and found.shown else call.name
