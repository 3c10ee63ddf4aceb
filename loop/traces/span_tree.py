"""Which of a trace's spans are its model calls and tool runs, each counted once."""

from collections import defaultdict

from loop.traces.formats.piece import Piece

_OF_A_CALL = ("prompt", "reply", "tools", "model", "input_tokens", "output_tokens", "cost")
_RECENT = 8
"""How many calls back a second instrumentor's record of the same call is looked for."""


class SpanTree:
    def __init__(self, by_id: dict[str, Piece]) -> None:
        self.spans = sorted(
            (span.copy() for span in by_id.values()), key=lambda s: (start_of(s), s.get("end", 0))
        )
        self._by_id = {span["span_id"]: span for span in self.spans}
        self._top_down = self._walk()
        self.roots = [span for span, parent in self._top_down if parent is None]
        self._name_plain_tools()
        self.inside_tool: dict[str, str] = {}
        """For each span that a tool started, that tool's name."""
        repeats = set()
        for span, parent in self._top_down:
            if parent is None:
                continue
            if parent.get("kind") == "tool":
                self.inside_tool[span["span_id"]] = parent.get("name", "")
                if span.get("kind") == "tool" and span.get("name") == parent.get("name"):
                    repeats.add(span["span_id"])  # the framework and the client each recorded it
            elif parent["span_id"] in self.inside_tool:
                self.inside_tool[span["span_id"]] = self.inside_tool[parent["span_id"]]
        self.tool_runs = [s for s in self.spans if s.get("kind") == "tool" and s["span_id"] not in repeats]
        self.model_calls = _without_twins(self._innermost_models())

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
                    stack += [(child, span) for child in reversed(children.get(span["span_id"], ()))]
        return order

    def _name_plain_tools(self) -> None:
        """Older exports record a tool as an ordinary span that bears its name."""
        asked = {call["name"] for s in self.spans for m in s.get("reply", ()) for call in m.get("calls", ())}
        asked -= {span.get("name") for span in self.spans if span.get("kind") == "tool"}
        for span in self.spans if asked else ():
            if "kind" not in span and span.get("name") in asked and "output" in span:
                span["kind"] = "tool"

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
                    _lend(span, inner)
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
            if (span.get("kind") == "agent" or (parent is None and "kind" not in span))
            and span["span_id"] not in self.inside_tool
        ]


def start_of(span: Piece) -> float:
    return span.get("start", span.get("end", 0))


def _has_tokens(span: Piece) -> bool:
    return "input_tokens" in span or "output_tokens" in span


def _lend(source: Piece, call: Piece) -> None:
    call.update({key: source[key] for key in _OF_A_CALL if key in source and key not in call})  # type: ignore[literal-required, typeddict-item]


def _without_twins(calls: list[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    for call in calls:
        if twin := next((other for other in kept[-_RECENT:] if _same_call(other, call)), None):
            _lend(call, twin)
        else:
            kept.append(call)
    return kept


def _same_call(earlier: Piece, later: Piece) -> bool:
    """Two instrumentors name their spans differently; one instrumentor's parallel calls share a name."""
    if start_of(later) >= earlier.get("end", 0) or earlier.get("name") == later.get("name"):
        return False
    if "reply_id" in earlier and "reply_id" in later:
        return earlier["reply_id"] == later["reply_id"]
    if _has_tokens(earlier) and _has_tokens(later):
        return all(earlier.get(key) == later.get(key) for key in ("input_tokens", "output_tokens"))
    return "reply" in earlier and earlier["reply"] == later.get("reply")
