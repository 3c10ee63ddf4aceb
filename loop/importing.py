"""Files into the store."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from loop.feedback.note import Note
from loop.files.opening import files_in
from loop.files.record import Problem
from loop.progress import Progress, silent
from loop.reading import read_file
from loop.store import notes, traces
from loop.traces.model import Trace
from loop.workspace import Workspace

BATCH = 200


@dataclass
class ImportReport:
    traces: Counter[str] = field(default_factory=Counter)
    """How many were `added`, `updated` and `unchanged`."""
    notes: Counter[str] = field(default_factory=Counter)
    tool_calls: int = 0
    failed_tool_calls: int = 0
    notices: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def import_paths(
    workspace: Workspace, paths: Sequence[Path], label: str = "", progress: Progress = silent
) -> ImportReport:
    """Keeps every good record, and lists the bad ones. Importing twice changes nothing."""
    report = ImportReport()
    found: dict[Path, list[Note]] = {}
    for path in files_in(paths):
        batch: list[Trace] = []
        for item in read_file(path, workspace.settings.secret_patterns):
            if isinstance(item, Problem):
                report.problems.append(item)
            elif isinstance(item, Note):
                found.setdefault(path, []).append(item)
            else:
                batch.append(item)
            if len(batch) == BATCH:
                _save_traces(workspace, batch, label, report)
                progress(f"Importing {path.name}: {report.traces.total():,} traces")
                batch = []
        _save_traces(workspace, batch, label, report)
    # Notes go last, so that they find the traces of this import under its label.
    for path, written in found.items():
        with workspace.store.writing() as session:
            for note, change, stored_as in notes.save(session, written, path.name, label):
                report.notes[change] += 1
                if change == "added" and note.feedback_id not in ("", stored_as):
                    report.notices.append(
                        f"Another note has the id {note.feedback_id}; this one is kept as {stored_as}."
                    )
    if found and (waiting := notes.waiting_for_traces(workspace.store)):
        report.notices.append(
            f"Notes wait for traces that are not stored yet ({len(waiting)}): {', '.join(waiting[:5])}"
        )
    return report


def _save_traces(workspace: Workspace, batch: list[Trace], label: str, report: ImportReport) -> None:
    if not batch:
        return
    with workspace.store.writing() as session:
        for trace, change, stored_as in traces.save(session, batch, label):
            report.traces[change] += 1
            if change == "added":
                report.tool_calls += len(trace.transcript.calls)
                report.failed_tool_calls += sum(call.failed for call in trace.transcript.calls)
                if stored_as != trace.trace_id:
                    report.notices.append(
                        f"{trace.trace_id} is already stored with other content or another label; "
                        f"this one is kept as {stored_as}."
                    )
