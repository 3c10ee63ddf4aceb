"""A reviewer's answer to a sentence that code could not read."""

import re

from judges.errors import InputError
from judges.meaning import questions
from judges.redaction import StandIns
from judges.rule import Settled
from loop.proof.catalog import Entry
from loop.review import decisions


def open_question(reason: str) -> str | None:
    """The id of the question that an error's text offers to settle. The last one is not the trace's own."""
    found = re.findall(r"`regrade evals settle \S+ (\S+) yes`", reason)
    return found[-1] if found else None


def settle(entry: Entry, question: str, answer: bool, who: str, reason: str = "") -> None:
    """Keeps the answer with the eval. An approved eval stays approved, in the name of whoever answered."""
    if not re.fullmatch(questions.ID, question):
        raise InputError(
            f"{question!r} is no question's id; copy it from the error, as in agrees-0123456789ab"
        )
    if entry.status == "approved" and entry.spec.changed_since_approval:
        raise InputError(f"{entry.eval_id} has changed since its approval; approve it again first")
    if entry.status not in ("approved", "draft"):
        raise InputError(f"{entry.eval_id} is {entry.status}, so it scores nothing")
    workspace = entry.workspace
    given = Settled(question=question, answer=answer, by=who, reason=StandIns().text(reason.strip()))
    kept = [earlier for earlier in entry.spec.settled if earlier.question != question]
    spec = decisions.revised(workspace, entry, {"settled": [each.plain() for each in (*kept, given)]})
    decisions.keeping_approval(
        entry, lambda: decisions.edit(workspace, entry, spec, who), who, "Settled a sentence."
    )
