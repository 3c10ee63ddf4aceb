"""A run's rates and objectives, for its own page and for the overview."""

from loop.common.objectives import Assessment, parse_objective
from loop.common.plurals import plural
from loop.common.stats import Rate
from loop.proof.catalog import Entry
from loop.runs.report import RunReport
from loop.views.evals import cases_in
from loop.views.hints import without_commands
from reviewer_ui.markup import Child, Element, badge, callout, el, fold, to, words
from reviewer_ui.parts import charts

_GATES = {0: ("Passed", "good"), 1: ("Failed", "bad"), 3: ("Inconclusive", "warn")}


def left_out(report: RunReport, entries: list[Entry]) -> Child:
    every = cases_in(entries, report.suite)
    unrun = len(every.keys() - {result.key for result in report.results})
    edited = sum(result.key in every and not result.is_of(every[result.key]) for result in report.results)
    said = [
        f"It did not run {unrun:,} of the {plural(len(every), 'case')} that the suite now has." * bool(unrun),
        f"Edited since, in the rule or the case: {edited:,} of those that it ran." * bool(edited),
    ]
    remarks = [el("p", without_commands(warning)) for warning in report.warnings]
    return [
        callout("warn", "", " ".join(filter(None, said))) if unrun or edited else None,
        fold("warnings", el("span", plural(len(remarks), "remark") + " on this run"), remarks)
        if remarks
        else None,
    ]


def gate(status: int) -> Element:
    return badge(*_GATES.get(status, ("Stopped", "warn")))


def rate(name: str, found: Rate, **leads: str) -> Child:
    if found.rate is None:
        return None
    low, high = found.interval
    figure = f"{found.count}/{found.of}" if found.is_plain else f"{found.rate:.0%}"
    told = f"{name}: {found.rate:.0%}, the mean of the cases; its 95% interval is {low:.0%} to {high:.0%}"
    return charts.meter(name, charts.interval(low, found.rate, high, "info"), figure, told, **leads)


def by_scenario(report: RunReport) -> Child:
    metrics, run = report.metrics, report.run_id
    scenarios = metrics.by_scenario.items()
    counted = (
        f"It ran {plural(len(report.results), 'case')}. Each weighs the same, less the gate's own retries."
    )
    errors = f" Tries that ended in an error: {metrics.errors:,}." * bool(metrics.errors)
    return [
        rate("All", metrics.success, **to("runs", run=run)),
        (rate(words(name), found, **to("runs", run=run, scenario=name)) for name, found in scenarios),
        el("p.muted", counted, errors),
    ]


def objectives(assessed: list[Assessment]) -> Child:
    def line(found: Assessment) -> Element:
        form = ".0%" if parse_objective(found.objective).path[-1] == "rate" else ",.4g"
        value = "" if found.value is None else f"{found.value:{form}}"
        met = {True: ("Met", "good"), False: ("Missed", "bad"), None: ("Unknown", "plain")}[found.met]
        return el(".row.spread", el("span.wide", found.objective), el("span.muted", value), badge(*met))

    return [line(found) for found in assessed]
