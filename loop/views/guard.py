"""What a guard would have stopped in the stored runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from judges.guard import Objection
from judges.transcript import Transcript
from loop.store import conversations as stored
from loop.store import marks, traces
from loop.store.browsing import SUCCESS
from loop.suite.conversations import conversations
from loop.suite.guard import Guard
from loop.workspace import Workspace

LATEST = 1000
"""Each message of a run is put to the guard with all that came before it, which takes seconds for so many."""


@dataclass(frozen=True)
class Stop:
    """The first place in a run at which an eval objects. After it, the run would have gone otherwise."""

    eval_id: str
    trace_id: str
    step: int
    reason: str
    sure: bool
    good: bool
    """The run succeeded, or a person marked it as good."""


@dataclass
class Preview:
    remarks: list[str]
    runs: int = 0
    good_runs: int = 0
    is_partial: bool = False
    stops: list[Stop] = field(default_factory=list)

    def summary(self) -> str:
        stopped, good = ({s.trace_id for s in self.stops if s.good or not only} for only in (False, True))
        known = f", and on {len(good):,} of the {self.good_runs:,} that succeeded or are marked as good"
        known *= bool(self.good_runs)
        runs = f"the latest {self.runs:,}" if self.is_partial else f"{self.runs:,}"
        return f"The guard would have stepped in on {len(stopped):,} of {runs} stored runs{known}."

    def rows(self, eval_ids: list[str]) -> Iterator[tuple[str, int, int, int]]:
        """Under `COLUMNS`."""
        for eval_id in eval_ids:
            own = [stop for stop in self.stops if stop.eval_id == eval_id]
            yield eval_id, sum(s.sure for s in own), sum(not s.sure for s in own), sum(s.good for s in own)


COLUMNS = ("Eval", "Stopped", "Held in doubt", "Of both, good runs")


def replayed(guard: Guard, run: Transcript) -> Iterator[tuple[int, Objection]]:
    for number, step in enumerate(run.steps, 1):
        if step.role == "assistant" and number >= run.scored_from:
            decision = guard.decide(run.changed(steps=run.steps[:number]), number == run.final_answer[0])
            yield from ((number, objection) for objection in decision.objections)


def preview(workspace: Workspace, guard: Guard, label: str | None = None, latest: int = LATEST) -> Preview:
    found = Preview(guard.remarks)
    if not workspace.has_store:
        return found
    store = workspace.store
    every = traces.ids(store, label)
    chosen, found.is_partial = every[-latest:], len(every) > latest
    for trace, places in conversations(stored.load(store, stored.around(store, chosen)), set(chosen)):
        good = (trace.outcome or 0) >= SUCCESS or bool(marks.good_runs(store, [trace.trace_id]))
        found.runs += 1
        found.good_runs += good
        first: dict[str, Stop] = {}
        for number, one in replayed(guard, trace.transcript):
            place = places.of(number) if places else (trace.trace_id, number)
            first.setdefault(one.eval_id, Stop(one.eval_id, *place, one.reason, one.sure, good))
        found.stops += first.values()
    found.stops.sort(key=lambda stop: (not stop.good, not stop.sure))
    return found
