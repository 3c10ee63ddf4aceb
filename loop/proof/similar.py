"""Trying a judge on the runs in which its situation is likeliest to come up."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from judges.transcript import Transcript
from judges.values import name_words
from judges.verdict import Result
from loop.common.progress import Progress
from loop.proof.model import Proof
from loop.store import Store, traces
from loop.suite.scoring import score_each
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model

JUDGED_RUNS = 4
"""A judge costs money, so beside its sources and the labelled runs it reads this many at a time."""
MET, ALL_FAILING, MOST_JUDGED = 3, 8, 24
"""It goes on until its situation has come up in `MET` runs, or in `ALL_FAILING` while none passes, or it has read
`MOST_JUDGED`. A run in which the situation never came up shows nothing."""
SEARCHED_RUNS, ENCODED, MOMENT = 2000, 300, 160
"""The encoder reads some tens of texts a second. So it is given the steps that share the most words with the noted
ones, out of the latest runs, and the first characters of each."""
NOTED_STEPS = 5
ONE_IN = 5
"""Of so many runs, at most one counts as worded alike: in a small store, all would otherwise."""


@dataclass(eq=False)
class Trial:
    """Of one judge. `proof` and `results` fill as its verdicts are recorded."""

    spec: EvalSpec
    proof: Proof
    results: dict[str, Result]
    judged: list[tuple[float, str]]
    """The similar runs that it has read, each with its likeness."""
    nearest: list[str]
    unread: list[str] = field(default_factory=list)
    """The new runs that reach the judge, and have neither a note nor a label."""

    @property
    def wants_more(self) -> bool:
        noted = [self.results.get(source.trace_id) for source in self.spec.sources]
        if self.judged and not all(result and result.verdict == "fail" for result in noted):
            return False  # the rubric has to change first
        if self.proof.passed:
            return self.proof.passed + self.proof.hit_count < MET
        return (
            min(self.proof.hit_count, len(self.judged)) < ALL_FAILING
        )  # a hybrid's checks have hits of their own

    def noted_moments(self, store: Store) -> list[str]:
        """For a note that names no step, the step that the judge blamed. For an eval with no notes, its rubric."""
        sources = self.spec.sources[:NOTED_STEPS]
        runs, found = traces.by_id(store, (source.trace_id for source in sources)), []
        for source in sources:
            if source.trace_id in runs:
                blamed = self.results[source.trace_id].step if source.trace_id in self.results else None
                found += list(_moments(runs[source.trace_id].transcript, source.step or blamed))[-1:]
        return found or [self.spec.rubric or ""]


def _moments(run: Transcript, until: int | None = None) -> Iterator[str]:
    """What the agent said or called at each of its steps, after what the user had last said."""
    asked = ""
    for number, step in enumerate(run.steps[:until], 1):
        if step.role == "user":
            asked = step.text[:MOMENT]
        elif step.role == "assistant" and number >= run.scored_from:
            called = (word for call in step.calls for word in name_words(call.name))
            yield " ".join([*called, asked, step.text[:MOMENT]])


@lru_cache(maxsize=20_000)  # the steps of a sample of runs, which a page asks about again and again
def _words(text: str) -> set[str]:
    return {part for word in name_words(text) for part in ([word] if word.isascii() else word)}


def _shared(text: str, wordings: list[set[str]]) -> float:
    own = _words(text)
    return max(len(own & other) / (len(own | other) or 1) for other in wordings)


def worded_alike(store: Store, spec: EvalSpec, runs: dict[str, Trace]) -> list[str]:
    """The runs whose steps share the most words with the noted ones. It needs neither a judge nor the encoder."""
    wordings = [_words(text) for text in Trial(spec, Proof(), {}, [], []).noted_moments(store)]

    def shared(name: str) -> float:
        return max((_shared(text, wordings) for text in _moments(runs[name].transcript)), default=0)

    return heapq.nlargest(min(MOST_JUDGED, len(runs) // ONE_IN), runs, key=shared) if spec.sources else []


def _ranked(workspace: Workspace, trial: Trial) -> list[tuple[float, str]]:
    from loop import likeness  # numpy

    noted = trial.noted_moments(workspace.store)
    wordings = [_words(text) for text in noted]
    runs = traces.stream(workspace.store, trial.unread[-SEARCHED_RUNS:])
    moments = heapq.nlargest(
        ENCODED,
        ((run.trace_id, text) for run in runs for text in _moments(run.transcript)),
        key=lambda moment: _shared(moment[1], wordings),
    )
    meaning = likeness.load(workspace, download=False)
    best = dict.fromkeys(trial.unread[-MOST_JUDGED:], 0.0)
    for (trace_id, _), cosines in zip(
        moments, meaning.between([text for _, text in moments], noted), strict=True
    ):
        best[trace_id] = max(best.get(trace_id, 0), round(float(cosines.max()), 4))
    return sorted(((cosine, trace_id) for trace_id, cosine in best.items()), reverse=True)


def judge_similar(
    workspace: Workspace, trials: Sequence[Trial], model: "Model", progress: Progress
) -> Iterator[tuple[Trial, str, Result]]:
    """Verdicts in rounds, each to be recorded before the next is drawn. A round with an error is a judge's last."""
    waiting = {}
    for trial in trials:
        if trial.unread and (trial.wants_more or not trial.nearest):
            progress(f"Looking for runs like those of {trial.spec.eval_id}")
            ranked = _ranked(workspace, trial)
            trial.nearest = trial.nearest or [trace_id for _, trace_id in ranked[: 2 * MOST_JUDGED]]
            # A run that arrives later has to be among the most alike so far, or the cost would have no end.
            best = heapq.nlargest(MOST_JUDGED, [*trial.judged, *ranked])
            waiting[trial] = iter([one for one in best if one not in trial.judged])
    while due := [
        (one, trial) for trial in waiting if trial.wants_more for one in islice(waiting[trial], JUDGED_RUNS)
    ]:
        runs = traces.by_id(workspace.store, (trace_id for (_, trace_id), _ in due))
        jobs = (((one, trial), trial.spec, runs[one[1]].transcript) for one, trial in due if one[1] in runs)
        for (one, trial), result in score_each(jobs, model):
            progress(f"Asking the judge about {one[1]}")
            trial.judged.append(one)
            if result.verdict == "error":
                waiting.pop(trial, None)
            yield trial, one[1], result
