"""A trace's pieces without what each model call repeats of the one before: its tools, and most of its prompt.

Written out in full, a run takes room in the square of its length.
"""

from collections.abc import Iterable
from typing import Any

from loop.traces.formats.blocks import Message
from loop.traces.formats.piece import Piece


def packed(pieces: Iterable[Piece]) -> list[Any]:
    short: list[Any] = []
    prompt: list[Message] = []
    tools = None
    for piece in pieces:
        changes: dict[str, Any] = {}
        if own := piece.get("prompt"):
            shared = len(prompt)
            if own[:shared] != prompt:
                shared = next(
                    (n for n, pair in enumerate(zip(own, prompt, strict=False)) if pair[0] != pair[1]),
                    len(own),
                )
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
