"""An eval, as its YAML file holds it."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from judges.digests import digest
from judges.errors import InputError, explain
from judges.meaning.questions import Question
from judges.rule import Rule
from judges.transcript import Data, Step, Transcript
from judges.yaml_files import OneLine, to_yaml
from loop.suite.cases import Case

if TYPE_CHECKING:
    from judges.llm.judge import Lesson

FORMAT = 1
NEWEST_FORMAT = 2
"""It adds `beside`. A file without that is still written in the first."""
PROSE = ("title", "expected_behavior", "rubric")
"""The fields that hold free text."""
BAR = 0.9
LABELS_OF_EACH_KIND = 10

Slug = Annotated[str, Field(pattern=r"^\w[\w.-]{0,119}$")]
_ORDER = (
    *("format", "eval_id", "title", "scoring_method", "expected_behavior", "source_trace_id", "applies_when"),
    *("deterministic_assertions", "rubric", "settled", "judge", "approval", "sources", "examples", "cases"),
    "beside",
)


class Example(Transcript):
    """A short transcript with a known verdict. A bare string is a final answer."""

    lesson: str | None = None
    """Why the verdict is right. An example with a lesson is shown to the judge."""

    @model_validator(mode="before")
    @classmethod
    def _from_answer(cls, data: Any) -> Any:
        if isinstance(data, str | int | float):
            return {"steps": [Step(role="assistant", text=str(data))]}
        return {"steps": data} if isinstance(data, list) else data


class Examples(Data):
    model_config = ConfigDict(populate_by_name=True)

    passing: list[Example] = Field([], alias="pass")
    failing: list[Example] = Field([], alias="fail")

    def stated(self) -> list[tuple[Literal["pass", "fail"], Example]]:
        return [*(("pass", run) for run in self.passing), *(("fail", run) for run in self.failing)]


class Source(Data):
    """A note that the eval claims to explain."""

    feedback_id: str
    point: int | None = None
    """Which of the note's points, from 1. Without it, all of them."""
    trace_id: str
    step: int | None = None


class Rate(Data):
    right: int
    of: int
    interval: tuple[float, float]

    @property
    def meets_bar(self) -> bool:
        return self.of >= LABELS_OF_EACH_KIND and self.right / self.of >= BAR

    def __str__(self) -> str:
        return f"{self.right}/{self.of} ({self.interval[0]:.0%} to {self.interval[1]:.0%})"


class Rates(Data):
    """How a judge did against people's labels. A positive is a failure."""

    model: str
    prompt: str
    """The hash of the prompt that was measured."""
    true_positive: Rate
    true_negative: Rate

    @property
    def meets_bar(self) -> bool:
        return self.true_positive.meets_bar and self.true_negative.meets_bar


class Trust(Data):
    gates: bool = False
    """The approver's word that this judge's failures count, whatever its rates."""
    rates: Rates | None = None


class Approval(Data):
    by: str
    at: datetime
    reason: str = ""
    content: str
    """The hash of what was approved."""


class EvalSpec(Rule):
    format: int = FORMAT
    eval_id: Slug
    title: str = ""
    expected_behavior: str = ""
    source_trace_id: str | None = None
    judge: Trust = Trust()
    approval: Approval | None = None
    sources: list[Source] = []
    examples: Examples = Examples()
    cases: list[Case] = []

    @field_validator("format")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version not in (FORMAT, NEWEST_FORMAT):
            raise ValueError(
                f"this Regrade reads formats up to {NEWEST_FORMAT}, not {version}; upgrade Regrade"
            )
        return FORMAT  # how an eval is laid out in files is no part of what was approved

    @field_validator("cases", mode="before")
    @classmethod
    def _have_ids(cls, cases: Any) -> Any:
        if not isinstance(cases, list):
            return cases
        return [
            {"case_id": f"case-{n}", **case} if isinstance(case, dict) else case
            for n, case in enumerate(cases, 1)
        ]

    @field_validator("cases")
    @classmethod
    def _are_distinct(cls, cases: list[Case]) -> list[Case]:
        if repeated := [name for name, count in Counter(case.case_id for case in cases).items() if count > 1]:
            raise ValueError(f"two cases have the case_id {repeated[0]!r}")
        return cases

    def shown(self) -> "EvalSpec":
        """Less the held-back cases."""
        return self.changed(cases=[case for case in self.cases if not case.held_back])

    @property
    def name(self) -> str:
        return self.title or self.eval_id

    @property
    def feedback_ids(self) -> list[str]:
        return list(dict.fromkeys(source.feedback_id for source in self.sources))

    def lessons(self) -> Sequence["Lesson"]:
        return [(run, verdict, run.lesson) for verdict, run in self.examples.stated() if run.lesson]

    def how_to_settle(self, question: Question) -> str:
        return f"Settle it with `regrade evals settle {self.eval_id} {question.id} yes`, or `no`"

    def content_hash(self) -> str:
        """Of all that decides a verdict or says what it means."""
        fields = self.shown().plain()
        return digest({key: fields[key] for key in fields if key not in ("approval", "sources", "judge")}, 16)

    def prompt_hash(self) -> str:
        """Of all that the judge is told beside the run, Regrade's own instructions included."""
        from judges.llm.judge import judge_prompt

        return digest(judge_prompt(self.rubric or "", Transcript(steps=[]), self.lessons()).messages, 16)

    @property
    def changed_since_approval(self) -> bool:
        return self.approval is not None and self.approval.content != self.content_hash()

    def rates_for(self, model: str | None) -> Rates | None:
        """The measured rates, unless they have lapsed with a change of prompt or model."""
        rates = self.judge.rates
        return rates if rates and (rates.model, rates.prompt) == (model, self.prompt_hash()) else None

    def judge_gates(self, model: str | None) -> bool:
        rates = self.rates_for(model)
        return self.judge.gates or bool(rates and rates.meets_bar)

    def to_yaml(self, beside: dict[str, int] | None = None, without: Collection[str] = ()) -> str:
        """All but the held-back cases, or the eval's own file if some of it lies `beside`."""
        written = {"format": FORMAT, "rubric": None, "deterministic_assertions": [], **self.shown().plain()}
        written |= {"format": NEWEST_FORMAT, "beside": OneLine(beside)} if beside else {}
        written |= {"sources": list(map(OneLine, written["sources"]))} if self.sources else {}
        return to_yaml({key: written[key] for key in _ORDER if key in written and key not in without})


def parse_spec(data: Any, place: str, folder: Path | None = None) -> EvalSpec:
    """`folder` is where the paths in its checks start."""
    if not isinstance(data, dict):
        raise InputError(
            f"{place}: an eval is a mapping with `eval_id`, and `deterministic_assertions` or `rubric`"
        )
    try:
        return EvalSpec.model_validate(data, context={"folder": folder} if folder else None)
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}") from None
