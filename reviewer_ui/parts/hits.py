"""The unnoted runs that an eval fails. Each is either the same mistake again or a false alarm."""

import streamlit as st

from loop.common.plurals import plural
from loop.proof.catalog import Entry
from loop.proof.model import UNBEGUN, Hit, against
from loop.review import labels
from loop.store import marks
from loop.store.tables.evals import LabelVerdict
from reviewer_ui import shell
from reviewer_ui.markup import Child, badge, el, empty, scroll
from reviewer_ui.parts import evidence, undoing

_ANSWERS = {"fail": ("Same mistake", "bad"), "pass": ("False alarm", "warn")}


def draw(entry: Entry) -> None:
    missed = [  # listed, so that the answer can be changed
        Hit(trace_id=name, verdict="not_applicable", label="fail", reason="The rule does not fail this run.")
        for name in entry.labels
        if against(name, "fail") in entry.proof.faults
    ]
    found, key = [*missed, *entry.proof.hits], f"queue.hit.{entry.eval_id}"
    if not found:
        tried = not entry.spec.uses_judge or entry.proof.passed
        advice = f"Of the {plural(entry.proof.scored, 'run')} tried, it fails only those that have its notes."
        advice = advice if tried else "Its judge has not read any run yet."
        advice = UNBEGUN if entry.proof.unbegun else advice
        return shell.show("queue.no-hits", empty("No other run is known to fail it", advice))
    picked = [hit for hit in found if hit.trace_id == st.session_state.get(key)]
    asked = picked or [hit for hit in found if not hit.label]
    hit = (asked or found)[0]
    good = marks.good_runs(shell.workspace().store, [hit.trace_id for hit in found])

    def answer(verdict: LabelVerdict) -> None:
        st.session_state[key] = None
        with undoing.on_eval(entry.eval_id, "the label", run=hit.trace_id):
            labelled = labels.label(entry.workspace, entry, hit.trace_id, verdict, shell.reviewer())
        shell.tell(labelled.outcome, "good" if labelled.fits else "warn")

    left, right = st.columns([2, 3], gap="small")
    with left:
        fails = "The rule does not fail this run. " if hit in missed else "The rule fails this run too. "
        asking = el("b", fails), "Did the agent make the same mistake?"
        done = el("b", "You have answered for every run here. "), "Pick one to change its answer."
        shell.show("queue.asking", el("p", asking if asked else done))
        with st.container(horizontal=True, gap="xsmall"):
            shell.button("Same mistake", answer, "fail", shortcut="M", width="stretch", disabled=not asked)
            shell.button("False alarm", answer, "pass", shortcut="F", width="stretch", disabled=not asked)
        rows: Child = [
            el(
                "button.item" + ".focus" * (other is hit),
                el(
                    ".row.spread",
                    el("b.clip", other.trace_id),
                    badge("Marked good", "good") if other.trace_id in good else None,
                    badge(*_ANSWERS[other.label]) if other.label else None,
                ),
                el("span.muted.clip", other.reason),
                data_id=other.trace_id,
            ).does(lambda trace_id: st.session_state.update({key: trace_id}), other.trace_id)
            for other in found
        ]
        rest = entry.proof.hit_count - len(entry.proof.hits)
        more = el("p.muted", f"And {plural(rest, 'more run')}.") if rest > 0 else None
        shell.show("queue.hits", scroll(key, 375, rows, more))
    with right:
        return shell.show("queue.hit", evidence.run("The run", hit, 320))
