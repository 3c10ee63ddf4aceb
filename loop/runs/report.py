"""A run as one JSON document. The table, the JUnit file and the Markdown are all drawn from it."""

import json
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from judges.verdict import Verdict
from loop.common.objectives import Assessment, assess
from loop.runs import gate
from loop.runs.baseline import Cases, EvalCase, Key, Standing, case_hash
from loop.runs.conditions import fingerprint
from loop.runs.metrics import Metrics, measure
from loop.runs.trial import Trial
from loop.settings import GateSettings
from loop.store.tables.runs import Run
from loop.suite.cases import Action, Case
from loop.suite.spec import EvalSpec

Change = Literal["new", "returned", "fixed"]
WITHHELD = "held back, so its reason is not shown"


class CaseReport(BaseModel):
    eval_id: str
    case_id: str
    step: int | None
    failure_type: str | None
    scenario: str
    trace_id: str | None
    verdict: Verdict
    reason: str
    gates: bool
    passes: int
    trials: int
    flaky: bool
    change: Change | None
    held_back: bool
    expects_action: bool
    version: str | None = Field(default=None, exclude_if=lambda version: version is None)
    """Of the rule and the case that were run. Release 0.1.0 did not keep it."""

    @property
    def key(self) -> Key:
        return self.eval_id, self.case_id

    def is_of(self, version: str) -> bool:
        return self.version in (None, version)


def versions(specs: Iterable[EvalSpec]) -> dict[Key, str]:
    return {(s.eval_id, case.case_id): _version(EvalCase(s, case)) for s in specs for case in s.cases}


def _version(one: EvalCase) -> str:
    """Settled questions and recordings are left out: they are added to turn an error into a verdict."""
    return case_hash(
        one.spec.model_copy(update={"settled": []}), one.case.model_copy(update={"recordings": []})
    )


class FailureCount(BaseModel):
    now: int
    before: int | None


class UnrecordedCall(BaseModel):
    eval_id: str
    case_id: str
    tool: str
    arguments: dict[str, Any]
    command: str


class RunReport(BaseModel):
    """Releases have stored this, so a new field needs a default."""

    run_id: str
    suite: str
    exit_status: int
    reasons: list[str]
    conditions: dict[str, Any]
    repeat: int
    results: list[CaseReport]
    metrics: Metrics
    objectives: list[Assessment]
    failure_types: dict[str, FailureCount]
    unrecorded_calls: list[UnrecordedCall]
    loose_matches: dict[str, int] = Field(default={}, exclude_if=lambda counts: not counts)
    """The calls that were answered with no exact recording: by `free wording`, and by a `default`."""
    resumed_trials: int = 0
    warnings: list[str] = []
    baseline: str | None = Field(default=None, exclude_if=lambda path: path is None)
    """The file that this run saved as the baseline."""

    def shown(self) -> "RunReport":
        """Less what held-back cases say and ask, since a coding agent may be the one who reads it."""
        held = {result.key for result in self.results if result.held_back}
        results = [
            r.model_copy(update={"reason": WITHHELD}) if r.held_back and r.reason else r for r in self.results
        ]
        calls = [call for call in self.unrecorded_calls if (call.eval_id, call.case_id) not in held]
        return self.model_copy(update={"results": results, "unrecorded_calls": calls})


def build(
    run: Run,
    settings: GateSettings,
    cases: Cases,
    trials: Mapping[Key, Sequence[Trial]],
    standings: Mapping[Key, Standing],
    repeat: int,
    earlier: Sequence[RunReport],
) -> RunReport:
    """`earlier` has the suite's last runs, newest first."""
    judged = {key: gate.judge_case(tried, standings.get(key), len(trials)) for key, tried in trials.items()}
    every = [trial for tried in trials.values() for trial in tried]
    # The gate's own repeats were picked for having failed, and would bias every figure.
    planned = [trial for trial in every if trial.number < repeat]
    metrics = measure(planned)
    objectives = assess(settings.objectives, metrics)
    decision = gate.decide(judged, standings, settings, objectives)
    now = {key: _version(cases[key]) for key in judged}
    past = [
        {r.key: r for r in report.results if r.verdict != "error" and r.is_of(now.get(r.key, ""))}
        for report in earlier
    ]
    results = [
        _case(
            cases[key].case,
            now[key],
            result,
            standings.get(key),
            [then[key].verdict for then in past if key in then],
        )
        for key, result in judged.items()
    ]
    said = {name: value for trial in planned for name, value in trial.conditions.items()}
    said |= {name: fingerprint([said[name]]) for name in ("prompt", "tools") if name in said}
    return RunReport(
        run_id=run.run_id,
        suite=run.suite,
        exit_status=decision.status,
        reasons=decision.reasons,
        conditions={**run.conditions, **said},
        repeat=repeat,
        results=results,
        metrics=metrics,
        objectives=objectives,
        failure_types=_by_type(results, past[0] if past else {}),
        unrecorded_calls=unrecorded_calls(every),
        loose_matches=sum((Counter(trial.loose_matches) for trial in planned), Counter[str]()),
    )


def unrecorded_calls(trials: Iterable[Trial]) -> list[UnrecordedCall]:
    missing = {_how_to_record(trial, call): (trial, call) for trial in trials for call in trial.unrecorded}
    return [
        UnrecordedCall(eval_id=trial.eval_id, case_id=trial.case_id, **call.model_dump(), command=command)
        for command, (trial, call) in missing.items()
    ]


def _case(
    case: Case, version: str, result: gate.CaseResult, standing: Standing | None, past: Sequence[str]
) -> CaseReport:
    shown, tried = result.shown, gate.outcomes(result.trials)
    return CaseReport(
        **shown.model_dump(include={"eval_id", "case_id", "step", "scenario", "failure_type", "trace_id"}),
        verdict=result.verdict,
        reason=" ".join(filter(None, [shown.reason, result.note and f"({result.note})"])),
        gates=result.gates,
        passes=sum(tried),
        trials=len(tried),
        flaky=0 < sum(tried) < len(tried),
        change=_change(result.verdict, standing, past),
        held_back=case.held_back,
        expects_action=case.is_counter,
        version=version,
    )


def _change(verdict: str, standing: Standing | None, before: Sequence[str]) -> Change | None:
    """Against the baseline, or else the last run. `before` is newest first."""
    last = ("fail" if standing.mostly_fails else "pass") if standing else next(iter(before), None)
    if verdict == "pass" and last == "fail":
        return "fixed"
    if verdict == "fail" and last == "pass":
        once_fixed = "pass" in before and "fail" in before[before.index("pass") :]
        return "returned" if once_fixed or (standing and standing.failed_before) else "new"
    return None


def _by_type(results: Sequence[CaseReport], last: Mapping[Key, CaseReport]) -> dict[str, FailureCount]:
    """Failed cases by type, now and (over the same cases) in the last run."""
    same = [last[result.key] for result in results if result.key in last]
    now, then = ([r.failure_type or "" for r in side if r.verdict == "fail"] for side in (results, same))
    return {
        kind: FailureCount(now=now.count(kind), before=then.count(kind) if same else None)
        for kind in sorted({*now, *then})
    }


def _how_to_record(trial: Trial, call: Action) -> str:
    arguments = json.dumps(call.arguments, ensure_ascii=False)
    words = ["regrade", "cases", "record", *trial.key, call.tool, arguments, "--result", "RESULT"]
    return shlex.join(words)
