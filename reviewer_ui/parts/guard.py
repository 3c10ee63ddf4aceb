"""What each suite, used as a guard, would have stopped in the stored runs."""

import streamlit as st

from judges.errors import InputError
from loop.suite.guard import Guard
from loop.views.guard import COLUMNS, preview
from reviewer_ui import shell
from reviewer_ui.markup import card, el, place, row, table

SHOWN = 10
LATEST = 200
"""Few enough to replay while the reviewer waits."""


def of_suite(name: str) -> None:
    if not st.button(f"What would the suite “{name}” have stopped, as a guard?", key=f"suite.guard.{name}"):
        return None
    try:
        guard = Guard(shell.workspace().suites / name)
    except InputError as error:
        return shell.say("suite.unguarded", "warn", str(error))
    found = preview(shell.workspace(), guard, latest=LATEST)
    stops = (
        el("p", place(s.trace_id, s.step), " (succeeded, or marked as good)" * s.good, f": {s.reason}")
        for s in found.stops[:SHOWN]
    )
    counts = table(
        dict.fromkeys(COLUMNS, "auto"), (row(*map(str, one)) for one in found.rows(guard.eval_ids))
    )
    remarks = (el("p.muted", remark) for remark in found.remarks)
    return shell.show("suite.stopped", card("As a guard", el("p", found.summary()), counts, remarks, stops))
