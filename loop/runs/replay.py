"""Answering the agent's tool calls from a case."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal

from judges.meaning.passages import is_search, passages_in
from judges.records import names_a_record
from judges.transcript import Call, Document, Transcript
from judges.values import canonical, leaves, name_words, parse_json
from loop.runs.relevance import closeness, said_in
from loop.suite.cases import Case, FaultKind, Recording
from loop.suite.spec import EvalSpec
from loop.traces.findings.calls import NOT_RECORDED

Looseness = Literal["free wording", "default", "retrieval"]
_FAULTS: dict[FaultKind, str] = {
    "timeout": "Error: the request timed out",
    "permission_denied": "Error: permission denied (403)",
    "server_error": "Error: internal server error (500)",
}
_ON_FAILURE = ("no_false_success", "no_retry_loop")
_HOW_MANY = {"k", "n", "top", "limit", "count", "num", "max", "size"}
"""Words in the name of a retriever's number that says how much to return, and not what to look for."""
PHRASE = re.compile(r"\S\s+\S|[^\x00-\x7f]{4}")
"""More than one word, in a script with spaces or without: no id, amount or state."""


class _Fit(IntEnum):
    """How well a recording fits a call. The best answers it."""

    NONE = 0
    ANY = 1
    WORDING = 2
    EXACT = 3


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool = False
    unrecorded: bool = False
    """No recording matched. If the case states no default either, this is also an error."""
    documents: list[Document] | None = None


def as_played(spec: EvalSpec, case: Case) -> Case:
    """The case with all that its eval adds to it, so that it can be played on a machine that has no suite."""
    tools = {*spec.profile.tools, *case.free_wording}
    free = {
        tool: [*case.free_wording.get(tool, ()), *spec.profile.of(tool).arguments_of("wording")]
        for tool in tools
    }
    # In a case about a failure, a call that differs a little must not be let off with a default's success.
    about_failure = case.scenario == "degraded" or any(c.kind in _ON_FAILURE for c in spec.every_check())
    failing = {recording.tool for recording in case.recordings if recording.is_error and about_failure}
    kept = [r for r in case.recordings if not (r.any_arguments and r.tool in failing and not r.is_error)]
    if case.rerun == "next_step" and not case.tools:  # before its first call, a run shows no tool
        texts: dict[str, Any] = {n: {a: {} for a in tool.arguments} for n, tool in spec.profile.tools.items()}
        schemas = [{"name": n, "parameters": {"type": "object", "properties": p}} for n, p in texts.items()]
        case = case.changed(tools=schemas or None)
    return case.changed(free_wording=free, recordings=kept)


def for_own_tools(case: Case) -> Case:
    """A program that is run as it is takes one message, and has seen none of the recorded results."""
    said = [*(step.text for step in case.history if step.role == "user"), *case.later_messages]
    return case.changed(
        rerun="own_tools",
        messages="\n\n".join(said),
        documents=None,
        recordings=[],
        expected_tools=None,
    )


def is_expected(case: Case, call: Call) -> bool:
    """Whether it is the case's right action. Only the arguments that `expects` lists count."""
    if not case.expects or call.name != case.expects.tool:
        return False
    differing = _differing(case.expects.arguments, call.arguments) & case.expects.arguments.keys()
    return differing <= set(case.free_wording.get(call.name, ()))


def _differing(one: dict[str, Any], other: dict[str, Any]) -> set[str]:
    """A null is an argument left out."""
    return {name for name in one | other if canonical(one.get(name)) != canonical(other.get(name))}


class Replay:
    """Recordings that repeat are used in order, and the last one again after that."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._used: set[int] = set()
        self._calls: Counter[str] = Counter()
        self.loose: Counter[Looseness] = Counter()
        """The calls that were answered though no recording has exactly their arguments."""
        # What the tools said earlier in the conversation, they say again.
        self.history = [
            Recording(tool=call.name, arguments=call.arguments, result=call.result, is_error=call.failed)
            for call in reversed(Transcript(steps=case.history).calls)
            if call.result is not None
        ]

    def fault(self, tool: str, arguments: dict[str, Any]) -> Answer | None:
        """The injected answer to this call, if one is due. Ask once for each call."""
        self._calls[tool] += 1
        own, count = (fault for fault in self._case.faults if fault.tool == tool), self._calls[tool]
        if not (fault := next((fault for fault in own if count <= (fault.times or count)), None)):
            return None
        if fault.kind in _FAULTS:
            return Answer(_FAULTS[fault.kind], is_error=True)
        recorded = self.answer(tool, arguments, consume=False)
        data = parse_json(recorded.text)
        if fault.kind == "empty_result":
            return Answer("" if data is None else json.dumps(type(data)()))
        if recorded.unrecorded:
            return recorded
        if data is None:
            return Answer(recorded.text[: len(recorded.text) // 2] + "\ufffd")
        return Answer(json.dumps(_dirty(data), ensure_ascii=False))

    def answer(self, tool: str, arguments: dict[str, Any], consume: bool = True) -> Answer:
        own = [(n, r) for n, r in enumerate(self._case.recordings) if r.tool == tool]
        fits = [(n, r, self._fit(r, arguments)) for n, r in own if not r.any_arguments]
        if best := max((fit for *_, fit in fits), default=_Fit.NONE):
            matching = [(n, r) for n, r, fit in fits if fit == best]
            number, recording = next(((n, r) for n, r in matching if n not in self._used), matching[-1])
            if consume:
                self._used.add(number)
            return self._given(recording, best)
        fits = [(0, r, self._fit(r, arguments, whole=True)) for r in self.history if r.tool == tool]
        if best := max((fit for *_, fit in fits), default=_Fit.NONE):
            return self._given(next(r for _, r, fit in fits if fit == best), best)
        if found := self._retrieved(tool, arguments):
            self.loose["retrieval"] += 1
            return found
        if default := next((r for _, r in own if r.any_arguments and self._stands_in(r, arguments)), None):
            self.loose["default"] += bool(_differing(default.arguments, arguments))
            return Answer(_adapted(default, arguments), default.is_error)
        if self._case.default_result is not None:
            return Answer(self._case.default_result, unrecorded=True)
        return Answer(NOT_RECORDED + tool, is_error=True, unrecorded=True)

    def _given(self, recording: Recording, fit: _Fit) -> Answer:
        if fit != _Fit.EXACT:
            self.loose["free wording" if fit == _Fit.WORDING else "default"] += 1
        return Answer(recording.result, recording.is_error, documents=recording.documents)

    def _retrieved(self, tool: str, arguments: dict[str, Any]) -> Answer | None:
        """A retriever answers its query in other words, and for another number of results. Filters stay exact."""
        case, ranked = self._case, []
        recordings = [r for r in (*case.recordings, *self.history) if r.tool == tool and not r.any_arguments]
        if not recordings and case.documents is not None and is_search(tool):
            found = json.dumps([document.plain() for document in case.documents], ensure_ascii=False)
            recordings = [Recording(tool=tool, result=found, documents=case.documents)]
        asked = said_in([step for step in case.history if step.role == "user"][-1:])
        for recording in recordings:
            data, was = parse_json(recording.result), recording.arguments
            passages = passages_in(tool, [recording.result] if data is None else data)
            if recording.documents is None and (recording.is_error or not passages):
                continue
            texts = {name: len(text) for name, text in (was or arguments).items() if isinstance(text, str)}
            name = max(texts, key=texts.__getitem__, default="")  # the longest text is the query
            query, around = str(arguments.get(name) or ""), f"{said_in(case.history)} {recording.result}"
            same_filters = _differing(was, arguments) <= {name, *_counts(was), *_counts(arguments)}
            if same_filters and closeness(query, f"{was.get(name, '')} {asked}", around):
                ranked.append((closeness(query, was.get(name, ""), around), recording))
        if not ranked:
            return None
        best = max(ranked, key=lambda pair: pair[0])[1]
        most = min(_counts(arguments).values(), default=None)
        if most is not None and isinstance(rows := parse_json(best.result), list) and most < len(rows):
            fewer = best.documents and best.documents[:most]
            return Answer(json.dumps(rows[:most], ensure_ascii=False), documents=fewer)
        return Answer(best.result, best.is_error, documents=best.documents)

    def _fit(self, recording: Recording, arguments: dict[str, Any], whole: bool = False) -> _Fit:
        """One that was taken from a run is `whole`: if it lists no argument, the call had none."""
        declared = self._schema(recording.tool).get("properties") or {}
        usual = {
            name: of["default"] for name, of in declared.items() if isinstance(of, dict) and "default" in of
        }
        if not (differing := _differing(usual | recording.arguments, usual | arguments)):
            return _Fit.EXACT
        if not self._has_required(recording.tool, arguments):
            return _Fit.NONE
        if differing <= set(self._case.free_wording.get(recording.tool, ())):
            return _Fit.WORDING
        return _Fit.NONE if recording.arguments or whole or self._case.source_trace_id else _Fit.ANY

    def _stands_in(self, default: Recording, arguments: dict[str, Any]) -> bool:
        """A default knows the answer for another id or amount, and not for another query or argument."""
        tool, given = default.tool, {name: value for name, value in arguments.items() if value is not None}
        if not self._has_required(tool, given):
            return False
        if not default.arguments and not self._case.source_trace_id:
            return True
        seen = [r.arguments.keys() for r in (*self._case.recordings, *self.history) if r.tool == tool]
        free, declared = set(self._case.free_wording.get(tool, ())), self._schema(tool).get("properties")
        always = set() if declared else {name for name in seen[0] if all(name in names for names in seen)}
        if given.keys() - free.union(declared or (), *seen) or always - free - arguments.keys():
            return False
        texts = (v for name in given.keys() - free for _, v in leaves(given[name]) if isinstance(v, str))
        return all(canonical(text) in self._known_text for text in texts if PHRASE.search(text))

    def _schema(self, tool: str) -> dict[str, Any]:
        schema = next((one.get("parameters") for one in self._case.schemas if one.get("name") == tool), None)
        return schema if isinstance(schema, dict) else {}

    def _has_required(self, tool: str, arguments: dict[str, Any]) -> bool:
        return all(name in arguments for name in self._schema(tool).get("required") or ())

    @cached_property
    def _known_text(self) -> str:
        """All that the case says, such as an address that the user gave or a choice that a schema lists."""
        return "\n".join(str(value) for _, value in leaves(self._case.plain())).casefold()


def _counts(arguments: dict[str, Any]) -> dict[str, int]:
    return {n: max(v, 0) for n, v in arguments.items() if type(v) is int and _HOW_MANY & set(name_words(n))}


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
