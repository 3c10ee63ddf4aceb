"""The steps that new traces call for even when the notes are as they were. They load no heavy library."""

import operator
from itertools import islice
from typing import Annotated, TypedDict

from sqlmodel import col, select

from loop.analysis.context import Analysis
from loop.analysis.finding_drafts import draft_from_findings
from loop.analysis.recurring import group_findings, recurring
from loop.proof.stored import refresh
from loop.review.themes import reopen, themes
from loop.store import evals, traces
from loop.store.tables import TraceRow


class State(TypedDict, total=False):
    model_failed: bool
    """It grouped no batch rightly, so it is asked nothing more."""
    grouped: int
    drafted: int
    read: int
    dropped: Annotated[int, operator.add]
    problems: Annotated[list[str], operator.add]


def follow_findings(analysis: Analysis) -> None:
    kinds = recurring(analysis)
    group_findings(analysis, kinds)
    draft_from_findings(analysis, kinds)


def prove(analysis: Analysis, model_failed: bool = False) -> None:
    rows = [row for row in evals.rows(analysis.workspace.store) if row.status != "rejected"]
    if model_failed:  # what a working model has proved stays proved
        rows = [row for row in rows if not (row.spec.get("rubric") and row.proof)]
    proved = refresh(
        analysis.workspace, rows, None if model_failed else analysis.model, analysis.progress, analysis.again
    )
    if proved:
        _look_for_returns(analysis)


def _look_for_returns(analysis: Analysis) -> None:
    """A proof lists only its first hits, so the traces since each fix are scored here, until one fails."""
    workspace = analysis.workspace
    if not any(theme.fixed_at and not theme.returned_in for theme in analysis.themes().values()):
        return
    for view in themes(workspace):
        if view.status == "fixed" and view.approved:
            later = select(TraceRow.trace_id).where(col(TraceRow.number) > (view.theme.fixed_after or 0))
            with workspace.store.reading() as session:
                since = set(session.exec(later))
            failures = (
                (entry.eval_id, trace.trace_id)
                for trace in traces.stream(
                    workspace.store, filter(since.__contains__, traces.ids(workspace.store))
                )
                for entry in view.approved
                if (result := entry.spec.by_code(trace.transcript)) and result.verdict == "fail"
            )
            reopen(workspace, islice(failures, 1))
