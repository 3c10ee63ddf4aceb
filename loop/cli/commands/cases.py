"""`regrade cases`."""

from pathlib import Path
from typing import Annotated

import typer

from judges.errors import InputError
from loop.cli.options import Json, Suite
from loop.cli.output import by_default, done, emit, group, next_step, open_workspace, say, table
from loop.common.plurals import plural

app = group("cases", "List the cases that `regrade run` plays, or add to them.")


@by_default(app)
def list_(suite: Suite = None, as_json: Json = False) -> None:
    from loop.suite.files import load_evals

    cases = [
        {
            "eval_id": file.spec.eval_id,
            "path": str(file.path),
            **case.model_dump(include={"case_id", "scenario", "held_back", "expects"}),
            **({"expects": None} if case.held_back else {}),
        }
        for file in load_evals(open_workspace(), suite)
        for case in file.spec.cases
    ]
    if as_json:
        return emit(cases)
    rows = [
        (c["eval_id"], c["case_id"], c["scenario"], "yes" * c["held_back"], (c["expects"] or {}).get("tool"))
        for c in cases
    ]
    heads = ("Eval", "Case", "Scenario", "Held back", "Must call")
    table(heads, rows) if rows else say("No approved eval has a case.")
    return next_step("`regrade run --agent my_agent.py:run`" if rows else "`regrade review`")


@app.command()
def record(
    eval_id: str,
    case_id: str,
    tool: str,
    arguments: Annotated[str, typer.Argument(help="The call's arguments, as a JSON object.")],
    result: Annotated[str, typer.Option(help="What the tool answers.")],
) -> None:
    """Give a case the result of a call that it had no recording for."""
    from judges.values import parse_json
    from loop.review.cases import add_recordings
    from loop.suite.cases import Recording

    if not tool.strip() or not isinstance(given := parse_json(arguments), dict):
        raise InputError(f"give a tool's name, and its arguments as a JSON object, not {arguments!r}")
    add_recordings(open_workspace(), eval_id, case_id, [Recording(tool=tool, arguments=given, result=result)])
    done(f"Added the recording to {eval_id}/{case_id}.", "run the agent again.")


@app.command()
def add(
    eval_id: str,
    trace_id: str,
    step: Annotated[
        int | None, typer.Option(min=1, help="By default, where the rule breaks, or the last reply.")
    ] = None,
    right: Annotated[
        bool, typer.Option("--right", help="The agent did right at this step, and has to do so again.")
    ] = False,
) -> None:
    """Make a case of a step in a stored trace."""
    from loop.proof import catalog
    from loop.review.cases import Wanted, add_from_trace, keeping_approval

    workspace = open_workspace()
    entry, who = catalog.entry(workspace, eval_id), workspace.reviewer
    wanted = Wanted(trace_id=trace_id, step=step, right=right)
    once = "" if entry.status == "approved" else ", once the eval is approved"
    entry = keeping_approval(
        workspace, entry, lambda: add_from_trace(workspace, entry, wanted, who), who, "Added a case."
    )
    say(f"Added the case {eval_id}/{entry.spec.cases[-1].case_id}.")
    next_step(f"`regrade run --agent my_agent.py:run`{once}.")


@app.command()
def load(
    eval_id: Annotated[str, typer.Argument(help="It is made if it does not exist.")],
    path: Annotated[Path, typer.Argument(help="CSV, Excel or JSON Lines.")],
    mapped: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="FIELD=COLUMN", help="For question, expected, id, history or contexts."
        ),
    ] = None,
    contains: Annotated[
        bool, typer.Option("--contains", help="The reply has to contain the answer. No judge is needed.")
    ] = False,
    as_written: Annotated[
        bool, typer.Option("--as-written", help="The table holds no one's details, so replace nothing.")
    ] = False,
    suite: Suite = None,
) -> None:
    """Make a case of each row in a table of questions and expected answers."""
    from loop.review.cases import load_table
    from loop.traces.formats.columns import Columns

    rows = load_table(open_workspace(), eval_id, path, Columns(mapped or ()), contains, suite, as_written)
    say(f"Loaded {plural(len(rows), 'case')} into {eval_id}.")
    if replaced := list(dict.fromkeys(word for words in rows for word in words)):
        listed = ", ".join(replaced[:20]) + ", …" * (len(replaced) > 20)
        say(f"These got stand-ins: {listed}. If they are no one's details, load again with --as-written.")
    if not contains:
        say("A judge compares the answers. It needs a model, and gates once it is calibrated or you say so.")
    next_step("`regrade run --agent my_agent.py:run`")
