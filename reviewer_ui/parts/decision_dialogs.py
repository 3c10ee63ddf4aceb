"""The dialogs in which a draft is approved or rejected."""

import streamlit as st

from loop.common.plurals import plural
from loop.proof.catalog import Entry
from loop.review import decisions
from loop.review.tools import for_eval
from loop.suite import side_files
from loop.suite.files import DEFAULT_SUITE, suite_names
from loop.suite.merging import differing
from loop.views.editing import Editing
from loop.views.evals import edited_by_hand, named, stood_in
from reviewer_ui import dialogs, shell
from reviewer_ui.markup import callout, el, scroll
from reviewer_ui.parts import editor, evidence, tools, undoing


def _move_on(entry: Entry, following: str | None) -> None:
    editor.discard(entry.eval_id)
    shell.go("queue", {"eval": following} if following else None)


@dialogs.dialog("Approve this eval", "large")
def approve(entry: Entry, editing: Editing, following: str | None) -> None:
    """`entry` has the corrections in it, which are saved only with the approval."""
    workspace, who, key = shell.workspace(), shell.reviewer(), dialogs.key(f"queue.{entry.eval_id}.approval")
    left, right = st.columns([2, 3], gap="medium")
    with left, st.container(key="enter-read"):
        warning = callout("warn", "Not proven.", " ".join(entry.proof.faults[:2]))
        rule = el(".clamp.muted", evidence.rule(entry.spec))
        shell.show(
            "queue.approving", el("h2", entry.spec.name), rule, None if entry.proof.proven else warning
        )
        if entry.status == "draft" and edited_by_hand(entry) and entry.row.filed:
            replaced = named(differing(entry.row.filed, entry.row.spec))
            shell.say(
                "queue.overwrites", "warn", f"Its file was edited by hand. This replaces {replaced} there."
            )
        suites, suite, gates = suite_names(workspace), None, None
        if len(suites) > 1 and not entry.row.path:
            usual = suites.index(DEFAULT_SUITE) if DEFAULT_SUITE in suites else 0
            suite = st.selectbox("Suite", suites, usual, key=f"{key}.suite")
        if entry.spec.uses_judge:
            shell.kept(f"{key}.gates", entry.spec.judge.gates)
            gates = st.checkbox(
                "Let its judge fail a build, whether or not it agrees with your labels",
                key=f"{key}.gates",
                help="Otherwise its failures only make a check inconclusive, until it agrees with your labels.",
            )
        label = "Reason (optional)" if entry.proof.proven else "Why approve it without proof?"
        reason = st.text_input(label, key=key)
        path = decisions.destination(workspace, entry, suite)
        approved, as_written = decisions.as_approved(workspace, entry, who, reason, gates), False
        changed = stood_in(entry.spec, reason, approved)
        swaps = ", ".join(f"“{old}” as “{new}”" for old, new in changed.items())
        # The choice is about these words, and lapses when they change.
        if swaps and right.checkbox(
            "Keep my words: they are no one’s details", key=f"{key}.as_written.{swaps}"
        ):
            approved, as_written = decisions.as_approved(workspace, entry, who, reason, gates, True), True

        def write() -> str:
            decisions.check_reason(entry, reason)
            saved = editor.save(editing)
            with undoing.on_eval(entry.eval_id, "the approval"):
                decisions.approve(workspace, saved, who, reason, suite, gates, as_written=as_written)
            _move_on(entry, following)
            return f"Approved, and written to {path.relative_to(workspace.root).as_posix()}."

        # The Enter that sends a reason comes before its stand-ins can be shown.
        named_so_far = shell.kept(f"{key}.stood_in", set[str]())
        named_so_far.update(changed)
        dialogs.buttons({"Approve and write it": write}, terms=len(named_so_far))
        if not as_written and any(old in " ".join(reason.split()) for old in changed):
            shell.say("queue.reason", "warn", "Not approved yet. First see what becomes of your reason.")
    with right:
        old = path.read_bytes() if entry.row.path and path.exists() else b""
        files = side_files.texts(path, approved, old, editing.comments or entry.row.comments or ())
        held_back, shown = side_files.path_for(path, side_files.HELD_BACK), []
        for file, text in reversed(files.items()):
            about = el("p.muted", "Cases that no handoff shows.") if file == held_back else el("pre", text)
            shown += [el("code", file.relative_to(workspace.root).as_posix()), about]
        profile = tools.with_eval(for_eval(workspace, path))
        listed = scroll("file", 290, profile, shown)
        written = plural(len(files) + bool(profile), "file")
        but = "in comments and in what you keep" if as_written else "in comments"
        masked = f"Words that look personal have stand-ins, except {but}."
        going = el("p.muted", f"This text goes into git, in {written}. {masked}")
        swapped = callout("info", "", f"What may be someone's own gets a stand-in: {swaps}.")
        shell.show("queue.file", going, swapped if swaps and not as_written else None, listed)


@dialogs.dialog("Reject this")
def reject(entry: Entry, editing: Editing, following: str | None) -> None:
    leaves = " Its approved file leaves the suite too." if entry.row.file_hash else ""
    effect = f"No later analysis drafts it again.{leaves}"
    if entry.has_pending_edit:
        effect = "Only the edit is discarded. The approved eval stays."
    effect += " Your unsaved correction goes too." * editing.changed

    def decide() -> str:
        with undoing.on_eval(entry.eval_id, "the rejection", also=lambda: editor.resume(editing)):
            said = decisions.reject(entry.workspace, entry, shell.reviewer(), reason)
        _move_on(entry, following)
        return said

    shell.show("queue.rejecting", el("h2", entry.spec.name), el("p.muted", effect))
    with st.container(key="enter-rejection"):
        reason = st.text_input("Why?", key=dialogs.key(f"queue.{entry.eval_id}.rejection"))
        dialogs.buttons({"Discard the edit" if entry.has_pending_edit else "Reject it": decide})
