"""`regrade themes`."""

from typing import Annotated

import typer

from loop.cli.options import Json, Reason
from loop.cli.output import by_default, done, emit, group, next_step, open_workspace, say, table
from loop.common.plurals import plural

app = group("themes", "List the themes, or rearrange them.")
SHOWN = 5
_AGAIN = "`regrade analyze` brings the drafts in line, and keeps what you did."


@by_default(app)
def list_(as_json: Json = False) -> None:
    from loop.fixing import accepting
    from loop.traces.blame import SET_ASIDE
    from loop.views.themes import themes

    workspace = open_workspace()
    accepting.settle(workspace)
    views = themes(workspace)
    if as_json:
        return emit([view.plain() for view in views])
    if not views:
        return done("No themes yet.", "import traces or notes, then `regrade analyze`.")
    for view in views:
        fault = "" if view.theme.blame in ("agent", *SET_ASIDE) else f", blame: {view.theme.blame}"
        say(f"{view.theme.theme_id}  [{view.status}{fault}]  {view.theme.title}")
        if view.status == "returned":
            say(f"  It came back in {view.returned_in}.")
        noted = [(f"· {key}", n.trace_id, n.step, n.summary[:100]) for key, n in view.points.items()]
        found = [(f"· {f.finding_id}", f.trace_id, f.step, f.evidence[:100]) for f in view.findings[:SHOWN]]
        table(("  Note or finding", "Trace", "Step", "Text"), [*noted, *found])
        if view.finding_count > SHOWN:
            say(f"  and {plural(view.finding_count - SHOWN, 'more finding')}")
        for reason, keys in view.gaps().items():
            say(f"  No eval{'' if len(keys) == len(noted) else ' for ' + ', '.join(keys)}. {reason}")
        say()
    return next_step("`regrade review`")


@app.command()
def rename(theme_id: str, title: str) -> None:
    """Give a theme your own title."""
    from loop.review import themes

    workspace = open_workspace()
    themes.rename(workspace, theme_id, title, workspace.reviewer)
    done(f"Renamed {theme_id}.", "`regrade themes`")


@app.command()
def merge(into: str, others: list[str]) -> None:
    """Merge other themes into the first."""
    from loop.review import themes

    workspace = open_workspace()
    themes.merge(workspace, into, others, workspace.reviewer)
    done(f"Merged into {into}.", _AGAIN)


@app.command()
def split(
    theme_id: str, feedback_ids: list[str], title: Annotated[str, typer.Option(help="The new theme's title.")]
) -> None:
    """Move some of a theme's notes, points or findings to a new theme."""
    from loop.review import themes

    workspace = open_workspace()
    done(f"Made {themes.split(workspace, theme_id, feedback_ids, title, workspace.reviewer)}.", _AGAIN)


@app.command()
def dismiss(
    theme_id: str,
    reason: Reason = "",
    undo: Annotated[bool, typer.Option("--undo", help="Open it again.")] = False,
) -> None:
    """Set a theme aside: it gets no drafts, and is in a handoff only if its approved eval's cases fail."""
    from loop.review import themes

    workspace = open_workspace()
    themes.dismiss(workspace, theme_id, workspace.reviewer, reason, dismissed=not undo)
    done(f"{'Reopened' if undo else 'Dismissed'} {theme_id}.", _AGAIN)


@app.command()
def blame(
    party: Annotated[str, typer.Argument(help="agent, user, test_rig, or nobody if it reports no mistake.")],
    ids: Annotated[list[str], typer.Argument(help="Of notes, or of their points.")],
) -> None:
    """Say whom some notes blame. Only the agent's mistakes get drafts."""
    from loop.review import themes

    workspace = open_workspace()
    themes.blame(workspace, party, ids, workspace.reviewer)
    done(f"Moved {', '.join(ids)}.", _AGAIN)


@app.command()
def fixed(theme_id: str, reason: Reason = "") -> None:
    """Mark a theme as fixed. It returns if a later trace fails its approved eval, or has its finding."""
    from loop.review import themes

    workspace = open_workspace()
    themes.mark_fixed(workspace, theme_id, workspace.reviewer, reason)
    say(f"Marked {theme_id} as fixed.")
    next_step("import new traces and `regrade analyze`; `regrade themes` then says if it has returned.")
