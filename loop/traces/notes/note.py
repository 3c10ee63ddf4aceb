"""One piece of feedback, and the names that people give its fields."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from judges.digests import digest
from judges.values import parse_json, show
from loop.traces.formats.columns import squeezed
from loop.traces.formats.fields import check_ids, figure, identifier

_ALIASES = {
    "feedback_id": "feedbackid noteid commentid insightid id",
    "trace_id": "traceid trace sourcetraceid runid run conversationid 轨迹id 轨迹",
    "step": "step stepnumber stepno 步骤",
    "source_type": "sourcetype",
    "theme": "theme 主题",
    "summary": "summary note notes comment comments feedback text observations 备注 评论 反馈",
    "required_observations": "requiredobservations",
    "prohibited_claims": "prohibitedclaims",
    "failure_type": "failuretype",
    "expected_behavior": "expectedbehavior expectedbehaviour",
    "suggested_fix": "suggestedfix",
    "severity": "severity",
}
NOTHING = ("", "-", "n/a", "na", "none", "null", "nan", "#n/a")
"""What people and data frames leave in a cell that says nothing."""
_BETWEEN_ITEMS = ";；|\n"
_SOURCES = {"human": "human", "humanfeedback": "human", "llm": "llm", "llminsight": "llm"}


class Note(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    feedback_id: str = ""
    trace_id: str = Field(min_length=1)
    step: int | None = Field(None, ge=1, le=10**9)
    source_type: Literal["human", "llm"] = "human"
    theme: str | None = None
    summary: str = Field(min_length=1)
    required_observations: list[str] = []
    prohibited_claims: list[str] = []
    failure_type: str | None = None
    expected_behavior: str | None = None
    suggested_fix: str | None = None
    severity: str | None = None
    extra: dict[str, Any] = {}
    """The other columns, as they came."""
    status: Literal["accepted", "unverified"] = Field("accepted", exclude=True)
    """What it starts as. An unverified note joins no analysis until a person accepts it."""

    @field_validator("summary", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        """The cookbook's model feedback is a list of observations."""
        listed = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return "\n".join(value) if listed else value

    @field_validator("feedback_id", "trace_id", mode="before")
    @classmethod
    def _as_id(cls, value: Any) -> Any:
        return identifier(value)

    @field_validator("step", mode="before")
    @classmethod
    def _as_step(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if value.strip().lower() in NOTHING:
            return None
        written = re.fullmatch(r"(?:step|#|第)?\s*(\d+)(?:[.,]0{1,2})?\s*步?", value.strip(), re.IGNORECASE)
        return int(written[1]) if written else figure(value) or value

    @field_validator("severity")
    @classmethod
    def _in_lower_case(cls, value: str | None) -> str | None:
        return value and value.lower()

    @field_validator("source_type", mode="before")
    @classmethod
    def _as_source(cls, value: Any) -> Any:
        if (source := _SOURCES.get(squeezed(str(value)))) is None:
            raise ValueError(f"{show(value)} is not human, human_feedback, llm or llm_insight")
        return source

    @field_validator("required_observations", "prohibited_claims", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if isinstance(listed := parse_json(value), list):
            return listed
        return [part for part in re.split(f"[{_BETWEEN_ITEMS}]", value) if part.strip()]

    def content_hash(self) -> str:
        return digest(self.model_dump(exclude={"feedback_id"}, exclude_defaults=True))

    def own_id(self) -> str:
        return self.feedback_id or f"note-{self.content_hash()[:10]}"

    def cleaned(self, fields: dict[str, Any]) -> "Note":
        """With these fields, which may have lost a secret. An id that is a hash of the old ones goes with it."""
        note = self.model_copy(update=fields)
        if note != self and re.fullmatch(r"score-[\da-f]{10}", note.feedback_id):
            note.feedback_id = f"score-{digest([note.trace_id, note.summary, note.extra], 10)}"
        elif note != self and re.fullmatch(r"note-[\da-f]{10}|.*~[\da-f]{8}", note.feedback_id):
            note.feedback_id = ""
        return note


def retyped(text: str, stored: object) -> str | list[str]:
    """A field's edited text. An item of a list that holds a separator stays whole, unless it was changed."""
    items = stored if isinstance(stored, list) else []
    if not (whole := "|".join(re.escape(item) for item in items if set(item) & set(_BETWEEN_ITEMS))):
        return text
    found = re.findall(rf"\s*((?:{whole})(?=\s*(?:;|$))|[^{_BETWEEN_ITEMS}]+)", text)
    return [item.strip() for item in found if item.strip()]


def columns_of(names: Iterable[str]) -> dict[str, str]:
    """Each field's column. Where several fit, the first alias wins and the rest are kept as extras."""
    known: dict[str, str] = {}
    for name in names:
        known.setdefault(squeezed(name), name)
    return {
        field: fitting[0]
        for field, aliases in _ALIASES.items()
        if (fitting := [known[alias] for alias in aliases.split() if alias in known])
    }


def is_header(cells: list[str]) -> bool:
    return {"trace_id", "summary"} <= columns_of(cells).keys()


def read_note(record: dict[str, Any]) -> Note:
    """Raises `ValueError` with the cause."""
    record = {key: value for key, value in record.items() if value is not None and str(value).strip()}
    columns = columns_of(record)
    if "trace_id" not in columns:
        raise ValueError("the note names no trace: fill in `trace_id`")
    if "summary" not in columns:
        raise ValueError("the note has no text: fill in `summary`, `note` or `comment`")
    extra = {key: value for key, value in record.items() if key not in columns.values()}
    note = Note(**{field: record[name] for field, name in columns.items()}, extra=extra)
    check_ids(note.feedback_id, note.trace_id)
    return note
