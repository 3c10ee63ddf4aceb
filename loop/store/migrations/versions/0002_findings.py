"""Findings, control samples, and themes that were fixed."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "finding",
        sa.Column("finding_id", sa.String(), primary_key=True),
        sa.Column(
            "trace_id", sa.String(), sa.ForeignKey("trace.trace_id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("step", sa.Integer()),
        *(
            sa.Column(name, sa.String(), nullable=False)
            for name in ("type", "blame", "evidence", "tool", "cause", "wording", "status", "likeness")
        ),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("kind", sa.String()),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("arrival", sa.Integer(), nullable=False),
    )
    op.create_index("ix_finding_trace_id", "finding", ["trace_id"])
    op.create_index("ix_finding_likeness", "finding", ["likeness"])
    op.create_index("ix_finding_trend", "finding", ["kind", "day", "arrival"])
    op.create_index("ix_finding_latest", "finding", ["kind", "arrival"])
    op.create_table(
        "finding_kind",
        sa.Column("kind", sa.String(), primary_key=True),
        sa.Column("theme_id", sa.String(), sa.ForeignKey("theme.theme_id"), nullable=False),
        sa.Column("placed_by", sa.String(), nullable=False),
        sa.Column("eval_id", sa.String()),
    )
    op.create_table(
        "control_sample",
        sa.Column("finding_id", sa.String(), primary_key=True),
        sa.Column("step", sa.Integer()),
        *(
            sa.Column(name, sa.String(), nullable=False)
            for name in ("likeness", "trace_id", "type", "evidence", "status", "blame", "reason", "who")
        ),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
    )
    op.create_index("ix_control_sample_likeness", "control_sample", ["likeness"])
    op.add_column("theme", sa.Column("fixed_at", sa.DateTime(timezone=True)))
    op.add_column("theme", sa.Column("fixed_after", sa.Integer()))
    op.add_column("theme", sa.Column("returned_in", sa.String()))
