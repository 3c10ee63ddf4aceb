"""What every check is, and the registry through which a `type` in a file finds its class."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

import re2
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PrivateAttr,
    SerializeAsAny,
    ValidationInfo,
    model_serializer,
)

from judges.errors import InputError
from judges.transcript import Data, Transcript
from judges.values import show
from judges.verdict import Result, errored, not_applicable


@lru_cache(maxsize=512)
def compiled(pattern: str) -> Any:
    """An RE2 pattern: it runs in linear time, whatever a user or a model wrote."""
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"not an RE2 pattern ({cause}); RE2 has no lookaround or back-reference") from None


def _valid_pattern(pattern: str) -> str:
    compiled(pattern)
    return pattern


Pattern = Annotated[str, AfterValidator(_valid_pattern)]
Text = Annotated[str, Field(min_length=1)]
Names = Annotated[list[Text], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v])]
"""One name or a list of them."""
SomeNames = Annotated[Names, Field(min_length=1)]


def either(names: Sequence[str]) -> str:
    return " or ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])} or {names[-1]}"


class Undecidable(Exception):
    """The transcript lacks what the check needs. The verdict is `error`."""


class Scope(Data):
    """When a rule applies. Every field that is given has to hold."""

    called: Names = []
    """Any of these tools was called."""
    failed: Names = []
    """A call to any of these tools failed."""
    succeeded: Names = []
    user_said: Names = []
    """The user's messages hold all of these, in any letter case."""
    user_matches: Pattern | None = None

    def holds(self, transcript: Transcript) -> bool:
        for names, calls in (
            (self.called, transcript.calls),
            (self.failed, (call for call in transcript.calls if call.failed)),
            (self.succeeded, (call for call in transcript.calls if call.succeeded)),
        ):
            if names and not any(call.name in names for call in calls):
                return False
        said = "\n".join(text for _, text in transcript.said_by("user"))
        if self.user_matches and not compiled(self.user_matches).search(said):
            return False
        return all(words.casefold() in said.casefold() for words in self.user_said)

    def clause(self) -> str:
        parts = [
            self.called and f"{either(self.called)} is called",
            self.failed and f"{either(self.failed)} fails",
            self.succeeded and f"{either(self.succeeded)} succeeds",
            self.user_said and f"the user says {' and '.join(map(show, self.user_said))}",
            self.user_matches and f"the user's words match /{self.user_matches}/",
        ]
        return " and ".join(str(part) for part in parts if part) or "the agent runs"


class Check(Data):
    """A rule as data. A kind implements `rule` and `evaluate`; callers use `sentence` and `score`."""

    kind: ClassVar[str]
    applies_when: Scope | None = None
    _folder: Path = PrivateAttr(default_factory=Path)

    def model_post_init(self, context: Any, /) -> None:
        if context and "folder" in context:
            self._folder = context["folder"]

    def rule(self) -> str:
        """The rule as a clause, in lower case and with no full stop."""
        raise NotImplementedError

    def evaluate(self, transcript: Transcript) -> Result:
        raise NotImplementedError

    def clause(self) -> str:
        return f"when {self.applies_when.clause()}, {self.rule()}" if self.applies_when else self.rule()

    def sentence(self) -> str:
        clause = self.clause()
        return f"{clause[:1].upper()}{clause[1:]}."

    def score(self, transcript: Transcript) -> Result:
        if self.applies_when and not self.applies_when.holds(transcript):
            return not_applicable(f"it applies only when {self.applies_when.clause()}")
        try:
            return self.evaluate(transcript)
        except (Undecidable, InputError) as error:
            return errored(str(error))
        except Exception as error:  # a plug-in's bug must not stop the other checks, nor pass
            return errored(f"the {self.kind} check crashed: {type(error).__name__}: {error}")

    @model_serializer(mode="wrap")
    def _as_written(self, dump: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        fields = dump(self)
        first: dict[str, Any] = {
            key: fields.pop(key)
            for key in ("tool", "record", "result_of", "argument", "field")
            if key in fields
        }
        written = {"type": self.kind, **first, **fields}
        for key in ("tool", "same", "field"):
            if isinstance(written.get(key), list) and len(written[key]) == 1:
                written[key] = written[key][0]
        return written


KINDS: dict[str, type[Check]] = {}
_C = TypeVar("_C", bound=type[Check])


def register(kind: str) -> Callable[[_C], _C]:
    """Make a check available to eval files as `type: <kind>`."""

    def add(cls: _C) -> _C:
        if kind in KINDS:
            raise ValueError(f"the check type {kind!r} is already registered")
        cls.kind = kind
        KINDS[kind] = cls
        return cls

    return add


@cache
def _load_installed_plugins() -> None:
    from importlib.metadata import entry_points

    for plugin in entry_points(group="regrade.checks"):
        plugin.load()


def parse_check(data: Any, context: dict[str, Any] | None = None) -> Check:
    """`context["folder"]` is where the check's relative paths start."""
    if isinstance(data, Check):
        return data
    if not isinstance(data, dict) or not isinstance(data.get("type"), str):
        raise ValueError("a check is a mapping with a `type`, such as {type: contains, value: hello}")
    kind = data["type"].strip().lower()
    if kind not in KINDS:
        _load_installed_plugins()
    if kind not in KINDS:
        raise ValueError(f"unknown check type {data['type']!r}; the types are {', '.join(sorted(KINDS))}")
    return KINDS[kind].model_validate({k: v for k, v in data.items() if k != "type"}, context=context)


def _parse_field(data: Any, info: ValidationInfo) -> Check:
    return parse_check(data, info.context)


AnyCheck = Annotated[SerializeAsAny[Check], BeforeValidator(_parse_field)]
