"""What listings and pages show of evals: where each stands, what has changed in it, and what to label."""

import difflib
from collections import Counter
from pathlib import PurePosixPath
from typing import Any, Literal

from judges.digests import digest
from judges.yaml_comments import with_comments
from judges.yaml_files import to_yaml
from loop.proof import sample
from loop.proof.catalog import Entry
from loop.proof.similar import worded_alike
from loop.runs.baseline import Key
from loop.runs.report import versions
from loop.store import evals, notes, points, proving, traces
from loop.store.drafts import is_shelved
from loop.store.tables import Decision, EvalRow
from loop.suite.merging import in_order
from loop.suite.spec import EvalSpec
from loop.workspace import Workspace

Standing = Literal["approved", "changed", "unapproved", "correcting", "missing", "retired"]
_NAMES = {"deterministic_assertions": "the rule", "sources": "the notes", "applies_when": "where it applies"}


def listed(entry: Entry) -> dict[str, Any]:
    return {
        "eval_id": entry.eval_id,
        "title": entry.spec.name,
        "scoring_method": entry.spec.scoring_method,
        "status": entry.status,
        "feedback_ids": entry.spec.feedback_ids,
        "proof": entry.proof.model_dump(),
        "rule": entry.spec.sentences(),
        "drafted_by": entry.row.drafted_by,
        "path": entry.row.path,
        "changed_since_approval": entry.spec.changed_since_approval,
    }


def as_yaml(entry: Entry) -> str:
    """For editing, with the comments that wait for its approval."""
    return with_comments(entry.spec.to_yaml(), entry.row.comments)


def yaml_in_force(entry: Entry) -> str:
    return (
        with_comments(in_force(entry).to_yaml(), entry.filed_comments()) if entry.filed() else as_yaml(entry)
    )


def point_words(entry: Entry) -> dict[str, str]:
    """What each note says by its id, and each of its points by its key."""
    store = entry.workspace.store
    whole = {note.feedback_id: note.summary for note in notes.load(store, None)}
    return whole | {point.key: point.text for point, _ in points.load(store) if point.text}


def speaking_for(workspace: Workspace) -> dict[str, EvalRow]:
    """By feedback id, the draft or approved eval that claims to explain the note.

    From the store alone, so that notes can be read and written while a file in a suite is broken.
    """
    live = (row for row in evals.rows(workspace.store) if row.status != "rejected")
    return {feedback_id: row for row in live for feedback_id in row.feedback_ids}


def untried_on(entry: Entry) -> int:
    """How many traces have come since its proof, and wait for an analysis."""
    basis = None if entry.proof.provisional or entry.status == "rejected" else entry.proof.basis
    return max(proving.count(entry.workspace.store) - basis.covered, 0) if basis else 0


def standing(entry: Entry) -> Standing | None:
    """None if it was never in a suite."""
    if not entry.row.path:
        return None
    if entry.status == "draft":
        return "correcting" if entry.row.file_hash else None
    if entry.status != "approved":
        return "retired" if entry.status == "rejected" else "missing"
    if entry.spec.approval is None:
        return "unapproved"
    return "changed" if entry.spec.changed_since_approval else "approved"


def is_in_suite(entry: Entry) -> bool:
    return standing(entry) not in (None, "retired")


def cases_in(entries: list[Entry], suite: str) -> dict[Key, str]:
    """Each with its version."""
    own = (e for e in entries if e.on_disk and PurePosixPath(e.row.path or "").parts[1:2] == (suite,))
    return versions(map(in_force, own))


def in_force(entry: Entry) -> EvalSpec:
    """What runs are held to. While a correction waits, that is its file."""
    return (entry.filed() if standing(entry) == "correcting" else None) or entry.spec


def status_of(entry: Entry) -> str:
    """Its status in words. An eval that has been in a suite is not called a draft, or rejected."""
    said = {"changed": "changed since approval", "correcting": "correction waits", "retired": "retired"}
    shelved = is_shelved(entry.workspace.store, entry.row)
    return said.get(standing(entry) or "", "set aside" if shelved else entry.status)


def stood_in(spec: EvalSpec, reason: str, approved: EvalSpec) -> dict[str, str]:
    """The words of its prose and of the reason that approval writes otherwise, and how."""

    def words(one: EvalSpec, why: str) -> list[str]:
        return f"{one.name} {one.expected_behavior} {one.rubric} {why}".split()

    typed, written = (
        words(spec, reason),
        words(approved, approved.approval.reason if approved.approval else ""),
    )
    changes = difflib.SequenceMatcher(None, typed, written, autojunk=False).get_opcodes()
    return {" ".join(typed[a:b]): " ".join(written[c:d]) for how, a, b, c, d in changes if how != "equal"}


def edited_by_hand(entry: Entry) -> bool:
    """Its file has changed since its approval, whether or not a correction waits too."""
    return standing(entry) in ("changed", "correcting") and in_force(entry).changed_since_approval


def failing(entry: Entry) -> str:
    """How many stored runs it fails. A judge has read only a few, and a first proof rests on a sample."""
    proof = entry.proof
    count = proof.hit_count + len({source.trace_id for source in proof.sources if source.verdict == "fail"})
    if proof.unbegun or (entry.spec.uses_judge and not (count or proof.passed)):
        return "Not tried" if proof.untried else "Unknown"
    return f"At least {count:,}" if entry.spec.uses_judge or proof.provisional else f"{count:,}"


def named(fields: list[str]) -> str:
    """An eval's fields, in a reviewer's words."""
    return ", ".join(_NAMES.get(name, f"the {name.replace('_', ' ')}") for name in fields)


def history(entry: Entry) -> list[tuple[str, str]]:
    """When, in UTC, and what was decided, oldest first. Of an eval from another workspace, only its approval."""

    def about(one: Decision) -> str:
        label = "verdict" in one.content and "{trace_id} as {verdict}".format(**one.content)
        return named(one.reason.split()) if one.action == "edited" else one.reason or label or ""

    made = [(d.at, d.action, d.who, about(d)) for d in evals.decisions(entry.workspace.store, entry.eval_id)]
    if not made and (approval := entry.spec.approval):
        made = [(approval.at, "approved", approval.by, approval.reason)]
    return [
        (f"{at:%Y-%m-%d %H:%M}", f"{action.capitalize()} by {who}" + f": {reason}" * bool(reason))
        for at, action, who, reason in made
    ]


def changes_since_approval(workspace: Workspace, entry: Entry) -> list[str]:
    """As the lines of a diff. Empty if it was approved in another workspace, which keeps what it then was."""
    approved = [d.content for d in evals.decisions(workspace.store, entry.eval_id) if d.action == "approved"]
    if not approved:
        return []
    then, now = (
        to_yaml({key: value for key, value in spec.items() if key not in ("approval", "judge", "sources")})
        for spec in map(in_order, (approved[-1], in_force(entry).plain()))
    )
    lines = difflib.unified_diff(then.splitlines(), now.splitlines(), n=2, lineterm="")
    return [line for line in list(lines)[2:] if not line.startswith("@@")]


def label_counts(workspace: Workspace, entry: Entry) -> Counter[str]:
    """Of the labels that can still measure its judge."""
    return Counter(label.verdict for label in evals.labels(workspace.store, entry.eval_id) if not label.spent)


def to_label(workspace: Workspace, entry: Entry) -> list[str]:
    """Unlabelled runs that reach the judge, those first that are likeliest to give the kind of label that is short.

    Failures are sought among the runs that are like the noted ones, or went badly. The judge's own verdicts have no
    part in it: asked about the failures that it has found, it would seem to miss none.
    """
    spec, counts, basis = entry.spec, label_counts(workspace, entry), entry.proof.basis
    taken: set[str | None] = {label.trace_id for label in evals.labels(workspace.store, entry.eval_id)}
    taken |= {*(source.trace_id for source in spec.sources), spec.source_trace_id}
    drawn, nearest = sample.sample(workspace.store).runs, basis.nearest if basis else []
    runs = drawn | traces.by_id(workspace.store, (name for name in nearest if name not in drawn))

    alike, sign = worded_alike(workspace.store, spec, runs), 1 if counts["fail"] > counts["pass"] else -1

    def turn(trace_id: str) -> tuple[int, str]:
        suspicion = (trace_id in alike) + (trace_id in nearest or runs[trace_id].outcome == 0)
        return sign * suspicion, digest(f"{entry.eval_id}/{trace_id}".encode())

    return sorted(
        (name for name, run in runs.items() if name not in taken and spec.by_code(run.transcript) is None),
        key=turn,
    )
