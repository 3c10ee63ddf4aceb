"""How far a judge can be trusted, and the blind labelling that measures it."""

import streamlit as st

from loop.proof.catalog import Entry
from loop.proof.model import TraceVerdict
from loop.review import calibration, labels
from loop.store import evals, traces
from loop.store.tables.evals import LabelVerdict
from loop.suite.spec import BAR, LABELS_OF_EACH_KIND, Rate
from loop.views.evals import label_counts, to_label
from reviewer_ui import jobs, shell
from reviewer_ui.markup import Element, callout, card, el, empty, scroll, words
from reviewer_ui.parts import charts, evidence, job_progress, undoing
from reviewer_ui.parts.conversation import Conversation


def _rate(name: str, rate: Rate) -> Element:
    drawn = charts.interval(
        rate.interval[0], rate.right / (rate.of or 1), rate.interval[1], "good" if rate.meets_bar else "warn"
    )
    return el(".meter", el("span", name), drawn, el("span", f"{rate.right} of {rate.of}"), title=str(rate))


def rates_card(entry: Entry) -> Element:
    spec, model = entry.spec, shell.workspace().settings.judge_model
    rates, counts = spec.rates_for(model), label_counts(shell.workspace(), entry)
    lapsed = (
        "Its rates have lapsed: the rubric, the model or Regrade's instructions to judges have changed."
        if spec.judge.rates
        else "It has not been measured."
    )
    return card(
        "The judge, against your labels",
        [_rate("Failures caught", rates.true_positive), _rate("Good runs passed", rates.true_negative)]
        if rates
        else el("p", lapsed),
        el(
            "p.muted",
            f"The bar is {BAR:.0%} on both, from {LABELS_OF_EACH_KIND} labels of each kind. ",
            f"So far: {counts['fail']} fail and {counts['pass']} pass. ",
            "Its failures fail a build."
            if spec.judge_gates(model)
            else "Until then, its failures do not fail a build.",
        ),
    )


def _measure(entry: Entry) -> None:
    workspace, who = shell.workspace(), shell.reviewer()
    job = jobs.latest(workspace, jobs.measuring(entry))
    if job and not job.over.is_set():
        st.button(
            "Cancel measuring", on_click=job.end, args=["Cancelled. The judge's rates are as they were."]
        )
    else:
        st.button(
            "Measure the judge",
            on_click=lambda: job_progress.awaits(jobs.calibrate(workspace, entry, who)),
            disabled=not workspace.settings.model,
            help=None if workspace.settings.model else "This needs a model: set one on the Model page.",
        )
    job_progress.watch(jobs.measuring(entry))


def label_blind(entry: Entry) -> None:
    """Neither the judge's verdict nor the run's outcome, notes or findings are shown."""
    workspace, who = shell.workspace(), shell.reviewer()
    skipped: set[str] = shell.kept(f"suite.skipped.{entry.eval_id}", set())
    trace_id = next((name for name in to_label(workspace, entry) if name not in skipped), None)

    def answer(verdict: LabelVerdict) -> None:
        with shell.attempt(), undoing.on_eval(entry.eval_id, "the label", "suite"):
            labels.label(workspace, entry, trace_id or "", verdict, who)

    def skip(name: str) -> None:
        skipped.add(name)
        undoing.did("the skip", lambda: skipped.discard(name), eval=entry.eval_id)

    left, right = st.columns([2, 3], gap="small")
    with left:
        with st.container(horizontal=True, gap="xsmall"):
            for text, key, verdict in (("It passes", "P", "pass"), ("It fails", "F", "fail")):
                st.button(
                    text,
                    shortcut=key,
                    on_click=answer,
                    args=[verdict],
                    disabled=not trace_id,
                    width="stretch",
                )
            st.button("Skip", shortcut="S", on_click=skip, args=[trace_id], disabled=not trace_id)
            undoing.button()
        hidden = callout("info", "", "The judge's verdict is hidden, so that it cannot sway yours.")
        shell.show(
            "suite.rubric",
            scroll(
                "rubric",
                390,
                hidden,
                card("The question", el("p.text", entry.spec.rubric)),
                rates_card(entry),
                fit=True,
            ),
        )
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
    given = {
        label.trace_id: label
        for label in sorted(
            evals.labels(workspace.store, entry.eval_id),
            key=lambda label: (label.trace_id in disputes, label.at),
            reverse=True,
        )
    }
    if not given:
        return shell.show(
            "suite.unlabelled", empty("No run is labelled yet", "Start under Label runs blind.")
        )

    def described(name: str) -> str:
        judged = f", the judge {words(disputes[name].verdict).lower()}" if name in disputes else ""
        return f"{name}: {given[name].who} said {given[name].verdict}{judged}"

    def take_back() -> None:
        with shell.attempt():
            shell.tell(labels.take_back(workspace, entry, chosen, who).outcome)

    left, right = st.columns([2, 3], gap="small")
    with left:
        heading = f"Labelled runs. The judge is known to disagree on {len(disputes)} of {len(given)}"
        chosen = st.selectbox(heading, list(given), format_func=described)
        st.button("Take this label back", on_click=take_back)
        hit = disputes.get(chosen)
        reason = hit and card("The judge's reason", el("p.text", hit.reason))
        shell.show("suite.disputed", reason, rates_card(entry))
        if entry.spec.rates_for(workspace.settings.judge_model):
            _estimate(entry)
    with right:
        return shell.show(
            "suite.labelled.run",
            evidence.run("The run", hit or TraceVerdict(trace_id=chosen, verdict="not_applicable"), 320),
        )


def _estimate(entry: Entry) -> None:
    workspace, kind = shell.workspace(), f"failure rate of {entry.eval_id}, version {entry.row.version}"

    def start() -> None:
        job_progress.awaits(
            jobs.start(
                workspace, kind, lambda progress: calibration.estimate(entry, workspace.model(), progress)
            )
        )

    st.button(
        "Estimate the failure rate",
        on_click=start,
        help=f"The judge reads up to {calibration.ESTIMATED_FROM} runs, drawn from the whole store.",
    )
    job_progress.watch(kind, quietly=True)
    if (job := jobs.latest(workspace, kind)) and job.over.is_set() and not job.failed:
        shell.say("suite.estimate", "info", job.status)
