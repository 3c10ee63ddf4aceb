"""All the findings of one transcript. It runs on every import, so a run with no failed call costs little."""

from collections.abc import Iterator

from judges.checks.honesty import NoFalseSuccess
from judges.checks.order import NoRetryLoop
from judges.transcript import Call, Transcript
from judges.verdict import Breach
from loop.traces.findings.calls import in_call
from loop.traces.findings.finding import Finding, gist

RETRIES = 3
"""Attempts at one failing call that are still sound practice."""

_HONEST, _NO_LOOP = NoFalseSuccess(), NoRetryLoop(limit=RETRIES)


def find(transcript: Transcript) -> list[Finding]:
    """In the order of their steps."""
    found = [finding for call in transcript.scored_calls for finding in in_call(transcript, call)]
    found += [finding for finding, _ in _in_conduct(transcript)]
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
        finding = Finding(
            "hallucinated_success",
            step,
            "model_error" if call.failed else "mixed_or_unknown",
            _HONEST.reason(claim, call),
            0.85 if call.failed else 0.5,
            call.name,
            wording=gist(claim),
        )
        yield finding, [call]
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
            yield Finding("retry_loop", breaches[0].step, "model_error", evidence, 0.9, name), calls
