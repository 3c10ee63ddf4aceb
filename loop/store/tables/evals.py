"""Evals, and what people have said of them."""

from datetime import datetime
from typing import Any, Final, Literal

from sqlalchemy import JSON
from sqlmodel import AutoString, Field, SQLModel

from loop.common.clock import now
from loop.store.tables.feedback import point_key

Status = Literal["draft", "approved", "rejected"]
LabelVerdict = Literal["pass", "fail"]
BY_CODE: Final = "code"
BY_FINDINGS: Final = "findings"
BY_PERSON: Final = "person"
PROPOSED: Final = "proposed"
"""The one action in an eval's history that is a model's, and decides nothing."""


class EvalRow(SQLModel, table=True):
    """`spec` and `proof` are stored JSON. `proof.catalog.Entry` gives them as an `EvalSpec` and a `Proof`."""

    __tablename__ = "eval"

    eval_id: str = Field(primary_key=True)
    status: Status = Field(default="draft", sa_type=AutoString)
    spec: dict[str, Any] = Field(sa_type=JSON)
    proof: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    mistake: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    """The assertions as first drafted. Mutants come from these, so an edit that weakens the eval shows."""
    runners_up: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    drafted_by: str = BY_CODE
    """One of the `BY_` names, or a model's."""
    touched: bool = False
    """A person has edited, labelled or decided it, so no analysis replaces it."""
    path: str | None = None
    """Its file, relative to the workspace, and that file's hash when last seen."""
    file_hash: str | None = None
    filed: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """While a correction waits, the file's eval that it was made from."""
    comments: list[Any] | None = Field(default=None, sa_type=JSON)
    """Those typed into a correction's YAML, until approval writes them to the file."""
    version: int = 1
    created_at: datetime = Field(default_factory=now)

    def is_as(self, seen: "EvalRow") -> bool:
        """A version is not enough: edits by hand share one, and a draft that is dropped and made again starts over."""
        return (self.version, self.file_hash, self.spec) == (seen.version, seen.file_hash, seen.spec)

    def is_another_reading(self, checks: list[dict[str, Any]]) -> bool:
        """A runner-up of another kind names another mistake. It is no weaker form of the first draft."""
        kinds = {check["type"] for check in self.mistake}
        return len(checks) == 1 and checks[0] in self.runners_up and checks[0]["type"] not in kinds

    # Parsing a spec means parsing its cases, so what is asked of every row is read directly.

    @property
    def name(self) -> str:
        return str(self.spec.get("title") or self.eval_id)

    @property
    def scoring_method(self) -> str:
        return str(self.spec["scoring_method"])

    @property
    def checks(self) -> list[dict[str, Any]]:
        return list(self.spec.get("deterministic_assertions", ()))

    @property
    def feedback_ids(self) -> list[str]:
        return list(dict.fromkeys(source["feedback_id"] for source in self.spec.get("sources", ())))

    @property
    def point_keys(self) -> list[str]:
        return [point_key(s["feedback_id"], s.get("point")) for s in self.spec.get("sources", ())]

    @property
    def is_spare(self) -> bool:
        """Only findings stand behind it, so it goes when they do, or when a better eval catches them."""
        untouched = self.status == "draft" and not self.touched
        return untouched and self.drafted_by == BY_FINDINGS and not self.feedback_ids


class Decision(SQLModel, table=True):
    __tablename__ = "decision"

    number: int | None = Field(default=None, primary_key=True)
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
    verdict: LabelVerdict = Field(sa_type=AutoString)
    reason: str = ""
    who: str
    at: datetime = Field(default_factory=now)
    spent: bool = False
    """The judge has been taught from the batch that held this label, so it no longer measures the judge."""
