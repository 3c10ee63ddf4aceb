"""`regrade verify`."""

import sys
from typing import Annotated, Any

import typer

from loop.cli.commands.run import AgentName
from loop.cli.output import Json, Suite, emit, next_step, open_workspace, say, table, warn, working

app = typer.Typer()

Targets = Annotated[
    list[str] | None,
    typer.Option("--eval", help="An eval that must go from failing to passing; by default, all that fail."),
]
Repeat = Annotated[
    int, typer.Option(min=1, max=100, help="Tries of each case; more are added where luck is not ruled out.")
]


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
    env: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Pass this environment variable to the agent.")
    ] = None,
    timeout: Annotated[float | None, typer.Option(min=0.01, help="Seconds for one case.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="If it is a fix, mark its themes fixed.")] = False,
    as_json: Json = False,
) -> None:
    """Say whether the change in the working tree is a fix."""
    from loop.fixing import locating, verify

    workspace = open_workspace()
    agent = locating.from_workspace(agent, workspace.root)
    with working("Verifying") as progress:
        found = verify.verify(
            workspace,
            verify.VerifyOptions(agent, base, suite, eval_ids or (), repeat, env or (), timeout, _vouch),
            progress,
        ).plain()
    if accept and found["exit_status"] == 0:
        from loop.fixing.accepting import mark_fixed

        found["fixed_themes"] = mark_fixed(
            workspace, found["targets"], f"Verified against {found['base'][:12]}"
        )
    if as_json:
        emit(found)
    else:
        describe(found)
        if found["exit_status"]:
            next_step("mend that, and verify again.")
        else:
            next_step(
                f"commit it. Themes marked fixed: {len(found['fixed_themes'])}."
                if accept
                else "read the change; `regrade verify --accept` marks its themes fixed."
            )
    raise typer.Exit(found["exit_status"])


def _vouch(recordings: list[str]) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    for line in recordings:
        warn(line)
    return typer.confirm(
        "These recordings are new. Did you add them, and are they the tools' real answers?", err=True
    )


def describe(found: dict[str, Any]) -> None:
    from loop.fixing.verify import tallies

    if rows := [(name, "yes" * is_target, *passed) for name, is_target, *passed in tallies(found)]:
        table(("Eval", "Target", "Passed before", "After"), rows)
    say(f"{found['verdict'].capitalize()}, against {found['base'][:12]}.")
    for refusal in found["reasons"][:20]:
        say(f"  {refusal['reason']}")
    if found["unrecorded_calls"]:
        say("Calls with no recording. To add one, with the tool's real answer as RESULT:")
        for call in found["unrecorded_calls"][:10]:
            say(f"  {call['command']}")
