"""`regrade mcp`."""

import typer

from loop.cli.options import AgentName
from loop.cli.output import open_workspace

app = typer.Typer()


@app.command("mcp")
def mcp(agent: AgentName = None) -> None:
    """Serve the handoff, the evidence, `check` and `verify` to a coding agent, over MCP on standard input."""
    from loop.fixing.locating import from_workspace
    from loop.service.mcp_server import build

    workspace = open_workspace()
    build(workspace, from_workspace(agent, workspace.root)).run()
