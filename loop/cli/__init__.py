"""The `regrade` command. Each command imports what it needs when it runs, so `--help` stays quick."""

import sys

import typer

from judges.errors import InputError
from loop.cli import analyze, check, demo, evals, handoff, ingest, notes, review, suite, themes, traces
from loop.cli.output import group, printable

app = group("Turn agent traces and reviewers' notes into proven evals, and gate on them. Start with `regrade demo`.")
app.command("demo")(demo.demo)
app.command("import")(ingest.import_)
app.add_typer(traces.app, name="traces")
app.add_typer(notes.app, name="notes")
app.command("analyze")(analyze.analyze)
app.add_typer(themes.app, name="themes")
app.command("review")(review.review)
app.add_typer(evals.app, name="evals")
app.add_typer(suite.app, name="suite")
app.command("check")(check.check)
app.command("handoff")(handoff.handoff)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("regrade"))
        raise typer.Exit


@app.callback(no_args_is_help=True)
def _root(version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version.")) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="regrade")
    except (InputError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
