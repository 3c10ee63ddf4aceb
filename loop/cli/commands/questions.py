"""`regrade questions`."""

from loop.cli.options import Json
from loop.cli.output import by_default, done, emit, group, next_step, open_workspace, say

app = group("questions", "List the rules that a noted step also breaks, and say whether the note meant one.")


@by_default(app)
def list_(as_json: Json = False) -> None:
    from loop.views.matches import questions

    found = questions(open_workspace())
    if as_json:
        return emit([question.plain() for question in found])
    for question in found:
        note = question.note
        place = note.trace_id + f", step {note.step}" * bool(note.step)
        say(f"{question.point} on {place}: {note.summary}\n  {question.text}")
    if not found:
        say("No question is open.")
    return next_step("`regrade questions yes ID` or `no ID`." if found else "`regrade evals list`")


@app.command()
def yes(question_id: str) -> None:
    """The note meant that rule: it joins the rule's eval, which is drafted if there is none."""
    from loop.review.from_note import answer

    workspace = open_workspace()
    moved = answer(workspace, question_id, True, workspace.reviewer)
    assert moved
    entry, fate = moved
    done(f"{question_id} is now in {entry.eval_id}. {fate}".strip(), f"`regrade evals show {entry.eval_id}`")


@app.command()
def no(question_id: str) -> None:
    """The note meant something else: it keeps its own draft, and is not asked about again."""
    from loop.review.from_note import answer

    workspace = open_workspace()
    answer(workspace, question_id, False, workspace.reviewer)
    done(f"{question_id} keeps its own draft.", "`regrade questions`")
