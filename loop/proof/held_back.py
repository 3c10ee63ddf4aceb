"""The stored traces that would give a held-back case away."""

from loop.proof.catalog import entries
from loop.store import traces
from loop.suite.cases import Case
from loop.workspace import Workspace


def held_back_traces(workspace: Workspace) -> set[str]:
    """The runs that held-back cases were made from, and the reruns of those cases. A coding agent sees none of them."""
    cases = _cases(workspace)
    return _reruns(workspace, cases) | {case.source_trace_id for _, case in cases if case.source_trace_id}


def held_back_reruns(workspace: Workspace) -> set[str]:
    return _reruns(workspace, _cases(workspace))


def _cases(workspace: Workspace) -> list[tuple[str, Case]]:
    return [
        (entry.eval_id, case)
        for entry in entries(workspace)
        if entry.status != "rejected"
        for spec in (entry.spec, entry.filed() if entry.status == "draft" else None)
        for case in (spec.cases if spec else ())
        if case.held_back
    ]


def _reruns(workspace: Workspace, cases: list[tuple[str, Case]]) -> set[str]:
    held = {(eval_id, case.case_id) for eval_id, case in cases}
    reruns = traces.reruns(workspace.store)
    return {trace_id for trace_id in reruns if tuple(trace_id.rpartition("/")[0].split("/", 2)[1:]) in held}
