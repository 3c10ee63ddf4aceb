"""A verified fix marks its themes fixed once a person has accepted it."""

import json
from collections.abc import Sequence
from pathlib import Path

from judges.errors import InputError
from loop.common.atomic_files import write_whole
from loop.common.git import git_or_none
from loop.review import themes
from loop.views.themes import themes as listing
from loop.workspace import Workspace


def mark_fixed(workspace: Workspace, eval_ids: Sequence[str], reason: str) -> list[str]:
    """The themes of which every approved eval is among these."""
    done = [v for v in listing(workspace) if v.approved and all(e.eval_id in eval_ids for e in v.approved)]
    for view in done:
        themes.mark_fixed(workspace, view.theme.theme_id, workspace.reviewer, reason)
    return [view.theme.theme_id for view in done]


def settle(workspace: Workspace, branch: str | None = None) -> list[str]:
    """Takes in the fixes that were merged and, on a person's word, the one on `branch`: a squash leaves no sign."""
    paths = sorted(workspace.root.glob(".regrade/fixes/*/log.json"))
    logs = {path: log for path in paths if "branch" in (log := json.loads(path.read_bytes()))}
    named = [log for log in logs.values() if branch in (log["branch"], log["fix_id"])]
    if branch and not named:
        raise InputError(f"no verified fix has the branch {branch!r}")
    marked = []
    for path, log in logs.items():
        if not log.get("settled") and (
            log in named or _is_merged(workspace.root, log["commit"], log["branch"])
        ):
            marked += mark_fixed(workspace, log["targets"], f"Verified and accepted: {log['branch']}")
            write_whole(path, json.dumps({**log, "settled": True}, indent=1, ensure_ascii=False))
    return marked


def _is_merged(root: Path, commit: str, own_branch: str) -> bool:
    """The fix's own branch may only have been checked out, to be read."""
    here = git_or_none(root, "branch", "--show-current")
    return here not in (None, own_branch) and git_or_none(root, "merge-base", "HEAD", commit) == commit
