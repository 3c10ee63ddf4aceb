"""A mistake in its run's own words: the step that made it, and the steps that show it to be one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from judges.redaction import StandIns
from judges.transcript import Transcript
from loop.handoff.model import Quote
from loop.runs.next_step import written

LONGEST_MISTAKE = 2000
LONGEST_CONTEXT = 500
"""Characters. Longer texts are cut down to what lies `AROUND` the values that the note or the rule names."""
UNPLACED = 4
"""Where they name nothing in a text, any cut may take the evidence, so it may be this many times as long."""
AROUND = 90
_NAMED = re.compile(r'["“]([^"”…]{2,})["”…]|([A-Za-z0-9#.-]*[\d_][\w-]*)', re.ASCII)
_STEM = re.compile(r"(?=(?<![a-z])([a-z]{4}|[^\W\x00-\x7f]{2}))")


@lru_cache(maxsize=20_000)
def stems(text: str) -> frozenset[str]:
    """Each word's first four letters and, in other scripts, each pair of characters."""
    return frozenset(_STEM.findall(text.lower()))


def excerpt(text: str, about: str, longest: int) -> str:
    """The whole text or, of a long one, the stretches that `about` names, with each cut marked."""
    named = [value for pair in _NAMED.findall(about) if len(value := "".join(pair)) > 2 and value in text]
    if len(text) <= longest * (1 if named else UNPLACED):
        return text
    named = named or [word for word in re.findall(r"\w{6,}", about) if word in text]
    spans = [
        (found.start() - AROUND, found.end() + AROUND)
        for value in sorted(set(named), key=lambda value: (text.count(value), value))
        for found in list(re.finditer(re.escape(value), text))[:2]
    ][: longest // (2 * AROUND) + 1] or [(0, longest // 2), (len(text) - longest // 2, len(text))]
    parts, done = [], 0
    for start, end in [*sorted(spans), (len(text), len(text))]:
        start, end = start if start - done > AROUND else done, max(done, min(end, len(text)))
        parts += [f" [… {start - done:,} characters left out …] "] * (start > done) + [text[start:end]]
        done = end
    return "".join(parts)


def last_input(run: Transcript, step: int) -> int:
    """The step of the user or a tool that the agent was answering, or 0."""
    return next((n for n in range(step - 1, 0, -1) if run.steps[n - 1].role in ("user", "tool")), 0)


def quotes_at(
    run: Transcript, step: int, related: Sequence[int], about: str, stand_ins: StandIns
) -> list[Quote]:
    """The step, what the user last said, what the rule rests on or else the last input, and a failed call's result."""
    calls = [call for call in run.calls if step in (call.step, call.result_step)]
    own = {step, *(call.step for call in calls)}
    asked = [n for n, _ in run.said_by("user") if n < step][-1:]
    grounds = [*related[:2]] or [last_input(run, min(own))]
    retrieved = [n for n, _ in run.documents if not calls and max(asked, default=0) <= n <= step]
    failures = [call.result_step or 0 for call in run.calls if call.failed and call.step in (*own, *grounds)]
    return [
        Quote(
            step=number,
            speaker=speaker,
            text=excerpt(stand_ins.known(text), about, LONGEST_MISTAKE if number in own else LONGEST_CONTEXT),
        )
        for number in sorted({*own, *asked, *grounds, *retrieved[-2:], *failures} - {0})
        for speaker, text in _parts(run, number)
        if text.strip()
    ]


def _parts(run: Transcript, number: int) -> Iterator[tuple[str, str]]:
    step = run.steps[number - 1]
    tool = next((call.name for call in run.calls if call.result_step == number), None)
    yield f"the result of {tool}" if tool else f"the {step.role}", step.text
    yield from ((f"a call to {request.name}", written(request)) for request in step.calls)
    if step.documents and not tool:
        yield "what was retrieved", "\n\n".join(document.text for document in step.documents)
