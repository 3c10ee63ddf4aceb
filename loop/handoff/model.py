"""What a handoff says, as data. `Summary` is its last block, and the source of the published schema."""

from typing import Literal

from pydantic import BaseModel, Field

from judges.checks.base import Category, Level

Cause = Literal["not_followed", "prompt_unknown", "tool", "environment", "tracing", "undecided"]


class Quote(BaseModel):
    step: int
    speaker: str
    text: str


class Counts(BaseModel):
    runs: int = Field(
        0,
        description="Stored runs, reruns aside, with a note, a finding, a label or a failed approved eval of it.",
    )
    at_least: bool = Field(False, description="More runs may be affected than were counted.")
    tried_on: int | None = Field(None, description="The stored runs that its evals have scored, if not all.")
    set_aside: bool = Field(
        False, description="Its theme is fixed or dismissed, so stored runs are not counted."
    )
    human_notes: int = 0
    model_notes: int = 0
    findings: int = 0
    failing_cases: int = Field(0, description="In each case's own latest rerun.")


class Score(BaseModel):
    """The rank is by frequency x severity x trend x cost."""

    frequency: int
    severity: float
    trend: float
    cost: float

    @property
    def value(self) -> float:
        return round(self.frequency * self.severity * self.trend * self.cost, 2)


class Priority(BaseModel):
    rank: int = 0
    theme_id: str | None
    title: str
    category: Category
    cause: Cause
    change: str
    score: Score
    counts: Counts
    confidence: Level
    effort: Level
    locations: list[str] = Field([], description="`path:line` in the agent's repository.")
    eval_ids: list[str] = Field([], description="The approved evals that must pass.")
    reproduce: str | None = None
    verify: str | None = None


class Summary(BaseModel):
    format: Literal[1] = 1
    traces: int
    top_priorities: list[Priority]
    left_out: int = Field(description="Themes that did not fit the size budget.")


class Example(BaseModel):
    """One run, with who says what of it."""

    trace_id: str
    remarks: list[tuple[str, str]]
    quotes: list[Quote]


class Item(BaseModel):
    """One recommendation, with all that the report says of it."""

    priority: Priority
    diagnosis: str
    prompt_line: str | None
    plan: list[tuple[str, str]]
    """Headings, each with its Markdown."""
    examples: list[Example]
    contrast: Example | None
