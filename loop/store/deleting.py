"""Deleting traces, with the copies that the store holds of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, delete, select, update

from judges.errors import InputError
from judges.values import leaves
from loop.store import rewording, search
from loop.store.engine import Store, among, pages
from loop.store.tables import Decision, EvalRow, Feedback, TraceRow
from loop.store.tables.findings import ControlSample
from loop.store.tables.runs import Run, TrialRow

GONE = "(its trace was deleted)"


@dataclass
class Deletion:
    traces: int
    notes: int = 0
    files: list[str] = field(default_factory=list)
    """Approved evals with cases or examples made from them. Those hold stand-ins, and are left to the user."""


def chosen(store: Store, trace_ids: Sequence[str], label: str | None, before: datetime | None) -> list[str]:
    """The traces that meet everything given."""
    filters: list[Any] = [col(TraceRow.trace_id).in_(trace_ids)] if trace_ids else []
    filters += [TraceRow.label == label] if label is not None else []
    filters += [TraceRow.started_at < before] if before else []
    if not filters:
        raise InputError("name the traces to delete: by id, with --label, or with --older-than")
    known = set(store.all(select(TraceRow.trace_id).where(col(TraceRow.trace_id).in_(trace_ids))))
    if unknown := [trace_id for trace_id in trace_ids if trace_id not in known]:
        raise InputError(f"no trace has the id {unknown[0]!r}; nothing was deleted")
    return store.all(select(TraceRow.trace_id).where(*filters))


def delete_traces(store: Store, trace_ids: Sequence[str]) -> Deletion:
    with store.writing() as session:
        files = remove(store, session, trace_ids)
        notes = among(session, select(Feedback), Feedback.trace_id, trace_ids)
        rewording.remove(session, notes)
    return Deletion(len(trace_ids), len(notes), files)


def remove(store: Store, session: Session, trace_ids: Sequence[str]) -> list[str]:
    """Leaves their notes. Gives the files of the approved evals that were made from them."""
    search.forget(store, session, trace_ids)
    for page in pages(trace_ids):
        session.exec(update(ControlSample).where(col(ControlSample.trace_id).in_(page)).values(evidence=GONE))
        # Spans, findings and labels follow.
        session.exec(delete(TraceRow).where(col(TraceRow.trace_id).in_(page)))
    files = _clear_evals(session, set(trace_ids))
    _clear_runs(session, set(trace_ids))
    return files


def _made_from(spec: dict[str, Any]) -> set[str | None]:
    cited = {source["trace_id"] for source in spec.get("sources", ())}
    return cited | {part.get("source_trace_id") for part in (spec, *spec.get("cases", ()))}


def rests_on(row: EvalRow) -> set[str | None]:
    """The traces that its notes, cases and examples may come from."""
    return _made_from(row.spec) | {trial["trace_id"] for trial in row.proof.get("passing", ())}


def _clear_evals(session: Session, gone: set[str]) -> list[str]:
    """An untouched draft goes, to be drafted again. Any other loses what it had from these traces."""
    files = []
    for row in session.exec(select(EvalRow)).all():
        used = rests_on(row)
        # What a judge said was paid for, and stays unless it is about one of these traces.
        said = row.proof | {"basis": row.proof.get("basis", {}).get("similar")}
        if row.scoring_method == "deterministic" or any(value in gone for _, value in leaves(said)):
            row.proof = {}
        if not used & gone:
            continue
        if not row.touched:
            session.delete(row)
        elif row.status == "approved":
            files.append(row.path or row.eval_id)
        else:
            row.spec, row.version = _without(row.spec, gone), row.version + 1
    for decision in session.exec(select(Decision)):
        if "eval_id" in decision.content and _made_from(decision.content) & gone:
            decision.content = _without(decision.content, gone)
        elif decision.content.get("trace_id") in gone:
            decision.content, decision.reason = {}, GONE
    return files


def _without(spec: dict[str, Any], gone: Collection[str]) -> dict[str, Any]:
    kept = {
        "cases": [case for case in spec.get("cases", ()) if case.get("source_trace_id") not in gone],
        "sources": [source for source in spec.get("sources", ()) if source["trace_id"] not in gone],
    }
    return {**{key: value for key, value in spec.items() if key != "examples"}, **kept}


def _clear_runs(session: Session, gone: set[str]) -> None:
    """A run keeps its verdicts, and loses the words that it took from its deleted trials."""
    run_ids = {trace_id.partition("/")[0] for trace_id in gone if "/" in trace_id}
    for run in session.exec(select(Run).where(col(Run.run_id).in_(run_ids))).all():
        results = [
            r | {"reason": GONE} if r["trace_id"] in gone else r for r in run.report.get("results", ())
        ]
        run.report = {**run.report, "results": results, "unrecorded_calls": []} if run.report else {}
        for row in session.exec(select(TrialRow).where(TrialRow.run_id == run.run_id)):
            if row.trial.get("trace_id") in gone:
                row.trial = {**row.trial, "reason": GONE, "unrecorded": []}
