"""The approved evals: how strong each is, what has happened to it, and how far its judge can be trusted."""

from collections.abc import Callable

import streamlit as st

from judges.errors import InputError
from loop.common.plurals import plural
from loop.proof import catalog
from loop.proof.catalog import Entry
from loop.review import decisions
from loop.store import traces
from loop.suite.files import orphans, suite_names
from loop.suite.merging import differing
from loop.views import evals as suite
from loop.workspace import Workspace
from reviewer_ui import dialogs, prose, shell
from reviewer_ui.markup import (
    Child,
    Element,
    badge,
    callout,
    card,
    el,
    empty,
    grid,
    link,
    pairs,
    row,
    scroll,
    table,
    to,
)
from reviewer_ui.parts import editor, evidence, guard, job_progress, judge_trust, tools

LISTED = 20
_STANDINGS = {
    "approved": ("Approved", "good"),
    "changed": ("Changed since approval", "warn"),
    "unapproved": ("Written by hand", "info"),
    "correcting": ("A correction waits", "noted"),
    "missing": ("Its file is gone", "bad"),
    "retired": ("Retired", "plain"),
}


def _standing(entry: Entry) -> Element:
    standings = [suite.standing(entry) or "", *["changed"] * suite.edited_by_hand(entry)]
    other = (suite.status_of(entry).capitalize(), "plain")
    return el(".row", (badge(*_STANDINGS.get(name, other)) for name in dict.fromkeys(standings)))


def _count(workspace: Workspace, progress: object) -> str:
    catalog.catch_up(workspace)
    return "Counted."


def draw() -> None:
    shell.entries()  # a file that cannot be read is named once, and not by the job too
    kind = f"count of {traces.stamp(shell.workspace().store)}"
    counting = not job_progress.once_a_visit(kind, _count, "Trying the evals on new traces")
    entries = shell.entries()
    if asked := st.query_params.get("eval"):
        if entry := next((entry for entry in entries if entry.eval_id == asked), None):
            return _eval(entry)
        shell.say("suite.unknown", "warn", f"No eval has the id {asked}.")
    live = [entry for entry in entries if suite.is_in_suite(entry)]
    gone = [entry for entry in entries if entry.status == "rejected"]
    proved = [entry for entry in live if entry.status == "approved"]
    made, caught = (sum(getattr(e.proof, name) for e in proved) for name in ("mutants", "mutants_caught"))
    counted = (
        "Together"
        if sum(bool(e.proof.mutants) for e in proved) == len(live)
        else "Leaving out those with no figure below,"
    )
    strength = f" {counted} they catch {caught:,} of {made:,} mistakes that were planted in good runs"
    strength += ", or that an eval caught before it was edited."
    heads = {"Eval": "auto", "Status": "185px", "Proof": "105px"}
    heads |= {"Runs it fails": "12%", "Strength": "12%", "Judge": "14%"}
    listed: Child = [
        el("h1", plural(sum(entry.status != "missing" for entry in live), "eval")),
        (
            callout("bad", "", f"Checks and reruns stop until {path.stem} is retired, or has its file again.")
            for path in orphans(shell.workspace())
        ),
        el("p.muted", "New traces and reruns are held to these.", strength if made else None),
        table(heads, (_row(entry, counting) for entry in live)),
    ]
    advice = el("span", "An eval joins it when you approve a draft in the ", link("queue", "queue"), ".")
    out = card(
        "Retired, rejected or set aside",
        (el(".row.spread", link(e.spec.name, "suite", eval=e.eval_id), _standing(e)) for e in gone),
    )
    shell.show("suite.list", listed if live else empty("The suite is empty", advice), out if gone else None)
    for name in suite_names(shell.workspace()):
        guard.of_suite(name)
        tools.of_suite(name)
    return None


def _row(entry: Entry, counting: bool) -> Element:
    proof, spec, model = entry.proof, suite.in_force(entry), shell.workspace().settings.judge_model
    rates = spec.rates_for(model)
    judge = "Rates lapsed" if spec.judge.rates else "Not measured"
    if rates:
        fails, passes = rates.true_positive, rates.true_negative
        judge = f"{fails.right}/{fails.of} fails, {passes.right}/{passes.of} passes"
    # A title may still tell of the rule as it was.
    about = " ".join(spec.sentences()) if suite.edited_by_hand(entry) else entry.row.path
    errors = 0 if proof.untried else proof.errors
    unscored = el(".muted", f"Cannot tell of {plural(errors, 'run')}") if errors else None
    proved = [
        evidence.standing(entry)[0],
        el("span.muted", "Counting…") if counting else [suite.failing(entry), unscored],
        f"{proof.mutants_caught} of {proof.mutants} caught" if proof.mutants else el("span.muted", "Unknown"),
    ]
    return row(
        [link(spec.name, "suite", eval=entry.eval_id), el(".muted.clamp", about)],
        _standing(entry),
        # While a correction waits, the proof is of that, and not of the rule in force.
        *(["–"] * len(proved) if suite.standing(entry) == "correcting" else proved),
        judge if spec.uses_judge else el("span.muted", "None needed"),
        **to("suite", eval=entry.eval_id),
    )


def _eval(entry: Entry) -> None:
    workspace, who, standing = shell.workspace(), shell.reviewer(), suite.standing(entry)
    spec = suite.in_force(entry)

    def retired(reason: str) -> str:
        decisions.retire(workspace, entry, who, reason)
        editor.close(entry.eval_id)
        return "Retired. Its file has left the suite, and its history stays."

    def retire() -> None:
        if not any(now.eval_id == entry.eval_id and now.row.is_as(entry.row) for now in shell.entries()):
            raise InputError(f"{entry.eval_id} has changed since you saw it, and is now shown as it is")
        waits = el("p.muted", "The correction that waits goes too.") if standing == "correcting" else None
        dialogs.ask("Retire this eval", entry.eval_id, [el("p", spec.name), waits], "Why?", retired)

    def correct() -> None:
        st.session_state[f"queue.tab.{entry.eval_id}"] = "Edit"
        shell.go("queue", {"eval": entry.eval_id})

    def reopen() -> str:
        decisions.reopen(entry, who)
        shell.go("queue", {"eval": entry.eval_id})
        return "It is back in the queue."

    with st.container(horizontal=True, gap="xsmall"):
        st.button("All evals", icon=":material/arrow_back:", on_click=shell.go, args=["suite"])
        st.space("stretch")
        if entry.status in ("rejected", "missing"):
            shell.button("Put it back in the queue", reopen)
        elif standing == "approved":
            shell.button("Correct it", correct)
        else:
            shell.button("Review and approve", shell.go, "queue", {"eval": entry.eval_id}, type="primary")
        if suite.is_in_suite(entry):
            shell.button("Retire", retire)
    shell.show(
        "suite.heading",
        el("h1", spec.name),
        el(
            ".row",
            _standing(entry),
            evidence.standing(entry) if standing != "correcting" else None,
            el("span.muted", entry.row.path if entry.row.file_hash else None),
        ),
    )
    job_progress.watch(judge_trust.measuring(entry))
    tabs: dict[str, Callable[[], None]] = {"Summary": lambda: _summary(entry)}
    if entry.spec.uses_judge:
        tabs["Label runs blind"] = lambda: judge_trust.label_blind(entry)
        tabs["Labels and disagreements"] = lambda: judge_trust.labelled(entry)
    tabs["YAML"] = lambda: shell.show(
        "suite.yaml", scroll("yaml", 270, el("pre", suite.yaml_in_force(entry)))
    )
    shell.tabs(f"suite.tab.{entry.eval_id}", tabs)


def _summary(entry: Entry) -> None:
    workspace, history = shell.workspace(), suite.history(entry)[::-1][:100]
    changed, in_force = None, suite.in_force(entry)
    if suite.edited_by_hand(entry):
        lines = suite.changes_since_approval(workspace, entry)[:200]
        changed = card(
            "Changed since its approval",
            el("p", "Its file was edited, and is used as it now is."),
            prose.diff(lines) if lines else None,
        )
    failed = [one for one in (*entry.proof.sources, *entry.proof.hits) if one.verdict == "fail"]
    runs = [evidence.quote(one.reason, one.trace_id, one.step, "bad") for one in failed[:LISTED]]
    heading = "Runs it fails" + ", of the few that its proof tried" * entry.spec.uses_judge
    rule: Child = [
        card("Rule", evidence.rule(entry.spec)),
        evidence.proof(entry),
        card(heading + f", the first {LISTED}" * (len(failed) > LISTED), runs) if runs else None,
    ]
    if suite.standing(entry) == "correcting":
        waits = link(entry.spec.name, "queue", eval=entry.eval_id)
        differs = suite.named(differing(in_force.plain(), entry.spec.plain()))
        about = differs and el("p.muted", f"It differs from the file in {differs}.")
        rule = [
            card("The rule in force", evidence.rule(in_force)),
            card("The correction that waits for approval", waits, evidence.rule(entry.spec), about),
        ]
    rates = judge_trust.rates_card(entry, in_force) if in_force.uses_judge else None
    decided = pairs(history) if history else el("p.muted", "Nothing has been decided on it here.")
    beside = el(".stack", rates, card("History, in UTC", decided))
    shell.show("suite.summary", grid("1fr 1fr", el(".stack", changed, rule), beside))
