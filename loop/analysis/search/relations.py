"""Candidates that hold a record's field against an argument, another record or a limit."""

from collections.abc import Iterator
from typing import Any

from judges.records import names_a_record
from loop.analysis.observation import Observation
from loop.analysis.search.arguments import comparable, is_number
from loop.analysis.search.candidate import Candidate, named, propose
from loop.analysis.search.corpus import Corpus, Use, numbers_in
from loop.analysis.search.fields import Field, field_terms, fields_seen
from loop.analysis.words import terms


def relations(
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
    leaf = field_terms(corpus, field)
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


def between_records(
    corpus: Corpus, use: Use, field: Field, base: dict[str, Any], extra: float
) -> Iterator[Candidate]:
    """The field against a like-named field of another record that the call names."""
    fields = fields_seen(corpus, use)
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


def _slack(value: float, limit: float) -> float:
    """Of several stated numbers, the limit is likelier to be one near the value that broke it."""
    return 0.5 * abs(value - limit) / max(abs(value), abs(limit), 1)


def _said(seen: Observation, limit: float) -> frozenset[str]:
    return seen.terms if limit in numbers_in([seen.text]) else frozenset()
