"""What went wrong with one tool call, by its arguments and by its result."""

import json
import re
from collections.abc import Iterator
from typing import Any

from judges.checks.base import Undecidable
from judges.checks.schemas import schema_fault
from judges.checks.supplied import was_supplied
from judges.checks.tools import ArgumentSchema, ToolExists
from judges.meaning.tool_errors import classify, message_of, was_declined
from judges.records import names_a_record, sightings
from judges.transcript import Call, Transcript
from judges.values import leaves, name_words, show
from judges.verdict import Breach
from loop.traces.blame import Blame
from loop.traces.findings.finding import Finding, gist
from loop.traces.formats.gaps import READS_ANYTHING

_BLAME: dict[str, Blame] = {
    "environment": "environment",
    "timeout": "tool",
    "rate_limited": "tool",
    "permission_denied": "tool",
    "server_error": "tool",
    "bad_reply": "tool",
}
_ENDS_THE_RUN = re.compile(
    r"(?:finish|done|stop|exit|respond|submit|end (?:conversation|call|turn|task)|structured output"
    r"|final (?:answer|result|output|response)|submit answer|attempt completion|(?:mark )?task complete)"
)
_HANDS_OFF = re.compile(
    r"^(?:transfer (?:back )?to .*agent|task$|agent$)|hand ?off|delegate|sub ?agent|spawn agent"
)
_ELIDED = re.compile(r"'<[^<>']{1,60}>'|REDACTED|truncated", re.IGNORECASE)
"""What an exporter or redaction left in place of part of a schema or a value. The model saw and wrote the original."""
_PASSING = re.compile(r"(?i)try again|\bretry|\bbusy\b|temporar|maintenance|重试|繁忙|维护")
_SCHEMA, _EXISTS = ArgumentSchema(), ToolExists()
NOT_RECORDED = "Error: this test has no recorded result for that call to "
"""A rerun's own answer, which says nothing of the agent or the tool."""


def in_call(transcript: Transcript, call: Call) -> Iterator[Finding]:
    declared = next((tool for tool in transcript.tools or () if tool.get("name") == call.name), {})
    # A list of tools may be partial, so a tool that answers exists whatever the list says.
    if not call.succeeded and (missing := _breach(_EXISTS, transcript, call)) and _surely_missing(call):
        yield Finding("wrong_tool", call.step, "agent", missing, 0.9, call.name, "unknown_tool")
        return
    invalid = _breach(_SCHEMA, transcript, call) if _meant_as_json(call, declared) else None
    if invalid and _ELIDED.search(invalid):
        invalid = None
    if invalid:
        confidence = 0.8 if call.succeeded else 0.95
        yield Finding(
            "schema_violation", call.step, "agent", invalid, confidence, call.name, "arguments",
            gist(invalid),
        )  # fmt: skip
    if call.result is None:
        yield from _unanswered(transcript, call)
    elif call.result.startswith(NOT_RECORDED):
        return
    elif call.failed:
        yield _failed(transcript, call, bool(invalid), bool(declared.get("parameters")))
    elif fault := _broken_contract(call, declared):
        evidence = f"the result of {call.name} {fault}"
        yield Finding("schema_violation", call.step, "tool", evidence, 0.7, call.name, "bad_reply")
    elif call.request.executed is False and any(other.request.executed for other in transcript.calls):
        evidence = f"{call.name} has a result, but unlike other calls no record of having run"
        yield Finding("tool_not_executed", call.step, "unknown", evidence, 0.4, call.name, "no_span")


def _breach(check: ArgumentSchema | ToolExists, transcript: Transcript, call: Call) -> str | None:
    try:
        found = check.inspect(transcript, call)
    except Undecidable:
        return None
    return found.reason if isinstance(found, Breach) else None


def _surely_missing(call: Call) -> bool:
    if call.result is None or (cause := classify(call.result)) == "unknown_tool":
        return True
    return cause in ("not_found", "rejected") and call.name in call.result[:120] and not call.request.executed


def _meant_as_json(call: Call, declared: dict[str, Any]) -> bool:
    arguments = call.request.arguments
    if isinstance(arguments, dict):
        return bool(declared.get("parameters"))
    # Some tools take free text, and exporters cut long arguments short; success shows that either was so.
    return not call.succeeded and (bool(declared.get("parameters")) or arguments.lstrip().startswith("{"))


def _unanswered(transcript: Transcript, call: Call) -> Iterator[Finding]:
    words = " ".join(name_words(call.name))
    last = all(step.role == "tool" for step in transcript.steps[call.step : call.step + 100])
    if _ENDS_THE_RUN.fullmatch(words) or (last and _HANDS_OFF.search(words)):
        return
    if call.request.executed:
        evidence, confidence = f"{call.name} started, and no result is recorded", 0.5
    elif last:
        evidence, confidence = f"{call.name} was requested, and the trace ends with no result", 0.5
    else:
        evidence, confidence = f"{call.name} was requested, and the run went on with no result", 0.8
    type_ = "handoff_error" if _HANDS_OFF.search(words) else "tool_not_executed"
    yield Finding(type_, call.step, "unknown", evidence, confidence, call.name, "no_result")


def _failed(transcript: Transcript, call: Call, invalid: bool, has_schema: bool) -> Finding:
    result = call.result or ""
    message, cause = message_of(result), classify(result)
    evidence = f"{call.name} answered {show(message, 200)}"
    wording = gist(message, [v for _, v in leaves(call.arguments) if isinstance(v, str) and len(v) > 2][:50])
    if was_declined(result):
        return Finding(
            "tool_not_executed", call.step, "unknown", evidence, 0.9, call.name, "declined", wording
        )
    blame: Blame
    if cause in _BLAME:
        # Long output, such as a test log, may only mention a timeout.
        blame, confidence = (("unknown" if invalid else _BLAME[cause]), 0.9 - 0.3 * (len(result) > 600))
    elif invalid:
        blame, confidence, cause = "agent", 0.9, "invalid_arguments"
    elif cause in ("invalid_arguments", "unknown_tool"):
        # The tool refuses what its own schema allows, or was on offer and is not there.
        own = not has_schema or re.search(r"(?i)syntax ?error|语法错误", result)
        blame, confidence = "agent" if own else "unknown", 0.7
    else:
        blame = "agent" if _could_have_known(transcript, call, cause, message) else "unknown"
        confidence = 0.6
    type_ = "handoff_error" if _HANDS_OFF.search(" ".join(name_words(call.name))) else "tool_execution_failed"
    return Finding(type_, call.step, blame, evidence, round(confidence, 2), call.name, cause, wording)


def _could_have_known(transcript: Transcript, call: Call, cause: str, message: str) -> bool:
    """The agent made up the id that was not found, or an action was refused for what it had passed or seen."""
    ids = [
        (path, value)
        for path, value in leaves(call.arguments)
        if names_a_record(path) and type(value) in (str, int) and not path.lower().endswith("path")
    ][:10]
    # Each look reads the whole conversation, and a run may have thousands of failures.
    if not ids or call.step > 500:
        return False
    if cause == "not_found":
        heard = any(step.role == "user" for step in transcript.steps[: call.step])
        return heard and not all(was_supplied(transcript, value, call.step) for _, value in ids)
    if not call.tool.changes or _PASSING.search(message):
        return False
    seen = [found for path, value in ids for found in sightings(transcript, path, value, call)[:1]]
    shown = [*call.arguments, *(f"{path} {value}" for found in seen for path, value in leaves(found.record))]
    words = {word for text in shown[:200] for word in name_words(text[:100])}
    return bool(seen) and any(w in message.lower() for w in words if len(w) > 2 or not w.isascii())


def _broken_contract(call: Call, declared: dict[str, Any]) -> str | None:
    text = (call.result or "").strip()
    schema = next(filter(None, map(declared.get, ("output_schema", "outputSchema", "returns"))), None)
    if isinstance(schema, dict) and schema.get("type") in ("object", "array"):
        try:
            fault = "it is not JSON" if call.data is None else schema_fault(call.data, schema)
        except Undecidable:
            return None
        return fault and f"breaks its declared schema: {fault}"
    # Exporters cut long results short, and a file or a command's output may hold anything.
    if len(text) > 900 or READS_ANYTHING & call.arguments.keys() or not text.startswith(('{"', '[{"')):
        return None
    is_whole = text[-1] in "}]" and text.count("{") == text.count("}")  # far quicker to see than valid
    if is_whole or re.search(r"(?i)truncat|(\.\.\.|…)\W*$", text):
        return None
    try:
        json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError):
        return f"is broken JSON: {show(text[-80:], 120)}"
    return None
