"""Long work that goes on while a reviewer moves between pages. Each kind runs once at a time in a workspace."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from judges.errors import InputError
from loop.common.plurals import plural
from loop.common.progress import Progress
from loop.proof import catalog
from loop.proof.sample import sample
from loop.proof.stored import proof_of, refresh
from loop.review import connecting
from loop.store import evals, search, traces
from loop.views import doctor
from loop.views.hints import without_commands
from loop.views.model import untried
from loop.workspace import Workspace

PROBE, TRIAL = "test of the model", "trial of the judges"
WRITERS = ("import", "analysis", TRIAL)
"""The jobs that may change what any page shows."""
Work = Callable[[Workspace, Progress], str]
"""Gives its outcome in a sentence."""


class _Cancelled(Exception):
    """Ends a job at its next report of progress."""


@dataclass(eq=False)
class Job:
    kind: str
    status: str
    """Its latest progress; once it is over, its outcome."""
    failed: bool = False
    over: threading.Event = field(default_factory=threading.Event)
    job_id: str = field(default_factory=secrets.token_hex)

    def line(self) -> str:
        return f"{without_commands(self.status)}…"

    def end(self, outcome: str, failed: bool = False) -> None:
        """The first outcome stands. To end a job that still runs is to cancel it."""
        if not self.over.is_set():
            self.status, self.failed = outcome, failed
            self.over.set()


_jobs: dict[tuple[Path, str], Job] = {}
_starting = threading.Lock()
_indexed: dict[Path, str] = {}
_waited_for: list[object] = []
_quiet = threading.Condition()


@contextmanager
def foreground() -> Iterator[None]:
    """For work that a person waits for. Threads share one interpreter, so the jobs stand aside meanwhile."""
    with _quiet:
        _waited_for.append(None)
    try:
        yield
    finally:
        with _quiet:
            _waited_for.pop()
            _quiet.notify_all()


def latest(workspace: Workspace, kind: str) -> Job | None:
    return _jobs.get((workspace.root, kind))


def running(workspace: Workspace, kind: str) -> Job | None:
    return job if (job := latest(workspace, kind)) and not job.over.is_set() else None


def progress_of(job_id: str) -> str | None:
    """None once it is over."""
    job = next((job for job in list(_jobs.values()) if job.job_id == job_id), None)
    return job.line() if job and not job.over.is_set() else None


def forget(workspace: Workspace, *kinds: str) -> None:
    """For outcomes that were about other settings."""
    for kind in kinds:
        if (job := latest(workspace, kind)) and (job.over.is_set() or kind in (PROBE, "proof")):
            del _jobs[workspace.root, kind]


def start(workspace: Workspace, kind: str, work: Work, doing: str = "") -> Job:
    """If this kind is already running, that job is returned instead."""
    with _starting:
        if begun := running(workspace, kind):
            return begun
        job = _jobs[workspace.root, kind] = Job(kind, doing or f"Working on the {kind}")

    def progress(status: str) -> None:
        if not job.over.is_set():
            job.status = status
            with _quiet:
                _quiet.wait_for(lambda: not _waited_for, timeout=1)
        if job.over.is_set():
            raise _Cancelled

    def run() -> None:
        try:
            job.end(work(workspace, progress))
        except (InputError, _Cancelled) as error:
            job.end(str(error), failed=True)
        except Exception as error:  # a thread has no caller to raise to
            logging.getLogger(__name__).exception("the %s stopped", kind)
            job.end(f"The {kind} stopped: {type(error).__name__}: {error}", failed=True)
        finally:
            job.over.set()

    threading.Thread(target=run, name=kind, daemon=True).start()
    return job


def complete_proofs(workspace: Workspace) -> Job:
    """Tries on every trace, and with the judge, the evals whose proofs rest on a sample."""
    store = workspace.store

    def work(workspace: Workspace, progress: Progress) -> str:
        catalog.entries(workspace)  # the proof of a file that nobody has decided on is kept in memory
        # An eval that is edited, approved or labelled meanwhile is taken up again.
        relabelled: set[str] = set()
        while rows := [
            row for row in evals.rows(store) if proof_of(row).provisional or row.eval_id in relabelled
        ]:
            labels = {row.eval_id: evals.labels(store, row.eval_id) for row in rows}
            refresh(workspace, rows, workspace.model(), progress, again=True)
            relabelled = {name for name, before in labels.items() if evals.labels(store, name) != before}
        return "The proofs are complete."

    earlier = latest(workspace, "proof")
    return earlier if earlier and earlier.failed else start(workspace, "proof", work)


def index(workspace: Workspace) -> Job | None:
    """Brings the search index up to date, if any trace has come or grown since it last was."""
    stamp = traces.stamp(workspace.store)

    def work(workspace: Workspace, progress: Progress) -> str:
        search.index(workspace.store, progress)
        _indexed[workspace.root] = stamp
        return "Every trace can be searched."

    return None if _indexed.get(workspace.root) == stamp else start(workspace, "indexing", work)


def analyze(workspace: Workspace, progress: Progress) -> str:
    from loop.analysis import pipeline

    report = pipeline.analyze(workspace, progress)
    drafts = [row for row in evals.rows(workspace.store) if row.status == "draft"]
    proven = sum(proof_of(row).proven for row in drafts)
    if report.spending is None:
        how = "It was done offline, as no model was set."
    elif report.state.get("model_failed"):
        how = f"It was done by code alone: {report.spending['model']} gave nothing usable."
    else:
        how = f"It was done with {report.spending['model']}."
    done = (
        f"The analysis is done. It left {plural(len(drafts), 'draft')} to review, {proven:,} of them proven."
    )
    return f"{done} {how} {report.without_encoder()}".strip()


def probe_model(workspace: Workspace, progress: Progress) -> str:
    found = list(doctor.examine_model(workspace))
    said = " ".join(dict.fromkeys(f"{one.detail.rstrip('.')}. {one.mend}".strip() for one in found))
    if any(one.status == "problem" for one in found):
        raise InputError(said)
    return said


def try_judges(workspace: Workspace, progress: Progress) -> str:
    return connecting.try_judges(workspace, untried(workspace, catalog.adopt(workspace)), progress)


def prepare_drafting(workspace: Workspace, progress: Progress) -> str:
    """Loads what drafting from a note needs, which takes seconds, while the reviewer is still reading."""
    progress("Loading")
    import_module("loop.review.from_note")
    progress("Drawing a sample")
    sample(workspace.store)
    return "Ready to draft."
