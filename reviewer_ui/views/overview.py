"""What waits for the reviewer, and how the agent is doing. Every figure leads to what is behind it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from loop.common.objectives import assess
from loop.common.plurals import dollars, plural
from loop.proof.catalog import Entry
from loop.runs import history
from loop.store import marks
from loop.views import themes, traces
from loop.views.evals import edited_by_hand, is_in_suite
from loop.views.overview import Overview, Tally, overview
from loop.views.themes import ThemeView
from reviewer_ui import shell
from reviewer_ui.markup import Child, Element, card, el, grid, link, to, words
from reviewer_ui.parts import charts, job_progress, remarks, results, uploading, waiting
from reviewer_ui.views import themes as themes_page

_STEPS = {
    "1. Add traces": "Upload your agent's logs below, and a sheet of notes if you have one.",
    "2. Note what went wrong": "Open a trace, click a step and write one sentence.",
    "3. Approve the evals": "Each note becomes a rule that is tried on your traces. You decide which to keep.",
    "4. Hand it off": "Download a brief for whoever mends the agent. The evals tell whether the fix worked.",
}


def draw() -> None:
    workspace = shell.workspace()
    job_progress.index()
    entries, figures = shell.entries(), overview(workspace)
    if not figures.total.runs:
        return _start()
    views = themes.themes(workspace)
    figures = replace(figures, unsorted=figures.unsorted + themes.undrafted(views))
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.subheader("Waiting for you", anchor=False)
        adding = shell.for_this_visit().get("adding", False)
        st.button(
            "Add traces or notes",
            icon=":material/expand_less:" if adding else ":material/upload:",
            on_click=lambda: shell.for_this_visit().update(adding=not adding),
        )
        job_progress.analysis_button(primary=figures.unsorted > 0)
    job_progress.watch("indexing", quietly=True)
    if adding:
        with st.container(border=True):
            uploading.draw()
    cards = _success(figures), _failures(), _themes(views), _reruns(entries), _spending(figures)
    shown = grid("repeat(auto-fit, minmax(max(300px, 30%), 1fr))", cards)
    return shell.show("overview", _waiting(entries, figures, views), waiting.for_a_model(entries), shown)


def _start() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=900):
        shell.show(
            "overview.start",
            el("h1", "Turn your agent's mistakes into evals", style="margin: 24px 0 8px"),
            el(".grid", (el(".card", el("h2", step), el("p.muted", text)) for step, text in _STEPS.items())),
        )
        uploading.draw()


def _waiting(entries: list[Entry], figures: Overview, views: list[ThemeView]) -> Element:
    drafts = [entry for entry in entries if entry.status == "draft"]
    edited = sum(edited_by_hand(entry) or entry.status == "missing" for entry in entries)
    statuses = Counter(view.status for view in views)
    proven, approved = sum(e.proof.proven for e in drafts), sum(map(is_in_suite, entries))
    runs, back, unsorted = figures.total.runs, statuses["returned"], plural(figures.unsorted, "note")
    tiles = [
        _tile("Drafts to decide on", len(drafts), f"{proven} of them proven", "queue"),
        _tile(
            "Traces to review",
            runs - figures.reviewed,
            f"of {runs:,} have no accepted note or mark",
            "traces",
            reviewed="no",
        ),
        _tile("Notes to confirm", figures.to_confirm, f"and {unsorted} not yet analyzed", "notes"),
        _tile("Open themes", statuses["open"] + back, f"{back} back in new traces after a fix", "themes"),
        _tile("Evals changed since approval", edited, f"of {approved} in the suite", "suite"),
    ]
    return el(".grid", tiles, style="margin-bottom: 4px")


def _tile(name: str, number: int, more: str, page: str, **query: str) -> Element:
    figure = el(".figure" + ".none" * (not number), f"{number:,}")
    return el("a.card", el("span", name), figure, el("span.muted", more), **to(page, **query))


def _figure(figure: str, *about: Child) -> Element:
    return el(".row", el("span.figure", figure), el("span.muted", about))


def _over_time(figures: Overview, counts: Callable[[Tally], tuple[int, int]], said: str) -> Child:
    """`counts` gives how many runs of a period were good, and of how many."""
    periods = {period: counts(tally) for period, tally in figures.by_period.items()}
    if len(periods) < 2:
        return el("p.muted", "Once there are traces of several days, this is shown over time.")
    bars = [
        charts.column(
            good / of if of else None,
            f"{good / of:.0%}" if of else "",
            f"{charts.period_name(*period)}: {plural(figures.by_period[period].runs, 'run')}"
            + f"; {good:,} of {of:,} {said}" * bool(of),
            **to("traces", since=period[0], until=period[1]),
        )
        for period, (good, of) in periods.items()
    ]
    return charts.columns(
        bars, (charts.period_name(day, day) for day in (min(periods)[0], max(periods)[1])), "good"
    )


def _success(figures: Overview) -> Element:
    total = figures.total
    if not total.known:
        caveat = "These traces record no outcome, so there is no success rate. Code misses some mistakes."
        return card(
            "Runs with no finding",
            _figure(f"{1 - total.flagged / total.runs:.0%}", f"of {plural(total.runs, 'run')}"),
            el("p.muted", caveat),
            _over_time(figures, lambda tally: (tally.runs - tally.flagged, tally.runs), "have no finding"),
        )
    labelled = [
        charts.share(name or "No label", share, f"{share:.0%}", "good", **to("traces", label=name))
        for name, tally in figures.by_label.items()
        if tally.known
        for share in [tally.succeeded / tally.known]
    ]
    failed = link(f"{total.known - total.succeeded:,} failed", "traces", outcome="failed")
    return card(
        "Success",
        _figure(
            f"{total.succeeded / total.known:.0%}",
            f"of {plural(total.known, 'run')} with an outcome. ",
            failed,
        ),
        _over_time(figures, lambda tally: (tally.succeeded, tally.known), "with an outcome succeeded"),
        labelled[-6:] if len(labelled) > 1 else None,
    )


def _failures() -> Element:
    types, blames = (+counts for counts in traces.with_failures(shell.workspace()))
    if not types:
        evals = el("span", "The runs that your evals fail are counted in the ", link("suite", "suite"), ".")
        return card("Runs with a failure", el("p.muted", "These traces have no finding. ", evals))
    most = max((types + blames).values())
    by_type = (
        charts.share(words(kind), n / most, f"{n:,}", "bad", **to("traces", finding=kind))
        for kind, n in types.most_common()
    )
    by_blame = (
        charts.share(remarks.BLAMES[blame], n / most, f"{n:,}", "warn", **to("traces", blame=blame))
        for blame, n in blames.most_common()
    )
    return card(
        "Runs with a failure, by type", el("", by_type), el("h3", "Who was at fault"), el("", by_blame)
    )


def _themes(views: list[ThemeView]) -> Element:
    live = sorted(
        (v for v in views if v.status not in ("dismissed", "not_the_agent", "no_mistake")),
        key=lambda view: view.in_reruns - view.count,
    )
    days = themes_page.days_of(views)
    rows = [
        el(
            ".row.spread",
            el("a.clip.wide", theme.title, title=theme.title, **to("themes", theme=theme.theme_id)),
            charts.trend(view.by_day, days, theme.theme_id, small=True) if days else None,
            themes_page.status(view),
            el("span.number", f"{view.count - view.in_reruns:,}", title=themes_page.size(view)),
        )
        for view in live[:7]
        for theme in [view.theme]
    ]
    advice = el("p.muted", "Run the analysis to group the notes and findings into themes.")
    return card("Largest themes", rows or advice)


def _reruns(entries: list[Entry]) -> Child:
    """The latest rerun, with its own objectives, or else those that the app started with."""
    workspace = shell.workspace()
    wanted, latest = workspace.settings.gate.objectives, history.find(workspace, "latest")
    unset = el("p.muted", "The team has set no target, such as a least rate of success.")
    no_run = el("p.muted", "The agent has not been ", link("run again", "runs"), " on the suite's cases yet.")
    part = results.left_out(latest, entries) if latest else None
    met = results.objectives(
        (latest and latest.objectives) or assess(wanted, latest.metrics if latest else None)
    )
    return [
        card("Latest rerun, by scenario", part, results.by_scenario(latest) if latest else no_run),
        card("Objectives, in the latest rerun", [part, met] if met else unset),
    ]


def _duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    return f"{minutes // 60} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min"


def _spending(figures: Overview) -> Element:
    workspace = shell.workspace()
    if figures.uncounted:
        cost, known = "Counting…", f"{plural(figures.uncounted, 'run')} still to read"
    elif figures.cost is None:
        cost, known = "Unknown", "no trace records its cost"
    else:
        cost, known = dollars(figures.cost), f"for the {plural(figures.costed, 'run')} with a recorded cost"
    tokens = f". {plural(figures.tokens, 'token')} are recorded in all." if figures.tokens else ""
    week, ever = (_duration(marks.time_spent(workspace.store, days)) for days in (7, None))
    reviewing = el("h3", "Review time"), _figure(week, f"in the last 7 days; {ever} in all")
    return card("Cost of the agent", _figure(cost, known + tokens), reviewing)
