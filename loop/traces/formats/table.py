"""Plain tables: a row with a question and its answer, as Ragas, DeepEval, LangSmith and spreadsheets keep them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from judges.meaning.passages import passage_of
from judges.transcript import Document, Role, Step, Transcript
from judges.values import show
from loop.traces.formats import chat
from loop.traces.formats.chat_messages import instructions_of, logged_steps, steps_of
from loop.traces.formats.columns import Columns, candidates
from loop.traces.formats.fields import (
    as_text,
    first,
    from_python,
    identifier,
    mapping,
    outcome,
    parsed,
    session_in,
)
from loop.traces.formats.messages import is_message, messages_in, tool_schemas
from loop.traces.model import Trace
from loop.traces.notes.on_rows import verdict_in
from loop.traces.unread import left_unread

_SPEAKER = re.compile(
    r"(?:\A\s*|[\n|][ \t]*)(?:(?P<user>user|human|customer)|(?P<assistant>assistant|ai|agent|bot)|(?P<system>system))"
    r"[ \t]*[:：]",
    re.IGNORECASE,
)
_SAID = ("question", "answer", "messages")
_KEPT = ("expected", "label", "comment", "step")
"""Fields that are no part of the conversation, and stay with the trace under their columns' names."""


class Table:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns

    def is_header(self, cells: list[str]) -> bool:
        # A cell may hold an object that `--map` reaches into.
        inside = [column for column in self._columns.mapped.values() if column.partition(".")[0] in cells]
        fields = self._columns.of([*cells, *inside]).keys()
        return (
            {"question", "answer"} <= fields
            or ("messages" in fields and sum(map(bool, cells)) > 1)
            or ([cell for cell in cells if cell] == [self._columns.mapped.get("messages", "messages")])
        )

    def recognises(self, value: Any) -> bool:
        """A chat log is left to its own format, unless that would miss the answer beside its messages."""
        if not isinstance(value, dict):
            return False
        row = self._columns.flat(value)
        cells = {field: row[name] for field, name in self._columns.of(row).items()}
        is_log = chat.recognises(value) and self._columns.mapped.keys().isdisjoint(_SAID)
        if is_log and not _is_script(cells.get("messages")):
            if not isinstance(cells.get("answer"), str):
                return False
            if logged := _messages(cells.get("messages")):
                return logged[-1].role == "user"
        return {"question", "answer"} <= cells.keys() or bool(
            _conversation(cells.get("messages")) or _messages(cells.get("question"))
        )

    def runs(self, value: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """A data frame may be saved a column at a time, as lists or as objects by row number."""
        row = self._columns.flat(value)
        names = self._columns.of(row)
        columns = {name: _by_row(cell) for name, cell in row.items()}
        asked, answered = (columns.get(names.get(field, ""), {}) for field in ("question", "answer"))
        if asked and asked.keys() == answered.keys() and all(isinstance(q, str) for q in asked.values()):
            for key in asked:
                yield {n: by[key] if by.keys() == asked.keys() else row[n] for n, by in columns.items()}
        else:
            yield row

    def read(self, run: dict[str, Any]) -> Trace:
        names = self._columns.of(run)
        if isinstance(run.get(names.get("contexts", "")), dict) and "contexts" not in self._columns.mapped:
            del names["contexts"]  # the session's data, which a rerun is given
        if not _conversation(run.get(names.get("messages", ""))):
            names.pop("messages", None)
        cells = {field: run[name] for field, name in names.items()}
        used = {name for field, name in names.items() if field not in _KEPT}
        if names.get("question") == "instruction" and run.get("input"):  # Alpaca's two halves of a question
            cells["question"] = f"{as_text(cells['question'])}\n\n{as_text(run['input'])}"
            used.add("input")
        for field in ("question", "answer"):
            for rival in candidates(tuple(run)).get(field, ()):
                if field in names and field not in self._columns.mapped and rival not in used and run[rival]:
                    left_unread(
                        f"`{names[field]}` was read as the {field}, and not `{rival}`; "
                        f"if that is wrong, give --map {field}={rival}"
                    )
        if own := mapping(run.get("metadata")):
            used.add("metadata")
        steps, scored_from = _steps(cells)
        trace = Trace(
            trace_id=identifier(cells.get("id")) or "",
            transcript=Transcript(steps=steps, scored_from=scored_from, tools=tool_schemas(run.get("tools"))),
            outcome=outcome(run),
            system_prompt=instructions_of(cells.get("messages")),
            session_id=session_in(run),
            metadata={n: cell for n, cell in run.items() if n not in used and cell not in (None, "")} | own,
        )
        label = names.get("label", "")
        verdict = verdict_in(label, run.get(label))
        if verdict is None and label and label in trace.metadata:
            left_unread(f"`{label}` is not a word such as pass or fail, so it is kept and gives no outcome")
        # A row keeps its id when someone labels it.
        rest = {n: cell for n, cell in trace.metadata.items() if n not in (label, "reward", "success")}
        unlabelled = trace if trace.trace_id else trace.changed(metadata=rest, outcome=None).finished([])
        return trace.changed(
            trace_id=unlabelled.identified().trace_id,
            outcome=verdict if trace.outcome is None else trace.outcome,
        )


def _steps(cells: dict[str, Any]) -> tuple[list[Step], int]:
    """With the number of the first one that is scored."""
    asked = _conversation(cells.get("messages")) or _said(cells.get("question"), "user")
    answer = _said(cells["answer"], "assistant") if "answer" in cells else []
    if not any(step.text or step.calls for step in (*asked, *answer)):
        raise ValueError("the row has neither a question nor an answer")
    if cells.get("answer", "") is None:  # as in a data set that has not been run yet
        answer = [Step(role="assistant", incomplete="hidden")]
    if answer[0:1] and answer[0].role != "assistant":  # a graph's output repeats its input
        asked, answer = answer, []
    elif asked[-1].role == "assistant" and answer[-1:] and answer[-1].text in ("", asked[-1].text):
        answer = []
    elif "messages" in cells and asked[-1].role != "user" and cells.get("question") and answer:
        asked += _said(cells["question"], "user")
    history = _history(cells.get("history"))
    for repeated in ([*asked, *answer], asked):
        if [(s.role, s.text) for s in history[-len(repeated) :]] == [(s.role, s.text) for s in repeated]:
            del history[-len(repeated) :]
            break
    system = [Step(role="system", text=as_text(cells["system"]))] if cells.get("system") else []
    steps = [*system, *history, *asked]
    question = max((n for n, step in enumerate(steps) if step.role == "user"), default=0)
    if "contexts" in cells:
        steps[question] = steps[question].changed(documents=_documents(cells["contexts"]))
    earlier = any(step.role == "assistant" for step in steps[:question]) if answer else False
    scored_from = question + 1 if earlier else len(system) + len(history) + 1 if history else 1
    return [*steps, *_calls(cells.get("calls")), *answer], scored_from


def _value(cell: Any) -> Any:
    """What a cell holds as JSON, or as pandas writes a list."""
    cell = parsed(cell)
    return from_python(cell) if isinstance(cell, str) and re.match(r"\[[\['\"({]", cell) else cell


def _by_row(column: Any) -> dict[Any, Any]:
    if isinstance(column, list):
        return dict(enumerate(column))
    return column if isinstance(column, dict) and all(key.isdecimal() for key in column) else {}


def _messages(cell: Any) -> list[Step]:
    value = _value(cell)
    if isinstance(value, dict) and not is_message(value):
        if "choices" in value:
            return [Step.model_validate(message) for message in messages_in(value, "assistant")]
        value = first(value, "messages", "message")
    listed = value if isinstance(value, list) else [value]
    with suppress(ValueError):
        return logged_steps(listed) if any(map(is_message, listed)) else []
    return []


def _said(cell: Any, role: Role) -> list[Step]:
    return _messages(cell) or [Step(role=role, text=as_text(cell))]


def _is_script(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_SPEAKER.match(cell))


def _conversation(cell: Any) -> list[Step]:
    """Messages, or text in which each turn starts with its speaker, as in `User: Hi | Assistant: Hello`."""
    if not _is_script(cell):
        return _messages(cell)
    turns = list(_SPEAKER.finditer(cell))
    ends = [*(turn.start() for turn in turns[1:]), len(cell)]
    return [
        Step.model_validate({"role": turn.lastgroup, "text": cell[turn.end() : end].strip()})
        for turn, end in zip(turns, ends, strict=True)
    ]


def _history(cell: Any) -> list[Step]:
    if (steps := _conversation(cell)) or not (value := _value(cell)):
        return steps
    if isinstance(value, str):
        left_unread("the history does not say who spoke, so it was read as one message of the user's")
        return [Step(role="user", text=value)]
    for turn in value if isinstance(value, list) else [value]:
        if isinstance(turn, dict) and {"question", "answer"} <= (names := Columns().of(turn)).keys():
            turn = [turn[names["question"]], turn[names["answer"]]]
        if isinstance(turn, dict):
            said = {"role": first(turn, "role", "speaker", "from"), "content": first(turn, "text", "value")}
            steps += steps_of([said | turn])
        elif isinstance(turn, list) and len(turn) == 2 and _SPEAKER.fullmatch(f"{turn[0]}:"):
            steps += _conversation(f"{turn[0]}: {as_text(turn[1])}")
        elif isinstance(turn, list) and len(turn) == 2:
            steps += [*_said(turn[0], "user"), *_said(turn[1], "assistant")]
        elif isinstance(turn, str):
            steps += _conversation(turn) or _said(turn, "assistant" if len(steps) % 2 else "user")
        else:
            raise ValueError(f"a history holds messages, or questions with their answers, not {show(turn)}")
    return steps


def _documents(cell: Any) -> list[Document]:
    value = _value(cell)
    items = value if isinstance(value, list) else [value]
    passages = (passage_of(item) or (as_text(item), None) for item in items)
    return [Document(text=text, id=name) for text, name in passages if text.strip()]


def _calls(cell: Any) -> list[Step]:
    """DeepEval's list of the tools that were called, each with its result where it has one."""
    steps = []
    for call in value if isinstance(value := _value(cell), list) else [value] if value else []:
        call = call if isinstance(call, dict) else {"name": call}
        steps += logged_steps([{"role": "assistant", "tool_calls": [call]}])
    return steps
