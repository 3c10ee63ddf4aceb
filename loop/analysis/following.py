"""A draft follows its theme's dismissal or split, and keeps what a person has done to it."""

from collections.abc import Sequence
from typing import Any

from loop.analysis import drafts
from loop.analysis.context import Analysis
from loop.analysis.observation import Observation
from loop.proof.stored import spec_of
from loop.store import drafts as stored
from loop.store import evals
from loop.store.tables import EvalRow

JOINED = "added a note"


def follow_themes(analysis: Analysis) -> None:
    """An eval that is in a suite is left alone: only a person retires it."""
    store, every, themes = analysis.workspace.store, analysis.observations(), analysis.themes()
    dismissed = {theme_id for theme_id, theme in themes.items() if theme.dismissed}
    for row in evals.rows(store):
        shelved = stored.is_shelved(store, row)
        if row.path or not (row.status == "draft" or shelved):
            continue
        claimed = drafts.claimed_by(row, every)
        standing = [seen for seen in claimed if seen.blame == "agent" and seen.note.theme_id not in dismissed]
        if kept := _together(analysis, row, standing):
            if shelved or kept != claimed:
                spec = _narrowed(analysis, row, claimed, kept)
                stored.follow(store, row, "followed its theme", spec=spec, proof={}, status="draft")
        elif claimed and not drafts.is_settled(row):
            stored.replace(store, [], [row.eval_id])
        elif claimed and not shelved:
            stored.follow(store, row, stored.SHELVED, status="rejected")


def _together(analysis: Analysis, row: EvalRow, points: list[Observation]) -> list[Observation]:
    """Those of one theme, and those that a person has added to the draft since they told them apart."""
    if (kept := drafts.of_one_theme(analysis, points)) == points:
        return kept
    themes, history = analysis.themes(), evals.decisions(analysis.workspace.store, row.eval_id)
    parted = max(themes[seen.note.theme_id].created_at for seen in points if seen.note.theme_id)
    added = {one.content["note"] for one in history if one.action == JOINED and one.at >= parted}
    kept = drafts.of_one_theme(analysis, [seen for seen in points if seen.id not in added])
    return [seen for seen in points if seen in kept or seen.id in added]


def _narrowed(
    analysis: Analysis, row: EvalRow, claimed: Sequence[Observation], kept: Sequence[Observation]
) -> dict[str, Any]:
    """What code would write for the points that stay, wherever the draft still has what it wrote for all."""
    checks = spec_of(analysis.workspace, row).deterministic_assertions
    before, after = (
        drafts.compose(
            analysis, own, checks, rubric=drafts.noted_mistake_rubric(own) if row.spec.get("rubric") else None
        ).plain()
        for own in (claimed, kept)
    )
    spec = {**row.spec, "sources": after["sources"]}
    for name in ("title", "expected_behavior", "source_trace_id"):
        if spec.get(name) == before[name]:
            spec[name] = after[name]
    if rubric := spec.get("rubric"):
        gone = set(before["rubric"].splitlines()) - set(after["rubric"].splitlines())
        spec["rubric"] = "\n".join(line for line in rubric.splitlines() if line not in gone) or rubric
    return spec
