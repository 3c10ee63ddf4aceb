"""Long work that goes on while a reviewer moves between pages. Each kind runs once at a time in a workspace."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from judges.errors import InputError
from loop.progress import Progress
from loop.proof.stored import refresh
from loop.review.sample import is_provisional
from loop.store import evals
from loop.workspace import Workspace


@dataclass
class Job:
    status: str
    """Its latest progress; once it is over, its outcome."""
    failed: bool = False
    over: threading.Event = field(default_factory=threading.Event)


_jobs: dict[tuple[Path, str], Job] = {}
_starting = threading.Lock()


def latest(workspace: Workspace, kind: str) -> Job | None:
    return _jobs.get((workspace.root, kind))


def start(workspace: Workspace, kind: str, work: Callable[[Progress], str]) -> Job:
    """`work` gives its outcome in a sentence. If this kind is already running, that job is returned instead."""
    with _starting:
        if (running := latest(workspace, kind)) and not running.over.is_set():
            return running
        job = _jobs[workspace.root, kind] = Job("Starting")

    def run() -> None:
        try:
            job.status = work(lambda status: setattr(job, "status", status))
        except InputError as error:
            job.status, job.failed = str(error), True
        except Exception as error:  # a thread has no caller to raise to
            logging.getLogger(__name__).exception("the %s stopped", kind)
            job.status, job.failed = f"The {kind} stopped: {type(error).__name__}: {error}", True
        finally:
            job.over.set()

    threading.Thread(target=run, name=kind, daemon=True).start()
    return job


def complete_proofs(workspace: Workspace) -> Job:
    """Tries on every trace, and with the judge, the evals whose proofs rest on a sample."""

    def work(progress: Progress) -> str:
        # An eval that is edited or approved meanwhile keeps its provisional proof, and is taken up again.
        while rows := [row for row in evals.rows(workspace.store) if is_provisional(row)]:
            judged = any(row.spec["scoring_method"] != "deterministic" for row in rows)
            refresh(workspace, rows, workspace.model() if judged else None, progress)
        return "The proofs are complete."

    earlier = latest(workspace, "proof")
    return earlier if earlier and earlier.failed else start(workspace, "proof", work)


def analyze(workspace: Workspace) -> Job:
    def work(progress: Progress) -> str:
        from loop.analysis import pipeline

        report = pipeline.analyze(workspace, progress)
        drafts = [row for row in evals.rows(workspace.store) if row.status == "draft"]
        proven = sum(bool(row.proof.get("proven")) for row in drafts)
        if report.spending is None:
            how = "It was done offline, as no model is set."
        elif report.state.get("model_failed"):
            how = f"It was done by code alone: {report.spending['model']} gave nothing usable."
        else:
            how = f"It was done with {report.spending['model']}."
        return f"The analysis is done. Drafts to review: {len(drafts)}, of which proven: {proven}. {how}"

    return start(workspace, "analysis", work)
