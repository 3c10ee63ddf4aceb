"""Rates and spreads, each with what is needed to judge it."""

import math
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

Z = 1.959964


class Rate(BaseModel):
    rate: float | None
    count: int
    of: int
    interval: tuple[int | float, int | float]

    @property
    def is_plain(self) -> bool:
        """It is `count` over `of`, which a mean over groups of unlike size need not be."""
        return math.isclose((self.rate or 0) * self.of, self.count)


class Spread(BaseModel):
    p50: int | float | None
    p95: int | float | None
    per_success: float | None
    known: int
    of: int


def wilson(rate: float, of: int) -> tuple[float, float]:
    """The 95% Wilson interval."""
    if not of:
        return 0.0, 1.0
    middle = (rate + Z**2 / (2 * of)) / (1 + Z**2 / of)
    half = Z * math.sqrt(rate * (1 - rate) / of + Z**2 / (4 * of**2)) / (1 + Z**2 / of)
    return round(max(0, middle - half), 4), round(min(1, middle + half), 4)


def student(freedom: int) -> float:
    """How many standard errors a 95% interval reaches to each side, by Student's t with these degrees of freedom."""
    # With t = √freedom · tan(angle), the chance of less than |t| is a finite series, which rises with the angle.
    low, high = 0.0, math.pi / 2
    while high - low > 1e-12:
        angle = (low + high) / 2
        odd, cos = freedom % 2, math.cos(angle)
        series, term = 0.0, math.sin(angle) * cos**odd
        for k in range(2 + odd, freedom + 1, 2):
            series, term = series + term, term * cos**2 * (k - 1) / k
        within = (angle + series) * 2 / math.pi if odd else series
        low, high = (angle, high) if within < 0.95 else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def at_most(passes: int, trials: int, a: float, b: float) -> float:
    """The chance of this many passes or fewer, where the pass rate is itself drawn from Beta(a, b)."""

    def log_beta(x: float, y: float) -> float:
        return math.lgamma(x) + math.lgamma(y) - math.lgamma(x + y)

    return sum(
        math.exp(_log_ways(trials, k) + log_beta(k + a, trials - k + b) - log_beta(a, b))
        for k in range(passes + 1)
    )


def fisher_less(passes: int, trials: int, other_passes: int, other_trials: int) -> float:
    """Fisher's exact test, one-sided: the chance that the first group has so few of the passes, if rates are equal."""
    both = passes + other_passes
    every = _log_ways(trials + other_trials, both)
    return sum(
        math.exp(_log_ways(trials, k) + _log_ways(other_trials, both - k) - every)
        for k in range(max(0, both - other_trials), passes + 1)
    )


def _log_ways(of: int, chosen: int) -> float:
    return math.lgamma(of + 1) - math.lgamma(chosen + 1) - math.lgamma(of - chosen + 1)


def rate_of(groups: Iterable[Sequence[bool]]) -> Rate:
    """A rate with its count and interval. A group holds the repeats of one task, and counts as one observation."""
    found = [group for group in groups if group]
    rate = sum(sum(group) / len(group) for group in found) / len(found) if found else None
    count, of = sum(map(sum, found)), sum(map(len, found))
    return Rate(rate=rate, count=count, of=of, interval=wilson(rate or 0, len(found)))


def pass_k(groups: Iterable[Sequence[bool]]) -> dict[int, float]:
    """For each k, the chance that k tries of one task all succeed, averaged over the tasks."""
    found = [group for group in groups if group]
    return {
        k: sum(math.comb(sum(group), k) / math.comb(len(group), k) for group in found) / len(found)
        for k in range(1, min(map(len, found), default=0) + 1)
    }


def spread(values: Sequence[float | None], successes: int) -> Spread:
    """Nearest-rank percentiles of the known values. The figure per success needs all of them to be known."""
    known = sorted(value for value in values if value is not None)
    p50, p95 = (known[math.ceil(len(known) * p / 100) - 1] if known else None for p in (50, 95))
    each = sum(known) / successes if successes and len(known) == len(values) else None
    return Spread(p50=p50, p95=p95, per_success=each, known=len(known), of=len(values))


def corrected(
    flagged: tuple[int, int], caught: tuple[int, int], spared: tuple[int, int]
) -> tuple[float, float, float] | None:
    """The true rate behind a fallible judge's, and its 95% interval. None if the judge does no better than chance.

    Each pair is a count and its total: runs that it failed, real failures that it caught, good runs that it spared.
    The rate is Rogan and Gladen's (1978). The interval is Lang and Reiczigel's (2014), which allows for all three
    being samples.
    """
    if not (flagged[1] and caught[1] and spared[1]):
        return None
    seen, hit, spare = (count / of for count, of in (flagged, caught, spared))
    smoothed = [
        ((count + extra) / (of + 2 * extra), of + 2 * extra)
        for (count, of), extra in ((flagged, Z**2 / 2), (caught, 1), (spared, 1))
    ]
    (p, vp), (a, va), (b, vb) = ((share, share * (1 - share) / of) for share, of in smoothed)
    if min(hit + spare, a + b) <= 1:
        return None
    rate, middle = (seen + spare - 1) / (hit + spare - 1), (p + b - 1) / (a + b - 1)
    half = Z * math.sqrt(vp + middle**2 * va + (1 - middle) ** 2 * vb) / (a + b - 1)
    middle += 2 * Z**2 * (middle * va - (1 - middle) * vb)
    rate, low, high = (round(min(1, max(0, x)), 4) for x in (rate, middle - half, middle + half))
    return rate, min(low, rate), max(high, rate)
