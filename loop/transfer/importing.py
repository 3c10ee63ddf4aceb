"""Files into the store."""

import os
from collections.abc import Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path

from judges.transcript import Role
from loop.common.plurals import plural
from loop.common.progress import Progress, silent
from loop.store import evals, imports, notes, replays, spans, traces
from loop.store.tables import EvalRow
from loop.store.tables.evals import BY_PERSON
from loop.store.tables.imports import ImportBatch
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace
from loop.transfer.exporting import restore
from loop.transfer.files.opening import files_in
from loop.transfer.files.record import Problem
from loop.transfer.import_report import ImportReport
from loop.transfer.items import Export, Run, Written
from loop.transfer.placing import placed
from loop.transfer.reader import Reader
from loop.workspace import Workspace

BATCH = 200
BATCH_WEIGHT = 20_000_000
"""A batch is stored at this many traces, or sooner if their JSON passes this many characters."""
OPENING = 60
"""So many characters of a message are compared with a cell, which may have been cut short."""


def import_paths(
    workspace: Workspace,
    paths: Sequence[Path],
    label: str = "",
    progress: Progress = silent,
    mapped: Sequence[str] = (),
) -> ImportReport:
    """Keeps every good record, and lists the bad ones. Importing twice changes nothing."""
    files = files_in(paths)
    report = ImportReport()
    with Reader(workspace.settings.secret_patterns, progress, mapped, report) as reader:
        batch = ImportBatch(label=label, paths=[_name(workspace, path) for path in paths])
        job = _Import(workspace, batch, reader, report)
        for path in files:
            job.read(path)
        job.save_traces()
        job.save_spans(progress)
        job.save_rows()
        report.problems += reader.unused_maps()
        # Notes go last, so that they find the traces of this import under its label.
        job.save_notes()
        job.save_evals()
    if any(row["import_id"] == batch.import_id for row in imports.listing(workspace.store)):
        report.import_id = batch.import_id
    return report


def _name(workspace: Workspace, path: Path) -> str:
    """The same from any folder of the workspace."""
    path, root = path.resolve(), workspace.root.resolve()
    if path.is_relative_to(workspace.private.resolve()):
        name = path.name + imports.UPLOADED
    else:
        name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    return os.fsencode(name).decode(errors="replace")


class _Import:
    def __init__(
        self, workspace: Workspace, record: ImportBatch, reader: Reader, report: ImportReport
    ) -> None:
        self.report, report.notices = report, reader.notices
        self._workspace, self._label, self._reader = workspace, record.label, reader
        self._record, self._name = record, cache(partial(_name, workspace))
        self._came: dict[str, str] = {}
        """The file of each trace that was read, by its stored id."""
        self._met: traces.Met = {}
        self._batch: list[tuple[Path, Run]] = []
        self._weight = 0
        self._notes: dict[Path, list[Written]] = {}
        self._evals: list[EvalSpec] = []

    def read(self, path: Path) -> None:
        for item in self._reader.read(path):
            if isinstance(item, Problem):
                self.report.problems.append(item)
            elif isinstance(item, Written):
                self._notes.setdefault(path, []).append(item)
            elif isinstance(item, EvalSpec):
                self._evals.append(item)
            elif isinstance(item, Export):
                self.save_traces()
                restore(self._workspace, item, self.report)
            else:
                self._add(path, item)

    def _add(self, path: Path, run: Run) -> None:
        self._batch.append((path, run))
        self._weight += len(run.trace.transcript.model_dump_json())
        if len(self._batch) == BATCH or self._weight > BATCH_WEIGHT:
            self.save_traces()

    def save_traces(self) -> None:
        if self._batch:
            batch = [run.trace for _, run in self._batch]
            saved = replays.save(self._workspace.store, batch, self._label, self._met)
            self._count(saved, [self._name(path) for path, _ in self._batch])
            for (path, run), (*_, stored_as) in zip(self._batch, saved, strict=True):
                self._take_note(path, run, stored_as)
        self._batch, self._weight = [], 0

    def _take_note(self, path: Path, run: Run, stored_as: str) -> None:
        if run.note:
            note = run.note.model_copy(update={"trace_id": stored_as})
            self._notes.setdefault(path, []).append(Written(run.place, note, is_placed=True))

    def save_rows(self) -> None:
        """A sheet for reviewers repeats the question and the answer of traces that came from a log."""
        store, waiting, repeated = self._workspace.store, self._reader.rows(), 0
        while page := list(islice(waiting, traces.PAGE)):
            namesakes = traces.namesakes(store, [run.trace.trace_id for _, run in page], self._label)
            stored = traces.lengths(store, [run.trace.trace_id for _, run in page if not self._label])
            for path, run in page:
                # With no label, a row may name a trace under any.
                name = run.trace.trace_id
                named = namesakes.get(name) or [name] * (name in stored)
                latest = sorted(named, key=self._came.__contains__)[: -traces.NAMESAKES - 1 : -1]
                known = traces.stream(store, latest)
                if told := next((trace for trace in known if _tells_of(run, trace)), None):
                    self._came.setdefault(told.trace_id, self._name(path))
                    self._met.setdefault(told.trace_id, None)
                    self._take_note(path, run, told.trace_id)
                    self.report.traces["unchanged"] += 1
                    repeated += told.transcript != run.trace.transcript
                else:
                    self._add(path, run)
        self.save_traces()
        if repeated:
            self.report.notices.append(
                f"Rows name traces that are stored in full, so only their comments were taken ({repeated:,})."
            )

    def save_spans(self, progress: Progress) -> None:
        for batch in self._reader.spans(BATCH, BATCH_WEIGHT):
            known = self._reader.span_files
            paths = (known.get(name) or known.get(pieces[0]["span_id"]) for name, pieces in batch.items())
            files = [self._name(path) if path else "" for path in paths]
            self._count(spans.save(self._workspace.store, batch, self._label), files)
            progress(f"Storing: {self.report.traces.total():,} traces")

    def _count(self, saved: Sequence[spans.Saved], files: Sequence[str]) -> None:
        brought = [(name, file, change) for (_, change, name), file in zip(saved, files, strict=True)]
        imports.record_traces(self._workspace.store, self._record, brought, self._met)
        self._came |= {stored_as: file for stored_as, file, _ in brought}
        for trace, change, stored_as in saved:
            self.report.traces[change] += 1
            if trace:
                self.report.look_over(trace)
            if trace and change == "added":
                self.report.count(trace)
                if stored_as != trace.trace_id:
                    self.report.notices.append(
                        f"{trace.trace_id} is already stored with other content or another label; "
                        f"this one is kept as {stored_as}."
                    )

    def save_notes(self) -> None:
        store, report, unverified, withdrawn = self._workspace.store, self.report, 0, 0
        for path, written in self._notes.items():
            for item in written:  # LangSmith's feedback may name only a run, which need not be the root
                if (note := item.note).extra.get("span_id") == note.trace_id:
                    note.trace_id = self._reader.spool.trace_of(note.trace_id) or note.trace_id
            file = self._name(path)
            on_traces = list(placed(store, written, file, self._came, self._label, report))
            for note, change, stored_as in imports.add_notes(store, self._record, on_traces, file, path.name):
                report.notes[change] += bool(stored_as)
                withdrawn += not stored_as
                unverified += change == "added" and note.status == "unverified"
                if change == "added" and note.feedback_id not in ("", stored_as):
                    report.notices.append(
                        f"Another note has the id {note.feedback_id}; this one is kept as {stored_as}."
                    )
        report.notices += [
            f"The note {row.feedback_id} is at step {row.step}, and {row.trace_id} has {plural(steps, 'step')}. "
            "`regrade notes edit ID --step N` moves it."
            for row, steps in notes.past_the_end(store)
            if row.trace_id in self._came
        ]
        if withdrawn:
            report.notices.append(f"Notes that were edited or deleted here do not come back ({withdrawn:,}).")
        if unverified:
            report.notices.append(
                f"Scores and comments that may not be complaints wait for your word ({unverified:,}): "
                "`regrade notes --unverified`."
            )
        if self._notes and (waiting := notes.waiting_for_traces(self._workspace.store)):
            report.notices.append(
                f"Notes wait for traces that are not stored yet ({len(waiting)}): {', '.join(waiting[:5])}"
            )

    def save_evals(self) -> None:
        """As drafts: nothing reaches a suite unapproved, and nothing that is in the queue is overwritten."""
        if not self._evals and not self.report.notes["updated"]:
            return
        from loop.proof.catalog import entries
        from loop.proof.stored import refresh

        known = {entry.eval_id: entry.spec.content_hash() for entry in entries(self._workspace)}
        added = []
        for spec in self._evals:
            if spec.eval_id not in known:
                known[spec.eval_id] = spec.content_hash()
                added.append(
                    EvalRow(eval_id=spec.eval_id, spec=spec.plain(), drafted_by=BY_PERSON, touched=True)
                )
                self.report.evals["added"] += 1
                continue
            self.report.evals["unchanged"] += 1
            if known[spec.eval_id] != spec.content_hash():
                self.report.notices.append(
                    f"The workspace has another eval called {spec.eval_id}, and keeps it; rename this one."
                )
        evals.put_successors(self._workspace.store, added)
        imports.record_evals(self._workspace.store, self._record, [row.eval_id for row in added])
        # Those of an import that was cut off at this point, and those that cited a replaced note, have no proof either.
        refresh(self._workspace, [row for row in evals.rows(self._workspace.store) if not row.proof], None)


def _tells_of(row: Run, stored: Trace) -> bool:
    """Whether the row is a short form of this trace, and not another run under its id."""

    def repeats(role: Role) -> bool:
        last = [" ".join(text.split())[:OPENING].rstrip(".…") for _, text in short.said_by(role)[-1:]]
        return any(opening in " ".join(text.split()) for opening in last for _, text in full.said_by(role))

    short, full = row.trace.transcript, stored.transcript
    if stored.spans or len(full.calls) > len(short.calls):
        return bool(row.note) or repeats("user")
    if len(full.steps) > len(short.steps):
        return repeats("user") and repeats("assistant")
    return full.steps == short.steps and row.trace.outcome in (None, stored.outcome)
