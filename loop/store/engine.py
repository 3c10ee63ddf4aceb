"""Opening the database, bringing it up to date, and transactions on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session

from judges.errors import InputError

MIGRATIONS = Path(__file__).parent / "migrations"


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": 60}, hide_parameters=True
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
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

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise InputError(f"{self.path}: the store cannot be used: {error.orig}") from None

    def _migrate(self) -> None:
        # Revisions are numbered files, so the usual case needs no import of Alembic.
        known = sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))
        with self.reading() as session:
            connection = session.connection()
            versioned = inspect(connection).has_table("alembic_version")
            current = (
                connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
            )
        if current == known[-1]:
            return
        if current and current not in known:
            raise InputError(f"{self.path}: written by a newer Regrade (revision {current}); upgrade Regrade")
        from alembic import command
        from alembic.config import Config

        with self.writing() as session:
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _configure(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # `_begin` starts transactions, DDL included
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")


def _begin(connection: Connection) -> None:
    # The busy timeout does not cover a read that turns into a write, so a writer takes its lock first.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
