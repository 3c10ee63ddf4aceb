"""Stored runs."""

from datetime import datetime

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel


class TraceRow(SQLModel, table=True):
    __tablename__ = "trace"

    number: int | None = Field(default=None, primary_key=True)
    """The order of arrival."""
    trace_id: str = Field(unique=True)
    source_id: str = Field(index=True)
    """The id that it came with. `trace_id` differs if that was taken."""
    label: str = Field(index=True)
    content_hash: str
    outcome: float | None = None
    started_at: datetime = Field(index=True)
    """The time of import, where the source gives none."""
    steps: int
    model_calls: int
    tool_calls_requested: int
    tool_calls_with_result: int
    failed_tool_calls: int
    input_tokens: int | None = Field(default=None, sa_type=BigInteger)
    output_tokens: int | None = Field(default=None, sa_type=BigInteger)
    read_by_model: bool = False


class TraceBody(SQLModel, table=True):
    """Apart from `trace`, so that listing and counting never page through conversations."""

    __tablename__ = "trace_body"

    trace_id: str = Field(primary_key=True, foreign_key="trace.trace_id", ondelete="CASCADE")
    body: str
