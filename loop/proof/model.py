"""A proof, as it is stored and shown."""

from typing import Any

from pydantic import BaseModel, Field

from judges.verdict import Result, Verdict
from loop.common.plurals import plural

UNTRIED = "Its judge has not been tried"
UNBEGUN = "It has not been tried on the traces yet. An analysis does that as its last step."


class TraceVerdict(BaseModel):
    """What the eval said of one trace."""

    trace_id: str
    verdict: Verdict
    step: int | None = None
    reason: str = ""


class SourceVerdict(TraceVerdict):
    feedback_id: str
    noted_step: int | None = None
    explained: bool
    """It failed at or near the noted step."""


class Hit(TraceVerdict):
    label: str | None = None
    """A person's verdict: `fail` is the same mistake, `pass` a false alarm."""


def disputed(trace_id: str, result: Result, label: str) -> Hit | None:
    """The result, if it is not what the label says. A run that the eval does not apply to has not failed."""
    if result.verdict != "error" and (result.verdict == "fail") == (label == "fail"):
        return None
    return Hit(trace_id=trace_id, verdict=result.verdict, step=result.step, reason=result.reason, label=label)


def against(trace_id: str, label: str) -> str:
    """The fault of an eval whose verdict on a run is not its label."""
    if label == "pass":
        return f"It fails {trace_id}, which a reviewer called a false alarm."
    return f"It does not fail {trace_id}, which a reviewer called the same mistake."


class Basis(BaseModel):
    """What it takes to carry a proof on over the traces that have arrived since."""

    covered: int = 0
    """How many traces it has seen, in order of arrival."""
    mutated: int = 0
    similar: list[tuple[float, str]] = []
    nearest: list[str] = []
    """For a judge: the runs that are most like the noted ones."""
    claim: str = ""
    traces: str = ""
    """Hashes of what was proved, and of the traces covered."""


class Proof(BaseModel):
    proven: bool = False
    faults: list[str] = []
    """Why it is not proven."""
    remarks: list[str] = []
    """What its approver should know, whether or not it is proven."""
    sources: list[SourceVerdict] = []
    scored: int = 0
    passed: int = 0
    errors: int = 0
    passing: list[TraceVerdict] = []
    """A few of the runs that exercise it and pass."""
    hit_count: int = 0
    hits: list[Hit] = []
    """The unnoted runs that it fails: all that are labelled, and the first of the rest."""
    disputes: list[Hit] = []
    """The labelled runs on which its judge and the reviewer disagree."""
    examples: int = 0
    examples_right: int = 0
    mutants: int = 0
    mutants_caught: int = 0
    provisional: bool = Field(False, exclude=True)
    """It rests on a sample of the traces, or lacks the judge's part."""
    basis: Basis | None = Field(None, exclude=True)

    @property
    def unbegun(self) -> bool:
        return UNBEGUN in self.faults

    @property
    def untried(self) -> bool:
        return self.unbegun or any(fault.startswith(UNTRIED) for fault in self.faults)

    def relabel(self, trace_id: str, label: str | None) -> Hit | None:
        """Holds a verdict that it already has to a new label, or to none. Gives the hit, if that run is one."""
        hit = next((hit for hit in self.hits if hit.trace_id == trace_id), None)
        read = {one.trace_id for one in (*self.passing, *self.disputes)}
        if self.basis and len(self.hits) == self.hit_count:
            read |= {name for _, name in self.basis.similar}
        wrong = "pass" if hit else "fail"
        self.faults = [fault for fault in self.faults if fault != against(trace_id, wrong)]
        self.faults += [against(trace_id, wrong)] * (label == wrong and (bool(hit) or trace_id in read))
        self.proven = not self.faults
        if hit:
            hit.label = label
        return hit

    def stored(self) -> dict[str, Any]:
        """With its state, which listings leave out."""
        state = {"provisional": self.provisional, "basis": self.basis and self.basis.model_dump()}
        return self.model_dump() | {name: value for name, value in state.items() if value}

    def summary(self) -> list[str]:
        explained = sum(source.explained for source in self.sources)
        noted = "noted mistake" if any(source.feedback_id for source in self.sources) else "source run"
        sources, examples = plural(len(self.sources), noted), plural(self.examples, "example")
        lines = [
            self.sources and f"Explains {explained} of {sources}",
            f"Passes {plural(self.passed, 'run')} that put it to the test, of {self.scored:,} tried",
            f"Fails {plural(self.hit_count, 'other run')} among those tried",
            self.examples and f"Gets {self.examples_right} of its {examples} right",
            self.mutants and f"Catches {self.mutants_caught} of {plural(self.mutants, 'planted mistake')}",
            self.errors and f"Could not score {plural(self.errors, 'run')}",
        ]
        return [str(line) for line in lines if line and not self.unbegun]
