"""A person's verdict on a trace under an eval: `fail` is the same mistake, and `pass` a false alarm."""

from dataclasses import dataclass, replace

from judges.redaction import remove_secrets
from loop.proof import catalog
from loop.proof.catalog import Entry
from loop.proof.sample import quick_proof
from loop.review import decisions
from loop.review.recheck import case_changes
from loop.review.refit import refit
from loop.store import evals, traces
from loop.store.tables import EvalRow, Label
from loop.store.tables.evals import LabelVerdict
from loop.workspace import Workspace


@dataclass(frozen=True)
class Labelled:
    entry: Entry
    outcome: str
    fits: bool = True
    """False if neither the rule nor a small change of it keeps every label."""


def label(
    workspace: Workspace, entry: Entry, trace_id: str, verdict: LabelVerdict, who: str, reason: str = ""
) -> Labelled:
    """A rule that disagrees with its labels is refitted. That is an edit, which waits for approval."""
    traces.get(workspace.store, trace_id)
    catalog.adopt(workspace)
    reason = remove_secrets(reason, workspace.settings.secret_patterns)
    given = Label(eval_id=entry.eval_id, trace_id=trace_id, verdict=verdict, who=who, reason=reason)
    row = evals.put_label(workspace.store, given, entry.labels.get(trace_id))
    entry, kept = _relabelled(entry, row, trace_id), f"Labelled {trace_id} as a run that should {verdict}."
    # A refit would put a rejected eval back in the queue.
    fitted = entry.spec if entry.spec.uses_judge or row.status == "rejected" else refit(workspace, entry)
    if fitted is entry.spec:
        return Labelled(entry, kept)
    if fitted is None:
        advice = "No small change fits all your answers: edit the rule, or have a judge score it."
        return Labelled(entry, f"{kept} {advice}", fits=False)
    entry = decisions.edit(workspace, entry, fitted, who, "refitted")
    said = " ".join([*fitted.sentences(), case_changes(fitted, entry.spec)])
    return Labelled(entry, f"{kept} Refitted to your answers. {said}".strip())


def take_back(workspace: Workspace, entry: Entry, trace_id: str, who: str) -> Labelled:
    """What was made of the label stays: a refitted rule, or rates that have been measured."""
    catalog.adopt(workspace)
    entry = _relabelled(entry, evals.drop_label(workspace.store, entry.eval_id, trace_id, who), trace_id)
    measured = " Its rates stand until the judge is measured again." * bool(entry.spec.judge.rates)
    return Labelled(entry, f"Took back the label of {trace_id}.{measured}")


def _relabelled(entry: Entry, row: EvalRow, trace_id: str) -> Entry:
    workspace = entry.workspace
    entry = replace(entry, row=row, labels=evals.verdicts(workspace.store)[row.eval_id])
    proof, verdict = entry.proof, entry.labels.get(trace_id)
    if not entry.spec.uses_judge:
        proof = quick_proof(workspace, row, entry.spec)
    elif proof.relabel(trace_id, verdict):  # what the judge has said was paid for, and stays
        proof.provisional = bool(workspace.settings.model)
    proof.disputes = [hit for hit in proof.disputes if hit.trace_id != trace_id or hit.label == verdict]
    row.proof = proof.stored()
    evals.put_proofs(workspace.store, [row])
    return replace(entry)
