"""Consistent stand-ins for personal data, of the same shape, so that verdicts and replay do not change."""

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from typing import Any

from judges.redaction import dates, prose
from judges.redaction.crowd import Crowd
from judges.redaction.harmless import TERM, Wording
from judges.redaction.particulars import Particulars
from judges.redaction.shapes import Shapes
from judges.redaction.vocabulary import EVERYDAY, is_abbreviation, is_no_name, is_word, rank
from judges.redaction.words import CASED, CASELESS, COMMON, PARTICLES
from judges.transcript import Transcript
from judges.values import leaves

_ESCAPED = re.compile(r"(?<!\\)\\+u(?!00[0-7]|[dD][89a-fA-F]|202[89])([0-9a-fA-F]{4})")
_ANY = re.compile(
    r"(?:(?<![A-Za-z0-9._%+\\-])|(?<=\\[nrt]))"
    r"(?P<email>[A-Za-z0-9._+-]{1,64}(?:@|%40)[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,5}\.[A-Za-z]{2,24})"
    r"|(?:/home/|/Users/|[A-Z]:\\{1,4}Users\\{1,4})(?P<account>[\w.-]{1,40})"
    rf"|(?P<kept>\\[nrt]|{dates.DATE}|(?<!\w)(?=(?:[\d-]{{0,30}}[a-f]){{2}})[\da-f]{{7,}}(?:-[\da-f]{{4,12}})*(?!\w))"
    r"|(?<!\d)(?<!\d[.,])(?P<number>\+\d{1,3}[ .-]?\(?\d{1,4}\)?(?:[ .-]?\d){6,10}(?!\d)"
    r"|(?:\(\d{2,4}\) ?)?\d{1,8}(?:[ -]\d{2,8}){1,6}(?![\d:])"
    r"|\d{2,3}(?:\.\d{2,4}){2,4}(?:-\d\d?)?(?!\d)|\d{6,})(?!\.\d|,\d\d?\b)"
    rf"|(?P<word>[{CASED}]{{2,}})"
)
_NO_ONES = re.compile(
    r"[1-9]\d{0,3}0{3,}|1[5-9]\d{8}(?:\d{3}){0,3}|20[1-9]\d(?:0[1-9]|1[0-2])[0-3]\d(?:\d{6})?"
    r"|\d{1,3}(?:\.\d{3})+|\d{1,3}(?:\.\d{1,3}){3}|[1-9]\d? \d{3} \d{3}|\d{1,5}[ -]\d{1,3}|\d{1,2}[ -]\d{4,5}"
    r"|(?:(?:19|20)\d\d[ -]?){2,}|.{1,7}(?<!\d{6})"
)
"""Round numbers, times, dates, years, amounts in groups of three, private network addresses and ranges."""
_START = re.compile(r"(?:(?<![A-Za-z\d])|(?<=\\[nt])|(?=[^\x00-\x7f])|(?<!\d)(?=\d))(?=(\S.))", re.DOTALL)
_END = re.compile(r"(?![A-Za-z\d])|(?<=[^\x00-\x7f])|(?<=\d)(?!\d)")
_VALUE = re.compile(r"(?P<value>.+)", re.DOTALL)


class StandIns:
    """Replaces what is someone's own, and what looks so unless it is known to be harmless.

    What the `rule` names is harmless. So is what the `crowd` shares. Give it all the runs and texts of a prompt
    before any is replaced, so that a value goes everywhere or nowhere.
    """

    def __init__(self, *sources: Transcript | str, rule: Wording = (), crowd: Crowd | None = None) -> None:
        self._found, self._crowd = Particulars(rule=rule), crowd
        self._shapes = Shapes()
        self._shown: dict[str, str] = {}
        self._births: dict[dates.Day, int] = {}
        self._doubted: set[str] = set()
        """The words of suspects, which are replaced wherever they stand."""
        self._literal: set[str] = set()
        self._indexed: set[str] = set()
        self._values: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        """In lower case, by their first two characters and their length."""
        self._counted, self._shared = 0, ""
        for source in sources:
            self.learn(source)

    def beside(self, shared: Any) -> "StandIns":
        """These stand-ins, but what this data holds is left. It is shared already, as a stand-in or by choice."""
        other = copy(self)
        other._shared = "\n".join(str(value) for _, value in leaves(shared))
        return other

    def learn(self, source: Transcript | str) -> None:
        if not isinstance(source, str):
            self._found.learn(source)
        elif source.lstrip()[:1] in ("{", "["):
            self._found.walk(source)
        else:
            self._found.read(source)

    def text(self, text: str) -> str:
        self.learn(text)
        return self.known(text)

    def known(self, text: str) -> str:
        """Replaces what the runs gave away and what has a telling shape. Other names stay, as their writer meant."""
        if "\\u" in text:  # JSON's escapes would hide Chinese names
            text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
        self._settle()
        values, parts, done = self._values_in(text), [], 0
        value, other = next(values, None), _ANY.search(text)
        while found := [match for match in (value, other) if match]:
            first = min(found, key=lambda match: (match.start(), -match.end()))
            if value and first.lastgroup == "number" and value.start() < first.end() < value.end():
                first = value
            parts += [text[done : first.start()], self._replace(first)]
            done = first.end()
            while value and value.start() < done:
                value = next(values, None)
            other = _ANY.search(text, done) if other and other.start() < done else other
        return "".join([*parts, text[done:]])

    def data(self, data: Any) -> Any:
        self._found.walk(data)
        return self._data(data)

    def _data(self, node: Any) -> Any:
        if isinstance(node, dict):
            return {self._data(key): self._data(value) for key, value in node.items()}
        if isinstance(node, list):
            return [self._data(item) for item in node]
        if type(node) is int and node > 999:
            return int(self.known(str(node)))
        return self.known(node) if isinstance(node, str) else node

    def transcript(self, transcript: Transcript) -> Transcript:
        """One that was given to `StandIns` or to `learn`."""
        steps = [
            step.changed(
                text=self.known(step.text),
                reasoning=self.known(step.reasoning),
                calls=[call.changed(arguments=self._data(call.arguments)) for call in step.calls],
                documents=step.documents and [self._data(document.plain()) for document in step.documents],
            )
            for step in transcript.steps
        ]
        tools = transcript.tools and [
            {**self._data(tool), "name": tool.get("name")} for tool in transcript.tools
        ]
        return transcript.changed(
            steps=steps, tools=tools, files=self._data(transcript.files), state=self._data(transcript.state)
        )

    def restore(self, text: str) -> str:
        """Text that quotes stand-ins, with the real values back."""
        shown = "|".join(map(re.escape, sorted(self._shown, key=len, reverse=True)))
        whole = rf"(?<![{CASED}])(?:{shown})(?![{CASED}])|(?=[{CASELESS}\d])(?:{shown})"
        return re.sub(whole, lambda match: self._shown[match[0]], text) if shown else text

    def _settle(self) -> None:
        """Takes in what was learned since the last text."""
        found = self._found
        for suspect in found.suspects:
            self._weigh(*suspect)
        found.suspects.clear()
        if self._counted < (count := len(found.values) + len(found.names) + len(self._literal)):
            literal = found.values | self._literal | {n for n in found.names if not prose.WORD.fullmatch(n)}
            for value in literal - self._indexed:
                self._values[value[:2].lower()][len(value)].add(value.lower())
            self._counted, self._indexed = count, literal

    def _values_in(self, text: str) -> Iterator[re.Match[str]]:
        """They are looked up, since one pattern of them all takes longer with each."""
        for start in _START.finditer(text) if self._values else ():
            if alike := self._values.get(start[1].lower()):
                at = start.start()
                ends = [at + size for size in alike if text[at : at + size].lower() in alike[size]]
                if (end := max((end for end in ends if _END.match(text, end)), default=0)) and (
                    value := _VALUE.match(text, at, end)
                ):
                    yield value

    def _weigh(self, phrase: str, whole: bool) -> None:
        terms = [term for term in TERM.findall(phrase) if len(term) > 1 and term not in PARTICLES]
        published = self._found.published
        terms = [term for term in terms if whole or not is_abbreviation(term)]
        unknown = [term for term in terms if term not in self._found.harmless and term not in published]
        if not whole:
            unknown = [term for term in unknown if not (is_word if term.islower() else is_no_name)(term)]
        elif re.search(
            r"\d{4}|\d [^\W\d]{4}", phrase
        ):  # an id is harmless if its number is, a count if its thing is
            unknown = [term for term in unknown if len(term) > 3]
        if not (unknown or (whole and not terms)) or (self._crowd and self._crowd.shares(phrase)):
            return
        if whole:
            self._literal.update([phrase], re.findall(rf"(?<!\S)[{CASELESS}]{{2,}}(?!\S)", phrase))
        else:
            # A harmless word beside an unknown one is part of the name: the Price of Imogen Price.
            named = [term for term in terms if len(terms) == 2 or term not in published]
            self._doubted.update({term.lower() for term in named} - COMMON)

    def _replace(self, match: re.Match[str]) -> str:
        kind, found, shapes = match.lastgroup, match[0], self._shapes
        if kind == "word":
            fake = self._word(match)
        elif kind == "kept":
            is_birth = re.fullmatch(dates.DATE, found) and (day := dates.day_of(found)) in self._found.births
            fake = (
                dates.stand_in(found, self._births.setdefault(day, len(self._births))) if is_birth else found
            )
        elif kind == "account":
            fake = found.removesuffix(match[kind]) + shapes.like(match[kind])
        elif kind == "email":
            person, at, domain = re.split("(@|%40)", found, maxsplit=1)
            fake = shapes.like(person) + at + shapes.domain(domain.lower())
        elif kind == "number":
            parts = re.findall(r"\d+", found)
            is_harmless = _NO_ONES.fullmatch(found) or all(n in self._found.harmless for n in parts)
            is_known = any(n in self._found.values or n in self._literal for n in (found, *parts))
            fake = found if is_harmless and not is_known else shapes.like(found)
        else:
            fake = shapes.like(found)
        if fake == found or (
            self._shared and re.search(rf"(?<![A-Za-z\d]){re.escape(found)}(?![A-Za-z\d])", self._shared)
        ):
            return found
        self._shown[fake] = found
        return fake

    def _word(self, match: re.Match[str]) -> str:
        word, names = match[0], self._found.names
        key = word.lower()
        if key in names or key in self._doubted:
            # "will" and "price" are words more often than they are Will and Price
            is_usual = word.islower() and (
                key in self._found.harmless or rank(key) < min(EVERYDAY, rank(key.title()))
            )
            is_own = not is_usual or self._beside_a_name(match)
        else:  # a login may be two names in one
            is_own = bool(names) and any(
                key[:n] in names and key[n:] in names for n in range(2, len(key[:30]))
            )
        return self._shapes.word(word) if is_own else word

    def _beside_a_name(self, match: re.Match[str]) -> bool:
        text, (start, end) = match.string, match.span()
        beside = re.findall(rf"([{CASED}]+)[ _.-]$", text[max(0, start - 30) : start])
        beside += re.findall(rf"^[ _.-]([{CASED}]+)", text[end : end + 30])
        return any(word.lower() in self._found.names or word.lower() in self._doubted for word in beside)
