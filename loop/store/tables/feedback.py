"""Notes, their points, and the themes that those are in."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, String
from sqlmodel import Field, SQLModel

from loop.common.clock import now
from loop.traces.blame import Blame

EXAMPLE = "For example: "
"""Code describes a theme with this and one of its notes."""


class Theme(SQLModel, table=True):
    __tablename__ = "theme"

    theme_id: str = Field(primary_key=True)
    title: str
    description: str
    blame: Blame = Field("agent", sa_type=String)
    named_by: str = "code"
    """`code`, `model` or `person`. A later analysis never overrules a higher one."""
    dismissed: bool = False
    merged_into: str | None = None
    fixed_at: datetime | None = None
    fixed_after: int | None = None
    """The number of the last trace that had arrived when it was marked fixed."""
    returned_in: str | None = None
    """The first trace since then that failed one of its evals."""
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
    theme_id: str | None = Field(default=None, foreign_key="theme.theme_id", index=True)
    """That of its first point, as is `placed_by`."""
    placed_by: str = "code"
    no_eval_reason: str | None = None
    """Set if none of its points can have an eval."""
    created_at: datetime = Field(default_factory=now)


def point_key(feedback_id: str, number: int | None) -> str:
    return f"{feedback_id}#{number}" if number else feedback_id


class Point(SQLModel, table=True):
    """One complaint in a note."""

    __tablename__ = "point"

    feedback_id: str = Field(primary_key=True, foreign_key="feedback.feedback_id", ondelete="CASCADE")
    number: int = Field(default=0, primary_key=True)
    """Its place in the note, from 1. With 0 it is the whole note, and has no `text`."""
    text: str | None = None
    has_details: bool = True
    """Whether it is the one that the note's other fields, such as `expected_behavior`, are about."""
    blame: Blame | None = Field(default=None, sa_type=String)
    """None leaves it to the note's columns and wording."""
    overruled: bool = False
    """A person gave the `blame`."""
    theme_id: str | None = Field(default=None, foreign_key="theme.theme_id", index=True)
    placed_by: str = "code"
    """Who put it in its theme: `code`, `model` or `person`."""

    @property
    def key(self) -> str:
        return point_key(self.feedback_id, self.number)
