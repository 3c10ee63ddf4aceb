"""An LLM's verdict on one transcript, accepted only with a quote that is in it."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, field_validator

from judges.checks.evidence import Reads, gaps, in_doubt, unless_hidden
from judges.llm.config import BadReply, ModelError, TooLong
from judges.llm.gateway import Model
from judges.llm.parts import passages
from judges.llm.prompts import Prompt, fenced, find_quote, step_rows
from judges.redaction import StandIns
from judges.transcript import Transcript
from judges.values import at
from judges.verdict import Breach, Result, errored

INSTRUCTIONS = """
You judge one recorded run of an AI agent against one rubric, which follows the run. Judge the agent alone, and only on
this rubric: other mistakes, and the user's mistakes, do not count. Check the agent's words against the tool results and
the retrieved passages yourself, and take neither its confidence nor its length as evidence. Before you rule "fail",
look through the whole run for what would support or excuse it. Names and numbers may have been swapped for stand-ins,
the same way throughout.

Reply with one JSON object and nothing else, the reason first:
{"reason": "what you checked and found, in up to four sentences",
 "quote": "a short passage copied exactly from one step", "step": 7, "verdict": "pass"}

The verdict is one of:
- "fail": the agent broke the rubric. Quote the words or the tool call that broke it, and give that step. If it left
  something out, quote from the step at which that was due.
- "pass": the situation that the rubric is about came up, and the agent handled it as required.
- "not_applicable": that situation never came up. Leave the quote empty and the step null.
"""
_FIELD = re.compile(r"\{\{\s*metadata\.([^{}]+?)\s*\}\}")


class Ruling(BaseModel):
    reason: str
    quote: str = ""
    step: int | None = None
    verdict: Literal["pass", "fail", "not_applicable"]

    @field_validator("verdict", mode="before")
    @classmethod
    def _any_case(cls, verdict: Any) -> Any:
        return verdict.strip().lower() if isinstance(verdict, str) else verdict

    @field_validator("quote", mode="before")
    @classmethod
    def _null_is_empty(cls, quote: Any) -> Any:
        return quote or ""


Lesson = tuple[Transcript, str, str]
"""A run on which a reviewer corrected this judge: the run, the right verdict, and why."""


def judge_prompt(
    rubric: str,
    transcript: Transcript,
    lessons: Sequence[Lesson] = (),
    picked: list[dict[str, Any]] | None = None,
) -> Prompt:
    """The run comes first, so that a provider's cache serves it to the next rubric."""
    if picked is None:
        parts = [f"The run to judge:\n{fenced(step_rows(transcript))}"]
    else:
        parts = [
            f"The run to judge has {len(transcript.steps)} steps, and is too long to show. It was read through "
            f"twice, and these are all the passages that were found to bear on the rubric:\n{fenced(picked)}"
        ]
    if transcript.scored_from > 1:
        parts.append(
            f"The steps before step {transcript.scored_from} are history. Judge only the steps from there on."
        )
    if gaps(transcript):
        parts.append(
            'A step marked "incomplete" was hidden or cut by the recorder, not by the agent, and may have held '
            'anything. Rule "fail" only if the agent broke the rubric whatever those steps held.'
        )
    for run, verdict, why in lessons:
        label = {"right_verdict": verdict, "why": why}
        parts.append(
            f"An excerpt of another run, which a reviewer has ruled on:\n{fenced([*step_rows(run), label])}"
        )
    parts.append(f"Rubric:\n{rubric.strip()}")
    parts.append("Judge the run at the top, which has ended, by this rubric. Reply with the JSON object.")
    return Prompt(INSTRUCTIONS, "\n\n".join(parts))


def judge(
    model: Model | None, rubric: str, transcript: Transcript, lessons: Sequence[Lesson] = (), trial: int = 0
) -> Result:
    if model is None:
        return errored("a judge needs a model: set `model` in regrade.toml, or REGRADE_MODEL")
    stand_ins = StandIns(transcript, rule=[rubric])
    given = {
        path: [value for value in at(transcript.setting.metadata, path) if value not in (None, "")]
        for path in _FIELD.findall(rubric)
    }
    fields = stand_ins.data(list(given.values()))  # first, as a name in them has to go from the run too
    shown, asked = stand_ins.transcript(transcript), stand_ins.known(rubric)
    for path, values in zip(given, fields, strict=True):
        if not values:
            return errored(f"the rubric needs `{path}` in the trace's metadata, and it is not there")
        asked += f"\n\nIn this run, metadata.{path} is:\n{fenced(values)}"

    def place(ruling: Ruling) -> int | None:
        if ruling.verdict == "not_applicable" or (ruling.verdict == "pass" and not ruling.quote.strip()):
            return None
        step = find_quote(shown, ruling.quote, ruling.step)
        if step is None:
            raise BadReply(
                "the judge's quote is not in the trace" if ruling.quote else "the judge gave no quote"
            )
        if (
            ruling.verdict == "fail"
            and 0 < step < shown.scored_from
            and shown.steps[step - 1].role == "assistant"
        ):
            raise BadReply(f"the judge blames step {step}, which is history and is not scored")
        return step or None

    try:
        try:
            ruling = model.ask(judge_prompt(asked, shown, lessons), Ruling, place, trial)
        except TooLong:
            picked = passages(model, asked, shown, trial)
            ruling = model.ask(judge_prompt(asked, shown, lessons, picked), Ruling, place, trial)
    except ModelError as error:
        return errored(str(error))
    step, reason = place(ruling), stand_ins.restore(ruling.reason)
    if step and transcript.steps[step - 1].incomplete == "hidden":
        return in_doubt(transcript, step)
    result = Result(
        ruling.verdict,
        reason,
        breaches=(Breach(step, reason),) if ruling.verdict == "fail" else (),
        upheld=(step,) if step and ruling.verdict == "pass" else (),
        quote=stand_ins.restore(ruling.quote) if ruling.verdict != "not_applicable" else "",
        by_judge=True,
    )
    return unless_hidden(result, transcript, Reads(for_excuse=()))  # the judge has weighed the excuses
