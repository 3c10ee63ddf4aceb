"""Findings as people see them: those of code, and the notes that name a type of failure."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from judges.values import name_words
from loop.analysis.blame import blamed
from loop.store import findings, notes
from loop.store.tables.findings import ControlSample
from loop.traces.blame import IN_FINDINGS
from loop.traces.findings import TYPES, Finding
from loop.workspace import Workspace


@dataclass(frozen=True)
class FindingView:
    finding_id: str
    """For a finding that comes from a note, the note's id."""
    trace_id: str
    finding: Finding
    source: str = "code"
    """`code`, `human` or `llm`."""
    status: str = "found"
    """`found`, `confirmed` or `overruled`."""
    ruling: ControlSample | None = None
    """A person's word on this finding, or on one like it."""

    def plain(self) -> dict[str, Any]:
        ruling = self.ruling and self.ruling.model_dump(
            mode="json", include={"finding_id", "who", "reason", "at"}
        )
        own = {"finding_id": self.finding_id, "source": self.source, "status": self.status, "ruling": ruling}
        return self.finding.plain() | own


def of_traces(
    workspace: Workspace, trace_ids: Iterable[str], overruled: bool = False
) -> dict[str, list[FindingView]]:
    """Each trace's findings by step."""
    views: dict[str, list[FindingView]] = {trace_id: [] for trace_id in trace_ids}
    rulings = findings.Rulings(findings.control_samples(workspace.store))
    for row in findings.in_traces(workspace.store, views):
        if overruled or row.status != "overruled":
            finding, ruling = findings.finding_of(row), rulings.on(row.finding_id, row.likeness)
            views[row.trace_id].append(
                FindingView(row.finding_id, row.trace_id, finding, "code", row.status, ruling)
            )
    for view in in_notes(workspace):
        if view.trace_id in views:
            views[view.trace_id] = sorted([*views[view.trace_id], view], key=lambda v: v.finding.step or 0)
    return views


def counts(workspace: Workspace) -> Counter[tuple[str, str]]:
    """How many findings there are of each type and blame, reruns and the overruled left out."""
    noted = Counter((view.finding.type, view.finding.blame) for view in in_notes(workspace))
    return findings.counts(workspace.store) + noted


def type_named(text: str | None) -> str | None:
    """The type of finding that a note gives, however it is spelled."""
    type_ = "_".join(name_words(text or ""))
    return type_ if type_ in TYPES else None


def in_notes(workspace: Workspace) -> list[FindingView]:
    views = []
    for note in notes.typed(workspace.store):
        if not (type_ := type_named(note.failure_type)):
            continue
        blame = blamed(note, None)
        if stated := IN_FINDINGS.get(str(note.extra.get("blame"))):
            blame = stated
        elif blame == "agent" and TYPES[type_][0] == "tool":
            blame = "unknown"
        confidence = 1.0 if note.source_type == "human" else 0.7 if note.status == "accepted" else 0.4
        finding = Finding(type_, note.step, blame, note.summary, confidence)
        views.append(FindingView(note.feedback_id, note.trace_id, finding, note.source_type))
    return views
