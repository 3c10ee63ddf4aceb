"""`regrade imports`."""

from typing import Annotated

import typer

from judges.errors import InputError
from loop.cli.options import Json, Yes
from loop.cli.output import agreed, by_default, done, emit, group, next_step, open_workspace, table, working

app = group("imports", "List the imports, or undo one.")


@by_default(app)
def list_(as_json: Json = False) -> None:
    from loop.store import imports

    rows = imports.listing(open_workspace().store)
    if as_json:
        return emit(rows)
    if not rows:
        return done("No imports yet.", "`regrade import PATH`")
    cells = []
    for row in rows:
        at, paths = row["at"][:16].replace("T", " "), ", ".join(row["paths"])
        cells.append((row["import_id"], at, row["label"], row["traces"], row["notes"], paths))
    table(("Import", "At (UTC)", "Label", "Traces", "Notes", "From"), cells)
    return next_step("`regrade imports undo ID` takes one back.")


@app.command()
def undo(
    import_id: Annotated[str | None, typer.Argument(help="By default, the latest.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Delete what an import added, and restore the notes and labels that it replaced."""
    from loop.review.deleting import undo_import, undone_lines
    from loop.store import imports

    workspace = open_workspace()
    fitting = (row for row in imports.listing(workspace.store) if import_id in (None, row["import_id"]))
    if not (chosen := next(fitting, None)):
        raise InputError("there is no such import to undo; `regrade imports` lists them")
    if not yes and agreed(f"Undo the import of {', '.join(chosen['paths'])!r}?") is False:
        raise typer.Abort
    with working("Undoing"):
        undone = undo_import(workspace, chosen["import_id"])
    if as_json:
        return emit(vars(undone))
    return done("\n".join(undone_lines(undone)), "`regrade analyze` brings the themes and drafts in line.")
