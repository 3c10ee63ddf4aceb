"""The names, addresses and numbers that a transcript's structured fields give away."""

import re
from functools import lru_cache
from typing import Any

from judges.redaction import dates
from judges.transcript import Transcript
from judges.values import name_words, parse_json

_PEOPLE = (
    "user|customer|client|patient|passenger|employee|member|guest|contact|recipient|owner|holder"
    "|cardholder|student|person|applicant|buyer|tenant|driver|sender|payee|beneficiary|traveler|traveller"
)
_NAME_FIELD = re.compile(
    rf"(?:^| )(?:(?:first|last|full|given|family|middle|legal|maiden|billing|shipping|{_PEOPLE}) ?name|surname"
    r"|name on card)$|姓名|名字|[收寄][件货款]人$|联系人$|持卡人$|户名|(?:客户|顾客)名称?$"
)
_PERSON = re.compile(rf"(?:^| )(?:{_PEOPLE})s?$|^(?:用户|客户|顾客|患者|乘客)$")
_ABOUT_PERSON = re.compile(rf"(?:^| )(?:{_PEOPLE}|profile)s?(?: |$)|用户|客户|顾客|患者|乘客")
_OTHER_FIELD = re.compile(
    r"(?:^| )(?:(?<!ip )(?<!mac )addr(?:ess(?:es)?)? ?(?:line ?)?\d?|street(?: name)?"
    r"|zip(?: ?code)?|post(?:al)? ?code|dob"
    r"|birth ?(?:date|day)|date of birth|e ?mail|cvv|cvc|licen[cs]e (?:number|no)|(?:id|identity) (?:number|no)"
    r"|(?:phone|mobile|cell|tel|telephone|passport|card|ssn|iban|national id|id card|tax id|social security)"
    r"(?: number| no| num)?)$|地址|住址|街道|门牌|邮编|电话|手机号|^手机$|身份证|证件号|护照|邮箱|生日|出生|卡号"
)
_BORN = re.compile(
    rf"(?i:\bborn\b|\bd\.?o\.?b\b|birth|出生|生日)[^\d\n]{{0,12}}?({dates.DATE})|({dates.DATE})日?出?生(?!效)"
)
_IN_ADDRESS = re.compile(r"(?:line ?\d|detail|details|full|formatted|road|building|apartment|unit)$")
_LIKE_A_NAME = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ'’.-]+(?: [A-ZÀ-Þ][\w'’.-]*){1,3}|[\u4e00-\u9fff]{2,4}")
_PAIR = re.compile(
    r"""(?:^|[\n,;|{(，；。"'])\s?(?:- )?([A-Za-z\u4e00-\u9fff][\w ]{1,24}?)["']?\s?[:=：]\s?["']?"""
    r"""([^\n,;|，；。"'{}]{2,100})(?=$|[\n,;|，；。"'}])"""
)


@lru_cache(maxsize=4096)
def _words(field: str) -> str:
    return " ".join(name_words(field))


@lru_cache(maxsize=4096)
def is_personal_field(path: str) -> bool:
    """Whether a dotted path, such as `address.city`, leads through a field that holds personal data."""
    return any(_NAME_FIELD.search(part) or _OTHER_FIELD.search(part) for part in map(_words, path.split(".")))


class Known:
    def __init__(self) -> None:
        self.names: set[str] = set()
        """Single words, since a name is also said in parts."""
        self.values: set[str] = set()
        self.births: set[dates.Day] = set()

    def learn(self, transcript: Transcript) -> None:
        for call in transcript.calls:
            self._walk(call.arguments, "", call.name)
        tools = {call.result_step: call.name for call in transcript.calls}
        for number, step in enumerate(transcript.steps, 1):
            if (data := parse_json(step.text)) is not None:
                self._walk(data, "", tools.get(number, ""))
            elif step.role != "assistant":
                self._pairs(step.text, tools.get(number, ""))
                for said in _BORN.findall(step.text[:20_000]) if step.role == "user" else ():
                    self.births.add(dates.day_of("".join(said)))
        self._walk([transcript.state, list((transcript.files or {}).values())], "", "")

    def _pairs(self, text: str, owner: str) -> None:
        """Fields written as `name: value`. Code and prose have those too, so the value has to fit its field."""
        pairs = [(field, value.strip(" .")) for field, value in _PAIR.findall(text[:20_000])]
        owner = "person" if any(is_personal_field(field) for field, _ in pairs) else owner
        for field, value in pairs:
            if _OTHER_FIELD.search(_words(field)):
                fits = bool(re.search(r"\d", value)) and not re.search(r"\w[(\[=]", value)
            else:
                fits = bool(_LIKE_A_NAME.fullmatch(value)) or (
                    bool(_NAME_FIELD.search(_words(field)))
                    and value.isalpha()
                    and value.istitle()
                    and value != "None"
                )
            if fits:
                self._leaf(value, field, owner)

    def _walk(self, node: Any, field: str, owner: str) -> None:
        if isinstance(node, list):
            for item in node:
                self._walk(item, field, owner)
        elif isinstance(node, dict):
            keys = [str(key) for key in node]
            about_person = any(map(is_personal_field, keys)) and not any("price" in key for key in keys)
            for key, value in zip(keys, node.values(), strict=True):
                if _words(field) == "name" and key in ("first", "last", "given", "family", "middle", "full"):
                    key += " name"
                elif _OTHER_FIELD.search(_words(field)) and (
                    key in ("number", "value") or _IN_ADDRESS.match(key)
                ):
                    key = field
                self._walk(value, key, "person" if about_person else field or owner)
        elif isinstance(node, str) and (inner := parse_json(node)) is not None:
            self._walk(inner, field, owner)
        elif type(node) in (str, int) and 1 < len(text := str(node).strip()) <= 200:
            self._leaf(text, field, owner)

    def _leaf(self, text: str, field: str, owner: str) -> None:
        words = _words(field)
        if (
            _NAME_FIELD.search(words)
            or (words == "name" and _ABOUT_PERSON.search(_words(owner)))
            or (_PERSON.search(words) and _LIKE_A_NAME.fullmatch(text))
        ):
            if "@" not in text and "REDACTED" not in text:
                self.names.update(part for part in re.findall(r"[^\W\d_]+", text) if len(part) > 1)
        elif _OTHER_FIELD.search(words) and (day := re.match(dates.DATE, text)):
            self.births.add(dates.day_of(day[0]))
        elif _OTHER_FIELD.search(words) and len(text) > 3 and not (text.isascii() and text.isalpha()):
            self.values.add(text)
            # An address is also written without its town, and a number without its punctuation.
            self.values.update(part for part in text.split(", ")[:1] if len(part) > 8)
            self.values.update(re.findall(r"^.*[市区县](.{2,}?[路街道巷]\d+号)", text))
            if not re.search(r"[^\W\d]", text) and len(digits := re.sub(r"\D", "", text)) > 8:
                self.values.update((digits, digits[-10:] if len(digits) < 13 and text[0] == "+" else digits))
