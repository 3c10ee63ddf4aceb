"""Replies that have been paid for and verified, in one SQLite file that can be deleted at any time."""

import sqlite3
import threading
import weakref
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
        with self._lock:
            row = self._db.execute("SELECT text FROM reply WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put(self, key: str, text: str) -> None:
        with self._lock:
            self._db.execute("INSERT OR REPLACE INTO reply VALUES (?, ?)", (key, text))
