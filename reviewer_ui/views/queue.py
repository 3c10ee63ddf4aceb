"""One draft a screen, with all that it takes to decide on it."""

from collections.abc import Callable
from copy import copy

import streamlit as st

from judges.errors import InputError
from loop.common.plurals import plural
from loop.proof.catalog import Entry
from loop.proof.model import TraceVerdict
from loop.review import decisions
from loop.store import notes
from loop.suite.merging import differing
from loop.views import themes
from loop.views.editing import Editing
from loop.views.evals import edited_by_hand, named, standing, status_of
from loop.views.model import untried
from reviewer_ui import dialogs, jobs, shell
from reviewer_ui.markup import Child, badge, callout, card, el, empty, grid, link, scroll, to
from reviewer_ui.parts import cases, decision_dialogs, editor, evidence, grounds, hits, job_progress, undoing
from reviewer_ui.parts.waiting import for_a_model

ABOVE = 320
"""Pixels of the window that the bars and headings above a run take."""


def draw() -> None:
    wanted = st.query_params.get("eval") or st.session_state.get("queue.last")
    typing = st.session_state.get(f"queue.tab.{wanted}") in ("Edit", "Cases", "YAML")
    stored = shell.entries()
    entries = stored + (dropped := editor.replaced(stored, wanted if typing else None))
    waiting = [entry for entry in entries if entry.status == "draft"]
    asked = [
        entry for entry in (entries if "eval" in st.query_params else waiting) if entry.eval_id == wanted
    ]
    entry = next(iter(asked or waiting), None)
    if entry is None:
        undoing.button()
        traces, handoff = link("traces", "traces"), link("handoff", "handoff")
        advice = el("span", "Write notes on ", traces, ", or download the ", handoff, ".")
        return shell.show("queue.empty", empty("No drafts are waiting", advice))
    if wanted and not asked and "eval" in st.query_params:
        shell.say("queue.unknown", "warn", f"No eval has the id {wanted}. This is the next draft.")
    is_new = st.session_state.get("queue.last") != entry.eval_id
    st.session_state["queue.last"] = entry.eval_id
    editing = editor.editing_of(entry, typing, is_new)
    _toolbar(entry, editing, waiting, {one.eval_id for one in dropped})
    reminder = for_a_model(stored) if untried(entry.workspace, [entry]) else None
    if any(entry is one for one in dropped):
        reminder = callout("warn", "", "This draft has left the queue. Saving a correction brings it back.")
    _heading(entry, editing, reminder)
    tabs: dict[str, Callable[[], None]] = {
        "Evidence": lambda: _evidence(entry),
        "Other runs it fails": lambda: hits.draw(entry),
        "Edit": lambda: editor.draw(editing, entry),
        "Cases": lambda: cases.draw(entry, editing),
        "YAML": lambda: editor.draw_yaml(editing),
    }
    shell.tabs(f"queue.tab.{entry.eval_id}", tabs)
    if entry.proof.provisional:
        if not (job := jobs.complete_proofs(shell.workspace())).failed:
            job_progress.awaits(job)
        job_progress.watch("proof", quietly=True)
    return None


def _open(eval_id: str | None) -> None:
    if eval_id:
        st.query_params["eval"] = eval_id


def _toolbar(entry: Entry, editing: Editing, waiting: list[Entry], dropped: set[str]) -> None:
    ids = [draft.eval_id for draft in waiting]
    place = ids.index(entry.eval_id) if entry.eval_id in ids else -1
    following = next((eval_id for eval_id in (*ids[place + 1 :], *ids) if eval_id != entry.eval_id), None)
    queued = [eval_id for eval_id in ids if eval_id not in dropped]
    places = {eval_id: f"{number} of {len(queued)}" for number, eval_id in enumerate(queued, 1)}
    titles = {one.eval_id: f"{places.get(one.eval_id, 'Left the queue')} · {one.row.name}" for one in waiting}

    def approve() -> None:
        shown = editor.catch_up(editing)
        if editing.changed:
            shown = decisions.corrected(shell.workspace(), shown, editing.spec())
        # A copy, so that what others save while the dialog is open is not approved unseen.
        decision_dialogs.approve(shown, copy(editing), following)

    def skip() -> None:
        undoing.did("the skip", eval=entry.eval_id)
        _open(following)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        # The browser knows a choice by its label, so new labels need a new box.
        key = f"queue.draft.{entry.eval_id}.{hash(tuple(titles.values()))}"
        st.selectbox(
            "Draft",
            ids,
            place if place >= 0 else None,
            lambda eval_id: titles[eval_id],
            **shell.on_change(key, entry.eval_id if place >= 0 else None, _open),
            label_visibility="collapsed",
            placeholder=f"{plural(len(queued), 'draft')} waiting",
        )
        undoing.button(entry.eval_id)
        decided, settled = entry.status != "draft", standing(entry) == "approved" and not editing.changed
        with st.container(horizontal=True, gap="xsmall", width="content", key="openers"):
            shell.button("Not what I meant", _not_meant, entry, editing, disabled=decided)
            shell.button("Skip", skip, shortcut="S", disabled=not following)
            shell.button(
                "Reject", decision_dialogs.reject, entry, editing, following, shortcut="X", disabled=decided
            )
            shell.button("Approve", approve, shortcut="A", type="primary", disabled=settled)


def _not_meant(entry: Entry, editing: Editing) -> None:
    if editing.changed:
        raise InputError("this would replace the rule, so first save or discard your correction under Edit")

    def answered(meant: str) -> str:
        from loop.review import redraft

        with undoing.on_eval(entry.eval_id, "the new reading"):
            new = redraft.another(shell.workspace(), entry, shell.reviewer(), meant)
        return "Now a judge is drafted." if new.spec.uses_judge else "Here is another reading of the notes."

    about = [
        el("p", "This replaces the rule. Leave the box empty for another kind of rule."),
        el("p", "Or name the mistake for a judge to look for. The draft's title and wording then say that."),
    ]
    dialogs.ask("Draft another", entry.eval_id, about, "What did the agent do wrong? (optional)", answered)


def _heading(entry: Entry, editing: Editing, reminder: Child) -> None:
    spec = entry.spec
    said = [] if spec.uses_judge or spec.sentences() == [f"{spec.name}."] else spec.sentences()
    unasked = entry.proof.hit_count - sum(bool(hit.label) for hit in entry.proof.hits)
    waits = entry.row.filed and named(differing(entry.row.filed, entry.row.spec))
    shell.show(
        "queue.heading",
        el("h1", spec.name, data_address=to("queue", eval=entry.eval_id)["href"]),
        el(
            ".row",
            evidence.standing(entry),
            badge("On a sample; the full proof is running") if entry.proof.provisional else None,
            badge(status_of(entry).capitalize(), "info") if entry.status != "draft" else None,
            badge(f"{plural(unasked, 'other run')} to confirm", "info") if unasked else None,
            badge(f"Differs from its file in {waits}", "noted") if waits else None,
            badge("Its file was edited by hand", "warn") if edited_by_hand(entry) else None,
            badge("Unsaved correction", "noted") if editing.changed else None,
            el("span.muted", " ".join(said)),
        ),
        reminder,
        editor.changes(editing, entry),
    )


def _evidence(entry: Entry) -> None:
    workspace, proof = shell.workspace(), entry.proof
    own = [note for note in notes.load(workspace.store, None) if note.feedback_id in entry.spec.feedback_ids]
    own_themes = [v.theme for v in themes.themes(workspace) if entry.eval_id in (e.eval_id for e in v.evals)]
    about = [el("p.muted", "Theme: ", link(t.title, "themes", theme=t.theme_id)) for t in own_themes]
    dismissed = any(theme.dismissed for theme in own_themes)
    sources: list[TraceVerdict] = [*sorted(proof.sources, key=lambda source: not source.explained)]
    sources += [
        TraceVerdict(trace_id=s.trace_id, verdict="not_applicable", step=s.step) for s in entry.spec.sources
    ]
    if proof.passing:
        beside = evidence.run("A run that passes", proof.passing[0], ABOVE)
    elif entry.spec.uses_judge:
        beside = card("What the judge is asked", scroll("rubric", ABOVE, el("p.text", entry.spec.rubric)))
    else:
        none = "No stored run puts this rule to the test and keeps it."
        beside = card("A run that passes", el("p.muted", "Not looked for yet." if proof.unbegun else none))
    shell.show(
        "queue.evidence",
        grid(
            "minmax(0, 3fr) minmax(0, 4fr) minmax(0, 4fr)",
            scroll(
                f"about:{entry.eval_id}",
                ABOVE - 52,
                callout("warn", "Its theme is dismissed.") if dismissed else None,
                grounds.questions(entry),
                evidence.proof(entry),
                card(f"From {plural(len(own), 'note')}", about, map(evidence.quoted, own[:20])),
                grounds.why(entry),
            ),
            evidence.run("The mistake", sources[0], ABOVE, own)
            if sources
            else card("The mistake", el("p.muted", "This eval names no run that it should fail.")),
            beside,
        ),
    )
