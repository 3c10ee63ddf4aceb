"""What every check is, and the registry through which a `type` in a file finds its class."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PrivateAttr,
    SerializeAsAny,
    ValidationInfo,
    model_serializer,
)

from judges.checks.edits import Mutants
from judges.checks.evidence import Reads, unless_hidden
from judges.checks.fields import ArgumentName as ArgumentName
from judges.checks.fields import LocalPath as LocalPath
from judges.checks.fields import Names as Names
from judges.checks.fields import Pattern as Pattern
from judges.checks.fields import Refers as Refers
from judges.checks.fields import SomeNames as SomeNames
from judges.checks.fields import Text as Text
from judges.checks.fields import Tool as Tool
from judges.checks.fields import Tools as Tools
from judges.checks.fields import compiled as compiled
from judges.checks.fields import either as either
from judges.checks.scope import Scope as Scope
from judges.checks.selector import Selector, gist, names_of
from judges.checks.unread import either_way, unless_unread
from judges.errors import InputError
from judges.meaning.questions import Undecidable as Undecidable
from judges.transcript import Call, Data, Transcript
from judges.values import flat
from judges.verdict import Result, errored


@cache
def refers_to(model: type[BaseModel], name: str) -> str | None:
    """What a field names. One called `tool` or `argument` needs no mark."""
    parts = [model.model_fields[name].rebuild_annotation()]
    for part in parts:
        if isinstance(part, Refers):
            return part.to
        parts += get_args(part)
    return name if name in ("tool", "argument") else None


def named(data: BaseModel, what: str) -> list[str]:
    """The tools, arguments or files in the fields of a check or a scope."""
    marked = (name for name in type(data).model_fields if refers_to(type(data), name) == what)
    return names_of(flat([getattr(data, name) or [] for name in marked]))


Category = Literal["behaviour contract", "runtime", "output contract", "observability and evals"]
Level = Literal["low", "medium", "high"]
Moment = Literal["call", "reply", "answer", "end"]
"""What the agent proposes: a call; any words; words with no call, which end its turn; the run's last answer."""


class Remedy(NamedTuple):
    """What a handoff recommends. In `change`, `{tools}` stands for the tools at fault."""

    change: str
    effort: Level = "low"
    category: Category = "runtime"

    @classmethod
    def guard(cls, does: str, effort: Level = "low", category: Category = "runtime") -> "Remedy":
        return cls("Add a guard in code in front of {tools}: " + does, effort, category)


LEADING = ("tool", "record", "result_of", "argument", "field")
"""The fields that say what a rule is about. They come first, in a file and in a form."""


class Check(Data):
    """A rule as data. A kind implements `rule` and `evaluate`; callers use `sentence` and `score`.

    The rest has defaults. A kind's docstring and its fields' titles are its words for forms, models and the docs.
    """

    kind: ClassVar[str]
    does: ClassVar[str]
    remedy: ClassVar[Remedy] = Remedy("Enforce the rule in code.", "medium")
    model_may_write: ClassVar[bool | None] = None
    """By default it may, unless a field takes free text, which could be a path or a command."""
    model_hint: ClassVar[str] = ""
    names_a_cause: ClassVar[bool] = True
    """False if it only restates a tool's refusal."""
    may_need_to_ask: ClassVar[bool] = False
    """Whether a mended agent may ask the user for facts, so that a case needs the user's later answers."""
    reads: ClassVar[Reads] = Reads()
    per_call: ClassVar[bool] = False
    decided_before: ClassVar[Moment | None] = None
    """What a guard can stop by this check. None if the verdict needs what only happens afterwards."""
    applies_when: Scope | None = Field(None, title="Only in runs where…")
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
        outside = self.applies_when and self.applies_when.rules_out(transcript)
        return outside or self.decide(transcript)

    def decide(self, transcript: Transcript) -> Result:
        """The result for a run that the check applies to."""
        return either_way(transcript, lambda run: unless_unread(run, self.selectors, self._decide))

    @cached_property
    def selectors(self) -> list[Selector]:
        fields = [getattr(part, name) for part in self.walk() for name in type(part).model_fields]
        return [value for value in flat(fields) if isinstance(value, Selector)]

    def _decide(self, transcript: Transcript) -> Result:
        try:
            return unless_hidden(self.evaluate(transcript), transcript, self.reads, self.per_call)
        except Undecidable as error:
            return errored(str(error), error.questions)
        except InputError as error:
            return errored(str(error))
        except Exception as error:  # a plug-in's bug must not stop the other checks, nor pass
            return errored(f"the {self.kind} check crashed: {type(error).__name__}: {error}")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        """The steps of a good run, edited to make the mistake. `call` is the last one that kept the rule."""
        return ()

    def covers(self, call: Call) -> bool:
        return True

    def mutants(self, run: Transcript) -> Iterator[Transcript]:
        """Good runs with the mistake put in. An eval that passes one of these is weaker than it looks."""
        if (result := self.score(run)).verdict == "pass":
            kept = (call for call in reversed(run.calls) if call.step in result.upheld and self.covers(call))
            yield from (run.changed(steps=s) for s in self.mutate(run, next(kept, None)) if s != run.steps)

    def walk(self) -> Iterator["Check"]:
        """This check, and those that it is made of."""
        yield self
        for part in flat([getattr(self, name) for name in type(self).model_fields]):
            yield from part.walk() if isinstance(part, Check) else ()

    def acts_on(self) -> list[str]:
        """The tools whose calls the rule is about."""
        tool = getattr(self, "tool", None) or []
        return names_of(tool if isinstance(tool, list | tuple) else [tool])

    def draft_title(self) -> str:
        """The sentence, less the patterns that it also puts in words."""
        title = self.sentence().removesuffix(".")
        for part in (*self.walk(), *self.selectors):
            title = title.replace(getattr(part, "aside", ""), "")
        return title

    def draft_id(self) -> list[str]:
        """The words of a draft's id."""
        written, tools = self.plain(), self.acts_on()
        detail = written.get("field") or written.get("argument") or written.get("value")
        lead = tools[:1] if len(tools) == 1 or not detail else []
        lead = [gist(selector) for selector in self.selectors[:1]] or lead
        return lead + self._id_words(detail if isinstance(detail, str) else "")

    def _id_words(self, detail: str) -> list[str]:
        return [self.kind, detail]

    @model_serializer(mode="wrap")
    def _as_written(self, dump: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        fields = dump(self)
        first: dict[str, Any] = {key: fields.pop(key) for key in LEADING if key in fields}
        written = {"type": self.kind, **first, **fields}
        for key in ("tool", "same", "field"):
            if isinstance(written.get(key), list) and len(written[key]) == 1:
                written[key] = written[key][0]
        return written


KINDS: dict[str, type[Check]] = {}
_C = TypeVar("_C", bound=type[Check])


def register(kind: str, does: str = "") -> Callable[[_C], _C]:
    """Make a check available to eval files as `type: <kind>`. `does` is what a good agent does, for the form."""

    def add(cls: _C) -> _C:
        if kind in KINDS:
            raise ValueError(f"the check type {kind!r} is already registered")
        cls.kind, cls.does = kind, does or kind.replace("_", " ").capitalize()
        KINDS[kind] = cls
        return cls

    return add


@cache
def _load_installed_plugins() -> None:
    from importlib.metadata import entry_points

    for plugin in entry_points(group="regrade.checks"):
        plugin.load()


def kinds() -> dict[str, type[Check]]:
    """Every kind by name, installed plug-ins included."""
    _load_installed_plugins()
    return dict(sorted(KINDS.items()))


def parse_check(data: Any, context: dict[str, Any] | None = None) -> Check:
    """`context["folder"]` is where the check's relative paths start."""
    if isinstance(data, Check):
        return data
    if not isinstance(data, dict) or not isinstance(data.get("type"), str):
        raise ValueError("a check is a mapping with a `type`, such as {type: contains, value: hello}")
    kind = data["type"].strip().lower()
    if kind not in KINDS and kind not in kinds():
        raise ValueError(f"unknown check type {data['type']!r}; the types are {', '.join(kinds())}")
    return KINDS[kind].model_validate({k: v for k, v in data.items() if k != "type"}, context=context)


def _parse_field(data: Any, info: ValidationInfo) -> Check:
    return parse_check(data, info.context)


AnyCheck = Annotated[SerializeAsAny[Check], BeforeValidator(_parse_field)]
