"""The commit that a change is measured against, and what of it the change must leave alone."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from judges.errors import InputError
from judges.values import leaves
from loop.common.git import git, git_or_none, git_paths
from loop.settings import Settings
from loop.suite.files import EvalFile

GATE = ("suites/", "regrade.toml")
TRUNKS = ("refs/heads/main", "refs/heads/master")
FIX_BRANCH = "regrade/fix-"


def resolve(root: Path, name: str | None) -> str:
    """By default, where this branch left the default branch. A base that is too late would hide the
    commits that weakened the suite, so none is guessed.
    """
    if not (head := _commit(root, "HEAD")):
        raise InputError(
            f"{root} is not in a git repository with a commit; commit the agent and suites/ first"
        )
    shallow = git(root, "rev-parse", "--is-shallow-repository") == "true"
    deepen = " This clone is shallow: `git fetch --unshallow` gets its history." * shallow
    if name:
        if commit := _commit(root, name):
            return commit
        raise InputError(f"{name!r} is not a commit.{deepen}")
    trunk = _default_branch(root)
    fork = trunk and git_or_none(root, "merge-base", "HEAD", trunk)
    if fork and (fork != head or git_paths(root, "diff", "--name-only", "--relative", "HEAD")):
        return fork
    if fork and trunk in TRUNKS and trunk == git_or_none(root, "symbolic-ref", "HEAD") and not shallow:
        # With no remote, all that is on main has been accepted, and its last commit is the change.
        parent = _commit(root, "HEAD~1")
        return parent if parent and git_or_none(root, "ls-tree", parent, "suites/") else head
    if not trunk:
        remote = _remote(root)
        hint = f" (`git remote set-head {remote} --auto` records it)" if remote else ""
        cause = f"the default branch is not known{hint}"
    else:
        short = trunk.split("/", 2)[2]
        cause = f"nothing here is newer than {short}" if fork else f"no commit here is shared with {short}"
    raise InputError(f"name the commit before the change with --base, since {cause}.{deepen}")


def _commit(root: Path, name: str) -> str | None:
    return git_or_none(root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")


def _remote(root: Path) -> str | None:
    remotes = git(root, "remote").split()
    return "origin" if "origin" in remotes else next(iter(remotes), None)


def _default_branch(root: Path) -> str | None:
    """The remote's. With no remote it is main or master, or else the only branch."""
    if remote := _remote(root):
        return git_or_none(root, "symbolic-ref", f"refs/remotes/{remote}/HEAD")
    listed = git(root, "for-each-ref", "--format=%(refname)", "refs/heads").split()
    own = [branch for branch in listed if not branch.startswith(f"refs/heads/{FIX_BRANCH}")]
    return next((branch for branch in TRUNKS if branch in own), own[0] if len(own) == 1 else None)


def changed_paths(root: Path, base: str, commit: str | None = None) -> list[str]:
    """Under `root`, against the base: in a commit, or else in the working tree, committed or not."""
    tracked = git_paths(
        root, "diff", "--name-only", "--no-renames", "--relative", base, *filter(None, [commit])
    )
    new = [] if commit else git_paths(root, "ls-files", "--others", "--exclude-standard")
    return sorted({*tracked, *new})


def export(root: Path, commit: str, folder: Path) -> Path:
    """Checks the whole repository out as of a commit, and gives the workspace's place in it."""
    _check_out(Path(git(root, "rev-parse", "--show-toplevel")), commit, folder)
    return folder / git(root, "rev-parse", "--show-prefix")


def _check_out(top: Path, commit: str, folder: Path) -> None:
    """An index of its own leaves the user's untouched. Submodules come from their clones here: none is fetched."""
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        whole = "-u", "--reset", "--no-sparse-checkout", "--no-recurse-submodules"
        git(top, "read-tree", *whole, commit, GIT_INDEX_FILE=f"{scratch}/index", GIT_WORK_TREE=str(folder))
    for entry in git_paths(top, "ls-tree", "-r", commit):
        facts, _, path = entry.partition("\t")
        _, kind, pinned = facts.split()
        if kind != "commit":
            continue
        if not ((top / path / ".git").exists() and _commit(top / path, pinned)):
            raise InputError(
                f"the submodule {top / path} is not here as {commit[:12]} pins it ({pinned[:12]}); "
                "run `git submodule update --init --recursive`, and fetch that commit in it"
            )
        _check_out(top / path, pinned, folder / path)


def gate_paths(root: Path, settings: Settings, files: Sequence[EvalFile]) -> list[str]:
    """The suites and settings, the plug-ins, and the ledgers and sources that checks read."""
    read = [
        (file.path.parent / value).resolve()
        for file in files
        for path, value in leaves([check.plain() for check in file.spec.deterministic_assertions])
        if path.rsplit(".", 1)[-1] in ("ledger", "sources")
    ]
    named = [*read, *((root / name).resolve() for name in settings.plugins)]
    inside = [path for path in named if path.is_relative_to(root.resolve())]
    return [*GATE, *(path.relative_to(root.resolve()).as_posix() + "/" * path.is_dir() for path in inside)]


def tampered(changed: Sequence[str], protected: Sequence[str]) -> list[str]:
    folders = tuple(name for name in protected if name.endswith("/"))
    return [path for path in changed if path in protected or path.startswith(folders)]
