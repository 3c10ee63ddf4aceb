"""`regrade tools`: a suite's tool profile."""

from loop.cli.options import Json, Reason, Suite
from loop.cli.output import by_default, done, emit, group, next_step, open_workspace, table

app = group("tools", "Show and approve what a suite knows of the agent's tools.")


@by_default(app)
@app.command("list")
def list_(suite: Suite = None, as_json: Json = False) -> None:
    """List the tools in the suite's profile, and those that are drafted for it."""
    from loop.review import tools
    from loop.views.tools import COLUMNS, rows

    workspace = open_workspace()
    proposal = tools.for_suite(workspace, suite)
    drafted, place = proposal.new.tools, proposal.path.relative_to(workspace.root)
    if as_json:
        return emit(
            [{"tool": name, "draft": name in drafted, **of} for name, of in proposal.whole.plain().items()]
        )
    if not proposal.whole.tools:
        return done("No tool profile yet.", "import traces, then `regrade analyze`.")
    cells = ((*row, "draft" if row[0] in drafted else "in the suite") for row in rows(proposal.whole))
    table((*COLUMNS, "Status"), cells)
    if proposal.is_waiting:
        return next_step(f"`regrade tools approve` writes {place}; correct it there.")
    return next_step(f"to correct it, edit {place}, then `regrade tools approve`.")


@app.command()
def approve(suite: Suite = None, reason: Reason = "") -> None:
    """Write the drafted tools into the suite's profile, and approve it as it then stands."""
    from loop.review import tools

    workspace = open_workspace()
    proposal = tools.for_suite(workspace, suite)
    tools.approve(workspace, proposal, workspace.reviewer, reason)
    done(f"Approved {proposal.path.relative_to(workspace.root)}", "commit suites/, and run `regrade check`.")
