"""`regrade compare`."""

from typing import Annotated

import typer

from judges.errors import InputError
from loop.cli.options import Json
from loop.cli.output import emit, next_step, open_workspace, say, table, working
from loop.common.plurals import plural

app = typer.Typer()


@app.command("compare")
def compare(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="A B [MORE]...", help="Labels of imports, or runs by id, label, `latest` or `previous`."
        ),
    ],
    as_json: Json = False,
) -> None:
    """Say whether B is better than A, task by task."""
    if len(names) < 2:
        raise InputError("name two runs or labels to compare")
    with working("Comparing"):
        from loop.runs import compare
        from loop.runs.rendering import amount_text

        report = compare.compare(open_workspace(), names)
    if as_json:
        return emit(report)
    low, high = (100 * bound for bound in report["interval"])
    verdict = report["verdict"].replace("_", " ").capitalize()
    say(f"{verdict}: {names[1]} succeeds {report['b']:.1%} of the time, and {names[0]} {report['a']:.1%}.")
    say(
        f"That is {100 * report['difference']:+.1f} points over {plural(report['tasks'], 'task')} "
        f"(95% interval {low:+.1f} to {high:+.1f})."
    )
    for side in report["sides"][:2]:
        if len(side["pass_k"]) > 1:
            say(f"pass^k of {side['name']}: {', '.join(f'{value:.3f}' for value in side['pass_k'].values())}")
    say()
    rows = []
    for name, mean in report["measures"].items():
        interval = " to ".join(f"{bound:+.3g}" for bound in mean["interval"] or ())
        amounts = amount_text(mean["a"]), amount_text(mean["b"])
        rows.append((name.replace("_", " "), *amounts, interval, "yes" if mean["shown"] else "no"))
    table(("Mean of", "A", "B", "B less A, 95%", "Difference shown"), rows)
    if report["moved_most"]:
        say(f"\n{plural(report['tasks_moved'], 'task')} moved. Those that moved most:")
        table(
            ("Task", "A", "B"), ((m["task"], f"{m['a']:.0%}", f"{m['b']:.0%}") for m in report["moved_most"])
        )
    if len(names) > 2:
        say()
        header, *cells = compare.grid(report)
        table(header, cells)
    for warning in report["warnings"]:
        say(f"\n{warning}")
    if runs := report["runs_to_settle"]:
        return next_step(
            f"about {runs:,} runs a side, over {report['tasks_to_settle']:,} tasks, would settle it."
        )
    return next_step("read the tasks that moved, with `regrade traces show`.")
