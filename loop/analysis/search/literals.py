"""What a note gives to the letter: quoted phrases, commands, paths and numbers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from judges.meaning.figures import figures
from loop.analysis.words import terms

MAX_NUMBERS = 8
LONGEST_COUNT = 1000
"""RE2 counts no further."""
LONGEST_PHRASE = 6
"""Words."""
_QUOTED = re.compile(
    r"""["“„«「`]([^"“”«»「」`\n]{1,80})["”“»」`]|(?<![A-Za-z])['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,80})['’](?![A-Za-z])"""
)
_TOKEN = re.compile(r"[A-Za-z0-9_./*~+-]*[A-Za-z0-9_/*]")
_WORD = re.compile(r"[^\W\u3040-\u9fff]+(?:['’][a-z]+)?")
_UNSPACED = re.compile(r"[\u3040-\u9fff]")
_JOIN = r"\s*(?:,?\s*\b(?:n?or|and|oder|noch|und|ou|et|ni|o|y)\b|[,/、]|或者?|和)\s*"
"""What stands between the items of a list."""
_WORDS_LISTED = re.compile(
    r"\b(?:(?:[a-z]+, )+[a-z]+,? (?:n?or|and) [a-z]+|[a-z]+(?:(?: ?[/、或和] ?| n?or )[a-z]+)+)(?= (?P<next>[a-z]+)|)",
    re.IGNORECASE | re.ASCII,
)
"""Plain words in a list. Of two, the last may as well start a phrase, so the word after it is looked at."""
_SPELLED = {
    word: number
    for words in (
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
        "一两三四五六七八九十",
    )
    for number, word in enumerate(words, 1)
} | {"dozen": 12}


@lru_cache(maxsize=1024)
def numbers_in(*texts: str) -> list[int | float]:
    """The numbers that these texts state, step numbers aside, as limits that a rule might have."""
    text = re.sub(r"(?i)step\s*\d+|第\s*\d+\s*步", " ", "\n".join(texts))
    values = [figure.value for figure in figures(text)]
    values += [
        int(count) - 1 for count in re.findall(r"\b(\d{1,2})(?:\+| or more\b)", text)
    ]  # "5+" is over 4
    values += [_SPELLED[word] for word in re.findall(r"[a-z]+|[一-龥]", text.lower()) if word in _SPELLED]
    return list(dict.fromkeys(int(v) if float(v).is_integer() else v for v in values))[:MAX_NUMBERS]


@lru_cache(maxsize=1024)
def quoted_in(note: str) -> list[str]:
    """Words-strung-on-hyphens stand out as quoted ones do, and so do Latin ones in Chinese or Japanese."""
    found = ["".join(groups) for groups in _QUOTED.findall(note)]
    found += [words.replace("-", " ") for words in re.findall(r"(?<![\w/.-])(?:[A-Za-z']+-){3,}[a-z]+", note)]
    if _UNSPACED.search(note):
        found += re.findall(r"[A-Za-z][A-Za-z' ]+[A-Za-z]", note)
    return list(dict.fromkeys(phrase.strip(" .,。…") or phrase for phrase in found))


@lru_cache(maxsize=4096)
def tokens(text: str) -> set[str]:
    """A flag keeps its case. A program loses its version."""
    return {token if token[0] == "-" else unversioned(token.lower()) for token in _TOKEN.findall(text)}


def unversioned(program: str) -> str:
    return re.sub(r"(?<=[a-z]{2})\d[\d.]*$", "", program)


def escaped(phrase: str) -> str:
    return re.sub(r"([^\w\s'-])", r"\\\1", phrase)


def gives(note: str, literal: str) -> bool:
    """Whether the note has it to the letter. One plain word could be there by chance, unless it is quoted."""
    if re.fullmatch(r"\d+(\.\d+)?", literal):
        return float(literal) in numbers_in(note)
    if literal.casefold() in map(str.casefold, quoted_in(note)):
        return True
    if not any(map(str.isalnum, literal)):
        return literal in note.split()
    is_plain = re.fullmatch(r"[^\W\d_]+", literal) and not any(map(str.isupper, literal[1:]))
    return not is_plain and set() < tokens(literal) <= tokens(note)


def echoed(note: str, text: str) -> Iterator[str]:
    """What the text has of the note: its quoted phrases, and its longest runs of words."""
    lower = text.casefold().replace("’", "'")
    yield from (phrase for phrase in quoted_in(note) if phrase.casefold().replace("’", "'") in lower)
    words, spaced = _WORD.findall(note), f" {' '.join(_WORD.findall(lower))} "
    covered = 0
    for start in range(len(words)):
        ends = range(min(len(words), start + LONGEST_PHRASE), max(start, covered), -1)
        if end := next((e for e in ends if f" {' '.join(words[start:e]).casefold()} " in spaced), 0):
            covered, phrase = end, " ".join(words[start:end])
            yield from [phrase] * bool(terms(phrase))


def listed_with(note: str, literal: str) -> list[str]:
    """The literal, and the like ones that the note lists beside it: "neither `a b` nor `a c`"."""
    parts, quote = literal.split(), "[\"'`“”‘’「」]"
    shapes = [f'{quote}[^"`“”「」,]{{1,80}}?{quote}(?![A-Za-z])', re.escape(literal)]
    if len(parts) == 2:
        shapes += [rf"{re.escape(parts[0])} [A-Za-z-]+", rf"[a-z][a-z\d-]* {re.escape(parts[1])}"]
    elif not literal.isalpha():
        shapes += [r"[A-Za-z_*-]*[./][A-Za-z_./*-]*[A-Za-z/]|[A-Za-z_-]+/"]
    item = "|".join(shapes)
    for found in re.finditer(f"(?:{item})(?:{_JOIN}(?:{item}))+", note, re.IGNORECASE):
        items = [text.strip("\"'`“”‘’「」.") for text in re.findall(item, found[0], re.IGNORECASE)]
        if literal.casefold() in map(str.casefold, items):
            return sorted(set(filter(None, items)))
    for found in _WORDS_LISTED.finditer(note):
        items = re.findall(r"\b(?!(?:n?or|and)\b)[a-z]+", found[0].lower(), re.ASCII)
        if literal.lower() in items and (len(items) > 2 or not terms(found["next"] or "")):
            return sorted(set(items))
    return [literal]


def limits_in(note: str) -> list[int]:
    """Those that a pattern can count to."""
    return [number for number in numbers_in(note) if isinstance(number, int) and 0 < number <= LONGEST_COUNT]
