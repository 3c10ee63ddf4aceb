"""The workspace's database: SQLModel tables, Alembic migrations, and the queries on them."""

from loop.store.engine import Store

__all__ = ["Store"]
