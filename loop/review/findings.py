"""A person's ruling on a finding."""

from typing import Literal

from judges.errors import InputError
from judges.redaction import remove_secrets
from loop.proof.sample import prove_again
from loop.review.notes import settle
from loop.store import evals, findings, notes
from loop.traces.blame import IN_FINDINGS
from loop.workspace import Workspace


def rule(
    workspace: Workspace,
    finding_id: str,
    status: Literal["confirmed", "overruled"],
    who: str,
    reason: str = "",
    blame: str | None = None,
) -> int:
    """Keeps a ruling as a control sample, and gives the number of other findings that it now holds for.

    With `blame`, the failure stands and the fault is moved.
    """
    if blame is not None and blame not in IN_FINDINGS:
        raise InputError(f"the blame is one of {', '.join(IN_FINDINGS)}, not {blame!r}")
    if status == "overruled" and not reason.strip():
        raise InputError("give a reason for overruling a finding: the ruling also holds for findings like it")
    reason = remove_secrets(reason.strip(), workspace.settings.secret_patterns)
    if not notes.exists(workspace.store, finding_id):
        before = _false_alarms(workspace)
        held = findings.rule(workspace.store, finding_id, status, who, reason, blame)
        now = _false_alarms(workspace)
        stale = [
            row for row in evals.rows(workspace.store) if now.get(row.eval_id) != before.get(row.eval_id)
        ]
        prove_again(workspace, stale)
        return held - 1
    stands: notes.Status = "accepted" if status == "confirmed" or blame else "dismissed"
    settle(workspace, [finding_id], stands, who, reason, **({"blame": blame} if blame else {}))
    return 0


def _false_alarms(workspace: Workspace) -> dict[str, set[str]]:
    """For each eval that was drafted from findings."""
    drafted = {kind.eval_id for kind in findings.kinds(workspace.store).values() if kind.eval_id}
    return {eval_id: set(findings.false_alarms(workspace.store, eval_id)) for eval_id in drafted}
