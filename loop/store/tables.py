"""The tables. A change here needs a new file in `migrations/versions`. Replace a JSON value; edits inside it are not saved."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, BigInteger
from sqlmodel import Field, SQLModel


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class TraceRow(SQLModel, table=True):
    __tablename__ = "trace"

    number: int | None = Field(None, primary_key=True)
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
    input_tokens: int | None = Field(None, sa_type=BigInteger)
    output_tokens: int | None = Field(None, sa_type=BigInteger)
    read_by_model: bool = False


class TraceBody(SQLModel, table=True):
    """Apart from `trace`, so that listing and counting never page through conversations."""

    __tablename__ = "trace_body"

    trace_id: str = Field(primary_key=True, foreign_key="trace.trace_id", ondelete="CASCADE")
    body: str


class Theme(SQLModel, table=True):
    __tablename__ = "theme"

    theme_id: str = Field(primary_key=True)
    title: str
    description: str
    blame: str = "agent"
    """`agent`, `user` or `test_rig`."""
    named_by: str = "code"
    """`code`, `model` or `person`. A later analysis never overrules a higher one."""
    dismissed: bool = False
    merged_into: str | None = None
    created_at: datetime = Field(default_factory=now)


class Feedback(SQLModel, table=True):
    __tablename__ = "feedback"

    feedback_id: str = Field(primary_key=True)
    trace_id: str = Field(index=True)
    """No foreign key: a note may arrive before its trace."""
    step: int | None = None
    source_type: str = "human"
    theme: str | None = None
    """The writer's own name for the mistake."""
    summary: str
    required_observations: list[str] = Field(default_factory=list, sa_type=JSON)
    prohibited_claims: list[str] = Field(default_factory=list, sa_type=JSON)
    failure_type: str | None = None
    expected_behavior: str | None = None
    suggested_fix: str | None = None
    severity: str | None = None
    extra: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    origin: str = ""
    """The name of the file or model that it came from."""
    content_hash: str = Field(index=True)
    status: str = "accepted"
    """`accepted`, `dismissed`, or `unverified` while the analyzer's own feedback waits for a person."""
    theme_id: str | None = Field(None, foreign_key="theme.theme_id", index=True)
    placed_by: str = "code"
    """Who put it in its theme: `code`, `model` or `person`."""
    no_eval_reason: str | None = None
    created_at: datetime = Field(default_factory=now)


class EvalRow(SQLModel, table=True):
    __tablename__ = "eval"

    eval_id: str = Field(primary_key=True)
    status: str = "draft"
    """`draft`, `approved` or `rejected`."""
    spec: dict[str, Any] = Field(sa_type=JSON)
    proof: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    mistake: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    """The assertions as first drafted. Mutants come from these, so an edit that weakens the eval shows."""
    runners_up: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    drafted_by: str = "code"
    """`code`, `person`, or the model's name."""
    touched: bool = False
    """A person has edited, labelled or decided it, so no analysis replaces it."""
    path: str | None = None
    """Its file, relative to the workspace, and that file's hash when last seen."""
    file_hash: str | None = None
    version: int = 1
    created_at: datetime = Field(default_factory=now)


class Decision(SQLModel, table=True):
    __tablename__ = "decision"

    number: int | None = Field(None, primary_key=True)
    subject: str = Field(index=True)
    """The id of an eval, a theme or a note."""
    action: str
    who: str
    at: datetime = Field(default_factory=now)
    reason: str = ""
    content: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    """What was decided on, as it stood."""


class Label(SQLModel, table=True):
    """A person's verdict on a trace under an eval. `pass` on a trace that the eval fails is a false alarm."""

    __tablename__ = "label"

    eval_id: str = Field(primary_key=True, foreign_key="eval.eval_id", ondelete="CASCADE")
    trace_id: str = Field(primary_key=True, foreign_key="trace.trace_id", ondelete="CASCADE")
    verdict: str
    reason: str = ""
    who: str
    at: datetime = Field(default_factory=now)
    spent: bool = False
    """The judge has been taught from the batch that held this label, so it no longer measures the judge."""
