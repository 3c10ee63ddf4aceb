"""Which of a trace's spans are its model calls and tool runs, each counted once."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any, cast

from loop.traces.formats.piece import Piece
from loop.traces.formats.tool_runs import tool_arguments
from loop.traces.tool_names import as_requested, bare

_OF_A_CALL = ("prompt", "instructions", "reply", "tools", "model", "input_tokens", "output_tokens", "cost")
_OF_A_RUN = ("input", "output", "call_id")
_GAPS = {"prompt": "input_gap", "input": "input_gap", "reply": "output_gap", "output": "output_gap"}
_CONTROL_FLOW = re.compile(
    r"""\W{0,3}(?:\w+\.)*(?:
        (?P<pause>(?:GraphInterrupt|NodeInterrupt|ApprovalRequired|CallDeferred)\b|Interrupt\(value=)
      | ParentCommand\b | Command\((?:graph|update|goto)=
    )""",
    re.VERBOSE,
)
"""LangGraph and Pydantic AI raise these to wait for a person, or to hand over to another agent."""
_RECENT = 8
"""How many calls back a second instrumentor's record of the same call is looked for."""


class SpanTree:
    def __init__(self, by_id: dict[str, Piece]) -> None:
        self.spans = [span.copy() for span in by_id.values()]
        self.spans.sort(key=lambda span: (start_of(span), span.get("end", 0)))
        self._by_id = {span["span_id"]: span for span in self.spans}
        self._top_down = self._walk()
        self.roots = [span for span, parent in self._top_down if parent is None]
        paused = self._control_flow()
        self._name_tools()
        self.inside_tool: dict[str, Piece] = {}
        """For each span that a tool started, that tool's run."""
        repeats = set()
        for span, parent in self._top_down:
            if parent is None:
                continue
            own = parent.get("kind") == "tool" and parent["span_id"] not in repeats
            if run := parent if own else self.inside_tool.get(parent["span_id"]):
                self.inside_tool[span["span_id"]] = run
                if span.get("kind") == "tool" and _same_run(run, span, parent):
                    repeats.add(span["span_id"])  # the framework and the client each recorded it
                    _lend(span, run, _OF_A_RUN)
        runs = [s for s in self.spans if s.get("kind") == "tool" and s["span_id"] not in repeats]
        self.tool_runs = _without_twins([s for s in runs if s["span_id"] not in paused], _twin_run, _OF_A_RUN)
        self.model_calls = _without_twins(self._innermost_models(), _same_call, _OF_A_CALL)
        self._pass_instructions_down()
        self.retrievals: list[tuple[Piece, str | None]] = []
        """The outermost spans that give passages, each with the id of the tool run that it is part of."""
        self.unread_searches = self._find_retrievals()

    def _walk(self) -> list[tuple[Piece, Piece | None]]:
        """Each span after its parent. One whose parent is missing, or is its own descendant, is a root."""
        children = defaultdict(list)
        for span in self.spans:
            children[span.get("parent_id")].append(span)
        order: list[tuple[Piece, Piece | None]] = []
        seen: set[str] = set()
        for top in sorted(self.spans, key=lambda span: span.get("parent_id") in self._by_id):
            stack: list[tuple[Piece, Piece | None]] = [(top, None)]
            while stack:
                span, parent = stack.pop()
                if span["span_id"] not in seen:
                    seen.add(span["span_id"])
                    order.append((span, parent))
                    if span["span_id"] in children:
                        stack += [(child, span) for child in reversed(children[span["span_id"]])]
        return order

    def _control_flow(self) -> set[str]:
        """Takes back the errors that are none, and gives the spans that only paused: they run again on resuming."""
        paused = set()
        for span in self.spans:
            if "error" in span and (raised := _CONTROL_FLOW.match(span["error"])):
                del span["error"]
                if span.get("kind") == "tool":  # it returned nothing, and that is no sign of hidden content
                    span.setdefault("input", {})
                if raised["pause"]:
                    paused.add(span["span_id"])
        return paused

    def _name_tools(self) -> None:
        """By the name that the model used. Older exports record a tool as an ordinary span that bears it."""
        asked = {call["name"] for s in self.spans for m in s.get("reply", ()) for call in m.get("calls", ())}
        unrun = asked - {span.get("name") for span in self.spans if span.get("kind") == "tool"}
        for span in self.spans if unrun else ():
            if span.get("kind") == "tool" and (name := span.get("name", "")) not in asked:
                span["name"] = as_requested(name, unrun) or name
        unrun -= {span.get("name") for span in self.spans if span.get("kind") == "tool"}
        for span in self.spans if unrun else ():
            ran = "output" in span or "error" in span
            if "kind" not in span and ran and (name := bare(span.get("name", ""))) in unrun:
                span["kind"], span["name"] = "tool", name

    def _pass_instructions_down(self) -> None:
        """An agent's are not those of another agent below it, or of a model that its tool calls."""
        if not any("instructions" in span for span in self.spans):
            return
        for span, parent in self._top_down:
            if parent and "instructions" in parent and span.get("kind") not in ("agent", "tool"):
                span.setdefault("instructions", parent["instructions"])
        for call in self.model_calls:
            prompt = call.get("prompt", [])
            if "instructions" in call and all(message["role"] != "system" for message in prompt):
                call["prompt"] = [{"role": "system", "text": call["instructions"]}, *prompt]

    def _find_retrievals(self) -> bool:
        """A retriever may merge or filter what those inside it found. True if one's passages are nowhere."""
        searches = [span for span in self.spans if "search" in span]
        covered: set[str] = set()
        for span, parent in self._top_down if searches else ():
            if parent and parent["span_id"] in covered:
                covered.add(span["span_id"])
            elif "documents" in span:
                covered.add(span["span_id"])
                run = span if span.get("kind") == "tool" else self.inside_tool.get(span["span_id"])
                self.retrievals.append((span, run["span_id"] if run else None))
        return not self.retrievals and any(s["search"] == "retrieve" and "error" not in s for s in searches)

    def _innermost_models(self) -> list[Piece]:
        """A wrapper around one call lends it what it lacks. A sub-agent under a tool is not the call's inside."""
        below: dict[str, tuple[int, Piece]] = {}
        innermost = set()
        for span, parent in reversed(self._top_down):
            count, inner = below.get(span["span_id"], (0, span))
            if span.get("kind") == "model":
                if count == 0:
                    count = 1
                    innermost.add(span["span_id"])
                elif count == 1:
                    _lend(span, inner, _OF_A_CALL)
            if parent and count and span.get("kind") != "tool":
                below[parent["span_id"]] = below.get(parent["span_id"], (0, inner))[0] + count, inner
        return [span for span in self.spans if span["span_id"] in innermost]

    def metered(self) -> list[Piece]:
        """The spans whose tokens add up: the model calls or, if none has any, the innermost agents that do."""
        if any(map(_has_tokens, self.model_calls)):
            return self.model_calls
        covered, found = set(), []
        for span, parent in reversed(self._top_down):
            counts = span.get("kind") in ("agent", "model") and _has_tokens(span)
            if counts and span["span_id"] not in covered:
                found.append(span)
            if parent and (counts or span["span_id"] in covered):
                covered.add(parent["span_id"])
        return found or self.model_calls

    def outermost(self) -> list[Piece]:
        """The spans that may hold the user's question and the final answer, from the top down."""
        return [
            span
            for span, parent in self._top_down
            if span.get("kind") == "agent" or (parent is None and "kind" not in span and "search" not in span)
            if span["span_id"] not in self.inside_tool
        ]


def start_of(span: Piece) -> float:
    return span.get("start", span.get("end", 0))


def _has_tokens(span: Piece) -> bool:
    return "input_tokens" in span or "output_tokens" in span


def _lend(source: Piece, call: Piece, keys: tuple[str, ...]) -> None:
    """What the call lacks, or has only in part."""
    lender, own = cast(dict[str, Any], source), cast(dict[str, Any], call)
    for key in keys:
        gap = _GAPS.get(key, "")
        if key in lender and (key not in own or (gap in own and gap not in lender)):
            own[key] = lender[key]
            own.pop(gap, None)
            if gap in lender:
                own[gap] = lender[gap]


def _without_twins(
    calls: list[Piece], same: Callable[[Piece, Piece], bool], keys: tuple[str, ...]
) -> list[Piece]:
    """Two records of one call overlap in time."""
    kept: list[Piece] = []
    for call in calls:
        start = start_of(call)
        for other in kept[-_RECENT:]:
            if start < other.get("end", 0) and same(other, call):
                _lend(call, other, keys)
                break
        else:
            kept.append(call)
    return kept


def _same_run(outer: Piece, inner: Piece, parent: Piece) -> bool:
    """A sub-agent may call the tool that it works for, but not with the same arguments."""
    if as_requested(inner.get("name", ""), [outer.get("name", "")]) is None:
        return False
    return parent is outer or tool_arguments(inner.get("input")) == tool_arguments(outer.get("input"))


def _twin_run(earlier: Piece, later: Piece) -> bool:
    """Some providers give parallel calls one id, so the id alone does not tell."""
    return (
        "call_id" in later
        and all(earlier.get(key) == later.get(key) for key in ("call_id", "name"))
        and tool_arguments(earlier.get("input")) == tool_arguments(later.get("input"))
    )


def _same_call(earlier: Piece, later: Piece) -> bool:
    """Two instrumentors name their spans differently; one instrumentor's parallel calls share a name."""
    if earlier.get("name") == later.get("name"):
        return False
    if "reply_id" in earlier and "reply_id" in later:
        return earlier["reply_id"] == later["reply_id"]
    if _has_tokens(earlier) and _has_tokens(later):
        return all(earlier.get(key) == later.get(key) for key in ("input_tokens", "output_tokens"))
    return "reply" in earlier and earlier["reply"] == later.get("reply")
