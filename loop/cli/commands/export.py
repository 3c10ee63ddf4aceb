"""`regrade export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from judges.errors import InputError
from loop.cli.options import Json
from loop.cli.output import emit, next_step, open_workspace, say, working
from loop.common.plurals import plural

app = typer.Typer()


@app.command("export")
def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; standard output by default.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the whole workspace as JSON Lines, which `regrade import` reads back."""
    from loop.common.atomic_files import replacing
    from loop.transfer.exporting import export

    if as_json and not output:
        raise InputError("--json reports on a file that was written; name one with -o")
    workspace = open_workspace()
    with working("Exporting") as progress:
        if not output:
            sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
            export(workspace, sys.stdout, progress)
            return None
        with replacing(output) as out:
            counts = export(workspace, out, progress)
    if as_json:
        return emit({"path": str(output), "rows": counts})
    held = f"{plural(counts['trace'], 'trace')}, {plural(counts['feedback'], 'note')}, {plural(counts['eval'], 'eval')}"
    say(f"Wrote {output}: {held}, and all that belongs to them. It holds personal data as it came.")
    return next_step(f"`regrade import {output}` in another workspace.")
