"""Why a point is in no draft or eval. It is worked out when asked for, so that it follows each decision."""

from collections import defaultdict
from collections.abc import Sequence

from loop.analysis.blame import EXPLANATION
from loop.proof.catalog import Entry, entries
from loop.store import notes, points, themes
from loop.store.drafts import is_shelved
from loop.store.engine import Store
from loop.store.points import Noted
from loop.workspace import Workspace

MOST_QUOTED = 30
"""Points in one judge's rubric. Each is sent with every run that the judge reads."""
WAITS = "It waits for the next analysis."


def ruled_out(store: Store, every: Sequence[Noted]) -> dict[str, str]:
    """By key, for each point that cannot be drafted."""
    known, missing, found = themes.by_id(store), set(notes.waiting_for_traces(store)), {}
    for point, note in every:
        theme = known.get(point.theme_id or "")
        if theme and theme.blame != "agent":
            found[point.key] = EXPLANATION.get(theme.blame, "Its theme is not known to be the agent's fault.")
        elif theme and theme.dismissed:
            found[point.key] = "Its theme was dismissed."
        elif note.trace_id in missing:
            found[point.key] = f"Its trace, {note.trace_id}, has not been imported."
    return found


def gaps(workspace: Workspace) -> dict[str, str]:
    """By key, for each point that no draft or approved eval claims."""
    every = points.load(workspace.store)
    reasons = ruled_out(workspace.store, every)
    claiming: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries(workspace):
        for key in entry.row.point_keys:
            claiming[key].append(entry)
    own = {p.key: [*claiming[p.key], *claiming[p.feedback_id]] for p, _ in every}
    live = {key: [e for e in held if e.status in ("draft", "approved")] for key, held in own.items()}
    judges: dict[str | None, list[Entry]] = defaultdict(list)
    for point, _ in every:
        held = [entry for entry in live[point.key] if entry.row.touched] or own[point.key]
        judges[point.theme_id] += [entry for entry in held if entry.row.scoring_method == "judge"]
    return {
        point.key: reasons.get(point.key)
        or _undrafted(own[point.key], judges[point.theme_id] if point.theme_id else [])
        for point, _ in every
        if not live[point.key]
    }


def _undrafted(own: list[Entry], judges: list[Entry]) -> str:
    if own:
        retired = own[0].status == "rejected" and own[0].row.path
        return f"Its eval, {own[0].eval_id}, is {'retired' if retired else own[0].status}."
    for judge in judges:
        refused = judge.status == "rejected" and not is_shelved(judge.workspace.store, judge.row)
        if refused or (judge.status != "rejected" and len(judge.row.point_keys) >= MOST_QUOTED):
            why = "was rejected" if refused else f"quotes {MOST_QUOTED} others"
            return (
                f"The judge of its theme, {judge.eval_id}, {why}, so an analysis gives it a draft only if a check "
                "fits it. Split it off if it is another mistake."
            )
    return WAITS
