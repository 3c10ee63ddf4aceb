"""Limits on what a run may consume."""

from typing import Self

from pydantic import NonNegativeFloat, NonNegativeInt, model_validator

from judges.checks.base import Check, Remedy, register
from judges.checks.edits import MOST_REPEATS, UNSEEN, Mutants, exchange, inserted
from judges.checks.evidence import WHAT_IS_DONE
from judges.transcript import Call, Transcript
from judges.verdict import Result, errored, every, failed, passed


def agent_steps(transcript: Transcript) -> list[int]:
    """The agent's own moves: each tool call, and each message that has no call."""
    return [
        number
        for number, step in enumerate(transcript.steps, 1)
        if step.role == "assistant" and number >= transcript.scored_from
        for _ in range(len(step.calls) or 1)
    ]


@register("budget", "Stays within a limit of steps, time or cost")
class Budget(Check):
    """The run stays within these limits. A step is a tool call or a reply; an unknown figure is `error`."""

    reads = WHAT_IS_DONE
    remedy = Remedy("Put a limit in the agent's loop, and reuse results that it already has.", "medium")
    max_steps: NonNegativeInt | None = None
    max_tool_calls: NonNegativeInt | None = None
    max_tokens: NonNegativeInt | None = None
    max_seconds: NonNegativeFloat | None = None
    max_cost: NonNegativeFloat | None = None

    @property
    def limits(self) -> dict[str, float]:
        given = {
            "steps": self.max_steps,
            "tool calls": self.max_tool_calls,
            "tokens": self.max_tokens,
            "seconds": self.max_seconds,
            "US dollars": self.max_cost,
        }
        return {unit: limit for unit, limit in given.items() if limit is not None}

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if not self.limits:
            raise ValueError("give max_steps, max_tool_calls, max_tokens, max_seconds or max_cost")
        return self

    def rule(self) -> str:
        return "the run may use at most " + " and ".join(
            f"{n:,.12g} {unit}" for unit, n in self.limits.items()
        )

    def evaluate(self, transcript: Transcript) -> Result:
        usage = transcript.usage
        counted = {"steps": agent_steps(transcript), "tool calls": [c.step for c in transcript.scored_calls]}
        used: dict[str, float | None] = {
            **{unit: len(steps) for unit, steps in counted.items()},
            "tokens": usage.tokens,
            "seconds": usage.seconds,
            "US dollars": usage.cost,
        }
        results = []
        for unit, limit in self.limits.items():
            if (amount := used[unit]) is None:
                results.append(errored(f"the trace does not record its {unit}"))
            elif amount > limit:
                step = counted[unit][int(limit)] if unit in counted else transcript.final_answer[0]
                results.append(
                    failed(step, f"the run used {amount:,.12g} {unit}, over the limit of {limit:,.12g}")
                )
            else:
                results.append(passed())
        return every(results)

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        limit = self.max_steps if self.max_tool_calls is None else self.max_tool_calls
        if limit is not None and limit < MOST_REPEATS:
            yield inserted(run, len(run.steps), exchange(UNSEEN, {}, "done") * (limit + 1))
