"""A run's report for people and for CI: rows for a table, Markdown for a pull request, and JUnit XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from loop.common.markdown import code, prose
from loop.common.objectives import AMOUNTS
from loop.common.stats import Rate, Spread
from loop.runs.report import RunReport

HEADLINE: dict[int | None, str] = {0: "Passed", 1: "Failed", 3: "Inconclusive"}
SHOWN = 30
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def rate_text(rate: Rate) -> str:
    low, high = rate.interval
    tally = ("{}/{}" if rate.is_plain else "the mean of the cases; {}/{} in all").format(rate.count, rate.of)
    return f"{rate.rate:.1%} ({tally}; {low:.0%} to {high:.0%})"


def amount_text(value: float | None) -> str:
    return "unknown" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def figures(report: RunReport) -> Iterator[tuple[str, str]]:
    metrics = report.metrics
    scenarios = metrics.by_scenario if len(metrics.by_scenario) > 1 else {}
    rates = {
        "Success": metrics.success,
        **{f"Success, {name}": rate for name, rate in scenarios.items()},
        "Tool precision": metrics.tool_precision,
        "Tool recall": metrics.tool_recall,
        "First-try schema compliance": metrics.schema_compliance,
        **{f"KPI {name}": rate for name, rate in metrics.kpis.items()},
    }
    yield from ((name, rate_text(rate)) for name, rate in rates.items() if rate.of)
    if len(metrics.pass_k) > 1:
        yield "pass^k", ", ".join(f"{k}: {value:.3f}" for k, value in metrics.pass_k.items())
    for name in AMOUNTS:
        amount: Spread = getattr(metrics, name)
        p50, p95, each = map(amount_text, (amount.p50, amount.p95, amount.per_success))
        yield name.capitalize(), f"p50 {p50}, p95 {p95}, per success {each}" if amount.known else "unknown"
    for how, calls in report.loose_matches.items():
        yield f"Calls matched by {how}", str(calls)
    for kind, count in report.failure_types.items():
        yield f"Failures: {kind}", f"{count.now}" + ("" if count.before is None else f", from {count.before}")
    for found in report.objectives:
        yield f"Objective: {found.objective}", f"{found.standing} ({amount_text(found.value)})"


def notable(report: RunReport) -> list[tuple[str, str, str]]:
    """The case, its standing and the reason, for all but the plain passes."""
    rows = []
    for result in sorted(report.results, key=lambda result: result.verdict == "pass"):
        tolerated = result.verdict == "fail" and not result.gates
        tags = [result.change, "flaky" * result.flaky, "does not gate" * tolerated]
        if result.verdict != "pass" or any(tags):
            standing = ", ".join(filter(None, [result.verdict, *tags]))
            rows.append(("/".join(result.key), standing, result.reason))
    return rows


def markdown(report: RunReport) -> str:
    def cell(text: str) -> str:
        return code(text).replace("|", "\\|") if text else ""

    lines = [
        f"## Regrade: {HEADLINE[report.exit_status].lower()}",
        "",
        *(f"- {prose(line)}" for line in report.reasons + report.warnings),
    ]
    if rows := notable(report):
        lines += ["", "| Case | Verdict | Reason |", "|---|---|---|"]
        lines += [
            f"| {cell(case)} | {standing} | {cell(reason)} |" for case, standing, reason in rows[:SHOWN]
        ]
        lines += ["", f"And {len(rows) - SHOWN} more."] if rows[SHOWN:] else []
    lines += ["", "| Measure | Value (count; 95% interval) |", "|---|---|"]
    lines += [f"| {prose(name)} | {value} |" for name, value in figures(report)]
    conditions = ", ".join(f"{name} {code(value)}" for name, value in report.conditions.items() if value)
    return "\n".join([*lines, "", f"Run {code(report.run_id)}: {conditions}", ""])


def junit(report: RunReport) -> str:
    """A failure that the gate tolerates is skipped. A last test, `gate`, carries the run's own verdict."""
    suite = Element("testsuite", name=report.suite)

    def add(group: str, name: str, outcome: str | None, message: str) -> None:
        test = SubElement(suite, "testcase", classname=group, name=name)
        if outcome:
            SubElement(test, outcome, message=message)

    for result in report.results:
        outcome = {"fail": "failure" if result.gates else "skipped", "error": "error"}.get(result.verdict)
        add(result.eval_id, result.case_id, outcome, result.reason)
    add("regrade", "gate", {1: "failure", 3: "error"}.get(report.exit_status), " ".join(report.reasons))
    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    counts = {name: str(len(suite.findall(path))) for name, path in counted.items()}
    suite.attrib |= counts
    (root := Element("testsuites", counts)).append(suite)
    return _NOT_XML.sub("\ufffd", tostring(root, "unicode"))
