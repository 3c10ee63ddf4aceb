"""`regrade demo`."""

from pathlib import Path
from typing import Annotated

import typer

from loop.cli.commands import analyze, check, ingest, review
from loop.cli.options import Port
from loop.cli.output import next_step, say

app = typer.Typer()


@app.command("demo")
def demo(
    with_review: Annotated[
        bool, typer.Option("--review/--no-review", help="Open the app, or approve the proven drafts unseen.")
    ] = True,
    port: Port = None,
) -> None:
    """Run the whole loop on a bundled example, in a folder of its own. Needs no key."""
    import json
    import os
    import shlex
    import shutil
    import sys
    import tempfile

    from loop.common.atomic_files import write_whole
    from loop.demo import world
    from loop.handoff.report import write
    from loop.proof import catalog
    from loop.review import decisions
    from loop.runs import checking
    from loop.transfer.importing import import_paths
    from loop.workspace import Workspace

    for name in [name for name in os.environ if name.upper().startswith("REGRADE_")]:
        del os.environ[name]  # the user's own model and settings are not for the demo to use
    workspace = Workspace(Path(tempfile.mkdtemp(prefix="regrade-demo-")))
    root = workspace.root
    for name in ("agent.py", "notes.csv"):
        shutil.copy(Path(world.__file__).with_name(name), root)
    say(f"The demo works in {root}\n")
    say("== Running the example billing agent, and importing its traces and some notes")
    write_whole(root / "traces.jsonl", "".join(json.dumps(trace) + "\n" for trace in world.traces()))
    ingest.describe(import_paths(workspace, [root / "traces.jsonl", root / "notes.csv"]))
    say("\n== Analyzing")
    analyze.run(workspace, download=False)  # half a gigabyte is too long a wait for a demo
    say()
    if with_review:
        # By the interpreter's path, since under `uv run` the command is not on the PATH of the user's shell.
        then = f"cd {shlex.quote(str(root))} && {shlex.quote(sys.executable)} -m regrade check"
        return review.launch(workspace, port, then=then)
    say("== Approving the proven drafts unseen, because of --no-review. In your own work, a person does this")
    for entry in catalog.entries(workspace):
        if entry.proof.proven:
            path = decisions.approve(
                workspace, entry, "regrade demo", "proven; approved unseen by --no-review"
            )
            say(f"Approved {path.relative_to(root)}")
    say("\n== Checking the traces")
    check.describe(checking.check(workspace, checking.Selection()))
    write_whole(root / "handoff.md", write(workspace))
    say(f"\n== Wrote {root / 'handoff.md'}")
    return next_step("read that file, then follow docs/tutorial.md with your own traces.")
