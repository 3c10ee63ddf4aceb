"""Candidates about the text of a call: its arguments, its result, and the diff in either."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from judges.checks.selector import Selector, changed_paths
from judges.transcript import Call, Transcript
from judges.values import leaves, name_words
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import Candidate, propose
from loop.analysis.search.commands import MAX_PARTS, path_shapes, patterns
from loop.analysis.search.conduct import is_refused
from loop.analysis.search.corpus import Corpus
from loop.analysis.search.habits import Peers, contrast, pieces
from loop.analysis.search.literals import (
    echoed,
    escaped,
    gives,
    limits_in,
    listed_with,
    numbers_in,
    quoted_in,
)
from loop.analysis.words import terms

CLOSING = 0.9
"""The share of a command's calls that end their run, for it to be the one that hands the work in."""
_IN_A_DIFF = {"files": "diff --git ", "added lines": r"\+[^+]", "changed lines": "[+-][^+-]"}
"""How the line of each starts."""
_OF_A_DIFF = {
    "a new file": "new file mode",
    "a deleted file": "deleted file mode",
    "trailing whitespace": r"\+.*[ \t]\r?$",
    "an added comment": r"\+\s*(?:#|//) ",
    "a removed comment": r"-\s*(?:#|//) ",
}
_PLACES = {"matches": "its arguments", "result": "its result"}
_OF_ANY_DIFF = set(terms("the submitted final diff or patch adds a new line of code and changes a file"))
"""A note uses these to say where the mistake is, and not what it is."""


def _outputs(run: Transcript, step: int | None) -> list[str]:
    """Those in prose. Records have families of their own."""
    calls = (call for call in run.calls if step in (None, call.step, call.result_step))
    return [call.result or "" for call in calls if not isinstance(call.data, dict | list)]


def _banned(scope: dict[str, Any], **fields: Any) -> dict[str, Any]:
    return {"type": "forbidden_tool", "tool": scope | fields}


def candidates(corpus: Corpus, seen: Observation, call: Call, peers: Peers) -> Iterator[Candidate]:
    note, scope, paths = seen.text, {"name": call.name}, changed_paths(call)
    output = "" if is_refused(call) else call.result or ""  # a ban on a refusal's words would hide its cause
    if paths:
        yield from _of_a_diff(note, call, paths, _closing(corpus, seen, call) or scope, peers)
    given = "\n".join(value for _, value in leaves(call.arguments) if isinstance(value, str))
    for field, text, complaint in (("matches", given, "banned"), ("result", output, "erred")):
        for phrase in (*echoed(note, text), *re.findall(r"[&|<>]+", note)):
            # Words that merely recur in the note are its subject, as is an id or a figure.
            is_literal = phrase in quoted_in(note) or (" " not in phrase and gives(note, phrase))
            if is_literal and not re.search(r"\d", phrase):
                says = f'"{phrase}" in {_PLACES[field]}'
                rule = _banned(scope, **{field: "(?i)" * phrase.islower() + escaped(phrase)}, says=says)
                yield propose(rule, complaint, f"used {phrase}" if text is given else phrase, quotes=[phrase])
    for phrase in (
        () if (paths and seen.step) or not output else contrast(corpus, seen, peers, _outputs, pieces)
    ):
        if len(name_words(phrase)) > 1:
            rule = _banned(scope, result=escaped(phrase), says=f'"{phrase}" in its result')
            yield propose(rule, "erred", phrase, phrase, quotes=[phrase] * (phrase in note))
    for limit in limits_in(note):
        for field, unit in (("matches", "lines in the command"), ("result", "lines of output")):
            rule = _banned(scope, **{field: rf"(?:.*\n){{{limit}}}."}, says=f"over {limit} {unit}")
            yield propose(rule, "big", f"over {limit} {unit}", unit, quotes=[limit])
    for most, (name, value) in product(numbers_in(note), call.arguments.items()):
        if isinstance(value, str) and len(value) > most > MAX_PARTS:
            rule = {"type": "arguments", "tool": call.name, "argument": name, "max_length": most}
            yield propose(rule, "big", f"a {name} of over {most} characters", "characters", quotes=[most])


def _of_a_diff(
    note: str, call: Call, paths: list[str], scope: dict[str, Any], peers: Peers
) -> Iterator[Candidate]:
    for path in paths[:MAX_PARTS]:
        name = path.rpartition("/")[2]
        starts = [f"{stem}*" for stem in terms(" ".join(name_words(name)[:1])) if name.startswith(stem)]
        for shape in (*path_shapes(path), *starts):
            says = f"the patch changes {shape.strip('*')} files"
            rule = _banned(scope, diff=listed_with(note, shape))
            yield propose(rule, "touched", says, shape, quotes=[shape.lstrip("*")])
    for what, pattern in _OF_A_DIFF.items():
        rule = _banned(scope, result=f"(?m)^{pattern}", says=f"{what} in its diff")
        yield propose(rule, "touched", f"the patch has {what}", what)
    for limit in limits_in(note):
        says = f"a line of over {limit} characters"
        rule = _banned(scope, result=rf"(?m)^\+[^+\n].{{{limit}}}", says=f"{says} in its diff")
        yield propose(rule, "big", f"the patch adds {says}", "line", "characters", quotes=[limit])
    lines = "\n".join(re.findall(r"(?m)^\+(?!\+).*", call.result or ""))
    others = [text for peer in peers if peer.transcript for text in _outputs(peer.transcript, peer.step)]
    for phrase in echoed(note, lines):
        if set(terms(phrase)) <= _OF_ANY_DIFF or (others and not any(phrase in text for text in others)):
            continue  # it says where the mistake is, or names this patch's own subject
        added = rf"(?m)^\+(?:[^+].*\W|[^+\w])?{escaped(phrase)}"
        rule = _banned(scope, result=added, says=f'"{phrase}" added in its diff')
        yield propose(rule, "touched", f"the patch adds a line with {phrase}", phrase, quotes=[phrase])
    for limit, (unit, start) in product(limits_in(note), _IN_A_DIFF.items()):
        rule = _banned(
            scope, result=f"(?ms)(?:^{start}.*){{{limit}}}^{start}", says=f"over {limit} {unit} in its diff"
        )
        yield propose(rule, "big", f"the patch has over {limit} {unit}", unit, quotes=[limit])


def _closing(corpus: Corpus, seen: Observation, call: Call) -> dict[str, Any] | None:
    """A diff that is handed in is held to more than one that the agent looked at on its way."""
    for _, pattern in patterns(call, set()) if seen.transcript and call is seen.transcript.calls[-1] else ():
        selector, uses = Selector(command=[pattern]), corpus.uses[call.name]
        last = [use.call is use.transcript.calls[-1] for use in uses if selector.pick(use.call)]
        if sum(last) >= CLOSING * max(len(last), len(corpus.transcripts)):
            return {"command": pattern}
    return None
