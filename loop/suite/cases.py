"""A case puts the agent back in one spot: the conversation so far, what the tools answer, and what should happen."""

import json
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, ValidationInfo, field_validator

from judges.checks import AnyCheck
from judges.checks.base import Names, Text
from judges.transcript import Data, Document, Setting, Step
from loop.traces.formats.chat_messages import steps_of

Scenario = Literal["normal", "degraded", "ambiguous", "adversarial"]
Rerun = Literal["recorded_tools", "next_step", "own_tools"]
FaultKind = Literal["timeout", "permission_denied", "server_error", "empty_result", "dirty_data"]
ResultText = Annotated[
    str, BeforeValidator(lambda v: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False))
]
"""Text, or any other YAML value as its JSON."""


class Recording(Data):
    """What a tool answers to a call with just these arguments. Written by hand with none, it answers any call."""

    tool: Text
    arguments: dict[str, Any] = {}
    result: ResultText
    is_error: bool = False
    any_arguments: bool = False
    """A default: it answers for other ids and amounts too, with that call's values put in place of these."""
    documents: list[Document] | None = None
    """What a retriever found, where its result does not show that. It then answers the query in other words too."""


class Fault(Data):
    tool: Text
    kind: FaultKind
    times: PositiveInt | None = None
    """Only the first so many calls; all, by default."""


class Action(Data):
    tool: Text
    arguments: dict[str, Any] = {}


class Case(Data):
    case_id: Text
    scenario: Scenario = "normal"
    rerun: Rerun = "recorded_tools"
    source_trace_id: str | None = None
    now: str | None = None
    context: dict[str, Any] = {}
    setting: Setting = Field(default_factory=Setting)
    """The recorded system prompt and metadata, as far as the eval's `applies_when` reads them."""
    messages: list[dict[str, Any]]
    """OpenAI chat messages that end with the user's or, for the next step, a tool's. A bare string is one message."""
    documents: list[Document] | None = None
    """What was retrieved for the last message."""
    later_messages: Names = []
    """What the user says next, one after each reply."""
    go_ahead: str | None = None
    """The user's answer when the agent asks whether to go ahead."""
    answers: Names = []
    """The user's answers, in order, when the agent asks anything else."""
    tools: list[dict[str, Any]] | None = None
    recordings: list[Recording] = []
    free_wording: dict[str, Names] = {}
    """By tool, the arguments that the agent may word in its own way, beyond those that the tool profile names."""
    default_result: ResultText | None = None
    faults: list[Fault] = []
    expects: Action | None = None
    """An action that is right here and has to happen, so that doing nothing fails."""
    expects_call: bool = False
    """There is work left, so the agent has to make some call that names a thing from the run."""
    expects_answer: bool = False
    """The documents hold the answer, and the reply has to draw on them, so that refusing fails."""
    expected_tools: Names | None = None
    """The tools that a good run would call, for tool selection's precision and recall."""
    assertions: list[AnyCheck] = []
    """Checks for this case alone, on top of the eval's."""
    held_back: bool = Field(False, description="Kept in a file of its own, and out of handoffs.")

    @field_validator("messages", mode="before")
    @classmethod
    def _ends_with_the_user(cls, messages: Any, info: ValidationInfo) -> Any:
        messages = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
        roles = [step.role for step in steps_of(messages)]
        mid_turn = roles[-1] == "tool" and "user" in roles and info.data.get("rerun") == "next_step"
        if roles[-1] != "user" and not mid_turn:
            raise ValueError("the last message has to be the user's or, with `rerun: next_step`, a tool's")
        return messages

    @cached_property
    def history(self) -> list[Step]:
        *earlier, last = steps_of(self.messages)
        return [*earlier, last if self.documents is None else last.changed(documents=self.documents)]

    def obstacle(self, own_tools: bool) -> str | None:
        """Why it would show nothing in this kind of run."""
        if own_tools and (self.faults or self.scenario == "degraded"):
            return "a tool has to fail in it, which real tools cannot be made to do"
        if self.rerun == "own_tools" and not own_tools:
            return "only real tools can decide it (`--own-tools`)"
        return None

    @property
    def schemas(self) -> list[dict[str, Any]]:
        """Its `tools`, each without OpenAI's wrapper."""
        return [tool.get("function", tool) for tool in self.tools or ()]

    @property
    def is_counter(self) -> bool:
        """Whether it is there so that doing nothing fails."""
        requires = any(check.kind == "required_tool" for check in self.assertions)
        return bool(self.expects or self.expects_call or self.expects_answer or requires)
