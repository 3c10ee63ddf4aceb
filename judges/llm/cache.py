"""Work that need not be done again, such as verified replies, in one SQLite file that can be deleted at any time."""

import json
import sqlite3
import threading
import weakref
from contextlib import suppress
from functools import cached_property
from pathlib import Path


class ReplyCache:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, it lasts as long as the process."""
        self._path = path
        self._lock = threading.Lock()

    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self._path or ":memory:", timeout=30, isolation_level=None, check_same_thread=False
        )
        weakref.finalize(self, db.close)
        db.execute("PRAGMA journal_mode=WAL")
        db.execute("PRAGMA synchronous=NORMAL")
        db.execute("CREATE TABLE IF NOT EXISTS reply (key TEXT PRIMARY KEY, text TEXT NOT NULL)")
        return db

    def get(self, key: str) -> str | None:
        return self._run("SELECT text FROM reply WHERE key = ?", key)

    def put(self, texts: dict[str, str]) -> None:
        self._run("INSERT OR REPLACE INTO reply SELECT key, value FROM json_each(?)", json.dumps(texts))

    def __reduce__(self) -> tuple[type, tuple[Path | None]]:
        return ReplyCache, (self._path,)  # another process opens the file for itself

    def _run(self, statement: str, value: str) -> str | None:
        # A file that is damaged, full or locked only means that the work is done again.
        with self._lock, suppress(sqlite3.DatabaseError):
            return next((str(row[0]) for row in self._db.execute(statement, [value]).fetchall()), None)
        return None
