"""Gathering the candidates that the notes raise, and finding which of them break at each note."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from judges.checks import CallCheck
from judges.transcript import Call
from judges.verdict import Breach
from loop.analysis.observation import Observation
from loop.analysis.search import arguments, commands, conduct, contents, records, replies, sequences, writing
from loop.analysis.search.candidate import Candidate, Match
from loop.analysis.search.complaints import CONDITIONAL
from loop.analysis.search.corpus import Corpus, Use, error_gist
from loop.analysis.search.reading import Reading
from loop.common.progress import Progress
from loop.proof.nearness import explains, is_near

MAX_STEPS = 40
"""Calls and replies that are tried for a note that names no step."""
SHORTLIST, TRIED = 8, 90
"""Candidates that are tried on the traces, which is slow: so many a note, or so many shared among a few notes."""
SORT_COUNTS, CROWDING, BEHIND = 0.5, 0.3, 2.5
"""For the shortlist, in names: what the log of a sort's chance is worth, how much less each further candidate of one
sort counts, and how far behind the first one may be."""
FORETOLD = 0.75
"""From here on, a rule is taken for the reason why the tool refused."""
MOST_BROKEN = 0.6
"""A check that other runs break more often than this is no rule, unless the note gives it to the letter."""
MOSTLY = 0.6
"""The chance from which a note is of a sort, and of no other."""
GLANCED = 12
"""Runs. Enough to tell a rule that most break from one that few do."""


def matches(corpus: Corpus, readings: Sequence[Reading], progress: Progress) -> list[Match]:
    """Each note against the shortlists of all, since one note's words may name another's check."""
    listed: dict[Candidate, None] = {}
    raised: dict[str, list[tuple[Observation, Candidate]]] = defaultdict(list)
    for done, reading in enumerate(readings, 1):
        progress(f"Searching for checks: note {done:,} of {len(readings):,}")
        found = set(proposed(corpus, reading.seen, list(reading.sure_peers)))
        for candidate in (c for c in found if c.is_on_records):
            raised[candidate.written].append((reading.seen, candidate))
        most = max(SHORTLIST, TRIED // (len(readings) + 2))
        listed |= dict.fromkeys(islice(_shortlist(corpus, reading, found), most))
    listed |= dict.fromkeys(_recurring(corpus, raised))
    progress(f"Trying {len(listed):,} checks on the traces")
    return [match for reading in readings for match in _at_note(corpus, reading, listed)]


def _at_note(corpus: Corpus, reading: Reading, candidates: Iterable[Candidate]) -> list[Match]:
    """That the tool must not refuse is no rule, where another says why it does."""
    found = [match for candidate in candidates if (match := _match(corpus, reading, candidate))]
    causes = {m.breach.step for m in found if m.foretells >= FORETOLD and m.candidate.check.names_a_cause}
    return [m for m in found if m.candidate.check.names_a_cause or m.breach.step not in causes]


def proposed(corpus: Corpus, seen: Observation, peers: Sequence[Observation]) -> Iterator[Candidate]:
    if (run := seen.transcript) is None:
        return
    near = [call for call in run.calls if is_near(call.step, seen.step)]
    yield from commands.candidates(corpus, seen, near)
    yield from writing.phrases(corpus, seen, peers)
    for call in seen.calls or near[-1:]:
        yield from contents.candidates(corpus, seen, call, peers)
    if seen.step and not seen.calls:  # a stated plan may be carried out by the next few writes, however late
        near += [call for call in run.calls if call.step > seen.step and call.tool.changes][:3]
    for call in sorted(near, key=lambda call: (not call.failed, not call.tool.changes))[:MAX_STEPS]:
        for family in (records, arguments, sequences, conduct):
            yield from family.candidates(corpus, seen, Use(seen.note.trace_id, run, call))
    for step, text in [(step, text) for step, text in run.replies if is_near(step, seen.step)][-MAX_STEPS:]:
        yield from replies.candidates(corpus, run, step, text)
        yield from writing.candidates(seen, text)


def _shortlist(corpus: Corpus, reading: Reading, candidates: set[Candidate]) -> Iterator[Candidate]:
    """Those that break at the note, by what can be told without the other runs."""
    words = {c: reading.names(c) + reading.quotes(c) for c in candidates}
    promise = {c: words[c] + SORT_COUNTS * reading.complaint(c.complaint) - c.ignored for c in candidates}
    # A rule on calls may still be worth a question, and one on replies only if the note has something of it.
    likely = (c for c in candidates if words[c] or "tool" in c.fields or reading.complaint(c.complaint) > 0)
    ranked, before = sorted(likely, key=lambda c: (len(c.bare), c.bare, c.says)), Counter[str]()
    for candidate in sorted(ranked, key=lambda c: -promise[c]):
        promise[candidate] -= CROWDING * math.log1p(before[candidate.complaint])
        before[candidate.complaint] += 1
    floor = -math.inf
    for candidate in sorted(ranked, key=lambda c: -promise[c]):
        if promise[candidate] > floor and breaks(corpus, reading.seen, candidate):
            floor = max(floor, promise[candidate] - BEHIND)
            yield candidate


def _recurring(corpus: Corpus, raised: dict[str, list[tuple[Observation, Candidate]]]) -> list[Candidate]:
    """The rules on records that break at the notes of several runs, which terse notes may have no word of."""

    def runs(pairs: Iterable[tuple[Observation, Candidate]]) -> int:
        return len({seen.note.trace_id for seen, _ in pairs})

    counts = {
        written: runs(pair for pair in pairs if breaks(corpus, *pair))
        for written, pairs in raised.items()
        if runs(pairs) > 1
    }
    ranked = sorted((w for w in counts if counts[w] > 1), key=lambda w: (len(w), w))
    candidates = (min((c for _, c in raised[w]), key=lambda c: c.says) for w in ranked)
    return list(islice((c for c in candidates if not _is_commonplace(corpus, c)), TRIED))


def breaks(corpus: Corpus, seen: Observation, candidate: Candidate) -> bool:
    try:
        result = candidate.check.score(corpus.transcripts[seen.note.trace_id])
    except ValueError:  # a limit of 2.5 steps, or a tool with an empty name, cannot be written
        return False
    return any(_is_at(seen, breach) for breach in result.breaches)


def _is_at(seen: Observation, breach: Breach) -> bool:
    """A reply may report an earlier call. A note on a call is not about the call before it."""
    is_earlier = seen.calls and breach.step and breach.step < min(call.step for call in seen.calls)
    return explains(breach, seen.step) and not is_earlier


def _is_commonplace(corpus: Corpus, candidate: Candidate) -> bool:
    """Whether most of a few runs that use its tool break it, which is quicker to tell than what all runs do."""
    uses = (use for tool in candidate.check.acts_on() for use in corpus.ordinary(tool))
    runs = list({use.trace_id: use.transcript for use in uses}.values())[:GLANCED]
    return sum(candidate.check.score(run).verdict == "fail" for run in runs) > MOST_BROKEN * len(runs)


def _match(corpus: Corpus, reading: Reading, candidate: Candidate) -> Match | None:
    seen, check, key = reading.seen, candidate.check, candidate.key
    is_outright = check.kind == "forbidden_tool" and " without " not in candidate.says
    if is_outright and reading.chance(*CONDITIONAL) > MOSTLY:
        return None
    behaviour = corpus.behaviour(check, key)
    result = behaviour.results.get(seen.note.trace_id)
    if not result or not (near := [breach for breach in result.breaches if _is_at(seen, breach)]):
        return None
    unnoted, runs = len(behaviour.broken - corpus.noted), len({trace_id for trace_id, _ in behaviour.broken})
    # Half a breach is added, so that a check which was seldom put to the test does not look rare.
    of_runs = (runs - 0.5) / (len(corpus.transcripts) + 0.5)
    chance = (unnoted + 0.5) / (unnoted + behaviour.kept + 1.5) if isinstance(check, CallCheck) else of_runs
    if runs > 3 and chance > MOST_BROKEN and not (reading.quotes(candidate) and behaviour.kept):
        return None
    if seen.step is None:  # anywhere in a run is an easier target than one step
        chance = max(chance, of_runs)
    distance, breach = min(((_distance(seen, breach), breach) for breach in near), key=lambda pair: pair[0])
    call = next(filter(check.covers, corpus.at.get((seen.note.trace_id, breach.step), [])), None)
    foretells = 0.0
    # A tool does not hear what the user agreed to, so that is never why it refuses.
    if call and call.failed and isinstance(check, CallCheck) and candidate.complaint != "unasked":
        foretells = corpus.once((key, error_gist(call)), lambda: _foretells(corpus, behaviour.broken, call))
    return Match(seen, candidate, breach, call, distance, chance, foretells)


def _distance(seen: Observation, breach: Breach) -> int:
    if seen.step is None or breach.step is None or not seen.transcript:
        return 0
    own, steps = {seen.step, *(call.step for call in seen.calls)}, seen.transcript.steps
    # An earlier call that set the breach up is as much the mistake; a result that the agent saw is not.
    set_up = any(step in own and steps[step - 1].role == "assistant" for step in breach.related)
    return 0 if set_up or breach.step in own else abs(breach.step - seen.step)


def _foretells(corpus: Corpus, broken: set[tuple[str, int | None]], call: Call) -> float:
    """The share of such refusals that are breaches, times the root of the reverse: a tool need not refuse all."""
    gist = error_gist(call)
    refused = {use.key for use in corpus.uses[call.name] if error_gist(use.call) == gist}
    return len(broken & refused) / len(refused) * math.sqrt(len(broken & refused) / len(broken))
