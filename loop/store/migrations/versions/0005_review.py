"""The search index, the runs marked good, and review time."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "trace_digest",
        sa.Column(
            "number", sa.Integer(), sa.ForeignKey("trace.number", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("content_hash", sa.String(), nullable=False),
        sa.Column("shape", sa.String(), nullable=False, index=True),
        sa.Column("cost", sa.Float(), nullable=True),
    )
    op.create_table(
        "good_run",
        sa.Column(
            "trace_id", sa.String(), sa.ForeignKey("trace.trace_id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("who", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_table(
        "review_time",
        sa.Column("who", sa.String(), primary_key=True),
        sa.Column("day", sa.Date(), primary_key=True),
        sa.Column("seconds", sa.Float(), nullable=False),
    )
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            "CREATE VIRTUAL TABLE trace_text USING fts5(words, tokenize='unicode61 remove_diacritics 2')"
        )
