"""Trying an eval while the reviewer waits: by code alone, on a sample of the traces that is kept in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from loop.proof.model import UNTRIED, Proof
from loop.proof.prove import Prover
from loop.proof.stored import claim_of, proof_of, refresh, spec_of
from loop.store import Store, evals, proving, traces
from loop.store.tables import EvalRow
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace
from loop.workspace import Workspace

SIZE = 300
KNOWN_HITS = 40
"""Runs that the eval is known to fail join the sample: a rare mistake would otherwise not be in it."""


@dataclass(frozen=True)
class Sample:
    runs: dict[str, Trace]
    total: int


@dataclass(frozen=True)
class Shift:
    """A trace whose verdict an edit changes. `judge` stands for one that only the judge can give."""

    trace_id: str
    before: str
    after: str
    step: int | None
    reason: str
    disputed: bool
    """A reviewer has confirmed the verdict that it had before."""


@dataclass(frozen=True)
class Preview:
    shifts: list[Shift]
    tried: int
    total: int


@lru_cache(maxsize=1)
def _spread(store: Store, stamp: str) -> Sample:
    ids, total = proving.draw(store, SIZE)
    return Sample(traces.by_id(store, ids), total)


def sample(store: Store) -> Sample:
    """Up to `SIZE` traces drawn from the whole store, reruns aside."""
    return _spread(store, traces.stamp(store))


def sample_for(workspace: Workspace, row: EvalRow, spec: EvalSpec) -> Sample:
    """The sample, and the traces that the eval's notes, labels and proof name."""
    proof, drawn = proof_of(row), sample(workspace.store)
    named = [
        *(source.trace_id for source in spec.sources),
        spec.source_trace_id,
        *claim_of(workspace, row, spec).labels,
        *(known.trace_id for known in (*proof.passing, *proof.hits[:KNOWN_HITS])),
    ]
    more = traces.by_id(workspace.store, (name for name in named if name and name not in drawn.runs))
    return Sample(more | drawn.runs, drawn.total)


def quick_proof(workspace: Workspace, row: EvalRow, spec: EvalSpec) -> Proof:
    """It is provisional if traces were left out, or a judge is still to be asked."""
    tried = sample_for(workspace, row, spec)
    prover = Prover(claim_of(workspace, row, spec), workspace.store, set())
    for trace in tried.runs.values():
        if prover.offer(trace):
            prover.record(trace.trace_id, spec.score(trace.transcript))
    proof = prover.finish(None)
    to_judge = spec.uses_judge and bool(workspace.settings.model)
    if to_judge:
        proof.faults = [f"{UNTRIED} yet."]
    proof.provisional = to_judge or len(tried.runs) < tried.total
    return proof


def prove_again(workspace: Workspace, rows: Sequence[EvalRow]) -> None:
    """By code, after what these rest on has changed. A job would pay a judge, so it is left only what costs nothing."""
    waited_for = []
    for row in rows:
        spec = spec_of(workspace, row)
        if workspace.has_jobs and not (spec.uses_judge and workspace.settings.model):
            row.proof = quick_proof(workspace, row, spec).stored()
            evals.put_proofs(workspace.store, [row])
        else:
            waited_for.append(row)
    refresh(workspace, waited_for, None)


def preview(workspace: Workspace, row: EvalRow, before: EvalSpec, after: EvalSpec) -> Preview:
    """Those against a reviewer's answer come first, then failures gained or lost."""
    tried = sample_for(workspace, row, after)
    shifts, labels = [], claim_of(workspace, row, after).labels
    for trace_id, trace in tried.runs.items():
        old, new = before.by_code(trace.transcript), after.by_code(trace.transcript)
        verdicts = (old.verdict if old else "judge", new.verdict if new else "judge")
        if verdicts[0] != verdicts[1]:
            told = new if new and new.verdict in ("fail", "error") else old or new
            reason = ("Before: " * (told is old) + told.reason) if told and told.reason else ""
            disputed = labels.get(trace_id) == verdicts[0] and "fail" in verdicts and "judge" not in verdicts
            shifts.append(Shift(trace_id, *verdicts, told.step if told else None, reason, disputed))
    shifts.sort(key=lambda shift: (not shift.disputed, "fail" not in (shift.before, shift.after)))
    return Preview(shifts, len(tried.runs), tried.total)
