"""The shape that every data set takes."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

NOT_THE_AGENT, UNRELATED = "not_the_agent", "unrelated"


@dataclass
class Dataset:
    """`traces` and `notes` are for the drafter. The rest is for scoring only."""

    traces: list[Json] = field(default_factory=list)  # OpenAI chat logs
    notes: list[Json] = field(default_factory=list)  # `step` is 1-based in `messages`, or None
    themes: dict[str, str] = field(default_factory=dict)  # feedback_id -> kind of mistake
    later: list[Json] = field(default_factory=list)
    recurrences: dict[str, list[str]] = field(default_factory=dict)  # later id -> kinds repeated
    clean: list[str] = field(default_factory=list)  # no mistake and no tool error
    other_errors: list[str] = field(default_factory=list)  # a tool error, but no noted mistake
    recurs_as: dict[str, list[str]] = field(
        default_factory=dict
    )  # a note's kind -> later ones, if named otherwise

    def kinds_of(self, feedback_id: str) -> list[str]:
        kind = self.themes.get(feedback_id, "")
        return self.recurs_as.get(kind, [kind])

    def repeating(self, kind: str) -> list[str]:
        return [run for run, kinds in self.recurrences.items() if kind in kinds]

    def add_note(self, trace_id: str, step: int | None, kind: str, text: str) -> None:
        feedback_id = f"{UNRELATED if kind == UNRELATED else 'note'}-{len(self.notes) + 1:02}"
        column = "summary" if self.notes and "summary" in self.notes[0] else "note"
        self.notes.append({"feedback_id": feedback_id, "trace_id": trace_id, "step": step, column: text})
        self.themes[feedback_id] = kind
