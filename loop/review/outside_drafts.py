"""Drafts by a user's coding agent, which has the analyzer's tools. They wait in the queue like any other."""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from judges.errors import InputError
from judges.transcript import Transcript
from loop.analysis import drafting
from loop.analysis.context import Analysis
from loop.analysis.with_model import keeping
from loop.analysis.with_model.briefing import opening
from loop.analysis.with_model.desk import POINTS_AT_ONCE, Desk
from loop.common.progress import silent
from loop.proof import catalog
from loop.proof.stored import refresh
from loop.store import evals
from loop.workspace import Workspace

BY_CODING_AGENT = "a coding agent"


@dataclass
class _Unseen(Analysis):
    """A run that the coding agent has read is no use as a held-back case."""

    shown: Collection[str] = ()

    @cached_property
    def _background(self) -> dict[str, Transcript]:
        return {name: run for name, run in super()._background.items() if name not in self.shown}


class Drafter:
    """One coding agent's work, a theme at a time. No model is called, so it needs no key and spends nothing."""

    def __init__(self, workspace: Workspace, held_back: Callable[[], Collection[str]]) -> None:
        self.shown: set[str] = set()
        self._workspace, self._held_back = workspace, held_back
        self._desk: Desk | None = None
        self._lock = threading.Lock()

    def open_theme(self, theme_id: str) -> str:
        """Starts drafting evals for a theme: gives the check language, the notes with their steps, and code's drafts.

        read_run, search_runs, try_checks and propose_draft then work on this theme.
        """
        with self._lock:
            analysis, hidden = Analysis(self._workspace, None, silent), self._held_back()
            if theme_id not in analysis.themes():
                raise InputError(f"no theme has the id {theme_id!r}; `regrade analyze` makes themes")
            theme, waiting = keeping.open_points(analysis).get(theme_id, ([], []))
            points = [seen for seen in waiting if seen.note.trace_id not in hidden][:POINTS_AT_ONCE]
            if not points:
                raise InputError(f"no note in {theme_id} waits for a draft")
            self._desk = desk = Desk(analysis, points, theme)
            desk.runs.hide(hidden)
            told = opening(desk).messages
            self.shown.update(desk.runs.shown)
            return "\n\n".join(message["content"] for message in told)

    def use(self, tool: str, arguments: dict[str, Any]) -> str:
        with self._lock:
            if (desk := self._desk) is None:
                raise InputError("call open_theme first")
            desk.runs.hide(self._held_back())  # each new draft holds more back
            try:
                said = str(getattr(desk, tool)(**arguments))
            finally:
                self.shown.update(desk.runs.shown)
            return f"{said} {self._queue(desk.accepted.pop())}" if desk.accepted else said

    def _queue(self, accepted: keeping.Accepted) -> str:
        workspace = self._workspace
        before = {entry.eval_id: entry.row.version for entry in catalog.adopt(workspace)}
        analysis = _Unseen(workspace, None, silent, shown=self.shown)
        if (row := keeping.keep(analysis, accepted, BY_CODING_AGENT)) is None:
            raise InputError(
                "these notes have meanwhile been changed, or given another draft; open the theme again"
            )
        changed = [one for one in evals.rows(workspace.store) if before.get(one.eval_id) != one.version]
        # Proving a judge with no model would undo what a model has proved.
        refresh(workspace, [one for one in changed if not (one.spec.get("rubric") and one.proof)], None)
        drafting.explain_gaps(analysis)
        return f"It is the eval {row.eval_id} ({row.status})."
