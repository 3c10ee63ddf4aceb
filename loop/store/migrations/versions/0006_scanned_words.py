"""The words that a search scans on a database with no full-text index."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("trace_digest", sa.Column("words", sa.String(), nullable=True))
    if op.get_bind().dialect.name != "sqlite":
        op.execute("DELETE FROM trace_digest")  # so that the next indexing fills the column
