"""`regrade guard`."""

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from judges.errors import InputError
from loop.cli.commands.check import Evals
from loop.cli.options import Json, Label, Suite
from loop.cli.output import emit, next_step, open_workspace, say, table, warn, working

if TYPE_CHECKING:
    from loop.suite.guard import Guard

SHOWN = 10

app = typer.Typer()


@app.command("guard")
def guard(
    suite: Suite = None,
    eval_ids: Evals = None,
    watch: Annotated[bool, typer.Option("--watch", help="Report, and stop nothing.")] = False,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show what it would have stopped in the latest stored runs.")
    ] = False,
    label: Label = None,
    as_json: Json = False,
) -> None:
    """Answer a PreToolUse or Stop hook of Claude Code on standard input, by the suite's rules."""

    def load() -> "Guard":
        from loop.suite.files import suite_folder
        from loop.suite.guard import Guard

        return Guard(suite_folder(open_workspace(), suite), evals=eval_ids or (), watch=watch)

    if preview:
        return _preview(load(), label, as_json)
    if sys.stdin.isatty():
        raise InputError("this reads a hook's JSON on standard input; to try the guard, use --preview")
    event: dict[str, Any] = {}
    try:
        from loop.service.claude_hook import answer

        event = dict(json.loads(sys.stdin.buffer.read()))
        reply = answer(load(), event)
    except Exception as error:  # with any other status than 2, Claude Code would go ahead
        cause = error if isinstance(error, InputError) else repr(error)
        reply = {"systemMessage": f"Regrade's guard cannot run: {cause}"}
        if not (watch or event.get("stop_hook_active")):
            warn(f"{reply['systemMessage']}. Tell the user.")
            raise typer.Exit(2) from None
    return emit(reply) if reply else None


def _preview(guard: "Guard", label: str | None, as_json: bool) -> None:
    from loop.views.guard import COLUMNS, preview

    with working("Replaying"):
        found = preview(open_workspace(), guard, label)
    if as_json:
        return emit(asdict(found))
    table(COLUMNS, found.rows(guard.eval_ids))
    say(f"\n{found.summary()}")
    for stop in found.stops[:SHOWN]:
        say(f"\n{stop.trace_id}{' (good)' * stop.good}, step {stop.step}: {stop.reason}")
    return next_step("--json lists every stop. Start with `watch`, and see docs/guard.md to switch it on.")
