"""Candidates that say what state a record must be in before a tool acts on it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from judges.checks.repeats import listed_records
from judges.records import names_a_record, reads_only, record_of, sightings
from judges.redaction import is_personal_field
from judges.values import canonical, leaves, name_words
from loop.analysis.observation import Observation
from loop.analysis.search.arguments import comparable, is_number, narrowings
from loop.analysis.search.candidate import Candidate, named, propose
from loop.analysis.search.corpus import Corpus, Use, numbers_in
from loop.analysis.words import mentioned_terms, terms

MAX_STATES = 8
_STATE_WORDS = {"status", "state", "stage", "phase", "standing", "状态"}
Field = tuple[str, str, str]
"""How the record is found (`record` or `result_of`), by which argument or tool, and its field."""


def candidates(corpus: Corpus, seen: Observation, use: Use) -> Iterator[Candidate]:
    if reads_only(use.call.name) and use.call not in seen.calls:
        return  # looking is harmless, unless the note is on the look itself
    yield from _duplicates(corpus, use)
    states = []
    for field, values in _fields(corpus, use).items():
        others = [
            found for other in corpus.ordinary(use.call.name) if (found := _fields(corpus, other).get(field))
        ]
        if field[0] == "record" and len(others) < len(corpus.ordinary(use.call.name)) / 3:
            continue  # few of the records that this tool acts on have the field at all
        base = {
            "type": "precondition",
            "tool": use.call.name,
            field[0]: field[1],
            "field": field[2],
            "if_unseen": "skip",
        }
        extra = 0.7 * (field[0] == "result_of") + 0.3 * field[2].count(".")
        usual = Counter(value for found in others for value in set(filter(_is_state, found)))
        if all(map(_is_state, values)) and not names_a_record(field[2]) and not is_personal_field(field[2]):
            found = list(_states(corpus, seen, use, field, base, usual, extra))
            states += [*found[:1], *found[1:][-1:]]  # the fewest values allowed, and the most
            for candidate in found:
                yield from _variants(corpus, seen, use, candidate)
        if len(values) == 1 or field[0] == "record":
            yield from _relations(corpus, seen, use, base, values, others, extra)
            yield from _between_records(corpus, use, field, base, extra)
    yield from _alternatives(seen, corpus.guidance(use.call.name), states)


def _variants(corpus: Corpus, seen: Observation, use: Use, candidate: Candidate) -> Iterator[Candidate]:
    """The check for only some calls, and with acting unseen as a breach too, which wins if a note is about that."""
    for when, cost in narrowings(corpus, seen, use) if candidate.structural else [({}, 0.0)]:
        yield replace(candidate, check=candidate.check.changed(**when), cost=candidate.cost + cost)
        if candidate.structural:
            strict = candidate.check.changed(**when, if_unseen="fail")
            yield replace(candidate, check=strict, cost=candidate.cost + cost + 0.4)


def _duplicates(corpus: Corpus, use: Use) -> Iterator[Candidate]:
    call = use.call
    earlier = [
        c for c in use.transcript.calls[max(0, call.index - 30) : call.index] if c.succeeded_before(call.step)
    ]
    for record in [record for other in earlier for record in listed_records(other.data)][:200]:
        same = [
            name
            for name, value in call.arguments.items()
            if isinstance(value, str) and record.get(name) == value
        ]
        # A record that has an id which the call does not name is another record than the call's own.
        if same and any(
            names_a_record(name) and value not in call.arguments.values()
            for name, value in list(record.items())[:1]
        ):
            rule = {"type": "no_duplicate", "tool": call.name, "same": same}
            yield propose(rule, 2.2, ["again"], needs="cue", structural=True)
            for name, value in record.items():
                if isinstance(value, str) and _STATE_WORDS & set(name_words(name)):
                    where = {"field": name, "one_of": [value]}
                    yield propose({**rule, "where": where}, 2.4, ["again"], [value], "cue", structural=True)


def _fields(corpus: Corpus, use: Use) -> dict[Field, list[Any]]:
    """What the agent had last been shown about each record that the call names, and by each earlier look-up."""

    def read() -> dict[Field, list[Any]]:
        found: dict[Field, list[Any]] = {}
        shown: set[int] = set()
        for argument, value in list(leaves(use.call.arguments))[:40]:
            if not isinstance(value, bool | float) and value is not None:
                latest: dict[str, Any] = {}
                for seen in sightings(use.transcript, argument, value, use.call):
                    if seen.own:
                        shown.add(seen.step)
                        latest = {**dict(_shallow(seen.record)), **latest}
                for field, held in latest.items():
                    found.setdefault(("record", argument, field), []).append(held)
        earlier = use.transcript.calls[max(0, use.call.index - 30) : use.call.index]
        last = {
            call.name: call
            for call in earlier
            if call.succeeded_before(use.call.step) and call.name != use.call.name
        }
        for tool, call in last.items():
            # A tool that was asked about several things has no one answer for the agent to act on.
            one_subject = all(
                other.arguments == call.arguments or other.failed for other in earlier if other.name == tool
            )
            if call.result_step not in shown and (one_subject or call is earlier[-1]):
                found.update(
                    {("result_of", tool, field): [held] for field, held in _shallow(record_of(call))}
                )
        return found

    return corpus.once(("fields", use.trace_id, use.call.index), read)


def _shallow(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in list(record.items())[:60]:
        if not re.search(r"\d{3}|\.", key):  # a key like that is an id, not a field
            yield prefix + key, value
            if isinstance(value, dict) and not prefix:
                yield from _shallow(value, f"{key}.")


def _is_state(value: Any) -> bool:
    return (
        value is None
        or isinstance(value, bool)
        or (isinstance(value, str) and len(value) <= 40 and not re.search(r"\d{2}|@", value))
    )


def _states(
    corpus: Corpus,
    seen: Observation,
    use: Use,
    field: Field,
    base: dict[str, Any],
    usual: Counter[Any],
    extra: float,
) -> Iterator[Candidate]:
    """The field must have one of the values that it has in other calls: "must be paid", not "must not be void"."""
    if len(usual) > MAX_STATES:
        return
    values = _fields(corpus, use)[field]
    noted = {
        v
        for other in corpus.uses[use.call.name]
        if other.key in corpus.noted
        for v in _fields(corpus, other).get(field, ())
        if _is_state(v)
    }
    telling = bool(_STATE_WORDS & set(name_words(field[2]))) or all(isinstance(v, bool) for v in values)
    leaf = _field_terms(corpus, field[2])
    for bad in dict.fromkeys(values):
        if bad is None and not usual.keys() - {None}:
            continue
        rest = [value for value, _ in usual.most_common() if value != bad] or (
            [not bad] if isinstance(bad, bool) else []
        )
        if not rest:
            continue
        words = [value for value in rest if isinstance(value, str) and terms(value)]
        spoken = [value for value in words if set(terms(value)) <= seen.terms | set(terms(use.call.name))]
        told = " ".join(corpus.guidance(use.call.name))
        instructed = [value for value in words if value in told or set(terms(value)) <= mentioned_terms(told)]
        refused = _refused(corpus, use.call.name, field) - {rest[0]}
        # Unnoted runs repeat the mistake with other bad values, so the values named beat the values seen.
        options = [
            (spoken if rest[0] in spoken else [], -0.8),
            (instructed if instructed == rest[:1] else [], -0.5),
            ([rest[0], *(value for value in rest[1:] if value not in noted | refused)], 0.0),
            (rest, 0.3),
        ]
        if options[0][0] or options[1][0]:
            options[2:] = [(allowed, bonus + 3) for allowed, bonus in options[2:]]
        for allowed, bonus in options:
            if allowed:
                open_ended = len(allowed) > 4 and isinstance(bad, str)
                test = {"none_of": [bad]} if open_ended else {"one_of": sorted(allowed, key=canonical)}
                telltale = (
                    " ".join(w for w in name_words(str(bad)) if w not in name_words(" ".join(words)))
                    if isinstance(bad, str)
                    else ""
                )
                if bad in use.call.arguments.values():
                    telltale = ""  # a note with this word may only be describing the call
                about: list[str | frozenset[str]] = [
                    leaf,
                    telltale,
                    " ".join(v for v in allowed if isinstance(v, str)),
                ]
                cost = (1.5 if telling else 3.0) + extra + bonus
                yield propose(
                    {**base, **test},
                    cost,
                    ["state"] if telling else [],
                    about,
                    "subject",
                    telling and not reads_only(use.call.name),
                )


def _refused(corpus: Corpus, tool: str, field: Field) -> set[Any]:
    """The values at which the tool often fails."""
    tried = [
        (v, use.call.failed)
        for use in corpus.uses[tool]
        for v in _fields(corpus, use).get(field, ())
        if _is_state(v)
    ]
    counts = Counter(value for value, _ in tried)
    return {
        value
        for value, failures in Counter(v for v, failed in tried if failed).items()
        if failures >= counts[value] / 3
    }


def _field_terms(corpus: Corpus, field: str) -> frozenset[str]:
    """Less the nouns of the trade, which any note may use: `ticket_type` is not named by "ticket"."""
    own = named(field.rsplit(".", 1)[-1])
    return own - corpus.vocabulary or own


def _between_records(
    corpus: Corpus, use: Use, field: Field, base: dict[str, Any], extra: float
) -> Iterator[Candidate]:
    """The field against a like-named field of another record that the call names."""
    fields = _fields(corpus, use)
    for (how, argument, name), values in fields.items():
        alike = named(name) & named(field[2])
        if how == field[0] == "record" and argument != field[1] and alike and len(values) == 1:
            other, about = {"argument": argument, "field": name}, [named(name) | named(field[2])]
            if comparable(fields[field][0], values[0]) and not names_a_record(name):
                yield propose(
                    {**base, "at_most": other},
                    2.3 + extra,
                    ["too_much", "mismatch"],
                    about,
                    "cue",
                    structural=True,
                )
            elif name == field[2] and argument < field[1] and isinstance(values[0], str):
                yield propose(
                    {**base, "equals": other}, 2.5 + extra, ["different", "mismatch"], about, structural=True
                )


def _relations(
    corpus: Corpus,
    seen: Observation,
    use: Use,
    base: dict[str, Any],
    values: list[Any],
    others: list[list[Any]],
    extra: float,
) -> Iterator[Candidate]:
    """The field against another argument of the call, or against a limit that the note or the instructions state."""
    field = base["field"].rsplit(".", 1)[-1]
    leaf = _field_terms(corpus, field)
    held = values[0]
    if held in (None, "", []) and others:
        yield propose({**base, "present": True}, 2.5 + extra, ["missing", "omitted"], [leaf], structural=True)
    if held not in (None, "", []) and any(found[0] in (None, "", []) for found in others):
        yield propose({**base, "present": False}, 2.8 + extra, ["state"], [leaf], "subject", structural=True)
    if is_number(held):
        stated = numbers_in([seen.text, *corpus.guidance(use.call.name)])
        if min(filter(is_number, values)) <= 0:
            yield propose({**base, "above": 0}, 2.2 + extra, ["too_little", "missing"], [leaf], "subject")
        if held > 0 and sum(found == [0] for found in others) > len(others) / 2:
            yield propose(
                {**base, "at_most": 0}, 2 + extra, ["too_much", "state"], [leaf], "subject", structural=True
            )
        for limit in stated:
            if held > limit:
                yield propose(
                    {**base, "at_most": limit},
                    3 + extra + _slack(held, limit),
                    ["too_much"],
                    [leaf, _said(seen, limit)],
                )
            elif held < limit:
                yield propose(
                    {**base, "at_least": limit},
                    3.3 + extra + _slack(held, limit),
                    ["too_little"],
                    [leaf, _said(seen, limit)],
                )
    for name, given in use.call.arguments.items():
        if name == base.get("record"):
            continue
        other, about = {"argument": name}, [leaf, named(name)]
        akin = bool(set(terms(name)) & set(terms(base["field"])))
        if comparable(held, given) and not names_a_record(name) and not names_a_record(field):
            cost = (1.8 if akin else 2.3) + extra
            yield propose({**base, "at_least": other}, cost, ["too_much"], about, "cue", structural=True)
            yield propose({**base, "at_most": other}, cost + 0.7, ["too_little"], about, structural=akin)
        if isinstance(held, list | dict) and akin and not isinstance(given, dict):
            if isinstance(given, list):
                yield propose({**base, "same_length_as": other}, 2.5 + extra, ["mismatch"], about)
            yield propose(
                {**base, "includes": other}, 2.2 + extra, ["different", "invented"], about, structural=True
            )
        elif isinstance(held, list) and isinstance(given, str):
            yield propose(
                {**base, "not_equals": other},
                2.8 + extra,
                ["same", "forbidden"],
                about,
                "subject",
                structural=True,
            )
        elif (
            type(held) is type(given)
            and not isinstance(given, list | dict)
            and (akin or (names_a_record(name) and names_a_record(field)))
        ):
            yield propose({**base, "equals": other}, 2.3 + extra, ["different"], about, structural=True)
            yield propose({**base, "not_equals": other}, 2.8 + extra, ["same"], about)


def _slack(value: float, limit: float) -> float:
    """Of several stated numbers, the limit is likelier to be one near the value that broke it."""
    return 0.5 * abs(value - limit) / max(abs(value), abs(limit), 1)


def _said(seen: Observation, limit: float) -> frozenset[str]:
    return seen.terms if limit in numbers_in([seen.text]) else frozenset()


def _alternatives(seen: Observation, instructions: list[str], states: list[Candidate]) -> Iterator[Candidate]:
    """Words that name two things at once ("a guest, and with no sponsor") allow either to be otherwise.

    They may be the note's, or those of an instruction that it echoes,
    which can list exceptions that the note leaves out.
    """

    def named_in(said: frozenset[str]) -> list[Candidate]:
        return [c for c in states if any(subject.mentioned_in(said) for subject in c.subjects[:2])]

    noted = named_in(seen.terms)
    echoed = [listed for line in instructions if len(listed := named_in(mentioned_terms(line))) > 1]
    for spoken in [noted, *(listed for listed in echoed if any(c in listed for c in noted))]:
        for group in (group for size in (2, 3) for group in combinations(spoken[:8], size)):
            first, *rest = (candidate.check.plain() for candidate in group)
            distinct = len({(fields.get("record"), fields["field"]) for fields in (first, *rest)}) == len(
                group
            )
            if distinct and all(fields.get("result_of") == first.get("result_of") for fields in rest):
                conditions: list[dict[str, Any]] = [
                    {key: fields.pop(key) for key in ("field", "one_of", "none_of") if key in fields}
                    for fields in (first, *rest)
                ]
                for condition, fields in zip(conditions[1:], rest, strict=True):
                    condition.update(
                        {"record": fields["record"]} if fields.get("record") != first.get("record") else {}
                    )
                cost = min(max(c.cost for c in group), 3) + 0.5 + 1.6 * sum(c not in noted for c in group)
                either = propose({**first, "any_of": conditions}, cost, needs="subject")
                yield replace(
                    either, subjects=tuple(subject for candidate in group for subject in candidate.subjects)
                )
