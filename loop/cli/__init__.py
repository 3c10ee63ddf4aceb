"""The `regrade` command. Each command imports what it needs when it runs, so `--help` stays quick."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from judges.errors import InputError
from loop.cli import commands
from loop.cli.output import group, printable

app = group(
    "regrade",
    "Turn agent traces and reviewers' notes into proven evals, and gate on them. Start with "
    "`regrade demo`.\n\nThe loop: import, analyze, review, check, handoff.",
)
for module in iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("regrade"))
        raise typer.Exit


@app.callback(no_args_is_help=True)
def _root(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="regrade")
    except (InputError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
