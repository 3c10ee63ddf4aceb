"""Turns that share a session, as one conversation without their repeated history."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from judges.checks.turns import Opening
from judges.transcript import Step, Transcript, Usage
from loop.traces.formats.fields import total
from loop.traces.model import Trace
from loop.traces.repeats import shared_start


@dataclass(frozen=True, slots=True)
class Places:
    """Where the steps of a conversation came from."""

    starts: list[int]
    """For each turn, the conversation's number for its first new step."""
    turns: list[tuple[str, int]]
    """For each turn, its trace id and its own number for that step."""

    def of(self, step: int) -> tuple[str, int]:
        turn = max(0, bisect_right(self.starts, step) - 1)
        trace_id, first = self.turns[turn]
        return trace_id, first + step - self.starts[turn]


def join(turns: Sequence[Trace], scored: Collection[str] | None = None) -> tuple[Trace, Places]:
    """The turns, given in order, under the id of the first one in `scored`. Those before it are history."""
    steps: list[Step] = []
    places = Places([], [])
    lead = next(turn for turn in turns if scored is None or turn.trace_id in scored)
    scored_from = 1
    said: list[tuple[Any, ...]] = []
    instructions: set[str] = set()
    for turn in turns:
        own = turn.transcript
        skipped = _repeated(turn, said, instructions) if steps else 0
        if turn is lead:
            scored_from = len(steps) + max(1, own.scored_from - skipped)
        places.starts.append(len(steps) + 1)
        places.turns.append((turn.trace_id, skipped + 1))
        new = own.steps[skipped:]
        steps += [Opening(**dict(new[0])), *new[1:]] if steps and new else new
        said += [_gist(step) for step in new if step.role != "system"]
        instructions |= {step.text for step in own.steps if step.role == "system"}
    parts = [turn.transcript for turn in turns]
    files = {name: text for part in parts for name, text in (part.files or {}).items()}
    transcript = Transcript(
        steps=steps,
        tools=list({tool.get("name"): tool for part in parts for tool in part.tools or ()}.values()) or None,
        files=files if any(part.files is not None for part in parts) else None,
        state=next((part.state for part in reversed(parts) if part.state is not None), None),
        usage=Usage(**{name: total(getattr(p.usage, name) for p in parts) for name in Usage.model_fields}),
        scored_from=scored_from,
    )
    outcome = next((turn.outcome for turn in reversed(turns) if turn.outcome is not None), None)
    return lead.changed(transcript=transcript, outcome=outcome, spans=[]), places


def _repeated(turn: Trace, said: list[tuple[Any, ...]], instructions: set[str]) -> int:
    """How many of the turn's first steps the conversation already has."""
    steps = turn.transcript.steps
    known = turn.transcript.scored_from - 1
    if not turn.spans and not known:  # a chat log does not mark its history
        numbers = [number for number, step in enumerate(steps, 1) if step.role != "system"]
        again = [_gist(steps[number - 1]) for number in numbers]
        count = _overlap(said, again)
        if any(role == "assistant" for role, *_ in again[:count]) or 0 < count == len(said):
            known = numbers[count - 1]
    while known < len(steps) and steps[known].role == "system" and steps[known].text in instructions:
        known += 1
    return known


def _gist(step: Step) -> tuple[Any, ...]:
    return step.role, step.text.strip(), *(call.name for call in step.calls)


def _overlap(said: list[tuple[Any, ...]], again: list[tuple[Any, ...]]) -> int:
    """The longest start of `again` that is the start of `said`, or its end."""
    shared = shared_start(again, said)
    for count in range(min(len(said), len(again)), shared, -1):
        if said[-count] == again[0] and said[-count:] == again[:count]:
            return count
    return shared
