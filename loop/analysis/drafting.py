"""Drafting by code: a check where one says what the notes say, and otherwise a judge."""

from collections import defaultdict

from judges.checks import Check, parse_check
from loop.analysis import drafts, matching
from loop.analysis.context import Analysis
from loop.analysis.following import follow_themes
from loop.analysis.gaps import MOST_QUOTED, ruled_out
from loop.analysis.observation import Observation, as_read
from loop.analysis.search.stated import stated_checks
from loop.store import evals, points
from loop.store.drafts import is_shelved, put_gap_reasons
from loop.store.tables.feedback import point_key


def _own_drafts(analysis: Analysis, judges: bool) -> list[str]:
    rows = evals.rows(analysis.workspace.store)
    return [
        row.eval_id
        for row in rows
        if not drafts.is_settled(row) and (row.scoring_method == "judge") == judges
    ]


def draft_checks(analysis: Analysis) -> None:
    follow_themes(analysis)
    observations = analysis.draftable()
    made = _stated(analysis, observations) if observations else []
    spelled_out = {point_key(s.feedback_id, s.point) for draft in made for s in draft.spec.sources}
    rest = [seen for seen in observations if seen.id not in spelled_out]
    for chosen in matching.explain(analysis, rest):
        if explained := _left_to_draft(analysis, chosen.explained, [chosen.check]):
            made.append(drafts.Draft(drafts.compose(analysis, explained, [chosen.check]), chosen.runners_up))
    if not drafts.save(analysis, made, _own_drafts(analysis, judges=False), as_read(observations)):
        draft_checks(analysis)


def _left_to_draft(
    analysis: Analysis, explained: list[Observation], checks: list[Check]
) -> list[Observation]:
    explained = drafts.of_one_theme(analysis, explained)
    drafts.add_to_settled(analysis, explained, checks)
    return drafts.unsettled(analysis, explained)


def _stated(analysis: Analysis, observations: list[Observation]) -> list[drafts.Draft]:
    """Drafts from notes that list what must and must not be said, where their own run breaks that."""
    alike: dict[str, list[Observation]] = defaultdict(list)
    found = {}
    for seen in observations:
        if seen.transcript and (seen.note.required_observations or seen.note.prohibited_claims):
            written, needs_judge = stated_checks(analysis.corpus, seen, seen.transcript)
            checks = [parse_check(check) for check in written]
            if any(check.score(seen.transcript).verdict == "fail" for check in checks):
                alike[str(written)].append(seen)
                found[str(written)] = checks, needs_judge
    made = []
    for key, group in alike.items():
        checks, needs_judge = found[key]
        if explained := _left_to_draft(analysis, group, checks):
            rubric = drafts.noted_mistake_rubric(explained) if needs_judge else None
            made.append(drafts.Draft(drafts.compose(analysis, explained, checks, rubric=rubric)))
    return made


def by_theme(observations: list[Observation]) -> dict[str, list[Observation]]:
    members: dict[str, list[Observation]] = defaultdict(list)
    for seen in observations:
        members[seen.note.theme_id or ""].append(seen)
    return members


def draft_judges(analysis: Analysis) -> None:
    """One judge a theme, for its points that no other eval states. None, if a person has rejected the last."""
    follow_themes(analysis)
    store = analysis.workspace.store
    rows = evals.rows(store)
    checked = {key for row in rows if row.scoring_method != "judge" for key in row.point_keys}
    refused = {
        key
        for row in rows
        if row.scoring_method == "judge" and row.status == "rejected" and not is_shelved(store, row)
        for key in row.point_keys
    }
    # Those for which a person has asked for another draft since.
    refused -= {key for row in rows if row.touched and row.status != "rejected" for key in row.point_keys}
    every = analysis.draftable()
    waiting = by_theme([seen for seen in drafts.unsettled(analysis, every) if not seen.is_among(checked)])
    closed = by_theme([seen for seen in every if seen.is_among(refused)])
    quoted = [members[:MOST_QUOTED] for theme_id, members in waiting.items() if theme_id not in closed]
    made = [drafts.compose(analysis, own, rubric=drafts.noted_mistake_rubric(own)) for own in quoted]
    if not drafts.save(
        analysis, list(map(drafts.Draft, made)), _own_drafts(analysis, judges=True), as_read(every)
    ):
        draft_judges(analysis)


def explain_gaps(analysis: Analysis) -> None:
    """Stores the reason on each note that has no point that can be drafted."""
    store = analysis.workspace.store
    every, reasons = points.load(store), dict[str, str | None]()
    found = ruled_out(store, every)
    for point, note in every:
        reasons[note.feedback_id] = found.get(point.key) if reasons.get(note.feedback_id, "first") else None
    stored = {note.feedback_id: note.no_eval_reason for _, note in every}
    put_gap_reasons(store, {name: reason for name, reason in reasons.items() if reason != stored[name]})
