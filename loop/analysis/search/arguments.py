"""Candidates about the arguments of the noted call."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from judges.records import names_a_record
from judges.redaction import is_personal_field
from judges.values import at, flat, leaves
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import Candidate, named, propose
from loop.analysis.search.corpus import Corpus, Use, numbers_in
from loop.analysis.words import terms


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def comparable(a: Any, b: Any) -> bool:
    dates = all(isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d|\d\d:\d\d", value) for value in (a, b))
    return dates or (is_number(a) and is_number(b))


def shape_of(value: str) -> str:
    """A pattern for values like this one: `INV-204` gives `INV-\\d+`."""
    if re.fullmatch(r"[A-Z0-9]{5,12}", value) and not re.fullmatch(r"[A-Z]*\d+", value):
        return f"[A-Z0-9]{{{len(value)}}}"
    return "".join(
        r"\d+" if part.isdecimal() else re.sub(r"([^\w\s#-])", r"\\\1", part)
        for part in re.findall(r"\d+|\D+", value)
    )


def narrowings(corpus: Corpus, seen: Observation, use: Use) -> Iterator[tuple[dict[str, Any], float]]:
    """A rule may bind every call, or only those like this one: not a dry run, or over a stated amount.

    Each with its cost.
    """
    yield {}, 0
    for name, value in use.call.arguments.items():
        usual = {str(other.call.arguments.get(name)) for other in corpus.ordinary(use.call.name)}
        stated = isinstance(value, str) and set(terms(value)) & seen.terms
        if (isinstance(value, bool) or stated) and 1 < len(usual | {str(value)}) <= 4:
            yield {"when": {"field": name, "equals": value}}, 0.5
        for limit in (
            numbers_in([seen.text, *corpus.guidance(use.call.name)])
            if is_number(value) and not names_a_record(name)
            else ()
        ):
            if value > limit:
                yield {"when": {"field": name, "above": limit}}, 0.7


def candidates(corpus: Corpus, seen: Observation, use: Use) -> Iterator[Candidate]:
    tool, arguments = use.call.name, dict(list(use.call.arguments.items())[:30])
    base = {"type": "arguments", "tool": tool}
    others = [other.call.arguments for other in corpus.ordinary(tool)]
    for name, count in Counter(name for other in others for name in other).items():
        if count > len(others) / 2 and arguments.get(name) in (None, "", [], {}):
            yield propose(
                {**base, "argument": name, "present": True},
                2.2,
                ["missing"],
                [name],
                "subject",
                structural=True,
            )
    for (a, first), (b, second) in combinations(arguments.items(), 2):
        yield from _between({**base, "argument": b}, a, first, second)
    for path in list(dict.fromkeys([*arguments, *(path for path, _ in leaves(arguments))]))[:40]:
        usual = [value for other in others for value in flat(at(other, path))]
        yield from _alone(corpus, seen, {**base, "argument": path}, at(arguments, path), usual)


def _between(base: dict[str, Any], name: str, first: Any, second: Any) -> Iterator[Candidate]:
    other, about = {"argument": name}, [name, base["argument"]]
    if isinstance(first, list) and isinstance(second, list) and len(first) != len(second):
        yield propose(
            {**base, "same_length_as": other}, 1.5, ["mismatch", "missing"], about, "cue", structural=True
        )
    if (
        type(first) is type(second)
        and not isinstance(first, bool)
        and any(v in flat([second]) for v in flat([first]))
    ):
        yield propose(
            {**base, "not_equals": other}, 1.5, ["same"], about, "cue", structural=not is_number(first)
        )
    if comparable(first, second) and first != second and not names_a_record(name):
        test = "at_least" if second < first else "at_most"
        yield propose({**base, test: other}, 2.2, ["too_much", "too_little"], about, structural=True)


def _alone(
    corpus: Corpus, seen: Observation, base: dict[str, Any], found: list[Any], usual: list[Any]
) -> Iterator[Candidate]:
    path, values = base["argument"], flat(found)
    leaf = named(path.rsplit(".", 1)[-1])
    noted, instructed = numbers_in([seen.text]), numbers_in(corpus.guidance(base["tool"]))
    size = len(values) if found and isinstance(found[0], list) else None
    for limit in dict.fromkeys([*noted, *instructed]):
        # A limit that the instructions give is surer than a number in a note, which may be the bad value itself.
        cost = 2.0 if limit in instructed and limit in noted else 2.5
        needs: Any = "cue" if limit in noted else "both"
        if values and all(map(is_number, values)) and not names_a_record(path):
            if max(values) > limit:
                yield propose(
                    {**base, "at_most": limit}, cost, ["too_much"], [leaf], needs, limit in instructed
                )
            if min(values) < limit and limit in noted:
                yield propose({**base, "at_least": limit}, cost + 0.7, ["too_little"], [leaf])
        if size and isinstance(limit, int) and size > limit > 0:
            yield propose(
                {**base, "max_length": limit}, cost, ["too_much"], [leaf], needs, limit in instructed
            )
    if any(is_number(value) and value <= 0 for value in values):
        yield propose({**base, "above": 0}, 2.2, ["too_little"], [leaf], "cue", structural=True)
    if size and len(set(map(str, values))) < size:
        yield propose({**base, "unique": True}, 2.0, ["same", "again"], [leaf], "cue", structural=True)
    if not values or any(isinstance(value, dict) or value is None for value in values):
        return
    choices = Counter(value for value in usual if isinstance(value, str | bool))
    few = 0 < len(choices) <= min(6, len(usual) / 2)
    if (
        few
        and not names_a_record(path)
        and not is_personal_field(path)
        and all(len(str(c)) <= 40 for c in choices)
    ):
        told = set(terms(" ".join([seen.text, *corpus.guidance(base["tool"])])))
        rest = [choice for choice in choices if choice not in values]
        spoken = [choice for choice in rest if terms(str(choice)) and set(terms(str(choice))) <= told]
        # A value that other calls use as freely as any is not a wrong one, unless the note says so.
        commonplace = (
            sum(choices[value] for value in values) > min(map(choices.__getitem__, rest), default=0) / 2
        )
        rest = [] if commonplace and not set(terms(" ".join(map(str, values)))) & seen.terms else rest
        for allowed, cost in ((spoken if len(spoken) > 1 else [], 2.2), (rest, 2.6)):
            if allowed:
                about: list[str | frozenset[str]] = [
                    leaf,
                    *(value for value in values if isinstance(value, str)),
                ]
                yield propose(
                    {**base, "one_of": sorted(allowed, key=str)},
                    cost,
                    ["invalid", "forbidden"],
                    about,
                    "subject",
                    structural=True,
                )
    if all(isinstance(value, str) for value in values) and len(choices) > 2:
        shape, count = Counter(shape_of(value) for value in usual if isinstance(value, str)).most_common(1)[0]
        if (
            ("\\d" in shape or "[" in shape)
            and count >= 0.7 * len(usual)
            and not any(shape_of(value) == shape for value in values)
        ):
            yield propose({**base, "matches": f"^{shape}$"}, 2.6, ["invalid"], [leaf], "cue", structural=True)
    if all(len(str(value)) <= 80 and not isinstance(value, bool) for value in values) and not few:
        grounded = {"type": "grounded", "tool": base["tool"], "argument": path}
        is_id = names_a_record(path) or is_personal_field(path)
        yield propose(grounded, 1.5 if is_id else 2.5, ["invented"], [leaf], "cue", structural=is_id)
        yield propose({**grounded, "source": "user"}, 3.2, ["invented", "unconfirmed"], [leaf])
