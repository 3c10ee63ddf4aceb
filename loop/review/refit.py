"""Fitting a draft to a reviewer's "same mistake" and "false alarm".

Only small changes of its own checks, and its runners-up, are tried. Searching further would find a rule that
merely separates the labelled runs, and no longer says what the notes say.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from judges.checks import Check, parse_check
from judges.checks.base import named
from judges.transcript import Transcript
from judges.values import at, flat
from loop.analysis.drafts import restated
from loop.proof import sample
from loop.proof.catalog import Entry
from loop.proof.nearness import explains
from loop.suite.spec import EvalSpec
from loop.workspace import Workspace

FEW_VALUES = 8
"""A field with more values than this holds ids or free text, which a rule should not name."""


def refit(workspace: Workspace, entry: Entry) -> EvalSpec | None:
    """The nearest rule that keeps every note and label. It is the eval's own if that does; None if none does."""
    spec, labels = entry.spec, entry.labels
    runs = {name: run.transcript for name, run in sample.sample_for(workspace, entry.row, spec).runs.items()}

    def fails(rule: EvalSpec, trace_id: str) -> bool:
        return (result := rule.by_code(runs[trace_id])) is not None and result.verdict == "fail"

    def keeps_labels(rule: EvalSpec) -> bool:
        return all(
            fails(rule, name) == (verdict == "fail") for name, verdict in labels.items() if name in runs
        )

    def keeps_notes(rule: EvalSpec) -> bool:
        return all(
            (result := rule.by_code(runs[source.trace_id])) is not None
            and any(explains(breach, source.noted_step) for breach in result.breaches)
            for source in entry.proof.sources
            if source.explained and source.trace_id in runs
        )

    if keeps_labels(spec):
        return spec
    alarms = [runs[name] for name, verdict in labels.items() if verdict == "pass" and name in runs]
    rules = (
        spec.changed(deterministic_assertions=checks)
        for checks in _nearby(entry, alarms, list(runs.values()))
    )
    fitting = [rule for rule in rules if keeps_labels(rule) and keeps_notes(rule)]
    if not fitting:
        return None
    before = {name: fails(spec, name) for name in runs}
    best = min(fitting, key=lambda rule: sum(fails(rule, name) != failed for name, failed in before.items()))
    return best.changed(**reworded(spec, best), examples=true_examples(best), approval=None)


def _nearby(entry: Entry, alarms: list[Transcript], runs: list[Transcript]) -> Iterator[list[Check]]:
    checks = entry.spec.deterministic_assertions
    for place, check in enumerate(checks):
        for fields in _loosened(check, alarms, runs):
            try:
                yield [*checks[:place], check.changed(**fields), *checks[place + 1 :]]
            except ValueError:
                continue
    if entry.row.mistake:
        yield [parse_check(check) for check in entry.row.mistake]
    yield from ([parse_check(check)] for check in entry.row.runners_up)


def _loosened(check: Check, alarms: list[Transcript], runs: list[Transcript]) -> Iterator[dict[str, Any]]:
    """Changes of one field that might let the false alarms through."""
    fields = {name: getattr(check, name) for name in type(check).model_fields}
    breaches = [(run, breach) for run in alarms for breach in check.score(run).breaches]
    at_fault = [c for run, b in breaches for c in run.calls if {c.step, c.result_step} & {b.step, *b.related}]
    path = fields.get("field") or fields.get("argument") or ""
    if fields.get("one_of"):
        seen = [v for call in at_fault for data in (call.data, call.arguments) for v in flat(at(data, path))]
        values = list(dict.fromkeys(v for v in seen if not isinstance(v, dict) and v not in fields["one_of"]))
        yield from ({"one_of": [*fields["one_of"], *more]} for more in (*([v] for v in values), values))
    for name, value in fields.items():
        if name != "one_of" and isinstance(value, list) and len(value) > 1:
            yield from ({name: [other for other in value if other != one]} for one in value)
        if value and name in ("only_after", "followed_by"):
            called = sorted({call.name for run in alarms for call in run.calls} - {*named(check, "tool")})
            yield from ({name: [*value, tool]} for tool in called)
        if type(value) is int and name in ("limit", "at_most", "max_length", "max_steps", "max_tool_calls"):
            yield from ({name: value + more} for more in range(1, 11))
    if fields.get("if_unseen") == "fail":
        yield {"if_unseen": "skip"}
    if "when" in fields and fields["when"] is None:
        yield from _exceptions(check.acts_on(), [c.arguments for c in at_fault if check.covers(c)], runs)


def _exceptions(
    tools: list[str], calls: list[dict[str, Any]], runs: list[Transcript]
) -> Iterator[dict[str, Any]]:
    """Leaves out the calls of one sort, where an argument sorts the calls into a few common kinds."""
    for name in dict.fromkeys(name for arguments in calls for name in arguments):
        given = Counter(str(c.arguments.get(name)) for run in runs for c in run.calls if c.name in tools)
        values = list(dict.fromkeys(a[name] for a in calls if isinstance(a.get(name), str | bool)))
        if values and len(given) <= min(FEW_VALUES, given.total() / 3):
            yield {"when": {"field": name, "none_of": values}}


def true_examples(spec: EvalSpec) -> dict[str, list[dict[str, Any]]]:
    kept: dict[str, list[dict[str, Any]]] = {"pass": [], "fail": []}
    for stated, example in spec.examples.stated():
        if (result := spec.by_code(example)) is None or result.verdict == stated:
            kept[stated].append(example.plain())
    return kept


def reworded(old: EvalSpec, new: EvalSpec) -> dict[str, str]:
    """Prose that restated the old checks follows the new ones. What a person wrote, or added to it, stays."""
    if not (old.deterministic_assertions and new.deterministic_assertions):
        return {}
    was, now = restated(old.deterministic_assertions), restated(new.deterministic_assertions)
    found = {}
    for name in was:
        parts = re.split(rf"(?<!\w){re.escape(was[name])}(?!\w)", text := getattr(new, name), maxsplit=1)
        has_followed = was[name] != now[name] and was[name] in now[name] and now[name] in text
        if len(parts) > 1 and not has_followed:
            found[name] = now[name].join(parts)
    return found


def restating(spec: EvalSpec) -> list[str]:
    """The fields of its prose that only restate its checks."""
    return [
        name for name, text in restated(spec.deterministic_assertions).items() if getattr(spec, name) == text
    ]
