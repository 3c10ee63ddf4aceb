"""Chooses the search's weights, and measures them by leaving one agent's notes out at a time.

A check is right for a note if it catches the note's kind of mistake in the later runs and spares the others. A note
on a mistake that no check can state, and each unrelated note, should be given none. The weights are those of a softmax
over a note's checks and "none". Each note counts among the other notes and alone, as in the app.
"""

import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.dataset import UNRELATED
from benchmarks.drafting import CAUGHT, DATASETS, SPARED, files, imported
from loop import likeness
from loop.analysis.context import Analysis
from loop.analysis.points import find_points
from loop.analysis.search import reading, score
from loop.common.progress import silent
from loop.proof.features import CIRCUMSTANCES, SAYS
from loop.transfer.reader import Reader
from loop.workspace import Workspace

FEATURES = [*SAYS, *CIRCUMSTANCES]
AGAINST = ("missed", "ignored", "distance", "parts")
"""These can only count against a check, and the others only for it, as the reviewer is told."""
LEAST = {"names": 1.8, "quotes": 0.8, "parts": 0.4, "echo": 1}
"""Set by hand. These sets have many terse notes and few that stand alone and spell a rule out, as people's often do.
The first round has no echoes to fit."""
HELD_OUT = ("-7", "-8", "-9", "marina", "printshop", "driving")
"""How the names of the newest sets end, which the weights have not seen."""
SAMPLED = (12, 100)
"""Later runs with a mistake, and without, that a check is tried on."""
PARTLY = 0.25
"""A check that catches this much, such as one of several banned phrases, is right where none catches more."""
MISLED, LOWEST_BAR = 0.03, -0.5
"""The bar is the lowest, from this up, at which no more than this share of the unrelated notes is given a rule."""
PENALTY = 0.002
"""On the square of each weight, in units of its feature's spread."""
UNKEYED = "no_confirmation_or_payment_method"
"""Retail notes that a check may well explain, though the key has no later runs for them."""


@dataclass
class Notes:
    agent: str
    readings: list
    matches: list
    right: set
    """Of the matches, by `id`."""
    kinds: dict

    def by_note(self):
        found = defaultdict(list)
        for match in self.matches:
            found[match.seen] += [match] * match.is_possible
        return {seen: matches for seen, matches in found.items() if matches}


def matched(agent, dataset, corpus, observations, later, encoder):
    @cache
    def caught(kind, candidate):
        def fails(runs, most):
            sample = Random(0).sample(runs, min(most, len(runs)))
            return np.mean([candidate.check.score(later[run]).verdict == "fail" for run in sample])

        having = dataset.repeating(kind)
        others = [run for run in (*dataset.recurrences, *dataset.clean) if run not in having]
        share = fails(having, SAMPLED[0]) if having else 0
        return share if share >= PARTLY and fails(others, SAMPLED[1]) <= SPARED else 0

    readings = reading.read([s for s in observations if dataset.themes[s.feedback_id] != UNKEYED], encoder)
    matches, best = score.matches(corpus, readings, silent), defaultdict(float)
    shares = [max(caught(k, m.candidate) for k in dataset.kinds_of(m.seen.feedback_id)) for m in matches]
    for match, share in zip(matches, shares, strict=True):
        best[match.seen] = max(best[match.seen], min(share, CAUGHT))
    right = {id(m) for m, share in zip(matches, shares, strict=True) if share > max(0, best[m.seen] - PARTLY)}
    kinds = {r.seen: dataset.themes[r.seen.feedback_id] for r in readings}
    return Notes(agent, readings, matches, right, kinds)


def gather(name, folder, encoders):
    dataset = DATASETS[name]()
    analysis = Analysis(Workspace(imported(dataset, folder)), None, silent, download=True)
    analysis.draft_profile()
    find_points(analysis)
    with Reader([]) as reader:
        found = reader.traces(files(folder / "later.jsonl", dataset.later))
        later = {trace.trace_id: trace.transcript.under(analysis.profile) for trace in found}
    agent = str(dataset.traces[0])[:100]
    return [matched(agent, dataset, analysis.corpus, analysis.draftable(), later, one) for one in encoders]


def _descend(sets):
    rows, right, starts = [], [], []
    for notes, alone in ((notes, alone) for notes in sets for alone in (False, True)):
        for matches in notes.by_note().values():
            fits = [id(match) in notes.right for match in matches]
            starts.append(len(rows))
            features = (m.features | ({"echo": 0, "missed": 0} if alone else {}) for m in matches)
            rows += [[0] * (len(FEATURES) + 1), *([1, *map(one.get, FEATURES)] for one in features)]
            right += [not any(fits), *fits]
    x, right = np.array(rows, float), np.array(right)
    spread = np.maximum(x.std(axis=0), 0.02)
    x, group = x / spread, np.repeat(np.arange(len(starts)), np.diff([*starts, len(x)]))
    signs = np.array([-1 if name in AGAINST else 1 for name in FEATURES])
    least = np.array([LEAST.get(name, 0) for name in FEATURES]) * spread[1:]
    w, speed = np.zeros(x.shape[1]), 0
    for _ in range(200):
        odds = np.exp(np.clip(x @ w, -30, 30))
        chosen, wanted = (part / np.add.reduceat(part, starts)[group] for part in (odds, odds * right))
        speed = 0.85 * speed + 0.3 * (
            (wanted - chosen) @ x / len(starts) - PENALTY * w * (np.arange(len(w)) > 0)
        )
        w += speed
        w[1:] = signs * np.maximum(w[1:] * signs, least)
    start, *weights = (w / spread).round(2).tolist()
    return score.Weights(dict(zip(FEATURES, weights, strict=True)), start, -np.inf)


def given(sets, weights):
    """Each note's kind, its best check if that is accepted, and whether that is right or any would have been."""
    for notes in sets:
        score.add_echoes(notes.matches, notes.readings, weights)
        found = notes.by_note()
        for seen, kind in notes.kinds.items():
            best = max(found.get(seen, ()), key=weights.total, default=None)
            can = any(id(match) in notes.right for match in found.get(seen, ()))
            yield kind, best if best and weights.accepts(best) else None, id(best) in notes.right, can


def fit(sets):
    for match in (match for notes in sets for match in notes.matches):
        match.features["echo"] = 0
    for _ in range(3):  # echoes need weights, and the next round needs echoes
        weights = _descend(sets)
        unrelated = [best for kind, best, *_ in given(sets, weights) if kind == UNRELATED]
    misled = sorted((weights.says(best) for best in unrelated if best), reverse=True)
    bar = misled[allowed] + 0.01 if (allowed := int(MISLED * len(unrelated))) < len(misled) else LOWEST_BAR
    return replace(weights, bar=round(max(bar, LOWEST_BAR), 2))


def report(sets):
    print(fit(sets))
    found = [
        outcome
        for agent in {notes.agent for notes in sets}
        for outcome in given(
            [s for s in sets if s.agent == agent], fit([s for s in sets if s.agent != agent])
        )
    ]
    unrelated = [bool(best) for kind, best, *_ in found if kind == UNRELATED]
    print(
        f"  left out: a right check for {sum(bool(best) and right for _, best, right, _ in found)} of the "
        f"{sum(can for *_, can in found)} notes that had one, and a wrong one for "
        f"{sum(bool(best) and not right for kind, best, right, _ in found if kind != UNRELATED)} of all "
        f"{len(found) - len(unrelated)}; a rule for {sum(unrelated)} of {len(unrelated)} unrelated notes"
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        encoders = likeness.load(Workspace(Path(scratch))), likeness.Likeness(likeness.spelling.encode, "off")
        names = [name for name in DATASETS if not name.endswith(HELD_OUT) and not name.startswith("retail-")]
        gathered = [gather(name, Path(scratch) / name, encoders) for name in names]
    for label, sets in zip(("BY_MEANING", "BY_WORDS"), zip(*gathered, strict=True), strict=True):
        print(label, end=" = ")
        report(sets)


if __name__ == "__main__":
    main()
