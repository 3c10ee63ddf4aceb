"""What an eval asks of any transcript: assertions, a rubric for a judge, or both."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from judges.checks import AnyCheck, Check, Scope
from judges.checks.turns import TurnCheck
from judges.llm.rubrics import written_out
from judges.meaning import questions
from judges.transcript import Data, Profiled, Transcript
from judges.values import show
from judges.verdict import Result, every

if TYPE_CHECKING:
    from judges.llm.gateway import Model
    from judges.llm.judge import Lesson

Method = Literal["deterministic", "judge", "hybrid"]

LOADED = time.time()
"""Source that was written after this may not be the code that scores."""
MOST_READINGS = 20
"""Questions that a model is asked about one run. A run that raises more is for a judge or a person."""


class Settled(Data):
    """A reviewer's answer to what code could not tell. The sentence is known by its hash alone."""

    question: Annotated[str, Field(pattern=questions.ID)]
    answer: bool
    by: str = ""
    reason: str = ""


class Rule(Profiled):
    scoring_method: Method
    applies_when: Scope | None = None
    deterministic_assertions: list[AnyCheck] = []
    rubric: str | None = None
    settled: list[Settled] = []

    @model_validator(mode="before")
    @classmethod
    def _infer_method(cls, data: Any) -> Any:
        """A key left empty in YAML is a key left out, and the method follows from what is there."""
        if not isinstance(data, dict):
            return data
        data = {key: value for key, value in data.items() if value is not None}
        checks, rubric = data.get("deterministic_assertions"), data.get("rubric")
        method = data.get("scoring_method") or (
            "hybrid" if checks and rubric else "judge" if rubric else "deterministic"
        )
        return {**data, "scoring_method": method.strip().lower() if isinstance(method, str) else method}

    @field_validator("rubric")
    @classmethod
    def _in_full(cls, rubric: str | None) -> str | None:
        return rubric and written_out(rubric)

    @model_validator(mode="after")
    def _has_what_it_scores_by(self) -> Self:
        if self.scoring_method != "judge" and not self.deterministic_assertions:
            raise ValueError(f"a {self.scoring_method} eval needs `deterministic_assertions`")
        if self.uses_judge and not (self.rubric or "").strip():
            raise ValueError(f"a {self.scoring_method} eval needs a `rubric`")
        return self

    @property
    def uses_judge(self) -> bool:
        return self.scoring_method != "deterministic"

    def every_check(self) -> list[Check]:
        """The assertions, and the checks that they are made of."""
        return [part for check in self.deterministic_assertions for part in check.walk()]

    def sentences(self) -> list[str]:
        said = [f"It applies when {self.applies_when.clause()}."] if self.applies_when else []
        if self.scoring_method != "judge":
            said += [check.sentence() for check in self.deterministic_assertions]
        return (
            [*said, f"A judge reads the run against this rubric: {self.rubric}"] if self.uses_judge else said
        )

    def lessons(self) -> Sequence["Lesson"]:
        return ()

    def view_of(self, transcript: Transcript) -> Transcript:
        """The run as this rule's checks see it. A rule with no tool profile leaves the run its own."""
        return transcript.under(self.profile) if self.profile.tools else transcript

    def by_code(self, transcript: Transcript) -> Result | None:
        """The result as far as code and the settled answers go; None if it takes the judge."""
        answers = {entry.question: entry.answer for entry in self.settled}
        with questions.answering(answers) if answers else nullcontext():
            result = self._checked(self.view_of(transcript))
        if result and result.questions and (how := self.how_to_settle(result.questions[0])):
            return replace(result, reason=f"{result.reason}. {how}")
        return result

    def how_to_settle(self, question: questions.Question) -> str:
        return ""

    def _checked(self, transcript: Transcript) -> Result | None:
        if self.applies_when and (outside := self.applies_when.rules_out(transcript)):
            return outside
        if self.scoring_method == "judge":
            return None
        result = every(
            check.score(transcript, self.applies_when)
            if isinstance(check, TurnCheck)
            else check.score(transcript)
            for check in self.deterministic_assertions
        )
        return None if self.uses_judge and result.verdict in ("pass", "not_applicable") else result

    def score(self, transcript: Transcript, model: "Model | None" = None, trial: int = 0) -> Result:
        result, model = self.by_code(transcript), model and model.judge
        if not (model and result and result.questions):
            return result or self._judged(transcript, model, trial)
        result, readings = self._read_by(model, transcript, result)
        result = result or self._judged(transcript, model, trial)
        if result.verdict == "error":
            return result
        return replace(result, readings=readings, reason="; ".join(filter(None, [result.reason, *readings])))

    def _read_by(
        self, model: "Model", run: Transcript, result: Result | None
    ) -> tuple[Result | None, tuple[str, ...]]:
        """Has the model answer the open questions, and scores again. An answer may raise the next question."""
        from judges.llm.config import ModelError
        from judges.llm.reading import read

        answers: dict[str, bool] = {}
        unanswered: dict[str, str] = {}
        readings = []
        while result and len(answers) + len(unanswered) < MOST_READINGS:
            question = next(
                (q for q in result.questions if q.id not in answers and q.id not in unanswered), None
            )
            if question is None:
                break
            try:
                answers[question.id], quote = read(model, question, run)
            except ModelError as error:
                unanswered[question.id] = str(error)
                continue
            said = "" if answers[question.id] else "not "
            readings.append(
                f"as {model.name} reads {show(quote, 80)}, it is {said}so that {question.statement} ({question.id})"
            )
            with questions.answering(answers):
                result = self.by_code(run)
        if result and result.questions and (why := unanswered.get(result.questions[0].id)):
            result = replace(result, reason=f"{result.reason} ({why})")
        return result, tuple(readings)

    def _judged(self, transcript: Transcript, model: "Model | None", trial: int) -> Result:
        from judges.llm.judge import judge

        # A judge that is tested on one of its own lessons is not shown the answer.
        lessons = [lesson for lesson in self.lessons() if lesson[0].steps != transcript.steps]
        return judge(model, self.rubric or "", self.view_of(transcript), lessons, trial)
