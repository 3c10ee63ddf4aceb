"""Each trace's first question."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("trace", sa.Column("question", sa.String(), nullable=True))
