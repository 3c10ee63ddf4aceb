"""Reruns of the agent: each one's results, a failing case beside its last pass, and comparisons."""

from collections.abc import Callable

import streamlit as st

from loop.common.plurals import dollars
from loop.common.stats import Spread
from loop.proof import catalog
from loop.proof.model import TraceVerdict
from loop.review import settling
from loop.runs import history
from loop.runs.report import CaseReport, RunReport
from loop.views.hints import without_commands
from reviewer_ui import shell
from reviewer_ui.markup import (
    Child,
    Element,
    badge,
    button,
    callout,
    card,
    distinct,
    el,
    empty,
    grid,
    link,
    pairs,
    row,
    scroll,
    table,
    to,
    words,
)
from reviewer_ui.parts import comparison, evidence, results

LISTED = 300
_CHANGES = {"new": ("New failure", "bad"), "returned": ("Came back", "bad"), "fixed": ("Fixed", "good")}
_AMOUNTS: dict[str, Callable[[float], str]] = {
    **dict.fromkeys(("steps", "tokens"), "{:,.0f}".format),
    "seconds": "{:,.2f}".format,
    "cost": dollars,
}


def draw() -> None:
    runs = {r.run_id: _name(r) for r in history.listing(shell.workspace()) if r.exit_status is not None}
    runs = distinct(runs)
    tabs = {"Results": lambda: _results(runs), "Compare": lambda: comparison.draw(runs)}
    shell.tabs("tab", tabs, bind="query-params")


def _name(run: history.RunSummary) -> str:
    parts = f"{run.started_at:%Y-%m-%d %H:%M:%S} UTC", run.name, run.conditions.get("agent"), run.suite
    return " · ".join(filter(None, parts))


def _results(runs: dict[str, str]) -> None:
    if not runs:
        advice = "A run tries the agent again on the suite's cases. Whoever mends the agent starts it."
        return shell.show("runs.none", empty("No runs yet", advice))
    report = history.document(shell.workspace(), st.query_params.get("run") or next(iter(runs)))
    run_id = report.run_id
    names, key = runs if run_id in runs else {run_id: run_id, **runs}, f"runs.run.{run_id}"
    st.selectbox(
        "Run",
        names,
        list(names).index(run_id),
        lambda name: names[name],
        **shell.on_change(key, run_id, lambda picked: st.query_params.from_dict({"run": picked})),
        label_visibility="collapsed",
    )
    asked = st.query_params.get("eval"), st.query_params.get("case")
    case = next((result for result in report.results if result.key == asked), None)
    return shell.show("runs.results", _case(run_id, case) if case else _report(report))


def _report(report: RunReport) -> Child:
    metrics, scenario = report.metrics, st.query_params.get("scenario")
    found = [result for result in report.results if scenario in (None, result.scenario)]
    found.sort(key=lambda result: (result.verdict == "pass", not result.change))
    amounts = [(words(name), _amount(getattr(metrics, name), form)) for name, form in _AMOUNTS.items()]
    rates = {name: getattr(metrics, name) for name in ("schema_compliance", "tool_precision", "tool_recall")}
    rates |= metrics.kpis
    figures = [
        card("Success, with its 95% interval", results.by_scenario(report)),
        card("Objectives", results.objectives(report.objectives)) if report.objectives else None,
        card(
            "A case takes", pairs(amounts), (results.rate(words(name), rate) for name, rate in rates.items())
        ),
    ]
    every = link("Show all", "runs", run=report.run_id)
    cases = [
        results.left_out(report, shell.entries()),
        el("p.muted", f"Only the {scenario} cases. ", every) if scenario else None,
        table(
            {"Case": "38%", "Verdict": "170px", "Why": "auto"},
            (_row(report.run_id, r) for r in found[:LISTED]),
        ),
        el("p.muted", f"And {len(found) - LISTED:,} more.") if len(found) > LISTED else None,
    ]
    reasons = el("span", " ".join(map(without_commands, report.reasons[:3])))
    return [
        el(".row", results.gate(report.exit_status), reasons),
        grid(
            "minmax(0, 1fr) minmax(0, 2.4fr)",
            scroll("figures", 245, figures),
            scroll(report.run_id, 245, cases),
        ),
    ]


def _amount(found: Spread, form: Callable[[float], str]) -> str:
    if found.p50 is None or found.p95 is None:
        return "Unknown"
    return f"{form(found.p50)} typical, {form(found.p95)} at p95"


def _verdict(result: CaseReport) -> Child:
    return [
        evidence.verdict(result.verdict),
        badge(*_CHANGES[result.change]) if result.change else None,
        badge(f"Flaky: passed {result.passes} of {result.trials}", "warn") if result.flaky else None,
        badge("Does not gate alone") if result.verdict == "fail" and not result.gates else None,
        badge("Held back", "noted") if result.held_back else None,
    ]


def _row(run_id: str, result: CaseReport) -> Element:
    leads = to("runs", run=run_id, eval=result.eval_id, case=result.case_id)
    return row(
        [el(".clip", el("a", result.case_id, **leads)), el(".muted.clip", result.eval_id)],
        el(".row", _verdict(result)),
        el(".muted.clamp", without_commands(result.reason)),
        **leads,
    )


def _case(run_id: str, result: CaseReport) -> Child:
    now = TraceVerdict(
        trace_id=result.trace_id or "", verdict=result.verdict, step=result.step, reason=result.reason
    )
    run, passed = evidence.run("This run", now, 300), history.last_pass(shell.workspace(), result.key, run_id)
    beside = card("Its last pass", el("p.muted", "None of the recent runs before this one passed this case."))
    if passed:
        beside = evidence.run("Its last pass", TraceVerdict(trace_id=passed, verdict="pass"), 300)
    return [
        el(
            ".row",
            link("← All results", "runs", run=run_id),
            el("h2", result.case_id),
            _verdict(result),
            link(result.eval_id, "suite", eval=result.eval_id),
        ),
        _error(result) if now.verdict == "error" else None,
        run if now.verdict == "pass" else grid("1fr 1fr", run, beside),
    ]


def _error(result: CaseReport) -> Element:
    """With the buttons that settle it, where code could not tell what a sentence means."""
    if not (question := settling.open_question(result.reason)):
        return callout("warn", "", result.reason)
    settled = (
        one for entry in shell.entries() if entry.eval_id == result.eval_id for one in entry.spec.settled
    )
    given = next((one for one in settled if one.question == question), None)
    said = (
        given and f"{given.by} answered {'yes' if given.answer else 'no'}. That holds from the next run on."
    )
    buttons = [
        button(label, _settle, result.eval_id, question, label)
        for label, answer in (("Yes", True), ("No", False))
        if not given or given.answer != answer
    ]
    return callout("warn", "", result.reason, el(".row.buttons", el("b", said), buttons))


def _settle(eval_id: str, question: str, label: str) -> str:
    settling.settle(catalog.entry(shell.workspace(), eval_id), question, label == "Yes", shell.reviewer())
    return f"Settled. “{eval_id}” takes that as {label.lower()} from its next run on."
