"""Drafting an eval from one note while its writer waits: by code alone, or by their answer to its question."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from judges.checks import parse_check
from judges.errors import InputError
from loop.analysis import drafting, drafts, matching, theming
from loop.analysis.blame import EXPLANATION
from loop.analysis.context import Analysis
from loop.analysis.following import JOINED
from loop.analysis.observation import Observation
from loop.analysis.points import find_points
from loop.analysis.search.corpus import Corpus
from loop.analysis.search.stated import stated_checks
from loop.common.progress import silent
from loop.proof import catalog, sample
from loop.proof.catalog import Entry
from loop.review import decisions
from loop.store import evals, matches, points, traces
from loop.store.tables import EvalRow
from loop.store.tables.matches import MatchRow
from loop.workspace import Workspace

PEERS = 8
"""The likest notes, which lend their support, as they would in a whole analysis."""


class _Quick(Analysis):
    """Checks are tried on the sample that is already in memory."""

    @cached_property
    def corpus(self) -> Corpus:
        own = [seen for seen in self.observations() if seen.blame == "agent"]
        drawn = sample.sample(self.workspace.store).runs
        runs = {trace_id: run.transcript.under(self.profile) for trace_id, run in drawn.items()}
        return Corpus(runs | {seen.note.trace_id: seen.transcript for seen in own if seen.transcript}, own)


@dataclass
class _Answered(_Quick):
    """One point moves. The notes that are in no eval yet are left for an analysis, which searches for their checks."""

    point: str = ""

    def draftable(self) -> list[Observation]:
        placed = {self.point, *(key for row in evals.rows(self.workspace.store) for key in row.point_keys)}
        return [seen for seen in super().draftable() if seen.is_among(placed)]

    def follow(self) -> None:
        theming.group_notes(self, only=[self.point])
        drafting.draft_judges(self)


def draft(workspace: Workspace, feedback_id: str, who: str) -> Entry:
    """The eval for this note: a new draft with its proof, or one that already has its rule and now has the note.

    Each point of the note gets its own, and the first is given.
    """
    analysis = _Quick(workspace, None, silent)
    find_points(analysis, feedback_id)
    observations = analysis.observations()
    own = [seen for seen in observations if seen.feedback_id == feedback_id]
    if not own:
        raise InputError(f"the note {feedback_id} is dismissed, or still to be confirmed")
    traces.get(workspace.store, own[0].note.trace_id)
    found = [_draft(analysis, seen, observations, who) for seen in own if seen.blame == "agent"]
    if not found:
        raise InputError(EXPLANATION.get(own[0].blame, "Its theme is not known to be the agent's fault."))
    theming.group_notes(analysis, only=[feedback_id])
    return found[0]


def _draft(analysis: Analysis, seen: Observation, observations: list[Observation], who: str) -> Entry:
    live = _live(analysis.workspace)
    if known := next((entry for entry in live if seen.is_among(entry.row.point_keys)), None):
        return known
    return _file(analysis, seen, _best(analysis, seen, observations), who)


def answer(workspace: Workspace, point: str, meant: bool, who: str) -> tuple[Entry, str] | None:
    """To "This step also breaks …; is that what you meant?".

    A yes gives the eval that now has the note, and says what became of a judge that someone had worked on.
    """
    analysis = _Answered(workspace, None, silent, point=point)
    question = next((row for row in matches.load(workspace.store) if row.point == point), None)
    seen = next((seen for seen in analysis.observations() if seen.id == point and seen.transcript), None)
    if question is None or question.standing != "asked" or seen is None:
        raise InputError(f"no question about {point} is open; `regrade questions` lists those that are")
    answered = MatchRow.model_validate(question, update={"standing": "yes" if meant else "no"})
    matches.replace(workspace.store, [point], [answered])
    if not meant:
        return None
    own = [e for e in _live(workspace) if seen.source in e.spec.sources and e.spec.scoring_method == "judge"]
    entry = _file(
        analysis, seen, drafts.Draft(drafts.compose(analysis, [seen], [parse_check(question.rule)])), who
    )
    fates = [_leave(judge, entry, who) for judge in own if judge.row.touched]
    analysis.follow()
    return entry, " ".join(fates)


def _leave(judge: Entry, meant: Entry, who: str) -> str:
    """One that was only drafted, and for this note alone, has nothing left to judge."""
    done = {one.action for one in evals.decisions(judge.workspace.store, judge.eval_id) if one.who != "code"}
    if judge.status == "draft" and done <= {"drafted", "rejected", "undone"} and len(judge.spec.sources) == 1:
        decisions.reject(judge.workspace, judge, who, f"Its note means {meant.eval_id}.")
        return f"The judge that was drafted for it, {judge.eval_id}, is rejected."
    return f"The judge {judge.eval_id} keeps the note too, since someone has worked on it."


def ask_again(workspace: Workspace, point: str) -> None:
    """Forgets an answer, once what it did to the evals is undone. The note gets its theme and judge back."""
    answered = (row for row in matches.load(workspace.store) if row.point == point)
    asked = [MatchRow.model_validate(row, update={"standing": "asked"}) for row in answered]
    matches.replace(workspace.store, [point], asked)
    points.unplace(workspace.store, point)
    _Answered(workspace, None, silent, point=point).follow()


def _states(row: EvalRow, checks: list[dict[str, Any]]) -> bool:
    """As they are, or as corrected. A judge or another kind of check in their place is about another mistake."""
    corrected = bool(row.checks) and not row.is_another_reading(row.checks)
    return checks == row.checks or (checks == row.mistake and corrected)


def _file(analysis: Analysis, seen: Observation, made: drafts.Draft, who: str) -> Entry:
    workspace, checks = analysis.workspace, made.spec.plain().get("deterministic_assertions", [])
    twin = next((e for e in _live(workspace) if checks and _states(e.row, checks)), None)
    if twin is None:
        drafts.save(analysis, [made], replacing=[], read=None)  # whatever else has the note: they asked
    entry = twin or next(
        e for e in _live(workspace) if seen.source in e.spec.sources and e.row.checks == checks
    )
    spec = entry.spec.changed(sources=[*entry.spec.sources, seen.source]) if twin else entry.spec
    proof = sample.quick_proof(workspace, entry.row, spec)
    action = JOINED if twin else "drafted"
    with decisions.changing(entry, action, who, content={"note": seen.id}) as row:
        row.spec, row.proof = spec.plain(), proof.stored()
    return replace(entry, row=row)


def _live(workspace: Workspace) -> list[Entry]:
    return [entry for entry in catalog.adopt(workspace, quick=True) if entry.status in ("draft", "approved")]


def _best(analysis: Analysis, seen: Observation, observations: list[Observation]) -> drafts.Draft:
    """What the note spells out, or else the check that it means, or else a judge."""
    assert seen.transcript
    rubric = drafts.noted_mistake_rubric([seen])
    written, needs_judge = stated_checks(analysis.corpus, seen, seen.transcript)
    stated = [parse_check(check) for check in written]
    if any(check.score(seen.transcript).verdict == "fail" for check in stated):
        return drafts.Draft(drafts.compose(analysis, [seen], stated, rubric=rubric if needs_judge else None))
    others = [o for o in observations if o is not seen and o.transcript and o.blame == "agent"]
    alike = analysis.likeness.between([seen.said], [other.said for other in others])[0] if others else []
    peers = [other for _, other in sorted(zip(alike, others, strict=True), key=lambda pair: -pair[0])]
    for chosen in matching.explain(analysis, [seen], peers[:PEERS]):
        if seen in chosen.explained:
            return drafts.Draft(drafts.compose(analysis, [seen], [chosen.check]), chosen.runners_up)
    return drafts.Draft(drafts.compose(analysis, [seen], rubric=rubric))
