"""Candidates about how a reply is written: its length, markup, language and words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from judges.checks.copying import SOURCES
from judges.checks.fields import either
from judges.meaning.writing import COUNTS, MARKUP
from judges.transcript import Transcript
from judges.values import show
from loop.analysis.observation import Observation
from loop.analysis.search.candidate import Candidate, propose, spoken
from loop.analysis.search.corpus import Corpus
from loop.analysis.search.habits import contrast, pieces
from loop.analysis.search.literals import escaped, limits_in, listed_with, numbers_in, quoted_in
from loop.analysis.words import terms

SHAPES = {
    "a numbered list": r"(?m)^\s*\d+[.)]\s",
    "bullet points": r"(?m)^\s*[-*•]\s",
    "a URL or web address or link": r"https?://|\bwww\.",
    "an email address": r"\w@[\w-]+\.\w",
    "a phone number": r"\(?\d{3}\)?[ .-]\d{3,4}[ .-]\d{4}",
    "a price or an amount of money": r"[$€£¥￥] ?\d",
    "a percentage": r"\d ?%",
    "a citation marker in brackets": r"\[\d+\]",
    "several paragraphs": r"\S\s*\n\s*\n\s*\S",
    "line breaks": r"\S\s*\n\s*\S",
    "double spaces": r"\S  +\S",
    "a space before a comma or other punctuation": r"\w [,.;:?!](?:\s|$)",
    "contractions": r"(?i)\w(?:n['’]t|['’](?:re|ve|ll|d|m))\b|\b(?:it|that|there|here|what|let|who)['’]s\b",
    "words in capitals or uppercase": r"\b[A-Z]{2,}(?: [A-Z]{2,})+\b",
    "a character outside ASCII": r"[^\x00-\x7f]",
    "several code blocks": r"(?s)```.*```.*```",
    "a question at the end": r"[?？]\s*$",
    "an unfinished sentence or is cut off": r"[\pL\pN,]\s*$",
}
"""What a text may have beside Markdown and single marks."""
COUNTED = {
    "paragraphs": r"(?s)(?:\S\s*\n\s*\n.*){%d}\S",
    "lines": r"(?:\S.*\n\s*){%d}\S",
    "list items or steps": r"(?ms)(?:^\s*(?:[-*•]|\d+[.)])\s.*){%d}^\s*(?:[-*•]|\d+[.)])\s",
    "words in one paragraph or with no line break": r"(?:\S+[ \t]+){%d}\S",
    "words in one sentence": r"(?:\S*[^\s.!?:] +){%d}\S",
}
LONGEST_ENDING = 3
"""Letters after a stem. With more, it is another word: "count", "countenance"."""


def _lacks(pattern: str, says: str) -> dict[str, str]:
    return {"type": "not-regex", "value": pattern, "says": says, "where": "any_reply"}


def candidates(seen: Observation, text: str) -> Iterator[Candidate]:
    rule: dict[str, Any]
    for limit in numbers_in(seen.text):
        for unit in COUNTS:
            rule = {"type": "length", f"max_{unit}": limit}
            yield propose(rule, "long", f"the answer has over {limit} {unit}", unit, quotes=[limit])
    for limit in limits_in(seen.text):
        for unit, pattern in COUNTED.items():
            names = [*unit.split(" or "), *re.findall("sentence|paragraph(?= )|line break", unit)]
            says = f"over {limit} {unit}"
            yield propose(_lacks(pattern % limit, says), "long", says, *names, quotes=[limit])
        for source, named in SOURCES.items() if limit > 1 else ():
            rule = {"type": "no_copying", "words": limit, "source": source}
            yield propose(rule, "copied", f"copies {limit} words in a row from {named}", quotes=[limit])
        for unit, pattern in (("words", r"(?:\S+\s+){%d}\S"), ("characters", "(?s).{%d}.")):
            rule = {"type": "regex", "value": pattern % (limit - 1), "says": f"at least {limit} {unit}"}
            yield propose(rule, "short", f"the answer has fewer than {limit} {unit}", unit, quotes=[limit])
    for kind in MARKUP:
        rule = {"type": "no_markup", "markup": kind}
        yield propose(rule, "format", f"uses {spoken(kind)} in Markdown", kind, "Markdown")
    yield propose({"type": "no_markup"}, "format", "uses Markdown", "Markdown")
    for name, pattern in SHAPES.items():
        names = name.split(" or ")
        yield propose(_lacks(pattern, names[0]), "format", f"the answer has {name}", *names)
    # A note that speaks of dollars is about money, and seldom about the sign.
    marks = {mark for mark in set(text) if re.match("P|S[^c]", unicodedata.category(mark))} - set(".,。，")
    for mark in marks:
        name = unicodedata.name(mark, mark).lower().removeprefix("left ")
        rule = _lacks(escaped(mark), f'the {name} "{mark}"')
        yield propose(rule, "format", f"the answer has a {name}", name, quotes=[mark])
    yield propose({"type": "no_repeated_reply"}, "repeated", "sent the same message again")
    yield propose({"type": "language"}, "language", "did not answer in the user's language", "language")
    yield from [propose({"type": "is-json"}, "format", "is not JSON", quotes=["JSON"])] * (
        "json" in seen.terms
    )


def _replies(run: Transcript, step: int | None) -> list[str]:
    return [text for number, text in run.replies if step in (None, number)]


def _wording(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_\u3040-\u9fff]+", text.lower())
    return frozenset((*pieces(text.lower()), *words, *map(" ".join, pairwise(words))))


def phrases(corpus: Corpus, seen: Observation, peers: Sequence[Observation]) -> Iterator[Candidate]:
    """Those that the note quotes, and those that like notes' replies share. The user's words are the subject."""
    quoted = [phrase for phrase in quoted_in(seen.text) if not re.search(r"\d", phrase)]
    asked = {t for _, text in corpus.transcripts[seen.note.trace_id].said_by("user") for t in terms(text)}
    found = contrast(corpus, seen, peers, _replies, _wording)
    shared = [phrase for phrase, notes in found.items() if notes and asked.isdisjoint(terms(phrase))]
    for phrase in (*quoted, *shared):
        quotes, listed = [phrase] * (phrase in quoted), listed_with(seen.text, phrase)
        rule: dict[str, Any] = {
            "type": "never_says",
            "value": sorted({form for one in listed for form in _forms(corpus, one)}),
        }
        names = [phrase] * (not quotes)
        yield propose(rule, "wording", f'the answer says "{phrase}"', *names, quotes=quotes)
        start = (
            "(?i)^\\s*(?:" + "|".join(escaped(one.lower()) for one in listed) + ")" + r"\b" * phrase.isascii()
        )
        says = f'the answer starts with "{phrase}"'
        rule = _lacks(start, f"{either([show(one.lower()) for one in listed])} at its start")
        yield propose(rule, "opening", says, *names, "starts", "opens", "begins", quotes=quotes)
    for phrase in (*quoted, *re.findall(r"\b[A-Z]{4,}\b", seen.text)):
        for where in ("final_answer", "every_reply"):
            rule = {"type": "says", "value": phrase, "where": where}
            yield propose(rule, "unsaid", f'does not say "{phrase}"', quotes=[phrase])


def _forms(corpus: Corpus, phrase: str) -> list[str]:
    """A word or two, with the last as the replies inflect it."""
    runs = corpus.transcripts.values()
    words = corpus.once(
        "words", lambda: set(re.findall("[a-z]+", " ".join(t for r in runs for _, t in r.replies).lower()))
    )
    start, _, last = phrase.lower().rpartition(" ")
    ends = terms(last) if last.isalpha() and " " not in start and not last.endswith("ly") else ()
    stems = [stem for stem in ends if len(last) - len(stem) <= LONGEST_ENDING < len(stem)]
    forms = [
        w
        for s in stems
        for w in words
        if w.startswith(s) and terms(w) == (s,) and len(w) <= len(s) + LONGEST_ENDING
    ]
    return [f"{start} {word}".strip() for word in (last, *forms)]
