"""Findings as people see them, and a person's ruling on one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from sqlmodel import Session, col, func, select

from judges.errors import InputError
from judges.redaction import remove_secrets
from judges.values import name_words
from loop.analysis.blame import blamed
from loop.store import evals, findings
from loop.store.tables import Feedback, TraceRow
from loop.store.tables.findings import ControlSample, FindingRow
from loop.traces.findings import BLAMES, TYPES, Blame, Finding
from loop.workspace import Workspace

_NOTED_BLAME: dict[str, Blame] = {
    "agent": "model_error",
    "test_rig": "environment_error",
    "user": "mixed_or_unknown",
}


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
        return {
            **self.finding.plain(),
            "finding_id": self.finding_id,
            "source": self.source,
            "status": self.status,
            "ruling": ruling,
        }


def of_traces(
    workspace: Workspace, trace_ids: Iterable[str], overruled: bool = False
) -> dict[str, list[FindingView]]:
    """Each trace's findings by step: those of code, and the notes that name a type in `failure_type`."""
    views: dict[str, list[FindingView]] = {trace_id: [] for trace_id in trace_ids}
    stored = findings.by_trace(workspace.store, views)
    with workspace.store.reading() as session:
        rulings, noted = findings.Rulings(session), in_notes(session)
    for trace_id, rows in stored.items():
        views[trace_id] = [
            FindingView(
                row.finding_id,
                trace_id,
                findings.finding_of(row),
                status=row.status,
                ruling=rulings.on(row.finding_id, row.likeness),
            )
            for row in rows
            if overruled or row.status != "overruled"
        ]
    for view in noted:
        if view.trace_id in views:
            views[view.trace_id] = sorted([*views[view.trace_id], view], key=lambda v: v.finding.step or 0)
    return views


def counts(workspace: Workspace) -> Counter[tuple[str, str]]:
    """How many findings there are of each type and blame, reruns and the overruled left out."""
    query = select(FindingRow.type, FindingRow.blame, func.count()).where(col(FindingRow.kind).is_not(None))
    with workspace.store.reading() as session:
        rows = session.exec(query.group_by(FindingRow.type, FindingRow.blame))
        found = Counter({(type_, blame): count for type_, blame, count in rows})
        return found + Counter((view.finding.type, view.finding.blame) for view in in_notes(session))


def in_notes(session: Session) -> list[FindingView]:
    typed = select(Feedback).where(col(Feedback.failure_type).is_not(None), Feedback.status != "dismissed")
    views = []
    for note in session.exec(typed):
        if (type_ := "_".join(name_words(note.failure_type or ""))) not in TYPES:
            continue
        blame = _NOTED_BLAME[blamed(note, None)]
        if stated := next((name for name in BLAMES if name == note.extra.get("blame")), None):
            blame = stated
        elif blame == "model_error" and TYPES[type_][0] == "tool":
            blame = "mixed_or_unknown"
        confidence = 1.0 if note.source_type == "human" else 0.7 if note.status == "accepted" else 0.4
        finding = Finding(type_, note.step, blame, note.summary, confidence)
        views.append(FindingView(note.feedback_id, note.trace_id, finding, note.source_type))
    return views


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
    if blame is not None and blame not in BLAMES:
        raise InputError(f"the blame is one of {', '.join(BLAMES)}, not {blame!r}")
    if status == "overruled" and not reason.strip():
        raise InputError("give a reason for overruling a finding: the ruling also holds for findings like it")
    reason = remove_secrets(reason.strip(), workspace.settings.secret_patterns)
    with workspace.store.writing() as session:
        row = session.get(FindingRow, finding_id)
        if row is None and (note := session.get(Feedback, finding_id)):
            note.status = "accepted" if status == "confirmed" or blame else "dismissed"
            if blame:
                note.extra = {**note.extra, "blame": blame}
            evals.record(session, finding_id, note.status, who, reason)
            return 0
        if row is None:
            raise InputError(
                f"no finding has the id {finding_id!r}; `regrade traces show ID` lists a trace's"
            )
        session.merge(
            ControlSample(
                **row.model_dump(include={"finding_id", "likeness", "trace_id", "step", "type", "evidence"}),
                status="confirmed" if blame else status,
                blame=blame or row.blame,
                reason=reason,
                who=who,
                number=(session.exec(select(func.max(ControlSample.number))).one() or 0) + 1,
            )
        )
        evals.record(session, finding_id, status, who, reason, {"blame": blame or row.blame})
        return _apply(session, row.likeness, finding_id) - 1


def _apply(session: Session, likeness: str, finding_id: str) -> int:
    rulings, held = findings.Rulings(session), 0
    alike = select(FindingRow, TraceRow.label).join(TraceRow).where(FindingRow.likeness == likeness)
    for row, label in session.exec(alike).all():
        row.sqlmodel_update(rulings.applied(findings.finding_of(row), row.finding_id, likeness, label))
        held += getattr(rulings.on(row.finding_id, likeness), "finding_id", None) == finding_id
    return held


def control_samples(workspace: Workspace) -> list[ControlSample]:
    with workspace.store.reading() as session:
        return list(session.exec(select(ControlSample).order_by(col(ControlSample.number))))
