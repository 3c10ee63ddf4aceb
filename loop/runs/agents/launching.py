"""What a program is started with: its command line, and the little of the environment that it gets."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from judges.errors import InputError
from loop.runs.agents import host
from loop.settings import Settings
from loop.workspace import Workspace

BASICS = re.compile(
    r"PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|TERM|TMPDIR|VIRTUAL_ENV|LD_LIBRARY_PATH"
    r"|PYTHON(PATH|UTF8|IOENCODING|UNBUFFERED|DONTWRITEBYTECODE)|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
    r"|(?i:(https?|all|no)_proxy)"
)


def allowed_environment(listed: Sequence[str]) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name in listed or BASICS.fullmatch(name)}
    if any(name.lower().endswith("_proxy") for name in env):  # Regrade itself is not behind the proxy
        direct = env.get("no_proxy") or env.get("NO_PROXY")
        env["no_proxy"] = env["NO_PROXY"] = direct if direct == "*" else f"{direct or 'localhost'},127.0.0.1"
    return env


def environment(settings: Settings) -> dict[str, str]:
    """The basics, the variables that the user lists, and the key and address of the model's provider."""
    model = settings.run.model or settings.model or ""
    provider = (
        model.split("/")[0] if "/" in model else "anthropic" if model.startswith("claude") else "openai"
    )
    own = [f"{provider.upper()}_{name}" for name in ("API_KEY", "API_BASE", "BASE_URL") if model]
    return allowed_environment([*settings.run.env, *own])


def is_file(path: Path) -> bool:
    """For a word that may be no path at all, such as a script given with `-c`."""
    return os.path.isfile(path)  # noqa: PTH113 - `Path.is_file` raises on a long name


def names_a_file(word: str, base: Path) -> bool:
    """A bare word is a program or an argument, even if a file happens to have that name."""
    return bool(re.search(r"[./]", word)) and is_file(base / word)


def words_of(command: str) -> list[str]:
    """No shell is involved."""
    try:
        if words := shlex.split(command):
            return words
    except ValueError as error:
        raise InputError(f"the command {command!r} cannot be read: {error}") from None
    raise InputError("the command is empty")


def command_line(command: str, base: Path) -> list[str]:
    """Words that name files become absolute, since the command runs in another folder."""
    argv = [str((base / word).absolute()) if names_a_file(word, base) else word for word in words_of(command)]
    if not shutil.which(argv[0]):
        raise InputError(f"{command!r} names no program that can be run")
    return argv


def python_command(name: str, workspace: Workspace) -> tuple[list[str], list[Path]]:
    """What hosts `file.py:function` or `module:function`, and that file. The default function is `run`."""
    python = command_line(shlex.quote(workspace.settings.run.python or sys.executable), workspace.root)
    where, _, function = (f"{name}:run" if name.endswith(".py") else name).rpartition(":")
    if not where.endswith(".py"):
        return [*python, host.__file__, name], []
    if not (file := workspace.root / where).is_file():
        raise InputError(f"{where}: no such file")
    return [*python, host.__file__, f"{file}:{function}"], [file]
