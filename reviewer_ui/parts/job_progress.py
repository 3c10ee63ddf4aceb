"""Starting long work, and showing how far it has come."""

from typing import Any

import streamlit as st

from loop.common.progress import Progress
from loop.workspace import Workspace
from reviewer_ui import jobs, shell
from reviewer_ui.markup import button, callout, el

MOMENT = 0.3
"""Seconds that a page waits for a job, before it shows its progress instead."""


def _awaited() -> set[jobs.Job]:
    return shell.kept("jobs.awaited", set())


def awaits(job: jobs.Job) -> None:
    """The page is drawn again when this job is over, even if that is before it was ever seen running."""
    _awaited().add(job)


def watch_writers(old_failures: bool) -> None:
    """Above every page, and before it reads anything, so that it is drawn again with what they have stored."""
    for kind in jobs.WRITERS:
        if job := jobs.running(shell.workspace(), kind):
            awaits(job)
        watch(kind, old_failures=old_failures)


def start(kind: str, work: jobs.Work) -> jobs.Job:
    awaits(job := jobs.start(shell.workspace(), kind, work))
    return job


def starter(label: str, kind: str, work: jobs.Work, ready: bool = True, **looks: Any) -> None:
    busy = jobs.running(shell.workspace(), kind) is not None
    shell.button(label, start, kind, work, disabled=busy or not ready, **looks)


def analysis_button(primary: bool) -> None:
    about = "Groups the notes and findings into themes, and drafts evals for them."
    looks: dict[str, Any] = {"icon": ":material/play_arrow:", "type": "primary" if primary else "secondary"}
    starter("Run the analysis", "analysis", jobs.analyze, help=about, **looks)


def _is_quick(job: jobs.Job) -> bool:
    if not (over := job.over.wait(MOMENT)):
        awaits(job)
    return over


def index() -> bool:
    """For a page that reads the index. False if that takes more than a moment; the page is then drawn again."""
    return not (job := jobs.index(shell.workspace())) or _is_quick(job)


def once_a_visit(kind: str, work: jobs.Work, doing: str, is_free: bool = True) -> str | None:
    """The outcome of work that a page needs. Until there is one, its progress or its failure is shown.

    Work that is free is done again after an import or an analysis.
    """

    def waited_for(workspace: Workspace, progress: Progress) -> str:
        with jobs.foreground():
            return work(workspace, progress)

    visit = shell.for_this_visit()
    key = f"{kind} after {[id(visit.get(f'saw {writer}')) for writer in jobs.WRITERS if is_free]}"
    job = visit[key] = visit.get(key) or jobs.start(shell.workspace(), kind, waited_for, doing)
    if not _is_quick(job):
        _progress(job, True)
    elif job.failed:
        shell.say(f"job.{kind}", "bad", job.status)
    else:
        return job.status
    return None


def watch(kind: str, quietly: bool = False, old_failures: bool = True) -> None:
    """Shows the job's progress, and then why it failed or, to whoever saw it run, its outcome."""
    job = jobs.latest(shell.workspace(), kind)
    closed: set[jobs.Job] = shell.kept("jobs.closed", set())
    seen = shell.for_this_visit().get(f"saw {kind}") is job
    with st.container():  # always there, so that what is being typed below keeps its place
        if job and (job in _awaited() or not job.over.is_set()):
            _progress(job, quietly)
        elif job and job not in closed and (seen or (job.failed and old_failures)):
            close = el(".buttons", button("Close", lambda: closed.add(job)))
            shell.show(f"job.{kind}", callout("bad" if job.failed else "info", "", job.status, close))


def _progress(job: jobs.Job, quietly: bool) -> None:
    """`panel.js` keeps the line up to date, and has the page drawn again when the job is over.

    Not a fragment on a timer: a tick that waits behind an action brings the inputs of the screen before it, and
    Streamlit takes those for the reviewer's.
    """
    if job.over.is_set():
        _awaited().discard(job)
        if not quietly:
            shell.for_this_visit()[f"saw {job.kind}"] = job
        st.rerun()
    shell.show(f"job.{job.kind}", callout("info", "", el("span", job.line(), data_job=job.job_id)))
