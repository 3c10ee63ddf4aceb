"""`regrade analyze`."""

from typing import TYPE_CHECKING, Annotated

import typer

from loop.cli.options import Json, MaxCost
from loop.cli.output import emit, next_step, open_workspace, say, spending_line, table, warn, working
from loop.common.plurals import plural

if TYPE_CHECKING:
    from loop.workspace import Workspace

app = typer.Typer()
NAMED = 12
"""Points that are named for each reason why there is no eval."""


@app.command("analyze")
def analyze(
    max_cost: MaxCost = None,
    again: Annotated[
        bool, typer.Option("--again", help="Redo every finding, search and proof, not only what is new.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Change nothing and call no model; say what it may cost.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Group notes and findings into themes, draft evals for them, and prove each on the stored traces."""
    if dry_run:
        from loop.analysis.with_model.budget import estimate

        found = estimate(open_workspace(max_cost))
        emit(vars(found)) if as_json else say(found.sentence())
        return
    waiting = run(open_workspace(max_cost), as_json, again)
    if not as_json:
        next_step(
            "`regrade review` in a browser, or `regrade evals list` here."
            if waiting
            else "`regrade themes` for the evidence, `regrade notes add` on a bad run, or `regrade check`."
        )


def run(workspace: "Workspace", as_json: bool = False, again: bool = False, download: bool = True) -> int:
    """Prints the outcome, and gives the number of drafts that wait."""
    with working("Analyzing") as progress:
        from loop.analysis import pipeline
        from loop.proof import catalog
        from loop.store import notes
        from loop.traces.blame import SET_ASIDE
        from loop.views import evals, findings, model, themes

        report = pipeline.analyze(workspace, progress, again, download)
    views, entries, state = themes.themes(workspace), catalog.entries(workspace), report.state
    waiting = [entry for entry in entries if entry.status == "draft"]
    for_a_model = None if report.spending else model.waiting(workspace, entries)
    gaps: dict[str, list[str]] = {}
    for view in views:
        for reason, keys in view.gaps().items():
            gaps.setdefault(reason, []).extend(keys)
    found = findings.counts(workspace).most_common()
    for problem in state["problems"][:5]:
        warn(problem)
    if as_json:
        listed = {
            "themes": [view.plain() for view in views],
            "evals": [evals.listed(entry) for entry in entries],
        }
        emit(
            {
                **listed,
                "findings": [{"type": type_, "blame": blame, "count": n} for (type_, blame), n in found],
                "no_eval": gaps,
                "waiting_for_a_model": for_a_model and for_a_model.plain(),
                "by_words": report.by_words,
                "new": report.new,
                "resumed": report.resumed,
                "model": report.spending and {**report.spending, **state},
            }
        )
        return len(waiting)
    if report.resumed:
        say("Resumed the analysis that was interrupted.")
    elif report.new == "nothing" and report.spending is None:
        say("Nothing is new since the last analysis; `--again` redoes it.\n")
    if found:
        table(("Finding", "Blame", "Count"), ((*key, f"{count:,}") for key, count in found))
        say("`regrade traces --finding TYPE` lists their runs.\n")
    own = [view for view in views if view.theme.blame not in SET_ASIDE]
    if own:
        rows = (
            (
                v.theme.theme_id,
                v.theme.blame,
                len(v.notes),
                f"{v.finding_count:,}",
                f"{sum(e.proof.proven for e in v.evals)}/{len(v.evals)}",
                v.theme.title,
            )
            for v in own
        )
        table(("Theme", "Blame", "Notes", "Findings", "Proven", "Title"), rows)
        say()
    for reason, ids in gaps.items():
        more = f" and {len(ids) - NAMED:,} more, which `regrade themes` lists" * (len(ids) > NAMED)
        say(f"No eval for {', '.join(ids[:NAMED])}{more}. {reason}")
    say(
        f"{plural(len(own), 'theme')}; {plural(len(waiting), 'draft')} to "
        f"review, {sum(e.proof.proven for e in waiting)} proven."
    )
    if report.by_words:
        say(report.without_encoder())
    if report.spending is None:
        say("Done offline, by text similarity and a search over checks: no model is set.")
        if for_a_model:
            say(f"{for_a_model.sentence()} {for_a_model.how_to_connect()}")
    elif state.get("model_failed"):
        say(
            f"Done by text similarity and a search over checks: {report.spending['model']} gave nothing usable."
        )
    else:
        did = (
            f"grouped {plural(state.get('grouped', 0), 'note')}, "
            f"wrote {plural(state.get('drafted', 0), 'draft')} and "
            f"read {plural(state.get('read', 0), 'unnoted trace')}"
        )
        say(
            f"The model {did} ({report.unread:,} are unread); {state['dropped']} of its claims "
            "did not hold up and were dropped."
        )
    if report.spending:
        say(spending_line(report.spending))
    if unverified := notes.load(workspace.store, "unverified"):
        say(f"{plural(len(unverified), 'note')} by the model to confirm: `regrade notes --unverified`.")
    return len(waiting)
