"""`regrade handoff`."""

from pathlib import Path
from typing import Annotated

import typer

from loop.cli.options import Json, MaxCost
from loop.cli.output import emit, next_step, open_workspace, say, working

app = typer.Typer()


@app.command("handoff")
def handoff(
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write it.")] = Path("handoff.md"),
    repo: Annotated[
        Path | None,
        typer.Option(help="The agent's code, to name files and lines in; by default this git repository."),
    ] = None,
    budget: Annotated[int, typer.Option(min=1, help="The most tokens that it may take.")] = 8000,
    agent: Annotated[
        str | None, typer.Option(help="The agent to name in its commands; by default the last one run.")
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of its last block.")
    ] = False,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Write the report for a coding agent."""
    import json

    from loop.handoff.model import Summary

    if schema:
        return say(json.dumps(Summary.model_json_schema(), indent=1))
    from loop.common.atomic_files import refuse_folder, write_whole
    from loop.fixing import accepting
    from loop.handoff import report, sources

    refuse_folder(output)
    workspace = open_workspace(max_cost)
    with working("Writing the handoff"):
        accepting.settle(workspace)
        sources.catch_up(workspace)
        text = report.write(workspace, repo, budget, agent)
    write_whole(output, text)
    if as_json:
        return emit(
            {"path": str(output), "tokens": report.tokens_in(text), **json.loads(text.splitlines()[-2])}
        )
    say(f"Wrote {output}, about {report.tokens_in(text):,} tokens.")
    return next_step(
        "give it to your coding agent and `regrade verify` the change, or let `regrade fix --with COMMAND` do both."
    )
