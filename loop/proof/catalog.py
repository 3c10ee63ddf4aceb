"""Every eval in the workspace: the drafts in the store, and the files in the suites."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal, NamedTuple

from judges.digests import digest
from judges.errors import InputError
from judges.yaml_comments import Comment, comments
from loop.proof.model import Proof
from loop.proof.sample import quick_proof
from loop.proof.stored import carry_on, proof_of, refresh, spec_of
from loop.store import evals
from loop.store.tables import EvalRow
from loop.store.tables.evals import BY_PERSON, Status
from loop.suite import side_files
from loop.suite.files import eval_paths, load_evals, read_eval
from loop.suite.merging import differing, merge
from loop.suite.spec import EvalSpec, parse_spec
from loop.workspace import Workspace

_unstored_proofs: dict[tuple[Path, str, str | None], dict[str, Any]] = {}
"""Of files that are not adopted yet, so that a server does not prove them from the start for each request."""


@dataclass(frozen=True)
class Entry:
    """An eval as it was shown. Its spec is parsed when first asked for: most pages look at only one."""

    workspace: Workspace
    row: EvalRow
    labels: Mapping[str, str]
    on_disk: bool

    @property
    def status(self) -> Status | Literal["missing"]:
        return "missing" if self.row.status == "approved" and not self.on_disk else self.row.status

    @property
    def eval_id(self) -> str:
        return self.row.eval_id

    @cached_property
    def spec(self) -> EvalSpec:
        return spec_of(self.workspace, self.row)

    @cached_property
    def proof(self) -> Proof:
        return proof_of(self.row)

    def filed(self) -> EvalSpec | None:
        """What its file holds now. None if it has none, or if that file has become another eval's."""
        path = self.workspace.root / self.row.path if self.row.path else None
        spec = read_eval(path) if path and path.exists() else None
        return spec if spec and spec.eval_id == self.eval_id else None

    def filed_comments(self) -> list[Comment]:
        return comments((self.workspace.root / self.row.path).read_bytes()) if self.row.path else []

    @property
    def has_pending_edit(self) -> bool:
        """It is in a suite, and a correction to it waits for approval."""
        return self.status == "draft" and self.filed() is not None


def entries(workspace: Workspace, quick: bool = False) -> list[Entry]:
    """Proven drafts first. A file that is new or was edited by hand shows as it is now. Nothing is stored.

    With `quick`, such a file is proved on a sample, unless this process has proved it before.
    """
    return _read(workspace, quick)[0]


def adopt(workspace: Workspace, quick: bool = False) -> list[Entry]:
    """`entries`, with the new and edited files stored."""
    found, news = _read(workspace, quick)
    if news:
        evals.put_successors(workspace.store, news)
    return found


def catch_up(workspace: Workspace) -> None:
    """Carries the proofs of the approved checks on over the traces that came since, and stores them."""
    refresh(workspace, approved_checks(adopt(workspace)), None)


def approved_checks(found: Sequence[Entry]) -> list[EvalRow]:
    return [entry.row for entry in found if entry.status == "approved" and not entry.spec.uses_judge]


def entry(workspace: Workspace, eval_id: str) -> Entry:
    return named(workspace, [eval_id])[0]


def named(workspace: Workspace, eval_ids: Sequence[str]) -> list[Entry]:
    """All of them or none: a mistyped id must not leave a decision half made."""
    known = {entry.eval_id: entry for entry in entries(workspace)}
    if unknown := [eval_id for eval_id in eval_ids if eval_id not in known]:
        raise InputError(f"no eval has the id {unknown[0]!r}; `regrade evals list` shows them")
    return [known[eval_id] for eval_id in dict.fromkeys(eval_ids)]


def _read(workspace: Workspace, quick: bool) -> tuple[list[Entry], list[EvalRow]]:
    """Every eval, and the rows that files have made or changed. Those are proved by code alone."""
    # The rows come first, so that a decision made while the files are read shows in its row's version.
    rows = {row.eval_id: row for row in evals.rows(workspace.store)}
    labels, files = evals.verdicts(workspace.store), _files(workspace)
    news = [
        _successor(workspace, file, rows.get(name))
        for name, file in files.items()
        if _is_news(file, rows.get(name))
    ]
    for row in news:
        row.proof = _unstored_proofs.get((workspace.root, row.eval_id, row.file_hash), {})
        if quick and not row.proof:
            row.proof = quick_proof(workspace, row, spec_of(workspace, row)).stored()
    if not quick:
        carry_on(workspace, news, None)
    _unstored_proofs.update({(workspace.root, row.eval_id, row.file_hash): row.proof for row in news})
    rows |= {row.eval_id: row for row in news}
    found = [Entry(workspace, row, labels[name], name in files) for name, row in rows.items()]
    found.sort(key=lambda e: (e.status != "draft", not e.proof.proven, -len(e.row.feedback_ids), e.eval_id))
    return found, news


class _File(NamedTuple):
    spec: EvalSpec
    path: str
    file_hash: str


def _files(workspace: Workspace) -> dict[str, _File]:
    """Parsing YAML takes a hundred times as long as hashing it, so only a file that has changed is parsed."""
    files: dict[str, _File] = {}
    for path in eval_paths(workspace.suites):
        try:
            file_hash = side_files.file_hash(path)
            held = side_files.path_for(path, side_files.HELD_BACK)
            held_digest = digest(held.read_bytes()) if held.exists() else ""
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        if spec := _parsed(path, file_hash + held_digest):
            if spec.eval_id in files:
                load_evals(workspace)  # raises, naming both files
            files[spec.eval_id] = _File(spec, path.relative_to(workspace.root).as_posix(), file_hash)
    return files


@lru_cache(maxsize=4096)
def _parsed(path: Path, file_hash: str) -> EvalSpec | None:
    return read_eval(path)


def _is_news(file: _File, row: EvalRow | None) -> bool:
    if row is None or (row.path, row.file_hash) != (file.path, file.file_hash):
        return True
    stored = [case for case in row.spec.get("cases", ()) if case.get("held_back")]
    return row.status == "approved" and stored != [case.plain() for case in file.spec.cases if case.held_back]


def with_its_notes(workspace: Workspace, row: EvalRow, filed: dict[str, Any]) -> dict[str, Any]:
    """Notes join and leave an approved eval in the store alone, so its file does not know of them.

    Where a correction that waits has changed them itself, only the file has them as they were.
    """
    history = evals.decisions(workspace.store, row.eval_id)[::-1] if row.file_hash else []
    approved = next((one.content for one in history if one.action == "approved"), None)
    waiting = takewhile(lambda one: one.action not in ("approved", "reverted"), history)
    edited = any(one.action == "edited" and "sources" in one.reason.split() for one in waiting)
    if not approved or (edited and row.status == "draft"):
        return filed
    return merge(approved, filed, approved | {"sources": row.spec.get("sources", [])})[0]


def _successor(workspace: Workspace, file: _File, row: EvalRow | None) -> EvalRow:
    row = row or EvalRow(eval_id=file.spec.eval_id, spec={}, drafted_by=BY_PERSON)
    spec = file.spec.plain()
    if row.status == "draft" and row.file_hash:  # a correction waits, and takes in what was changed by hand
        with suppress(InputError):  # the two may make no eval together
            merged = merge(row.filed or spec, row.spec, spec)[0]
            row.spec = parse_spec(merged, row.eval_id, workspace.root / Path(file.path).parent).plain()
    if row.status == "draft" and row.file_hash and differing(row.spec, spec):
        row.filed = spec
    else:
        row.spec, row.status, row.filed = with_its_notes(workspace, row, spec), "approved", None
    row.path, row.file_hash, row.touched, row.version = file.path, file.file_hash, True, row.version + 1
    row.mistake = row.mistake or row.checks
    return row
