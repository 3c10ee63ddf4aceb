"""A reviewer's "that is not what I meant"."""

from typing import Any

from judges.checks import parse_check
from judges.errors import InputError
from loop.analysis import drafts, naming
from loop.analysis.context import Analysis, stand_ins_for
from loop.common.progress import silent
from loop.proof.catalog import Entry
from loop.review import decisions
from loop.review.refit import restating, reworded, true_examples
from loop.workspace import Workspace


def another(workspace: Workspace, entry: Entry, who: str, meant: str = "") -> Entry:
    """The best runner-up of the next kind of check. After the last, or with what was `meant`, a judge."""
    old, meant, row = entry.spec, meant.strip(), entry.row
    kinds = list(dict.fromkeys(check["type"] for check in (*row.mistake, *row.runners_up, *row.checks)))
    later = kinds[kinds.index(row.checks[0]["type"]) + 1 :] if row.checks and not meant else []
    fields: dict[str, Any]
    if check := next((check for check in row.runners_up if check["type"] in later), None):
        new = old.changed(deterministic_assertions=[parse_check(check)])
        fields = {"deterministic_assertions": [check], "examples": true_examples(new), **reworded(old, new)}
    else:
        own = drafts.claimed_by(row, Analysis(workspace, None, silent).observations())
        if not meant and not (own and row.checks):
            raise InputError("there is no other reading of it; say what you meant")
        said = stand_ins_for(own).known  # the notes' names are replaced, and the reviewer's other words stay
        wanted = said(meant or naming.gist(own))
        rubric = f"Fail the run if the agent makes this mistake: {meant}" if meant else None
        prose = {"title": wanted, "expected_behavior": f"Do not repeat this mistake: {wanted}"}
        fields = {
            **(prose if meant else {name: prose[name] for name in restating(old)}),
            "scoring_method": "judge",
            "rubric": said(rubric or drafts.noted_mistake_rubric(own)),
            **dict.fromkeys(("deterministic_assertions", "examples")),
        }
    return decisions.edit(workspace, entry, decisions.revised(workspace, entry, fields), who, "redrafted")
