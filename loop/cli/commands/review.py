"""`regrade review`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from judges.errors import InputError
from loop.cli.output import open_workspace, say

Port = Annotated[
    int | None, typer.Option(min=1, max=65535, help="The port; by default the first free one from 8501.")
]

app = typer.Typer()


@app.command("review")
def review(port: Port = None) -> None:
    """Open the review app in a browser."""
    launch(open_workspace().root, port)


def launch(root: Path, port: int | None) -> None:
    """Becomes the Streamlit server, so that stopping this process stops it."""
    from importlib.util import find_spec

    package = find_spec("reviewer_ui")
    assert package and package.origin
    port = _free_port(port)
    options = {
        "server.address": "127.0.0.1",
        "server.port": port,
        "server.showEmailPrompt": "false",
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": "false",
        "client.showErrorDetails": "none",
        "client.toolbarMode": "minimal",
        "logger.hideWelcomeMessage": "true",
        "logger.level": "warning",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--server.allowedHosts={host}" for host in ("127.0.0.1", "localhost")]
    say(f"The review app is at http://127.0.0.1:{port}")
    say("Next: approve drafts there, stop it with Ctrl+C, then run `regrade check`.")
    sys.stdout.flush()
    os.chdir(root)
    # -P keeps a project's own loop.py or judges.py off the path.
    script = str(Path(package.origin).with_name("app.py"))
    os.execv(sys.executable, [sys.executable, "-P", "-m", "streamlit", "run", script, *flags])


def _free_port(wanted: int | None) -> int:
    import socket

    for port in [wanted] if wanted else range(8501, 8601):
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        return port
    raise InputError(f"port {wanted or '8501 and the next 99'} cannot be used; choose another with --port")
