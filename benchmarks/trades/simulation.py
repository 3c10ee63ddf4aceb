"""Plays a trade's runs from a seed, places its notes, and writes its key."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, TypeVar

from .chat import Chat
from .dataset import NOT_THE_AGENT, Dataset, Json

T = TypeVar("T")

TRACES = 120
LATER = 400
INEXPRESSIBLE_SHARE = 0.03


@dataclass(frozen=True)
class Note:
    kind: str
    text: str
    at: Literal["step", "result", "reply"] | None = "step"  # the marked step, or what follows it
    variant: str | None = None


@dataclass(frozen=True)
class Trade:
    name: str
    seed: int
    play: Callable[[Random, set[str]], Chat]  # one run that makes exactly these mistakes
    shares: dict[str, float]  # kind of mistake -> share of runs
    inexpressible: str  # a kind that is noted, but that no rule could catch
    notes: Sequence[Note]
    rewarded: bool = False


def simulate(trade: Trade) -> Dataset:
    rng = Random(trade.seed)
    earlier = _play(trade, rng, range(TRACES))
    later = _play(trade, rng, range(TRACES, TRACES + LATER))
    dataset = Dataset(
        traces=[_log(trade, rng, run_id, chat) for run_id, chat in earlier.items()],
        later=[_log(trade, rng, run_id, chat) for run_id, chat in later.items()],
    )
    for note in rng.sample(trade.notes, len(trade.notes)):
        run_id, step = _place(note, earlier)
        dataset.add_note(run_id, step, note.kind, note.text)
        del earlier[run_id]
    for run_id, chat in later.items():
        mistakes = {mark.kind for mark in chat.marks} - {NOT_THE_AGENT}
        if repeated := sorted(mistakes - {trade.inexpressible}):
            dataset.recurrences[run_id] = repeated
        elif not mistakes:
            (dataset.other_errors if chat.had_tool_error else dataset.clean).append(run_id)
    return dataset


def _play(trade: Trade, rng: Random, numbers: range) -> dict[str, Chat]:
    """Deal each mistake to its share of the runs. Some runs get more than one."""
    flaws: dict[int, set[str]] = {number: set() for number in numbers}
    for kind, share in {**trade.shares, trade.inexpressible: INEXPRESSIBLE_SHARE}.items():
        for number in rng.sample(numbers, round(share * len(numbers))):
            flaws[number].add(kind)
    return {f"{trade.name}-{number + 1:03}": trade.play(rng, flaws[number]) for number in numbers}


def _log(trade: Trade, rng: Random, run_id: str, chat: Chat) -> Json:
    log: Json = {"id": run_id, "messages": chat.messages}
    if trade.rewarded:  # as in real benchmarks, some mistaken runs are rewarded and some good ones are not
        mistaken = any(mark.kind in trade.shares for mark in chat.marks)
        log["reward"] = float(rng.random() < (0.4 if mistaken else 0.95))
    return log


def _place(note: Note, runs: dict[str, Chat]) -> tuple[str, int | None]:
    for run_id, chat in runs.items():
        for mark in chat.marks:
            if mark.kind == note.kind and note.variant in (None, mark.variant):
                return run_id, _step(note, mark.step, chat.messages)
    raise LookupError(f"No run fits the note {note.text!r}")


def _step(note: Note, marked: int, messages: list[Json]) -> int | None:
    if note.at == "reply":
        following = enumerate(messages[marked:], marked + 1)
        return next(step for step, each in following if each["role"] == "assistant" and each["content"])
    return {"step": marked, "result": marked + 1, None: None}[note.at]


def choose_tasks(rng: Random, tasks: dict[T, tuple[str, ...]], flaws: set[str], count: int) -> list[T]:
    """The tasks in which the given mistakes are made, topped up with others to `count`, shuffled."""
    chosen = [task for task, kinds in tasks.items() if flaws.intersection(kinds)]
    others = [task for task in tasks if task not in chosen]
    chosen += rng.sample(others, max(0, count - len(chosen)))
    rng.shuffle(chosen)
    return chosen
