"""Consistent stand-ins for personal data, of the same shape, so that verdicts and replay do not change."""

import random
import re
from typing import Any

from judges.redaction import dates
from judges.redaction.personal_fields import Known
from judges.transcript import Transcript
from judges.values import map_strings

_AFTER_ESCAPE = r"(?<=\\[nrt])"
_PATTERNS = (
    rf"(?:(?<![A-Za-z0-9._%+\\-])|{_AFTER_ESCAPE})"
    r"(?P<email>[A-Za-z0-9._+-]{1,64}(?:@|%40)[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,5}\.[A-Za-z]{2,24})"
    r"|(?:/home/|/Users/|[A-Z]:\\{1,4}Users\\{1,4})(?P<account>[\w.-]{1,40})"
    rf"|(?=[\d+(A-Z])(?:(?<![A-Za-z0-9_#-])(?<!\d\.)|{_AFTER_ESCAPE})"
    r"(?:(?P<national>\d{6} ?(?:19|20)\d\d[01]\d[0-3]\d ?\d{3}[\dXx]|\d{3}-\d\d-\d{4}|\d{3} \d\d \d{4}"
    r"|[A-Z]{2}\d\d(?: [A-Z0-9]{4}){3,7}(?: \d{1,3})?|[A-Z]{2}\d\d(?:[A-Z]{4})?\d{10,26})"
    r"|(?P<card>[2-6]\d{3}(?:[ -]\d{4}){3}(?:[ -]\d{3})?|[2-6]\d{3}(?:[ -]?\d){9,15})"
    r"|(?P<phone>\+\d{1,3}[ .-]?\(?\d{1,4}\)?(?:[ .-]?\d){6,10}|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"
    r"|(?:86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}|0\d{2,3}[ -]\d{3,4}[ -]?\d{4}|07\d{3} \d{6}))(?![A-Za-z0-9_])"
)
_ESCAPED = re.compile(r"(?<!\\)\\+u(?!00[0-7]|[dD][89a-fA-F]|202[89])([0-9a-fA-F]{4})")
_GROUPED = re.compile(r"\d{4}(?:[ -]\d{4}){3}(?:[ -]\d{3})?")
_HANZI = "安白柏楚冬方枫谷禾嘉江景岚乐林洛宁平青秋泉山舒松田溪夏星雪言叶宜易雨云泽舟竹"


class StandIns:
    """Replaces what patterns find, and the names and addresses learned from structured fields.

    A stand-in depends on the order in which values were met, never on the value: a hash of a phone
    number could be reversed by trying them all.
    """

    def __init__(self, *transcripts: Transcript) -> None:
        self._fakes: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        self._taken: set[str] = set()
        self._domains: dict[str, str] = {}
        self._births: dict[dates.Day, int] = {}
        self._learned = Known()
        self._names, self._values = self._learned.names, self._learned.values
        self._known: re.Pattern[str] | None = None
        for transcript in transcripts:
            self.learn(transcript)

    def learn(self, transcript: Transcript) -> None:
        self._learned.learn(transcript)
        self._known = None

    def text(self, text: str) -> str:
        if "\\u" in text:  # JSON's escapes would hide Chinese names
            text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
        if self._known is None:
            values, names = (
                "|".join(map(re.escape, sorted(known, key=lambda k: (-len(k), k)))) or "(?!)"
                for known in (self._values, self._names)
            )
            start = r"(?:(?<![A-Za-z])|(?<=\\[nt])|(?=[^\x00-\x7f]))"
            days = f"|(?P<date>{dates.DATE})" if self._learned.births else ""
            self._known = re.compile(
                rf"{_PATTERNS}{days}|{start}(?i:(?<!\d)(?P<value>{values})(?!\d)"
                rf"|(?P<name>(?:{names})(?:[ _.-]?(?:{names})){{0,4}}))(?:(?![A-Za-z])|(?<=[^\x00-\x7f]))"
            )
        return self._known.sub(self._replace, text)

    def data(self, data: Any) -> Any:
        return self._numbers(map_strings(data, self.text))

    def _numbers(self, node: Any) -> Any:
        if isinstance(node, dict):
            return {key: self._numbers(value) for key, value in node.items()}
        if isinstance(node, list):
            return [self._numbers(item) for item in node]
        if type(node) is int and (str(node) in self._values or 10**10 < node < 10**19):
            return int(self.text(str(node)))
        return node

    def transcript(self, transcript: Transcript) -> Transcript:
        steps = [
            step.changed(
                text=self.text(step.text),
                reasoning=self.text(step.reasoning),
                calls=[call.changed(arguments=self.data(call.arguments)) for call in step.calls],
            )
            for step in transcript.steps
        ]
        tools = transcript.tools and [
            {**tool, "description": self.text(about)}
            if isinstance(about := tool.get("description"), str)
            else tool
            for tool in transcript.tools
        ]
        return transcript.changed(
            steps=steps, tools=tools, files=self.data(transcript.files), state=self.data(transcript.state)
        )

    def restore(self, text: str) -> str:
        """Text that quotes stand-ins, with the real values back."""
        shown = "|".join(map(re.escape, sorted(self._shown, key=len, reverse=True)))
        return re.sub(shown, lambda match: self._shown[match[0]], text) if shown else text

    def _replace(self, match: re.Match[str]) -> str:
        kind, found = match.lastgroup, match[0]
        if kind == "card" and not (_luhn(found) or found in self._values or _GROUPED.fullmatch(found)):
            return found
        if (
            kind == "name"
            and found.isascii()
            and found.isalpha()
            and found.islower()
            and found not in self._names
        ):
            return found  # "will" and "price" are words more often than they are Will and Price
        if kind == "account":
            fake = found.removesuffix(match[kind]) + self._same_shape(match[kind])
        elif kind == "email" or "@" in found:
            person, at, domain = re.split("(@|%40)", found, maxsplit=1)
            fake = self._same_shape(person) + at + self._domain(domain.lower())
        elif kind == "date":
            if (day := dates.day_of(found)) not in self._learned.births:
                return found
            fake = dates.stand_in(found, self._births.setdefault(day, len(self._births)))
        else:
            fake = self._same_shape(found)
        self._shown[fake] = found
        return fake

    def _domain(self, domain: str) -> str:
        """Two domains stay two, and all are reserved for examples."""
        count = len(self._domains)
        return self._domains.setdefault(domain, f"mail{count + 1}.example.com" if count else "example.com")

    def _same_shape(self, text: str) -> str:
        if not re.search(r"[^\W\d]", text.rstrip("Xx")) and (digits := re.sub(r"\D", "", text)):
            fake = iter(self._number(digits))  # one number, however it is grouped
            return re.sub(r"\d", lambda _: next(fake), text)
        return re.sub(r"[^\W\d_]+|\d+", lambda match: self._fake(match[0]), text)

    def _number(self, digits: str) -> str:
        """It keeps what makes it a phone, id or card number, so a rule against leaking one still sees it."""
        if 10 <= len(digits) <= 13:  # the same with and without its country code
            return digits[:-9] + self._fake(digits[-9:])
        fake = self._fake(digits)
        if re.fullmatch(r"\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4,5}", digits):
            return f"{fake[:6]}19{fake[8:10]}0{fake[11]}1{fake[13:]}"
        if len(digits) > 13:
            stem = digits[0] + fake[1:-1]
            return next(stem + last for last in "0123456789" if _luhn(stem + last) == _luhn(digits))
        return fake

    def _fake(self, word: str) -> str:
        key = word.lower()
        if key not in self._fakes:
            chance = random.Random(len(self._fakes))
            for _ in range(20):
                fake = "".join(chance.choice(_alphabet(c, i)) for i, c in enumerate(word))
                if fake != key and fake not in self._taken:
                    break
            self._fakes[key] = fake
            self._taken.add(fake)
        return "".join(f.upper() if c.isupper() else f for c, f in zip(word, self._fakes[key], strict=False))


def _alphabet(character: str, position: int) -> str:
    if character.isdecimal():
        return "123456789"
    return _HANZI if character > "\u2e7f" else "aeiou" if position % 2 else "bdklmnrstvz"


def _luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(re.sub(r"\D", "", number))]
    return (
        sum(digit if i % 2 == 0 else sum(divmod(digit * 2, 10)) for i, digit in enumerate(digits)) % 10 == 0
    )
