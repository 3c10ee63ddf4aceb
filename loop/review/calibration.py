"""Measuring a judge against people's labels, and teaching it from the disagreements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from judges.errors import InputError
from judges.redaction import StandIns
from judges.verdict import Result
from loop.common.progress import Progress, silent
from loop.common.stats import wilson
from loop.proof import catalog
from loop.proof.model import disputed
from loop.proof.stored import proof_of, refresh
from loop.review import decisions
from loop.store import evals, proving, traces
from loop.store.tables import Label
from loop.suite.scoring import failure_rate, score_each, score_traces
from loop.suite.spec import BAR, LABELS_OF_EACH_KIND, Example, Examples, Rate, Rates, Trust
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model

ESTIMATED_FROM = 100
"""Runs that the app has a judge read for a failure rate: some ten points either way, for a bounded cost."""
MAX_LESSONS = 4
"""Disagreements beyond these stay regression examples, and are not put in the judge's prompt."""


@dataclass(frozen=True)
class Calibration:
    rates: Rates
    disagreements: list[tuple[Label, Result]]
    taught: int

    def summary(self) -> str:
        unusable = sum(result.verdict == "error" for _, result in self.disagreements)
        return (
            f"Failures caught: {self.rates.true_positive}. Good runs passed: {self.rates.true_negative}. "
            f"The judge {'meets' if self.rates.meets_bar else 'does not meet'} the bar of {BAR} on both, "
            f"from {LABELS_OF_EACH_KIND} labels of each kind."
        ) + f" Replies that could not be used, and count as misses: {unusable}." * bool(unusable)


def calibrate(
    entry: catalog.Entry, model: "Model | None", who: str, progress: Progress = silent, teach: bool = False
) -> Calibration:
    """Keeps the rates in the eval, unless it is a dry run, or `teach` changes the judge that they are about.

    Only labels that had no part in its prompt count, and only on runs that reach the judge. An unusable reply
    is a miss. A call that fails says nothing about the judge, so it ends the measuring and nothing is kept.
    """
    workspace, spec = entry.workspace, entry.spec
    if not spec.uses_judge:
        raise InputError(f"{spec.eval_id} is deterministic: it has no judge to calibrate")
    if model is None:
        raise InputError("calibration needs a model: set `model` in regrade.toml, or REGRADE_MODEL")
    used = {source.trace_id for source in spec.sources} | {spec.source_trace_id}
    labels = {
        label.trace_id: label
        for label in evals.labels(workspace.store, spec.eval_id)
        if not label.spent and label.trace_id not in used
    }
    runs = (
        trace for trace in traces.stream(workspace.store, labels) if spec.by_code(trace.transcript) is None
    )
    judged = []
    for label, result in score_each(((labels[run.trace_id], spec, run.transcript) for run in runs), model):
        if model.judge.outage:
            raise InputError(
                f"{spec.eval_id} was not measured, and its rates are as they were: {model.judge.outage}"
            )
        judged.append((label, result))
        progress(f"Judging labelled runs: {len(judged)} of {len(labels)}")
    if not judged:
        raise InputError(
            f"{spec.eval_id} has no unused labels; add some with `regrade evals label {spec.eval_id} TRACE pass|fail`"
        )
    disputes = {
        label.trace_id: hit
        for label, result in judged
        if (hit := disputed(label.trace_id, result, label.verdict))
    }
    wrong = [(label, result) for label, result in judged if label.trace_id in disputes]

    def rate(verdict: str) -> Rate:
        of = sum(label.verdict == verdict for label, _ in judged)
        right = of - sum(label.verdict == verdict for label, _ in wrong)
        return Rate(right=right, of=of, interval=wilson(right / (of or 1), of))

    rates = Rates(
        model=model.judge.name,
        prompt=spec.prompt_hash(),
        true_positive=rate("fail"),
        true_negative=rate("pass"),
    )
    taught = _teach(workspace, entry, wrong, who) if teach and not model.dry_run else 0
    if not taught and not model.dry_run:
        decisions.save_trust(workspace, entry, Trust(gates=spec.judge.gates, rates=rates), who)
        row = evals.get(workspace.store, spec.eval_id)
        refresh(workspace, [row], model, progress)  # the labels count against its proof too
        proof = proof_of(row)
        proof.disputes = list(({hit.trace_id: hit for hit in proof.disputes} | disputes).values())
        row.proof = proof.stored()
        evals.put_proofs(workspace.store, [row])
    return Calibration(rates, wrong, taught)


def estimate(entry: catalog.Entry, model: "Model | None", progress: Progress = silent) -> str:
    """From a draw of the store. The runs of a proof will not do: they were chosen for being like the noted ones."""
    store = entry.workspace.store
    scored = score_traces(
        [entry.spec], traces.stream(store, proving.draw(store, ESTIMATED_FROM)[0]), model, progress
    )
    if model and model.judge.outage:
        raise InputError(f"No rate was estimated: {model.judge.outage}")
    if not (found := failure_rate(entry.spec, scored, model.judge.name if model else None)):
        raise InputError(
            "No rate can be estimated: the judge read no run, or is not known to do better than chance."
        )
    return str(found)


def _teach(
    workspace: Workspace, entry: catalog.Entry, disagreements: Sequence[tuple[Label, Result]], who: str
) -> int:
    """Makes each disagreement an example of the eval, which then needs approval and fresh labels.

    Every label so far is spent, not only those taught: what is left of a batch once its misses are taken
    out would flatter any judge.
    """
    stated = {"pass": list(entry.spec.examples.passing), "fail": list(entry.spec.examples.failing)}
    room = MAX_LESSONS - len(entry.spec.lessons())
    misjudged = [label for label, result in disagreements if result.verdict != "error"]
    for number, label in enumerate(misjudged):
        run = traces.get(workspace.store, label.trace_id).transcript
        stand_ins = StandIns(run, label.reason)
        steps = [step for step in stand_ins.transcript(run).steps if step.role != "system"]
        lesson = stand_ins.text(label.reason) or f"A reviewer ruled that this run should {label.verdict}."
        stated[label.verdict].append(Example(steps=steps, lesson=lesson if number < room else None))
    if misjudged:
        spec = entry.spec.changed(examples=Examples.model_validate(stated), approval=None)
        edited = decisions.edit(workspace, entry, spec, who)
        evals.spend_labels(workspace.store, entry.eval_id)
        decisions.complete_proof(workspace, edited)
    return len(misjudged)
