"""The list of traces, and one of them when the address names it. The filters live in the address."""

from collections import Counter
from contextlib import suppress
from datetime import date
from typing import Any

import streamlit as st

from loop.common.plurals import plural
from loop.store import search
from loop.store.browsing import OUTCOMES, Filter
from loop.store.traces import labels
from loop.traces.findings import TYPES
from loop.views import themes, traces
from loop.views.traces import Listed, Walk
from reviewer_ui import shell
from reviewer_ui.markup import (
    Element,
    badge,
    distinct,
    el,
    empty,
    link,
    marked,
    pager,
    row,
    scroll,
    table,
    to,
    words,
)
from reviewer_ui.parts import job_progress, reader, remarks

_WHY = {"finding": "Has a finding", "unusual": "Unusual", "random": "Random pick"}
_REVIEWED = {"no": "To review", "yes": "Reviewed"}


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None


def _wanted(query: dict[str, str]) -> tuple[Filter, str]:
    outcome, order = query.get("outcome"), query.get("order", "")
    wanted = Filter(
        query.get("text", ""),
        label=query.get("label"),
        finding=query.get("finding"),
        blame=query.get("blame"),
        theme=query.get("theme"),
        outcome=outcome if outcome in OUTCOMES else None,
        since=_day(query.get("since", "")),
        until=_day(query.get("until", "")),
        reviewed={"yes": True, "no": False}.get(query.get("reviewed", "")),
    )
    return wanted, order if order in traces.ORDERS else "next"


def draw() -> None:
    query = st.query_params.to_dict()
    listed = {name: value for name, value in query.items() if name not in ("trace", "step")}
    wanted, order = _wanted(listed)
    walks: dict[tuple[Filter, str], Walk] = shell.kept("traces.walks", {})
    if "trace" in query:
        walk = walks.setdefault((wanted, order), Walk(wanted, order))
        return reader.draw(
            query["trace"], lambda: shell.go("traces", listed), lambda: _onward(walk, query["trace"], listed)
        )
    indexed = job_progress.index()
    job_progress.watch("indexing", quietly=True)
    _filters(wanted, order)
    if wanted.text.strip() and not search.terms(wanted.text):
        return shell.show("traces.none", empty("No trace matches", "Search for a word or a number."))
    asked = query.get("page", "")
    page = max(int(asked), 1) if asked.isdecimal() and len(asked) < 7 else 1
    walk = walks[wanted, order] = Walk(wanted, order)
    rows, total = traces.listing(shell.workspace(), walk, page)
    if not rows and not indexed:
        return None
    if not rows and query:
        reruns = ". Reruns are listed only under their label or theme."
        clear = link("clear the search and the filters", "traces")
        return shell.show("traces.none", empty("No trace matches", "Try fewer words, or ", clear, reruns))
    if not rows:
        upload = link("overview", "overview")
        return shell.show("traces.none", empty("No traces yet", "Upload some on the ", upload, "."))
    heads = {"Trace": "15%", "Match" if wanted.text else "The user says": "auto", "Findings and notes": "20%"}
    heads |= {"Outcome": "95px", "Steps": "60px", "Why next" if order == "next" else "Started, UTC": "135px"}
    return shell.show(
        "traces.list",
        scroll(str(query), 222, table(heads, (_row(one, listed, order) for one in rows))),
        pager(page, traces.PAGE, total, "trace", lambda target: st.query_params.update(page=str(target))),
    )


def _onward(walk: Walk, current: str, listed: dict[str, str]) -> None:
    if trace_id := walk.after(shell.workspace(), current):
        shell.go("traces", {"trace": trace_id, **listed})
    else:
        shell.tell("That was the last trace to review in this list.")
        shell.go("traces", listed)


def _filters(wanted: Filter, order: str) -> None:
    def sets(name: str, value: object) -> dict[str, Any]:
        """The address is the truth, so a link that sets a filter sets its input."""
        key = shell.holding(f"traces.{name}", value)

        def changed(given: object) -> None:
            st.query_params.pop("page", None)
            st.query_params.pop(name, None)
            if given is not None and (given or name == "label"):
                st.query_params[name] = str(given)

        return {**shell.on_change(key, value, changed), "label_visibility": "collapsed"}

    def choice(name: str, label: str, value: str | None, options: dict[str, str], width: int = 0) -> None:
        options = options if value is None or value in options else {value: value, **options}
        index = 0 if name == "order" else None  # only a box with no default can be cleared
        st.selectbox(
            label,
            options,
            index,
            lambda o: options[o],
            placeholder=label,
            width=width or "stretch",
            **sets(name, value),
        )

    workspace = shell.workspace()
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            hint = 'Search messages, tool calls and notes. Put a "phrase" in quotes.'
            st.text_input("Search", type="search", placeholder=hint, **sets("text", wanted.text))
            reviewed = {True: "yes", False: "no", None: None}[wanted.reviewed]
            choice("reviewed", "Reviewed or not", reviewed, _REVIEWED, 170)
            choice("order", "Order", order, traces.ORDERS, 170)
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            choice("finding", "Finding", wanted.finding, {name: words(name) for name in TYPES})
            choice("blame", "At fault", wanted.blame, remarks.BLAMES)
            titles = {view.theme.theme_id: view.theme.title for view in themes.themes(workspace)}
            choice("theme", "Theme", wanted.theme, distinct(titles))
            choice("outcome", "Outcome", wanted.outcome, {name: words(name) for name in OUTCOMES})
            choice("label", "Label", wanted.label, {n: n or "No label" for n in labels(workspace.store)})
            with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", width="content"):
                for name, label, day in (("since", "From", wanted.since), ("until", "to", wanted.until)):
                    st.caption(label, width="content")
                    st.date_input(
                        label, None, date.min, date.max, format="YYYY-MM-DD", width=165, **sets(name, day)
                    )


def _row(one: Listed, listed: dict[str, str], order: str) -> Element:
    step = one.step or next((view.finding.step for view in one.findings), None)
    kinds = Counter(words(view.finding.type) for view in one.findings)
    remarked = [
        badge(plural(one.notes, "note"), "noted") if one.notes else None,
        badge("Good", "good") if one.good else None,
        *(badge(name + f" ×{times}" * (times > 1), "bad") for name, times in kinds.most_common(3)),
    ]
    leads = to("traces", trace=one.row.trace_id, step=step, **listed)
    query = listed.get("text", "")
    return row(
        el(".clamp", el("a", marked(one.row.trace_id, query), **leads), title=one.row.trace_id),
        [el(".clip", marked(excerpt, query)) for excerpt in one.excerpts],
        el(".row.line", remarked),
        reader.outcome(one.row.outcome),
        f"{one.row.steps:,}",
        el(
            "span.muted",
            _WHY.get(one.why, "Reviewed") if order == "next" else f"{one.row.started_at:%Y-%m-%d %H:%M}",
        ),
        **leads,
    )
