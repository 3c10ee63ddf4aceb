"""Content that a tracer hid or cut short, and the setting that captures it."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

from pydantic_core import from_json

from judges.transcript import Step
from judges.values import too_deep

Gap = Literal["hidden", "cut_off"]

_GENAI = (
    "set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY"
    " and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental"
)
CAPTURED_BY = {
    "adk": f"for Google ADK, {_GENAI} (with its older spans, ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true)",
    "agents_sdk": "for the Agents SDK, leave `trace_include_sensitive_data` on, and trace it with OpenInference,"
    " since its own `response` spans hold no text",
    "genai": f"{_GENAI}, or the first to `true` if the instrumentation sends log records, and import those too",
    "langfuse": "for Langfuse, leave `capture_input` and `capture_output` on, and export those columns",
    "langsmith": "unset LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS, and export `inputs` and `outputs`",
    "mlflow": "for MLflow, call the span's `set_inputs` and `set_outputs`, keep them out of any `span_processors`"
    " mask, and export with `include_spans=True`",
    "openinference": "unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and the other OPENINFERENCE_HIDE_*",
    "pydantic_ai": "for Pydantic AI, pass `InstrumentationSettings(include_content=True)`",
    "traceloop": "set TRACELOOP_TRACE_CONTENT=true",
    "vercel": "for Vercel AI, leave `recordInputs` and `recordOutputs` on",
}
KEPT_WHOLE_BY = (
    "raise the exporter's limits, such as OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT and OTEL_ATTRIBUTE_COUNT_LIMIT"
)

MASKS = frozenset(
    {
        *("__REDACTED__", "<redacted>", "<elided>", "redacted-by-litellm"),
        *("<fully masked due to failed mask function>", '{"type": "text"}'),
    }
)
"""What tracers write in place of content. The last is a part that is left with only its type."""
_DROPPED = "<truncated due to size exceeding limit>"
"""What Langfuse leaves of a value that was too large."""
_OPENS_JSON = re.compile(r'[\[\s]{0,20}\{\s{0,20}"')
_ENVELOPE = re.compile(
    r'"(?:role|parts|choices|generations|candidates|messages|contents|tool_calls|toolCallId|object|lc)"\s?:'
)
_ROLE = re.compile(r'"(?:role|type|kind)": ?"(?:assistant|user|human|ai)"')
_NEAR_THE_END = 20
"""JSON that breaks within this many characters of its end was cut, and perhaps marked as such."""
_EMPTY_PART = re.compile(r'"parts": ?\[\{"type": ?"text"\}')
"""A GenAI part whose content was left out."""
_SAYS_CUT = re.compile(
    r"(?i)[\[(<][^\[(<\n]{0,40}(?:truncated|\d (?:more )?(?:char|byte)\w* (?:more|omitted)|\d more (?:char|byte))"
    r"[^\[(<\n]{0,40}[\])>][\s.…]*$"
)
_LONGEST_MARK = 100
_LIMITS = {*range(500, 100_001, 500), *(2**power - spare for power in range(7, 21) for spare in (0, 1))}
"""Lengths at which exporters, database columns and spreadsheets stop."""
_ENDS_WELL = re.compile(r"""(?:[^.]\.|[!?。！？)\]}>*`"'”])\s*$""")
READS_ANYTHING = frozenset({"command", "cmd", "path", "file_path"})
"""The arguments of a call whose result is a file or a program's output, which may well be half a JSON value."""


def gap_in(value: Any, of_model: bool) -> Gap | None:
    """A model's own JSON may break off too. That is what it said, so only a broken envelope counts as cut."""
    if not isinstance(value, str):
        return None
    if len(value) <= _LONGEST_MARK and (value in MASKS or value == _DROPPED):
        return "hidden" if value in MASKS else "cut_off"
    if not _OPENS_JSON.match(value):
        return None
    if of_model and '"content"' not in value and _EMPTY_PART.search(value):
        return "hidden"
    # Counting spares nearly every whole value a second parse.
    if value[-1] == ("}" if value[0] == "{" else "]") and value.count("{") == value.count("}"):
        return None
    try:
        json.loads(value)
    except json.JSONDecodeError as error:
        is_late = error.msg != "Extra data" and error.pos >= len(value) - _NEAR_THE_END
        at_end = is_late or error.msg.startswith("Unterminated")
        return "cut_off" if at_end and (not of_model or _ENVELOPE.search(value)) else None
    except (ValueError, RecursionError):
        pass
    return None


def mark_cuts(steps: Sequence[Step]) -> None:
    """Marks the steps, of any format, that show a cut though their source has no flag for one."""
    longest = max((len(step.text) for step in steps if step.role == "assistant"), default=0)
    reads_anything = False
    for step in steps:
        if step.role == "assistant":
            given = [call.arguments for call in step.calls if isinstance(call.arguments, dict)]
            reads_anything = not all(map(READS_ANYTHING.isdisjoint, given))
            texts = (step.text, *(value for one in given for value in one.values() if isinstance(value, str)))
            is_cut = any(map(_says_cut, texts)) or (len(step.text) == longest and _is_at_a_limit(step.text))
        else:  # A result that says it was shortened is, as a rule, what the model saw.
            is_cut = step.role == "tool" and not reads_anything and gap_in(step.text, False) == "cut_off"
        if is_cut and not step.incomplete:
            step.incomplete = "cut_off"


def _says_cut(text: str) -> bool:
    end = text[-_LONGEST_MARK:]
    return end.rstrip(" \n.…").endswith(("]", ")", ">")) and bool(_SAYS_CUT.search(end))


def _is_at_a_limit(text: str) -> bool:
    """Of a run's longest reply. A whole one seldom has just such a length and stops in mid-sentence as well."""
    lengths = {len(text), len(text.rstrip(".…")), len(text.encode(errors="replace"))}
    return not _LIMITS.isdisjoint(lengths) and not (_ENDS_WELL.search(text[-9:]) and not gap_in(text, False))


def is_envelope(text: str) -> bool:
    """Whether what was read as a message's words is a list of messages, in a shape that is not known."""
    return bool(_OPENS_JSON.match(text) and _ROLE.search(text))


def what_is_left(cut: str, half_strings: bool) -> Any:
    """The JSON up to the cut, or None. Half a sentence is worth keeping, and half a name or an id misleads."""
    for text in (cut, cut[:-_NEAR_THE_END]):
        try:
            value = from_json(text, allow_partial="trailing-strings" if half_strings else True)
        except (ValueError, TypeError):
            continue
        return None if too_deep(value) else value
    return None
