"""One try by a coding agent, in a worktree of its own that lacks the held-back cases."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from loop.common.git import git, git_or_none, git_paths
from loop.runs.agents.launching import allowed_environment, is_file, words_of
from loop.suite import side_files

OUTPUT_KEPT = 100_000


@dataclass(frozen=True)
class Work:
    commit: str | None
    """What the command left, on top of the base. None if it ran out of time."""
    tree: str
    exit_status: int | None
    output: str


@contextlib.contextmanager
def _worktree(root: Path, base: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="regrade-fix-", ignore_cleanup_errors=True) as scratch:
        top = Path(scratch, "worktree")
        git(root, "worktree", "add", "--detach", str(top), base)
        try:
            hidden = git_paths(top, "ls-files", "--", f":(glob)**/suites/**/{side_files.HELD_BACK}/*")
            if hidden:  # marked first, so that git does not take their absence for a change
                git(top, "update-index", "--skip-worktree", "--", *hidden)
            for name in hidden:
                (top / name).unlink()
            yield top / git(root, "rev-parse", "--show-prefix")
        finally:
            git_or_none(root, "worktree", "remove", "--force", "--force", str(top))


def attempt(
    root: Path, base: str, command: str, handoff: str, env: Sequence[str], seconds: float, message: str
) -> Work:
    """The handoff comes on standard input, and as a file that `{handoff}` and `REGRADE_HANDOFF` name."""
    with _worktree(root, base) as folder, tempfile.TemporaryFile() as output:
        note = folder / ".regrade" / "handoff.md"
        note.parent.mkdir(exist_ok=True)
        note.with_name(".gitignore").write_text("*\n")
        (folder / side_files.WITHHELD).touch()
        note.write_text(handoff, encoding="utf-8")
        argv = [_placed(word, folder).replace("{handoff}", str(note)) for word in words_of(command)]
        variables = {**allowed_environment(env), "REGRADE_HANDOFF": str(note)}
        status = _run(argv, folder, variables, note, output, seconds)
        output.seek(max(0, output.seek(0, os.SEEK_END) - OUTPUT_KEPT))
        printed = output.read().decode(errors="replace")
        git(folder, "add", "--all", "--", ":/", ":(top,exclude,glob)**/__pycache__/**")
        tree = git(folder, "write-tree")
        known = git_or_none(root, "var", "GIT_COMMITTER_IDENT")
        identity = [] if known else ["-c", "user.name=Regrade", "-c", "user.email=regrade@localhost"]
        commit = git(folder, *identity, "commit-tree", tree, "-p", base, "-m", message)
        return Work(None if status is None else commit, tree, status, printed)


def _run(
    argv: list[str], folder: Path, env: dict[str, str], note: Path, out: IO[bytes], seconds: float
) -> int | None:
    """Its exit status, or None if it ran out of time. Whatever it started is ended with it."""
    with (
        note.open("rb") as given,
        subprocess.Popen(
            argv, cwd=folder, env=env, stdin=given, stdout=out, stderr=out, start_new_session=True
        ) as process,
    ):
        try:
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _placed(word: str, folder: Path) -> str:
    """A file that only the user's folder has, such as a script, is taken from there.

    A tracked one never is: it could be edited.
    """
    return str(Path(word).absolute()) if is_file(Path(word)) and not is_file(folder / word) else word
