"""How a text is written: its length, markup, language and words."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, Literal

Markup = Literal[
    "bold", "italic", "strikethrough", "heading", "list", "table", "quote",
    "code", "code_block", "link", "image", "html", "emoji",
]  # fmt: skip
MARKUP: dict[Markup, str] = {
    "bold": "**this**",
    "italic": "*this*",
    "strikethrough": "~~this~~",
    "heading": "# This",
    "list": "- this",
    "table": "| a | b |\n|---|---|\n| 1 | 2 |",
    "quote": "> this",
    "code": "`this`",
    "code_block": "```\nthis\n```",
    "link": "[this](this.html)",
    "image": "![this](this.png)",
    "html": "<b>this</b>",
    "emoji": "🙂",
}
"""An example of each kind."""
_TOKENS: dict[str, Markup] = {
    "strong_open": "bold",
    "em_open": "italic",
    "s_open": "strikethrough",
    "heading_open": "heading",
    "list_item_open": "list",
    "table_open": "table",
    "blockquote_open": "quote",
    "code_inline": "code",
    "fence": "code_block",
    "link_open": "link",
    "image": "image",
    "html_inline": "html",
    "html_block": "html",
}
_EMOJI = re.compile(
    "[\U0001f1e6-\U0001f1ff\U0001f300-\U0001faff\u2600-\u2712\u2728-\u2767\u2b50\u2b55]|.\ufe0f"
)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = f"[^\\W_\u0e00-\u0eff{_UNSPACED}\uac00-\ud7af]"
"""Of a script in which a word ends at a space."""
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(?<!\S)\S*(?:[@\d_]|://)\S*", re.DOTALL | re.ASCII)
LIKELY = 0.05
"""A language that is at least this likely, against the likeliest, cannot be ruled out."""
FEWEST_WORDS = 3
"""A shorter text, such as "OK" or a name, belongs to no one language."""


def split_words(text: str) -> list[str]:
    """Without punctuation. Chinese and Japanese have no spaces, so each of their characters counts as one."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text)


def _words(text: str) -> int:
    return len(
        re.sub(
            f"[{_UNSPACED}]", " x ", re.sub("[\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f]", " ", text)
        ).split()
    )


def _sentences(text: str) -> int:
    parts = re.split(
        r"(?<=\w\w|\w\W)[.!?][\"'”)]?\s+(?![a-z])|[。！？\n]", re.sub(r"(?m)^\s?\d+\.", "", text)
    )
    return sum(any(map(str.isalnum, part)) for part in parts)


COUNTS: dict[str, Callable[[str], int]] = {
    "words": _words,
    "characters": lambda text: len(text.strip()),
    "sentences": _sentences,
    "questions": lambda text: len(re.findall(r"\?(?![\w?])|？(?!？)", re.sub(r"(?s)```.*?```", "", text))),
}


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")


@lru_cache(maxsize=4096)
def markup(text: str) -> tuple[tuple[Markup, str], ...]:
    """Each piece of markup, with a part of the text that shows it."""
    return tuple(_pieces(text))


def _pieces(text: str) -> Iterator[tuple[Markup, str]]:
    lines = re.split(r"\r\n?|\n", text)
    # CommonMark sees no bold in **注意：**请, since Chinese puts no space after it. Its writer meant bold.
    for block in _markdown().parse(
        re.sub(r"(?<=[：，。！？）」”])(?=\*\*\w)|(?<=\w\*\*)(?=[（「“《])", "x", text)
    ):
        line = lines[block.map[0]].strip() if block.map else ""
        tokens = [block, *(block.children or ())]
        for token, after in zip(tokens, [*tokens[1:], block], strict=True):
            if token.type in _TOKENS and token.markup != "autolink":
                own = token.markup + (token.content or after.content)
                yield _TOKENS[token.type], own if token is not block and own in text else line
    yield from (("emoji", found) for found in _EMOJI.findall(text))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=4096)
def languages(text: str) -> list[str] | None:
    """The codes of the languages that the text may be in, the likeliest first. None if it has too little prose."""
    prose = _NOT_PROSE.sub(" ", re.sub(f"([{_UNSPACED}]+)", r" \1 ", text))
    if _words(prose) < FEWEST_WORDS and not re.search("[\u0e00-\u0eff]", prose):
        return None
    ranked = _identifier().rank(prose)
    return [code for code, chance in ranked if chance >= ranked[0][1] * LIKELY]


@lru_cache(maxsize=512)
def _phrases(phrases: tuple[str, ...]) -> re.Pattern[str]:
    def shape(phrase: str) -> str:
        inner = r"[\s*_]+".join(map(re.escape, phrase.split()))
        inner = re.sub("['’]", "['’]", re.sub(r"(?<=\w)\\\*", lambda _: f"{_LETTER}*", inner))
        before, after = (bool(re.match(_LETTER, end)) for end in (phrase.strip()[:1], phrase.strip()[-1:]))
        return f"(?<!{_LETTER})" * before + inner + f"(?!{_LETTER})" * after

    return re.compile("|".join(map(shape, phrases)), re.IGNORECASE)


def phrase_in(text: str, phrases: tuple[str, ...]) -> str | None:
    """The first of the phrases that stands in the text as whole words, as the text has it."""
    found = _phrases(phrases).search(text)
    return found[0] if found else None
