"""A person's ruling on a finding."""

from typing import Literal

from judges.errors import InputError
from judges.redaction import remove_secrets
from loop.review.notes import settle
from loop.store import findings, notes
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
        return findings.rule(workspace.store, finding_id, status, who, reason, blame) - 1
    stands: notes.Status = "accepted" if status == "confirmed" or blame else "dismissed"
    settle(workspace, [finding_id], stands, who, reason, **({"blame": blame} if blame else {}))
    return 0
