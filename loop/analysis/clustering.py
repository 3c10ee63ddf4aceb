"""Grouping notes by what they say and by what happened at their step."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from loop.analysis.cues import UNMISTAKABLE
from loop.analysis.observation import Observation
from loop.analysis.search.corpus import error_gist
from loop.analysis.words import terms

WORDS_SHARE = 0.7
ALIKE = 0.27
ALIKE_DESPITE_CHECKS = 0.5
"""Notes that different checks explain are different mistakes, unless they read almost the same."""
BATCH = 1000


@dataclass
class Group:
    members: list[Observation]
    theme_id: str | None = None
    """Set if it is a theme already. Likeness never merges two of those."""
    checks: set[str] = field(default_factory=set)


def _said(seen: Observation) -> list[str]:
    """The note's terms and the kind of mistake that they describe.

    The tool's own name is counted once, as what happened.
    """
    tool = {term for call in seen.calls for term in terms(call.name)}
    own = [term for term in (*terms(seen.text), *terms(seen.note.failure_type or "")) if term not in tool]
    return [*own, *sorted(seen.cues & UNMISTAKABLE) * 3]


def _happened(seen: Observation) -> list[str]:
    """The call at the noted step and its error, or else the words of the reply and the tool that it drew on."""
    if not (seen.step and seen.transcript):
        return []
    if seen.calls:
        return [token for call in seen.calls for token in (f"call {call.name}", error_gist(call)) if token]
    drawn_on = [f"after {call.name}" for call in seen.transcript.calls if call.step < seen.step][-1:]
    return [*drawn_on * 3, *terms(seen.transcript.steps[seen.step - 1].text[:400])]


def _vectors(documents: list[list[str]]) -> sparse.csr_matrix:
    if not any(documents):
        return sparse.csr_matrix((len(documents), 1))
    return TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(documents)


def cluster(groups: Sequence[Group]) -> list[Group]:
    """Average-link clustering that only ever joins the groups that it is given."""
    notes = [seen for group in groups for seen in group.members]
    if not notes:
        return []
    words = _vectors([_said(seen) for seen in notes])
    vectors = sparse.hstack(
        [words * WORDS_SHARE**0.5, _vectors([_happened(seen) for seen in notes]) * (1 - WORDS_SHARE) ** 0.5]
    ).tocsr()
    row_of = {seen.id: row for row, seen in enumerate(notes)}
    done = [group for group in groups if group.theme_id]
    new = [group for group in groups if not group.theme_id]
    for start in range(0, len(new), BATCH):
        done = _join([*done, *new[start : start + BATCH]], vectors, row_of)
    return done


def _join(groups: list[Group], vectors: sparse.csr_matrix, row_of: dict[str, int]) -> list[Group]:
    cells = [
        (1 / len(group.members), i, row_of[seen.id])
        for i, group in enumerate(groups)
        for seen in group.members
    ]
    weights, rows, columns = zip(*cells, strict=True)
    means = sparse.csr_matrix((weights, (rows, columns)), shape=(len(groups), vectors.shape[0])) @ vectors
    likeness = (means @ means.T).toarray()
    checked = np.array([bool(group.checks) for group in groups])
    # Two themes stay apart, and so do notes whose writers named different themes.
    fixed = np.array([bool(group.theme_id) for group in groups])
    named = np.array([any(seen.note.theme for seen in group.members) for group in groups])
    bar = np.where(np.outer(checked, checked) | np.outer(named, named), ALIKE_DESPITE_CHECKS, ALIKE)
    bar[np.outer(fixed, fixed)] = np.inf
    np.fill_diagonal(bar, np.inf)
    alive = dict(enumerate(groups))
    while True:
        margin = likeness - bar
        a, b = (int(i) for i in np.unravel_index(margin.argmax(), margin.shape))
        if margin[a, b] < 0:
            return list(alive.values())
        first, second = alive[a], alive.pop(b)
        share = len(first.members) / (len(first.members) + len(second.members))
        likeness[a] = likeness[:, a] = share * likeness[a] + (1 - share) * likeness[b]
        bar[a] = bar[:, a] = np.maximum(bar[a], bar[b])
        bar[b] = bar[:, b] = np.inf
        alive[a] = Group(
            first.members + second.members, first.theme_id or second.theme_id, first.checks | second.checks
        )
