"""Putting each point in a theme. Themes keep their ids, and code never undoes a model's or a person's placing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from judges.checks import Check, parse_check
from judges.digests import digest
from loop.analysis import naming
from loop.analysis.clustering import Group, cluster
from loop.analysis.context import Analysis
from loop.analysis.observation import Observation, as_read
from loop.analysis.recurring import themes_at_notes
from loop.store import evals, points
from loop.store import themes as stored
from loop.store.tables import Theme
from loop.store.tables.feedback import EXAMPLE
from loop.traces.blame import SET_ASIDE, Blame
from loop.traces.notes.headlines import shorten

_SET_ASIDE = {
    "user": "The user's mistakes, not the agent's",
    "test_rig": "Faults of the test rig, not of the agent",
    "nobody": "Notes that report no mistake",
}


@dataclass
class Placing:
    members: list[Observation]
    title: str
    description: str
    blame: Blame = "agent"
    theme_id: str | None = None


def checks_by_note(analysis: Analysis) -> dict[str, str]:
    """The eval whose assertions explain each point."""
    rows = [row for row in evals.rows(analysis.workspace.store) if row.status != "rejected" and row.mistake]
    return {key: row.eval_id for row in rows for key in row.point_keys}


def group_notes(analysis: Analysis, only: Collection[str] | None = None) -> None:
    """With `analysis.again`, the themes that only code has touched are made anew, and hand their ids down.

    With `only` these notes or points, the others that have no theme yet wait for an analysis. So does the wording
    of a theme, unless a note has left it.
    """
    themes, check_of = analysis.themes(), checks_by_note(analysis)
    placings, agents = [], []
    aside: dict[Blame, list[Observation]] = defaultdict(list)
    for seen in analysis.observations():
        if not (only is None or seen.note.theme_id or seen.is_among(only)):
            continue
        if seen.blame == "agent":
            agents.append(seen)
        elif seen.blame in SET_ASIDE and seen.note.placed_by == "code":
            aside[seen.blame].append(seen)
    for blame, members in aside.items():
        theme_id = f"theme-{blame.replace('_', '-')}"
        placings.append(
            Placing(members, _SET_ASIDE[blame], "No new eval is drafted from these notes.", blame, theme_id)
        )
    found_first = themes_at_notes(analysis)
    kept = {
        theme_id: theme
        for theme_id, theme in themes.items()
        if theme.blame == "agent" and not (analysis.again and theme.named_by == "code")
    }
    checks = {
        row.eval_id: [parse_check(check) for check in row.mistake]
        for row in evals.rows(analysis.workspace.store)
        if row.eval_id in check_of.values()
    }
    groups = _bound_together(agents, kept, check_of, checks)
    if not all(group.theme_id for group in groups):
        groups = cluster(groups, analysis.likeness)
    left = {s.note.theme_id for group in groups for s in group.members if s.note.theme_id != group.theme_id}
    for group in sorted(groups, key=lambda group: -len(group.members)):
        on_findings = Counter(found_first[seen.id] for seen in group.members if seen.id in found_first)
        if on_findings and not group.theme_id:
            group.theme_id = on_findings.most_common(1)[0][0]
            found_first = {note: theme for note, theme in found_first.items() if theme != group.theme_id}
        if only is not None and group.theme_id not in left and (theme := themes.get(group.theme_id or "")):
            words = theme.title, theme.description
        else:
            typical = naming.central(group.members).note.summary
            words = naming.gist(group.members), EXAMPLE + shorten(typical, 400)
        placings.append(Placing(group.members, *words, theme_id=group.theme_id))
    place(analysis, placings, "code")


def _bound_together(
    observations: Sequence[Observation],
    themes: dict[str, Theme],
    check_of: dict[str, str],
    checks: dict[str, list[Check]],
) -> list[Group]:
    """Points are one group if they are one theme already, if one check explains them, or if their writers say so."""

    def theme_ids(members: Sequence[Observation]) -> list[str]:
        return [theme_id for seen in members if (theme_id := seen.note.theme_id or "") in themes]

    joined = {seen: [seen] for seen in observations}
    bonds: list[Callable[[Observation], object]] = [
        lambda seen: "".join(theme_ids([seen])),
        lambda seen: check_of.get(seen.id),
        lambda seen: (seen.note.theme or "").casefold(),
    ]
    for bond in bonds:
        first: dict[object, Observation] = {}
        for seen in filter(bond, observations):
            here, there = joined[seen], joined[first.setdefault(bond(seen), seen)]
            both = theme_ids([*here, *there]) if here is not there else []
            if here is not there and len({name for name in both if themes[name].named_by != "code"}) < 2:
                there += here
                joined |= dict.fromkeys(here, there)
    groups = []
    for members in {id(members): members for members in joined.values()}.values():
        known = Counter(theme_ids(members))
        theme_id = max(known, key=lambda name: (themes[name].named_by != "code", known[name]), default=None)
        eval_ids = {check_of[seen.id] for seen in members if seen.id in check_of}
        groups.append(
            Group(members, theme_id, [check for name in sorted(eval_ids) for check in checks[name]])
        )
    return groups


def place(analysis: Analysis, placings: Sequence[Placing], by: str) -> None:
    """Stores the themes. A placing with no id takes over the theme that most of its notes were in, if that is free."""
    known, taken = analysis.themes(), {placing.theme_id for placing in placings}
    free = {name for name, theme in known.items() if theme.named_by == "code" and theme.blame == "agent"}
    # A note that has left its own theme empty, as for an answer that was undone, gets that id again.
    occupied = {point.theme_id for point, _ in points.load(analysis.workspace.store)}
    used = {
        name
        for name, theme in known.items()
        if name in occupied or name not in free or theme.dismissed or theme.merged_into or theme.fixed_at
    }
    named, homes = [], dict[str, str]()
    for placing in sorted(placings, key=lambda placing: -len(placing.members)):
        before = Counter(seen.note.theme_id for seen in placing.members)
        hashed = digest(min((seen.id for seen in placing.members), default="").encode())
        heirs = (name for name, _ in before.most_common() if name in free)
        fresh = (name for size in range(6, 65) if (name := f"theme-{hashed[:size]}") not in used)
        theme_id = placing.theme_id or next(n for n in chain(heirs, fresh) if n and n not in taken)
        taken.add(theme_id)
        words: dict[str, Any] = {
            "title": placing.title,
            "description": placing.description,
            "blame": placing.blame,
        }
        named.append(Theme(theme_id=theme_id, named_by=by, merged_into=None, **words))
        homes |= {seen.id: theme_id for seen in placing.members}
    read = as_read([seen for placing in placings for seen in placing.members])
    stored.propose(analysis.workspace.store, named, by, notes=homes, kinds={}, read=read)
