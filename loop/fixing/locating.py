"""Naming an agent, so that it and its code are found in any checkout of the repository."""

import os
import re
import shlex
import sys
from pathlib import Path

from judges.errors import InputError
from loop.common.git import git, git_or_none
from loop.runs.agents.launching import is_file, names_a_file, words_of


def from_workspace(agent: str | None, root: Path, here: Path = Path()) -> str | None:
    """`--agent` as typed, whose paths start `here`, with paths that start at the workspace."""
    if not agent or agent.startswith(("http://", "https://")):
        return agent
    top = Path(git_or_none(root, "rev-parse", "--show-toplevel") or root.anchor).resolve()

    def moved(word: str) -> str:
        path = (here / word).parent.resolve() / Path(word).name
        if not path.is_relative_to(top):
            return str(path)
        relative = os.path.relpath(path, root.resolve())
        return relative if re.search(r"[./]", relative) else f"./{relative}"

    file = re.sub(r"(?<=\.py):\w+$", "", agent)
    if file.endswith((".py", ".md", ".txt")):
        if is_file(here / file):
            return moved(file) + agent.removeprefix(file)
        if len(file.split()) == 1:
            raise InputError(f"{file}: no such file")
    words = words_of(agent)
    argv = [moved(word) if names_a_file(word, here) else word for word in words]
    return agent if argv == words else shlex.join(argv)


def import_path(root: Path, checkout: Path) -> dict[str, str]:
    """The variable that makes Python take the agent's packages from a checkout, and not from an editable install."""
    given = list(filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    top = Path(git(root, "rev-parse", "--show-toplevel")).resolve()
    own = (
        folder for entry in (*given, *sys.path[1:]) if (folder := Path(entry).resolve()).is_relative_to(top)
    )
    moved = [str(there) for folder in own if (there := checkout / os.path.relpath(folder, root)).is_dir()]
    return {"PYTHONPATH": os.pathsep.join([*moved, *given])} if moved and checkout != root else {}
