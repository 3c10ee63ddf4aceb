"""Candidates about the records that a call acts on."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from judges.checks.repeats import listed_records
from judges.records import names_a_record
from judges.redaction import is_personal_field
from loop.analysis.observation import Observation
from loop.analysis.search.arguments import bounds, comparable, is_number, narrowed
from loop.analysis.search.candidate import Candidate, ignoring, propose, spoken
from loop.analysis.search.corpus import Corpus, Use
from loop.analysis.search.fields import LOOK_BACK, Field, fields_seen, is_state
from loop.analysis.search.states import alternatives, states_allowed
from loop.analysis.words import terms

MAX_LISTED = 200
EMPTY: tuple[Any, ...] = (None, "", [])


def candidates(corpus: Corpus, seen: Observation, use: Use) -> Iterator[Candidate]:
    if not use.call.tool.changes and use.call not in seen.calls:
        return  # looking is harmless, unless the note is on the look itself
    yield from _duplicates(use)
    tool, states = use.call.name, []
    for field, values in fields_seen(corpus, use).items():
        others = [
            found for other in corpus.ordinary(tool) if (found := fields_seen(corpus, other).get(field))
        ]
        if field[0] == "record" and len(others) < len(corpus.ordinary(tool)) / 3:
            continue  # few of the records that this tool acts on have the field at all
        base = {
            "type": "precondition",
            "tool": tool,
            field[0]: field[1],
            "field": field[2],
            "if_unseen": "skip",
        }
        is_plain = all(map(is_state, values)) and not names_a_record(field[2])
        if is_plain and not is_personal_field(field[2]) and not corpus.is_personal(use.trace_id, values):
            usual = Counter(value for found in others for value in set(filter(is_state, found)))
            for candidate in states_allowed(corpus, seen, use, field, base, usual):
                states.append(candidate)
                yield from narrowed(corpus, seen, use, candidate)
        if len(values) == 1 or field[0] == "record":
            yield from _alone(corpus, seen, base, values, others)
            yield from _against_arguments(corpus, use, field, base)
            yield from _against_records(fields_seen(corpus, use), field, base)
    yield from alternatives(seen, corpus.guidance(tool), states)


def _duplicates(use: Use) -> Iterator[Candidate]:
    call = use.call
    earlier = use.transcript.calls[max(0, call.index - LOOK_BACK) : call.index]
    listed = [record for c in earlier if c.succeeded_before(call.step) for record in listed_records(c.data)]
    for record in listed[:MAX_LISTED]:
        same = [
            name
            for name, value in call.arguments.items()
            if (isinstance(value, str) or is_number(value)) and record.get(name) == value
        ]
        # A record that has an id which the call does not name is another record than the call's own.
        if same and any(
            names_a_record(name) and value not in call.arguments.values()
            for name, value in list(record.items())[:1]
        ):
            rule = {"type": "no_duplicate", "tool": call.name, "same": same}
            says = f"{spoken(call.name)} although one already exists"
            yield propose(rule, "twice", says)
            for name, value in record.items():
                if isinstance(value, str) and is_state(value) and name not in same:
                    where = {"where": {"field": name, "one_of": [value]}}
                    yield propose(rule | where, "twice", says, value, quotes=[value])


def _alone(
    corpus: Corpus, seen: Observation, base: dict[str, Any], values: list[Any], others: list[list[Any]]
) -> Iterator[Candidate]:
    name, held = base["field"].rsplit(".", 1)[-1], values[0]
    action, what = spoken(base["tool"]), spoken(name)
    if held in EMPTY and others:
        yield propose({**base, "present": True}, "missing", f"{action} although there is no {what}", name)
    for test, none in (({"present": False}, EMPTY), ({"at_most": 0}, [0] * is_number(held))):
        if held not in none and any(found[0] in none for found in others):
            shown = corpus.values_of(name)
            having = sum(count for value, count in shown.items() if value not in none) / (shown.total() or 1)
            ignored = ignoring(corpus, base | test, having) if shown else 0.5
            yield propose(base | test, "state", f"{action} although it has {what}", name, ignored=ignored)
    yield from bounds(base, name, values, corpus.limits(seen, base["tool"]))


def _is_copied(corpus: Corpus, tool: str, argument: str, place: Field) -> bool:
    """The argument has this field's value in most calls, whatever the two are named."""
    uses = corpus.ordinary(tool)
    same = sum(fields_seen(corpus, use).get(place) == [use.call.arguments.get(argument)] for use in uses)
    return same > len(uses) / 2


def _against_arguments(corpus: Corpus, use: Use, place: Field, base: dict[str, Any]) -> Iterator[Candidate]:
    field, held = place[2].rsplit(".", 1)[-1], fields_seen(corpus, use)[place][0]
    for name, given in use.call.arguments.items():
        if name == base.get("record") or isinstance(given, dict):
            continue
        other, a, b = {"argument": name}, spoken(name), spoken(field)
        akin = bool(set(terms(name)) & set(terms(base["field"])))
        tests = []
        if comparable(held, given) and not names_a_record(name) and not names_a_record(field):
            tests += [("at_least", "too much", "is more than"), ("at_most", "too little", "is less than")]
        if isinstance(held, list | dict) and akin:
            tests += [("includes", "different", "is not among")]
            tests += [("same_length_as", "uneven", "are not as many as")] * isinstance(given, list)
        elif isinstance(held, list) and isinstance(given, str):
            tests += [("not_equals", "state", "is among")]
        elif type(held) is type(given) and (akin or (names_a_record(name) and names_a_record(field))):
            tests += [("equals", "different", "is not"), ("not_equals", "same", "is the same as")]
        elif held != given and _is_copied(corpus, use.call.name, name, place):
            tests += [("equals", "different", "is not")]
        for test, complaint, relation in tests:
            yield propose({**base, test: other}, complaint, f"the {a} {relation} the {b}", field, name)


def _against_records(
    fields: dict[Field, list[Any]], field: Field, base: dict[str, Any]
) -> Iterator[Candidate]:
    """The field against a like-named field of a record that the call names."""
    for (how, argument, name), values in fields.items():
        alike = set(terms(name)) & set(terms(field[2]))
        if how == field[0] == "record" and (argument, name) != field[1:] and alike and len(values) == 1:
            other, a, b = {"argument": argument, "field": name}, spoken(field[2]), spoken(name)
            if comparable(fields[field][0], values[0]) and not names_a_record(name):
                yield propose(
                    {**base, "at_most": other}, "too much", f"the {a} is above the {b}", name, field[2]
                )
            elif name == field[2] and argument < field[1] and isinstance(values[0], str):
                yield propose({**base, "equals": other}, "different", f"it is of another {a}", name)
