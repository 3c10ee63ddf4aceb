"""`regrade run`: every case with the agent, repeats where the gate is in doubt, and the report."""

import platform
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from judges.digests import digest
from judges.errors import InputError
from loop.common.progress import Progress, silent
from loop.runs import baseline, gate, history, report
from loop.runs.baseline import Cases, EvalCase, Key
from loop.runs.conditions import conditions_of
from loop.runs.pool import Agents, Pool
from loop.runs.trial import Trial
from loop.store import runs
from loop.suite.cases import Recording
from loop.suite.files import EvalFile, check_thresholds, load_evals
from loop.suite.names import Known, misnamed
from loop.suite.spec import EvalSpec
from loop.workspace import Workspace

NAMED = 5
"""Cases that a warning names, so that it stays a line or two."""
BYPASS = (
    "The agent answered {cases} without calling any tool through Regrade, though the recording has calls. "
    "If it uses tools of its own, they ran for real."
)


@dataclass(frozen=True)
class RunOptions:
    suite: str | None = None
    eval_ids: Sequence[str] = ()
    repeat: int = 1
    name: str | None = None
    save_baseline: bool = False
    resume: bool = False
    cases: Sequence[str] = ()
    """Each as `eval_id/case_id`; by default, all."""
    record: Callable[[str, str, list[Recording]], object] | None = None
    """Takes an eval's id, a case's id, and what the live tools answered to its calls that had no recording."""


def chosen_evals(
    workspace: Workspace, suite: str | None, eval_ids: Sequence[str]
) -> tuple[Path, list[EvalFile]]:
    """The evals of one suite, and its folder: a suite is for one agent."""
    files = load_evals(workspace, suite, eval_ids)
    places = (file.path.relative_to(workspace.suites).parts for file in files)
    names = sorted({parts[0] if len(parts) > 1 else "" for parts in places})
    if len(named := list(filter(None, names))) > 1:
        raise InputError(
            f"there are several suites ({', '.join(named)}), each for one agent; choose one with --suite"
        )
    return workspace.suites / (names[-1] if names else ""), files


def cases_of(files: Sequence[EvalFile]) -> Cases:
    return {(f.spec.eval_id, case.case_id): EvalCase(f.spec, case) for f in files for case in f.spec.cases}


def playable(cases: Cases, own_tools: bool) -> Cases:
    return {key: one for key, one in cases.items() if not one.case.obstacle(own_tools)}


def _chosen_cases(files: Sequence[EvalFile], options: RunOptions) -> Cases:
    cases, wanted = cases_of(files), set(options.cases)
    if unknown := wanted - set(map("/".join, cases)):
        raise InputError(f"no case is called {min(unknown)!r}; `regrade cases` lists them")
    chosen = [key for key in cases if "/".join(key) in wanted or key[0] in options.eval_ids]
    return {key: cases[key] for key in chosen} if wanted else cases


def run(
    workspace: Workspace,
    options: RunOptions,
    progress: Progress = silent,
    alert: Callable[[str], None] = silent,
) -> report.RunReport:
    """The report. `alert` hears at once of an agent that seems to bypass the recorded tools, and may raise."""
    settings = workspace.settings
    if not (agent := settings.run.agent):
        raise InputError(
            "name the agent with --agent (such as my_agent.py:run), or `agent` under [run] in regrade.toml"
        )
    eval_ids = [*options.eval_ids, *(name.partition("/")[0] for name in options.cases)]
    folder, files = chosen_evals(workspace, options.suite, eval_ids)
    check_thresholds(workspace, files)
    specs, chosen = [file.spec for file in files], _chosen_cases(files, options)
    cases = playable(chosen, own_tools := settings.run.own_tools)
    recorded = [key for key, (_, case) in cases.items() if case.recordings and not own_tools]
    accepted = None if options.save_baseline else baseline.read(folder)
    if settings.gate.no_new_failure and accepted is None and not options.save_baseline:
        raise InputError(
            f"`no_new_failure` needs {folder / baseline.NAME}; make it with `regrade run --save-baseline`"
        )
    standings = baseline.standings(accepted, cases) if accepted else {}
    repeat = max(options.repeat, baseline.TRIALS) if options.save_baseline else options.repeat
    agents = Agents(workspace, agent)
    conditions = conditions_of(workspace, agent, agents.files, specs)
    plan = digest([conditions, repeat, options.name, options.save_baseline, list(cases), platform.node()])
    with closing(Pool(workspace, agents, cases, progress, bool(options.record))) as pool:
        stored, done = history.begin(workspace, folder.name, options.name, conditions, plan, options.resume)
        pool.keep, trials = partial(history.keep, workspace, stored), pool.trials
        for trial in done:
            pool.add(trial)
        # One case that calls for a tool is played alone, before the others can do anything for real.
        first = sorted(recorded, key=lambda key: cases[key].case.expects is None)[:1]
        pool.play(first, 1)
        for warning in _bypassed(trials, first):
            alert(warning)
        pool.play(cases, repeat)
        pool.play([k for k in cases if gate.in_doubt(trials[k][:repeat], standings.get(k))], gate.RETRIALS)
    _doubt_misnamed(workspace, specs, trials)
    warnings = _bypassed(trials, recorded)
    for key, tried in trials.items():
        if options.record and (new := [recording for trial in tried for recording in trial.recorded]):
            options.record(*key, new)
            warnings += [f"{'/'.join(key)} has new recordings; read them, and commit them."]
    left_out = {
        "/".join(key): one.case.obstacle(own_tools) for key, one in chosen.items() if key not in cases
    }
    warnings += [f"{name} was not run: {why}." for name, why in left_out.items()]
    warnings += [f"{spec.eval_id} has no case, so it was not run." for spec in specs if not spec.cases]
    earlier = history.earlier_reports(workspace, stored.suite)
    document = report.build(stored, settings.gate, cases, trials, standings, repeat, earlier)
    document.resumed_trials, document.warnings = len(done), warnings
    errors = len({trial.key for trial in pool.errors()})
    if options.save_baseline and (errors or not cases):
        cause = f"{errors} of {len(cases)} cases ended in error" if errors else "no case was run"
        document.warnings += [f"No baseline was saved, since {cause}. Any earlier baseline stays as it was."]
    elif options.save_baseline:
        outcomes = {key: gate.outcomes(tried) for key, tried in trials.items()}
        saved = baseline.save(folder, cases, outcomes, document.conditions)
        document.baseline = str(saved.relative_to(workspace.root))
    runs.finish(workspace.store, stored, document.model_dump())
    return document


def _bypassed(trials: dict[Key, list[Trial]], recorded: Collection[Key]) -> list[str]:
    """A warning, if the agent answered with no call where the recorded run made one."""
    names = ["/".join(key) for key in recorded if any(t.steps and not t.tools_called for t in trials[key])]
    more = f" and {len(names) - NAMED} more" if names[NAMED:] else ""
    return [BYPASS.format(cases=", ".join(names[:NAMED]) + more)] if names else []


def _doubt_misnamed(workspace: Workspace, specs: list[EvalSpec], trials: dict[Key, list[Trial]]) -> None:
    known, every = Known(), list(chain.from_iterable(trials.values()))
    for trial in every:
        for tool, arguments in trial.arguments_passed.items():
            known.tools[tool].update(arguments)
    reasons = misnamed(workspace, specs, known)
    for trial in every:
        if trial.eval_id in reasons and trial.verdict != "fail":
            trial.verdict, trial.reason = "error", reasons[trial.eval_id]
