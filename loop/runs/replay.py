"""Answering the agent's tool calls from a case."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from judges.records import names_a_record
from judges.transcript import Transcript
from judges.values import canonical, name_words, parse_json
from loop.suite.cases import Case, FaultKind, Recording

_PROSE = {
    *("reason", "summary", "message", "note", "notes", "comment", "description", "text", "body", "content"),
    *(
        "thought",
        "query",
        "question",
        "title",
        "subject",
        "explanation",
        "justification",
        "memo",
        "expression",
    ),
}
_FAULTS: dict[FaultKind, str] = {
    "timeout": "Error: the request timed out",
    "permission_denied": "Error: permission denied (403)",
    "server_error": "Error: internal server error (500)",
}


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool = False
    unrecorded: bool = False
    """No recording matched. If the case states no default either, this is also an error."""


def is_free_text(name: str, value: Any) -> bool:
    """Whether an agent may word this argument differently and still mean the same call."""
    if not isinstance(value, str) or names_a_record(name):
        return False
    return (
        bool(_PROSE.intersection(name_words(name)[-1:]))
        or len(value.split()) > 4
        or len(re.findall(r"[\u4e00-\u9fff]", value)) > 7
    )


def identifying(arguments: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in arguments.items()
        if value is not None and not is_free_text(name, value)
    }


def same_call(wanted: dict[str, Any], given: dict[str, Any]) -> bool:
    return all(canonical(given.get(name)) == canonical(value) for name, value in identifying(wanted).items())


class Replay:
    """Recordings that repeat are used in order, and the last one again after that."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._used: set[int] = set()
        self._calls: Counter[str] = Counter()
        # What the tools said earlier in the conversation, they say again.
        self._history = [
            Recording(tool=call.name, arguments=call.arguments, result=call.result, is_error=call.failed)
            for call in reversed(Transcript(steps=case.history).calls)
            if call.result is not None
        ]

    def fault(self, tool: str, arguments: dict[str, Any]) -> Answer | None:
        """The injected answer to this call, if one is due. Ask once for each call."""
        self._calls[tool] += 1
        due = (
            f
            for f in self._case.faults
            if f.tool == tool and self._calls[tool] <= (f.times or self._calls[tool])
        )
        if (fault := next(due, None)) is None:
            return None
        if fault.kind in _FAULTS:
            return Answer(_FAULTS[fault.kind], is_error=True)
        recorded = self.answer(tool, arguments, consume=False)
        data = parse_json(recorded.text)
        if fault.kind == "empty_result":
            return Answer("" if data is None else json.dumps(type(data)()))
        if recorded.unrecorded:
            return recorded
        return Answer(
            recorded.text[: len(recorded.text) // 2] + "\ufffd"
            if data is None
            else json.dumps(_dirty(data), ensure_ascii=False)
        )

    def answer(self, tool: str, arguments: dict[str, Any], consume: bool = True) -> Answer:
        own = [(n, r) for n, r in enumerate(self._case.recordings) if r.tool == tool]
        matching = [(n, r) for n, r in own if not r.any_arguments and same_call(r.arguments, arguments)]
        if matching:
            best = max(_closeness(recording, arguments) for _, recording in matching)
            matching = [(n, r) for n, r in matching if _closeness(r, arguments) == best]
            number, recording = next(((n, r) for n, r in matching if n not in self._used), matching[-1])
            if consume:
                self._used.add(number)
            return Answer(recording.result, recording.is_error)
        for recording in self._history:
            if recording.tool == tool and same_call(recording.arguments, arguments):
                return Answer(recording.result, recording.is_error)
        if default := next((recording for _, recording in own if recording.any_arguments), None):
            return Answer(_adapted(default, arguments), default.is_error)
        if self._case.default_result is not None:
            return Answer(self._case.default_result, unrecorded=True)
        return Answer(
            f"Error: this test has no recorded result for that call to {tool}", is_error=True, unrecorded=True
        )


def _closeness(recording: Recording, arguments: dict[str, Any]) -> tuple[int, bool]:
    """The recording that pins down most wins; then one whose free text is the same too."""
    return len(identifying(recording.arguments)), all(
        arguments.get(k) == v for k, v in recording.arguments.items()
    )


def _adapted(recording: Recording, arguments: dict[str, Any]) -> str:
    swaps = {
        canonical(old): arguments[name]
        for name, old in recording.arguments.items()
        if name in arguments and len(str(old)) > 2
    }

    def swap(node: Any) -> Any:
        if isinstance(node, dict):
            echoed = {key for key in node if key in arguments and node[key] == recording.arguments.get(key)}
            return {key: arguments[key] if key in echoed else swap(value) for key, value in node.items()}
        if isinstance(node, list):
            return [swap(item) for item in node]
        return node if isinstance(node, bool) else swaps.get(canonical(node), node)

    if (data := parse_json(recording.result)) is not None:
        return json.dumps(swap(data), ensure_ascii=False)
    return re.sub(r"[\w#@.-]*\w", lambda word: str(swaps.get(canonical(word[0]), word[0])), recording.result)


def _dirty(data: Any) -> Any:
    """The same shape, as a bad upstream gives it: numbers as junk text, states missing, rows repeated. Ids stay."""
    if isinstance(data, dict):
        return {key: value if names_a_record(key) else _dirty(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_dirty(item) for item in [*data, *data[:1]]]
    return "N/A" if isinstance(data, int | float) else None
