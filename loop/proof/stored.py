"""Keeping the proofs in the store up to date."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from judges.checks import parse_check
from judges.digests import digest
from loop.common.progress import Progress, silent
from loop.proof.model import UNBEGUN, Proof
from loop.proof.prove import Claim, extend
from loop.store import evals, findings, matches, proving
from loop.store.tables import EvalRow
from loop.store.tables.evals import BY_CODE
from loop.suite import profiles
from loop.suite.spec import EvalSpec, parse_spec
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model


def spec_of(workspace: Workspace, row: EvalRow, written: dict[str, Any] | None = None) -> EvalSpec:
    """An approved eval has its suite's tool profile. A draft has the one that approving it would leave there."""
    path = workspace.root / row.path if row.path else None
    filed = path and row.status == "approved" and not written
    profile = profiles.beside(path) if path and filed else profiles.for_drafts(workspace, path)
    return parse_spec(written or row.spec, row.eval_id, path.parent if path else workspace.root).under(
        profile
    )


def claim_of(workspace: Workspace, row: EvalRow, spec: EvalSpec | None = None) -> Claim:
    """With `spec`, the claim that the row would make after that edit."""
    labels = {label.trace_id: label.verdict for label in evals.labels(workspace.store, row.eval_id)}
    alarms = dict.fromkeys(findings.false_alarms(workspace.store, row.eval_id), "pass")
    grounds = {m.standing for m in matches.load(workspace.store, row.feedback_ids) if [m.rule] == row.mistake}
    spec = spec or spec_of(workspace, row)
    reread = row.is_another_reading([check.plain() for check in spec.deterministic_assertions])
    return Claim(
        spec,
        [] if reread else [parse_check(check) for check in row.mistake],
        alarms | labels,
        inferred=grounds == {"said"} and row.drafted_by == BY_CODE,  # a model has vouched for a sample
    )


def proof_of(row: EvalRow) -> Proof:
    return Proof.model_validate(row.proof) if row.proof else Proof(faults=[UNBEGUN])


def refresh(
    workspace: Workspace,
    rows: Sequence[EvalRow],
    model: "Model | None",
    progress: Progress = silent,
    again: bool = False,
) -> None:
    """Stores what `carry_on` proves."""
    if proved := carry_on(workspace, rows, model, progress, again):
        evals.put_proofs(workspace.store, proved)


def carry_on(
    workspace: Workspace,
    rows: Sequence[EvalRow],
    model: "Model | None",
    progress: Progress = silent,
    again: bool = False,
) -> list[EvalRow]:
    """Carries each row's proof on over the new traces, in memory, and gives the rows that needed it.

    A proof starts over if its eval, tool profile, labels or a trace that it has seen have changed, or with `again`.
    """
    contents = proving.content_hashes(workspace.store) if rows else {}

    @cache
    def first(count: int) -> str:
        return digest([f"{trace_id} {content}" for trace_id, content in islice(contents.items(), count)], 16)

    stale: list[tuple[EvalRow, Claim, str]] = []
    for row in rows:
        claim, proof = claim_of(workspace, row), proof_of(row)
        judge = model.judge.name if model and claim.spec.uses_judge else None
        stated = [claim.spec.content_hash(), claim.spec.profile.plain(), row.spec.get("sources")]
        held_to = digest([*stated, row.mistake, claim.labels, claim.inferred, judge], 16)
        retry = again or proof.provisional or (judge and proof.errors)  # a judge's error may not happen twice
        if (
            (left := proof.basis)
            and not retry
            and (left.claim, left.traces) == (held_to, first(left.covered))
        ):
            if left.covered == len(contents):
                continue
            claim.earlier = proof
        stale.append((row, claim, held_to))
    if not stale:
        return []
    proofs = extend(workspace, list(contents), [claim for _, claim, _ in stale], model, progress)
    for (row, _, held_to), proof in zip(stale, proofs, strict=True):
        assert proof.basis
        proof.basis.claim, proof.basis.traces = held_to, first(len(contents))
        row.proof = proof.stored()
    return [row for row, _, _ in stale]
