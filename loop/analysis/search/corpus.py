"""The traces that candidate checks are drawn from and tried on."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from judges.checks import CallCheck, Check
from judges.meaning import phrases
from judges.redaction import Crowd, StandIns
from judges.transcript import Call, Transcript
from judges.values import leaves, map_strings
from judges.verdict import Result
from loop.analysis.observation import Observation
from loop.analysis.search.literals import numbers_in
from loop.analysis.words import terms

T = TypeVar("T")
SHORT_PROMPT = 20
"""Sentences."""


@dataclass(frozen=True, slots=True)
class Use:
    """One call in one trace."""

    trace_id: str
    transcript: Transcript
    call: Call

    @property
    def key(self) -> tuple[str, int]:
        return self.trace_id, self.call.step


@dataclass
class Behaviour:
    """What a check does on the corpus. A place is a trace and a step."""

    results: dict[str, Result] = field(default_factory=dict)
    broken: set[tuple[str, int | None]] = field(default_factory=set)
    kept: int = 0


def key_of(check: Check) -> str:
    return json.dumps(check.plain(), sort_keys=True)


def error_gist(call: Call) -> str:
    """A failed call's message without the ids and amounts in it, so that like errors compare equal."""
    text = (call.result or "")[:300] if call.failed else ""
    return " ".join(re.sub(r"\S*\d\S*", " ", text).lower().split())


class Corpus:
    def __init__(self, transcripts: dict[str, Transcript], observations: Sequence[Observation]) -> None:
        self.transcripts = transcripts
        self.crowd = Crowd(transcripts.values())
        self.noted: set[tuple[str, int | None]] = {
            (seen.note.trace_id, step)
            for seen in observations
            for step in (seen.step, *(call.step for call in seen.calls))
        }
        self.uses: dict[str, list[Use]] = defaultdict(list)
        self.at: dict[tuple[str, int | None], list[Call]] = defaultdict(list)
        for trace_id, transcript in transcripts.items():
            for call in transcript.calls:
                self.uses[call.name].append(Use(trace_id, transcript, call))
                self.at[trace_id, call.step].append(call)
        self.tools = sorted(self.uses)
        self._spread = Counter(term for tool in self.tools for term in set(terms(tool)))
        self._memo: dict[Any, Any] = {}

    def once(self, key: Any, compute: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = compute()
        value: T = self._memo[key]
        return value

    def changes(self, tool: str) -> bool:
        """Whether it may change things, by the profile that the transcripts are under."""
        return all(use.call.tool.changes for use in self.uses.get(tool, [])[:1])

    def is_personal(self, trace_id: str, data: Any, words: Sequence[str] = ()) -> bool:
        """Whether it holds personal data of that run. No rule is about one person, and none may name one."""
        stand_ins = self.once(
            ("stand-ins", trace_id), lambda: StandIns(self.transcripts[trace_id], crowd=self.crowd)
        )
        # Cut out of a reply and in lower case, part of a name or an address no longer looks like one.
        replies = [text for _, text in self.transcripts[trace_id].replies]
        return bool(map_strings(data, stand_ins.known) != data) or any(
            word.lower() in text.lower() and word.lower() not in stand_ins.text(text).lower()
            for word in words
            for text in replies
        )

    def ordinary(self, tool: str) -> list[Use]:
        """The calls to a tool that neither failed nor drew a note. Some are still mistakes."""
        return self.once(
            ("ordinary", tool),
            lambda: [u for u in self.uses[tool] if not u.call.failed and u.key not in self.noted],
        )

    def values_of(self, field: str) -> Counter[Any]:
        """How often the tools showed each value in a field of this name."""

        def count() -> dict[str, Counter[Any]]:
            found: dict[str, Counter[Any]] = defaultdict(Counter)
            for run in self.transcripts.values():
                for path, value in (leaf for call in run.calls for leaf in leaves(call.data)):
                    found[path.rpartition(".")[2]][value] += 1
            return found

        return self.once("values", count)[field]

    def limits(self, seen: Observation, tool: str) -> dict[int | float, list[int | float]]:
        """The instructions' numbers, and the note's that no record in its run holds; each with what it quotes.

        "Only 52 were left" retells the run, and sets no limit for others.
        """
        calls = seen.transcript.calls if seen.transcript else []
        held = self.once(
            ("held", seen.note.trace_id),
            lambda: {value for call in calls if not call.failed for _, value in leaves(call.data)},
        )
        noted = numbers_in(seen.text)
        told = {n: [n] * (n in noted) for n in numbers_in(*self.guidance(tool))}
        return {n: [n] for n in noted if n not in held} | told

    def telling_terms(self, tool: str, beside: str = "") -> frozenset[str]:
        """The terms that tell a tool from most others, and from the one `beside` it."""
        own = set(terms(tool)) - set(terms(beside))
        return frozenset({term for term in own if self._spread[term] <= max(2, len(self.tools) / 3)} or own)

    def guidance(self, tool: str) -> list[str]:
        """The sentences of the agent's own instructions that speak of a tool."""

        def read() -> list[str]:
            sample = [use.transcript for use in self.uses[tool][:20]]
            prompts = {text for transcript in sample for _, text in transcript.said_by("system")[:1]}
            schemas = (schema for run in sample for schema in run.tools or () if schema.get("name") == tool)
            described = {str(schema.get("description", "")) for schema in schemas}
            wanted = self.telling_terms(tool)
            every = {line for prompt in prompts for line in phrases.sentences(prompt[:50_000])}
            # Short instructions may speak of a tool in other words than its name, or in another language.
            lines = {line for line in every if wanted & set(terms(line))}
            lines = lines or {line for line in every if len(every) <= SHORT_PROMPT or not line.isascii()}
            return sorted(lines | described)

        return self.once(("guidance", tool), read)

    def behaviour(self, check: Check, key: str = "") -> Behaviour:
        def run() -> Behaviour:
            tools = check.acts_on() if isinstance(check, CallCheck) and not check.selectors else []
            using = dict.fromkeys(use.trace_id for tool in tools for use in self.uses.get(tool, ()))
            found = Behaviour()
            for trace_id in using if tools else self.transcripts:
                result = found.results[trace_id] = check.score(self.transcripts[trace_id])
                found.broken.update((trace_id, breach.step) for breach in result.breaches)
                found.kept += len(result.upheld) or result.verdict == "pass"
            return found

        return self.once(key or key_of(check), run)
