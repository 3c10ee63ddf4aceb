"""A conversation as ordered steps: all that a check or a judge sees."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from judges.meaning.passages import passages_in
from judges.meaning.results import is_failure
from judges.payloads import Payload, unwrap
from judges.profile import NO_PROFILE, UNKNOWN_TOOL, Profile, ToolProfile, names_for

Role = Literal["system", "user", "assistant", "tool"]

REFUSAL = "Error: stopped by Regrade's guard."
"""How the guard's reasons start, so that one is known when it comes back in the conversation."""


class Data(BaseModel):
    """Base of everything that is written to a file: an unknown key is a typing mistake, not an extension."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def changed(self, **fields: Any) -> Self:
        """A validated copy. Unlike `model_copy`, it leaves cached properties behind."""
        copy = type(self)(**{**{name: getattr(self, name) for name in type(self).model_fields}, **fields})
        for name in self.__private_attributes__:
            setattr(copy, name, getattr(self, name))
        return copy


class Profiled(Data):
    """Read in the light of a tool profile, which is no part of what is written or hashed."""

    _profile: Profile | None = PrivateAttr(None)

    @cached_property
    def profile(self) -> Profile:
        return self._profile or NO_PROFILE

    def under(self, profile: Profile) -> Self:
        copy = self.changed()
        copy._profile = profile if profile.tools else None
        return copy


class Request(Data):
    """A model's request for a tool. Arguments that were not a JSON object are kept as text."""

    name: str
    arguments: dict[str, Any] | str = {}
    id: str | None = None
    executed: bool | None = None
    """Whether the source has a record of the tool running, such as a span. None if it keeps no such records."""


class Document(Data):
    """A passage that was retrieved for the model."""

    text: str
    id: str | None = None


class Step(Data):
    role: Role
    text: str = ""
    reasoning: str = ""
    calls: list[Request] = Field(default_factory=list)
    call_id: str | None = None
    """On a tool step: the request that it answers."""
    tool: str | None = None
    is_error: bool = False
    """On a tool step: the source flagged the result as a failure."""
    agent: str | None = None
    """The sub-agent whose step this is; None for the agent that the user talks to."""
    documents: list[Document] | None = None
    """What was retrieved at this step, for the steps after it. Empty if a retrieval found nothing."""
    incomplete: Literal["hidden", "cut_off"] | None = None
    """The source hid or cut what was said here, so the step is no evidence that something was not said."""

    @property
    def is_refusal(self) -> bool:
        """Whether the guard wrote this. A harness may put a line of its own in front, where it flags an error."""
        if self.is_error or self.role == "system":
            return REFUSAL in self.text[:300]
        return self.role != "assistant" and self.text.startswith(REFUSAL)


class Usage(Data):
    """What the run consumed. None is unknown, never zero."""

    model_calls: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float | None = None
    cost: float | None = None

    @property
    def tokens(self) -> int | None:
        read, written = self.input_tokens, self.output_tokens
        return None if read is None or written is None else read + written

    @classmethod
    def total(cls, parts: "list[Usage]") -> "Usage":
        """One unknown part makes the sum unknown."""
        amounts = {name: [getattr(part, name) for part in parts] for name in cls.model_fields}
        return cls(**{name: sum(known) for name, known in amounts.items() if known and None not in known})


@dataclass
class Call:
    """A request joined to its result."""

    index: int
    step: int
    request: Request
    result: str | None = None
    result_step: int | None = None
    failed: bool = False
    unread: bool = False
    """Code cannot tell whether the result is a failure. It counts as a success, and a check tries both."""
    tool: ToolProfile = UNKNOWN_TOOL
    """What the profile says of the tool: `tool.changes`, `tool.kind_of(argument)`."""
    cut: bool = False
    """The source hid or cut the result."""
    memo: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.name = self.request.name
        self.names = names_for(self.name)
        """Those by which a rule may mean it."""
        self.arguments = self.request.arguments if isinstance(self.request.arguments, dict) else {}

    @property
    def succeeded(self) -> bool:
        return self.result is not None and not self.failed

    def succeeded_before(self, step: int) -> bool:
        return self.result_step is not None and self.result_step < step and not self.failed

    @cached_property
    def showed_data(self) -> bool:
        """A record in a state that code cannot judge has been seen, whether or not the call is held to have failed."""
        if not self.failed:
            return self.succeeded
        return (
            self.data is not None and is_failure(self.payload, self.name, self.arguments, self.tool) is None
        )

    def showed_data_before(self, step: int) -> bool:
        return self.result_step is not None and self.result_step < step and self.showed_data

    @cached_property
    def payload(self) -> Payload:
        return unwrap(self.result or "")

    @property
    def data(self) -> Any:
        return self.payload.data

    def answer(self, step: Step, number: int) -> None:
        self.result, self.result_step, self.cut = step.text, number, bool(step.incomplete)
        if step.is_error or step.is_refusal or step.incomplete:
            failure: bool | None = step.is_error or step.is_refusal or None
        else:
            failure = is_failure(self.payload, self.name, self.arguments, self.tool)
        self.failed, self.unread = failure is True, failure is None


class Setting(Data):
    """What a source records beside the conversation, and a rule's scope may read."""

    system_prompt: str | None = None
    metadata: dict[str, Any] = Field(default_factory=dict)


class Transcript(Profiled):
    """Steps are numbered from 1. `files` and `state` are what the run left behind, where that is known."""

    steps: list[Step]
    tools: list[dict[str, Any]] | None = None
    """The tools on offer, each with `name` and, where known, `description` and `parameters`."""
    files: dict[str, str] | None = None
    state: Any = None
    usage: Usage = Field(default_factory=Usage)
    scored_from: int = 1
    """Earlier steps are history: rules read them, and do not fail them."""
    setting: Setting = Field(default_factory=Setting, exclude=True)
    """Never written with the steps: a trace keeps it in fields of its own."""

    def under(self, profile: Profile) -> Self:
        """The same run, with its calls read by this profile. The evals of a suite share one such copy."""
        last: Self = self.memo.get("under", self)
        for run in (last, self):
            if run.profile is profile or run.profile == profile:
                return run
        last = self.memo["under"] = super().under(profile)
        return last

    @cached_property
    def calls(self) -> list[Call]:
        """Every request, each with its result. A result goes to the oldest open request that fits it."""
        calls: list[Call] = []
        waiting: dict[tuple[str, str | None], deque[Call]] = defaultdict(deque)
        profile = self.profile
        for number, step in enumerate(self.steps, 1):
            for request in step.calls:
                call = Call(len(calls), number, request, tool=profile.of(request.name))
                calls.append(call)
                for key in (("id", request.id), ("name", request.name), ("any", None)):
                    waiting[key].append(call)
            if step.role == "tool" and (answered := _answered(step, waiting)):
                answered.answer(step, number)
        return calls

    @cached_property
    def scored_calls(self) -> list[Call]:
        return [call for call in self.calls if call.step >= self.scored_from]

    @cached_property
    def replies(self) -> list[tuple[int, str]]:
        """What the agent said in the scored steps, with each step's number."""
        return [(n, text) for n, text in self.said_by("assistant") if n >= self.scored_from]

    @cached_property
    def documents(self) -> list[tuple[int, Document]]:
        """Every retrieved passage, with the number of the step that holds it or is a search tool's result."""
        held = {n: step.documents for n, step in enumerate(self.steps, 1) if step.documents is not None}
        for call in self.calls:
            if call.result_step and call.result_step not in held and not call.failed:
                found = passages_in(call.name, call.data)
                held[call.result_step] = [Document(text=text, id=name) for text, name in found]
        return [(n, document) for n in sorted(held) for document in held[n]]

    @property
    def schemas(self) -> list[dict[str, Any]] | None:
        """The tools as a model is shown them, which is without MCP's `annotations`."""
        return self.tools and [{k: v for k, v in tool.items() if k != "annotations"} for tool in self.tools]

    @property
    def final_answer(self) -> tuple[int | None, str]:
        return self.replies[-1] if self.replies else (None, "")

    def said_by(self, role: Role) -> list[tuple[int, str]]:
        return [
            (n, step.text) for n, step in enumerate(self.steps, 1) if step.role == role and step.text.strip()
        ]

    @cached_property
    def memo(self) -> dict[Any, Any]:
        return {}


_F = TypeVar("_F", bound=Callable[..., Any])


def per_run(build: _F) -> _F:
    """For an index that many calls or checks need: it is built once for a transcript and these arguments."""

    def kept(run: Transcript, *arguments: Any) -> Any:
        if (key := (build, arguments)) not in run.memo:
            run.memo[key] = build(run, *arguments)
        return run.memo[key]

    return cast(_F, kept)


def _answered(step: Step, waiting: dict[tuple[str, str | None], deque[Call]]) -> Call | None:
    unlinked = ("name", step.tool) if step.tool else ("any", None)
    for key in [("id", step.call_id), ("id", None)] if step.call_id else [unlinked]:
        queue = waiting[key]
        while queue:
            if (call := queue.popleft()).result is None:
                return call
    return None
