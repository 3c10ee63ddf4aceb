"""`regrade handoff`."""

from pathlib import Path
from typing import Annotated

import typer

from loop.cli.output import Json, emit, next_step, open_workspace, say

app = typer.Typer()


@app.command("handoff")
def handoff(
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write it.")] = Path("handoff.md"),
    as_json: Json = False,
) -> None:
    """Write the report for a coding agent."""
    from loop.files.writing import write_whole
    from loop.handoff.report import write

    write_whole(output, write(open_workspace()))
    if as_json:
        return emit({"path": str(output)})
    say(f"Wrote {output}.")
    return next_step(
        "give it to your coding agent, then score the mended agent's traces with `regrade check PATH`."
    )
