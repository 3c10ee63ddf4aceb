"""Candidates that name the values which a field of a record may have."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from judges.checks import Check
from judges.checks.precondition import Precondition
from judges.values import canonical
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import Candidate, ignoring, propose, spoken
from loop.analysis.search.corpus import Corpus, Use
from loop.analysis.search.fields import Field, fields_seen, is_state
from loop.analysis.words import mentioned_terms, terms

MAX_STATES = 8
MAX_ALLOWED = 4
"""With more good values than this, the list is probably open, and the rule names the bad one."""
NORMAL_SHARE = 0.1
"""Of the unnoted calls. Fewer, or a single one, may be mistakes that nobody noted."""


def states_allowed(
    corpus: Corpus, seen: Observation, use: Use, field: Field, base: dict[str, Any], usual: Counter[Any]
) -> Iterator[Candidate]:
    """The field must have one of the values that it has in other calls: "must be paid", not "must not be void"."""
    if len(usual) > MAX_STATES:
        return
    tool, name = use.call.name, field[2].rsplit(".", 1)[-1]
    noted = [other for other in corpus.uses[tool] if other.key in corpus.noted]
    suspect = {v for other in noted for v in fields_seen(corpus, other).get(field, ()) if is_state(v)}
    suspect |= _refused(corpus, tool, field)
    told = " ".join(corpus.guidance(tool))
    for bad in dict.fromkeys(fields_seen(corpus, use)[field]):
        rest = [value for value, _ in usual.most_common() if value != bad]
        if not (rest := rest or [not bad] * isinstance(bad, bool)):
            continue
        words = [value for value in rest if isinstance(value, str) and terms(value)]
        stated = [value for value in words if set(terms(value)) <= seen.terms | set(terms(tool))]
        instructed = [value for value in words if set(terms(value)) <= mentioned_terms(told)]
        # Unnoted runs repeat the mistake with other bad values, so the values named beat the values seen.
        options = [[rest[0], *(value for value in rest[1:] if value not in suspect)], rest]
        if rest[0] in stated or instructed == rest[:1]:
            options = [stated if rest[0] in stated else instructed]
        for allowed in options:
            open_ended = len(allowed) > MAX_ALLOWED and isinstance(bad, str)
            test = {"none_of": [bad]} if open_ended else {"one_of": sorted(allowed, key=canonical)}
            was = f"it is {'' if bad else 'not '}{spoken(name)}"
            # A note with a value that the call has too may only be describing the call.
            values = [
                v for v in (bad, allowed[0]) if isinstance(v, str) and v not in use.call.arguments.values()
            ]
            if isinstance(bad, str):
                was = f"the {spoken(name)} is {spoken(bad)}, not {spoken(*allowed[:2])}"
            shown = corpus.values_of(name)
            breaking = shown[bad] if open_ended else shown.total() - sum(shown[v] for v in allowed)
            # Of a flag, or a field that the note speaks of, taking no notice may be the very mistake.
            is_subject = isinstance(bad, bool) or seen.terms & (set(terms(name)) - set(terms(tool)))
            ignored = 0 if is_subject else ignoring(corpus, base | test, breaking / (shown.total() or 1))
            is_mentioned = not seen.terms.isdisjoint(terms(spoken(name, bad, *values)))
            if ignored < 0.5 or is_mentioned:
                says = f"{spoken(tool)} although {was}"
                quotes = [bad] * open_ended  # one of many values is a rule only if the note singles it out
                yield propose(base | test, "state", says, name, *values, quotes=quotes, ignored=ignored)


def _refused(corpus: Corpus, tool: str, field: Field) -> set[Any]:
    """The values at which the tool often fails."""
    tried = [(v, use.call) for use in corpus.uses[tool] for v in fields_seen(corpus, use).get(field, ())]
    counts = Counter(value for value, _ in tried if is_state(value))
    failures = Counter(value for value, call in tried if call.failed and is_state(value))
    return {value for value in failures if failures[value] >= counts[value] / 3}


def strict_unless_normal(corpus: Corpus, check: Check) -> Check:
    """Acting on a record unseen is a breach, unless the runs that drew no note often do it."""
    if not isinstance(check, Precondition) or check.if_unseen == "fail":
        return check
    results = corpus.behaviour(check).results
    blind = {(trace_id, call.step) for trace_id, result in results.items() for call in result.unread}
    ordinary = {use.key for tool in check.acts_on() for use in corpus.ordinary(tool)}
    normal = len(blind & ordinary) >= max(2, NORMAL_SHARE * len(ordinary))
    return check if normal else check.changed(if_unseen="fail")


def alternatives(seen: Observation, instructions: list[str], states: list[Candidate]) -> Iterator[Candidate]:
    """Words that name two things at once ("a guest, and with no sponsor") allow either to be otherwise.

    They may be the note's, or those of an instruction that it echoes,
    which can list exceptions that the note leaves out.
    """

    def named_in(said: frozenset[str]) -> list[Candidate]:
        return [c for c in states if any(set() < set(terms(name)) <= said for name in c.names[:2])]

    noted = named_in(seen.terms)
    echoed = [
        listed
        for line in instructions
        if set(map(id, listed := named_in(mentioned_terms(line)))) & set(map(id, noted))
    ]
    for listed in [noted, *echoed]:
        for group in (group for size in (2, 3) for group in combinations(listed[:MAX_STATES], size)):
            written = [dict(candidate.fields) for candidate in group]
            places = {(fields.get("record"), fields["field"]) for fields in written}
            words = [term for c in group for term in set(terms(c.names[0]))]  # one word does not name two
            is_apart = len(places) == len(group) and len(set(words)) == len(words)
            if is_apart and len({fields.get("result_of") for fields in written}) == 1:
                first = written[0]
                conditions = [
                    {key: fields.pop(key) for key in ("field", "one_of", "none_of") if key in fields}
                    | ({"record": fields["record"]} if fields.get("record") != first.get("record") else {})
                    for fields in written
                ]
                says = " and ".join([group[0].says, *(c.says.partition(" although ")[2] for c in group[1:])])
                names, ignored = (n for c in group for n in c.names), max(c.ignored for c in group)
                yield propose({**first, "any_of": conditions}, "state", says, *names, ignored=ignored)
