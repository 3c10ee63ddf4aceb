"""Correcting an eval through forms, beside what the correction would change."""

from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

import streamlit as st

from judges.checks import Scope, parse_check
from judges.errors import InputError
from judges.yaml_comments import with_comments
from judges.yaml_files import to_yaml
from loop.common.plurals import plural
from loop.proof import catalog, sample
from loop.proof.catalog import Entry
from loop.review import decisions
from loop.review.recheck import case_changes, rechecked
from loop.store import evals
from loop.suite.merging import differing
from loop.views.editing import Editing
from loop.views.evals import named, status_of
from loop.views.hints import without_commands
from reviewer_ui import shell
from reviewer_ui.markup import Child, badge, button, callout, card, el, grid, link, scroll
from reviewer_ui.parts import evidence, undoing
from reviewer_ui.parts.check_form import Form

LISTED = 30
_PROSE = {"title": "Title", "expected_behavior": "What the agent should do"}


def _open() -> dict[str, Editing]:
    return shell.kept("queue.editing", {})


def replaced(entries: list[Entry], typing_in: str | None) -> list[Entry]:
    """Drafts that an analysis has dropped while they were being corrected. Saving brings one back."""
    gone = _open().keys() - {entry.eval_id for entry in entries}
    return [_open()[name].base for name in sorted(gone) if name == typing_in or _open()[name].changed]


def editing_of(entry: Entry, typing: bool, is_new: bool) -> Editing:
    """Corrections outlast reruns and other pages. A form that may be typed in is not changed under the typist.

    Of an eval that `is_new` on the screen, a change is news only to someone who has a correction to it.
    """
    if not (editing := _open().get(entry.eval_id)):
        editing = _open()[entry.eval_id] = Editing(entry)
        editing.shape = st.session_state["queue.forms"] = shell.kept("queue.forms", 0) + 100_000
    if entry.row.is_as(editing.base.row) or (entry.eval_id, entry.row.version) in undoing.own_versions():
        editing.follow(entry)
    elif not typing:
        news = _news_of(editing, entry)
        editing.follow(entry)
        if news and (editing.changed or not is_new):
            shell.announce(f"{entry.eval_id}: {news}")
            st.rerun()
    return editing


def _news_of(editing: Editing, entry: Entry) -> str:
    changed = named(differing(editing.base.row.spec, entry.row.spec))
    last = evals.decisions(shell.workspace().store, entry.eval_id)[-1:]
    by = f", by {last[0].who}" if last and last[0].content == entry.row.spec else ""
    return changed and f"Changed since you opened this eval{by}: {changed}."


def changes(editing: Editing, entry: Entry) -> Child:
    """What others have saved meanwhile, and side by side, each field that both have changed."""

    def settle(name: str, mine: bool) -> None:
        editing.settle(name, mine)
        if editing.changed:
            shell.tell("Your correction is not saved yet. Save it, or approve the eval.", "info")
        else:
            shell.tell("It stays as it was saved.")

    def side(heading: str, name: str, value: Any, label: str, mine: bool) -> Child:
        if name == "deterministic_assertions":
            with suppress(ValueError):  # a check may be half made
                value = " ".join(parse_check(check).sentence() for check in value or ())
        shown = el("p.text", value) if isinstance(value, str) else el("pre", to_yaml(value or None))
        choose = el(".row", button(label, settle, name, mine))
        return card(f"{heading}: {named([name])}", scroll(heading + name, 9999, shown, fit=True), choose)

    news = _news_of(editing, entry)
    follow = button("Show it here", lambda: editing.follow(entry))
    clashes = [
        (
            side("Yours", name, editing.fields.get(name), "Keep mine", True),
            side("Saved since", name, clash.theirs, "Take this", False),
        )
        for name, clash in editing.clashes.items()
    ]
    return [
        news and callout("warn", "", news, " Saving keeps that too, or asks where you both differ. ", follow),
        grid("1fr 1fr", clashes) if clashes and not news else None,  # or they would be out of date
    ]


def discard(eval_id: str) -> None:
    _open().pop(eval_id, None)


def resume(editing: Editing) -> None:
    _open()[editing.base.eval_id] = editing


def close(eval_id: str) -> None:
    """Its form next opens on the eval as it then is, unless it holds a correction."""
    if eval_id in _open() and not _open()[eval_id].changed:
        discard(eval_id)


def catch_up(editing: Editing) -> Entry:
    """The eval as it is stored now, which the corrections then rest on. The reviewer is told what is new in it."""
    editing.read_yaml()
    now = {entry.eval_id: entry for entry in catalog.entries(shell.workspace(), quick=True)}
    editing.is_dropped = editing.base.eval_id not in now
    entry = now.get(editing.base.eval_id) or editing.revived()
    if entry.status == "rejected" != editing.base.status:
        editing.follow(entry)
        raise InputError(f"it has just been {status_of(entry)}; do this again to bring it back")
    news = "" if editing.is_dropped else _news_of(editing, entry)
    editing.follow(entry)
    if editing.clashes:
        raise InputError(
            f"a change to {named(list(editing.clashes))} was saved meanwhile; choose which stays"
        )
    if news:
        shell.announce(f"{entry.eval_id}: {news}")
    return entry


def save(editing: Editing) -> Entry:
    """The eval with the corrections in it. One that had left the queue is back."""
    workspace, entry, changed = shell.workspace(), editing.base, editing.changed
    if not (changed or editing.is_dropped):
        return entry
    action = "the correction" if changed else "its return"
    with undoing.on_eval(entry.eval_id, action, also=lambda: close(editing.base.eval_id)):
        if editing.is_dropped:
            evals.put_successors(workspace.store, [entry.row])
        if changed:
            entry = decisions.edit(
                workspace, entry, editing.spec(), shell.reviewer(), comments=editing.comments
            )
    return entry


def _save_clicked(editing: Editing) -> str:
    catch_up(editing)
    typed, saved = editing.spec(), save(editing) if editing.changed else None
    discard(editing.base.eval_id)
    if not saved:
        return "There is no change to save."
    return (
        f"Saved your correction. It reaches the suite when you approve it. {case_changes(typed, saved.spec)}"
    )


def _buttons(editing: Editing) -> None:
    with st.container(horizontal=True):
        shell.button("Save correction", _save_clicked, editing, type="primary")
        shell.button("Discard", discard, editing.base.eval_id, disabled=not editing.changed)


def draw(editing: Editing, entry: Entry) -> None:
    key = f"queue.{editing.base.eval_id}.{editing.shape}"
    left, right = st.columns([3, 2], gap="medium")
    with left.container(gap="xsmall"):
        _form(key, editing)
    with right:
        _buttons(editing)
        shell.show(
            "queue.preview", scroll("preview", 350, _effect(editing, entry), _runners_up(editing), fit=True)
        )


def _form(key: str, editing: Editing) -> None:
    fields = editing.fields

    def writes(name: str) -> dict[str, Any]:
        text = fields.get(name) or ""
        return {"value": text, **shell.on_change(f"{key}.{name}", text, partial(fields.__setitem__, name))}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(_PROSE["title"], **writes("title"))
        method = st.segmented_control(
            "Scored by",
            list(evidence.METHODS),
            default=fields["scoring_method"],
            required=True,
            format_func=lambda name: evidence.METHODS[name],
            size="large",
            **shell.on_change(f"{key}.method", fields["scoring_method"], editing.use_method),
            help="Code is deterministic. A judge is a model that reads the run. Both is a hybrid: code first.",
        )
    form = Form(editing.vocabulary(), editing.reshaped, editing.set_aside)
    if method != "deterministic":
        st.text_area("What the judge is asked", height="content", **writes("rubric"))
    if method != "judge":
        form.checks(f"{key}.checks", fields.setdefault("deterministic_assertions", []))
    st.text_area(_PROSE["expected_behavior"], height=68, **writes("expected_behavior"))
    with st.expander("Apply it only to some runs", expanded=bool(fields.get("applies_when"))):
        form.group(f"{key}.scope", Scope, fields.setdefault("applies_when", {}), {})


def _effect(typed: Editing, entry: Entry) -> Child:
    editing = copy(typed)
    editing.follow(entry)  # as saving would
    try:
        spec = editing.spec()
    except InputError as error:
        return callout("warn", "Not finished yet.", str(error).removeprefix(f"{editing.base.eval_id}: "))
    if editing.unread:
        return callout("warn", "Not finished yet.", "What is typed under YAML makes no eval.")
    if not editing.changed:
        advice = "Change the rule, and the runs whose verdict changes appear here."
        return card("What would change", el("p.muted", advice))
    workspace, base = shell.workspace(), editing.base
    found = sample.preview(workspace, base.row, base.spec, spec)
    proof = sample.quick_proof(workspace, base.row, spec)
    scope = f"a sample of {found.tried:,} of the" if found.tried < found.total else "all"
    by_code = " by code" * spec.uses_judge
    shifts = el("b", f"{plural(len(found.shifts), 'verdict')} would change{by_code}")
    counted = el("p", shifts, f", in {scope} {found.total:,} runs.")
    drop = button("Drop the examples that no longer hold", typed.drop_wrong_examples)
    cases = case_changes(spec, rechecked(workspace, base, spec))
    stale = any(fault.startswith("Example") for fault in proof.faults)
    return card(
        "What would change",
        evidence.rule(spec),
        (
            el("p.muted", f"“{label}” becomes: {getattr(spec, name)}")
            for name, label in _PROSE.items()
            if getattr(spec, name) != editing.fields.get(name, "")
        ),
        callout("good", "It would be proven.")
        if proof.proven
        else callout("warn", "It would not be proven.", " ".join(map(without_commands, proof.faults[:3]))),
        el(".row", drop) if stale else None,
        cases and callout("warn", "", cases),
        counted if found.shifts or spec.scoring_method != "judge" else None,
        el("p", "Its judge's verdicts may change. They are known only once it has read the runs.")
        if spec.uses_judge
        else None,
        map(_shift, found.shifts[:LISTED]),
        el("p.muted", f"And {len(found.shifts) - LISTED:,} more.") if len(found.shifts) > LISTED else None,
    )


def _shift(shift: sample.Shift) -> Child:
    run = link(shift.trace_id, "traces", trace=shift.trace_id, step=shift.step)
    verdicts = el(".row", run, evidence.verdict(shift.before), "→", evidence.verdict(shift.after))
    against = el(".row", badge("Against a reviewer's answer", "warn")) if shift.disputed else None
    return el(".stack.tight", verdicts, against, el("span.muted.clamp", without_commands(shift.reason)))


def _runners_up(editing: Editing) -> Child:
    others = [
        el(".row.spread", el("span", sentence), button("Use this", editing.use_check, check))
        for sentence, check in editing.runners_up()
    ]
    return card("Other rules that one of its notes may mean", others) if others else None


def draw_yaml(editing: Editing) -> None:
    try:
        spec = editing.spec()
    except InputError:  # the stored YAML in its place would overwrite what the form holds
        return shell.say(
            "queue.unfinished", "warn", "Under Edit, finish your correction or discard it first."
        )
    key = f"queue.{spec.eval_id}.yaml.{editing.shape}.{spec.content_hash()}"

    def typed(text: str) -> None:
        editing.type_yaml(text)
        shell.action(editing.read_yaml)()

    text = with_comments(spec.to_yaml(), editing.comments or editing.base.row.comments)
    text = editing.unread[0] if editing.unread else text
    st.text_area("The eval as YAML", text, height=400, **shell.on_change(key, text, typed))
    if filed := editing.base.filed() and editing.base.filed_comments():
        listed = el("pre", "\n".join(comment for _, comment in filed))
        shell.show("queue.comments", el("p.muted", "Its file also keeps these comments:"), listed)
    return _buttons(editing)
