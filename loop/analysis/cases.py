"""Drafting an eval's cases from real runs: where the mistake was made, and where the same action was right."""

import re
from collections.abc import Sequence
from typing import Any

from judges.checks import Check
from judges.checks.base import named
from judges.digests import digest
from judges.meaning.passages import passages_in
from judges.meaning.tool_errors import classify
from judges.records import names_a_record
from judges.redaction import StandIns
from judges.transcript import Call, Document, Transcript
from judges.values import flat
from loop.analysis.search.corpus import Corpus, Use
from loop.analysis.spots import Spot, due_in_turn, mistakes, rerun_for, right_spots
from loop.proof.trimming import without_remarks
from loop.runs.next_step import is_open_ended
from loop.store import Store, traces
from loop.suite.cases import Action, Case, Recording, Rerun
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace

SHOWN = 2
HELD_BACK = 2
_OUTAGES = ("timeout", "server_error", "rate_limited", "environment", "permission_denied")
"""Causes of failure that lie outside a call's arguments."""


def draft_cases(store: Store, corpus: Corpus, spec: EvalSpec, other_checks: Sequence[Check]) -> list[Case]:
    """`other_checks` are the other drafts' rules: an action that breaks one of those is no example of a right one."""
    noted, unnoted = mistakes(corpus, spec)
    if not noted:
        return []
    rerun = rerun_for(corpus, spec, noted[0])
    # The handoff quotes noted runs, so unnoted ones are the first to be held back.
    held = unnoted[:HELD_BACK] or noted[1:][-1:]
    shown = [spot for spot in noted if spot not in held][:SHOWN]
    right = right_spots(corpus, spec, noted[0], other_checks)
    spots = [
        *((spot, False) for spot in (*shown, *right[:1])),
        *((spot, True) for spot in (*held, *right[1:])),
    ]
    runs = traces.by_id(store, (spot.trace_id for spot, _ in spots))
    return [
        case_at(corpus, spec, runs[spot.trace_id], spot, right, rerun).changed(
            case_id=f"{'right' if spot.is_right else 'mistake'}-{number}", held_back=held_back
        )
        for number, (spot, held_back) in enumerate(spots, 1)
        if spot.trace_id in runs  # another process may have deleted it
    ]


def case_at(
    corpus: Corpus, spec: EvalSpec, trace: Trace, spot: Spot, right: Sequence[Spot], rerun: Rerun
) -> Case:
    """The case for one spot, with stand-ins. `right` are good runs, which show what else a mended agent may call."""
    original, context = corpus.transcripts[spot.trace_id], trace.metadata.get("context")
    defaults = _defaults(corpus, spec, spot, right) if rerun == "recorded_tools" else []
    if rerun != "recorded_tools":
        original = original.changed(steps=original.steps[: spot.last])
    original = without_remarks(spec, original)
    stand_ins = StandIns(original, *(use.transcript for use in defaults), rule=spec, crowd=corpus.crowd)
    context = stand_ins.data(context) if isinstance(context, dict) else {}
    run = stand_ins.transcript(original)
    start = max(step for step, _ in run.said_by("user") if step < spot.first)
    ends = (n for n, step in enumerate(run.steps[: spot.last - 1], 1) if step.role in ("user", "tool"))
    given = [
        s.documents for s in run.steps[start - 1 : spot.last] if s.role != "tool" and s.documents is not None
    ]
    case: dict[str, Any] = {
        "case_id": "case",
        "rerun": rerun,
        "source_trace_id": spot.trace_id,
        "now": trace.started_at.isoformat() if trace.started_at else None,
        "messages": messages_of(run, max(ends) if rerun == "next_step" else start),
        "documents": flat(given) if given else None,
        "tools": run.schemas,
        "context": context,
        "expects_answer": spot.is_right and not spot.action and bool(run.documents),
    }
    if spot.action and (order := due_in_turn(spec)) and order.covers(spot.action):
        case["assertions"] = [{"type": "required_tool", "tool": order.tool}]
    elif spot.action and is_open_ended(spot.action):
        case["expects_call"] = True
    elif spot.action:
        arguments = run.calls[spot.action.index].arguments
        records = {
            name: value
            for name, value in arguments.items()
            if names_a_record(name) and isinstance(value, str | int | float)
        }
        case["expects"] = Action(tool=spot.action.name, arguments=dict(list(records.items())[:1]))
    if rerun == "recorded_tools":
        case |= _recorded(corpus, spec, spot, run, start, defaults, stand_ins)
    return Case(**case)


def _recorded(
    corpus: Corpus,
    spec: EvalSpec,
    spot: Spot,
    run: Transcript,
    start: int,
    defaults: list[Use],
    stand_ins: StandIns,
) -> dict[str, Any]:
    """What the tools and the user answer, from `start` on."""
    said = run.said_by("user")
    end = next((step for step, _ in said if step > spot.last), len(run.steps) + 1)
    turn = [call for call in run.calls if start < call.step < end]
    recordings = _recordings(corpus, run, start, spot.last)
    for use in defaults:
        lent = without_remarks(spec, use.transcript).calls[use.call.index]
        arguments, result = stand_ins.data(lent.arguments), stand_ins.text(lent.result or "")
        recordings.append(
            Recording(tool=use.call.name, arguments=arguments, result=result, any_arguments=True)
        )
    called = dict.fromkeys([*(call.name for call in run.calls), *(use.call.name for use in defaults)])
    chinese = bool(re.search(r"[\u4e00-\u9fff]", run.steps[start - 1].text))
    lacked_facts = any(check.may_need_to_ask for check in spec.every_check())
    case: dict[str, Any] = {
        "later_messages": [text for step, text in said if start < step < spot.last],
        "go_ahead": "是的，请继续。" if chinese else "Yes, please go ahead.",
        "answers": [text for step, text in said if step > spot.last][:2] if lacked_facts else [],
        "recordings": recordings,
        "free_wording": {tool: names for tool in called if (names := _free_wording(corpus, tool))},
    }
    if spot.is_right and turn:
        case["expected_tools"] = list(dict.fromkeys(call.name for call in turn))
    elif any(call.failed and classify(call.result or "") in _OUTAGES for call in turn):
        case["scenario"] = "degraded"
    return case


def _free_wording(corpus: Corpus, tool: str) -> list[str]:
    return [name for use in corpus.uses.get(tool, [])[:1] for name in use.call.tool.arguments_of("wording")]


def messages_of(run: Transcript, start: int) -> list[dict[str, Any]]:
    answered = {call.result_step: call.name for call in run.calls}
    messages = []
    for number, step in enumerate(run.steps[:start], 1):
        calls = [{"name": request.name, "arguments": request.arguments} for request in step.calls]
        message = {
            "role": step.role,
            "name": answered.get(number),
            "content": step.text,
            "tool_calls": calls,
            "is_error": step.is_error,
        }
        if step.role != "system":
            messages.append({key: value for key, value in message.items() if value})
    return messages


def _recordings(corpus: Corpus, run: Transcript, start: int, mistake: int) -> list[Recording]:
    """A look-up after the mistake shows its damage, which a mended agent will not have done: the earlier
    answer stands.
    """
    kept: list[Call] = []
    asked = set()
    for call in run.calls:
        request = digest([call.name, call.arguments])
        if call.result is not None and (call.step <= mistake or request not in asked or call.tool.changes):
            kept.append(call)
            asked.add(request)
    return [
        Recording(
            tool=c.name,
            arguments=c.arguments,
            result=c.result or "",
            is_error=c.failed,
            documents=_found(corpus, run, c),
        )
        for c in kept
        if c.step > start
    ]


def _found(corpus: Corpus, run: Transcript, call: Call) -> list[Document] | None:
    """The documents that a result does not show by itself. An empty list from a retriever is none found."""
    held = run.steps[(call.result_step or 0) - 1].documents
    retrieves = call.data == [] and any(passages_in(call.name, u.call.data) for u in corpus.uses[call.name])
    return [] if held is None and retrieves else held


def _defaults(corpus: Corpus, spec: EvalSpec, spot: Spot, right: Sequence[Spot]) -> list[Use]:
    """Successful calls from other runs, for what a mended agent will do that this run did not.

    That is the tools that the rule names, and those that good runs use on the way to the action. A look-up
    that this run made gets none: another record's data would be a lie about this one. A tool that takes only
    free wording, such as a scratch pad, answers alike in any run.
    """
    own = {call.name for call in corpus.transcripts[spot.trace_id].calls if not call.tool.changes}
    good = [corpus.transcripts[other.trace_id] for other in right]
    on_the_way = [
        call.name
        for other, run in zip(right, good, strict=True)
        for call in run.calls
        if call.step <= other.last
    ][-6:]
    in_rule = list(dict.fromkeys(tool for check in spec.every_check() for tool in named(check, "tool")))
    tools = [t for t in dict.fromkeys([*(in_rule if len(in_rule) <= 4 else []), *on_the_way]) if t not in own]
    tools += [
        tool
        for tool, uses in corpus.uses.items()
        if tool not in tools and set() < uses[0].call.arguments.keys() <= set(_free_wording(corpus, tool))
    ]
    examples = ([use for use in corpus.ordinary(tool) if use.call.succeeded] for tool in tools)
    return [
        min(uses, key=lambda use: not any(use.transcript is run for run in good)) for uses in examples if uses
    ]
