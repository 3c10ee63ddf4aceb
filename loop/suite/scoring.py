"""Scoring traces by evals, and what the verdicts mean for the gate."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from judges.rule import Rule
from judges.transcript import Transcript
from judges.verdict import Result
from loop.common.progress import Progress, silent
from loop.common.stats import corrected
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace

if TYPE_CHECKING:
    from judges.llm.gateway import Model

Key = TypeVar("Key")


def score_each(
    jobs: Iterable[tuple[Key, Rule, Transcript]], model: "Model | None"
) -> Iterator[tuple[Key, Result]]:
    """Results in the order of the jobs. Code runs here; models are asked concurrently, a bounded way ahead."""
    if model is None:
        yield from ((key, rule.score(transcript)) for key, rule, transcript in jobs)
        return
    workers = model.config.concurrency
    pending: deque[tuple[Key, Result | Future[Result]]] = deque()
    judging = 0
    pool = ThreadPoolExecutor(workers)
    try:
        for key, rule, transcript in jobs:
            if (result := rule.by_code(transcript)) and result.questions:
                result = None
            pending.append((key, result or pool.submit(rule.score, transcript, model)))
            judging += result is None
            while pending and (isinstance(pending[0][1], Result) or judging > 4 * workers):
                done, outcome = pending.popleft()
                judging -= isinstance(outcome, Future)
                yield done, outcome.result() if isinstance(outcome, Future) else outcome
        for key, outcome in pending:
            yield key, outcome.result() if isinstance(outcome, Future) else outcome
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True, slots=True)
class Scored:
    eval_id: str
    trace_id: str
    result: Result
    gates: bool
    """False for the verdict of a judge that has neither met the bar nor its approver's word."""

    def plain(self) -> dict[str, Any]:
        result = self.result
        fields = {
            "eval_id": self.eval_id,
            "trace_id": self.trace_id,
            "verdict": result.verdict,
            "step": result.step,
        }
        asked = [
            {"id": q.id, "whether": q.statement, "step": q.step, "text": q.text} for q in result.questions
        ]
        said = {"reason": result.reason, "quote": result.quote, "gates": self.gates}
        return {**fields, **said, "questions": asked, "readings": list(result.readings)}


def score_traces(
    specs: Sequence[EvalSpec], traces: Iterable[Trace], model: "Model | None", progress: Progress = silent
) -> list[Scored]:
    trusted = {spec.eval_id: spec.judge_gates(model.judge.name if model else None) for spec in specs}
    jobs = (((spec.eval_id, trace.trace_id), spec, trace.transcript) for trace in traces for spec in specs)
    if model:
        model.judge.rereads = sum(spec.uses_judge for spec in specs) > 1
    scored = []
    for (eval_id, trace_id), result in score_each(jobs, model):
        scored.append(Scored(eval_id, trace_id, result, trusted[eval_id] or not result.by_judge))
        if result.by_judge or len(scored) % 1000 == 0:
            progress(f"Scoring: {len(scored) // len(specs):,} traces")
    return scored


@dataclass(frozen=True)
class FailureRate:
    """Among the runs that a judge read, allowing for the mistakes that it is known to make."""

    eval_id: str
    failed: int
    of: int
    corrected: float
    interval: tuple[float, float]

    def __str__(self) -> str:
        return (
            f"The judge of {self.eval_id} failed {self.failed:,} of the {self.of:,} that it read. Corrected for its "
            f"own errors, {self.corrected:.0%} fail (95% interval {self.interval[0]:.0%} to {self.interval[1]:.0%})."
        )


def failure_rate(spec: EvalSpec, scored: Iterable[Scored], judge: str | None) -> FailureRate | None:
    if not (rates := spec.rates_for(judge)):
        return None
    read = [item.result.verdict for item in scored if item.eval_id == spec.eval_id and item.result.by_judge]
    flagged = read.count("fail"), len(read) - read.count("error")
    caught, spared = rates.true_positive, rates.true_negative
    found = corrected(flagged, (caught.right, caught.of), (spared.right, spared.of))
    return found and FailureRate(spec.eval_id, *flagged, found[0], found[1:])
