"""Deleting traces for good, or all that an import brought: from the store, the caches and the proofs."""

from collections.abc import Sequence

from loop.analysis.coverage import look_for_returns
from loop.common.plurals import plural
from loop.proof.stored import refresh
from loop.store import deleting, evals, imports
from loop.workspace import Workspace

CACHES = ("replies.db*", "verdicts.db*", "analysis.*", "*.yaml")
"""In `.regrade/`. Replies are filed by a hash of their prompt, so none can be told to be about one trace."""


def delete_traces(workspace: Workspace, trace_ids: Sequence[str]) -> deleting.Deletion:
    if not trace_ids:
        return deleting.Deletion(0)
    done = deleting.delete_traces(workspace.store, trace_ids)
    _forget(workspace)
    return done


def undo_import(workspace: Workspace, import_id: str) -> imports.Undone:
    before = len(evals.rows(workspace.store))
    done = imports.undo(workspace.store, import_id)
    done.redrafted = before - len(evals.rows(workspace.store)) - done.evals
    if done.traces:
        _forget(workspace)
        look_for_returns(workspace)  # a theme that came back in one of them may be in another too
    else:
        stale = [row for row in evals.rows(workspace.store) if done.restored_traces or not row.proof]
        refresh(workspace, stale, None)
    return done


def undone_lines(done: imports.Undone) -> list[str]:
    drafts = f", with {plural(done.evals, 'draft')}" * bool(done.evals)
    counted = {
        "Notes that it had replaced, and that are as before": done.restored_notes,
        "Traces that it had relabelled, and that are as before": done.restored_traces,
        "Traces that keep the steps or token counts that it added, which cannot be taken back": done.grown,
        "Kept traces or notes, which were changed or labelled, or serve an eval that someone worked on": done.kept,
        "Drafts that rested on them, and are gone until the next analysis": done.redrafted,
        "Notes that are left on the deleted traces, and now wait for them": done.waiting_notes,
    }
    return [
        f"Deleted {plural(done.traces, 'trace')} and {plural(done.notes, 'note')}{drafts}.",
        *(f"{words}: {count:,}." for words, count in counted.items() if count),
    ]


def _forget(workspace: Workspace) -> None:
    for pattern in CACHES:
        for path in workspace.private.glob(pattern):
            path.unlink()
    refresh(workspace, [row for row in evals.rows(workspace.store) if not row.proof], None)
    workspace.store.scrub()
