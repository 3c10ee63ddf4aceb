"""What proofs need to know of the stored traces, without reading their bodies."""

from sqlmodel import col, func, select

from loop.store.engine import Store
from loop.store.tables import TraceRow
from loop.store.tables.traces import NOT_RERUN


def content_hashes(store: Store) -> dict[str, str]:
    """By trace id in order of arrival, reruns aside."""
    query = select(TraceRow.trace_id, TraceRow.content_hash).where(NOT_RERUN).order_by(col(TraceRow.number))
    return dict(store.all(query))


def draw(store: Store, size: int) -> tuple[list[str], int]:
    """Up to `size` trace ids, reruns aside, and the number that they were drawn from."""
    # By hash, since every Nth trace of a log with repeated trials can be the same few tasks.
    drawn = select(TraceRow.number, TraceRow.trace_id).where(NOT_RERUN).order_by(TraceRow.content_hash)
    return [trace_id for _, trace_id in sorted(store.all(drawn.limit(size)))], count(store)


def count(store: Store) -> int:
    return store.one(select(func.count()).select_from(TraceRow).where(NOT_RERUN))
