"""For each note, the check that it means; and from those, drafts with no two alike."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pydantic import ValidationError

from judges.checks import CallCheck, Check
from judges.checks.arguments import Arguments
from judges.checks.precondition import Precondition
from judges.records import reads_only
from loop.analysis.observation import Observation
from loop.analysis.search import arguments, conduct, records, replies, sequences
from loop.analysis.search.candidate import Candidate
from loop.analysis.search.corpus import Corpus, Use
from loop.analysis.search.evidence import Fit, fit
from loop.progress import Progress, silent
from loop.proof.nearness import is_near

MAX_CALLS = 40
"""Calls tried for a note that names no step."""
RUNNERS_UP = 3
WORDLESS_SURPRISE = 1.0
"""With no words to go by, the notes together must be this much less likely by chance than the check is."""


@dataclass
class Chosen:
    check: Check
    explained: list[Observation]
    runners_up: list[Check] = field(default_factory=list)


def choose(corpus: Corpus, observations: Sequence[Observation], progress: Progress = silent) -> list[Chosen]:
    fits = _all_fits(corpus, observations, progress)
    # Support is lent only by notes that have no much better explanation of their own.
    backers: dict[str, dict[str, Fit]] = defaultdict(dict)
    for seen, found in fits.items():
        best = max((_alone(f) for f in found if f.means_it and not f.candidate.symptom), default=-9)
        for f in found:
            if _alone(f) >= best - 2.5 and f.may_mean_it:
                backers[f.candidate.key][seen.id] = f
    trace_of = {seen.id: seen.note.trace_id for seen in observations}
    claimed = {
        (trace_of[id_], f.candidate.key)
        for group in backers.values()
        for id_, f in group.items()
        if f.exact and f.means_it
    }

    def total(seen: Observation, f: Fit) -> float:
        others = {
            trace_of[id_]: max(g.weight, 0)
            for id_, g in backers[f.candidate.key].items()
            if trace_of[id_] != seen.note.trace_id
        }
        return _alone(f) + sum(
            w * 0.6**rank * 0.6 for rank, w in enumerate(sorted(others.values(), reverse=True))
        )

    def holds_up(seen: Observation, f: Fit) -> bool:
        group = backers[f.candidate.key]
        if seen.id not in group or total(seen, f) < (0 if f.exact else 1):
            return False
        # One note cannot carry a far-fetched check that many other runs break.
        if len({trace_of[id_] for id_ in group}) == 1 and f.surprise < min(f.candidate.cost, 3) - 0.8:
            return False
        if f.means_it:
            return f.exact or not f.candidate.symptom
        if not f.exact and (seen.note.trace_id, f.candidate.key) in claimed:
            return False  # another note is about this breach, so this one is about something else
        sure = {trace_of[id_]: g for id_, g in group.items() if g.exact or fits_anywhere[id_]}
        if any(g.means_it for g in group.values()):
            return True
        surprise = sum(g.surprise for g in sure.values())
        return (
            f.candidate.structural
            and len(sure) > 1
            and surprise - min(f.candidate.cost, 3) >= WORDLESS_SURPRISE
        )

    fits_anywhere = {seen.id: seen.step is None for seen in observations}
    ranked = {
        seen: sorted(
            (f for f in found if holds_up(seen, f)),
            key=lambda f: (f.candidate.symptom, -total(seen, f), f.candidate.key),
        )
        for seen, found in fits.items()
    }
    # A note with no words for a check may follow only where a note that has them went itself.
    picked = {found[0].candidate.key for found in ranked.values() if found and found[0].means_it}
    spoken = {key for key, group in backers.items() if any(f.means_it for f in group.values())}
    ranked = {
        seen: [f for f in found if f.means_it or f.candidate.key not in spoken - picked]
        for seen, found in ranked.items()
    }
    return [
        _widened(corpus, chosen)
        for chosen in _merged(corpus, {seen: found for seen, found in ranked.items() if found})
    ]


def _alone(f: Fit) -> float:
    return f.weight - f.candidate.cost


def _all_fits(
    corpus: Corpus, observations: Sequence[Observation], progress: Progress
) -> dict[Observation, list[Fit]]:
    """Each note against every candidate that any note raised: one note's words may name another's check."""
    pool: dict[tuple[str, str], Candidate] = {}
    for done, seen in enumerate(observations):
        progress(f"Searching for checks: note {done + 1:,} of {len(observations):,}")
        for candidate in _proposed(corpus, seen):
            _keep(pool, candidate)
    for candidate in list(_across_tools(corpus, observations, list(pool.values()))):
        _keep(pool, candidate)
    on_trace: dict[str, list[Observation]] = defaultdict(list)
    for seen in observations:
        on_trace[seen.note.trace_id].append(seen)
    fits: dict[Observation, dict[str, Fit]] = {seen: {} for seen in observations}
    for done, candidate in enumerate(pool.values()):
        if done % 50 == 0:
            progress(f"Trying checks on the traces: {done:,} of {len(pool):,}")
        for trace_id in {trace_id for trace_id, _ in corpus.behaviour(candidate.check).broken}:
            for seen in on_trace.get(trace_id, ()):
                if f := fit(corpus, seen, candidate):
                    known = fits[seen].get(candidate.key)
                    if known is None or (f.means_it, _alone(f)) > (known.means_it, _alone(known)):
                        fits[seen][candidate.key] = f
    return {seen: list(found.values()) for seen, found in fits.items()}


def _keep(pool: dict[tuple[str, str], Candidate], candidate: Candidate) -> None:
    """One check can be reached by two descriptions. Each is kept, with all the subjects that raised it."""
    key = candidate.key, f"{candidate.cues} {candidate.needs}"
    if known := pool.get(key):
        candidate = replace(
            known,
            cost=min(known.cost, candidate.cost),
            subjects=tuple(dict.fromkeys((*known.subjects, *candidate.subjects))),
        )
    pool[key] = candidate


def _proposed(corpus: Corpus, seen: Observation) -> Iterator[Candidate]:
    transcript = seen.transcript
    if transcript is None:
        return
    near = [call for call in transcript.calls if is_near(call.step, seen.step)]
    if (
        seen.step and not seen.calls
    ):  # a plan stated here may be carried out by the next few writes, however late
        near += [call for call in transcript.calls if call.step > seen.step and not reads_only(call.name)][:3]
    raised = list(replies.candidates(corpus, seen, transcript))
    for call in sorted(near, key=lambda call: (not call.failed, reads_only(call.name)))[:MAX_CALLS]:
        for family in (records, arguments, sequences, conduct):
            with suppress(ValidationError):  # a tool or field with an empty name cannot be written in a check
                raised += family.candidates(corpus, seen, Use(seen.note.trace_id, transcript, call))
    yield from (c for c in raised if c.check.score(transcript).verdict == "fail")


def _less_tool(check: Check) -> str:
    return json.dumps({**check.plain(), "tool": None}, sort_keys=True)


def _across_tools(
    corpus: Corpus, observations: Sequence[Observation], pool: list[Candidate]
) -> Iterator[Candidate]:
    """Where notes show one rule broken through several tools, that rule for all of them."""
    alike: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in pool:
        if isinstance(candidate.check, CallCheck) and corpus.behaviour(candidate.check).broken & corpus.noted:
            alike[_less_tool(candidate.check) + str(candidate.cues)].append(candidate)
    for group in (group for group in alike.values() if len(group) > 1):
        # What a record must be like depends on the action, so each tool needs a note that says so.
        strict = isinstance(group[0].check, Precondition)
        backed = [
            candidate
            for candidate in group
            for found in [[fit(corpus, seen, candidate) for seen in observations]]
            if any(f and f.exact and (f.means_it if strict else f.may_mean_it) for f in found)
        ]
        tools = sorted({tool for c in backed if isinstance(c.check, CallCheck) for tool in c.check.tool})
        if len(backed) > 1:
            yield replace(backed[0], check=backed[0].check.changed(tool=tools), cost=backed[0].cost + 0.3)


def _merged(corpus: Corpus, ranked: dict[Observation, list[Fit]]) -> list[Chosen]:
    """One draft a check. A draft gives way to a better backed one that explains its notes and breaks where it does."""
    groups: dict[str, Chosen] = {}
    for seen, found in ranked.items():
        groups.setdefault(found[0].candidate.key, Chosen(found[0].candidate.check, [])).explained.append(seen)
    kept: dict[str, Chosen] = {}
    for key, chosen in sorted(
        groups.items(),
        key=lambda item: (-len(item[1].explained), -len(corpus.behaviour(item[1].check).broken), item[0]),
    ):
        broken = corpus.behaviour(chosen.check).broken
        for other_key, other in kept.items():
            explains_all = all(
                any(f.candidate.key == other_key for f in ranked[seen]) for seen in chosen.explained
            )
            if explains_all and len(broken & corpus.behaviour(other.check).broken) >= 0.6 * len(broken):
                other.explained += chosen.explained
                break
        else:
            kept[key] = chosen
    for key, chosen in kept.items():
        others = {
            f.candidate.key: f.candidate.check
            for seen in chosen.explained
            for f in ranked[seen]
            if f.candidate.key != key
        }
        chosen.runners_up = list(others.values())[:RUNNERS_UP]
    return list(kept.values())


def _widened(corpus: Corpus, chosen: Chosen) -> Chosen:
    """A rule about arguments also binds a twin tool, one with the same several arguments, if its accepted
    calls keep it.
    """
    check = chosen.check
    if not isinstance(check, Arguments | Precondition):
        return chosen

    def signature(tool: str) -> set[str]:
        return {name for use in corpus.uses[tool] for name in use.call.arguments}

    twins = []
    for tool in corpus.tools:
        if (
            tool not in check.tool
            and len(signature(tool)) > 2
            and signature(tool) == signature(check.tool[0])
        ):
            behaviour = corpus.behaviour(check.changed(tool=[tool]))
            if behaviour.kept >= 10 and not behaviour.broken & {use.key for use in corpus.ordinary(tool)}:
                twins.append(tool)
    return replace(chosen, check=check.changed(tool=sorted([*check.tool, *twins])))
