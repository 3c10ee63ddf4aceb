"""A transcript as a conversation, with each tool call and its result folded in place."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from judges.transcript import Call, Document, Step, Transcript
from loop.common.plurals import plural
from loop.views.timeline import has_failed
from loop.views.turns import StepGroup, documents_by_step, turn_of, turns
from reviewer_ui import prose
from reviewer_ui.markup import Child, Element, badge, el, fold, marked, pairs

LONGEST = 6000
"""Characters of one message or result that are drawn, unless its step is the one in focus."""
LONGEST_IN_FOCUS = 200_000
LONGEST_FORMATTED = 20_000
"""A longer reply is shown as written, since reading its Markdown could hold the page up."""
OPEN_DOCUMENTS = 3
_SPEAKERS = {"system": "System", "user": "User", "assistant": "Agent", "tool": "Tool"}


def cut(text: str, limit: int = LONGEST) -> str:
    return (
        text if len(text) <= limit else f"{text[:limit]}\n… and {plural(len(text) - limit, 'more character')}"
    )


def _as_code(text: str) -> Element:
    return prose.code(text) if "\n" in text else el("code", text)


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@dataclass
class Conversation:
    name: str
    transcript: Transcript
    focus: int | None = None
    tone: str = "info"
    """Of the outline around the step in focus."""
    marks: Mapping[int, Sequence[Child]] = field(default_factory=dict)
    """What to show under a step, such as its notes and findings."""
    stages: Callable[[Call], Child] | None = None
    picks: bool = False
    """Whether a click on a step picks it for a note."""
    query: str = ""
    """What was searched for."""

    def steps(self, first: int = 1, last: int | None = None) -> list[Element]:
        focus = turn_of(self.transcript, self.focus) if self.focus else None
        documents = documents_by_step(self.transcript)
        return [
            self._turn(turn, turn.number == focus, documents.get(turn.number, []))
            for turn in turns(self.transcript, first, last)
        ]

    def around(self, reach: int = 30) -> list[Child]:
        """The steps near the one in focus, or else near the end."""
        total = len(self.transcript.steps)
        middle = min(self.focus or total, total)
        first, last = max(1, middle - reach), min(total, middle + reach)
        return [
            el("p.muted", f"{plural(first - 1, 'earlier step')} left out") if first > 1 else None,
            self.steps(first, last),
            el("p.muted", f"{plural(total - last, 'later step')} left out") if last < total else None,
        ]

    def _turn(self, turn: StepGroup, focused: bool, documents: list[Document]) -> Element:
        name, limit = f"{self.name}:{turn.number}", LONGEST_IN_FOCUS if focused else LONGEST
        said, sources = self._said(name, turn.step, focused), self._documents(name, documents, limit)
        answers = documents and turn.step.role == "assistant" and not turn.calls
        unfound = any(self.transcript.steps[number - 1].documents == [] for number in turn.numbers)
        content = el(
            ".stack",
            el(".beside", el(".stack", said), sources) if answers else [said, sources],
            (self._call(call, limit, focused and (call.failed or not self.picks)) for call in turn.calls),
            el("span.muted", "No document was retrieved.") if unfound else None,
            (self.marks.get(number) for number in turn.numbers),
        )
        is_history = turn.step.role == "assistant" and turn.number < self.transcript.scored_from
        is_first_scored = 1 < self.transcript.scored_from in turn.numbers
        return el(
            f".step.{turn.step.role}" + f".focus.{self.tone}" * focused + ".start" * is_first_scored,
            el(
                "button.who" if self.picks else ".who",
                _SPEAKERS[turn.step.role],
                el("small", f"step {turn.number}"),
                el("small", "not scored") if is_history else None,
            ),
            marked(content, self.query) if self.query else content,
            data_id=name,
            data_step=str(turn.number) if self.picks else None,
        )

    def _said(self, name: str, step: Step, focused: bool) -> Child:
        limit, text = LONGEST_IN_FOCUS if focused else LONGEST, step.text.strip()

        def folded(label: str, text: str) -> Element:
            summary = [el("b", label), el("span.muted.clip", text[:200])]
            return fold(f"{name}:{label}", summary, el(".text", cut(text, limit)))

        shown = cut(text, limit)
        said: Child = el(".text", shown)
        if step.role == "system":
            said = folded("Instructions", text)
        elif step.role == "assistant" and len(shown) <= LONGEST_FORMATTED and not prose.is_plain(shown):
            said = [prose.markdown(shown), folded("As written", text) if focused else None]
        return [folded("Reasoning", step.reasoning) if step.reasoning else None, text and said]

    def _documents(self, name: str, documents: list[Document], limit: int) -> Child:
        folds = [
            fold(
                f"{name}:document:{place}",
                [el("b", f"Document {place}"), el("span.muted.clip", document.id or document.text[:200])],
                el(".text.passage", cut(document.text.strip(), limit)),
                opened=place <= OPEN_DOCUMENTS,
            )
            for place, document in enumerate(documents, 1)
        ]
        return el(".stack", folds) if folds else None

    def _call(self, call: Call, limit: int, opened: bool) -> Element:
        given = call.request.arguments
        arguments = (
            [(name, _value(v)) for name, v in given.items()] if isinstance(given, dict) else [("", given)]
        )
        status = ("failed", "bad") if call.failed else ("ok", "good")
        if has_failed(call) is None:
            status = ("no result" if call.result is None else "unclear", "warn")
        result = call.result or ""
        if call.data is not None and len(result) < limit:
            result = json.dumps(call.data, ensure_ascii=False, indent=2)
        answer = [
            el("span.muted", f"Result, step {call.result_step}"),
            prose.code(cut(result, limit) or "(empty)"),
        ]
        return fold(
            f"{self.name}:call:{call.index}",
            [
                el("code.clip", call.name),
                el("code.muted.clip", ", ".join(value[:200] for _, value in arguments[:8])),
                badge(*status),
            ],
            self.stages(call) if self.stages else None,
            pairs((name, _as_code(cut(value, limit))) for name, value in arguments),
            answer if call.result is not None else None,
            opened=(opened and len(result) < 300)
            or (self.focus is not None and call.result_step == self.focus),
        )
