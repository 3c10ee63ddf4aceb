"""What each import brought, and from which file."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def _key(name: str, table: str, index: bool = False) -> sa.Column[str]:
    refers = sa.ForeignKey(f"{table}.{name}", ondelete="CASCADE")
    return sa.Column(name, sa.String(), refers, primary_key=True, index=index)


def upgrade() -> None:
    op.create_table(
        "import_batch",
        sa.Column("import_id", sa.String(), primary_key=True),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("paths", sa.JSON(), nullable=False),
        sa.Column("eval_ids", sa.JSON(), nullable=False),
    )
    op.create_table(
        "imported_trace",
        _key("trace_id", "trace"),
        _key("import_id", "import_batch", index=True),
        sa.Column("file", sa.String(), nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "imported_note",
        _key("feedback_id", "feedback"),
        _key("import_id", "import_batch", index=True),
        sa.Column("file", sa.String(), nullable=False),
        sa.Column("given_id", sa.String(), nullable=False, index=True),
        sa.Column("content_hash", sa.String(), nullable=False),
        sa.Column("replaced", sa.JSON(), nullable=False),
    )
