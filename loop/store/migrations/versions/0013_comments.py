"""The comments that were typed into a correction, until approval writes them to the eval's file."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("eval", sa.Column("comments", sa.JSON()))
