"""Why the search took a draft's notes to mean its rule, and what it asks of those that it could not place."""

from loop.proof.catalog import Entry
from loop.store import notes
from loop.views import matches
from reviewer_ui import shell
from reviewer_ui.markup import Child, button, callout, card, el
from reviewer_ui.parts import evidence, undoing

SHOWN = 20


def questions(entry: Entry) -> Child:
    return [
        callout(
            "warn",
            "",
            evidence.quoted(question.note),
            el("p.text", question.text),
            el(
                ".row.buttons",
                button("Yes, that is it", _answer, entry.eval_id, question.point, True),
                button("No", _answer, entry.eval_id, question.point, False),
            ),
        )
        for question in matches.questions(entry.workspace, entry.row.feedback_ids)[:SHOWN]
    ]


def why(entry: Entry) -> Child:
    said = {note.feedback_id: note.summary for note in notes.load(entry.workspace.store, None)}
    listed = [
        el(
            "details",
            el("summary", said[row.feedback_id]),
            el("ul", (el("li", line) for line in matches.in_words(row))),
        )
        for row in matches.grounds(entry)[:SHOWN]
    ]
    return card("Why the notes were taken to mean this", listed) if listed else None


def _answer(asked_on: str, point: str, meant: bool) -> None:
    from loop.review import from_note

    def take_back() -> None:
        undoing.restore(changes)
        from_note.ask_again(shell.workspace(), point)

    with undoing.recording(None, "the answer") as changes:
        moved = from_note.answer(shell.workspace(), point, meant, shell.reviewer())
    undoing.did("the answer", take_back, eval=asked_on)
    if moved:
        entry, fate = moved
        shell.tell(f"The note is now in this eval. {fate}".strip(), "warn" if fate else "good")
        shell.go("queue", {"eval": entry.eval_id})
