"""The analysis as a LangGraph graph.

The state holds only counts and messages; each step reads and writes the store, and can be run twice. An
interrupted analysis resumes at the step that it was in, and the model's cached replies are not paid for again.
"""

import hashlib
import operator
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"  # read on import: loading a checkpoint must not run code

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from loop.analysis import drafting, theming
from loop.analysis.context import Analysis
from loop.analysis.with_model import grouping, reading, writing
from loop.analysis.with_model.account import Account
from loop.progress import Progress, silent
from loop.proof.stored import refresh
from loop.review.catalog import entries
from loop.store import evals, notes, traces
from loop.workspace import Workspace


class State(TypedDict, total=False):
    model_failed: bool
    """It grouped no batch rightly, so it is asked nothing more."""
    grouped: int
    drafted: int
    read: int
    dropped: Annotated[int, operator.add]
    problems: Annotated[list[str], operator.add]


@dataclass(frozen=True)
class AnalysisReport:
    state: State
    resumed: bool
    spending: dict[str, Any] | None
    unread: int


def _graph(analysis: Analysis) -> StateGraph[State]:
    model = analysis.model

    def by_code(step: Callable[[Analysis], None], status: str) -> Callable[[State], State]:
        def run(state: State) -> State:
            analysis.progress(status)
            step(analysis)
            return {}

        return run

    def accounted(account: Account) -> State:
        return {"dropped": account.dropped, "problems": account.problems}

    def regroup(state: State) -> State:
        assert model
        account = grouping.regroup(analysis, model)
        return {
            **accounted(account),
            "grouped": account.done,
            "model_failed": bool(account.problems) and not account.done,
        }

    def rewrite(state: State) -> State:
        assert model
        account = writing.rewrite(analysis, model)
        return {**accounted(account), "drafted": account.done}

    def read(state: State) -> State:
        assert model
        account = reading.read_traces(analysis, model)
        return {**accounted(account), "read": account.done}

    def prove(state: State) -> State:
        rows = [row for row in evals.rows(analysis.workspace.store) if row.status != "rejected"]
        if state.get("model_failed"):  # what a working model has proved stays proved
            rows = [row for row in rows if not (row.spec.get("rubric") and row.proof)]
        refresh(analysis.workspace, rows, None if state.get("model_failed") else model, analysis.progress)
        drafting.explain_gaps(analysis)
        return {}

    graph = StateGraph(State)
    steps: dict[str, Any] = {
        "checks": by_code(drafting.draft_checks, "Searching for checks"),
        "themes": by_code(theming.group_notes, "Grouping notes"),
        "model_themes": regroup,
        "judges": by_code(drafting.draft_judges, "Drafting judges"),
        "model_drafts": rewrite,
        "model_reading": read,
        "proofs": prove,
    }
    for name, step in steps.items():
        graph.add_node(name, step)
    for edge in (
        (START, "checks"),
        ("checks", "themes"),
        ("model_themes", "judges"),
        ("model_drafts", "model_reading"),
        ("model_reading", "proofs"),
        ("proofs", END),
    ):
        graph.add_edge(*edge)
    graph.add_conditional_edges("themes", lambda _: "model_themes" if model else "judges")
    graph.add_conditional_edges(
        "judges", lambda state: "model_drafts" if model and not state.get("model_failed") else "proofs"
    )
    return graph


def analyze(workspace: Workspace, progress: Progress = silent) -> AnalysisReport:
    entries(workspace)  # picks up suite files, so that what they explain is not drafted again
    analysis = Analysis(workspace, workspace.model(), progress)
    given = [
        workspace.settings.model,
        traces.stamp(workspace.store),
        [note.content_hash for note in notes.load(workspace.store)],
    ]
    thread = hashlib.sha256(str(given).encode()).hexdigest()
    config: RunnableConfig = {"configurable": {"thread_id": thread}}
    # LANGSMITH_TRACING is often set for the user's own agent. It must not upload this graph's runs.
    with (
        tracing_context(enabled=False),
        closing(sqlite3.connect(workspace.private / "analysis.db", check_same_thread=False)) as db,
    ):
        saver = SqliteSaver(db)
        graph = _graph(analysis).compile(checkpointer=saver)
        resumed = bool(graph.get_state(config).next)
        if not resumed:
            for old in {saved.config["configurable"]["thread_id"] for saved in saver.list(None)}:
                saver.delete_thread(old)
        start: State = {"dropped": 0, "problems": []}
        state: Any = graph.invoke(None if resumed else start, config, durability="sync")
    state["problems"] = list(dict.fromkeys(state["problems"]))
    model = analysis.model
    return AnalysisReport(
        state, resumed, model.spending() if model else None, len(reading.unread(analysis)) if model else 0
    )
