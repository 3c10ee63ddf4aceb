"""Searching for the notes' checks, and keeping the grounds and the questions for the reviewer."""

from collections.abc import Sequence

from judges.checks import Check
from loop.analysis.context import Analysis
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import Match
from loop.analysis.search.choice import Chosen, choose
from loop.store import matches
from loop.store.tables.matches import MatchRow, Standing


def explain(
    analysis: Analysis, observations: Sequence[Observation], beside: Sequence[Observation] = ()
) -> list[Chosen]:
    """The notes `beside` only lend their support. One whose question a person has answered is not searched again."""
    store = analysis.workspace.store
    answered = {row.point for row in matches.load(store) if row.standing in matches.ANSWERS}
    if not (open_ := [seen for seen in observations if seen.id not in answered]):
        return []
    choice = choose(analysis.corpus, [*open_, *beside], analysis.likeness, analysis.progress)
    drafted = {seen: chosen.check for chosen in choice.drafts for seen in chosen.explained}

    def row(match: Match, check: Check, standing: Standing) -> MatchRow:
        seen = match.seen
        return MatchRow(
            point=seen.id,
            feedback_id=seen.feedback_id,
            note_hash=seen.note.content_hash,
            rule=check.plain(),
            standing=standing,
            points=choice.weights.points(match),
        )

    rows = [
        row(m, drafted[m.seen], "spelled_out" if m.seen in choice.spelled_out else "said")
        for m in choice.meant
    ]
    rows += [row(match, check, "asked") for match, check in choice.asked]
    points = {seen.id for seen in open_}
    matches.replace(store, points, [row for row in rows if row.point in points])
    return choice.drafts
