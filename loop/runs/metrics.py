"""A run's figures. A trial that ended in `error` is in none of them, and an unknown amount is never zero."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from pydantic import BaseModel

from loop.common.stats import Rate, Spread, pass_k, rate_of, spread
from loop.runs.trial import Trial


class Metrics(BaseModel):
    success: Rate
    by_scenario: dict[str, Rate]
    pass_k: dict[int, float]
    errors: int
    failure_types: dict[str, int]
    tool_precision: Rate
    tool_recall: Rate
    schema_compliance: Rate
    kpis: dict[str, Rate]
    steps: Spread
    tokens: Spread
    seconds: Spread
    cost: Spread


def measure(trials: Sequence[Trial]) -> Metrics:
    scored = [trial for trial in trials if trial.verdict != "error"]

    def by_case(facts: Callable[[Trial], Sequence[bool]]) -> list[list[bool]]:
        groups: dict[tuple[str, str], list[bool]] = defaultdict(list)
        for trial in scored:
            groups[trial.key] += facts(trial)
        return list(groups.values())

    def success(scenario: str | None = None) -> list[list[bool]]:
        return by_case(lambda t: [t.verdict == "pass"] if scenario in (None, t.scenario) else [])

    def kpi(name: str) -> Rate:
        return rate_of(by_case(lambda t: [t.kpis[name]] if name in t.kpis else []))

    def wanted(trial: Trial) -> list[bool]:
        return [] if trial.expected_tools is None else [n in trial.expected_tools for n in trial.tools_called]

    successes = sum(trial.verdict == "pass" for trial in scored)
    return Metrics(
        success=rate_of(success()),
        by_scenario={name: rate_of(success(name)) for name in sorted({t.scenario for t in scored})},
        pass_k=pass_k(success()),
        errors=len(trials) - len(scored),
        failure_types=Counter(kind for _, kind in {(t.key, t.failure_type) for t in scored} if kind),
        tool_precision=rate_of(by_case(wanted)),
        tool_recall=rate_of(by_case(lambda t: [name in t.tools_called for name in t.expected_tools or ()])),
        schema_compliance=rate_of(by_case(lambda t: t.schema_fits)),
        kpis={name: kpi(name) for name in sorted({name for trial in scored for name in trial.kpis})},
        steps=spread([trial.steps for trial in scored], successes),
        tokens=spread([trial.usage.tokens for trial in scored], successes),
        seconds=spread([trial.usage.seconds for trial in scored], successes),
        cost=spread([trial.usage.cost for trial in scored], successes),
    )
