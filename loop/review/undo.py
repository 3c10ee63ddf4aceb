"""Taking a decision on an eval back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loop.common.atomic_files import write_whole
from loop.proof import catalog
from loop.store import evals, marks
from loop.store.tables import Decision, Label
from loop.suite import side_files
from loop.workspace import Workspace


@dataclass(frozen=True)
class _State:
    row: dict[str, Any]
    proof: dict[str, Any] = field(compare=False)
    version: int = field(compare=False)
    labels: list[dict[str, Any]]
    files: dict[Path, str]
    """Its own file and those beside it, where they exist, and the tool profiles."""
    suites: frozenset[Path] = field(compare=False)
    """Every file in the suites."""


@dataclass(frozen=True)
class Undo:
    eval_id: str
    action: str
    before: _State | None
    """None if the action drafted it."""
    after: _State


def _state(workspace: Workspace, eval_id: str) -> _State:
    row = evals.get(workspace.store, eval_id)
    paths = side_files.paths(workspace.root / row.path) if row.path else []
    suites = frozenset(workspace.suites.rglob("*.y*ml"))
    paths += sorted(filter(_is_profile, suites))
    return _State(
        row.model_dump(include={"status", "spec", "path", "filed", "comments"}),
        row.proof,
        row.version,
        [label.model_dump() for label in evals.labels(workspace.store, eval_id)],
        {path: path.read_bytes().decode(errors="replace") for path in paths if path.exists()},
        suites,
    )


def _is_profile(path: Path) -> bool:
    return path.stem == "tools"


@contextmanager
def undoable(workspace: Workspace, eval_id: str | None, action: str, done: list[Undo]) -> Iterator[None]:
    """Adds to `done` what it takes to undo all that is done inside to this eval or, with None, to each it touches."""
    known = [entry.eval_id for entry in catalog.adopt(workspace, quick=True)]
    since = marks.last_decision(workspace.store)
    before = {name: _state(workspace, name) for name in known if eval_id in (None, name)}
    with evals.own_changes() as made:
        yield
    for name in [eval_id] if eval_id else made:
        change = Undo(name, action, before.get(name), _state(workspace, name))
        if change.before != change.after and (eval_id or _is_alone(workspace, change, since, made[name])):
            done.append(change)


def _is_alone(workspace: Workspace, change: Undo, since: int, own: int) -> bool:
    """Drafting is slow and writes no file. To undo it must not take back what was done to its eval meanwhile."""
    later = [one for one in evals.decisions(workspace.store, change.eval_id) if (one.number or 0) > since]
    same_files = not change.before or change.before.files == change.after.files
    return same_files and sum(one.who != "code" for one in later) == own


def undo(workspace: Workspace, step: Undo, who: str) -> int:
    """Restores the eval, its labels and its file, unless someone has changed them since. Gives its new version."""
    seen, before = evals.get(workspace.store, step.eval_id), step.before
    if (now := _state(workspace, step.eval_id)) != step.after:
        raise evals.Conflict(f"{step.eval_id} has been changed since, and undoing would overwrite that")
    decision = Decision(subject=step.eval_id, action="undone", who=who, reason=step.action)
    if before is None:
        evals.remove(workspace.store, seen, decision)
        return seen.version
    # An eval that has joined a suite since rests on its tool profile as that now is.
    joined = {folder for path in now.suites - step.after.suites for folder in path.parents}
    needed = {path for path in now.files if _is_profile(path) and path.parent in joined}
    with evals.changing(workspace.store, seen, decision, [Label(**kept) for kept in before.labels]) as row:
        for path in now.files.keys() - before.files.keys() - needed:
            path.unlink()
        for path, text in before.files.items():
            if now.files.get(path) != text and path not in needed:
                write_whole(path, text)
        own = workspace.root / (before.row["path"] or "")
        file_hash = side_files.file_hash(own) if own in before.files else None
        row.sqlmodel_update({**before.row, "proof": before.proof, "file_hash": file_hash})
    return row.version
