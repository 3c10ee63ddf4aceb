"""Scoring trace files, or the store, by the suite, and what the verdicts add up to."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judges.errors import InputError
from judges.verdict import errored
from loop.common.objectives import Assessment
from loop.common.progress import Progress, silent
from loop.suite.conversations import Conversation, conversations, score
from loop.suite.files import check_thresholds, load_evals
from loop.suite.names import Known, misnamed
from loop.suite.scoring import FailureRate, Scored, failure_rate
from loop.suite.spec import EvalSpec
from loop.traces.formats.fields import moment
from loop.traces.model import Trace
from loop.transfer.files.record import Problem
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model
    from loop.runs.monitoring import Window
    from loop.transfer.reading import Reading

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
MOST_SKIPPED = 0.1
"""`if_unseen: skip` allows for a blind call now and then. Past this share of its traces, an eval guards little."""


@dataclass(frozen=True)
class Selection:
    """These files, or else the stored traces with this label and from this time on."""

    paths: Sequence[Path] = ()
    label: str | None = None
    since: str | None = None
    sample: int | None = None
    """How many of them the evals with a judge score. The others always score all."""
    mapped: Sequence[str] = ()
    """For tables among the files, as `FIELD=COLUMN`."""


@dataclass
class Reach:
    """How many traces put one eval to the test."""

    eval_id: str
    met: int = 0
    skipped: list[Scored] = field(default_factory=list)
    """Those of them in which it let a call go unread."""

    @property
    def too_blind(self) -> bool:
        return len(self.skipped) > MOST_SKIPPED * self.met


@dataclass
class CheckReport:
    specs: list[EvalSpec]
    scored: list[Scored] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    spending: dict[str, Any] | None = None
    conversations: int = 0
    settling: int = 0
    """Conversations that are still going on, and were left for later."""
    objectives: list[Assessment] = field(default_factory=list)
    tolerated: Collection[str] = ()
    """The evals whose single failures the objectives allow for."""
    reading: "Reading | None" = None
    """What was understood of the files, if any were given."""
    failure_rates: list[FailureRate] = field(default_factory=list)
    known: Known = field(default_factory=Known)
    """The tools that the traces have shown."""

    @cached_property
    def reach(self) -> list[Reach]:
        found = {spec.eval_id: Reach(spec.eval_id) for spec in self.specs}
        for item in self.scored:
            outside = item.result.verdict == "not_applicable"
            found[item.eval_id].met += bool(item.result.unread) or not outside
            if outside and item.result.unread:
                found[item.eval_id].skipped.append(item)
        return list(found.values())

    @cached_property
    def status(self) -> int:
        """1 if something that gates failed; 3 if the result is inconclusive or nothing was scored."""
        if self.problems:
            return 2
        verdicts: set[str] = {item.result.verdict for item in self.scored if item.result.verdict != "fail"}
        for item in (item for item in self.scored if item.result.verdict == "fail"):
            verdicts.add("error" if not item.gates else "pass" if item.eval_id in self.tolerated else "fail")
        if "fail" in verdicts or any(found.met is False for found in self.objectives):
            return 1
        unmeasured = any(found.met is None for found in self.objectives)
        blind = any(reach.too_blind for reach in self.reach)
        return 3 if "error" in verdicts or "pass" not in verdicts or unmeasured or blind else 0

    def plain(self) -> dict[str, Any]:
        return {
            "results": [
                {**item.plain(), "unread": [{"step": c.step, "reason": c.reason} for c in item.result.unread]}
                for item in self.scored
            ],
            "applied_to_nothing": [reach.eval_id for reach in self.reach if not reach.met],
            "failure_rates": [vars(found) for found in self.failure_rates],
            "exit_status": self.status,
            "problems": [str(problem) for problem in self.problems],
            "read": self.reading and self.reading.plain(),
            "model": self.spending,
            "settling": self.settling,
            "objectives": [found.model_dump() for found in self.objectives],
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
    if selection.mapped and not selection.paths:
        raise InputError("--map names the columns of files, and no file was given")
    files = load_evals(workspace, suite, eval_ids)
    if selection.since:
        check_thresholds(workspace, files)
    report = CheckReport([file.spec for file in files])
    model = workspace.model(dry_run)
    window = None
    if selection.paths:
        runs = conversations(_from_files(workspace, selection, report))
        report.scored = score(report.specs, _counted(runs, report), model, selection.sample, progress)
    else:
        window = _score_store(workspace, selection, report, model, progress)
    if reasons := misnamed(workspace, report.specs, report.known):
        report.scored = [
            replace(item, result=errored(reasons[item.eval_id]))
            if item.eval_id in reasons and item.result.verdict != "fail"
            else item
            for item in report.scored
        ]
    if model and (model.meter.calls or model.meter.cached or any(spec.uses_judge for spec in report.specs)):
        report.spending = model.spending()
    rates = (failure_rate(spec, report.scored, workspace.settings.judge_model) for spec in report.specs)
    report.failure_rates = list(filter(None, rates))
    if window and report.scored:
        report.objectives, report.tolerated = window.assess(report.scored)
    return report


def _counted(runs: Iterator[Conversation], report: CheckReport) -> Iterator[Conversation]:
    for run in runs:
        report.conversations += 1
        report.known.see(run[0].transcript)
        yield run


def _from_files(workspace: Workspace, selection: Selection, report: CheckReport) -> Iterator[list[Trace]]:
    from loop.transfer.files.opening import files_in
    from loop.transfer.items import Export
    from loop.transfer.reader import Reader

    with Reader(workspace.settings.secret_patterns, mapped=selection.mapped) as reader:
        report.reading = reader.reading
        for item in reader.traces(files_in(selection.paths)):
            if isinstance(item, Export):
                report.problems.append(
                    Problem(item.header.place, "an export of a workspace: `regrade import` it first")
                )
            elif isinstance(item, Problem):
                report.problems.append(item)
            elif item.session_id:
                reader.spool.hold(item)
            else:
                yield [item]
        yield from reader.spool.sessions()


def _score_store(
    workspace: Workspace, selection: Selection, report: CheckReport, model: "Model | None", progress: Progress
) -> "Window | None":
    """First by code alone, which remembers. Traces are then read again for a model, a plug-in or an objective."""
    since = parse_since(selection.since) if selection.since else None
    if not workspace.has_store:
        return None
    from loop.runs import remembering
    from loop.store import conversations as stored
    from loop.store import spans, traces

    store, quiet = workspace.store, stored.quiet_since(workspace.settings.settle_seconds)
    spans.catch_up(store, quiet)
    chosen = dict.fromkeys(traces.ids(store, selection.label, since))
    found = stored.around(store, list(chosen))
    settled = [turns for turns in found if stored.settled(turns, quiet)]
    report.settling = len(found) - len(settled)
    by_code = [spec for spec in report.specs if remembering.is_closed(spec)]
    others = [spec for spec in report.specs if not remembering.is_closed(spec)]
    for_the_model = []
    for turns, done in zip(settled, remembering.score_all(workspace, by_code, settled, chosen), strict=True):
        if done:
            report.conversations += 1
            report.known.add_all(done.tools)
            if model and any(item.result.questions for item in done.scored):
                for_the_model.append(turns)
            else:
                report.scored += done.scored
            progress(f"Scoring: {report.conversations:,} traces")
    runs = conversations(stored.load(store, for_the_model), chosen)
    report.scored += score(by_code, runs, model, progress=progress)
    window, gate = None, workspace.settings.gate
    runs = conversations(stored.load(store, settled), chosen)
    if since and (gate.objectives or gate.thresholds):
        from loop.runs.monitoring import Window

        window = Window(workspace.settings)
        runs = map(window.see, runs)
    if others or window:
        report.scored += score(others, runs, model, selection.sample, progress)
    return window
