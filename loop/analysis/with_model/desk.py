"""The tools with which a theme's evals are drafted, and what a draft is held to.

The analysis gives them to its model, and `regrade mcp` to a coding agent. Each returns the text that its caller
reads, or raises `InputError`. Nothing here is stored: see `keeping`.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, ValidationError, WithJsonSchema

from judges.checks import parse_check
from judges.errors import InputError, explain
from judges.llm.prompts import fenced
from judges.transcript import Role
from loop.analysis import drafts
from loop.analysis.context import Analysis
from loop.analysis.observation import Observation
from loop.analysis.with_model import read_back
from loop.analysis.with_model.keeping import Accepted, holders
from loop.analysis.with_model.showing import Runs, clipped
from loop.analysis.with_model.trying import Bench
from loop.proof.nearness import explains
from loop.suite.scoring import score_each
from loop.suite.spec import EvalSpec
from loop.traces.notes.headlines import shorten

TOOLS = ("read_run", "search_runs", "try_checks", "propose_draft")
POINTS_AT_ONCE = 30
STEPS_AT_ONCE = 20
NOTE_ROOM, READ_ROOM = 1_500, 6_000
"""Characters."""

Json = Annotated[list[dict[str, Any]] | dict[str, Any] | str, WithJsonSchema({"type": "string"})]
"""Asked for as text, because some providers send an object with no listed properties as an empty one."""
Checks = Annotated[Json, Field(description="A JSON array of checks, all of which must hold.")]
Points = Annotated[
    list[str], Field(description='Those that it states, as "p1". If one names no step, "p1@12" gives it.')
]
Rubric = Annotated[
    str,
    Field(
        description="For a judge who sees a whole run and not the notes: the situation that it is about, what "
        "passes in it and what fails. With checks too, both must hold."
    ),
]
Within = Annotated[Json, Field(description="With a rubric: as in a check, to spare the judge other runs.")]
Hits = Annotated[Sequence[str], Field(description="The sampled hits, by run, that are the same mistake.")]


class Desk:
    def __init__(
        self, analysis: Analysis, points: Sequence[Observation], theme: Sequence[Observation]
    ) -> None:
        """`points` are those of the `theme` that are to be drafted now."""
        self.analysis, self.theme = analysis, theme
        self.points = {f"p{number}": seen for number, seen in enumerate(points, 1)}
        self.open = dict(self.points)
        self.runs = Runs(analysis, points)
        self.bench = Bench(analysis, self.runs)
        self.searched = [(row, held) for row, held in holders(analysis, points) if row.checks]
        self.accepted: list[Accepted] = []
        self._unproven: list[Accepted] = []

    def read_run(self, run: str, first_step: int, last_step: int) -> str:
        """These steps of a run. Long text is cut: ask for fewer steps to see more of each."""
        trace_id, last_step = self.runs.named(run), min(last_step, first_step + STEPS_AT_ONCE - 1)
        steps = self.runs.window(trace_id, first_step, last_step, READ_ROOM)
        return fenced([self.runs.heading(trace_id), *steps])

    def search_runs(self, pattern: str, role: Role = "assistant", run: str = "") -> str:
        """Counts the steps of this role whose text, calls or documents match an RE2 pattern, and shows some.

        With `run`, it looks only there, which finds the step of a point that names none.
        """
        return fenced(self.runs.search(pattern, role, self.runs.named(run) if run else None))

    def try_checks(self, checks: Checks) -> str:
        """What these checks do at each point and on the unnoted runs, with a sample of those that they fail."""
        return fenced(self.bench.trial(self.bench.checks(checks), self.open))

    def propose_draft(
        self,
        points: Points,
        title: Annotated[str, Field(description="The rule as a short instruction.")],
        expected_behavior: Annotated[str, Field(description="One or two sentences.")],
        checks: Checks = "",
        rubric: Rubric = "",
        applies_when: Within = "",
        same_mistake: Hits = (),
        remark: Annotated[str, Field(description="For the reviewer, if you overrule the search: why.")] = "",
    ) -> str:
        """Verifies a draft, and queues it for a person's review if it holds. Otherwise says why not."""
        steps = dict(map(self._claimed, points))
        prose = {
            "title": shorten(title, 120),
            "expected_behavior": expected_behavior,
            "rubric": rubric,
        }
        spec = self._composed(steps, checks, applies_when, {k: text.strip() for k, text in prose.items()})
        stated = {name: self.open[name] for name in steps}
        if not (missed := self._missed(spec, list(steps))) or not spec.deterministic_assertions:
            vouched = self._vouched(spec, stated, same_mistake)
            self._read_back(spec, stated)
            said = shorten(remark, 600)
            (self._unproven if missed else self.accepted).append(
                Accepted(spec, [*stated.values()], vouched, said)
            )
        if missed:
            raise InputError(f"it has to fail each of its points, at or near the step.\n{fenced(missed)}")
        self.open = {name: seen for name, seen in self.open.items() if name not in stated}
        return f"Accepted. {self._left()}"

    def last_resorts(self) -> list[Accepted]:
        """Rubrics that say what their points say, and that the judge did not bear out. The latest comes first.

        Such a one is still a better start for the reviewer than a template, or a rule about something else.
        """
        return self._unproven[::-1]

    def _left(self) -> str:
        return f"Points left: {', '.join(self.open) or 'none'}."

    def _claimed(self, claim: str) -> tuple[str, int | None]:
        name, _, step = claim.strip().partition("@")
        if name not in self.open:
            raise InputError(f"{name!r} is no point that waits for a draft. {self._left()}")
        seen = self.open[name]
        if step and step not in map(str, range(1, len(self.runs.real[seen.note.trace_id].steps) + 1)):
            raise InputError(f"the run of {name} has no step {step!r}")
        return name, seen.step or (int(step) if step else None)

    def _composed(
        self, steps: dict[str, int | None], written: Any, scope: Any, prose: dict[str, str]
    ) -> EvalSpec:
        checks, within = self.bench.checks(written), self.bench.scope(scope)
        if not steps or not (checks or prose["rubric"]):
            raise InputError("a draft needs points, and checks or a rubric")
        if within and not prose["rubric"]:
            raise InputError("with no rubric, put `applies_when` in the checks")
        self.bench.bounds.impersonal(prose)
        stated = [self.open[name] for name in steps]
        sources = [self.open[name].source.changed(step=step) for name, step in steps.items()]
        try:
            return drafts.compose(
                self.analysis, stated, checks, applies_when=within, sources=sources, **prose
            )
        except ValidationError as error:
            raise InputError(explain(error)) from None

    def _missed(self, spec: EvalSpec, names: list[str]) -> list[dict[str, Any]]:
        """A judge that gave no verdict is no fault of the draft, which stays unproven until one does."""
        jobs = (((n, s), spec, self.runs.real[s.trace_id]) for n, s in zip(names, spec.sources, strict=True))
        return [
            self.bench.at_point(name, source.trace_id, source.step, result)
            for (name, source), result in score_each(jobs, self.analysis.model)
            if not any(explains(breach, source.step) for breach in result.breaches)
            and not (result.verdict == "error" and (spec.uses_judge or result.questions))
        ]

    def _vouched(self, spec: EvalSpec, stated: dict[str, Observation], cited: Sequence[str]) -> list[str]:
        named = {self.runs.named(name) for name in cited}
        if not (checks := spec.deterministic_assertions):
            return []
        others = self.bench.others(checks)
        if not named.issuperset(self.bench.sample(checks)):
            raise InputError(
                "it fails unnoted runs that `same_mistake` does not list. If every hit below is the same mistake, "
                f"list them; if not, mend the checks.\n{fenced(self.bench.trial(checks, stated))}"
            )
        if self._rivals(spec, stated) and not any(result.verdict == "pass" for result in others.values()):
            raise InputError("no other run passes it, so it cannot take the place of the search's rule")
        return sorted(name for name in named if name in others and others[name].verdict == "fail")

    def _rivals(self, spec: EvalSpec, stated: dict[str, Observation]) -> list[str]:
        """The search's other rules for these points."""
        return [
            self.runs.stand_ins.known(" ".join(parse_check(check).sentence() for check in row.checks))
            for row, held in self.searched
            if row.checks != spec.plain().get("deterministic_assertions") and set(held) & set(stated.values())
        ]

    def _read_back(self, spec: EvalSpec, stated: dict[str, Observation]) -> None:
        if not (model := self.analysis.model):
            return
        stand_ins, rivals = self.runs.stand_ins, self._rivals(spec, stated)
        notes = {name: clipped(stand_ins.text(seen.text), NOTE_ROOM) for name, seen in stated.items()}
        rule = stand_ins.known(" ".join(spec.sentences()))
        if unstated := read_back.unstated(model, rule, rivals, [*notes.values()], not spec.uses_judge):
            raise InputError(
                "a second reader, who saw only the notes and the rule, does not find that it says what "
                f"{', '.join(name for name, text in notes.items() if text in unstated)} says"
                + " better than the search's rule does" * bool(rivals)
                + f". The rule read:\n{fenced([rule])}"
            )
