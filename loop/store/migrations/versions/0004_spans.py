"""Sessions, settling, and the spans that traces are assembled from."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("trace", sa.Column("session_id", sa.String()))
    op.add_column("trace", sa.Column("active_at", sa.DateTime(timezone=True)))
    op.add_column("trace", sa.Column("unscored_since", sa.DateTime(timezone=True)))
    for column in ("session_id", "active_at", "unscored_since"):
        op.create_index(f"ix_trace_{column}", "trace", [column])
    op.create_table(
        "span_batch",
        sa.Column(
            "trace_id", sa.String(), sa.ForeignKey("trace.trace_id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("pieces", sa.String(), nullable=False),
    )
    op.create_index("ix_span_batch_position", "span_batch", ["position"])
    op.create_table(
        "model_reply",
        sa.Column("label", sa.String(), primary_key=True),
        sa.Column("reply_id", sa.String(), primary_key=True),
        sa.Column(
            "trace_id", sa.String(), sa.ForeignKey("trace.trace_id", ondelete="CASCADE"), nullable=False
        ),
    )
    op.create_index("ix_model_reply_trace_id", "model_reply", ["trace_id"])
