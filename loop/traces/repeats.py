"""A trace's pieces without what each model call repeats of the one before: its tools, and most of its prompt.

Written out in full, a run takes room in the square of its length.
"""

from collections.abc import Iterable
from typing import Any

from loop.traces.formats.blocks import Message
from loop.traces.formats.piece import Piece


def shared_start(one: list[Any], other: list[Any]) -> int:
    """How many items both begin with."""
    if one[: len(other)] == other:
        return len(other)
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))


def packed(pieces: Iterable[Piece]) -> list[Any]:
    short: list[Any] = []
    prompt: list[Message] = []
    tools = None
    for piece in pieces:
        changes: dict[str, Any] = {}
        if own := piece.get("prompt"):
            shared = shared_start(own, prompt)
            changes["prompt"], prompt = [shared, *own[shared:]], own
        if "tools" in piece:
            changes["tools"], tools = None if piece["tools"] == tools else piece["tools"], piece["tools"]
        short.append({**piece, **changes} if changes else piece)
    return short


def unpacked(short: list[Any]) -> list[Piece]:
    """Fills the repeats in again, in place."""
    prompt: list[Message] = []
    tools = None
    for piece in short:
        if "prompt" in piece:
            shared, *own = piece["prompt"]
            prompt = piece["prompt"] = prompt[:shared] + own
        if "tools" in piece:
            tools = piece["tools"] = piece["tools"] or tools
    return short
