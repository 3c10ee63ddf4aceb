"""Opening the database, bringing it up to date, and transactions on it."""

import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, overload

import stamina
from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError
from sqlmodel import Session, col, insert
from sqlmodel.sql.expression import SelectOfScalar

from judges.errors import InputError

MIGRATIONS = Path(__file__).parent / "migrations"
WAIT = 60
"""Seconds that a writer waits for another."""
T = TypeVar("T")


def pages(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """A statement takes only so many parameters."""
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def among(session: Session, query: Any, column: Any, values: Iterable[Any]) -> list[Any]:
    """The query's rows that have one of these values in the column, however many those are."""
    return [row for page in pages(values) for row in session.exec(query.where(col(column).in_(page)))]


def insert_all(session: Session, table: Any, rows: Sequence[dict[str, Any]]) -> None:
    """Three times as fast as through the ORM."""
    if rows:
        session.connection().execute(insert(table), rows)


class Store:
    def __init__(self, place: Path | str) -> None:
        """`place` is an SQLite file, or a PostgreSQL URL."""
        self.engine = _sqlite(place) if isinstance(place, Path) else _postgres(place)
        weakref.finalize(self, self.engine.dispose)  # closing folds SQLite's log into the one file
        url = self.engine.url
        remote = f"PostgreSQL at {url.host or 'localhost'}/{url.database}"
        self.name = str(place) if isinstance(place, Path) else remote
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._explaining_faults(), Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, committed on success. Hold none across a model call."""
        engine = self.engine.execution_options(writes=True)
        with self._explaining_faults(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    @overload
    def all(self, query: SelectOfScalar[T]) -> list[T]: ...
    @overload
    def all(self, query: Executable) -> list[Any]: ...
    def all(self, query: Any) -> list[Any]:
        with self.reading() as session:
            return list(session.exec(query))

    def among(self, query: Any, column: Any, values: Iterable[Any]) -> list[Any]:
        with self.reading() as session:
            return among(session, query, column, values)

    def one(self, query: SelectOfScalar[T]) -> T:
        return self.all(query)[0]

    def check_integrity(self) -> None:
        if self.engine.dialect.name == "sqlite":
            with self.reading() as session:
                if (verdict := session.connection().scalar(text("PRAGMA quick_check(1)"))) != "ok":
                    raise InputError(f"{self.name} is damaged: {verdict}")

    def scrub(self) -> None:
        """Leaves nothing of deleted rows in SQLite's free pages and log. PostgreSQL reclaims its own by vacuuming."""
        if self.engine.dialect.name == "sqlite":
            with closing(sqlite3.connect(self.name, timeout=WAIT, isolation_level=None)) as db:
                db.execute("VACUUM")
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DatabaseError as error:
            cause = str(error.orig).strip().splitlines()[0]
            raise InputError(f"{self.name}: the store cannot be used: {cause}") from None

    def _migrate(self) -> None:
        # Revisions are numbered files, so the usual case needs no import of Alembic.
        known = sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.reading() as session:
            connection = session.connection()
            versioned = inspect(connection).has_table("alembic_version")
            current = versioned and connection.scalar(text("SELECT version_num FROM alembic_version"))
        if current == known[-1]:
            return
        if current and current not in known:
            raise InputError(f"{self.name}: written by a newer Regrade (revision {current}); upgrade Regrade")
        from alembic import command
        from alembic.config import Config

        with self.writing() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _sqlite(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": WAIT}, hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _postgres(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("`database_url` is not like postgresql://user:password@host/database")
    # A pooled connection is tried before use, so a restart of the server costs only the work that was under way.
    url = url.set(drivername="postgresql+psycopg")
    engine = create_engine(
        url, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 10}
    )
    event.listen(engine, "begin", _take_turns)
    return engine


def _take_turns(connection: Connection) -> None:
    """One writer at a time, as in SQLite, so that what a transaction has read still holds when it writes."""
    if connection.get_execution_options().get("writes"):
        connection.exec_driver_sql(
            "SELECT pg_advisory_xact_lock(hashtext('regrade'), hashtext(current_schema()))"
        )


def _configure(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # `_begin` starts transactions, DDL included
    # Switching a new file to WAL does not wait for another process that is doing the same.
    for attempt in stamina.retry_context(
        on=sqlite3.OperationalError, attempts=8, wait_initial=0.02, wait_jitter=0.05
    ):
        with attempt:
            connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # a secret that is found late must not stay in a freed page


def _begin(connection: Connection) -> None:
    # The busy timeout does not cover a read that turns into a write, so a writer takes its lock first.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
