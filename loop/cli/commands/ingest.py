"""`regrade import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loop.cli.options import Json
from loop.cli.output import emit, next_step, open_workspace, say, warn, working
from loop.common.plurals import plural

if TYPE_CHECKING:
    from loop.transfer.import_report import ImportReport

SHOWN = 20
Mapped = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="FIELD=COLUMN",
        help="The column of a table that holds the question, answer, id, history, contexts, expected, "
        "label, comment, step, messages, system or calls; may be repeated.",
    ),
]

app = typer.Typer()


@app.command("import")
def import_(
    paths: Annotated[
        list[Path], typer.Argument(help="Files or folders of traces, notes, eval definitions or an export.")
    ],
    label: Annotated[str, typer.Option(help="A name for this batch, such as a version of the agent.")] = "",
    mapped: Mapped = None,
    as_json: Json = False,
) -> None:
    """Store traces and feedback. The format is told from the content."""
    from loop.transfer.importing import import_paths

    workspace = open_workspace()
    with working("Importing") as progress:
        report = import_paths(workspace, paths, label, progress, mapped or ())
    warn_of([str(problem) for problem in report.problems])
    if as_json:
        emit(report.plain())
    else:
        describe(report)
        if report.import_id:
            say(f"To take it back: `regrade imports undo {report.import_id}`")
        if report.problems:
            next_step(
                f"mend the {plural(len(report.problems), 'bad record')} and import again; the good ones are kept."
            )
        elif report.evals["added"]:
            next_step("`regrade review`, or `regrade evals list`")
        else:
            next_step("`regrade analyze` groups the failures and your notes into themes, and drafts evals.")
    raise typer.Exit(2 if report.problems else 0)


def warn_of(lines: list[str]) -> None:
    for line in lines[:SHOWN]:
        warn(line)
    if len(lines) > SHOWN:
        warn(f"... and {len(lines) - SHOWN:,} more; --json lists them all.")


def describe(report: "ImportReport") -> None:
    for line in report.lines():
        say(line)
    warn_of([*report.gaps(), *report.notices])
