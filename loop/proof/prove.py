"""Trying evals on the stored traces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from judges.checks import Check
from judges.transcript import Transcript
from judges.verdict import Result
from loop.common.plurals import plural
from loop.common.progress import Progress, silent
from loop.proof.model import UNTRIED, Basis, Hit, Proof, SourceVerdict, TraceVerdict, against, disputed
from loop.proof.nearness import explains
from loop.proof.second_look import look_again
from loop.proof.similar import Trial, judge_similar
from loop.store import Store, notes, traces
from loop.suite.scoring import score_each
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model

LISTED_HITS = 200
MUTATED_RUNS = 10
LARGE_SHARE = 0.2
"""Of the unnoted runs. A rule that fails more may be a guess at the note, of something that is normal here."""
CONFIRMED_HITS = 3
"""So many of its hits, called the same mistake by a person, show that it is not."""


@dataclass
class Claim:
    """An eval, with what it is held to."""

    spec: EvalSpec
    mistake: Sequence[Check] = ()
    """The checks that mutants are made from; its own, if there are none."""
    labels: dict[str, str] = field(default_factory=dict)
    earlier: Proof = field(default_factory=Proof)
    """Where a proof of this very claim left off."""
    inferred: bool = False
    """The search took its notes to mean this rule, and none of them spells it out."""


def prove(
    workspace: Workspace, claims: Sequence[Claim], model: "Model | None", progress: Progress = silent
) -> list[Proof]:
    return extend(workspace, traces.ids(workspace.store), claims, model, progress)


def extend(
    workspace: Workspace,
    trace_ids: Sequence[str],
    claims: Sequence[Claim],
    model: "Model | None",
    progress: Progress,
) -> list[Proof]:
    """All the proofs in one pass, each over the traces that it has not seen."""
    store = workspace.store
    noted = {note.trace_id for note in notes.load(store)} if model else set()
    provers = [Prover(claim, store, noted, model is not None) for claim in claims]
    start = min((prover.covered for prover in provers), default=len(trace_ids))
    position = {trace_id: number for number, trace_id in enumerate(trace_ids)}

    def jobs() -> Iterator[tuple[tuple[Prover, str, bool], EvalSpec, Transcript]]:
        # Sources that were counted already, or are reruns and never count, still decide whether it is proven.
        for prover in provers:
            decisive = prover.own | prover.confirmed
            seen = sorted(name for name in decisive if position.get(name, -1) < prover.covered)
            for trace in traces.stream(store, seen):
                yield (prover, trace.trace_id, False), prover.spec, trace.transcript
        for done, trace in enumerate(traces.stream(store, trace_ids[start:])):
            if done % 50 == 0:
                progress(
                    f"Proving {plural(len(provers), 'eval')}: trace {done:,} of {len(trace_ids) - start:,}"
                )
            for prover in provers:
                if position[trace.trace_id] >= prover.covered and prover.offer(trace):
                    yield (prover, trace.trace_id, True), prover.spec, trace.transcript

    for (prover, trace_id, counts), result in score_each(jobs(), model):
        if counts:
            prover.record(trace_id, result)
        else:
            prover.results[trace_id] = result
    owners = {prover.trial: prover for prover in provers}
    for trial, trace_id, result in judge_similar(workspace, list(owners), model, progress) if model else ():
        owners[trial].record(trace_id, result)
    for trial, prover in owners.items():
        prover.proof.basis = Basis(
            covered=len(trace_ids), mutated=prover.mutated, similar=trial.judged, nearest=trial.nearest
        )
    return [prover.finish(model) for prover in provers]


class Prover:
    def __init__(self, claim: Claim, store: Store, noted: set[str], judging: bool = False) -> None:
        self.spec, self.labels, self.noted = claim.spec, claim.labels, noted
        self.mistake = claim.mistake or claim.spec.deterministic_assertions
        self.edited = [c.plain() for c in self.mistake] != [
            c.plain() for c in self.spec.deterministic_assertions
        ]
        self.judging, self.inferred = judging, claim.inferred and not self.edited
        earlier = claim.earlier.basis or Basis()
        self.covered, self.mutated = earlier.covered, earlier.mutated
        self.proof = claim.earlier.model_copy(
            deep=True, update={"sources": [], "remarks": [], "examples": 0, "examples_right": 0}
        )
        self.own = {source.trace_id for source in self.spec.sources} or set(
            filter(None, [self.spec.source_trace_id])
        )
        self.confirmed = {name for name, verdict in self.labels.items() if verdict == "fail"} - self.own
        self.results: dict[str, Result] = {}
        self.runs = traces.by_id(store, self.own) if self.spec.uses_judge and judging else {}
        self.trial = Trial(self.spec, self.proof, self.results, list(earlier.similar), earlier.nearest)

    def offer(self, trace: Trace) -> bool:
        """Scores a trace as far as code can. True if a model has to read it now."""
        result = self.spec.by_code(trace.transcript)
        if self.edited and result and result.verdict != "fail" and self.labels.get(trace.trace_id) != "pass":
            # A real run that the first draft fails is the best mutant: it has the very value that was let in.
            self.proof.mutants += any(
                check.score(self.spec.view_of(trace.transcript)).verdict == "fail" for check in self.mistake
            )
        if (
            self.mutated < MUTATED_RUNS
            and self.spec.scoring_method != "judge"
            and (not result or result.verdict != "fail")
        ):
            made = [
                self.spec.by_code(mutant)
                for check in self.mistake
                for mutant in check.mutants(self.spec.view_of(trace.transcript))
            ]
            self.mutated += bool(made)
            self.proof.mutants += len(made)
            self.proof.mutants_caught += sum(found is not None and found.verdict == "fail" for found in made)
        if result and result.questions and self.judging:
            return True
        if result:
            self.record(trace.trace_id, result)
            return False
        if trace.trace_id in self.own or trace.trace_id in self.labels:
            return True
        if self.judging and trace.trace_id not in self.noted:
            self.trial.unread.append(trace.trace_id)
        return False

    def record(self, trace_id: str, result: Result) -> None:
        proof = self.proof
        proof.scored += 1
        if trace_id in self.own or trace_id in self.labels:
            self.results[trace_id] = result
        if (
            result.by_judge
            and trace_id in self.labels
            and (dispute := disputed(trace_id, result, self.labels[trace_id]))
        ):
            proof.disputes.append(dispute)
        if result.verdict == "error":
            proof.errors += 1
        elif result.verdict == "pass" and trace_id not in self.own:
            proof.passed += 1
            if len(proof.passing) < 5:
                step = result.upheld[-1] if result.upheld else None
                proof.passing.append(
                    TraceVerdict(trace_id=trace_id, verdict="pass", step=step, reason=result.reason)
                )
        elif result.verdict == "fail" and trace_id not in self.own:
            proof.hit_count += 1
            if len(proof.hits) < LISTED_HITS or trace_id in self.labels:
                label = self.labels.get(trace_id)
                proof.hits.append(
                    Hit(
                        trace_id=trace_id, verdict="fail", step=result.step, reason=result.reason, label=label
                    )
                )

    def finish(self, model: "Model | None") -> Proof:
        proof = self.proof
        proof.faults = [*dict.fromkeys(self._source_faults()), *self._example_faults(model)]
        runs = {name: trace.transcript for name, trace in self.runs.items()}
        corrected = model and runs and look_again(self.spec, proof, runs, model)
        if not (proof.passed or corrected) and not (self.spec.uses_judge and model is None):
            proof.faults.append("No stored run exercises it and passes.")
        failed = dict.fromkeys(one.trace_id for one in (*proof.sources, *proof.hits) if one.verdict == "fail")
        proof.faults += [against(name, "pass") for name in failed if self.labels.get(name) == "pass"]
        proof.faults += [
            against(name, "fail")
            for name in sorted(self.confirmed & self.results.keys())
            if self.results[name].verdict not in ("fail", "error")
        ]
        unconfirmed = CONFIRMED_HITS - sum(hit.label == "fail" for hit in proof.hits)
        if (
            self.inferred
            and unconfirmed > 0
            and proof.hit_count > max(CONFIRMED_HITS, LARGE_SHARE * proof.scored)
        ):
            proof.faults.append(
                f"It fails {proof.hit_count:,} other runs, of {proof.scored:,} tried, and its notes may mean a "
                f"narrower rule. Confirm {unconfirmed} more of those runs as the same mistake."
            )
        if self.spec.uses_judge and model is None:
            proof.faults = [f"{UNTRIED} on things as they now stand. An analysis with a model does that."]
        proof.proven = not proof.faults
        return proof

    def _source_faults(self) -> Iterator[str]:
        claimed = [(s.feedback_id, s.trace_id, s.step) for s in self.spec.sources] or [
            ("", trace_id, None) for trace_id in self.own
        ]
        if not claimed:
            yield "It names no note or trace that it should fail."
        for feedback_id, trace_id, noted_step in claimed:
            result = self.results.get(trace_id, Result("error", "the trace is not in the store"))
            near = [breach for breach in result.breaches if explains(breach, noted_step)]
            breach = min(
                near or result.breaches, key=lambda b: abs((b.step or 0) - (noted_step or 0)), default=None
            )
            step, reason = (breach.step, breach.reason) if breach else (None, result.reason)
            self.proof.sources.append(
                SourceVerdict(
                    feedback_id=feedback_id,
                    trace_id=trace_id,
                    noted_step=noted_step,
                    verdict=result.verdict,
                    step=step,
                    reason=reason,
                    explained=bool(near),
                )
            )
            if breach and not near:
                yield f"It fails {trace_id} at step {step}, far from the note at step {noted_step}."
            elif not near:
                yield f"It should fail {trace_id}, and gives {result.verdict}" + (
                    f": {reason}" if reason else "."
                )

    def _example_faults(self, model: "Model | None") -> Iterator[str]:
        jobs = [
            ((number, stated), self.spec, example)
            for number, (stated, example) in enumerate(self.spec.examples.stated(), 1)
        ]
        for (number, stated), result in score_each(jobs, model):
            self.proof.examples += 1
            if result.verdict == stated:
                self.proof.examples_right += 1
            else:
                yield f"Example {number} should {stated}, and gives {result.verdict}" + (
                    f": {result.reason}" if result.reason else "."
                )
