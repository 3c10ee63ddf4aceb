"""A proof, as it is stored and shown."""

from pydantic import BaseModel

from judges.verdict import Verdict


class Trial(BaseModel):
    """What the eval said of one trace."""

    trace_id: str
    verdict: Verdict
    step: int | None = None
    reason: str = ""


class SourceTrial(Trial):
    feedback_id: str
    noted_step: int | None = None
    explained: bool
    """It failed at or near the noted step."""


class Hit(Trial):
    label: str | None = None
    """A person's verdict: `fail` is the same mistake, `pass` a false alarm."""


class Proof(BaseModel):
    proven: bool = False
    faults: list[str] = []
    """Why it is not proven."""
    sources: list[SourceTrial] = []
    scored: int = 0
    passed: int = 0
    errors: int = 0
    passing: list[Trial] = []
    """A few of the runs that exercise it and pass."""
    hit_count: int = 0
    hits: list[Hit] = []
    """The unnoted runs that it fails: all that are labelled, and the first of the rest."""
    examples: int = 0
    examples_right: int = 0
    mutants: int = 0
    mutants_caught: int = 0

    def summary(self) -> list[str]:
        explained = sum(source.explained for source in self.sources)
        lines = [
            f"Fails at or near {explained} of its {len(self.sources)} notes" if self.sources else "",
            f"Passes {self.passed:,} runs that exercise it, of {self.scored:,} scored",
            f"Fails {self.hit_count:,} runs that have no such note",
            f"Scores {self.examples_right} of its {self.examples} examples as stated"
            if self.examples
            else "",
            f"Catches {self.mutants_caught} of {self.mutants} mutants" if self.mutants else "",
            f"Could not score {self.errors:,} runs" if self.errors else "",
        ]
        return [line for line in lines if line]
