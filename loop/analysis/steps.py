"""The steps that new traces call for even when the notes are as they were. They load no heavy library."""

import operator
from typing import Annotated, TypedDict

from loop.analysis.context import Analysis
from loop.analysis.coverage import look_for_returns
from loop.analysis.finding_drafts import draft_from_findings
from loop.analysis.recurring import group_findings, recurring
from loop.proof.stored import refresh
from loop.store import evals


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
    refresh(
        analysis.workspace, rows, None if model_failed else analysis.model, analysis.progress, analysis.again
    )
    look_for_returns(analysis.workspace)
