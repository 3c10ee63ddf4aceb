"""Approving a tool profile: by itself, or in one step with an eval that was proved under it."""

from dataclasses import dataclass
from pathlib import Path

from judges.errors import InputError
from judges.profile import NO_PROFILE, Profile
from judges.redaction import remove_secrets
from judges.yaml_comments import comments, with_comments
from loop.common.atomic_files import write_whole
from loop.common.clock import now
from loop.proof.catalog import Entry
from loop.store.evals import Conflict
from loop.suite import profiles
from loop.suite.files import suite_folder, suite_names
from loop.suite.profiles import ProfileFile
from loop.suite.spec import Approval
from loop.workspace import Workspace


@dataclass(frozen=True)
class Proposal:
    """A suite's profile as it stands, and the drafted entries for the tools that it lacks."""

    path: Path
    filed: ProfileFile
    new: Profile

    @property
    def whole(self) -> Profile:
        return self.filed.profile.filled_from(self.new)

    @property
    def is_waiting(self) -> bool:
        unapproved = bool(self.filed.tools) and not self.filed.approval
        return bool(self.new.tools) or unapproved or self.filed.changed_since_approval


def for_eval(workspace: Workspace, eval_path: Path) -> Proposal:
    path = profiles.path_for(eval_path)
    filed = profiles.read(path)
    if filed is None and (path.exists() or path == eval_path):  # an eval has taken the name
        path = path.with_suffix(".yml")
    filed = filed or ProfileFile()
    drafted = profiles.drafted(workspace).tools
    return Proposal(path, filed, Profile(tools={n: t for n, t in drafted.items() if n not in filed.tools}))


def for_suite(workspace: Workspace, suite: str | None = None) -> Proposal:
    return for_eval(workspace, suite_folder(workspace, suite) / "_")


def coming_with(entry: Entry) -> Profile:
    """What approving this eval would add. Where it has no suite yet and there are several, the whole draft."""
    workspace = entry.workspace
    if entry.status != "draft":
        return NO_PROFILE
    if entry.row.path:
        return for_eval(workspace, workspace.root / entry.row.path).new
    return for_suite(workspace).new if len(suite_names(workspace)) < 2 else profiles.drafted(workspace)


def approve(workspace: Workspace, proposal: Proposal, who: str, reason: str = "") -> None:
    """Approves the whole profile, with any edits made by hand."""
    if not proposal.whole.tools:
        raise InputError("there is no tool profile to approve; `regrade analyze` drafts one from the traces")
    if (profiles.read(proposal.path) or ProfileFile()).plain() != proposal.filed.plain():
        raise Conflict(f"{proposal.path.name} has just been changed; look at it again before you approve it")
    content = ProfileFile(tools=proposal.whole.tools).content_hash()
    why = remove_secrets(reason.strip(), workspace.settings.secret_patterns)
    _write(proposal, Approval(by=who, at=now(), reason=why, content=content))


def approve_with_eval(workspace: Workspace, eval_path: Path, who: str) -> None:
    """Adds the drafted entries. Edits made by hand were not shown with the eval, so they stay unapproved."""
    proposal = for_eval(workspace, eval_path)
    filed = proposal.filed
    if proposal.new.tools and filed.tools and (not filed.approval or filed.changed_since_approval):
        _write(proposal, filed.approval)
    elif proposal.new.tools:
        approve(workspace, proposal, who)


def _write(proposal: Proposal, approval: Approval | None) -> None:
    text, path = ProfileFile(approval=approval, tools=proposal.whole.tools).to_yaml(), proposal.path
    write_whole(path, with_comments(text, comments(path.read_bytes())) if path.exists() else text)
