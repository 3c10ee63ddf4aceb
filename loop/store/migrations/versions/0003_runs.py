"""Runs and their trials."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "run",
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("run_id", sa.String(), nullable=False, unique=True),
        sa.Column("name", sa.String()),
        sa.Column("suite", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("conditions", sa.JSON(), nullable=False),
        sa.Column("plan", sa.String(), nullable=False),
        sa.Column("process", sa.Integer(), nullable=False),
        sa.Column("exit_status", sa.Integer()),
        sa.Column("report", sa.JSON(), nullable=False),
    )
    op.create_table(
        "trial",
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("run_id", sa.String(), sa.ForeignKey("run.run_id", ondelete="CASCADE"), nullable=False),
        sa.Column("trial", sa.JSON(), nullable=False),
    )
    op.create_index("ix_trial_run_id", "trial", ["run_id"])
