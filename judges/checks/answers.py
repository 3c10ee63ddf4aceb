"""Checks on what the agent said."""

import json
import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field

from judges.checks.base import Moment, Pattern, Remedy, Text, Undecidable, compiled, register
from judges.checks.edits import Mutants, Steps, edited
from judges.checks.evidence import AGENT, NO_STEP, gaps, in_doubt
from judges.checks.schemas import Schema, schema_fault
from judges.checks.turns import TurnCheck
from judges.meaning.figures import as_number, figures
from judges.transcript import Call, Transcript
from judges.values import QUOTED, around, show
from judges.verdict import Breach, Result, failed, passed, tally

Where = Literal["final_answer", "any_reply", "every_reply"]


class OutputCheck(TurnCheck):
    """A check on what the agent hands over: its answer, or a file."""

    reads = NO_STEP  # only a gap in the answer itself counts: see `answer_of`
    remedy = Remedy(
        "Validate the output by the rule in code before it is returned, and regenerate it when it fails.",
        category="output contract",
    )


def answer_of(transcript: Transcript) -> tuple[int | None, str]:
    """The final answer, if the source has the whole of it."""
    step, text = transcript.final_answer
    if missing := [n for n in gaps(transcript, AGENT) if n >= (step or transcript.scored_from)]:
        raise Undecidable(in_doubt(transcript, missing[-1]).reason)
    return step, text


def _silenced(run: Transcript) -> Steps:
    return edited(run, {number: {"text": "I have nothing to report."} for number, _ in run.replies})


class TextCheck(OutputCheck):
    """Looks for something in the final answer, or in any reply; it must be there, or must not."""

    wanted: ClassVar[bool] = True
    where: Where = "final_answer"

    def find(self, text: str) -> str | None:
        """The words that were looked for, as the text has them."""
        raise NotImplementedError

    def found_at(self, transcript: Transcript, step: int, text: str) -> str | None:
        return self.find(text)

    def fault(self, found: str, text: str) -> str:
        return f"the reply does {self.what()}: {around(found, text)}"

    def is_sure(self, found: str, text: str) -> bool:
        """Whether a find in a text that was cut off would be a find in the whole of it."""
        return True

    @property
    def on_answer(self) -> bool:
        return self.where != "every_reply"

    @property
    def bans(self) -> bool:
        return not self.wanted

    @property
    def decided_before(self) -> Moment | None:  # type: ignore[override]
        each = self.where == "every_reply" or (self.where == "any_reply" and self.bans)
        return "reply" if each else super().decided_before

    def what(self) -> str:
        raise NotImplementedError

    def rule(self) -> str:
        if self.where != "final_answer":
            wanted = "some reply must" if self.where == "any_reply" else "every reply must"
            return f"{wanted if self.wanted else 'no reply may'} {self.what()}"
        return f"the final answer must {'' if self.wanted else 'not '}{self.what()}"

    def evaluate(self, transcript: Transcript) -> Result:
        anywhere = self.where != "final_answer"
        replies = transcript.replies if anywhere else transcript.replies[-1:]
        first = replies[0][0] if replies and not anywhere else transcript.scored_from
        missing = [number for number in gaps(transcript, AGENT) if number >= first]
        if not anywhere and missing and missing[-1] > first:
            return in_doubt(transcript, missing[-1])
        hits, misses, doubts = [], [], []
        for step, text in replies:
            gap = transcript.steps[step - 1].incomplete
            try:
                found = None if gap == "hidden" else self.found_at(transcript, step, text)
            except Undecidable as doubt:
                doubts.append(doubt)
            else:
                if found is not None and (not gap or self.is_sure(found, text)):
                    hits.append((step, found, text))
                elif not gap:
                    misses.append((step, text))
        if self.wanted and self.where == "every_reply":
            if misses:
                return tally(
                    [Breach(n, f"the reply does not {self.what()}: {show(t, QUOTED)}") for n, t in misses]
                )
            hits = [] if doubts or missing else hits
        if hits and self.wanted:
            return passed(*(step for step, *_ in hits))
        if hits:
            return tally([Breach(step, self.fault(found, text)) for step, found, text in hits])
        if missing:
            return in_doubt(transcript, missing[0])
        if doubts:
            raise doubts[0]
        if not self.wanted:
            return passed(*(step for step, _ in replies[-1:]))
        if not replies:
            return failed(None, "the agent gave no answer")
        step, text = replies[-1]
        return failed(step, f"the answer does not {self.what()}: {show(text, QUOTED)}")

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        return [_silenced(run)] if self.wanted else []


_SPACED = r"[0-9A-Za-zÀ-ÖØ-öø-ԯḀ-ỿ]"


@register("contains", "Answers with this exact text")
class Contains(TextCheck):
    """The answer has this text."""

    model_may_write = True
    value: Text

    def find(self, text: str) -> str | None:
        return self.value if self.value in text else None

    def what(self) -> str:
        return f"contain {show(self.value)}"

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        step, text = run.final_answer
        yield _silenced(run) if self.wanted else edited(run, {step: {"text": f"{text} {self.value}"}})


@register("icontains", "Answers with this text, in any letter case")
class ContainsAnyCase(Contains):
    """The answer has this text, in any letter case. With `whole`, not as part of a longer word or number."""

    whole: bool = Field(False, title="Only as a whole word or number")

    def find(self, text: str) -> str | None:
        if self.whole:
            return whole_value(self.value, text)
        start = text.casefold().find(self.value.casefold())
        return text[start : start + len(self.value)] if start >= 0 else None

    def what(self) -> str:
        return f"contain {show(self.value)} in any letter case" + ", as a whole" * self.whole


def whole_value(value: str, text: str) -> str | None:
    """`4` is not in `40`, `4.5`, `-4` or `4k`, and is in `4.00`. Scripts without spaces have no edges to go by."""
    wanted = " ".join(value.casefold().split())
    before = rf"(?<!{_SPACED})" if re.match(_SPACED, wanted) else ""
    after = rf"(?!{_SPACED})" if re.match(_SPACED, wanted[-1:]) else ""
    if re.match(r"[^\w\s]?\d", wanted):
        before += r"(?<!\d[.,:/-])(?<!(?<![\w.])\.)(?<!(?<!\w)[-−])"
    if wanted[-1:].isdecimal():
        zeros = "0*" if re.search(r"\.\d+$", wanted) else r"(?:[.,]00?)?"
        after = rf"{zeros}{after}(?![.,:/-]\d| \d{{3}}\b| (?:thousand|[mb]illion))"
    found = re.search(before + re.escape(wanted) + after, " ".join(text.casefold().split()))
    return value if found else None


@register("not-contains", "Answers without this exact text")
class Lacks(Contains):
    """The answer lacks this text."""

    wanted = False


@register("not-icontains", "Answers without this text, in any letter case")
class LacksAnyCase(ContainsAnyCase):
    """The answer lacks this text, in any letter case."""

    wanted = False

    def draft_id(self) -> list[str]:
        return ["never says", self.value]  # the banned words alone would read as the opposite of the rule


@register("regex", "Answers with text that fits a pattern")
class Matches(TextCheck):
    """The answer matches this RE2 pattern. `says` is what it finds, such as "a numbered list"."""

    model_may_write = True
    value: Pattern
    says: str = Field("", title="What the pattern finds, in words")

    def find(self, text: str) -> str | None:
        match = compiled(self.value).search(text)
        return str(match.group()) if match else None

    def is_sure(self, found: str, text: str) -> bool:
        return not text.endswith(found)  # `$` and `\b` match where the text was cut

    @property
    def aside(self) -> str:
        return f" (matching /{self.value}/)" if self.says else ""

    def what(self) -> str:
        return f"have {self.says}{self.aside}" if self.says else f"match /{self.value}/"

    def draft_id(self) -> list[str]:
        return ["has" if self.wanted else "never", self.says] if self.says else super().draft_id()


@register("not-regex", "Answers with no text that fits a pattern")
class DoesNotMatch(Matches):
    """The answer does not match this RE2 pattern. `says` is what it finds, such as "a numbered list"."""

    wanted = False


def _read_number(value: Any) -> Any:
    number = as_number(value)
    return value if number is None else number


def _read_figure(value: Any) -> Any:
    if (number := as_number(value)) is None:
        raise ValueError("give a number, such as 1500, $36.9M or 12%")
    return f"{number:.12g}%" if isinstance(value, str) and figures(value)[0].kind == "percent" else number


WHOLE = 100
"""Per cent."""
LONGEST_SCALE = len(" trillion")
Number = Annotated[float, BeforeValidator(_read_number)]


@register("number", "Answers with the right number")
class StatesNumber(TextCheck):
    """The answer states this number, however it is written, within an absolute or relative tolerance."""

    model_may_write = False  # a figure belongs to one run
    value: Annotated[float | str, BeforeValidator(_read_figure)]
    """A percentage is written with its sign."""
    tolerance: Number = Field(0, ge=0)
    relative_tolerance: float = Field(0, ge=0)

    @property
    def amount(self) -> float:
        return figures(self.value)[0].value if isinstance(self.value, str) else self.value

    @property
    def margin(self) -> float:
        return max(self.tolerance, abs(self.amount) * self.relative_tolerance)

    def find(self, text: str) -> str | None:
        amount, is_share = self.amount, isinstance(self.value, str)
        margin, doubt = self.margin + abs(amount) * 1e-12, None
        for figure in figures(text):
            if not any(abs(value - amount) <= margin for value in (figure.value, *figure.others)):
                continue
            if (figure.kind == "percent") != is_share:
                # A share that was stored without its sign looks like any other small number.
                if figure.kind != "money" and abs(amount) <= WHOLE:
                    doubt = (
                        f"cannot tell whether {show(figure.text)} is {self.written}: "
                        f"an eval writes a percentage as `value: {amount:g}%`"
                    )
            elif re.search(r"\d[-/]$", text[max(0, figure.start - 2) : figure.start]) or re.match(
                r"[-/]\d", text[figure.end : figure.end + 2]
            ):
                doubt = f"{show(figure.text)} is part of a range, a fraction or a longer number"
            elif figure.sure and abs(figure.value - amount) <= margin:
                return figure.text
            else:
                doubt = f"the figure {show(figure.text)} can be read in more than one way"
        if doubt:
            raise Undecidable(doubt)
        return None

    def is_sure(self, found: str, text: str) -> bool:
        return found in text[:-LONGEST_SCALE]

    @property
    def written(self) -> str:
        return f"{self.amount:,.12g}{'%' * isinstance(self.value, str)}"

    def what(self) -> str:
        return f"state the number {self.written}" + (f" (±{self.margin:,.12g})" if self.margin else "")


def json_fault(text: str, schema: dict[str, Any] | None) -> str | None:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not a JSON value")

    try:
        value = json.loads(text, parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        return f"is not JSON: {error}"
    fault = schema_fault(value, schema) if schema else None
    return f"breaks the schema: {fault}" if fault else None


@register("is-json", "Answers in JSON")
class IsJson(OutputCheck):
    """The final answer is JSON, and fits the JSON Schema in `value` if one is given."""

    model_may_write = True
    value: Schema | None = None

    def rule(self) -> str:
        return "the final answer must be JSON" + (" that fits the schema" if self.value else "")

    def evaluate(self, transcript: Transcript) -> Result:
        step, text = answer_of(transcript)
        if step is None:
            return failed(None, "the agent gave no answer")
        fault = json_fault(text, self.value)
        return failed(step, f"the answer {fault}: {show(text, QUOTED)}") if fault else passed(step)

    def mutate(self, run: Transcript, call: Call | None) -> Mutants:
        yield _silenced(run)
