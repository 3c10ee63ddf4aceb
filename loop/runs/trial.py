"""What is kept of one try at one case."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

from judges.checks import Check
from judges.checks.base import Undecidable
from judges.checks.budgets import agent_steps
from judges.checks.schemas import schema_fault
from judges.transcript import Transcript, Usage
from judges.verdict import Verdict
from loop.suite.cases import Action, Recording


class Trial(BaseModel):
    """All that the gate and the report need. The conversation itself is stored as a trace."""

    eval_id: str
    case_id: str
    number: int
    verdict: Verdict
    step: int | None = None
    reason: str = ""
    gates: bool = True
    failure_type: str | None = None
    scenario: str = "normal"
    steps: int = 0
    usage: Usage = Usage()
    tools_called: list[str] = []
    arguments_passed: dict[str, list[str]] = {}
    """Their names, by tool."""
    expected_tools: list[str] | None = None
    schema_fits: list[bool] = []
    """For the first call to each tool that has a schema."""
    kpis: dict[str, bool] = {}
    unrecorded: list[Action] = []
    recorded: list[Recording] = Field([], exclude=True)
    loose_matches: dict[str, int] = {}
    conditions: dict[str, Any] = {}
    """What the agent said of itself, such as its model."""
    trace_id: str | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.eval_id, self.case_id


def measures(transcript: Transcript, kpis: Mapping[str, Check]) -> dict[str, Any]:
    """The fields of a `Trial` that need no case, so that a stored trace has them too."""
    verdicts = {name: check.score(transcript).verdict for name, check in kpis.items()}
    return {
        "steps": len(agent_steps(transcript)),
        "usage": transcript.usage,
        "schema_fits": _schema_fits(transcript),
        "kpis": {name: found == "pass" for name, found in verdicts.items() if found in ("pass", "fail")},
    }


def _schema_fits(transcript: Transcript) -> list[bool]:
    schemas = {tool.get("name"): tool.get("parameters") for tool in transcript.tools or ()}
    fits = []
    for call in {call.name: call for call in reversed(transcript.scored_calls)}.values():
        if schema := schemas.get(call.name):
            with suppress(Undecidable):
                is_object = not isinstance(call.request.arguments, str)
                fits.append(is_object and schema_fault(call.arguments, schema) is None)
    return fits
