"""The definition of an eval in OpenAI's cookbook loop."""

import re
from typing import Any

from loop.traces.formats.fields import identifier, parsed

_EVAL = ("title", "expected_behavior", "source_trace_id", "rubric", "applies_when", "examples", "cases")


def is_eval(value: Any) -> bool:
    keys = value.keys() if isinstance(value, dict) else set()
    return "eval_id" in keys and not keys.isdisjoint(("rubric", "deterministic_assertions"))


def eval_fields(definition: dict[str, Any]) -> dict[str, Any]:
    """As an eval file has them. Any approval or trust that it claims is left behind."""
    checks = parsed(definition.get("deterministic_assertions")) or []
    method = str(definition.get("scoring_method") or "").strip().lower().removeprefix("llm_")
    suggested = {verdict: definition.get(f"suggested_{verdict}_example") for verdict in ("pass", "fail")}
    return {
        "examples": {verdict: [example] for verdict, example in suggested.items() if example},
        **{key: definition[key] for key in _EVAL if definition.get(key) is not None},
        "eval_id": re.sub(r"[^\w.-]+", "-", identifier(definition["eval_id"]) or "").strip("-."),
        # The cookbook's hybrids may have no literal check at all.
        "scoring_method": "judge" if definition.get("rubric") and not checks else method or None,
        "deterministic_assertions": checks,
    }
