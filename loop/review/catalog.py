"""Every eval in the workspace: the drafts in the store, and the files in the suites."""

import hashlib
from dataclasses import dataclass
from typing import Any

from judges.errors import InputError
from loop.proof.model import Proof
from loop.proof.stored import refresh, spec_of
from loop.store import evals
from loop.store.tables import EvalRow
from loop.suite.files import EvalFile, load_evals
from loop.suite.spec import EvalSpec
from loop.workspace import Workspace


@dataclass(frozen=True)
class Entry:
    row: EvalRow
    spec: EvalSpec
    proof: Proof
    status: str
    """`draft`, `approved`, `rejected`, or `missing` for an approved eval whose file is gone."""

    @property
    def eval_id(self) -> str:
        return self.row.eval_id

    def plain(self) -> dict[str, Any]:
        return {
            "eval_id": self.eval_id,
            "title": self.spec.name,
            "scoring_method": self.spec.scoring_method,
            "status": self.status,
            "feedback_ids": self.spec.feedback_ids,
            "proof": self.proof.model_dump(),
            "rule": self.spec.sentences(),
            "drafted_by": self.row.drafted_by,
            "path": self.row.path,
            "changed_since_approval": self.spec.changed_since_approval,
        }


def file_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def entries(workspace: Workspace) -> list[Entry]:
    """Proven drafts first. A file that is new or was edited by hand is picked up and proved, by code alone."""
    files = load_evals(workspace)
    if adopted := _adopt(workspace, files):
        refresh(workspace, adopted, None)
    on_disk = {file.spec.eval_id for file in files}
    found = []
    for row in evals.rows(workspace.store):
        status = "missing" if row.status == "approved" and row.eval_id not in on_disk else row.status
        found.append(Entry(row, spec_of(workspace, row), Proof.model_validate(row.proof), status))
    return sorted(
        found, key=lambda e: (e.status != "draft", not e.proof.proven, -len(e.spec.sources), e.eval_id)
    )


def entry(workspace: Workspace, eval_id: str) -> Entry:
    if found := next((entry for entry in entries(workspace) if entry.eval_id == eval_id), None):
        return found
    raise InputError(f"no eval has the id {eval_id!r}; `regrade evals list` shows them")


def _adopt(workspace: Workspace, files: list[EvalFile]) -> list[EvalRow]:
    known = {row.eval_id: (row.path, row.file_hash) for row in evals.rows(workspace.store)}
    seen = [
        (file.spec, file.path.relative_to(workspace.root).as_posix(), file_hash(file.path.read_bytes()))
        for file in files
    ]
    changed = [
        (spec, path, digest) for spec, path, digest in seen if known.get(spec.eval_id) != (path, digest)
    ]
    if not changed:
        return []
    rows = []
    with workspace.store.writing() as session:
        for spec, path, digest in changed:
            row = session.get(EvalRow, spec.eval_id) or EvalRow(
                eval_id=spec.eval_id, spec={}, drafted_by="person"
            )
            fields = {"spec": spec.plain(), "path": path, "file_hash": digest, "version": row.version + 1}
            session.add(row.sqlmodel_update({**fields, "status": "approved", "touched": True}))
            rows.append(row)
    return rows
