"""`regrade check`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loop.cli.commands.ingest import Mapped, warn_of
from loop.cli.options import Json, Label, MaxCost, Suite
from loop.cli.output import emit, next_step, open_workspace, say, spending_line, table, working
from loop.common.plurals import plural

if TYPE_CHECKING:
    from loop.runs.checking import CheckReport
    from loop.suite.scoring import Scored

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
    sample: Annotated[
        int | None, typer.Option(min=0, help="Judges score only this many traces; code still scores all.")
    ] = None,
    mapped: Mapped = None,
    dry_run: DryRun = False,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Score traces by the suite. Exits 1 on a failure, and 3 on an error or if nothing was scored."""
    from loop.runs import checking

    with working("Scoring") as progress:
        report = checking.check(
            open_workspace(max_cost),
            checking.Selection(paths or (), label, since, sample, mapped or ()),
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
    if read := report.reading:
        say(f"{read.formats_line()} Found {plural(report.conversations, 'trace')}{read.contents()}.")
        warn_of(read.gaps())
    if report.settling:
        say(f"Left for later: {plural(report.settling, 'conversation')} that may still be going on.")
        if not report.scored and report.specs:
            return "`regrade check` again once they have been quiet for `settle_seconds`."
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
    for rate in report.failure_rates:
        say(str(rate))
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
            doubted = item.result.verdict == "fail" and not item.gates
            untrusted = " (by a judge that does not gate yet)" * doubted
            say(f"  {item.result.verdict}{untrusted} {_place(item)}: {' '.join(item.result.reason.split())}")
        if len(bad) > len(shown):
            say(f"  ... and {len(bad) - len(shown):,} more; --json lists them all.")
    reaches = report.reach
    for reach in reaches:
        if reach.skipped:
            first = reach.skipped[0]
            share = f"{len(reach.skipped):,} of the {plural(reach.met, 'trace')}"
            say(f"\n{reach.eval_id} skipped a call in {share} that it met, as `if_unseen: skip` allows:")
            say(f"  {_place(first)}: {first.result.reason}")
    if idle := [reach.eval_id for reach in reaches if not reach.met]:
        say(f"\nApplied to no trace, and so shows nothing: {', '.join(idle)}.")
    if report.spending:
        say("\n" + spending_line(report.spending))
    for found in report.objectives:
        value = "" if found.value is None else f" ({found.value:.4g})"
        say(f"Objective {found.objective}: {found.standing}{value}")
    runs = report.conversations
    failing = {item.trace_id for item in report.scored if item.result.verdict == "fail" and item.gates}
    if report.objectives and report.status in (0, 1):
        outcome = "Failed" if report.status else "Passed, within the objectives"
        say(f"\n{outcome}: {len(failing):,} of {plural(runs, 'trace')} broke a rule.")
        return "`regrade handoff` writes up what is wrong for a coding agent."
    if failing and not report.objectives:
        say(f"\nFailed: {len(failing):,} of {plural(runs, 'trace')} broke a rule.")
        return "`regrade handoff` writes this up for a coding agent."
    if report.status == 0:
        outcome = "Scored, but for the skipped calls" if any(r.skipped for r in reaches) else "Passed"
        say(f"\n{outcome}: {plural(runs, 'trace')}, no failure.")
        return "`regrade suite strength` shows what the suite would miss."
    if any(found.met is None for found in report.objectives):
        say("\nInconclusive: these traces do not record what an objective measures.")
        return "record it, or take that objective out of regrade.toml."
    if any(item.result.verdict == "fail" and not item.gates for item in report.scored):
        say("\nInconclusive: a judge that has not earned trust found failures.")
        return "`regrade evals calibrate ID`, or `regrade evals approve ID --gate`."
    unscored = report.problems or any(verdict == "error" for _, verdict in counts)
    if not unscored and (blind := [reach.eval_id for reach in reaches if reach.too_blind]):
        say(f"\nInconclusive: the agent acts without the look-up that {', '.join(blind)} needs.")
        return "have the agent look first, or set `if_unseen: fail` to count that as a failure."
    if any(item.result.unread and item.result.verdict == "error" for item in report.scored):
        say("\nInconclusive: an eval met its tool and could not read the call.")
        return (
            "give the eval the names that the traces use. For an argument that is optional, add "
            "`when: {field: NAME, present: true}`."
        )
    say(f"\nInconclusive: {'some traces could not be scored' if unscored else 'no eval applied'}.")
    return "mend that, and run `regrade check` again."


def _place(item: "Scored") -> str:
    step = item.result.step or next((call.step for call in item.result.unread), None)
    return item.trace_id + (f", step {step}" if step else "")
