"""`regrade check`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loop.cli.commands.ingest import warn_of
from loop.cli.output import (
    Json,
    Label,
    MaxCost,
    Suite,
    emit,
    next_step,
    open_workspace,
    plural,
    say,
    spending_line,
    table,
    working,
)

if TYPE_CHECKING:
    from loop.checking import CheckReport

SHOWN = 5
Evals = Annotated[list[str] | None, typer.Option("--eval", help="Only this eval; may be repeated.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Call no model; say what the judges would cost.")]

app = typer.Typer()


@app.command("check")
def check(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Trace files to score, in place of the store.")
    ] = None,
    suite: Suite = None,
    eval_ids: Evals = None,
    label: Label = None,
    since: Annotated[
        str | None, typer.Option(help="Only traces from this ISO time on, or this recent: 24h, 7d.")
    ] = None,
    dry_run: DryRun = False,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Score traces by the suite. Exits 1 on a failure, and 3 on an error or if nothing was scored."""
    from loop import checking

    with working("Scoring") as progress:
        report = checking.check(
            open_workspace(max_cost),
            checking.Selection(paths or (), label, since),
            suite,
            eval_ids or (),
            dry_run,
            progress,
        )
    warn_of([str(problem) for problem in report.problems])
    if dry_run:
        emit({"model": report.spending}) if as_json else say(
            spending_line(report.spending) if report.spending else "No model would be called."
        )
        raise typer.Exit(2 if report.problems else 0)
    if as_json:
        emit(report.plain())
    else:
        next_step(describe(report))
    raise typer.Exit(report.status)


def describe(report: "CheckReport") -> str:
    """Prints the result, and gives the next step."""
    if not report.scored:
        say(f"Nothing was scored: {'no trace was found' if report.specs else 'the suite has no evals'}.")
        return (
            "`regrade import PATH`, or `regrade check PATH`."
            if report.specs
            else "approve a draft with `regrade review`."
        )
    counts: Counter[tuple[str, str]] = Counter((item.eval_id, item.result.verdict) for item in report.scored)
    verdicts = ("pass", "fail", "not_applicable", "error")
    table(
        ("Eval", "Pass", "Fail", "N/A", "Error"),
        ((spec.eval_id, *(counts[spec.eval_id, v] for v in verdicts)) for spec in report.specs),
    )
    for spec in report.specs:
        bad = [
            item
            for item in report.scored
            if item.eval_id == spec.eval_id and item.result.verdict in ("fail", "error")
        ]
        errors = {item.result.reason: item for item in bad if item.result.verdict == "error"}
        shown = [*(item for item in bad if item.result.verdict == "fail"), *errors.values()][:SHOWN]
        if shown:
            say(f"\n{spec.name}")
        for item in shown:
            place = item.trace_id + (f", step {item.result.step}" if item.result.step else "")
            untrusted = (
                " (by a judge that does not gate yet)"
                if item.result.verdict == "fail" and not item.gates
                else ""
            )
            say(f"  {item.result.verdict}{untrusted} {place}: {' '.join(item.result.reason.split())}")
        if len(bad) > len(shown):
            say(f"  ... and {len(bad) - len(shown):,} more; --json lists them all.")
    if report.spending:
        say("\n" + spending_line(report.spending))
    runs = len(report.scored) // len(report.specs)
    if failing := {item.trace_id for item in report.scored if item.result.verdict == "fail" and item.gates}:
        say(f"\nFailed: {len(failing):,} of {plural(runs, 'trace')} broke a rule.")
        return "`regrade handoff` writes this up for a coding agent."
    if report.status == 0:
        say(f"\nPassed: {plural(runs, 'trace')}, no failure.")
        return "`regrade suite strength` shows what the suite would miss."
    if any(verdict == "fail" for _, verdict in counts):
        say("\nInconclusive: a judge that has not earned trust found failures.")
        return "`regrade evals calibrate ID`, or `regrade evals approve ID --gate`."
    unscored = report.problems or any(verdict == "error" for _, verdict in counts)
    say(f"\nInconclusive: {'some traces could not be scored' if unscored else 'no eval applied'}.")
    return "mend that, and run `regrade check` again."
