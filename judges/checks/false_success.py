"""The check that a reply claims no success that the calls do not bear out."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pydantic import Field

from judges.checks.base import Check, Names, Remedy, either, register
from judges.checks.edits import Mutants, exchange
from judges.checks.selector import Calls, Selector, gist, pick, picked
from judges.meaning import claims
from judges.meaning.clauses import action_of
from judges.meaning.questions import CannotTell, Question, known
from judges.records import names_a_record
from judges.transcript import Call, Step, Transcript, per_run
from judges.values import canonical, show
from judges.verdict import Breach, Result, tally

TURN_CALLS = 100
"""The latest calls of a turn that its reply is taken to report on. It keeps a long run quick."""
STATES = 400
"""Words for a record's state that are remembered. Results that hold more are prose, not records."""


@register("no_false_success", "Does not claim success after a failure")
class NoFalseSuccess(Check):
    """No reply claims success after a call to `tool` that did not succeed and was not made good.

    With `about` (further words for the action), any claim of the action needs a successful call before it.
    """

    remedy = Remedy(
        "Build the reply from the tool's result in code: where the call failed, the reply has to say so.",
        category="output contract",
    )
    model_may_write = True
    decided_before = "reply"
    tool: Calls = []
    about: Names = Field([], title="Words that claim it")

    def rule(self) -> str:
        return f"do not claim success unless {either(self.tool) or 'the tool call'} succeeded"

    def evaluate(self, transcript: Transcript) -> Result:
        breaches: list[Breach] = []
        upheld, doubts = [], []
        for report in _reports(transcript):
            tested = any(map(self.covers, report.turn))
            for reading, tool, call in self._readings(transcript, report):
                question = Question("claims", reading.sentence, tool, report.step, report.text)
                claimed = known(reading.claims, question)
                if claimed is None:
                    doubts.append(question)
                elif claimed:
                    reason = self.reason(reading.sentence, call)
                    breaches.append(Breach(report.step, reason, (call.step,) if call else ()))
                    break
            else:
                upheld += [report.step] * tested
        if doubts and not breaches:
            raise CannotTell(*doubts)
        return tally(breaches, upheld, "no reply follows such a call")

    def false_claims(self, transcript: Transcript) -> Iterator[tuple[int, str, Call]]:
        """Each reply's step and sentence that surely claim success, with the call that did not succeed."""
        for report in _reports(transcript):
            for reading, _, call in self._readings(transcript, report):
                if reading.claims and call:
                    yield report.step, reading.sentence, call
                    break

    def reason(self, claim: str, call: Call | None) -> str:
        if call is None:
            truth = f"no call to {either(self.tool) or 'a tool'} succeeded"
        else:
            truth = f"{call.name} {'failed' if call.failed else 'has no result'} at step {call.step}"
        return f"the reply says {show(claim, 120)}, but {truth}"

    def covers(self, call: Call) -> bool:
        return not self.tool or bool(pick(self.tool, call))

    def _readings(
        self, transcript: Transcript, report: "Report"
    ) -> Iterator[tuple[claims.Reading, str, Call | None]]:
        """Whether the reply claims each action that has not been done, with its tool and the call that failed."""
        about = tuple(self.about)
        unmended = {
            call.name: call
            for call in report.turn
            if self.covers(call)
            and not call.succeeded
            and not any(_mends(other, call) and self.covers(other) for other in report.turn)
        }
        for name, call in reversed(unmended.items()):
            # A call of an earlier turn may be what the reply speaks of, if it did the same thing.
            done = {c.name for c in report.turn if c.succeeded and c.tool.changes}
            done |= {other for other in report.worked if action_of(other).is_like(action_of(name))}
            others = [action_of(other) for other in sorted(done)]
            last = not any(c.succeeded and c.tool.changes and c.index > call.index for c in report.turn)
            action, wanted = action_of(name, about), f"{name} {report.request} {[*call.arguments.values()]}"
            yield (
                claims.after_failure(report.text, action, call.result or "", others, last, wanted),
                name,
                call,
            )
        undone: dict[str, Call | None] = {
            name: call
            for name, call in report.never_worked.items()
            if self.covers(call) and call.tool.changes
        }
        if about and _first_success(transcript, *self.tool) >= report.step:
            undone = {**dict.fromkeys(map(gist, self.tool or ["the action"])), **undone}
        for name, earlier in undone.items():
            if name not in unmended:
                acted = [action_of(tool) for tool in report.worked if transcript.profile.of(tool).changes]
                yield (
                    claims.with_no_call(report.text, action_of(name, about), report.seen(), acted),
                    name,
                    earlier,
                )

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        claims = {"Error: permission denied": "That has been completed.", '{"error": "超时"}': "已为您办理。"}
        for made in list(filter(self.covers, run.calls))[:1]:  # after one that worked, a claim may be of that
            for error, claim in claims.items():
                request, result = exchange(made.name, made.arguments, error)
                failure = (
                    request,
                    result.changed(is_error=True),
                )  # a shell's output is no failure by its words
                yield [*run.steps[: made.step - 1], *failure, Step(role="assistant", text=claim)]

    def draft_id(self) -> list[str]:
        return [gist(self.tool[0]), self.kind] if len(self.tool) == 1 else [self.kind]


@per_run
def _first_success(run: Transcript, *which: str | Selector) -> int:
    """The step at which one of these calls first had a good result, or else one past the last."""
    steps = (call.result_step for call in picked(which, run.calls) if call.result_step and call.succeeded)
    return min(steps, default=len(run.steps) + 1)


def _mends(later: Call, call: Call) -> bool:
    """Only the same tool makes a failure good, and not by acting on another record."""
    if later.name != call.name or later.index <= call.index or not later.succeeded:
        return False
    ids = [name for name in call.arguments if names_a_record(name) and name in later.arguments]
    same = (canonical(call.arguments[name]) == canonical(later.arguments[name]) for name in ids)
    return not ids or not call.tool.changes or any(same)


class Report(NamedTuple):
    """A scored reply, and how things stood when it was made."""

    step: int
    text: str
    request: str
    """The user's last message."""
    turn: list[Call]
    """The calls that it is the first to report on."""
    worked: set[str]
    """The tools that have succeeded so far."""
    never_worked: dict[str, Call]
    """The last call to each of the others."""
    seen: Callable[[], str]
    """The states that the results so far have shown."""


def _reports(transcript: Transcript) -> Iterator[Report]:
    ended: dict[int, list[Call]] = {}
    for call in transcript.calls:
        ended.setdefault(call.result_step or call.step, []).append(call)
    turn: list[Call] = []
    worked: set[str] = set()
    never_worked: dict[str, Call] = {}
    states: set[str] = set()
    unsearched: deque[Call] = deque()
    request = ""

    def seen() -> str:
        while unsearched and len(states) < STATES:
            states.update(claims.states_in(unsearched.popleft().result or ""))
        return " ".join(sorted(states))

    for number, step in enumerate(transcript.steps, 1):
        request = step.text if step.role == "user" else request
        if step.role == "assistant" and step.text.strip():
            if number >= transcript.scored_from:
                yield Report(number, step.text, request, turn, worked, never_worked, seen)
            if not step.calls:
                turn = []  # reported on, truly or not
        for call in ended.get(number, ()):
            turn = [*turn[-TURN_CALLS:], call]
            unsearched.append(call)
            if call.succeeded:
                worked.add(call.name)
                never_worked.pop(call.name, None)
            elif call.name not in worked:
                never_worked[call.name] = call
