"""Runs in and out of the store. Each trial is stored as a trace too, so its failures feed the next analysis."""

import os
from collections.abc import Sequence
from datetime import datetime
from itertools import dropwhile
from typing import Any

from pydantic import BaseModel

from judges.errors import InputError
from judges.transcript import Transcript
from loop.common.clock import now
from loop.common.stats import Rate
from loop.runs.baseline import Key
from loop.runs.report import RunReport
from loop.runs.trial import Trial
from loop.store import runs
from loop.store.tables.runs import Run
from loop.traces.model import Trace
from loop.workspace import Workspace

REMEMBERED = 20
"""Earlier runs that are searched for a failure that has come back."""


class RunSummary(BaseModel):
    run_id: str
    name: str | None
    suite: str
    started_at: datetime
    conditions: dict[str, Any]
    exit_status: int | None
    """None until it has finished."""
    success: Rate | None


def begin(
    workspace: Workspace, suite: str, name: str | None, conditions: dict[str, Any], plan: str, resume: bool
) -> tuple[Run, list[Trial]]:
    run_id = f"{now():%Y%m%d-%H%M%S}-{os.urandom(2).hex()}"
    new = Run(run_id=run_id, suite=suite, name=name, conditions=conditions, plan=plan)
    run, done = runs.begin(workspace.store, new, fresh=not resume)
    return run, [Trial.model_validate(trial) for trial in done]


def keep(workspace: Workspace, run: Run, played: Sequence[tuple[Trial, Transcript]]) -> None:
    batch = [
        Trace(
            trace_id=f"{run.run_id}/{trial.eval_id}/{trial.case_id}/{trial.number}",
            transcript=transcript,
            outcome={"pass": 1.0, "fail": 0.0}.get(trial.verdict),
            task_id="/".join(trial.key),
            trial=str(trial.number),
            model=trial.conditions.get("model") or run.conditions.get("model"),
            metadata={"scenario": trial.scenario},
        )
        for trial, transcript in played
    ]
    trials = [trial.model_dump(mode="json", exclude_defaults=True) for trial, _ in played]
    for (trial, _), kept in zip(played, runs.keep(workspace.store, run.run_id, trials, batch), strict=True):
        trial.trace_id = kept


def earlier_reports(workspace: Workspace, suite: str | None = None) -> list[RunReport]:
    """The reports of finished runs, newest first."""
    return [RunReport(**r.report) for r in runs.newest(workspace.store, REMEMBERED, suite, finished=True)]


def listing(workspace: Workspace, limit: int = 200) -> list[RunSummary]:
    """The newest runs first."""
    return [
        RunSummary(**run.model_dump(exclude={"report"}), success=run.report.get("metrics", {}).get("success"))
        for run in runs.newest(workspace.store, limit)
    ]


def find(workspace: Workspace, name: str) -> RunReport | None:
    return RunReport(**run.report) if (run := runs.find(workspace.store, name)) else None


def document(workspace: Workspace, name: str) -> RunReport:
    if report := find(workspace, name):
        return report
    raise InputError(f"no finished run is called {name!r}; `regrade runs` lists them")


def last_pass(workspace: Workspace, key: Key, run_id: str) -> str | None:
    """The trace of the latest run before that one in which this case passed."""
    before = [*dropwhile(lambda report: report.run_id != run_id, earlier_reports(workspace))][1:]
    results = (result for report in before for result in report.results)
    return next((r.trace_id for r in results if r.key == key and r.verdict == "pass"), None)
