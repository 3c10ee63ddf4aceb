"""`regrade review`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judges.errors import InputError
from loop.cli.options import Port
from loop.cli.output import open_workspace, say

if TYPE_CHECKING:
    from loop.workspace import Workspace

LOOPBACK = "127.0.0.1"
SHORTEST_TOKEN = 12


app = typer.Typer()


@app.command("review")
def review(
    port: Port = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs the `token` setting.")
    ] = LOOPBACK,
) -> None:
    """Open the review app in a browser."""
    launch(open_workspace(), port, host)


def launch(
    workspace: "Workspace", port: int | None, host: str = LOOPBACK, then: str = "regrade check"
) -> None:
    """Becomes the Streamlit server, so that stopping this process stops it."""
    from importlib.util import find_spec

    token = workspace.settings.token.get_secret_value() if workspace.settings.token else ""
    if host not in (LOOPBACK, "localhost", "::1") and len(token) < SHORTEST_TOKEN:
        raise InputError(
            f"listening on {host} needs a login: set REGRADE_TOKEN, or `token` in regrade.toml, "
            f"to a secret of at least {SHORTEST_TOKEN} characters"
        )
    package = find_spec("reviewer_ui")
    assert package and package.origin
    port = _free_port(host, port)
    options = {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": "",
        "server.showEmailPrompt": "false",
        "server.fileWatcherType": "none",
        # A full collection after each run of a page takes that time from the jobs.
        "runner.postScriptGC": "false",
        "server.enableCORS": "true",
        "server.enableXsrfProtection": "true",
        "server.enableAgentApi": "false",
        "server.disconnectedSessionTTL": 3600,  # what is typed outlasts a laptop's nap
        "runner.fastReruns": "false",  # one run at a time, so that a click never races a half-made save
        "runner.magicEnabled": "false",
        "global.disableWidgetStateDuplicationWarning": "true",  # a reload sets what was typed
        "browser.gatherUsageStats": "false",
        "browser.serverAddress": "localhost" if host in ("0.0.0.0", "::") else host,
        "client.showErrorDetails": "none",
        "client.showErrorLinks": "false",
        "client.toolbarMode": "minimal",
        "logger.hideWelcomeMessage": "true",
        "logger.level": "warning",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    if not token:  # then another site must not reach it under a name of its own
        flags += [f"--server.allowedHosts={name}" for name in dict.fromkeys((LOOPBACK, "localhost", host))]
    say(f"The review app is at http://{f'[{host}]' if ':' in host else host}:{port}")
    if token:
        say("It asks each reviewer for a name and the token. It speaks plain HTTP: put TLS in front of it.")
    say(f"Next: approve drafts there, stop it with Ctrl+C, then run `{then}`.")
    sys.stdout.flush()
    os.chdir(workspace.root)
    # -P keeps a project's own loop.py or judges.py off the path.
    script = str(Path(package.origin).with_name("server.py"))
    os.execv(sys.executable, [sys.executable, "-P", "-m", "streamlit", "run", script, *flags])


def _free_port(host: str, wanted: int | None) -> int:
    import errno
    import socket

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else range(8501, 8601):
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(f"cannot listen on {host}: it is not an address of this machine") from None
        else:
            return port
    raise InputError(f"port {wanted or '8501 and the next 99'} cannot be used; choose another with --port")
