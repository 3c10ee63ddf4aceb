"""For each note, the check that it means or a question; and from those, drafts with no two alike."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from judges.checks import CallCheck, Check
from judges.checks.arguments import Arguments
from judges.checks.precondition import Precondition
from judges.values import leaves
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import OF_WORDS, Match
from loop.analysis.search.corpus import Corpus
from loop.analysis.search.literals import listed_with
from loop.analysis.search.states import strict_unless_normal
from loop.analysis.words import is_among, terms
from loop.common.progress import Progress, silent

if TYPE_CHECKING:
    from loop.analysis.search.score import Weights
    from loop.likeness import Likeness

LIKELY = 4
"""Checks that are kept for a note: its draft, and the runners-up."""
SAME_MISTAKE = 0.6
"""A check that has this share of another's breaches is about the same mistake."""
FAR = 3
"""A score that is lower by this, odds of twenty to one, is not what the note means."""
A_CONDITION = 2
"""Words. One that the notes share is most often another name for the same thing."""
TWIN_CALLS = 10
"""Calls of a twin tool that have to keep a rule before it is bound by it."""
WORTH_ASKING = -3.0
"""The lowest score, about one chance in twenty, at which a rule that no other note means is put as a question."""


@dataclass
class Chosen:
    check: Check
    explained: list[Observation]
    runners_up: list[Check] = field(default_factory=list)


@dataclass
class Choice:
    drafts: list[Chosen]
    meant: list[Match]
    spelled_out: set[Observation]
    asked: list[tuple[Match, Check]]
    """A rule that breaks at a note's step, though the note does not say it."""
    weights: "Weights"


def choose(
    corpus: Corpus, observations: Sequence[Observation], likeness: "Likeness", progress: Progress = silent
) -> Choice:
    from loop.analysis.search import reading, score  # numpy

    weights = score.BY_WORDS if likeness.lacking else score.BY_MEANING
    readings = reading.read(observations, likeness)
    matches = score.matches(corpus, readings, progress)
    score.add_echoes(matches, readings, weights)
    ranked: dict[Observation, dict[str, Match]] = {seen: {} for seen in observations}
    for match in sorted(matches, key=lambda m: (-weights.total(m), len(m.candidate.bare), m.candidate.key)):
        if match.is_possible:
            ranked[match.seen].setdefault(match.candidate.key, match)
    likely = {}
    for seen, own in ranked.items():  # telling personal data is slow, so it is done last
        lowest = max([WORTH_ASKING, *(weights.total(m) - 2 * FAR for m in islice(own.values(), 1))])
        best = (m for m in islice(own.values(), LIKELY) if weights.total(m) > lowest)
        likely[seen] = [m for m in best if not _is_personal(corpus, m)]
    accepted = {seen: found for seen, own in likely.items() if (found := _accepted(corpus, own, weights))}
    groups = _merged(corpus, accepted, weights)
    final = {key: _finished(corpus, group[0].candidate.check) for key, group in groups.items()}
    meant = {match.seen: match for group in groups.values() for match in group}
    drafted = {m.seen: m for m in matches if m.candidate.key in final and m.seen.step and not m.distance}
    asked = []
    for seen in (seen for seen in observations if seen not in meant):
        here = (m for m in likely[seen] if not m.distance and m.candidate.check.names_a_cause)
        if near := drafted.get(seen) or next(here, None):
            asked.append((near, final.get(near.candidate.key) or _finished(corpus, near.candidate.check)))
    drafts = []
    for key, group in groups.items():
        others = {m.candidate.key: m.candidate.check for own in group for m in accepted[own.seen]}
        runners_up = [check for other, check in others.items() if other != key][: LIKELY - 1]
        drafts.append(Chosen(final[key], [match.seen for match in group], runners_up))
    whole = (m for group in groups.values() if not _says_more(group) for m in group)
    spelled_out = {match.seen for match in whole if match.is_spelled_out}
    return Choice(_across_tools(drafts), list(meant.values()), spelled_out, asked, weights)


def _says_more(group: list[Match]) -> bool:
    """Its notes agree on words that the rule lacks, as "100 words with no summary line" has beside "100 words"."""
    own = frozenset(
        terms(" ".join(f"{m.candidate.complaint} {m.candidate.says} {m.candidate.bare}" for m in group))
    )
    counts = Counter(term for match in group for term in set(terms(match.seen.said)))
    return sum(count > 1 and not is_among(term, own) for term, count in counts.items()) >= A_CONDITION


def _is_personal(corpus: Corpus, match: Match) -> bool:
    candidate = match.candidate
    words = (*candidate.names, *candidate.quotes) if candidate.complaint in OF_WORDS else ()
    # Reading a run for personal data is slow, and needless where the rule has no text of the run's.
    has_text = any(isinstance(text, str) and path != "type" for path, text in leaves(candidate.fields))
    return has_text and corpus.is_personal(match.seen.note.trace_id, candidate.fields, words)


def _covers(corpus: Corpus, wider: Match, match: Match, share: float = SAME_MISTAKE) -> bool:
    own, others = (corpus.behaviour(m.candidate.check, m.candidate.key).broken for m in (match, wider))
    return len(own & others) >= share * len(own)


def _listed(match: Match) -> int:
    """How many of the things that the note lists together are in the check."""
    candidate = match.candidate
    lists = (listed_with(match.seen.text, one) for one in candidate.quotes or candidate.names[:1])
    held = partial(re.search, string=candidate.bare, flags=re.IGNORECASE)
    return max([1, *(sum(bool(held(rf"(?<!\w){re.escape(x)}(?!\w)")) for x in found) for found in lists)])


def _accepted(corpus: Corpus, ranked: list[Match], weights: "Weights") -> list[Match]:
    """The checks that a note says, with the one that it means first. None, if it may as well mean another rule."""
    if not ranked or not weights.accepts(best := ranked[0]):  # it does not get the next one instead
        return []
    rivals = [m for m in ranked if not (_covers(corpus, m, best) or _covers(corpus, best, m))]
    doubt = math.log(1 + sum(math.exp(weights.total(m)) for m in rivals if m.is_named >= best.is_named))
    if weights.total(best) < doubt and not best.features["quotes"]:
        return []

    def preference(match: Match) -> tuple[float, ...]:
        """A cause beats a symptom, a list that the note gives beats a part of it, and its words a paraphrase."""
        is_far = weights.total(match) < weights.total(best) - FAR
        return (
            not match.candidate.check.names_a_cause,
            is_far,
            -_listed(match),
            -match.features["quotes"] * (not match.candidate.has_limit),
        )

    said = sorted(
        (m for m in ranked if weights.accepts(m) and (m is best or m not in rivals)), key=preference
    )
    # The note has words of the tool's refusal, and none of a rule that has nothing to do with that refusal.
    on_the_refusal = any(m.features["names"] and not m.candidate.check.names_a_cause for m in ranked)
    return [] if on_the_refusal and said[0].is_borrowed else said


def _merged(
    corpus: Corpus, accepted: dict[Observation, list[Match]], weights: "Weights"
) -> dict[str, list[Match]]:
    """By check. From the least backed on, each gives way to another that all its notes say as well."""
    groups: dict[str, list[Match]] = defaultdict(list)
    for found in accepted.values():
        groups[found[0].candidate.key].append(found[0])
    groups = {key: group for key, group in groups.items() if any(match.is_founded for match in group)}

    def stands_for(other: Match, own: Match) -> bool:
        """What a note gives to the letter has to stay caught."""
        is_close = weights.total(other) > weights.total(own) - FAR
        return _covers(corpus, other, own, 1) if own.features["quotes"] or _listed(own) > 1 else is_close

    for key in sorted(groups, key=lambda key: (sum(map(weights.total, groups[key])), key)):
        instead: dict[str, dict[Observation, Match]] = defaultdict(dict)
        for own in groups[key]:
            for m in accepted[own.seen]:
                if m.candidate.key in groups and m.candidate.key != key and stands_for(m, own):
                    instead[m.candidate.key][m.seen] = m
        if other := next((other for other, found in instead.items() if len(found) == len(groups[key])), None):
            groups[other] += instead[other].values()
            del groups[key]
    return {key: group for key, group in groups.items() if len(group) > 1 or not group[0].is_a_chance_word}


def _finished(corpus: Corpus, check: Check) -> Check:
    """A rule about arguments also binds a tool with the same several arguments, if its accepted calls keep it."""
    if not isinstance(check, Arguments | Precondition):
        return check

    def signature(tool: str) -> set[str]:
        return {name for use in corpus.uses[tool] for name in use.call.arguments}

    tools = check.acts_on()
    for tool in corpus.tools:
        if tool not in tools and len(signature(tool)) > 2 and signature(tool) == signature(tools[0]):
            behaviour = corpus.behaviour(check.changed(tool=[tool]))
            accepted = {use.key for use in corpus.ordinary(tool)}
            if behaviour.kept >= TWIN_CALLS and accepted.isdisjoint(behaviour.broken):
                tools.append(tool)
    return strict_unless_normal(corpus, check.changed(tool=sorted(tools)))


def _across_tools(drafts: list[Chosen]) -> list[Chosen]:
    """Where notes show one rule broken through several tools, that rule for all of them."""
    alike: dict[str, Chosen] = {}
    for chosen in drafts:
        check = chosen.check
        by_name = isinstance(check, CallCheck) and not check.selectors and bool(check.tool)
        key = json.dumps(check.plain() | ({"tool": None} if by_name else {}), sort_keys=True)
        if known := alike.get(key):
            if by_name:
                check = check.changed(tool=sorted({*known.check.acts_on(), *check.acts_on()}))
            chosen = replace(known, check=check, explained=known.explained + chosen.explained)
        alike[key] = chosen
    return list(alike.values())
