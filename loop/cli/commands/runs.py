"""`regrade runs`."""

from loop.cli.commands.run import describe
from loop.cli.options import HeldBack, Json
from loop.cli.output import by_default, done, emit, group, next_step, open_workspace, table

app = group("runs", "List earlier runs, or show one.")


@by_default(app)
def list_(as_json: Json = False) -> None:
    from loop.runs import history, rendering

    runs = history.listing(open_workspace())
    if as_json:
        return emit([run.model_dump(mode="json") for run in runs])
    if not runs:
        return done("No runs yet.", "`regrade run --agent my_agent.py:run`")
    rows = []
    for run in runs:
        success = rendering.rate_text(run.success) if run.success and run.success.of else ""
        gate = rendering.HEADLINE.get(run.exit_status, "Unfinished")
        rows.append((run.run_id, run.name, gate, success, run.conditions["agent"]))
    table(("Run", "Label", "Gate", "Success", "Agent"), rows)
    return next_step("`regrade runs show ID`, or `regrade compare A B`.")


@app.command()
def show(run: str, held_back: HeldBack = False, as_json: Json = False) -> None:
    """Print a run's report again. RUN is an id, a label, `latest` or `previous`."""
    from loop.runs import history

    report = history.document(open_workspace(), run)
    report = report if held_back else report.shown()
    emit(report.model_dump()) if as_json else describe(report)
