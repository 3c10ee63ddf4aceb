"""Scoring trace files, or the store, by the suite."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from judges.errors import InputError
from loop.files.opening import files_in
from loop.files.record import Problem
from loop.progress import Progress, silent
from loop.reading import read_file
from loop.suite.files import load_evals
from loop.suite.scoring import Scored, exit_status, score_traces
from loop.suite.spec import EvalSpec
from loop.traces.formats.fields import moment
from loop.traces.model import Trace
from loop.workspace import Workspace

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@dataclass(frozen=True)
class Selection:
    """These files, or else the stored traces with this label and from this time on."""

    paths: Sequence[Path] = ()
    label: str | None = None
    since: str | None = None


@dataclass(frozen=True)
class CheckReport:
    specs: list[EvalSpec]
    scored: list[Scored]
    problems: list[Problem]
    spending: dict[str, Any] | None

    @property
    def status(self) -> int:
        return 2 if self.problems else exit_status(self.scored)

    def plain(self) -> dict[str, Any]:
        problems = [str(problem) for problem in self.problems]
        return {
            "results": [item.plain() for item in self.scored],
            "exit_status": self.status,
            "problems": problems,
            "model": self.spending,
        }


def parse_since(text: str) -> datetime:
    if ago := re.fullmatch(r"(\d{1,5})\s?([mhdw])", text.strip().lower()):
        return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
    if re.match(r"\d{4}-\d\d-\d\d", text) and (start := moment(text)):
        return start
    raise InputError(f"--since takes an ISO date or time, or an age such as 30m, 24h or 7d, not {text!r}")


def check(
    workspace: Workspace,
    selection: Selection,
    suite: str | None = None,
    eval_ids: Sequence[str] = (),
    dry_run: bool = False,
    progress: Progress = silent,
) -> CheckReport:
    if selection.paths and (selection.label is not None or selection.since):
        raise InputError("--label and --since choose among the stored traces, and cannot be given with files")
    specs = [file.spec for file in load_evals(workspace, suite, eval_ids)]
    model = workspace.model(dry_run) if any(spec.uses_judge for spec in specs) else None
    problems: list[Problem] = []
    runs = (
        _from_files(workspace, files_in(selection.paths), problems)
        if selection.paths
        else _from_store(workspace, selection)
    )
    return CheckReport(
        specs, score_traces(specs, runs, model, progress), problems, model.spending() if model else None
    )


def _from_files(workspace: Workspace, paths: list[Path], problems: list[Problem]) -> Iterator[Trace]:
    for path in paths:
        for item in read_file(path, workspace.settings.secret_patterns):
            if isinstance(item, Problem):
                problems.append(item)
            elif isinstance(item, Trace):
                yield item


def _from_store(workspace: Workspace, selection: Selection) -> Iterator[Trace]:
    since = parse_since(selection.since) if selection.since else None
    if not workspace.has_store:
        return iter(())
    from loop.store import traces

    return traces.stream(workspace.store, traces.ids(workspace.store, selection.label, since))
