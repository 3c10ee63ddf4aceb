"""A Common Expression Language (CEL) test, for what the other kinds cannot say."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from pydantic import Field, field_validator

from judges.checks.base import Moment, Undecidable, either, register
from judges.checks.calls import Outcomes, Unreadable, added_up, at_each_call, lacks, no_result
from judges.checks.evidence import AGENT, NO_STEP, Reads
from judges.checks.selector import Calls, pick
from judges.checks.turns import TurnCheck
from judges.transcript import Call, Transcript
from judges.values import QUOTED, show
from judges.verdict import Breach, Result, failed, passed

MAX_LOOPS = 3
MAX_NESTING = 12
_QUOTED_TEXT = r"'[^']*'|\"[^\"]*\""
_LOOP = re.compile(r"\.\s*(?:all|exists|exists_one|existsOne|map|filter|reduce)\s*\(")
_SOURCES: dict[str, Callable[[Transcript], Any]] = {
    "answer": lambda run: run.final_answer[1],
    "messages": lambda run: [{"role": step.role, "text": step.text} for step in run.steps],
    "calls": lambda run: [_facts(call) for call in run.calls],
    "documents": lambda run: [{"step": step, "id": d.id, "text": d.text} for step, d in run.documents],
    "state": lambda run: run.state,
    "files": lambda run: run.files,
    "usage": lambda run: run.usage.model_dump(),
}


@lru_cache(maxsize=512)
def _program(source: str) -> Any:
    import cel

    return cel.compile(source)


@register("expression", "Meets a formula, written in CEL")
class Expression(TurnCheck):
    """The CEL expression in `value` is true: for the run, or with `tool`, for each `call` to it."""

    value: str = Field(min_length=1, max_length=1000)
    tool: Calls = []
    says: str = ""
    """The rule in plain words."""

    @field_validator("value")
    @classmethod
    def _compiles(cls, source: str) -> str:
        # CEL always ends, but nested loops multiply, and its parser recurses on brackets.
        code = re.sub(_QUOTED_TEXT, "", source)
        if len(_LOOP.findall(code)) > MAX_LOOPS:
            raise ValueError(f"an expression may have at most {MAX_LOOPS} loops")
        depth = 0
        for character in code:
            depth += (character in "([{") - (character in ")]}")
            if depth > MAX_NESTING:
                raise ValueError(f"an expression may nest at most {MAX_NESTING} deep")
        _program(source)
        return source

    def rule(self) -> str:
        where = f" for each call to {either(self.tool)}" if self.tool else ""
        return self.says.rstrip(".") or f"the expression {self.value} must be true{where}"

    @cached_property
    def _words(self) -> set[str]:
        """The names that the expression uses, fields included."""
        return set(re.findall(r"\w+", re.sub(_QUOTED_TEXT, "", self.value)))

    @property
    def on_answer(self) -> bool:
        return not self.tool and self._words & _SOURCES.keys() == {"answer"}

    @property
    def per_call(self) -> bool:  # type: ignore[override]
        return bool(self.tool)

    @property
    def reads(self) -> Reads:  # type: ignore[override]
        if self._words & {"messages", "documents", "result", "failed"}:
            return Reads()
        return Reads(AGENT, AGENT) if self.tool or self._words & {"answer", "calls"} else NO_STEP

    @property
    def decided_before(self) -> Moment | None:  # type: ignore[override]
        of_the_call_alone = self.tool and self._words.isdisjoint({*_SOURCES, "result", "failed"})
        return "call" if of_the_call_alone else super().decided_before

    def _names(self, transcript: Transcript) -> dict[str, Any]:
        names = {name: build(transcript) for name, build in _SOURCES.items() if name in self._words}
        for name, value in names.items():
            # An expression that tests for null has said itself what an unknown means.
            if value is None and "null" not in self._words and re.search(rf"(?<![.\w]){name}\b", self.value):
                raise Undecidable(f"the trace does not record the {name} that the run left")
        return names

    def outcomes(self, transcript: Transcript) -> Outcomes:
        names = self._names(transcript)

        def inspect(_: Transcript, call: Call) -> Breach | bool:
            if not pick(self.tool, call):
                return False
            if isinstance(call.request.arguments, str) and "arguments" in self._words:
                raise lacks(call, "")
            if call.result is None and self._words & {"result", "failed"} and "null" not in self._words:
                raise no_result(call)
            given = f"{call.name} was called with {show(call.request.arguments, QUOTED)}"
            try:
                holds = self._holds({**names, "call": _facts(call)})
            except Undecidable as error:
                raise Unreadable(f"{given}, and {error}") from None
            return holds or Breach(call.step, f"this does not hold: {self.says or self.value}; {given}")

        return at_each_call(transcript, inspect)

    def evaluate(self, transcript: Transcript) -> Result:
        if self.tool:
            return added_up(self.outcomes(transcript), "no such call was made")
        if self._holds(self._names(transcript)):
            return passed()
        step, answer = transcript.final_answer
        said = f"; the answer is {show(answer, QUOTED)}" if "answer" in self._words else ""
        return failed(step, f"this does not hold: {self.says or self.value}{said}")

    def _holds(self, names: dict[str, Any]) -> bool:
        try:
            value = _program(self.value).execute(names)
        except Exception as error:  # the library raises a different built-in type for each fault
            raise Undecidable(
                f"the expression cannot be evaluated: {type(error).__name__}: {error}"
            ) from None
        if not isinstance(value, bool):
            raise Undecidable("the expression is neither true nor false")
        return value


def _facts(call: Call) -> dict[str, Any]:
    result = call.result if call.data is None else call.data
    return {
        "name": call.name,
        "step": call.step,
        "arguments": call.request.arguments,
        "result": result,
        "failed": call.failed,
    }
