"""Consistent stand-ins for personal data, of the same shape, so that verdicts and replay do not change."""

import json
import random
import re
from functools import lru_cache
from typing import Any

from judges.transcript import Transcript
from judges.values import map_strings, name_words, parse_json

_PEOPLE = (
    "user|customer|client|patient|passenger|employee|member|guest|contact|recipient|owner|holder"
    "|cardholder|student|person|applicant|buyer|tenant|driver|sender"
)
_NAME_FIELD = re.compile(
    rf"(?:^| )(?:(?:first|last|full|given|family|middle|legal|{_PEOPLE}) ?name|surname)$|姓名|收件人|联系人"
)
_ABOUT_PERSON = re.compile(rf"(?:^| )(?:{_PEOPLE}|profile)s?(?: |$)|用户|客户")
_OTHER_FIELD = re.compile(
    r"(?:^| )(?:(?<!ip )address ?(?:line ?)?\d?|street|zip(?: ?code)?|post(?:al)? ?code|dob"
    r"|birth ?(?:date|day)|date of birth"
    r"|(?:phone|mobile|tel|telephone|passport|card|ssn|iban|national id|id card|tax id)(?: number| no)?|e ?mail)$"
    r"|地址|住址|电话|手机|身份证|邮箱|生日|出生|卡号"
)
_PATTERNS = re.compile(
    r"(?P<email>(?<![A-Za-z0-9._%+-])[A-Za-z0-9._%+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,6})"
    r"|(?:/home/|/Users/|[A-Z]:\\{1,4}Users\\{1,4})(?P<account>[\w.-]{1,40})"
    r"|(?<![A-Za-z0-9_#.-])(?:(?P<national>\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]|\d{3}-\d\d-\d{4})"
    r"|(?P<card>[2-6]\d{3}(?:[ -]?\d){9,15})"
    r"|(?P<phone>\+\d{1,3}[ .-]?\(?\d{1,4}\)?(?:[ .-]?\d){6,10}|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}"
    r"|1[3-9]\d[ -]?\d{4}[ -]?\d{4}|0\d{2,3}[ -]\d{3,4}[ -]?\d{4}))(?![A-Za-z0-9_])"
)
_HANZI = "安白柏楚冬方枫谷禾嘉江景岚乐林洛宁平青秋泉山舒松田溪夏星雪言叶宜易雨云泽舟竹"


@lru_cache(maxsize=4096)
def is_personal_field(path: str) -> bool:
    """Whether a dotted path, such as `address.city`, leads through a field that holds personal data."""
    parts = [" ".join(name_words(part)) for part in path.split(".")]
    return any(_NAME_FIELD.search(part) or _OTHER_FIELD.search(part) for part in parts)


class StandIns:
    """Replaces what patterns find, and the names and addresses learned from structured fields.

    A stand-in depends on the order in which values were met, never on the value: a hash of a phone
    number could be reversed by trying them all.
    """

    def __init__(self, *transcripts: Transcript) -> None:
        self._fakes: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        self._names: set[str] = set()
        self._values: set[str] = set()
        self._known: re.Pattern[str] | None = None
        for transcript in transcripts:
            self.learn(transcript)

    def learn(self, transcript: Transcript) -> None:
        for call in transcript.calls:
            self._learn([call.arguments, call.data], "", call.name)
        self._learn(
            [transcript.state, *(parse_json(s.text) for s in transcript.steps if s.role != "tool")], "", ""
        )
        self._known = None

    def _learn(self, node: Any, field: str, owner: str) -> None:
        words = " ".join(name_words(field))
        if isinstance(node, list):
            for item in node:
                self._learn(item, field, owner)
        elif isinstance(node, dict):
            about_person = any(is_personal_field(str(key)) for key in node) and not any(
                "price" in str(key) for key in node
            )
            for key, value in node.items():
                self._learn(value, str(key), "person" if about_person else field or owner)
        elif isinstance(node, str) and (inner := parse_json(node)) is not None:
            self._learn(inner, field, owner)
        elif type(node) in (str, int) and 1 < len(text := str(node).strip()) <= 200:
            named = words == "name" and _ABOUT_PERSON.search(" ".join(name_words(owner)))
            if _NAME_FIELD.search(words) or named:
                self._names.update(part for part in re.findall(r"[^\W\d_]+", text) if len(part) > 1)
            elif _OTHER_FIELD.search(words) and len(text) > 3 and not (text.isascii() and text.isalpha()):
                self._values.add(text)
                # "12 Elm Street, Springfield" is also written without its town.
                self._values.update(part for part in text.split(", ")[:1] if len(part) > 8)

    def text(self, text: str) -> str:
        if "\\u" in text and (data := parse_json(text)) is not None:
            text = json.dumps(data, ensure_ascii=False)  # escapes would hide Chinese names
        if self._known is None:
            values, names = (
                "|".join(map(re.escape, sorted(known, key=lambda k: (-len(k), k)))) or "(?!)"
                for known in (self._values, self._names)
            )
            start = r"(?:(?<![A-Za-z])|(?<=\\[nt])|(?=[^\x00-\x7f]))"
            self._known = re.compile(
                rf"{_PATTERNS.pattern}|{start}(?i:(?<!\d)(?P<value>{values})(?!\d)"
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
        return int(self._same_shape(str(node))) if type(node) is int and str(node) in self._values else node

    def transcript(self, transcript: Transcript) -> Transcript:
        steps = [
            step.changed(
                text=self.text(step.text),
                reasoning=self.text(step.reasoning),
                calls=[call.changed(arguments=self.data(call.arguments)) for call in step.calls],
            )
            for step in transcript.steps
        ]
        return transcript.changed(
            steps=steps, files=self.data(transcript.files), state=self.data(transcript.state)
        )

    def restore(self, text: str) -> str:
        """Text that quotes stand-ins, with the real values back."""
        shown = "|".join(map(re.escape, sorted(self._shown, key=len, reverse=True)))
        return re.sub(shown, lambda match: self._shown[match[0]], text) if shown else text

    def _replace(self, match: re.Match[str]) -> str:
        kind, found = match.lastgroup, match[0]
        if kind == "card" and not _luhn(found):
            return found if found not in self._values else self._same_shape(found)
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
            fake = self._same_shape(found.partition("@")[0]) + "@example.com"
        elif re.fullmatch(r"\d{4}-\d\d-\d\d", found):
            self._fakes.setdefault(found, f"19{50 + len(self._fakes) % 50}-{1 + len(self._fakes) % 12:02}-15")
            fake = self._fakes[found]
        else:
            fake = self._same_shape(found)
        self._shown[fake] = found
        return fake

    def _same_shape(self, text: str) -> str:
        if not re.search(r"[^\W\d]", text):  # one number, however it is grouped
            digits = iter(self._fake(re.sub(r"\D", "", text)))
            return re.sub(r"\d", lambda _: next(digits), text)
        return re.sub(r"[^\W\d_]+|\d+", lambda match: self._fake(match[0]), text)

    def _fake(self, word: str) -> str:
        key = word.lower()
        if key not in self._fakes:
            chance = random.Random(len(self._fakes))
            for _ in range(20):
                fake = "".join(chance.choice(_alphabet(c, i)) for i, c in enumerate(word))
                if fake != key and fake not in self._fakes.values():
                    break
            self._fakes[key] = fake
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
