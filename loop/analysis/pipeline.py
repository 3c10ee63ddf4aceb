"""One analysis, which works only on what is new since the last."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from loop.analysis import steps
from loop.analysis.context import BACKGROUND, Analysis
from loop.analysis.points import find_points
from loop.analysis.steps import State
from loop.common.atomic_files import write_whole
from loop.common.progress import Progress, silent
from loop.proof.catalog import adopt
from loop.store import findings, marks, notes, points, themes, traces
from loop.store.engine import pages
from loop.store.tables.evals import BY_PERSON
from loop.suite import profiles
from loop.traces.findings.finding import key_of
from loop.workspace import Workspace


@dataclass(frozen=True)
class AnalysisReport:
    state: State
    resumed: bool
    spending: dict[str, Any] | None
    unread: int
    new: Literal["notes", "traces", "nothing"]
    """`notes` takes the whole analysis; `traces` only findings and proofs, as a person's decisions do."""
    by_words: str | None
    """Why the notes were compared by their words alone, if they were."""

    def without_encoder(self) -> str:
        """What to tell the user if `by_words` is set, and otherwise nothing."""
        said = (
            f"Notes were compared by their words alone: {self.by_words}. "
            "`regrade analyze --again` looks for the sentence encoder again, to group them by meaning."
        )
        return said if self.by_words else ""


class _Inputs(BaseModel):
    """What an analysis started from. It is taken first, so that what arrives meanwhile is new to the next."""

    notes: str = ""
    traces: str = ""
    searched: int = 0
    """How many traces there were when checks were last searched for."""
    by_words: str | None = None


def analyze(
    workspace: Workspace, progress: Progress = silent, again: bool = False, download: bool = True
) -> AnalysisReport:
    """With `again`, every finding, search, grouping and proof is redone."""
    written = [entry.eval_id for entry in adopt(workspace) if entry.row.drafted_by == BY_PERSON]
    memory, now = workspace.private / "analysis.json", _inputs(workspace, sorted(written))
    try:
        last = _Inputs() if again else _Inputs.model_validate_json(memory.read_bytes())
    except (FileNotFoundError, ValidationError):
        last = _Inputs()
    # A download that failed waits for `again`: with no network, each try takes half a minute.
    analysis = Analysis(workspace, workspace.model(), progress, again, download and not last.by_words)
    if again:
        _find_again(workspace, progress)
    # A search that had few traces to try its checks on is worth redoing once they have doubled.
    searching = now.notes != last.notes or last.searched < min(BACKGROUND, now.searched / 2)
    searching = searching or any(point.theme_id is None for point, _ in points.load(workspace.store))
    if searching or now.traces != last.traces or not profiles.draft_path(workspace).exists():
        analysis.draft_profile()
    state: State = {"dropped": 0, "problems": []}
    resumed, unread, model = False, 0, analysis.model
    if searching or model:
        from loop.analysis import graph

        if searching:
            memory.unlink(missing_ok=True)
            find_points(analysis)
            now.by_words = analysis.likeness.lacking if notes.load(workspace.store) else None
        state, resumed = graph.run(analysis, key_of(now.notes, now.traces), searching)
        unread = len(notes.unread_traces(workspace.store)) if model else 0
    else:
        if now.traces != last.traces or not analysis.themes():
            steps.follow_findings(analysis)
        steps.prove(analysis)
    if not searching:
        now.searched, now.by_words = last.searched, last.by_words
    write_whole(memory, now.model_dump_json())
    new: Any = "notes" if searching else "traces" if now.traces != last.traces else "nothing"
    return AnalysisReport(state, resumed, model.spending() if model else None, unread, new, now.by_words)


def _inputs(workspace: Workspace, written_by_hand: list[str]) -> _Inputs:
    store = workspace.store
    said = [(note.feedback_id, note.content_hash) for note in notes.load(store)], marks.last_on_notes(store)
    arranged = [
        (point.key, point.theme_id if point.placed_by == "person" else point.blame)
        for point, _ in points.load(store)
        if point.placed_by == "person" or point.overruled
    ]
    dismissed = sorted(name for name, theme in themes.by_id(store).items() if theme.dismissed)
    return _Inputs(
        notes=key_of(
            workspace.settings.model, said, arranged, notes.noted_content(store), dismissed, written_by_hand
        ),
        traces=key_of(traces.stamp(store), marks.last_decision(store) or None),
        searched=traces.count(store),
    )


def _find_again(workspace: Workspace, progress: Progress) -> None:
    done = 0
    for page in pages(traces.ids(workspace.store), traces.PAGE):
        findings.find_again(workspace.store, traces.by_id(workspace.store, page))
        done += len(page)
        progress(f"Finding failures: {done:,} traces")
