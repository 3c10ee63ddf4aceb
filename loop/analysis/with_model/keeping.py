"""Which points are open to a model's or a coding agent's draft, and putting one in the place of code's."""

from collections.abc import Sequence
from dataclasses import dataclass

from judges.checks import parse_check
from loop.analysis import drafting, drafts
from loop.analysis.context import Analysis
from loop.analysis.observation import Observation, as_read
from loop.store import drafts as stored
from loop.store import evals
from loop.store.tables import EvalRow
from loop.suite.spec import EvalSpec


@dataclass(frozen=True)
class Accepted:
    spec: EvalSpec
    points: list[Observation]
    same_mistake: list[str]
    """Unnoted runs that it fails, and that its drafter holds to make the mistake. That is no person's label."""
    remark: str


def holders(analysis: Analysis, points: Sequence[Observation]) -> list[tuple[EvalRow, list[Observation]]]:
    """Code's own drafts for these points, each with those that it holds."""
    rows = (row for row in evals.rows(analysis.workspace.store) if not drafts.is_settled(row))
    return [(row, held) for row in rows if (held := drafts.claimed_by(row, points))]


def open_points(analysis: Analysis) -> dict[str, tuple[list[Observation], list[Observation]]]:
    """By theme, all its points and the open ones. Assertions that a note spelled out are the reviewer's own."""
    every = analysis.draftable()
    points, themes = drafts.unsettled(analysis, every), drafting.by_theme(every)
    spelled = [seen for seen in points if seen.note.required_observations or seen.note.prohibited_claims]
    own = {seen for row, held in holders(analysis, spelled) if row.checks for seen in held}
    waiting = drafting.by_theme([seen for seen in points if seen not in own])
    return {theme_id: (themes[theme_id], members) for theme_id, members in waiting.items()}


def keep(analysis: Analysis, accepted: Accepted, by: str) -> EvalRow | None:
    """The points that it does not state stay in code's draft. None if one has changed, or has another draft by now."""
    store, spec, points = analysis.workspace.store, accepted.spec, accepted.points
    if len(drafts.unsettled(analysis, points)) < len(points):
        return None
    checks, taken = spec.plain().get("deterministic_assertions", []), {seen.id for seen in points}
    old = [row for row, _ in holders(analysis, points)]
    rest, draftable = [], analysis.draftable()
    for row in old:
        left = [seen for seen in drafts.claimed_by(row, draftable) if seen.id not in taken]
        if (row.checks, row.spec.get("rubric")) == (checks, spec.rubric):  # one rule is one draft
            spec = spec.changed(sources=[*spec.sources, *(seen.source for seen in left)])
        elif left:
            rubric = drafts.noted_mistake_rubric(left) if row.spec.get("rubric") else None
            again = drafts.compose(
                analysis, left, [parse_check(check) for check in row.checks], rubric=rubric
            )
            rest.append(drafts.Draft(again, [parse_check(check) for check in row.runners_up]))
    rule, read = (checks, spec.rubric), as_read([*draftable, *points])
    twin = next(
        (r for r in evals.rows(store) if drafts.is_settled(r) and (r.checks, r.spec.get("rubric")) == rule),
        None,
    )
    if twin:  # so a rule that a person has rejected does not come back
        stored.add_sources(store, twin.eval_id, [source.plain() for source in spec.sources], read)
        drafts.save(analysis, rest, [row.eval_id for row in old], read)
        return twin
    others = [parse_check(c) for row in old for c in (*row.checks, *row.runners_up) if [c] != checks]
    if not drafts.save(analysis, [drafts.Draft(spec, others, by), *rest], [row.eval_id for row in old], read):
        return None
    row = next(row for row in evals.rows(store) if row.drafted_by == by and drafts.claimed_by(row, points))
    runs = ", ".join(accepted.same_mistake)
    word = runs and f"By its own word, which no person has confirmed, these make the same mistake: {runs}."
    if reason := f"{accepted.remark} {word}".strip():
        stored.put_word(store, row.eval_id, by, reason, {"same_mistake": accepted.same_mistake})
    return row
