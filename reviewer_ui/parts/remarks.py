"""Notes and findings as they are shown on a step, with what a reviewer can do about each."""

from typing import Any

from judges.values import flat
from loop.review import findings, notes
from loop.store.marks import unchanged
from loop.store.tables import EvalRow, Feedback
from loop.traces.blame import IN_FINDINGS, WORDS
from loop.views.findings import FindingView
from loop.views.notes import FIELDS
from reviewer_ui import dialogs, shell
from reviewer_ui.markup import Child, Element, badge, button, callout, el, link, pairs, words
from reviewer_ui.parts import undoing
from reviewer_ui.parts.amending import edit_note

BLAMES = {word: WORDS[blame].shown for word, blame in IN_FINDINGS.items()}


def note_buttons(note: Feedback, citing: EvalRow | None, since: int) -> Child:
    if note.status != "accepted":
        label = "Accept it" if note.status == "dismissed" else "Confirm"
        accept = button(label, _settle, note.feedback_id, "accepted", since)
    elif citing:
        accept = link("See its eval", "queue" if citing.status == "draft" else "suite", eval=citing.eval_id)
    elif note.no_eval_reason:
        accept = el("span.muted", "Yields no eval", title=note.no_eval_reason)
    else:
        accept = el("button.primary", "Draft an eval").does(_draft, note.feedback_id)
    dismiss = button("Dismiss", _settle, note.feedback_id, "dismissed", since)
    return [
        accept,
        button("Edit", edit_note, note.feedback_id),
        None if note.status == "dismissed" else dismiss,
    ]


def note_details(note: Feedback) -> Element:
    given: dict[str, Any] = {label: getattr(note, name) for name, label in FIELDS.items()}
    given |= {words(name): value for name, value in note.extra.items() if words(name) not in given}
    return pairs((label, "; ".join(map(str, flat([v])))) for label, v in given.items() if v is not None)


def note(note: Feedback, citing: EvalRow | None, since: int) -> Element:
    heading = "Note:" if note.source_type == "human" else "A model's note:"
    buttons = el(".row.buttons", note_buttons(note, citing, since))
    return callout("noted", heading, el("span.text", note.summary), note_details(note), buttons)


def finding(view: FindingView, since: int) -> Element:
    found, ruling = view.finding, view.ruling
    reach = "This also holds for findings like it, now and later."
    confirm = el("button", "Confirm", title=reach).does(_confirm, view.finding_id, since)
    if view.status == "overruled":
        state = [
            el("span.muted", f"Dismissed by {ruling.who}: {ruling.reason}" if ruling else "Dismissed"),
            confirm,
        ]
    else:
        state = [
            badge(f"At fault: {BLAMES[found.blame].lower()}"),
            badge("Confirmed", "good") if view.status == "confirmed" else confirm,
            button("Dismiss", _overrule, view.finding_id, found.evidence),
        ]
    tone = "plain" if view.status == "overruled" else "bad"
    return callout(tone, f"{words(found.type)}:", found.evidence, el(".row.buttons", state))


def _settle(feedback_id: str, status: Any, since: int) -> str:
    unchanged(shell.workspace().store, feedback_id, since)
    done = notes.settle(shell.workspace(), [feedback_id], status, shell.reviewer())
    if status == "accepted":
        return "Accepted the note. It joins the next analysis."
    return " ".join(["Dismissed the note. The Notes page still lists it.", *notes.withdrawn_lines(done)])


def _draft(feedback_id: str) -> None:
    from loop.review import from_note

    with undoing.on_eval(None, "the note's joining"):
        entry = from_note.draft(shell.workspace(), feedback_id, shell.reviewer())
    if len(entry.spec.sources) > 1:
        shell.tell("An eval already has this rule, so your note has joined it.")
    elif entry.spec.scoring_method == "judge":
        shell.tell("No check says what this note says, so a judge is drafted.", "info")
    shell.go("queue", {"eval": entry.eval_id})


def _confirm(finding_id: str, since: int) -> str:
    unchanged(shell.workspace().store, finding_id, since)
    return _ruled("Confirmed", findings.rule(shell.workspace(), finding_id, "confirmed", shell.reviewer()))


def _ruled(how: str, others: int) -> str:
    return f"{how} the finding" + f", and {others:,} more like it" * bool(others) + "."


def _overrule(finding_id: str, evidence: str) -> None:
    def answered(reason: str) -> str:
        others = findings.rule(shell.workspace(), finding_id, "overruled", shell.reviewer(), reason)
        return _ruled("Dismissed", others)

    about = [el("p", evidence), el("p.muted", "Findings just like it are dismissed too, now and later.")]
    dialogs.ask("Dismiss this finding", finding_id, about, "Why is it no failure?", answered)
