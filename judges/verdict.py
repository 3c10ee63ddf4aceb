"""What scoring one transcript yields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from judges.meaning.questions import Question

Verdict = Literal["pass", "fail", "not_applicable", "error"]


@dataclass(frozen=True, slots=True)
class Breach:
    """One place where a rule was broken. `related` holds the earlier steps that make it a breach."""

    step: int | None
    reason: str
    related: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    verdict: Verdict
    reason: str = ""
    breaches: tuple[Breach, ...] = ()
    upheld: tuple[int, ...] = ()
    """The steps at which the rule was put to the test and kept."""
    quote: str = ""
    by_judge: bool = False
    questions: tuple[Question, ...] = ()
    """On an error: what code could not tell. With their answers, the rule may come to a verdict."""
    readings: tuple[str, ...] = ()
    """The answers of a model that the verdict rests on, each as a sentence."""
    unread: tuple[Breach, ...] = ()
    """Calls to the rule's tool that it could not read, each with the cause. They make the verdict `error`,
    unless another call broke the rule or the rule skips them (`if_unseen: skip`)."""

    @property
    def step(self) -> int | None:
        return self.breaches[0].step if self.breaches else None


@lru_cache(maxsize=1024)
def passed(*steps: int) -> Result:
    return Result("pass", upheld=steps)


def failed(step: int | None, reason: str, *related: int) -> Result:
    return Result("fail", reason, (Breach(step, reason, related),))


def errored(reason: str, questions: Sequence[Question] = ()) -> Result:
    return Result("error", reason, questions=tuple(questions))


@lru_cache(maxsize=1024)
def not_applicable(reason: str) -> Result:
    return Result("not_applicable", reason)


def tally(breaches: Sequence[Breach], upheld: Sequence[int] = (), otherwise: str = "") -> Result:
    """The result of a rule that is tested at many steps; `otherwise` says why it was never tested."""
    if breaches:
        return Result("fail", breaches[0].reason, tuple(breaches), tuple(upheld))
    return passed(*upheld) if upheld else not_applicable(otherwise)


def every(results: Iterable[Result]) -> Result:
    """All must hold. A sure failure outranks an error, and an error outranks any pass."""
    found = list(results)
    worst = _worst(found)
    if not any(result.unread or result.readings for result in found):
        return worst
    unread = tuple(dict.fromkeys(call for result in found for call in result.unread))
    alike = (result for result in found if result.verdict == worst.verdict)
    readings = tuple(dict.fromkeys(reading for result in alike for reading in result.readings))
    reason = "; ".join(filter(None, [worst.reason, *(r for r in readings if r not in worst.reason)]))
    return replace(worst, unread=unread, readings=readings, reason=reason)


def _worst(found: list[Result]) -> Result:
    breaches = sorted((b for result in found for b in result.breaches), key=lambda b: b.step or 0)
    upheld = sorted({step for result in found for step in result.upheld})
    if breaches:
        return tally(breaches, upheld)
    if error := next((result for result in found if result.verdict == "error"), None):
        return replace(error, questions=tuple(q for result in found for q in result.questions))
    if any(result.verdict == "pass" for result in found):
        return passed(*upheld)
    return found[0] if found else not_applicable("there is nothing to check")
