"""Notes, as they are listed."""

from typing import Any

from judges.values import leaves
from loop.store import notes
from loop.store.tables import Feedback
from loop.workspace import Workspace

FIELDS = {
    "expected_behavior": "What it should have done",
    "suggested_fix": "Suggested fix",
    "required_observations": "The answer must say",
    "prohibited_claims": "It must not claim",
    "theme": "Theme",
    "failure_type": "Type of failure",
    "severity": "Severity",
}
"""A note's optional fields, with their labels."""


def plain(note: Feedback) -> dict[str, Any]:
    return note.model_dump(mode="json", exclude={"content_hash"})


def on_trace(workspace: Workspace, trace_id: str) -> list[Feedback]:
    """The oldest first, less the dismissed."""
    standing = (note for note in notes.page(workspace.store, trace_id) if note.status != "dismissed")
    return sorted(standing, key=lambda note: note.created_at)


def holding(every: list[Feedback], query: str) -> list[Feedback]:
    """Those that have each word in one of their columns."""
    if not query.strip():
        return every
    wanted, unseen = (
        query.casefold().split(),
        {"content_hash", "created_at", "status", "placed_by", "source_type"},
    )
    texts = (" ".join(str(v) for _, v in leaves(note.model_dump(exclude=unseen)) if v) for note in every)
    return [
        note for note, text in zip(every, texts, strict=True) if all(w in text.casefold() for w in wanted)
    ]
