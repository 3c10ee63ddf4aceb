"""An answer is scored in its own turn, so that a good last answer cannot cover for an earlier one."""

from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

from judges.checks.base import Check, Moment, Scope
from judges.transcript import Step, Transcript, per_run
from judges.verdict import Breach, Result, every


class Opening(Step):
    """In a joined session, the first step that a later trace added. It is written like any other step."""


class TurnCheck(Check):
    """A check that may be about the answer. Each trace of a joined session then counts as it would alone.

    Within one trace, wording that is wanted is due in the last answer, since an earlier one may rightly be a
    question. Wording that is banned is banned from the answer to each of the user's messages.
    """

    @property
    def on_answer(self) -> bool:
        return True

    @property
    def bans(self) -> bool:
        return False

    @property
    def decided_before(self) -> Moment | None:  # type: ignore[override]
        return ("answer" if self.bans else "end") if self.on_answer else None

    def score(self, transcript: Transcript, within: Scope | None = None) -> Result:
        """`within` is the eval's own scope, which holds for the conversation as a whole."""
        turns = _turns(transcript, self.bans) if self.on_answer else []
        if len(turns) < 2:
            return super().score(transcript)
        if self.applies_when and (outside := self.applies_when.rules_out(transcript)):
            return outside
        for scope in filter(None, (within, self.applies_when)):
            turns = _in_scope(transcript, turns, scope, self.bans)
        return every(_placed(self.decide(turn), turn, before) for before, turn in turns)


Turns = list[tuple[int, Transcript]]
"""Each turn, with the number of steps before it."""


@per_run
def _turns(transcript: Transcript, each_message: bool) -> Turns:
    steps, first = transcript.steps, transcript.scored_from - 1
    starts = [
        index
        for index, step in enumerate(steps[first + 1 :], first + 1)
        if type(step) is Opening or (each_message and step.role == "user" and not step.agent)
    ]
    return [
        (start, transcript.changed(steps=steps[start:end], scored_from=max(1, first - start + 1)))
        for start, end in (pairwise([0, *starts, len(steps)]) if starts else ())
    ]


def _in_scope(transcript: Transcript, turns: Turns, scope: Scope, bans: bool) -> Turns:
    """A ban stays in force once its scope holds. An answer is wanted then, and in each turn that asks again."""

    def holds_by(turn: tuple[int, Transcript]) -> bool:
        so_far = transcript.changed(steps=transcript.steps[: turn[0] + len(turn[1].steps)])
        return scope.rules_out(so_far) is None

    later = turns[bisect_left(turns, True, key=holds_by) :]
    return later[:1] + [turn for turn in later[1:] if bans or scope.rules_out(turn[1]) is None]


def _placed(result: Result, turn: Transcript, before: int) -> Result:
    """A turn's result, with the conversation's step numbers."""
    breaches = tuple(
        Breach((b.step or len(turn.steps)) + before, b.reason, tuple(n + before for n in b.related))
        for b in result.breaches
    )
    reason = result.reason
    if before and result.verdict == "error":
        reason = f"in the turn that starts at step {before + 1}, {reason}"
    return replace(result, reason=reason, breaches=breaches, upheld=tuple(n + before for n in result.upheld))
