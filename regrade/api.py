"""The public names. What needs the store or a model is imported when it is used."""

import json
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from judges.checks import CallCheck, Check, Remedy, register
from judges.checks.edits import edited
from judges.errors import InputError, explain
from judges.guard import Objection
from judges.meaning.questions import Undecidable
from judges.transcript import Call, Transcript
from judges.verdict import Breach, Result, failed, not_applicable, passed
from loop.suite.guard import Decision, Guard, Refused, as_dicts, read_suite
from loop.traces.formats import chat
from loop.workspace import Workspace

__all__ = [
    "Breach", "Call", "CallCheck", "Check", "Decision", "Guard", "InputError", "Objection", "Project", "Refused",
    "Remedy", "Result", "Suite", "Transcript", "Undecidable", "edited", "failed", "not_applicable",
    "passed", "register",
]  # fmt: skip

Run = Sequence[Any] | dict[str, Any]
"""A list of messages, or a chat log that holds them under `messages`."""


def _log(run: Run) -> dict[str, Any]:
    log = run if isinstance(run, dict) else {"messages": run}
    messages = log.get("messages")
    return {**log, "messages": as_dicts(messages)} if isinstance(messages, list | tuple) else log


class Suite:
    """The evals in a folder or one file. Raises `InputError` if there are none, or one is broken."""

    def __init__(self, path: str | Path, *, evals: Sequence[str] = ()) -> None:
        self._workspace, self._specs = read_suite(path, evals)
        self.eval_ids = [spec.eval_id for spec in self._specs]

    def score(self, run: Run) -> dict[str, Result]:
        """By eval id, as `regrade check` scores it, with the model in regrade.toml if one is set."""
        from judges.redaction.secrets import take_secrets
        from loop.suite.conversations import score

        try:
            log, secrets = take_secrets(_log(run), self._workspace.settings.secret_patterns)
            trace = chat.read(log).finished(secrets)
        except ValueError as error:
            raise InputError(explain(error)) from None
        return {
            one.eval_id: one.result for one in score(self._specs, [(trace, None)], self._workspace.model())
        }


class Project:
    """A workspace: this folder, or else the nearest at or above the current one."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self._workspace = Workspace.find() if folder is None else Workspace(Path(folder))

    def add_files(self, *paths: str | Path, label: str = "") -> dict[str, Any]:
        """Traces and notes, as `regrade import --json` reports them. Bad records are under `problems`."""
        from loop.transfer.importing import import_paths

        return import_paths(self._workspace, [Path(path) for path in paths], label).plain()

    def add_traces(self, runs: Iterable[Run], label: str = "") -> dict[str, Any]:
        """As `add_files`, for records of any format that are in memory."""
        with tempfile.TemporaryDirectory(dir=self._workspace.private) as folder:
            with (path := Path(folder, "python.jsonl")).open("w") as file:
                file.writelines(json.dumps(_log(run), default=str) + "\n" for run in runs)
            return self.add_files(path, label=label)

    def add_note(self, trace_id: str, summary: str, step: int | None = None, **fields: Any) -> str:
        """A person's note on a stored trace. Gives its id."""
        from loop.review.notes import add

        note = {"trace_id": trace_id, "summary": summary, "step": step, **fields}
        return add(self._workspace, note, self._workspace.reviewer)[0]

    def analyze(self) -> list[dict[str, Any]]:
        """Groups, drafts and proves. Gives the evals, as `regrade evals list --json` does."""
        from loop.analysis.pipeline import analyze
        from loop.proof.catalog import entries
        from loop.views.evals import listed

        analyze(self._workspace)
        return [listed(entry) for entry in entries(self._workspace)]
