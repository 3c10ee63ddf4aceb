"""What an import stored, and what it could not read."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from loop.common.plurals import plural
from loop.transfer.files.record import Problem
from loop.transfer.reading import Reading

_NOT_ADDED = {"updated": "updated", "unchanged": "already stored"}


@dataclass
class ImportReport(Reading):
    """Calls and documents are those of the traces that were added."""

    import_id: str | None = None
    """What undoes it. None if it changed nothing that can be undone."""
    traces: Counter[str] = field(default_factory=Counter)
    """How many were `added`, `updated` and `unchanged`."""
    notes: Counter[str] = field(default_factory=Counter)
    evals: Counter[str] = field(default_factory=Counter)
    notices: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def lines(self) -> list[str]:
        def added(counts: Counter[str], noun: str, contents: str = "") -> str:
            rest = (f", {counts[change]:,} {words}" for change, words in _NOT_ADDED.items() if counts[change])
            return f"Added {plural(counts['added'], noun)}{contents}{''.join(rest)}."

        lines = [self.formats_line(), added(self.traces, "trace", self.contents()), added(self.notes, "note")]
        return lines + [added(self.evals, "eval")] * bool(self.evals)

    def plain(self) -> dict[str, Any]:
        counted = {"traces": self.traces, "notes": self.notes, "evals": self.evals}
        return {
            **{
                kind: {key: counts[key] for key in ("added", *_NOT_ADDED)} for kind, counts in counted.items()
            },
            **super().plain(),
            "import_id": self.import_id,
            "notices": self.notices,
            "problems": [{"place": p.place, "cause": p.cause} for p in self.problems],
        }
