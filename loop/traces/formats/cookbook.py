"""The records of OpenAI's cookbook loop: a question with its answer, and the definition of an eval."""

import re
from collections.abc import Iterator
from typing import Any

from judges.transcript import Step, Transcript
from loop.traces.formats.fields import as_text, identifier, outcome, parsed, plain_values, session_in
from loop.traces.model import Trace

_OWN = ("trace_id", "question", "answer")
_EVAL = ("title", "expected_behavior", "source_trace_id", "rubric", "applies_when", "examples", "cases")


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and "question" in value and "answer" in value


def runs(value: Any) -> Iterator[Any]:
    yield value


def read(run: dict[str, Any]) -> Trace:
    steps = [
        Step(role="user", text=as_text(run["question"])),
        Step(role="assistant", text=as_text(run["answer"])),
    ]
    return Trace(
        trace_id=identifier(run.get("trace_id")) or "",
        transcript=Transcript(steps=steps),
        outcome=outcome(run),
        session_id=session_in(run),
        metadata=plain_values(run, but=_OWN),
    )


def is_eval(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and "eval_id" in value
        and bool({"rubric", "deterministic_assertions"} & value.keys())
    )


def eval_fields(definition: dict[str, Any]) -> dict[str, Any]:
    """As an eval file has them. Any approval or trust that it claims is left behind."""
    checks = parsed(definition.get("deterministic_assertions")) or []
    method = str(definition.get("scoring_method") or "").strip().lower().removeprefix("llm_")
    suggested = {
        verdict: [example]
        for verdict in ("pass", "fail")
        if (example := definition.get(f"suggested_{verdict}_example"))
    }
    return {
        "examples": suggested,
        **{key: definition[key] for key in _EVAL if definition.get(key) is not None},
        "eval_id": re.sub(r"[^\w.-]+", "-", identifier(definition["eval_id"]) or "").strip("-."),
        # The cookbook's hybrids may have no literal check at all.
        "scoring_method": "judge" if definition.get("rubric") and not checks else method or None,
        "deterministic_assertions": checks,
    }
