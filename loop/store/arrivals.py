"""An export's traces get new numbers in a store that has others. What counts by those numbers has to follow."""

from typing import Any

from sqlmodel import Session, col, func, select, update

from loop.store import findings
from loop.store.tables import Theme, TraceRow
from loop.store.tables.findings import FindingKind, FindingRow

NUMBERS = ("arrival", "fixed_after")
"""The columns that hold a trace's number."""


class Arrivals:
    def __init__(self, session: Session) -> None:
        """Before any row is loaded."""
        self._session = session
        self._last = session.exec(select(func.max(TraceRow.number))).one() or 0
        self._own_themes = set(session.exec(select(Theme.theme_id)))
        self._there: dict[str, int] = {}
        self._fixed_there: dict[str, int] = {}

    def seen(self, table: str, row: dict[str, Any]) -> dict[str, Any]:
        if table == "trace":
            self._there[row.get("trace_id", "")] = row.get("number") or 0
        elif table == "theme" and row.get("fixed_after") is not None:
            self._fixed_there[row.get("theme_id", "")] = row["fixed_after"]
        return row

    def renumber(self) -> None:
        session = self._session
        number = select(TraceRow.number).where(TraceRow.trace_id == FindingRow.trace_id).scalar_subquery()
        session.exec(update(FindingRow).where(col(FindingRow.arrival) != number).values(arrival=number))
        listed = select(TraceRow.trace_id, TraceRow.number, TraceRow.started_at)
        rows = session.exec(listed.order_by(col(TraceRow.number)))
        came = [(number or 0, self._there[name], at) for name, number, at in rows if name in self._there]
        for theme in session.exec(select(Theme).where(col(Theme.fixed_at).is_not(None))).all():
            fixed = self._fixed_there.get(theme.theme_id, 0)
            if theme.theme_id not in self._own_themes:
                theme.fixed_after = max((here for here, there, _ in came if there <= fixed), default=0)
                continue
            # Runs from before this store's own fix arrive only now, and are no return. Its own later runs still are.
            past = self._last
            for here, there, at in came:
                if here > self._last:
                    if there > fixed and theme.fixed_at and at > theme.fixed_at:
                        break
                    past = here
            if past > self._last:
                kinds = session.exec(select(FindingKind.kind).filter_by(theme_id=theme.theme_id)).all()
                own = findings.since(kinds, theme.fixed_after or 0).where(FindingRow.arrival <= self._last)
                theme.returned_in, theme.fixed_after = theme.returned_in or session.exec(own).first(), past
