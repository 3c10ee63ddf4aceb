"""A resumed or forked session replays another file's model calls. Each counts in the first trace that has it."""

from collections.abc import Sequence

from sqlmodel import select

from loop.store import search, traces
from loop.store.engine import Store, among, insert_all
from loop.store.tables.traces import ModelReply, TraceRow
from loop.traces.formats.fields import total
from loop.traces.model import Trace


def save(
    store: Store, batch: Sequence[Trace], label: str, met: traces.Met
) -> list[tuple[Trace, traces.Change, str]]:
    """As `traces.save`, with what other traces already count turned into history."""
    with store.writing() as session:
        ids = {span.reply_id for trace in batch for span in trace.spans if span.reply_id}
        query = select(ModelReply.reply_id, TraceRow.source_id).join(TraceRow)
        owners = dict(among(session, query.where(ModelReply.label == label), ModelReply.reply_id, ids))
        claims, own_parts = [], []
        for trace in batch:
            new = {span.reply_id for span in trace.spans if span.reply_id and span.reply_id not in owners}
            owners |= dict.fromkeys(new, trace.trace_id)
            claims.append(new)
            replayed = {s.span_id for s in trace.spans if s.reply_id and owners[s.reply_id] != trace.trace_id}
            own_parts.append(_without(trace, replayed) if replayed else trace)
        saved = traces.save(session, own_parts, label, met)
        search.forget(store, session, [name for t, how, name in saved if how == "updated" and t.secret_forms])
        rows = [
            {"label": label, "reply_id": reply_id, "trace_id": trace_id}
            for (_, _, trace_id), new in zip(saved, claims, strict=True)
            for reply_id in sorted(new)
        ]
        insert_all(session, ModelReply, rows)
        return saved


def _without(trace: Trace, replayed: set[str]) -> Trace:
    old = [span for span in trace.spans if span.span_id in replayed or span.parent_id in replayed]
    spans = [
        span.changed(input_tokens=None, output_tokens=None) if span.span_id in replayed else span
        for span in trace.spans
    ]
    calls = [span for span in spans if span.kind == "model" and span.span_id not in replayed]
    usage = trace.transcript.usage.changed(
        model_calls=len(calls),
        input_tokens=total(span.input_tokens for span in calls),
        output_tokens=total(span.output_tokens for span in calls),
        cost=None,
    )
    own_from = min((span.step for span in calls if span.step), default=len(trace.transcript.steps) + 1)
    scored_from = min(own_from, 1 + max(span.step or 0 for span in old))
    transcript = trace.transcript.changed(usage=usage, scored_from=scored_from)
    return trace.changed(spans=spans, transcript=transcript)
