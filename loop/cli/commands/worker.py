"""`regrade worker`."""

import typer

from judges.errors import InputError
from loop.cli.options import AgentName
from loop.cli.output import open_workspace, say

app = typer.Typer()


@app.command("worker")
def worker(agent: AgentName = None) -> None:
    """Play cases and call the judge for commands on other machines, through Temporal."""
    import asyncio

    workspace = open_workspace()
    if not workspace.settings.temporal:
        raise InputError("set `temporal` in regrade.toml, or REGRADE_TEMPORAL, to the server's host:port")
    workspace.require("temporalio", "temporal")
    from loop.fixing.locating import from_workspace
    from loop.service.worker import serve

    queue = workspace.settings.task_queue
    ready = f"Serving the task queue {queue!r}. Next: `regrade run`, with the same `temporal` setting."
    asyncio.run(serve(workspace, from_workspace(agent, workspace.root), lambda: say(ready)))
