"""A note's own words as a title."""

import re

TITLE = 130
"""Characters of a title that is taken from a note: two lines of a list."""
_PREAMBLE = re.compile(
    r"^(?:(?:at|in|on) step \d+\W*|在?第\d+步\W*)?(?:(?:here, )?(?:the )?(?:assistant agent"
    r"|assistant|agent|bot|model) (?:again )?)?",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[,;，；]|(?: and| or)? (?:which|hence|because|so|as a result|in order to|by trying) ")


def shorten(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else re.sub(r"\W*\s\S{0,20}$", "", text[:limit]) + "…"


def without_preamble(text: str) -> str:
    return _PREAMBLE.sub("", text)


def headline(summary: str) -> str:
    text = re.split(r"(?<=\w{3})[.。]\s", without_preamble(summary))[0].rstrip(".。") or summary
    # A long note's first clause says what happened, and the rest why it matters.
    if len(text) > 100 and (turn := _CLAUSE.search(text, 35, TITLE)):
        text = text[: turn.start()]
    return shorten(text[:1].upper() + text[1:], TITLE)
