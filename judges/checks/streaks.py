"""An agent whose calls keep failing stops to think, whether or not they are the same call."""

from pydantic import Field

from judges.checks.base import Check, Remedy, Undecidable, register
from judges.checks.edits import Mutants, timed_out
from judges.checks.evidence import AGENT_AND_TOOLS, Reads
from judges.transcript import Call, Transcript
from judges.values import QUOTED, show
from judges.verdict import Breach, Result, tally


@register("max_failures", "Does not fail call after call")
class MaxFailures(Check):
    """At most `limit` calls fail in a row, with no message of the user's between."""

    remedy = Remedy("Count failures in the agent's loop, and at the limit have it stop and find the cause.")
    reads = Reads(AGENT_AND_TOOLS, AGENT_AND_TOOLS)
    model_may_write = True
    limit: int = Field(ge=1)

    def rule(self) -> str:
        return f"no more than {self.limit} call{'s' * (self.limit > 1)} in a row may fail"

    def evaluate(self, transcript: Transcript) -> Result:
        breaches, upheld, unsure = [], [], []
        streak: list[Call] = []
        for call in transcript.calls:
            since = transcript.steps[streak[-1].step : call.step] if streak else []
            if call.succeeded or any(step.role == "user" for step in since):
                streak = []
            streak += [] if call.succeeded else [call]
            last = streak[-self.limit - 1 :]
            if call.step < transcript.scored_from:
                continue
            if len(last) <= self.limit:
                upheld.append(call.step)
            elif all(one.failed for one in last):
                reason = f"{len(streak)} calls in a row failed, the last with {show(call.result, QUOTED)}"
                breaches.append(Breach(call.step, reason, tuple(one.step for one in last[:-1])))
            else:
                unsure += [one.step for one in last if not one.failed]
        if unsure and not breaches:
            raise Undecidable(f"the call at step {unsure[0]} has no result, and those beside it failed")
        return tally(breaches, upheld, "no call was made")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        return timed_out(run, [], self.limit)
