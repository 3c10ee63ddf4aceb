"""The `[run]` and `[gate]` tables of `regrade.toml`."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from judges.transcript import Data
from loop.runs.objectives import parse_objective


def _valid_objective(text: str) -> str:
    parse_objective(text)
    return text


class RunSettings(Data):
    agent: str | None = None
    python: str | None = None
    """The interpreter for a Python agent; Regrade's own, by default."""
    model: str | None = None
    """The agent's model, if it is not the one that judges."""
    sampling: dict[str, Any] = {}
    prompts: list[str] = []
    """Files whose hash is recorded as the agent's prompt."""
    env: list[str] = []
    live_tools: dict[str, str] = {}
    """Tools that really run, each as `file.py:function`."""
    timeout: PositiveFloat = 120
    """Seconds for one case."""
    workers: PositiveInt = 4


class GateSettings(Data):
    """With none of these, every case must pass."""

    objectives: list[Annotated[str, AfterValidator(_valid_objective)]] = []
    thresholds: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    """The least share of trials that must pass, by eval."""
    no_new_failure: bool = False
