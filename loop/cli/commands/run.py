"""`regrade run`."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judges.errors import InputError
from loop.cli.commands.check import Evals
from loop.cli.options import AgentName, Env, HeldBack, Json, MaxCost, Suite
from loop.cli.output import agreed, emit, next_step, open_workspace, say, table, warn, working
from loop.common.plurals import plural

if TYPE_CHECKING:
    from loop.runs.report import RunReport

app = typer.Typer()


@app.command("run")
def run(
    agent: AgentName = None,
    suite: Suite = None,
    eval_ids: Evals = None,
    cases: Annotated[
        list[str] | None, typer.Option("--case", metavar="EVAL/CASE", help="Only this case.")
    ] = None,
    repeat: Annotated[int, typer.Option(min=1, max=1000, help="Try each case this many times.")] = 1,
    label: Annotated[str | None, typer.Option(help="A name for this run, for `regrade compare`.")] = None,
    save_baseline: Annotated[
        bool, typer.Option("--save-baseline", help="Keep each case's pass rate as the suite's baseline.")
    ] = False,
    model: Annotated[str | None, typer.Option(help="The agent's model.")] = None,
    python: Annotated[Path | None, typer.Option(help="The interpreter for a Python agent.")] = None,
    env: Env = None,
    live: Annotated[
        list[str] | None, typer.Option(metavar="TOOL=FILE:FUNCTION", help="Really run this tool.")
    ] = None,
    record: Annotated[
        bool,
        typer.Option("--record", help="Run --live tools only where no recording answers, and keep that."),
    ] = False,
    own_tools: Annotated[
        bool, typer.Option("--own-tools", help="Run a command with its real tools, and score its traces.")
    ] = False,
    timeout: Annotated[
        float | None, typer.Option(min=0.01, help="Seconds for one case.  [default: 120]")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=128, help="Cases at a time.  [default: 4]")
    ] = None,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML here.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(help="Also write Markdown for a pull request here.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume/--fresh", help="Keep the finished trials of an interrupted run.")
    ] = False,
    agent_from: Annotated[
        Path, typer.Option(hidden=True, help="Where a relative path in --agent starts.")
    ] = Path(),
    held_back: HeldBack = False,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Rerun the agent on the suite's cases, with recorded tools, and gate on the result."""
    from loop.common.atomic_files import refuse_folder, write_whole
    from loop.fixing.locating import from_workspace
    from loop.runs import rendering, runner

    for output in filter(None, (junit, markdown)):
        refuse_folder(output)
    workspace = open_workspace(max_cost)
    settings = workspace.settings.run
    if malformed := [pair for pair in live or () if "=" not in pair]:
        raise InputError(f"--live takes TOOL=FILE:FUNCTION, such as {malformed[0]}=tools.py:{malformed[0]}")
    given = {
        "agent": from_workspace(agent, workspace.root, agent_from),
        "model": model,
        "python": python and str(python.absolute() if python.exists() else python),
        "own_tools": own_tools,
        "timeout": timeout,
        "workers": workers,
        "env": [*settings.env, *(env or ())],
        "live_tools": {**settings.live_tools, **dict(pair.split("=", 1) for pair in live or ())},
    }
    workspace.settings.run = settings.changed(**{name: value for name, value in given.items() if value})
    options = runner.RunOptions(suite, eval_ids or (), repeat, label, save_baseline, resume, cases or ())
    if record:
        from loop.review.cases import add_recordings

        if not workspace.settings.run.live_tools:
            raise InputError("--record keeps what live tools answer; name one with --live TOOL=FILE:FUNCTION")
        options = replace(options, record=partial(add_recordings, workspace))
    with working("Running the agent") as progress:
        report = runner.run(workspace, options, progress, _call_out)
    report = report if held_back else report.shown()
    for path, render in ((junit, rendering.junit), (markdown, rendering.markdown)):
        if path:
            write_whole(path, render(report))
    emit(report.model_dump()) if as_json else describe(report)
    raise typer.Exit(report.exit_status)


def _call_out(warning: str) -> None:
    warn(warning)
    if sys.stderr.isatty() and agreed("Go on with the other cases?", default=True) is False:
        raise typer.Exit(3)


def list_unrecorded(commands: list[str]) -> None:
    if commands:
        heading = "\nCalls with no recording. To add one, with the tool's real answer as RESULT:"
        say("\n  ".join([heading, *commands[:10]]))
        say("Or have the real tool answer: regrade run --live TOOL=FILE:FUNCTION --record")


def describe(report: "RunReport") -> None:
    from loop.runs import rendering
    from loop.runs.report import WITHHELD

    if report.resumed_trials:
        say(f"Resumed after {plural(report.resumed_trials, 'finished trial')}.")
    if rows := rendering.notable(report):
        table(("Case", "Verdict", "Reason"), rows[: rendering.SHOWN])
        more = len(rows) - rendering.SHOWN
        say(f"... and {more} more; --json lists them all.\n" if more > 0 else "")
    if report.metrics.success.of:
        table(("Measure", "Value (count; 95% interval)"), rendering.figures(report))
    list_unrecorded([call.command for call in report.unrecorded_calls])
    for line in report.warnings:
        say(f"\n{line}")
    summary = " ".join(report.reasons) or f"{plural(len(report.results), 'case')}."
    tolerated = report.exit_status == 0 and report.reasons
    headline = "The gate passed" if tolerated else rendering.HEADLINE[report.exit_status]
    say(f"\n{headline}: {summary} The run is {report.run_id}.")
    if report.baseline:
        next_step(f"commit {report.baseline}.")
    elif not report.results and report.warnings:
        next_step("mend what is named above. docs/cases.md says how to add a case.")
    elif not report.results:
        next_step("approve a draft with `regrade review`, or write a case by hand (docs/cases.md).")
    elif bad := next((r for r in report.results if r.verdict != "pass" and r.reason != WITHHELD), None):
        next_step(f"`regrade traces show {bad.trace_id}` shows what happened.")
    elif any(result.verdict != "pass" for result in report.results):
        next_step("make the agent keep the rule beyond the visible cases. A reviewer may add --held-back.")
    else:
        next_step("`regrade compare previous latest`, or keep this as the baseline with --save-baseline.")
