"""The options that several commands take."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
Label = Annotated[str | None, typer.Option(help="Only the traces imported under this label.")]
Suite = Annotated[str | None, typer.Option(help="The suite: a folder under suites/.")]
Reason = Annotated[str, typer.Option("--reason", "-m", help="Why; kept with the decision.")]
MaxCost = Annotated[
    float | None, typer.Option(min=0, help="Spend at most this many US dollars on the model.")
]
Port = Annotated[
    int | None, typer.Option(min=1, max=65535, help="The port; by default the first free one from 8501.")
]
AgentName = Annotated[
    str | None,
    typer.Option("--agent", help="file.py:function, a command, an http:// address, or a prompt's .md file."),
]
Env = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Pass this environment variable to the agent.")
]
HeldBack = Annotated[
    bool,
    typer.Option("--held-back", help="Also show what held-back cases hold. Not for a coding agent."),
]
Targets = Annotated[
    list[str] | None,
    typer.Option("--eval", help="An eval that must go from failing to passing; by default, all that fail."),
]
Repeat = Annotated[
    int, typer.Option(min=1, max=100, help="Tries of each case; more are added where luck is not ruled out.")
]
