"""`regrade delete`."""

from typing import Annotated

import typer

from judges.errors import InputError
from loop.cli.options import Json, Label, Yes
from loop.cli.output import agreed, emit, next_step, open_workspace, say, working
from loop.common.plurals import plural

app = typer.Typer()


@app.command("delete")
def delete(
    trace_ids: Annotated[list[str] | None, typer.Argument(help="The traces to delete.")] = None,
    label: Label = None,
    older_than: Annotated[
        str | None, typer.Option(help="Only traces from before this ISO time, or this old: 90d.")
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Delete traces for good, with their notes and their copies in caches and the search index."""
    from loop.review.deleting import delete_traces
    from loop.runs.checking import parse_since
    from loop.store import deleting

    workspace = open_workspace()
    try:
        before = parse_since(older_than) if older_than else None
    except InputError as error:
        raise InputError(str(error).replace("--since", "--older-than")) from None
    chosen = deleting.chosen(workspace.store, trace_ids or (), label, before)
    if (
        chosen
        and not yes
        and agreed(f"Delete {plural(len(chosen), 'trace')} and their notes for good?") is False
    ):
        raise typer.Abort
    with working("Deleting"):
        gone = delete_traces(workspace, chosen)
    if as_json:
        return emit(vars(gone))
    say(f"Deleted {plural(gone.traces, 'trace')} and {plural(gone.notes, 'note')}.")
    for path in gone.files:
        say(f"{path} may have cases or examples made from them, with stand-ins. It was left as it is.")
    return next_step("`regrade analyze` brings the themes and drafts in line.")
