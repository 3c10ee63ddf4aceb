"""Keeping the proofs in the store up to date."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from judges.checks import parse_check
from loop.progress import Progress, silent
from loop.proof.prove import Claim, prove
from loop.store import evals
from loop.store.tables import EvalRow
from loop.suite.spec import EvalSpec, parse_spec
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model


def spec_of(workspace: Workspace, row: EvalRow) -> EvalSpec:
    return parse_spec(
        row.spec, row.eval_id, (workspace.root / row.path).parent if row.path else workspace.root
    )


def claim_of(workspace: Workspace, row: EvalRow, spec: EvalSpec | None = None) -> Claim:
    """With `spec`, the claim that the row would make after that edit."""
    labels = {label.trace_id: label.verdict for label in evals.labels(workspace.store, row.eval_id)}
    return Claim(spec or spec_of(workspace, row), [parse_check(check) for check in row.mistake], labels)


def refresh(
    workspace: Workspace, rows: Sequence[EvalRow], model: "Model | None", progress: Progress = silent
) -> None:
    proofs = prove(workspace.store, [claim_of(workspace, row) for row in rows], model, progress)
    with workspace.store.writing() as session:
        for row, proof in zip(rows, proofs, strict=True):
            current = session.get(EvalRow, row.eval_id)
            if current and current.version == row.version:  # an edit made meanwhile has brought its own proof
                current.proof = row.proof = proof.model_dump()
