"""`regrade doctor`."""

import typer

from loop.cli.options import Json
from loop.cli.output import emit, next_step, say, working

app = typer.Typer()


@app.command("doctor")
def doctor(as_json: Json = False) -> None:
    """Check the settings, the store, the suites and the model. Exits 2 if something needs mending."""
    from loop.views.doctor import examine

    with working("Checking"):
        found = list(examine())
    broken = any(diagnosis.status == "problem" for diagnosis in found)
    if as_json:
        emit([vars(diagnosis) for diagnosis in found])
    else:
        for one in found:
            say(f"{one.status:<8}{one.area:<9}{one.detail}" + f"\n{'':17}Mend: {one.mend}" * bool(one.mend))
        mend = "mend the problems, and run `regrade doctor` again."
        next_step(mend if broken else "`regrade check`, or `regrade run`.")
    raise typer.Exit(2 if broken else 0)
