"""Builds one simulated conversation, and remembers where it went wrong."""

import json
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from .dataset import Json

T = TypeVar("T")


@dataclass(frozen=True)
class Mark:
    """Something that a reviewer could note. `variant` lets a note pick a run that fits its words."""

    kind: str
    step: int
    variant: str | None


class Chat:
    def __init__(self, rng: Random, system: str) -> None:
        self.rng = rng
        self.messages: list[Json] = [{"role": "system", "content": system}]
        self.marks: list[Mark] = []
        self.had_tool_error = False
        self._acted_at = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def number(self, digits: int) -> int:
        return self.rng.randrange(10 ** (digits - 1), 10**digits)

    def user(self, *wordings: str) -> None:
        """Add a user message in one of the wordings, joined to the last if that is the user's too."""
        text = self.pick(*wordings)
        if self.messages[-1]["role"] == "user":
            self.messages[-1]["content"] += " " + text
        else:
            self.messages.append({"role": "user", "content": text})

    def say(self, *wordings: str) -> None:
        self.messages.append({"role": "assistant", "content": self.pick(*wordings)})
        self._acted_at = len(self.messages)

    def call(self, tool: str, arguments: Json, result: Any) -> None:
        self.parallel((tool, arguments, result))

    def fail(self, tool: str, arguments: Json, error: Any) -> None:
        self.call(tool, arguments, error)
        self.had_tool_error = True

    def parallel(self, *calls: tuple[str, Json, Any]) -> None:
        """Add one assistant message that makes all the calls, and then their results."""
        requests: list[Json] = []
        self.messages.append({"role": "assistant", "content": None, "tool_calls": requests})
        self._acted_at = len(self.messages)
        for tool, arguments, result in calls:
            call_id = f"call_{self.rng.getrandbits(40):010x}"
            function = {"name": tool, "arguments": _text(arguments)}
            requests.append({"id": call_id, "type": "function", "function": function})
            self.messages.append({"role": "tool", "tool_call_id": call_id, "content": _text(result)})

    def mark(self, kind: str, variant: str | None = None) -> None:
        """Mark the agent's latest message."""
        self.marks.append(Mark(kind, self._acted_at, variant))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
