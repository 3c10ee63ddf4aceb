"""`regrade notes`."""

from typing import Annotated, Literal

import typer

from loop.cli.options import Json
from loop.cli.output import by_default, done, emit, group, next_step, open_workspace, say, table
from loop.common.plurals import plural

app = group("notes", "List feedback, add, edit or delete a note, or confirm what a model wrote.")


@by_default(app)
def list_(
    unverified: Annotated[
        bool, typer.Option("--unverified", help="Only a model's notes that wait for you.")
    ] = False,
    as_json: Json = False,
) -> None:
    from loop.store import notes
    from loop.views.notes import plain

    rows = notes.load(open_workspace().store, "unverified" if unverified else None)
    if as_json:
        return emit([plain(row) for row in rows])
    cells = ((r.feedback_id, r.trace_id, r.step, r.source_type, r.status, r.summary) for r in rows)
    table(("Note", "Trace", "Step", "By", "Status", "Text"), cells) if rows else say("No such notes.")
    if any(row.status == "unverified" for row in rows):
        return next_step("`regrade notes confirm ID` or `dismiss ID` for the unverified ones.")
    return next_step("`regrade analyze`")


@app.command()
def add(
    trace_id: str,
    text: str,
    step: Annotated[int | None, typer.Option(help="The step at which it went wrong.")] = None,
    failure_type: Annotated[
        str | None, typer.Option("--type", help="A type of finding, such as wrong_tool or unsupported_claim.")
    ] = None,
) -> None:
    """Note a mistake in a stored trace."""
    from loop.review import notes

    workspace = open_workspace()
    fields = {"trace_id": trace_id, "summary": text, "step": step, "failure_type": failure_type}
    feedback_id, change = notes.add(workspace, fields, workspace.reviewer)
    outcome = "{} already says that." if change == "unchanged" else change.capitalize() + " {}."
    masked = notes.masked_lines(workspace, feedback_id, fields)
    done("\n".join([outcome.format(feedback_id), *masked]), "`regrade analyze`")


@app.command()
def edit(
    feedback_id: str,
    text: Annotated[str | None, typer.Argument(help="What the note should say.")] = None,
    step: Annotated[int | None, typer.Option(help="Another step; 0 for the whole trace.")] = None,
    trace_id: Annotated[str | None, typer.Option("--trace", help="Move it to this trace.")] = None,
    failure_type: Annotated[str | None, typer.Option("--type", help="Another type of finding.")] = None,
) -> None:
    """Change a note's words, step or trace."""
    from loop.review import notes

    workspace = open_workspace()
    given = {"summary": text, "step": step, "trace_id": trace_id, "failure_type": failure_type}
    changes = {name: value or None for name, value in given.items() if value is not None}
    withdrawn = notes.edit(workspace, feedback_id, changes, workspace.reviewer)
    said = [*notes.masked_lines(workspace, feedback_id, changes), *notes.withdrawn_lines(withdrawn)]
    done("\n".join([f"Changed {feedback_id}.", *said]), "`regrade analyze`")


@app.command()
def delete(feedback_ids: list[str]) -> None:
    """Delete notes for good. `dismiss` keeps them."""
    from loop.review import notes

    workspace = open_workspace()
    withdrawn = notes.delete(workspace, feedback_ids, workspace.reviewer)
    say("\n".join([f"Deleted {plural(len(set(feedback_ids)), 'note')}.", *notes.withdrawn_lines(withdrawn)]))
    next_step("`regrade analyze`")


@app.command()
def confirm(feedback_ids: list[str]) -> None:
    """Accept a model's notes, so that they count like a person's."""
    _settle(feedback_ids, "accepted", "Confirmed")


@app.command()
def dismiss(feedback_ids: list[str]) -> None:
    """Leave notes out of themes and drafts. They stay in the store."""
    _settle(feedback_ids, "dismissed", "Dismissed")


def _settle(feedback_ids: list[str], status: Literal["accepted", "dismissed"], verb: str) -> None:
    from loop.review.notes import settle

    workspace = open_workspace()
    settle(workspace, feedback_ids, status, workspace.reviewer)
    done(f"{verb} {plural(len(feedback_ids), 'note')}.", "`regrade analyze`")
