"""Every row of every table as plain JSON, out of one store and into another, whatever the tables and the database."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from importlib import import_module
from itertools import groupby
from pkgutil import iter_modules
from typing import Any

from sqlalchemy import Column, Connection, Date, DateTime, Table, UniqueConstraint, func, insert, select
from sqlalchemy.exc import StatementError
from sqlmodel import SQLModel

from judges.digests import digest
from loop.store import tables
from loop.store.arrivals import NUMBERS, Arrivals
from loop.store.engine import Store

Row = dict[str, Any]
_BATCH_BYTES = 5_000_000
_TABLES = SQLModel.metadata.tables
_NOTE, _TRACE = _TABLES["feedback"].c.feedback_id, _TABLES["trace"].c.trace_id
_PARTS = {"point": _NOTE, "imported_note": _NOTE, "imported_trace": _TRACE}
"""Rows that would be untrue of the store's own note or trace of that id."""


def all_tables() -> dict[str, Table]:
    """Each after those that it refers to. One that is keyed by another's counter is an index, and is rebuilt."""
    for module in iter_modules(tables.__path__):
        import_module(f"{tables.__name__}.{module.name}")
    return {
        table.name: table
        for table in SQLModel.metadata.sorted_tables
        if not any(key.column is key.column.table.autoincrement_column for key in table.foreign_keys)
    }


def every_row(store: Store) -> Iterator[tuple[str, Row]]:
    """With its table's name. One transaction reads them all, so they agree with each other."""
    with store.reading() as session:
        for name, table in all_tables().items():
            yield from ((name, row) for row in rows_of(session.connection(), table))


def rows_of(connection: Connection, table: Table) -> Iterator[Row]:
    for row in connection.execute(select(table).order_by(*table.primary_key).execution_options(yield_per=20)):
        yield {name: v.isoformat() if isinstance(v, date) else v for name, v in row._mapping.items()}


def _typed(column: Column[Any], value: Any) -> Any:
    kind = getattr(column.type, "impl", column.type)
    if value is not None and isinstance(kind, DateTime | Date):
        return (datetime if isinstance(kind, DateTime) else date).fromisoformat(value)
    return value


def load(
    store: Store, rows: Iterable[tuple[str, Row]], before_commit: Callable[[], None]
) -> dict[str, Counter[str]]:
    """All of them or none, in the order of `every_row`. Raises `ValueError` or `TypeError` for one that does not fit.

    Gives how many of each table were `added`, `unchanged`, and `kept` in the other state that the store has them in.
    """
    known, counts = all_tables(), defaultdict[str, Counter[str]](Counter)
    try:
        with store.writing() as session:
            connection, arrivals = session.connection(), Arrivals(session)
            own = {part: set(connection.scalars(select(key))) for part, key in _PARTS.items()}
            for name, group in groupby(rows, lambda pair: pair[0]):
                table, key, taken = known[name], _PARTS.get(name, _TRACE).key, own.get(name, ())
                given = (arrivals.seen(name, row) for _, row in group if row.get(key) not in taken)
                for batch in _lacking(connection, table, given, counts[name]):
                    connection.execute(insert(table), batch)
                counter = table.autoincrement_column
                if counter is not None and counts[name]["added"] and connection.dialect.name == "postgresql":
                    sequence = func.pg_get_serial_sequence(f'"{name}"', counter.name)
                    connection.execute(select(func.setval(sequence, func.max(counter))))
            arrivals.renumber()
            before_commit()
    except StatementError as error:
        raise TypeError(error.orig) from None
    return counts


def _lacking(
    connection: Connection, table: Table, rows: Iterable[Row], counts: Counter[str]
) -> Iterator[list[Row]]:
    counter = getattr(table.autoincrement_column, "name", None)
    unique = [list(rule.columns) for rule in table.constraints if isinstance(rule, UniqueConstraint)]
    # A counter says only when a row arrived, so such a row is known by its unique columns, or else by all.
    keys = [column.name for column in (next(iter(unique), []) if counter else table.primary_key)]

    def marks(row: Row) -> tuple[str, str]:
        # An older export lacks the columns that came later, which are empty in its rows.
        content = digest({k: v for k, v in row.items() if k not in (counter, *NUMBERS) and v is not None})
        return digest([row.get(name) for name in keys]) if keys else content, content

    known, batch, size = dict(map(marks, rows_of(connection, table))), [], 0
    for row in rows:
        if unknown := row.keys() - table.columns.keys():
            raise ValueError(f"the table `{table.name}` has no column `{min(unknown)}`; upgrade Regrade")
        key, content = marks(row) if known else ("", "")
        if key in known:
            if known[key] != content and table.name == "trace_body":
                raise ValueError(
                    f"this workspace has another trace called {row['trace_id']}; import into an empty one"
                )
            counts["unchanged" if known[key] == content else "kept"] += 1
            continue
        batch.append({k: _typed(table.columns[k], v) for k, v in row.items() if not known or k != counter})
        counts["added"] += 1
        size += 2000 + sum(len(value) for value in row.values() if isinstance(value, str))
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
