"""How far a judge can be trusted, and the blind labelling that measures it."""

import streamlit as st

from loop.common.progress import Progress
from loop.proof.catalog import Entry
from loop.proof.model import TraceVerdict
from loop.review import calibration, labels
from loop.store import evals, traces
from loop.store.tables.evals import LabelVerdict
from loop.suite.spec import BAR, LABELS_OF_EACH_KIND, EvalSpec, Rate
from loop.views.evals import label_counts, to_label
from loop.workspace import Workspace
from reviewer_ui import jobs, shell
from reviewer_ui.markup import Element, callout, card, el, empty, scroll, words
from reviewer_ui.parts import charts, evidence, job_progress, undoing
from reviewer_ui.parts.conversation import Conversation


def _rate(name: str, rate: Rate) -> Element:
    (low, high), tone = rate.interval, "good" if rate.meets_bar else "warn"
    track = charts.interval(low, rate.right / (rate.of or 1), high, tone)
    return charts.meter(name, track, f"{rate.right} of {rate.of}", str(rate))


def rates_card(entry: Entry, spec: EvalSpec) -> Element:
    model = shell.workspace().settings.judge_model
    rates, counts = spec.rates_for(model), label_counts(shell.workspace(), entry)
    if rates:
        measured = [
            _rate("Failures caught", rates.true_positive),
            _rate("Good runs passed", rates.true_negative),
        ]
    elif spec.judge.rates:
        changed = "the rubric, the model or Regrade's instructions to judges"
        measured = [el("p", f"Its rates have lapsed: {changed} have changed.")]
    else:
        measured = [el("p", "It has not been measured.")]
    bar = f"The bar is {BAR:.0%} on both, from {LABELS_OF_EACH_KIND} labels of each kind. "
    bar += f"So far: {counts['fail']} fail and {counts['pass']} pass. "
    gates, in_force = spec.judge_gates(model), entry.status == "approved" or spec is not entry.spec
    if in_force:
        bar += "Its failures fail a build." if gates else "Until then, its failures do not fail a build."
    else:
        bar += f"If it were approved now, its failures would {'' if gates else 'not '}fail a build."
    judge = "The judge" + ", in the correction that waits" * (entry.has_pending_edit and not in_force)
    return card(f"{judge}, against your labels", measured, el("p.muted", bar))


def measuring(entry: Entry) -> str:
    """The kind of its job."""
    return f"measuring of {entry.eval_id}"


def _measure(entry: Entry) -> None:
    who, kind, model = shell.reviewer(), measuring(entry), entry.workspace.settings.model

    def measure(workspace: Workspace, progress: Progress) -> str:
        return calibration.calibrate(entry, workspace.model(), who, progress).summary()

    if job := jobs.running(entry.workspace, kind):
        shell.button("Cancel measuring", job.end, "Cancelled. The judge's rates are as they were.")
    else:
        lacking = None if model else "This needs a model: set one on the Model page."
        job_progress.starter("Measure the judge", kind, measure, bool(model), help=lacking)


def label_blind(entry: Entry) -> None:
    """Neither the judge's verdict nor the run's outcome, notes or findings are shown."""
    workspace, who = shell.workspace(), shell.reviewer()
    skipped: set[str] = shell.kept(f"suite.skipped.{entry.eval_id}", set())
    trace_id = next((name for name in to_label(workspace, entry) if name not in skipped), None)

    def answer(verdict: LabelVerdict) -> None:
        with undoing.on_eval(entry.eval_id, "the label", "suite", run=trace_id or ""):
            labels.label(workspace, entry, trace_id or "", verdict, who)

    def skip(name: str) -> None:
        skipped.add(name)
        undoing.did("the skip", lambda: skipped.discard(name), eval=entry.eval_id)

    left, right = st.columns([2, 3], gap="small")
    with left:
        with st.container(horizontal=True, gap="xsmall"):
            for text, key, verdict in (("It passes", "P", "pass"), ("It fails", "F", "fail")):
                shell.button(text, answer, verdict, shortcut=key, disabled=not trace_id, width="stretch")
            shell.button("Skip", skip, trace_id, shortcut="S", disabled=not trace_id)
            undoing.button(entry.eval_id)
        hidden = callout("info", "", "The judge's verdict is hidden, so that it cannot sway yours.")
        heading = "The question" + ", in the correction that waits" * entry.has_pending_edit
        cards = card(heading, el("p.text", entry.spec.rubric)), rates_card(entry, entry.spec)
        shell.show("suite.rubric", scroll("rubric", 390, hidden, cards, fit=True))
        _measure(entry)
    with right:
        if trace_id is None:
            return shell.show(
                "suite.labelled", empty("No run is left to label", "Import more traces to go on.")
            )
        shown = Conversation(trace_id, traces.get(workspace.store, trace_id).transcript)
        return shell.show("suite.run", card("The run", scroll(trace_id, 320, shown.around(300))))


def labelled(entry: Entry) -> None:
    """The labels so far, those first that the judge disagrees with, and the failure rate that they allow."""
    workspace, who = shell.workspace(), shell.reviewer()
    disputes = {hit.trace_id: hit for hit in entry.proof.disputes}
    every = evals.labels(workspace.store, entry.eval_id)
    every.sort(key=lambda label: (label.trace_id in disputes, label.at), reverse=True)
    given = {label.trace_id: label for label in every}
    if not given:
        undoing.button(entry.eval_id)
        return shell.show(
            "suite.unlabelled", empty("No run is labelled yet", "Start under Label runs blind.")
        )

    def described(name: str) -> str:
        judged = f", the judge {words(disputes[name].verdict).lower()}" if name in disputes else ""
        return f"{name}: {given[name].who} said {given[name].verdict}{judged}"

    # The browser knows a choice by its label, so new labels need a new box.
    key = f"suite.label.{entry.eval_id}.{hash(tuple(map(described, given)))}"

    def take_back() -> str:
        with undoing.on_eval(entry.eval_id, "the label's removal", "suite", run=st.session_state[key]):
            return labels.take_back(workspace, entry, st.session_state[key], who).outcome

    left, right = st.columns([2, 3], gap="small")
    with left:
        heading = "Labelled runs" + f". The judge disagrees on {len(disputes)} of {len(given)}" * bool(
            disputes
        )
        chosen = st.selectbox(heading, list(given), format_func=described, key=key)
        with st.container(horizontal=True, gap="xsmall"):
            shell.button("Take this label back", take_back)
            undoing.button(entry.eval_id)
        hit = disputes.get(chosen)
        reason = hit and card("The judge's reason", el("p.text", hit.reason))
        shell.show("suite.disputed", reason, rates_card(entry, entry.spec))
        if entry.spec.rates_for(workspace.settings.judge_model):
            _estimate(entry)
    with right:
        run = hit or TraceVerdict(trace_id=chosen, verdict="not_applicable")
        return shell.show("suite.labelled.run", evidence.run("The run", run, 320))


def _estimate(entry: Entry) -> None:
    kind = f"failure rate of {entry.eval_id}, version {entry.row.version}"
    job_progress.starter(
        "Estimate the failure rate",
        kind,
        lambda workspace, progress: calibration.estimate(entry, workspace.model(), progress),
        help=f"The judge reads up to {calibration.ESTIMATED_FROM} runs, drawn from the whole store.",
    )
    job_progress.watch(kind)
