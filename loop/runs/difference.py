"""Whether B differs from A. The task is the unit: its repeats are not independent, so they are averaged first."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from loop.common.stats import student, wilson

POWER = 1.959964 + 0.841621
"""Standard errors that a difference must span to be shown at the 5% level four times in five."""
WORTH_SHOWING = 0.05
FEWEST_MOVED = 6
"""Fewer tasks than this can all move one way by chance, more often than one time in twenty."""


@dataclass(frozen=True)
class Difference:
    a: float
    b: float
    interval: tuple[float, float] | None
    """95%. None where there is too little to say anything."""
    tasks: int
    paired: bool
    deviation: float

    @property
    def difference(self) -> float:
        return self.b - self.a

    @property
    def shown(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)

    def tasks_to_settle(self) -> int:
        """How many tasks would show the difference seen, or one of five points if less was seen."""
        needed = (POWER * self.deviation / max(abs(self.difference), WORTH_SHOWING)) ** 2
        fewest = FEWEST_MOVED if self.difference else math.ceil(3 / WORTH_SHOWING)  # the rule of three
        return max(math.ceil(needed), self.tasks + 1, fewest)


def difference(
    a: Mapping[str, Sequence[float]], b: Mapping[str, Sequence[float]], is_rate: bool = False
) -> Difference | None:
    """Paired over the tasks that both have; if they share none, as two independent groups."""
    first, second = ({task: fmean(values) for task, values in side.items() if values} for side in (a, b))
    if not first or not second:
        return None
    if shared := sorted(first.keys() & second.keys()):
        return _paired([first[task] for task in shared], [second[task] for task in shared], is_rate)
    return _unpaired(list(first.values()), list(second.values()), is_rate)


def _paired(a: list[float], b: list[float], is_rate: bool) -> Difference:
    moves = [y - x for x, y in zip(a, b, strict=True)]
    tasks, mean = len(moves), fmean(moves)
    if tasks < 2:
        return Difference(a[0], b[0], (-1, 1) if is_rate else None, tasks, True, 0.5)
    deviation = math.sqrt(variance(moves))
    # The t interval has no width if every task moved alike. Yet this share of tasks may be unlike all those seen.
    unseen = 1 - 0.05 ** (1 / tasks)
    half = max(student(tasks - 1) * deviation / math.sqrt(tasks), unseen * abs(mean))
    low, high = mean - half, mean + half
    if sum(move != 0 for move in moves) < FEWEST_MOVED:
        low, high = min(low, mean - unseen * is_rate, 0), max(high, mean + unseen * is_rate, 0)
    interval = (max(low, -1), min(high, 1)) if is_rate else (low, high)
    return Difference(fmean(a), fmean(b), interval, tasks, True, deviation)


def _unpaired(a: list[float], b: list[float], is_rate: bool) -> Difference:
    x, y, tasks = fmean(a), fmean(b), min(len(a), len(b))
    if is_rate:  # Newcombe's interval
        (low_a, high_a), (low_b, high_b) = wilson(x, len(a)), wilson(y, len(b))
        interval = y - x - math.hypot(y - low_b, high_a - x), y - x + math.hypot(high_b - y, x - low_a)
        return Difference(x, y, interval, tasks, False, math.sqrt(x * (1 - x) + y * (1 - y)))
    if tasks < 3:
        return Difference(x, y, None, tasks, False, 0)
    half = student(tasks - 1) * math.sqrt(variance(a) / len(a) + variance(b) / len(b))
    return Difference(x, y, (y - x - half, y - x + half), tasks, False, math.sqrt(variance(a) + variance(b)))
