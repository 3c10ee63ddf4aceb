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
    if not report.specs:
        say("Nothing was scored: the suite has no evals.")
        return "approve a draft with `regrade review`."
    if not report.scored:
        say("Nothing was scored: no trace was found.")
        return "`regrade import PATH`, or `regrade check PATH`."
    _list_results(report)
    outcome, following = _outcome(report)
    say(f"\n{outcome}.")
    return following


def _list_results(report: "CheckReport") -> None:
    counts: Counter[tuple[str, str]] = Counter((item.eval_id, item.result.verdict) for item in report.scored)
    verdicts = ("pass", "fail", "not_applicable", "error")
    rows = ((spec.eval_id, *(counts[spec.eval_id, v] for v in verdicts)) for spec in report.specs)
    table(("Eval", "Pass", "Fail", "N/A", "Error"), rows)
    for rate in report.failure_rates:
        say(str(rate))
    every_bad = [item for item in report.scored if item.result.verdict in ("fail", "error")]
    for spec in report.specs:
        bad = [item for item in every_bad if item.eval_id == spec.eval_id]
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
    for reach in (reach for reach in report.reach if reach.skipped):
        share = f"{len(reach.skipped):,} of the {plural(reach.met, 'trace')}"
        say(f"\n{reach.eval_id} skipped a call in {share} that it met, as `if_unseen: skip` allows:")
        say(f"  {_place(reach.skipped[0])}: {reach.skipped[0].result.reason}")
    if idle := [reach.eval_id for reach in report.reach if not reach.met]:
        say(f"\nApplied to no trace, and so shows nothing: {', '.join(idle)}.")
    if report.spending:
        say("\n" + spending_line(report.spending))
    for found in report.objectives:
        value = "" if found.value is None else f" ({found.value:.4g})"
        say(f"Objective {found.objective}: {found.standing}{value}")


def _outcome(report: "CheckReport") -> tuple[str, str]:
    """The last line, and the next step."""
    runs = plural(report.conversations, "trace")
    failures = [item for item in report.scored if item.result.verdict == "fail"]
    failing = {item.trace_id for item in failures if item.gates}
    if report.status in (0, 1) if report.objectives else failing:
        outcome = "Failed" if report.status else "Passed, within the objectives"
        broke = f"{len(failing):,} of {runs} broke a rule"
        return f"{outcome}: {broke}", "`regrade handoff` writes this up for a coding agent."
    if report.status == 0:
        outcome = "Scored, but for the skipped calls" if any(r.skipped for r in report.reach) else "Passed"
        return f"{outcome}: {runs}, no failure", "`regrade suite strength` shows what the suite would miss."
    errors = [item.result for item in report.scored if item.result.verdict == "error"]
    blind = ", ".join(reach.eval_id for reach in report.reach if reach.too_blind)
    if any(found.met is None for found in report.objectives):
        why = "these traces do not record what an objective measures"
        mend = "record it, or take that objective out of regrade.toml."
    elif not all(item.gates for item in failures):
        why = "a judge that has not earned trust found failures"
        mend = "`regrade evals calibrate ID`, or `regrade evals approve ID --gate`."
    elif blind and not (errors or report.problems):
        why = f"the agent acts without the look-up that {blind} needs"
        mend = "have the agent look first, or set `if_unseen: fail` to count that as a failure."
    elif any(error.unread for error in errors):
        why = "an eval met its tool and could not read the call"
        mend = (
            "give the eval the names that the traces use. For an argument that is optional, add "
            "`when: {field: NAME, present: true}`."
        )
    else:
        why = "some traces could not be scored" if errors or report.problems else "no eval applied"
        mend = "mend that, and run `regrade check` again."
    return f"Inconclusive: {why}", mend


def _place(item: "Scored") -> str:
    step = item.result.step or next((call.step for call in item.result.unread), None)
    return item.trace_id + (f", step {step}" if step else "")
