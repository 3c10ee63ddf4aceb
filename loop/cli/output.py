"""What every command prints with. Text from traces is never read as markup or as terminal escapes."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from inspect import Signature, signature
from typing import TYPE_CHECKING, Any

import typer

from loop.common.plurals import plural
from loop.common.progress import Progress

if TYPE_CHECKING:
    from loop.workspace import Workspace

Command = Callable[..., None]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def group(name: str, help: str) -> typer.Typer:
    return typer.Typer(
        name=name,
        help=help,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def by_default(app: typer.Typer) -> Callable[[Command], Command]:
    """Makes this what a group does when none of its commands is named."""

    def register(command: Command) -> Command:
        def unless_named(context: typer.Context, **options: Any) -> None:
            if not context.invoked_subcommand:
                command(**options)

        context, _ = signature(unless_named).parameters.values()
        vars(unless_named)["__signature__"] = Signature([context, *signature(command).parameters.values()])
        app.callback(invoke_without_command=True)(unless_named)
        return command

    return register


def open_workspace(max_cost: float | None = None) -> "Workspace":
    from loop.workspace import Workspace

    workspace = Workspace.find()
    if max_cost is not None:
        workspace.settings.max_cost = max_cost
    return workspace


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def next_step(text: str) -> None:
    say(f"\nNext: {text}")


def done(outcome: str, step: str) -> None:
    """How most commands end: what they did, and what to do next."""
    say(outcome)
    next_step(step)


def agreed(question: str, default: bool = False) -> bool | None:
    """None where no one is at a terminal to be asked."""
    return typer.confirm(question, default, err=True) if sys.stdin.isatty() else None


def emit(document: Any) -> None:
    # ASCII escapes would hide Chinese; the controls that JSON leaves raw are escaped here.
    text = json.dumps(document, ensure_ascii=False, default=str)
    print(_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Only the last column wraps, so ids can be copied whole."""
    from rich.cells import cell_len

    def shown(cell: Any) -> str:
        return "" if cell is None else printable(" ".join(str(cell).split()))

    cells = [list(map(shown, row)) for row in (header, *rows)]
    widths = [max(cell_len(row[i]) for row in cells) for i in range(len(header) - 1)]
    for number, row in enumerate(cells):
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False))
        typer.secho("  ".join([*padded, row[-1]]).rstrip(), bold=number == 0)


@contextmanager
def working(status: str) -> Iterator[Progress]:
    """A live line on a terminal; elsewhere, a line on standard error every few seconds."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(status)) as live:
            yield lambda line: live.update(Text(printable(line)))
        return
    shown = time.monotonic()

    def now_and_then(line: str) -> None:
        nonlocal shown
        if time.monotonic() - shown > 3:
            shown = time.monotonic()
            warn(line)

    yield now_and_then


def spending_line(spent: dict[str, Any]) -> str:
    cost = "an unknown cost" if spent["cost"] is None else f"${spent['cost']:.4f}"
    tokens = f"{spent['input_tokens'] + spent['output_tokens']:,} tokens"
    model, calls, cached = spent["model"], plural(spent["calls"], "call"), spent["cached"]
    if spent["dry_run"]:
        return f"{model} would get {calls} of about {tokens}, at {cost}; {cached} more are cached."
    return f"{model}: {calls}, {tokens}, {cost}; {cached} more came from the cache."
