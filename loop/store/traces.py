"""Traces in and out of the store."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, Literal

from sqlmodel import Session, col, func, select

from judges.errors import InputError
from judges.redaction.lookalikes import lookalikes
from judges.redaction.secrets import without
from loop.store.engine import Store, pages
from loop.store.tables import TraceBody, TraceRow
from loop.store.tables.traces import NOT_RERUN
from loop.store.trace_writer import TraceWriter
from loop.traces.model import Trace

Change = Literal["added", "updated", "unchanged"]
Met = dict[str, dict[str, Any] | None]
"""The traces of one import so far, by stored id. One that it relabelled has what `take_back` needs."""
PAGE = 100
NAMESAKES = 20


def save(session: Session, batch: Sequence[Trace], label: str, met: Met) -> list[tuple[Trace, Change, str]]:
    """Each trace with what became of it, and the id that it is stored under. They join `met`."""
    writer, saved = TraceWriter(session, label, [trace.trace_id for trace in batch]), []
    for trace in batch:
        change, trace_id = _save(writer, trace, met)
        met.setdefault(trace_id, None)
        saved.append((trace, change, trace_id))
    writer.flush()
    return saved


def _save(writer: TraceWriter, trace: Trace, met: Met) -> tuple[Change, str]:
    content = trace.content_hash()
    peers = writer.peers(trace.trace_id)
    if same := next((trace_id for trace_id, stored in peers.items() if stored == content), None):
        return "unchanged", same
    # A conversation id may be all the id that a thousand turns have; only a recent one can still be growing.
    for trace_id in list(peers)[: -NAMESAKES - 1 : -1]:
        stored = writer.stored(trace_id)
        if trace.secret_forms:  # its new steps may give away a secret that the stored ones still show
            known = stored.plain()
            stored = Trace(
                **without(known, lookalikes(known["transcript"], trace.secret_forms, trace.plain()))
            )
        if _grew(trace, stored):
            return "unchanged", trace_id
        # Within one import, the same conversation with another label is another trial, and no correction.
        if trace_id not in met and _relabels(trace, stored):
            met[trace_id] = {"outcome": stored.outcome, "metadata": stored.metadata, "by": content}
        elif not _grew(stored, trace):
            continue
        writer.update(trace_id, trace, content)
        return "updated", trace_id
    return "added", writer.add(trace, content)


def _relabels(new: Trace, old: Trace) -> bool:
    """The same run, but for its outcome and further columns."""
    return (
        new.transcript.steps == old.transcript.steps
        and old.changed(outcome=new.outcome, metadata=new.metadata).content_hash() == new.content_hash()
    )


def take_back(session: Session, replaced: dict[str, dict[str, Any]]) -> int:
    """Gives how many of these relabelled traces had not changed since, and are now as before."""
    writer, count = TraceWriter(session, "", []), 0
    for trace_id, past in replaced.items():
        if (trace := writer.stored(trace_id)).content_hash() == past["by"]:
            trace = trace.changed(outcome=past["outcome"], metadata=past["metadata"])
            writer.update(trace_id, trace, trace.content_hash())
            count += 1
    writer.flush()
    return count


def _grew(old: Trace, new: Trace) -> bool:
    """The same run with more steps, or with its outcome or its tokens now known."""
    if old.spans and new.spans and old.spans[0].start and _opening(old) == _opening(new):
        # A session file's last reply may have been half written, or a branch of it abandoned since.
        return _extent(new) > _extent(old)
    before, after = old.transcript.steps, new.transcript.steps
    if after[: len(before)] != before:
        return False
    counted = old.transcript.usage.input_tokens is None and new.transcript.usage.input_tokens is not None
    return len(after) > len(before) or counted or (old.outcome is None and new.outcome is not None)


def _opening(trace: Trace) -> tuple[Any, ...]:
    return trace.started_at, trace.spans[0].start, [step.text for step in trace.transcript.steps[:1]]


def _extent(trace: Trace) -> tuple[float, ...]:
    transcript = trace.transcript
    usage = transcript.usage
    return usage.seconds or 0, len(transcript.steps), len(transcript.calls), usage.output_tokens or 0


def _filters(label: str | None, since: datetime | None) -> list[Any]:
    return [
        *([TraceRow.label == label] if label is not None else []),
        *([TraceRow.started_at >= since] if since else []),
    ]


def rows(store: Store, label: str | None = None) -> list[TraceRow]:
    return store.all(select(TraceRow).where(*_filters(label, None)).order_by(col(TraceRow.number)))


def page(store: Store, label: str | None, session_id: str | None, limit: int, offset: int) -> list[TraceRow]:
    """The newest first."""
    chosen = _filters(label, None) + ([TraceRow.session_id == session_id] if session_id else [])
    query = select(TraceRow).where(*chosen).order_by(col(TraceRow.number).desc())
    return store.all(query.limit(limit).offset(offset))


def count(store: Store) -> int:
    return store.one(select(func.count()).select_from(TraceRow))


def labels(store: Store) -> list[str]:
    return store.all(select(TraceRow.label).distinct().order_by(TraceRow.label))


def stamp(store: Store) -> str:
    """Changes whenever a trace is added, grows, is relabelled or goes."""
    outcomes = func.sum((col(TraceRow.outcome) + 1) * TraceRow.number)
    return str(
        *store.all(select(func.count(), func.max(TraceRow.number), func.sum(TraceRow.steps), outcomes))
    )


def ids(store: Store, label: str | None = None, since: datetime | None = None, after: int = 0) -> list[str]:
    """In order of arrival, `after` the trace of that number.

    Reruns are left out, unless `label` names one: a case may have had faults put in on purpose.
    """
    chosen = [*_filters(label, since), col(TraceRow.number) > after, *([] if label else [NOT_RERUN])]
    return store.all(select(TraceRow.trace_id).where(*chosen).order_by(col(TraceRow.number)))


def reruns(store: Store) -> list[str]:
    return store.all(select(TraceRow.trace_id).where(~NOT_RERUN))


def stream(store: Store, trace_ids: Iterable[str] | None = None) -> Iterator[Trace]:
    """Those of these traces that exist (all, by default), a page at a time, with no transaction left open."""
    wanted = ids(store) if trace_ids is None else dict.fromkeys(trace_ids)
    for some in pages(wanted, PAGE):
        found = bodies(store, some)
        yield from (parsed(trace_id, found.pop(trace_id)) for trace_id in some if trace_id in found)


def bodies(store: Store, trace_ids: Iterable[str]) -> dict[str, str]:
    """The JSON of those that exist."""
    return dict(store.among(select(TraceBody.trace_id, TraceBody.body), TraceBody.trace_id, trace_ids))


def parsed(trace_id: str, body: str) -> Trace:
    trace = Trace.model_validate_json(body)
    trace.trace_id = trace_id
    return trace


def by_id(store: Store, trace_ids: Iterable[str]) -> dict[str, Trace]:
    return {trace.trace_id: trace for trace in stream(store, trace_ids)}


def namesakes(store: Store, source_ids: Collection[str], label: str) -> dict[str, list[str]]:
    """The traces under this label that came with each id, the oldest first."""
    found = defaultdict[str, list[str]](list)
    query = select(TraceRow.source_id, TraceRow.trace_id).order_by(col(TraceRow.number))
    for name, trace_id in store.among(
        query.where(TraceRow.label == label), TraceRow.source_id, set(source_ids)
    ):
        found[name].append(trace_id)
    return dict(found)


def lengths(store: Store, trace_ids: Collection[str]) -> dict[str, int]:
    """How many steps each has, if it is stored."""
    return dict(store.among(select(TraceRow.trace_id, TraceRow.steps), TraceRow.trace_id, trace_ids))


def get(store: Store, trace_id: str) -> Trace:
    if trace := next(stream(store, [trace_id]), None):
        return trace
    raise InputError(f"no trace has the id {trace_id!r}; `regrade traces` lists them")
