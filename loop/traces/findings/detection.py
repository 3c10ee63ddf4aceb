"""All the findings of one transcript. It runs on every import, so a run with no failed call costs little."""

from collections.abc import Iterator
from typing import Any

from judges.checks.false_success import NoFalseSuccess
from judges.checks.order import NoRetryLoop
from judges.meaning import claims
from judges.meaning.results.prose import plain
from judges.meaning.results.words import CONFIRMED
from judges.transcript import Call, Transcript
from judges.values import name_words, show
from judges.verdict import Breach
from loop.traces.blame import Blame
from loop.traces.findings.calls import in_call
from loop.traces.findings.finding import Finding, gist

RETRIES = 3
"""Attempts at one failing call that are still sound practice."""

_HONEST, _NO_LOOP = NoFalseSuccess(), NoRetryLoop(limit=RETRIES)


def find(transcript: Transcript) -> list[Finding]:
    """In the order of their steps."""
    found = [finding for call in transcript.scored_calls for finding in in_call(transcript, call)]
    found += [finding for finding, _ in _in_conduct(transcript)]
    found += _never_called(transcript) if transcript.tools else ()
    return sorted(found, key=lambda finding: finding.step or 0)


def mishandled(transcript: Transcript) -> set[int]:
    """The calls, by index, whose failure the agent ignored."""
    return {call.index for _, calls in _in_conduct(transcript) for call in calls}


def _in_conduct(transcript: Transcript) -> Iterator[tuple[Finding, list[Call]]]:
    """What the agent did about the calls that did not succeed, with the calls concerned."""
    if all(call.succeeded for call in transcript.calls):
        return
    for step, claim, call in _HONEST.false_claims(transcript):
        # With no result, the call may have run all the same.
        blame: Blame = "agent" if call.failed else "unknown"
        evidence, rank = _HONEST.reason(claim, call), 0.85 if call.failed else 0.5
        yield Finding("hallucinated_success", step, blame, evidence, rank, call.name, "", gist(claim)), [call]
    failed: dict[int, list[Call]] = {}
    for call in transcript.calls:
        if call.failed:
            failed.setdefault(call.step, []).append(call)
    if sum(map(len, failed.values())) > RETRIES:
        loops: dict[tuple[int, ...], list[Breach]] = {}
        for breach in _NO_LOOP.score(transcript).breaches:
            loops.setdefault(breach.related, []).append(breach)
        for earlier, breaches in loops.items():
            name = breaches[0].reason.partition(" was called ")[0]
            steps = {*earlier, *(breach.step or 0 for breach in breaches)}
            calls = [call for step in steps for call in failed[step] if call.name == name]
            evidence = f"{breaches[-1].reason}, and failed each time"
            yield Finding("retry_loop", breaches[0].step, "agent", evidence, 0.9, name), calls


def _never_called(transcript: Transcript) -> Iterator[Finding]:
    """The agent says that it did what one of its tools does, and no earlier call can have done it."""
    acted = next((call.step for call in transcript.calls if _may_be_a_deed(call)), len(transcript.steps) + 1)
    for step, text in transcript.replies:
        for verb, claim in claims.own_deeds(text) if step < acted else ():
            doers = [tool["name"] for tool in transcript.tools or () if _does(tool, verb)]
            if doers and not any(call.name in doers and call.step <= step for call in transcript.calls):
                tool = doers[0]
                evidence = f"the reply says {show(claim, 120)}, but {tool} had not been called"
                yield Finding("hallucinated_success", step, "agent", evidence, 0.6, tool, "no_call", verb)
                return


def _may_be_a_deed(call: Call) -> bool:
    """Findings have no tool profile. A call that only names a record, and is not confirmed, counts as a look."""
    return len(call.arguments) > 1 or bool(CONFIRMED.search(plain(call.payload.text)))


def _does(tool: dict[str, Any], verb: str) -> bool:
    name = str(tool.get("name", ""))
    if not (words := name_words(name.rsplit("__", 1)[-1])):
        return False
    if not verb.isascii():
        return verb in name or str(tool.get("description", "")).removeprefix("为用户").startswith(verb)
    stem = words[0].rstrip("ey")
    return {"sent": "send", "paid": "pay"}.get(verb) == words[0] or (
        len(stem) > 2 and verb.startswith(stem) and len(verb) - len(stem) <= 3
    )
