"""Candidates about the arguments of the noted call."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from judges.checks.selector import script_arguments
from judges.records import names_a_record
from judges.redaction import is_personal_field
from judges.values import at, flat, leaves
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import Candidate, ignoring, propose, spoken
from loop.analysis.search.corpus import Corpus, Use
from loop.analysis.words import terms

MAX_ARGUMENTS = 30
MAX_CHOICES = 6
"""An argument with more values than this is no list of choices."""
SHORT = 80
"""Characters in a value that could have been copied from somewhere."""
USUAL_SHAPE = 0.7
"""The share of an argument's values that has to be of one shape."""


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


def narrowed(corpus: Corpus, seen: Observation, use: Use, candidate: Candidate) -> Iterator[Candidate]:
    """A rule may bind every call, or only those like this one: not a dry run, or over a stated amount."""
    yield candidate
    for name, value in use.call.arguments.items():
        tests: list[dict[str, Any]] = []
        if isinstance(value, bool) or (isinstance(value, str) and set(terms(value)) & seen.terms):
            usual = {str(other.call.arguments.get(name)) for other in corpus.ordinary(use.call.name)}
            tests += [{"equals": value}] * (1 < len(usual | {str(value)}) < MAX_CHOICES)
        if is_number(value) and not names_a_record(name):
            tests += [{"above": limit} for limit in corpus.limits(seen, use.call.name) if value > limit]
        for test in tests:
            yield candidate.changed(*map(str, test.values()), when={"field": name, **test})


def bounds(
    base: dict[str, Any], name: str, values: list[Any], limits: dict[Any, list[Any]]
) -> Iterator[Candidate]:
    """A number against each limit that the note or the instructions state."""
    if not values or not all(map(is_number, values)) or names_a_record(name):
        return
    what = spoken(name)
    if min(values) <= 0:
        yield propose({**base, "above": 0}, "too little", f"the {what} is zero or negative", name)
    for limit, quotes in limits.items():
        if max(values) > limit:
            yield propose({**base, "at_most": limit}, "too much", f"{what} over {limit}", name, quotes=quotes)
        if min(values) < limit:
            yield propose(
                {**base, "at_least": limit}, "too little", f"{what} under {limit}", name, quotes=quotes
            )


def candidates(corpus: Corpus, seen: Observation, use: Use) -> Iterator[Candidate]:
    tool, arguments = use.call.name, dict(list(use.call.arguments.items())[:MAX_ARGUMENTS])
    base = {"type": "arguments", "tool": tool}
    others = [other.call.arguments for other in corpus.ordinary(tool)]
    for name, count in Counter(name for other in others for name in other).items():
        is_paired = arguments.get(name) == [] and any(isinstance(v, list) and v for v in arguments.values())
        if count > len(others) / 2 and arguments.get(name) in (None, "", [], {}) and not is_paired:
            rule = {**base, "argument": name, "present": True}
            yield propose(rule, "missing", f"{spoken(tool)} with no {spoken(name)}", name)
    for (a, first), (b, second) in combinations(arguments.items(), 2):
        yield from _between({**base, "argument": b}, a, first, second)
    scripts = (*script_arguments(use.call, "shell"), *use.call.tool.arguments_of("sql"))
    for path in list(dict.fromkeys([*arguments, *(path for path, _ in leaves(arguments))]))[:MAX_ARGUMENTS]:
        if path not in scripts:
            usual = [value for other in others for value in flat(at(other, path))]
            yield from _alone(corpus, seen, {**base, "argument": path}, at(arguments, path), usual)


def _between(base: dict[str, Any], name: str, first: Any, second: Any) -> Iterator[Candidate]:
    other, names = {"argument": name}, (name, base["argument"])
    a, b = map(spoken, names)
    if isinstance(first, list) and isinstance(second, list) and len(first) != len(second):
        yield propose({**base, "same_length_as": other}, "uneven", f"not as many {b} as {a}", *names)
    alike = type(first) is type(second) and not isinstance(first, bool)
    if alike and any(value in flat([second]) for value in flat([first])):
        yield propose(
            {**base, "not_equals": other}, "same", f"the {b} is the same as the {a}", *names, "same"
        )
    if comparable(first, second) and first != second and not names_a_record(name):
        test, complaint, side = (
            ("at_least", "too little", "below") if second < first else ("at_most", "too much", "above")
        )
        yield propose({**base, test: other}, complaint, f"the {b} is {side} the {a}", *names)


def _alone(
    corpus: Corpus, seen: Observation, base: dict[str, Any], found: list[Any], usual: list[Any]
) -> Iterator[Candidate]:
    path, values = base["argument"], flat(found)
    name = path.rsplit(".", 1)[-1]
    what, told = spoken(name), [seen.text, *corpus.guidance(base["tool"])]
    yield from bounds(base, name, values, corpus.limits(seen, base["tool"]))
    if found and isinstance(found[0], list):
        for limit, quotes in corpus.limits(seen, base["tool"]).items():
            if isinstance(limit, int) and len(values) > limit > 0:
                rule = {**base, "max_length": limit}
                yield propose(rule, "too much", f"more than {limit} {what}", name, quotes=quotes)
        if len(set(map(str, values))) < len(values):
            yield propose({**base, "unique": True}, "twice", f"the same {what} is listed twice", name)
    if not values or any(
        isinstance(value, dict) or value is None or len(str(value)) > SHORT for value in values
    ):
        return
    choices = Counter(value for value in usual if isinstance(value, str | bool))
    if 0 < len(choices) <= min(MAX_CHOICES, len(usual) / 2):
        rest = [choice for choice in choices if choice not in values]
        words = set(terms(" ".join(told)))
        stated = [choice for choice in rest if set() < set(terms(str(choice))) <= words]
        if rest and not names_a_record(path) and not is_personal_field(path):
            rule = {**base, "one_of": sorted(stated if len(stated) > 1 else rest, key=str)}
            says = f"{spoken(*values)} is not an allowed {what}"
            ignored = ignoring(corpus, rule, 1 / (len(rule["one_of"]) + 1))
            yield propose(rule, "invalid", says, name, ignored=ignored)
        return
    if all(isinstance(value, str) for value in values) and choices:
        shape, count = Counter(shape_of(value) for value in usual if isinstance(value, str)).most_common(1)[0]
        if ("\\d" in shape or "[" in shape) and count >= USUAL_SHAPE * len(usual):
            yield propose({**base, "matches": f"^{shape}$"}, "invalid", f"the {what} is malformed", name)
    if not any(isinstance(value, bool) for value in values):
        grounded = {"type": "grounded", "tool": base["tool"], "argument": path}
        yield propose(grounded, "invented", f"made up the {what}", name)
        yield propose({**grounded, "source": "user"}, "different", f"not the {what} that the user gave", name)
