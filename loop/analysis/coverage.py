"""The evals that cover each theme, and noticing by them that a fixed one has come back. Reruns do not count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from loop.proof.catalog import Entry, entries
from loop.store import findings, points, themes, traces
from loop.store.points import Noted
from loop.store.tables import Theme
from loop.workspace import Workspace


def contents(
    workspace: Workspace, wanted: Iterable[Theme]
) -> Iterator[tuple[Theme, list[Noted], list[str], list[Entry]]]:
    """Each theme with its points, its kinds of finding, and the draft or approved evals that were made from them."""
    kinds = findings.kinds(workspace.store).values()
    live = [entry for entry in entries(workspace) if entry.status in ("draft", "approved")]
    noted: dict[str | None, list[Noted]] = defaultdict(list)
    for one in points.load(workspace.store):
        noted[one.point.theme_id].append(one)
    for theme in wanted:
        ids = {name for point, _ in noted[theme.theme_id] for name in (point.key, point.feedback_id)}
        drafted = {row.kind: row.eval_id for row in kinds if row.theme_id == theme.theme_id}
        evals = [e for e in live if e.eval_id in drafted.values() or ids.intersection(e.row.point_keys)]
        yield theme, noted[theme.theme_id], list(drafted), evals


def reopen(workspace: Workspace, failures: Collection[tuple[str, str]]) -> list[str]:
    """Takes the `(eval_id, trace_id)` of failed checks, and gives the ids of the fixed themes that they bring back."""
    returned = []
    for theme, evals in _fixed(workspace) if failures else ():
        own = {entry.eval_id for entry in evals}
        failed = {trace_id for eval_id, trace_id in failures if eval_id in own}
        since = traces.ids(workspace.store, after=theme.fixed_after or 0) if failed else []
        first = next(filter(failed.__contains__, since), None)
        if first and themes.mark_returned(workspace.store, theme, first):
            returned.append(theme.theme_id)
    return returned


def look_for_returns(workspace: Workspace, only: str | None = None) -> None:
    """A proof lists only its first hits, so the traces since each fix are scored here, until one fails."""
    store = workspace.store
    for theme, evals in _fixed(workspace):
        own = (entry for entry in evals if only in (None, entry.eval_id))
        # The file is what is in force, also while a correction waits.
        specs = [spec for entry in own if (spec := entry.filed()) and not theme.dismissed]
        for trace in traces.stream(store, traces.ids(store, after=theme.fixed_after or 0)) if specs else ():
            if any((result := spec.by_code(trace.transcript)) and result.verdict == "fail" for spec in specs):
                themes.mark_returned(store, theme, trace.trace_id)
                break


def _fixed(workspace: Workspace) -> list[tuple[Theme, list[Entry]]]:
    fixed = [t for t in themes.by_id(workspace.store).values() if t.fixed_at and not t.returned_in]
    return [(theme, evals) for theme, _, _, evals in contents(workspace, fixed)] if fixed else []
