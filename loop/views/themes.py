"""Themes as people see them."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from loop.analysis.coverage import contents
from loop.analysis.gaps import WAITS, gaps
from loop.proof.catalog import Entry
from loop.store import findings
from loop.store import themes as stored
from loop.store.tables import Feedback, Theme
from loop.store.tables.findings import FindingRow
from loop.traces.blame import SET_ASIDE
from loop.workspace import Workspace

LISTED_FINDINGS = 20


@dataclass(frozen=True)
class ThemeView:
    theme: Theme
    points: dict[str, Feedback]
    """By key, each as if its note made only that point."""
    evals: list[Entry]
    findings: list[FindingRow]
    """The newest few. `finding_count` has them all."""
    finding_count: int
    kinds: list[str]
    """The values of `FindingRow.kind` that are in this theme."""
    by_day: Counter[date]
    """Its notes and findings, by the day on which their run started. Reruns are left out."""
    found_again: str | None
    in_reruns: int
    """Those of its findings that are in reruns, which the overview leaves out."""

    @cached_property
    def notes(self) -> list[Feedback]:
        """One for each note, with the words of all its points that are in this theme."""
        found: dict[str, Feedback] = {}
        for note in self.points.values():
            if (first := found.setdefault(note.feedback_id, note)) is not note:
                joined = {"summary": f"{first.summary}\n{note.summary}"}
                found[note.feedback_id] = Feedback.model_validate(first.model_dump() | joined)
        return list(found.values())

    @property
    def count(self) -> int:
        return len(self.notes) + self.finding_count

    @property
    def trace_ids(self) -> list[str]:
        """Those of its notes, then those of its listed findings."""
        return list(dict.fromkeys([*(n.trace_id for n in self.notes), *(f.trace_id for f in self.findings)]))

    @property
    def approved(self) -> list[Entry]:
        return [entry for entry in self.evals if entry.status == "approved" or entry.has_pending_edit]

    @property
    def returned_in(self) -> str | None:
        """A trace that arrived after the fix, and fails one of its evals or has one of its findings."""
        return self.theme.returned_in or self.found_again

    @property
    def status(self) -> str:
        """`open`, `covered`, `fixed` or `returned`; or else `dismissed`, `not_the_agent` or `no_mistake`."""
        if self.theme.dismissed:
            return "dismissed"
        if self.theme.fixed_at:
            return "returned" if self.returned_in else "fixed"
        if self.theme.blame in SET_ASIDE:
            return "no_mistake" if self.theme.blame == "nobody" else "not_the_agent"
        return "covered" if self.approved else "open"

    def gaps(self) -> dict[str, list[str]]:
        """The keys of its points that are in no eval, by the reason."""
        found: dict[str, list[str]] = {}
        for key, note in self.points.items():
            if note.no_eval_reason:
                found.setdefault(note.no_eval_reason, []).append(key)
        return found

    def plain(self) -> dict[str, Any]:
        """`trend` counts by week, named by its Monday. Weeks with none are left out."""
        weeks: Counter[str] = Counter()
        for day, count in sorted(self.by_day.items()):
            weeks[str(day - timedelta(day.weekday()))] += count
        return {
            **self.theme.model_dump(include={"theme_id", "title", "description", "blame", "named_by"}),
            "status": self.status,
            "returned_in": self.returned_in,
            "count": self.count,
            "feedback_ids": [note.feedback_id for note in self.notes],
            "eval_ids": [entry.eval_id for entry in self.evals],
            "evidence": [
                note.model_dump(include={"feedback_id", "trace_id", "step", "summary", "no_eval_reason"})
                | {"point_id": key}
                for key, note in self.points.items()
            ],
            "finding_count": self.finding_count,
            "findings": [
                row.model_dump(include={"finding_id", "trace_id", "step", "type", "blame", "evidence"})
                for row in self.findings
            ],
            "trend": dict(weeks),
        }


def undrafted(views: list[ThemeView]) -> int:
    """The notes that have a theme, and still wait for an analysis."""
    return len({view.points[key].feedback_id for view in views for key in view.gaps().get(WAITS, ())})


def themes(workspace: Workspace) -> list[ThemeView]:
    """The agent's mistakes first, those that people noted before the rest, the largest on top."""
    store, views = workspace.store, []
    tallies, started = findings.tallies(store), stored.noted_starts(store)
    reasons = gaps(workspace)
    for theme, own, placed, evals in contents(workspace, stored.by_id(store).values()):
        points = {one.point.key: one.as_note() for one in own}
        for key, note in points.items():
            note.no_eval_reason = reasons.get(key)
        notes = {note.feedback_id: note for note in points.values()}.values()
        if (kinds := [kind for kind in placed if kind in tallies]) or notes:
            days: Counter[date] = sum((tallies[kind].by_day for kind in kinds), Counter())
            noted = Counter(started.get(note.trace_id, note.created_at).date() for note in notes)
            newest, fixed = findings.latest(store, kinds, LISTED_FINDINGS), theme.fixed_after
            again = None if fixed is None else findings.first_since(store, kinds, fixed)
            rerun = sum(tallies[kind].in_reruns for kind in kinds)
            views.append(
                ThemeView(
                    theme, points, evals, newest, days.total() + rerun, kinds, days + noted, again, rerun
                )
            )
    return sorted(
        views,
        key=lambda view: (
            view.theme.blame in SET_ASIDE,
            view.theme.blame != "agent",
            view.theme.dismissed,
            -len(view.notes),
            -view.finding_count,
            view.theme.theme_id,
        ),
    )
