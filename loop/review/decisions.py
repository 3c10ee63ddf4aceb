"""What a person can do to an eval, through any door. Each decision is kept with who made it and when.

Each is refused with a `Conflict` if the eval has changed since its `Entry` was read.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from judges.errors import InputError
from judges.redaction import StandIns, remove_secrets
from judges.yaml_comments import Comment
from loop.analysis.coverage import look_for_returns
from loop.common.clock import now
from loop.proof import catalog
from loop.proof.catalog import Entry
from loop.proof.sample import prove_again, quick_proof
from loop.proof.stored import refresh, spec_of
from loop.review import tools
from loop.review.recheck import rechecked
from loop.review.refit import reworded
from loop.store import evals, traces
from loop.store.tables import Decision, EvalRow
from loop.suite import side_files
from loop.suite.files import suite_folder
from loop.suite.merging import differing
from loop.suite.spec import PROSE, Approval, EvalSpec, Trust
from loop.workspace import Workspace


def changing(
    entry: Entry, action: str, who: str, reason: str = "", content: dict[str, Any] | None = None
) -> AbstractContextManager[EvalRow]:
    # The decision may be the first on a file, or the file may have been edited since it was shown.
    catalog.adopt(entry.workspace, quick=True)
    reason = remove_secrets(reason.strip(), entry.workspace.settings.secret_patterns)
    decision = Decision(subject=entry.eval_id, action=action, who=who, reason=reason, content=content or {})
    return evals.changing(entry.workspace.store, entry.row, decision)


def all_fields(entry: Entry, written: Any, place: str) -> dict[str, Any]:
    """For `revised`, from the eval's YAML as edited: what it lacks goes, but for the held-back cases."""
    if not isinstance(written, dict):
        raise InputError(f"{place}: an eval is a YAML mapping")
    if "beside" in written:  # a copy of its approved file
        path = entry.workspace.root / (entry.row.path or place)
        return dict.fromkeys(entry.spec.plain()) | side_files.joined(written, path)
    fields = dict.fromkeys(entry.spec.plain()) | written
    if isinstance(cases := fields.get("cases") or [], list):
        fields["cases"] = [*cases, *(case.plain() for case in entry.spec.cases if case.held_back)]
    return fields


def revised(workspace: Workspace, entry: Entry, fields: dict[str, Any]) -> EvalSpec:
    """The eval with these top-level fields replaced, validated and free of secrets."""
    written = {**entry.spec.plain(), **fields, "approval": None}
    spec = spec_of(workspace, entry.row, remove_secrets(written, workspace.settings.secret_patterns))
    return spec.changed(**reworded(entry.spec, spec))


def corrected(workspace: Workspace, entry: Entry, spec: EvalSpec) -> Entry:
    """The eval as `edit` would leave it. Nothing is stored."""
    if spec.eval_id != entry.eval_id:
        raise InputError(f"the eval_id has to stay {entry.eval_id}: its labels and history are kept under it")
    spec = rechecked(workspace, entry, spec)
    changes: dict[str, Any] = {
        "spec": spec.plain(),
        "proof": quick_proof(workspace, entry.row, spec).stored(),
        "status": "draft",
    }
    return replace(entry, row=EvalRow(**entry.row.model_dump() | changes))


def edit(
    workspace: Workspace,
    entry: Entry,
    spec: EvalSpec,
    who: str,
    action: str = "edited",
    comments: Sequence[Comment] | None = None,
) -> Entry:
    """Saves a correction with a quick proof. An approved file stays as it is until the correction is approved.

    The names of the fields that it changes are kept as its reason.
    """
    new, filed = corrected(workspace, entry, spec).row, entry.filed()
    fields = " ".join(differing(entry.spec.plain(), new.spec)) * (action == "edited")
    with changing(entry, action, who, fields, new.spec) as row:
        row.spec, row.proof, row.status = new.spec, new.proof, "draft"
        row.mistake, row.filed = row.mistake or row.checks, filed.plain() if filed else None
        if comments is not None:
            row.comments = _storable(workspace, comments)
    return replace(entry, row=row)


def _storable(workspace: Workspace, comments: Sequence[Comment]) -> list[Any]:
    return [[place, remove_secrets(text, workspace.settings.secret_patterns)] for place, text in comments]


def complete_proof(workspace: Workspace, entry: Entry) -> Entry:
    """On every trace, and with the judge. A command waits for this; the app leaves it to a job."""
    refresh(workspace, [entry.row], workspace.model())
    return replace(entry)


def as_approved(
    workspace: Workspace,
    entry: Entry,
    who: str,
    reason: str = "",
    gates: bool | None = None,
    as_written: bool = False,
) -> EvalSpec:
    """What approval would write. Its prose gets stand-ins for the personal data of its source traces.

    Words that were approved before stay, and so do all with `as_written`.
    """
    spec, filed = entry.spec, entry.filed()
    own = {name: text for name in PROSE if (text := getattr(spec, name))}
    before = [
        getattr(filed, name)
        for name in PROSE
        if filed and filed.approval and not filed.changed_since_approval
    ]
    stand_ins = StandIns(
        *(trace.transcript for trace in traces.stream(workspace.store, (s.trace_id for s in spec.sources))),
        rule=spec.every_check(),
    ).beside([own, reason] if as_written else before)
    prose = {name: stand_ins.known(text) for name, text in own.items()}
    gates = spec.judge.gates if gates is None else gates and spec.uses_judge
    spec = spec.changed(**prose, judge=Trust(gates=gates, rates=spec.judge.rates))
    why = stand_ins.known(remove_secrets(reason.strip(), workspace.settings.secret_patterns))
    return spec.changed(approval=Approval(by=who, at=now(), reason=why, content=spec.content_hash()))


def destination(workspace: Workspace, entry: Entry, suite: str | None = None) -> Path:
    if suite is None and entry.row.path:
        return workspace.root / entry.row.path
    return suite_folder(workspace, suite) / f"{entry.eval_id}.yaml"


def approve(
    workspace: Workspace,
    entry: Entry,
    who: str,
    reason: str = "",
    suite: str | None = None,
    gates: bool | None = None,
    with_tools: bool = True,
    as_written: bool = False,
) -> Path:
    """Writes the eval's file and, for a draft, the drafted tools that it was proved under.

    `gates` is the approver's word on whether its judge's failures count.
    """
    check_reason(entry, reason)
    spec = as_approved(workspace, entry, who, reason, gates, as_written)
    path = destination(workspace, entry, suite)
    with changing(entry, "approved", who, spec.approval.reason if spec.approval else "", spec.plain()) as row:
        # The tools go first, so that a crash leaves no eval without the profile that it was proved under.
        if with_tools and row.status == "draft":
            tools.approve_with_eval(workspace, path, who)
        _write_file(workspace, row, spec, path)
    look_for_returns(workspace, only=entry.eval_id)
    return path


def keeping_approval(entry: Entry, change: Callable[[], Entry], who: str, why: str) -> Entry:
    """An approved eval stays approved, in the name of whoever makes this change. An edit by hand stays unapproved."""
    if entry.has_pending_edit:
        raise InputError(f"{entry.eval_id} has an edit that waits for approval; approve or reject that first")
    workspace, was, approved = entry.workspace, entry.spec, entry.status == "approved"
    edited = change()
    if approved and was.changed_since_approval:
        with changing(edited, "written", who, why) as row:
            _write_file(
                workspace, row, edited.spec.changed(approval=was.approval), destination(workspace, entry)
            )
    elif approved:
        approve(workspace, edited, who, why, with_tools=False)
    return edited


def check_reason(entry: Entry, reason: str, how: str = "") -> None:
    if not entry.proof.proven and not reason.strip():
        raise InputError(f"{entry.eval_id} is not proven, so give your reason for approving it{how}")


def _write_file(workspace: Workspace, row: EvalRow, spec: EvalSpec, path: Path) -> None:
    """The file goes first: if the commit is lost, the catalog picks the file up."""
    old = workspace.root / row.path if row.path else None
    if path.exists() and (path != old or side_files.file_hash(path) != row.file_hash):
        raise evals.Conflict(f"{path} holds something else than was last seen there, and is not overwritten")
    side_files.write(path, spec, old.read_bytes() if old and old.exists() else b"", row.comments or ())
    if old and old != path:
        side_files.remove(old)
    row.spec, row.status, row.filed, row.comments = spec.plain(), "approved", None, None
    row.path, row.file_hash = path.relative_to(workspace.root).as_posix(), side_files.file_hash(path)


def save_trust(workspace: Workspace, entry: Entry, trust: Trust, who: str) -> None:
    """A judge's measured rates go into its file with no new approval: they change nothing that was approved."""
    spec = entry.spec.changed(judge=trust)
    with changing(entry, "calibrated", who, content=trust.plain()) as row:
        row.spec = spec.plain()
        if entry.status == "approved":
            _write_file(workspace, row, spec, destination(workspace, entry))


def reject(workspace: Workspace, entry: Entry, who: str, reason: str = "") -> str:
    """Discards the edit that waits, if the eval is in a suite and has one, or else withdraws it. Says which."""
    if (approved := entry.filed()) and entry.status == "draft":
        in_force = catalog.with_its_notes(workspace, entry.row, approved.plain())
        with changing(entry, "reverted", who, reason, entry.row.spec) as row:
            row.spec, row.status, row.filed, row.comments = in_force, "approved", None, None
        prove_again(workspace, [row])
        return f"Discarded the edit to “{entry.eval_id}”. The eval stays in {row.path}, as it was."
    _withdraw(workspace, entry, who, reason)
    return f"Rejected “{entry.eval_id}”" + (f", and removed {entry.row.path}." if approved else ".")


def retire(workspace: Workspace, entry: Entry, who: str, reason: str) -> None:
    """Withdraws an eval that is in a suite, with any edit that waits."""
    if not reason.strip():
        raise InputError("give your reason for retiring it")
    _withdraw(workspace, entry, who, reason)


def _withdraw(workspace: Workspace, entry: Entry, who: str, reason: str) -> None:
    """No later analysis drafts it again. Its file leaves the suite; the store keeps its text and history."""
    filed, action = entry.filed(), "retired" if entry.row.file_hash else "rejected"
    waits = filed and entry.status == "draft"
    in_force = filed and waits and catalog.with_its_notes(workspace, entry.row, filed.plain())
    with changing(entry, action, who, reason, entry.row.spec) as row:
        if in_force:  # the correction stays in the history
            row.spec, row.proof = in_force, {}
        if filed:
            row.comments = _storable(workspace, entry.filed_comments())
        if row.path and (filed or not (workspace.root / row.path).exists()):
            side_files.remove(workspace.root / row.path)
        row.status, row.file_hash, row.filed = "rejected", None, None
    if not row.proof:
        prove_again(workspace, [row])


def reopen(entry: Entry, who: str) -> None:
    """Puts a rejected or retired eval, or one whose file is gone, back in the queue."""
    with changing(entry, "reopened", who) as row:
        row.status = "draft"
