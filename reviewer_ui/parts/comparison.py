"""Two runs or labelled imports, B against A, with the intervals drawn."""

from typing import Any

import streamlit as st

from loop.common.plurals import plural
from loop.store import traces
from loop.store.tables.traces import RERUN
from reviewer_ui import shell
from reviewer_ui.markup import Child, Element, callout, card, el, empty, grid, link, row, table, words
from reviewer_ui.parts import charts

_VERDICTS = {
    "better": ("good", "B is better."),
    "worse": ("bad", "B is worse."),
    "no_difference_shown": ("info", "No difference in success is shown."),
}


@st.cache_data(max_entries=20, show_spinner="Comparing")
def _compared(a: str, b: str, stamp: str) -> dict[str, Any]:
    from loop.runs.compare import compare

    return compare(shell.workspace(), [a, b])


def draw(runs: dict[str, str]) -> None:
    """`runs` has each finished run's id and name, the newest first."""
    labels = [name for name in traces.labels(shell.workspace().store) if name and not name.startswith(RERUN)]
    sides = {**runs, **{name: f"Traces labelled {name}" for name in labels}}
    if len(sides) < 2:
        advice = "It takes two runs, or two sets of traces that were imported under different labels."
        return shell.show("runs.alone", empty("Nothing to compare yet", advice))
    with st.container(horizontal=True):
        a, b = (
            st.selectbox(
                label, sides, first if len(runs) > 1 else None, sides.__getitem__, key, bind="query-params"
            )
            for label, key, first in (("A: before", "a", 1), ("B: after", "b", 0))
        )
    if a and a == b:
        shell.say("runs.same", "info", "A and B are the same. Pick another for one of them.")
    elif a and b:
        report = _compared(a, b, traces.stamp(shell.workspace().store))
        shell.show("runs.compared", _report(report, b if b in runs else None))
    return None


def _task(name: str, run_id: str | None) -> Element:
    """A rerun's task is a case, and leads to its result."""
    eval_id, _, case_id = name.partition("/")
    leads = run_id and link(name, "runs", run=run_id, eval=eval_id, case=case_id)
    return el(".clip", leads or name, title=name)


def _report(report: dict[str, Any], run_id: str | None) -> Child:
    low, high = report["interval"]
    settle = report["tasks_to_settle"]
    moved = [
        row(_task(move["task"], run_id), f"{move['a']:.0%}", f"{move['b']:.0%}")
        for move in report["moved_most"]
    ]
    measures = (_measure(name, found) for name, found in {"success": report, **report["measures"]}.items())
    heads = {
        "Measure": "18%",
        "A": "13%",
        "B": "13%",
        "The thin line is no change": "auto",
        "Interval": "22%",
    }
    tasks = (
        table({"Task": "auto", "A": "62px", "B": "62px"}, moved) if moved else el("p.muted", "None moved.")
    )
    return [
        callout(
            *_VERDICTS[report["verdict"]],
            f"Success went from {report['a']:.1%} to {report['b']:.1%} over {plural(report['tasks'], 'task')}. ",
            f"The true change is likely between {low * 100:+.1f} and {high * 100:+.1f} points.",
            settle
            and f" About {plural(settle, 'task')} would settle it: add cases, or traces of other tasks.",
        ),
        (callout("warn", "", warning) for warning in report["warnings"]),
        grid(
            "minmax(0, 2fr) minmax(0, 1fr)",
            card("The change from A to B, with its 95% interval", table(heads, measures)),
            card("Tasks that moved most", tasks),
        ),
    ]


def _signed(bound: float, form: str) -> str:
    """Rounded to nothing, a bound would hide which side of no change it is on."""
    return f"{bound:+{form}}" if f"{abs(bound):{form}}".strip("0.") else f"{bound:+z.1g}"


def _measure(name: str, found: dict[str, Any]) -> Element:
    form = ".1%" if name == "success" else ",.4f" if name == "cost" else ",.2f"
    drawn: Child = el("span.muted", "Too few tasks to say")
    told = None
    if found["interval"]:
        low, high = found["interval"]
        reach = 2.2 * max(abs(low), abs(high)) or 1
        better = (found["difference"] > 0) == (name == "success")
        tone = ("good" if better else "bad") if found["shown"] else "plain"
        drawn = charts.interval(
            0.5 + low / reach, 0.5 + found["difference"] / reach, 0.5 + high / reach, tone, 0.5
        )
        points = f"{low * 100:+.1f} to {high * 100:+.1f} points"
        told = el(
            "span.muted", points if name == "success" else f"{_signed(low, form)} to {_signed(high, form)}"
        )
    return row(words(name), f"{found['a']:{form}}", f"{found['b']:{form}}", drawn, told)
