"""`regrade verify`."""

import sys
from typing import Annotated, Any

import typer

from loop.cli.commands.run import list_unrecorded
from loop.cli.options import AgentName, Env, Json, Repeat, Suite, Targets
from loop.cli.output import agreed, emit, next_step, open_workspace, printable, say, table, working

app = typer.Typer()


@app.command("verify")
def verify(
    agent: AgentName = None,
    base: Annotated[
        str | None,
        typer.Option(
            help="The commit before the change; by default, where this branch left the default one."
        ),
    ] = None,
    suite: Suite = None,
    eval_ids: Targets = None,
    repeat: Repeat = 5,
    env: Env = None,
    timeout: Annotated[float | None, typer.Option(min=0.01, help="Seconds for one case.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="If it is a fix, mark its themes fixed.")] = False,
    as_json: Json = False,
) -> None:
    """Say whether the change in the working tree is a fix."""
    from loop.fixing import locating, verify

    workspace = open_workspace()
    agent = locating.from_workspace(agent, workspace.root)
    options = verify.VerifyOptions(agent, base, suite, eval_ids or (), repeat, env or (), timeout, _vouch)
    with working("Verifying") as progress:
        found = verify.verify(workspace, options, progress).plain()
    then = "read the change; `regrade verify --accept` marks its themes fixed."
    if found["exit_status"]:
        then = "mend that, and verify again."
    elif accept:
        from loop.fixing.accepting import mark_fixed

        found["fixed_themes"] = mark_fixed(
            workspace, found["targets"], f"Verified against {found['base'][:12]}"
        )
        then = f"commit it. Themes marked fixed: {len(found['fixed_themes'])}."
    if as_json:
        emit(found)
    else:
        describe(found)
        next_step(then)
    raise typer.Exit(found["exit_status"])


def _vouch(recordings: list[str]) -> bool:
    question = "These recordings are new. Did you add them, and are they the tools' real answers?"
    return sys.stderr.isatty() and bool(agreed(printable("\n".join([*recordings, question]))))


def describe(found: dict[str, Any]) -> None:
    from loop.fixing.verify import tallies

    if rows := [(name, "yes" * is_target, *passed) for name, is_target, *passed in tallies(found)]:
        table(("Eval", "Target", "Passed before", "After"), rows)
    say(f"{found['verdict'].capitalize()}, against {found['base'][:12]}.")
    for refusal in found["reasons"][:20]:
        say(f"  {refusal['reason']}")
    list_unrecorded([call["command"] for call in found["unrecorded_calls"]])
