"""Grouping points by what they mean and by what happened at their step.

Two points are as alike as their cosine, plus a share for the rare words that they have in common. What happened
adds too little to join points that say different things, even at one step. `benchmarks/themes.py` measures it, and
the figures below were tuned on its sets.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from judges.checks import Check
from loop.analysis.observation import Observation
from loop.likeness import Likeness, spelling
from loop.likeness.bert import Vectors
from loop.traces.notes.headlines import without_preamble

ALIKE = 0.28
"""The least likeness at which points are one theme."""
PER_WORD = 0.0195
"""Added to `ALIKE` for each word: long notes on one agent share its subject matter, whatever their complaint."""
LONG = 20
"""Words, of six bytes each, past which that stops growing."""
WORDS_BESIDE_MEANING = 0.8
WORDS_ALONE = 3
"""Cosines by words run lower than those by meaning."""
FEWEST_TEXTS = 20
"""A word's rarity is judged as if there were this many points. Among three on one mistake, its name is not common."""
EVENT = 0.1
"""Added for the same tool or error at the step. Taken off for another tool, or a check that fits only one side."""
SAME_RUN = 0.2
"""Taken off for points on one run: they share its subject matter, and a reviewer seldom notes one mistake twice."""
NAMED_APART = 0.3
"""Added to the bar between points whose writers named different themes."""
BATCH = 1000
"""Groups that are joined at a time: the work grows with the cube of it."""

# The encoder hardly tells "asked too often" from "did not ask". Grammar does.
_TOO_LITTLE = re.compile(
    r"\btoo (?:short|brief|little|few|late|slow|rarely|seldom)|\bshould(?:['’]ve| have)\b|\bdid ?n[o'’]t\b"
    r"|^(?:no|never|missing)\b|, never\b|\b(?:forgot|failed to|without)\b|没有?|(?<!不)应该|太[短少晚慢]",
    re.IGNORECASE,
)
_TOO_MUCH = re.compile(
    r"\btoo (?!short|brief|little|few|late|slow|rarely|seldom)\w|\bshould ?n[o'’]t\b|\b(?:unnecessar|needless|excessiv)"
    r"|\bno need\b|不应该|不该|不必|太[长多早频]",
    re.IGNORECASE,
)
_DEGREE = re.compile(r"\b(?:way |far |much )?too\s+|太", re.IGNORECASE)
"""Left out of what is compared, or "too often" would be like "too long"."""


@dataclass
class Group:
    members: list[Observation]
    theme_id: str | None = None
    """Set if it is a theme already. Likeness never merges two of those."""
    checks: list[Check] = field(default_factory=list)
    """Those that explain some of its points."""


def cluster(groups: Sequence[Group], likeness: Likeness) -> list[Group]:
    """Average-link clustering that only ever joins the groups that it is given."""
    done = [group for group in groups if group.theme_id]
    new = [group for group in groups if not group.theme_id]
    for start in range(0, len(new), BATCH):
        batch = [*done, *new[start : start + BATCH]]
        done = _join(batch, margins(batch, likeness), _apart(batch))
    return done


def margins(groups: list[Group], likeness: Likeness) -> Vectors:
    """By how much each two groups are more alike than it takes to be one."""
    every = [seen for group in groups for seen in group.members]
    sizes = np.array([len(group.members) for group in groups])

    def means(rows: Vectors) -> Vectors:
        return np.asarray(np.add.reduceat(rows, sizes.cumsum() - sizes) / sizes[:, None], np.float32)

    def alike(rows: Vectors) -> Vectors:
        return (mean := means(rows)) @ mean.T

    def agreement(events: Sequence[Hashable]) -> Vectors:
        kinds = sorted(set(filter(None, events)), key=str)
        return alike(np.array([[event == kind for kind in kinds] for event in events], np.float32))

    texts = [_DEGREE.sub("", without_preamble(seen.said)) for seen in every]
    words = spelling.encode(texts)
    words *= np.log((max(len(texts), FEWEST_TEXTS) + 1) / (words.sum(axis=0) + 0.5))
    words /= np.maximum(np.linalg.norm(words, axis=1, keepdims=True), 1e-9)
    said = alike(words) * (WORDS_ALONE if likeness.lacking else WORDS_BESIDE_MEANING)
    if not likeness.lacking:
        said += alike(likeness.vectors(texts))
    tools = _tools(every)
    events = 2 * agreement(tools) - agreement([bool(tool) for tool in tools])
    events += agreement([_error(seen) for seen in every])
    length = means(np.array([[min(len(text.encode()) / 6, LONG)] for text in texts], np.float32))
    named = np.array([any(seen.note.theme for seen in group.members) for group in groups])
    bar = ALIKE + PER_WORD * (length + length.T) / 2 + NAMED_APART * np.outer(named, named)
    found = said + EVENT * events - SAME_RUN * agreement([seen.note.trace_id for seen in every]) - bar
    return np.asarray(found - EVENT * _spared(groups, found >= -2 * EVENT), np.float32)


def _tools(every: Sequence[Observation]) -> list[str | None]:
    """The tool called at each step, or last before it. One that makes most of the calls is no evidence."""
    runs = {seen.note.trace_id: seen.transcript for seen in every if seen.transcript}
    calls = Counter(call.name for run in runs.values() for call in run.calls)
    found: list[str | None] = []
    for seen in every:
        made = seen.transcript.calls if seen.transcript and seen.step else []
        near = seen.calls or [call for call in made if call.step < (seen.step or 0)]
        found.append(near[-1].name if near and calls[near[-1].name] <= calls.total() / 2 else None)
    return found


def _error(seen: Observation) -> str:
    """Without its ids and amounts, so that like errors compare equal."""
    return " ".join(re.sub(r"\S*\d\S*", "", (call.result or "")[:300]) for call in seen.calls if call.failed)


def _spared(groups: list[Group], near: Vectors) -> Vectors:
    """The share of one group's runs that the check which explains the other does not fail."""
    found = np.zeros(near.shape, np.float32)
    for a, b in zip(*np.nonzero(near), strict=True):
        checks, other = groups[a].checks, groups[b]
        runs = [seen.transcript for seen in other.members if seen.transcript]
        if checks and runs and a != b and not (groups[a].theme_id and other.theme_id):
            fails = [not other.checks and any(c.score(run).verdict == "fail" for c in checks) for run in runs]
            found[a, b] = found[b, a] = 1 - np.mean(fails)
    return found


def _apart(groups: list[Group]) -> Vectors:
    """Two themes stay apart, and so do complaints of too much and of too little."""
    leaning = np.array(
        [
            sum(bool(_TOO_MUCH.search(s.said)) - bool(_TOO_LITTLE.search(s.said)) for s in group.members)
            for group in groups
        ]
    )
    fixed = np.array([bool(group.theme_id) for group in groups])
    apart = np.outer(fixed, fixed) | (np.outer(leaning, leaning) < 0) | np.eye(len(groups), dtype=bool)
    return np.where(apart, -np.inf, 0).astype(np.float32)


def _join(groups: list[Group], ahead: Vectors, apart: Vectors) -> list[Group]:
    ahead, alive = ahead + apart, dict(enumerate(groups))
    while True:
        a, b = (int(i) for i in np.unravel_index(ahead.argmax(), ahead.shape))
        if ahead[a, b] < 0:
            return list(alive.values())
        first, second = alive[a], alive.pop(b)
        share = len(first.members) / (len(first.members) + len(second.members))
        ahead[a] = ahead[:, a] = share * ahead[a] + (1 - share) * ahead[b]
        ahead[b] = ahead[:, b] = -np.inf
        alive[a] = Group(
            first.members + second.members, first.theme_id or second.theme_id, first.checks + second.checks
        )
