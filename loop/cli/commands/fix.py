"""`regrade fix`."""

from typing import Annotated, Any

import typer

from judges.errors import InputError
from loop.cli.commands.verify import describe
from loop.cli.options import AgentName, Json, Repeat, Suite, Targets
from loop.cli.output import done, emit, next_step, open_workspace, say, working
from loop.common.plurals import plural

app = typer.Typer()

_STOPS = {
    "time_limit": "the time ran out",
    "no_progress": "the last attempt made no progress",
    "attempt_limit": "the attempts ran out",
}


@app.command("fix")
def fix(
    command: Annotated[
        str | None,
        typer.Option("--with", help="The coding agent's command. It gets the handoff on standard input."),
    ] = None,
    agent: AgentName = None,
    suite: Suite = None,
    eval_ids: Targets = None,
    attempts: Annotated[int, typer.Option(min=1, max=100, help="Give up after this many.")] = 3,
    timeout: Annotated[
        float, typer.Option(min=0.1, help="Seconds for the coding agent, over all attempts.")
    ] = 1800,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="A path that may change; by default any but the gate's."),
    ] = None,
    env: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Pass this environment variable to the coding agent."),
    ] = None,
    repeat: Repeat = 5,
    accept: Annotated[
        str | None,
        typer.Option(metavar="BRANCH", help="Mark the themes of an earlier fix fixed, and do nothing else."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Have a coding agent fix what fails, in a separate worktree, and verify its work."""
    from loop.fixing import accepting

    workspace = open_workspace()
    if not (command or accept):
        raise InputError(
            "give the coding agent's command with --with; docs/fix.md has those of Codex, Claude Code and Aider"
        )
    marked = accepting.settle(workspace, accept)
    if not command:
        if as_json:
            return emit({"fixed_themes": marked})
        return done(f"Marked {plural(len(marked), 'theme')} fixed.", "`regrade themes`")
    with working("Trying the agent as it is") as progress:
        from loop.fixing import fix, locating, verify

        agent = locating.from_workspace(agent, workspace.root)
        verifying = verify.VerifyOptions(agent, None, suite, eval_ids or (), repeat)
        outcome = fix.fix(
            workspace, fix.FixOptions(command, verifying, attempts, timeout, allow or (), env or ()), progress
        )
    emit(outcome) if as_json else _describe(outcome)
    raise typer.Exit(0 if "branch" in outcome else 1)


def _describe(outcome: dict[str, Any]) -> None:
    for entry in outcome["attempts"]:
        say(f"\nAttempt {entry['attempt']}")
        describe(entry)
    say(f"\nEach attempt's diff and output are in {outcome['folder']}")
    if branch := outcome.get("branch"):
        next_step(
            f"read the branch {branch} and pull-request.md in that folder. Nothing has been merged or pushed."
        )
    else:
        next_step(f"read them. No fix was kept: {_STOPS[outcome['stop']]}.")
