"""The recurring mistakes, each with its evidence, and rearranging them."""

from datetime import date

import streamlit as st

from loop.common.plurals import plural
from loop.review import themes
from loop.store import traces
from loop.store.evals import decisions
from loop.traces.blame import WORDS
from loop.views.evals import is_in_suite, status_of
from loop.views.themes import ThemeView
from loop.views.themes import themes as listing
from reviewer_ui import dialogs, shell
from reviewer_ui.markup import (
    Child,
    Element,
    badge,
    callout,
    card,
    distinct,
    el,
    empty,
    link,
    place,
    scroll,
    to,
)
from reviewer_ui.parts import charts, evidence, job_progress

_TONES = {"open": "warn", "covered": "info", "fixed": "good", "returned": "bad"}
_DISMISSING = (
    "The drafts that rest on it alone leave at the next analysis. It stays out of the handoff, "
    "unless it has an approved eval whose cases fail."
)
QUOTED = 50


def status(view: ThemeView) -> Element:
    return badge(view.status.replace("_", " ").capitalize(), _TONES.get(view.status, "plain"))


def days_of(views: list[ThemeView]) -> tuple[date, date] | None:
    """None where everything is of one day, as in logs with no dates: there is no trend then."""
    days = {day for view in views for day in view.by_day}
    return (min(days), max(days)) if len(days) > 1 else None


def size(view: ThemeView) -> str:
    parts = ((len(view.notes), "note"), (view.finding_count, "finding"))
    rerun = f" ({view.in_reruns:,} in reruns)" * bool(view.in_reruns)
    return ", ".join(plural(number, noun) for number, noun in parts if number) + rerun


def draw() -> None:
    shell.entries()
    views = listing(shell.workspace())
    asked = st.query_params.get("theme")
    view = next((view for view in views if view.theme.theme_id == asked), views[0] if views else None)
    with st.container(horizontal=True, gap="xsmall"):
        job_progress.analysis_button(primary=not views)
        st.space("stretch")
        if view:
            with st.container(horizontal=True, gap="xsmall", width="content", key="openers"):
                _buttons(view, views)
    if view is None:
        advice = el("span", "Write a few notes on ", link("traces", "traces"), ", then run the analysis.")
        return shell.show("themes.none", empty("No themes yet", advice))
    if asked and asked != view.theme.theme_id:
        why = "It may have been merged into another, or have no note or finding left."
        shell.say("themes.unknown", "warn", f"No theme has the id {asked}. {why}")
    days = days_of(views)
    listed = [
        el(
            "a.item" + ".focus" * (other is view),
            el(".clamp", other.theme.title),
            el(".row", status(other), el("span.muted", size(other))),
            data_id=f"{other.theme.theme_id}:{other.status}",  # a new status moves it, so the list follows
            **to("themes", theme=other.theme.theme_id),
        )
        for other in views
    ]
    left, right = st.columns([2, 4], gap="medium")
    with left:
        shell.show("themes.list", scroll("themes", 150, listed))
    with right:
        return shell.show("themes.theme", scroll(view.theme.theme_id, 150, _theme(view, days)))


def _theme(view: ThemeView, days: tuple[date, date] | None) -> Child:
    theme = view.theme
    evals = [
        el(
            ".row.spread",
            link(entry.spec.name, "queue" if entry.status == "draft" else "suite", eval=entry.eval_id),
            el(".row.line.whole", evidence.standing(entry)[0], badge(status_of(entry).capitalize())),
        )
        for entry in view.evals
    ]
    gaps = [_gap(view, reason, keys) for reason, keys in view.gaps().items()]
    found = [evidence.quote(row.evidence, row.trace_id, row.step, "bad") for row in view.findings]
    decided = decisions(shell.workspace().store, theme.theme_id)
    action = "fixed" if view.status == "returned" else view.status
    last = next((one for one in reversed(decided) if one.action == action), None)
    return [
        el("h1", theme.title, data_address=to("themes", theme=theme.theme_id)["href"]),
        el(
            ".row",
            status(view),
            el("span.muted", size(view)),
            link("See its traces", "traces", theme=theme.theme_id),
        ),
        el("p", f"{last.action.capitalize()} by {last.who}: {last.reason}") if last and last.reason else None,
        el("p.muted", theme.description) if theme.description != theme.title else None,
        _returned(view.returned_in) if view.returned_in else None,
        card("Notes and findings over time", charts.trend(view.by_day, days, theme.theme_id))
        if days
        else None,
        card("Evals", [*evals, *gaps] or el("p.muted", "None yet.")),
        card(
            "Evidence" + (", the newest of it" if len(view.notes[:QUOTED]) + len(found) < view.count else ""),
            map(evidence.quoted, view.notes[-QUOTED:]),
            found,
        ),
    ]


def _returned(trace_id: str) -> Element:
    trace = traces.by_id(shell.workspace().store, [trace_id]).get(trace_id)
    named = link(trace_id, "traces", trace=trace_id) if trace else f"{trace_id}, which has since been deleted"
    dated = f", a run of {trace.started_at:%Y-%m-%d}" if trace and trace.started_at else None
    return callout("bad", "A trace that arrived after its fix has it again:", named, dated)


def _gap(view: ThemeView, reason: str, keys: list[str]) -> Element:
    if len(keys) == len(view.points):
        return el("p.muted", reason)
    places = [(place(view.points[key].trace_id, view.points[key].step), "; ") for key in keys[:QUOTED]]
    return el("p.muted", "None for the notes on ", places[:-1], places[-1][0], f". {reason}")


def _buttons(view: ThemeView, views: list[ThemeView]) -> None:
    workspace, who, theme = shell.workspace(), shell.reviewer(), view.theme
    own, about = theme.theme_id, [el("p", theme.title)]

    def renamed(title: str) -> str:
        themes.rename(workspace, own, title, who)
        return "Renamed the theme."

    def fixed(reason: str) -> str:
        themes.mark_fixed(workspace, own, who, reason)
        if view.kinds or any(map(is_in_suite, view.evals)):
            return "Marked as fixed. It returns if a later trace fails its approved eval, or has its finding."
        return "Marked as fixed. Until it has an approved eval, nothing can tell if it returns."

    def dismissed(reason: str) -> str:
        themes.dismiss(workspace, own, who, reason, not theme.dismissed)
        if theme.dismissed:
            return "Reopened the theme."
        return f"Dismissed. {_DISMISSING}"

    shell.button("Rename", dialogs.ask, "Rename the theme", own, None, "Title", renamed, theme.title)
    shell.button("Merge", _merge, view, views, disabled=len(views) < 2)
    shell.button("Split", _split, view, disabled=len(view.points) < 2)
    shell.button("Blame", _blame, view, disabled=not view.points)
    asking = "Mark it as fixed", own, about, "What fixed it? (optional)", fixed
    shell.button("Mark as fixed", dialogs.ask, *asking, disabled=view.status in ("fixed", "dismissed"))
    verb = "Reopen" if theme.dismissed else "Dismiss"
    about = about if theme.dismissed else [*about, el("p.muted", _DISMISSING)]
    shell.button(verb, dialogs.ask, f"{verb} the theme", own, about, "Why? (optional)", dismissed)


@dialogs.dialog("Merge other themes into this one", "medium")
def _merge(view: ThemeView, views: list[ThemeView]) -> None:
    def merge() -> str:
        themes.merge(shell.workspace(), own, chosen, shell.reviewer())
        shell.go("themes", {"theme": own})
        return f"Merged {plural(len(chosen), 'theme')} into this one."

    own = view.theme.theme_id
    effect = (
        "Their notes, findings and evals join it. Whether they were fixed, returned or dismissed is dropped. "
        "The next analysis makes one of the judges that nobody has worked on, or none if one was rejected."
    )
    shell.show("themes.merging", el("p", view.theme.title, " ", status(view)), el("p.muted", effect))
    others = {other.theme.theme_id: other.theme.title for other in views if other is not view}
    chosen = _choose("Themes that are the same mistake", others, f"merge.{own}")
    dialogs.buttons({"Merge them": merge}, own, *chosen, ready=bool(chosen))


@dialogs.dialog("Move notes to a new theme", "medium")
def _split(view: ThemeView) -> None:
    def split() -> str:
        shell.go("themes", {"theme": themes.split(shell.workspace(), own, chosen, title, shell.reviewer())})
        return "Moved to this new theme."

    own = view.theme.theme_id
    shell.show("themes.leaving", el("p", "From: ", view.theme.title))
    title = st.text_input("Title of the new theme", key=dialogs.key(f"themes.title.{own}"))
    chosen = _choose("Notes that are another mistake", _points(view), f"split.{own}")
    dialogs.buttons({"Move them": split}, own, ready=bool(chosen))


@dialogs.dialog("Say whom notes blame", "medium")
def _blame(view: ThemeView) -> None:
    def blame() -> str:
        themes.blame(shell.workspace(), party, chosen, shell.reviewer())
        homes = (other.theme.theme_id for other in listing(shell.workspace()) if chosen[0] in other.points)
        shell.go("themes", {"theme": next(homes, own)})
        return "Moved to this theme. The next analysis brings the drafts in line."

    own = view.theme.theme_id
    shell.show("themes.leaving", el("p", "From: ", view.theme.title))
    chosen = _choose("Notes that blame someone else", _points(view), f"blame.{own}")
    others = [party for party in themes.BLAMES if party != view.theme.blame]
    key = dialogs.key(f"themes.party.{own}")
    party = st.radio("Whose mistake is it?", others, format_func=lambda party: WORDS[party].shown, key=key)
    dialogs.buttons({"Move them": blame}, own, ready=bool(chosen))


def _points(view: ThemeView) -> dict[str, str]:
    return {key: f"{note.trace_id}: {note.summary}" for key, note in view.points.items()}


def _choose(label: str, options: dict[str, str], name: str) -> list[str]:
    labels, key = distinct(options), dialogs.key(f"themes.{name}")
    return st.multiselect(label, options, format_func=labels.__getitem__, key=key, select_all=False)
