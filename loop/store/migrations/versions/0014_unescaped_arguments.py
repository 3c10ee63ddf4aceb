"""Every trace is indexed again, with its calls' arguments as text. As JSON, a line break spoiled the next word."""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.execute("UPDATE trace_digest SET content_hash = ''")
