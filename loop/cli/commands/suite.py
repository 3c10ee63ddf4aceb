"""`regrade suite`."""

from loop.cli.options import Json, Suite
from loop.cli.output import emit, group, next_step, open_workspace, say, table, working
from loop.common.plurals import plural

app = group("suite", "Look at a suite as a whole.")


@app.command()
def strength(suite: Suite = None, as_json: Json = False) -> None:
    """Report the mutants that each eval catches, and the themes that none covers."""
    from loop.views.strength import strength

    with working("Making mutants") as progress:
        found = strength(open_workspace(), suite, progress)
    if as_json:
        return emit(found)
    rows = []
    for one in found["evals"]:
        caught = f"{one['mutants_caught']}/{one['mutants']}" if one["mutants"] else "none made"
        rows.append((one["eval_id"], one["scoring_method"], caught, "yes" if one["gates"] else "no"))
    table(("Eval", "Method", "Mutants caught", "Gates"), rows) if rows else say("The suite has no evals.")
    uncovered, mutants = found["uncovered_themes"], plural(found["mutants"], "mutant")
    say(f"\n{found['mutants_caught']} of {mutants} caught. No eval covers {plural(len(uncovered), 'theme')}.")
    if uncovered:
        table(("Theme", "Notes", "Title"), ((t["theme_id"], t["count"], t["title"]) for t in uncovered))
    return next_step("`regrade review` to cover them." if uncovered else "`regrade check`")
