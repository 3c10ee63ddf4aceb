"""What waits for a model, what it would cost, and how to connect one. Nothing here calls one."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from judges.llm.provider import listed_prices
from loop.common.plurals import dollars, plural
from loop.proof.catalog import Entry
from loop.proof.similar import JUDGED_RUNS
from loop.store import traces
from loop.workspace import Workspace

SUGGESTED = {
    "ANTHROPIC_API_KEY": "anthropic/claude-sonnet-5-5",
    "OPENAI_API_KEY": "openai/gpt-6.2-sol",
    "GEMINI_API_KEY": "gemini/gemini-3.8-flash",
    "DEEPSEEK_API_KEY": "deepseek/deepseek-v4-pro",
    "MISTRAL_API_KEY": "mistral/mistral-large-latest",
    "DASHSCOPE_API_KEY": "dashscope/qwen4-max",
}
"""A model to start with, by the variable that litellm reads its provider's key from."""
SIZED_RUNS = 10
"""Noted runs whose mean length stands for all."""
PROMPT_TOKENS, VERDICT_TOKENS = 400, 500
"""Of one call beside its run: the instructions and rubric, and a verdict with some thinking."""


def keys_found() -> dict[str, str]:
    return {variable: model for variable, model in SUGGESTED.items() if os.environ.get(variable)}


def untried(workspace: Workspace, entries: Sequence[Entry]) -> list[Entry]:
    """The drafts whose judge has not given its verdicts, and the approved evals whose judge has given none."""

    def waits(entry: Entry) -> bool:
        if entry.status == "draft":
            return bool(not workspace.settings.model or entry.proof.errors or entry.proof.untried)
        only_errors = 0 < entry.proof.errors == entry.proof.scored
        return entry.status == "approved" and (entry.proof.untried or only_errors)

    return [entry for entry in entries if entry.row.scoring_method != "deterministic" and waits(entry)]


@dataclass(frozen=True)
class Waiting:
    notes: int
    judges: int
    calls: int
    tokens: int
    model: str
    """The one that is set, or else the one that is offered."""
    cost: float | None

    def plain(self) -> dict[str, Any]:
        return {**vars(self), "keys_found": list(keys_found())}

    def sentence(self) -> str:
        price = "a price that is unknown" if self.cost is None else f"about {dollars(self.cost)}"
        price = "under a cent" if self.cost is not None and self.cost < 0.01 else price
        notes = f"{plural(self.notes, 'note')}, in " * bool(self.notes)
        return (
            f"Still to be tried on a model: {notes}{plural(self.judges, 'judge')}. Trying "
            f"them takes about {plural(self.calls, 'call')} and {self.tokens:,} tokens: {price} on {self.model}."
        )

    def how_to_connect(self) -> str:
        found = next(iter(keys_found()), None)
        key = (
            f"{found} is set here, and nothing has been sent with it. To use it,"
            if found
            else f"To connect one, set its key, such as {next(iter(SUGGESTED))}, and"
        )
        return (
            f'{key} put `model = "{self.model}"` in regrade.toml and run `regrade analyze` again, which also has '
            "the model group and draft; `--max-cost` caps it. The Model page of `regrade review` tries only the judges."
        )


def waiting(workspace: Workspace, entries: Sequence[Entry]) -> Waiting | None:
    specs = [entry.spec for entry in untried(workspace, entries)]
    if not specs:
        return None
    from judges.llm.prompts import fenced, step_rows

    noted = [{source.trace_id for source in spec.sources} for spec in specs]
    sized = traces.stream(workspace.store, sorted(set().union(*noted))[:SIZED_RUNS])
    sizes = [len(fenced(step_rows(trace.transcript)).encode()) // 4 for trace in sized]
    stored = traces.count(workspace.store)
    calls = sum(min(len(runs) + JUDGED_RUNS, stored) for runs in noted)
    read, written = calls * (PROMPT_TOKENS + sum(sizes) // (len(sizes) or 1)), calls * VERDICT_TOKENS
    judge = workspace.settings.reaching(workspace.settings.judge)
    name = judge.model or next(iter((keys_found() or SUGGESTED).values()))
    prices = listed_prices(name, judge if judge.model else None)
    notes = {name for spec in specs for name in spec.feedback_ids}
    cost = prices and read * prices[0] + written * prices[1]
    return Waiting(len(notes), len(specs), calls, read + written, name, cost)
