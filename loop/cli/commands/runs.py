"""`regrade runs`."""

import typer

from loop.cli.commands.run import HeldBack, describe
from loop.cli.output import Json, emit, group, next_step, open_workspace, say, table

app = group("runs", "List earlier runs, or show one.")


@app.callback(invoke_without_command=True)
def list_(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand:
        return None
    from loop.runs import history, rendering

    runs = history.listing(open_workspace())
    if as_json:
        return emit([run.model_dump(mode="json") for run in runs])
    if not runs:
        say("No runs yet.")
        return next_step("`regrade run --agent my_agent.py:run`")
    rows = (
        (
            run.run_id,
            run.name,
            rendering.HEADLINE.get(run.exit_status, "Unfinished"),
            rendering.rate_text(run.success) if run.success and run.success.of else "",
            run.conditions["agent"],
        )
        for run in runs
    )
    table(("Run", "Label", "Gate", "Success", "Agent"), rows)
    return next_step("`regrade runs show ID`, or `regrade compare A B`.")


@app.command()
def show(run: str, held_back: HeldBack = False, as_json: Json = False) -> None:
    """Print a run's report again. RUN is an id, a label, `latest` or `previous`."""
    from loop.runs import history

    report = history.document(open_workspace(), run)
    report = report if held_back else report.shown()
    emit(report.model_dump()) if as_json else describe(report)
