"""What in a run is particular to one person: for sure, or for all that is known of it."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any

from judges.redaction import dates, prose
from judges.redaction.asked import LEAD_IN, LONGEST_ANSWER, LONGEST_PHRASE, asks_for_secret, is_phrase
from judges.redaction.harmless import REMEMBERED, Harmless, Wording, harmless_in
from judges.redaction.personal_fields import is_personal_field, kind_of, owner_of, words_of
from judges.redaction.published import Published
from judges.redaction.vocabulary import UNSEEN, is_word, rank
from judges.redaction.words import CASED, CASELESS, COMMON, PARTICLES, from_word_starts
from judges.transcript import Transcript
from judges.values import leaves, parse_json

LONGEST_MESSAGE = 600
"""A tool's text beyond this is a page or a file, where odd words and numbers are the rule."""
LONGEST_VALUE = 4
"""In words. More of them are a sentence."""
BORN_BEFORE = 2010
"""An earlier date is taken for a birth date."""

_WORDING = re.compile(r"desc|message|title|note|reason|query|text|summary|error|content|result|tags?$|^$")
_CODE = re.compile(r"\b(?:command|cmd|path|file|filename|sql|script|url|pattern|diff|patch|str|stdout)$")
_CASELESS = re.compile(
    rf"(?=.*[{CASELESS}]{{2}})[{CASELESS}\d-]{{1,24}}(?:[ 　・,،]+[{CASELESS}\d-]+){{0,5}}"
)
_PLAIN_VALUE = re.compile(r"[a-z]{2,}(?:[ .-][a-z]+){1,6}|[a-z]{5,}(?<!ed)|(?=.*\d)(?=.*[A-Z#*])[!-~]{3,9}")
_BARE = re.compile(r"\S{3,}(?: \S{3,}){2,}|\S{6,}(?<!ed) \S{6,}(?<!ed)")
"""Words with none of the short ones that would make them a sentence."""
_SAYS_A_STATE = re.compile("^[已未待无没不请]|[中済了]$|(?:です|ます|した|せん|済み)$|(?:완료|중|됨|니다)$")
_OF_THE_USER = re.compile(
    r"(?i:user|customer|client|caller|patient|member|\bname|(?:speak|talk|chatt)ing (?:to|with)|\bhelping|\bassisting"
    r"|behalf of|holder|logged in as)(?: is| named| profile| details| info| record)?"
    rf"\W{{1,4}}({prose.NAME})(?:[^.\n]|\.\S){{0,200}}"
)
_GENERAL_QUESTION = re.compile(
    r"(?is)(?:who|what|when|where|which|why|how)\b(?!.*(?:\b(?:i|my|me|our|we|his|her)\b|['’]s \w+ ?(?:\?|number"
    r"|address)))[^.\n]*"
)
_ASKS_OWN = re.compile(
    r"(?i)(?:\b(?:your|his|her|their|full|last|first|su|votre|seu|ihr\w*)|['’]s) (?:\w+ ){0,2}"
    r"(?:(?:sur)?name|phrase|word|nombre|nome?)\b|who am i|security question|姓名|名字|贵姓|称呼|名前|성함"
)
_ADDRESSES = re.compile(r"(?i)\byour?\b|\b(?!(?:1\d|20)\d\d\b)\d{4}")
_SOMEONE = re.compile(
    rf"{prose.NAME}|[a-z]+[._][a-z]+_\d+|[{CASELESS}]{{2,}}(?:[ 　・·][{CASELESS}]+){{0,3}}"
)
_HEADING = re.compile(r"#?|[\w.-]{1,30}(?: [\w.-]{1,30}){0,2}")
_NUMBERED = re.compile(r"^\d+ |\d{3}")
"""As "12 Elm Street" and "Suite 640" are: part of an address, and no heading for others."""
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.]*\w")
_DATE = from_word_starts(dates.DATE)
_PAIR = from_word_starts(
    r"""(\w[\w ]{1,24}?)["']? ?[:：] ?["']?([^\n,;|，；。"'{}()=\[]{2,60})(?![^\n,;|，；。"'}])"""
)


def _is_wording(text: str) -> bool:
    """Of a value in a script with no capitals. Chinese names are shorter than four characters, and Japanese not."""
    if not re.fullmatch(r"[\u4e00-\u9fff]{2}|[\u4e00-\u9fff]{4,}", text):
        return bool(_SAYS_A_STATE.search(text))
    is_chinese = len(text) > 3 and len(text.encode("shift_jis", "ignore")) < 2 * len(text)
    return is_chinese or bool(_SAYS_A_STATE.search(text)) or min(rank(text[:2]), rank(text[-2:])) < UNSEEN


@lru_cache(maxsize=REMEMBERED)
def _found_in(text: str) -> tuple[list[str], list[str], list[re.Match[str]], list[tuple[str, str]]]:
    """Names, details, dates, and fields with their values."""
    pairs = _PAIR.findall(text) if ":" in text or "：" in text else []
    return list(prose.names(text)), prose.DETAIL.findall(text), list(_DATE.finditer(text)), pairs


@lru_cache(maxsize=REMEMBERED)
def _suspects_in(text: str, spells_well: bool, is_page: bool, is_value: bool) -> list[tuple[str, bool]]:
    runs = list(prose.capitalised(text, is_value))
    if is_page:
        return [
            (run, False) for run in runs if run.count(" ") in (1, 2) and not any(map(is_word, run.split()))
        ]
    runs += () if spells_well else prose.strange(text, is_value)
    return [*((odd, True) for odd in prose.oddities(text)), *((run, False) for run in runs)]


@lru_cache(maxsize=REMEMBERED)
def _personal_cells(text: str) -> list[tuple[str, str]]:
    """In the tables of a text, the cells under a heading for personal data, each with its heading."""
    cells = []
    for mark in "|│\t,;" if "\n" in text else "":
        head: list[str] = []
        for line in text.splitlines() if mark in text else ():
            row = [cell.strip(' "*') for cell in line.split(mark)]
            if len(row) == len(head) > 1:
                cells += [
                    (name, cell) for name, cell in zip(head, row, strict=True) if name and cell.strip("-:")
                ]
            elif line.strip("-+=─┼├┤ "):
                head = _personal_headings(row)
    return cells


def _personal_headings(row: list[str]) -> list[str]:
    if len(row) < 2 or not all(_HEADING.fullmatch(cell) for cell in row):
        return []
    owner = owner_of(row, "")
    names = ["" if _NUMBERED.search(cell) else cell for cell in row]
    return [name if name and kind_of(name, owner) in ("name", "person", "detail") else "" for name in names]


class Particulars:
    def __init__(self, *transcripts: Transcript, rule: Wording = ()) -> None:
        self.harmless = Harmless(rule)
        self.published = Published()
        self.names: set[str] = set()
        """Single words in lower case, since a name is also said in parts."""
        self.values: set[str] = set()
        self.births: set[dates.Day] = set()
        self.suspects: dict[tuple[str, bool], None] = {}
        """What goes unless it proves harmless, and whether it goes as a whole or word by word."""
        self._whose: set[str] = set()
        self._read: set[str] = set()
        for transcript in transcripts:
            self.learn(transcript)

    def identity(self) -> set[str]:
        """What says whose run it is."""
        return self._whose or set(filter(None, [" ".join(sorted(self.names))]))

    def learn(self, transcript: Transcript) -> None:
        for path, value in leaves(transcript.tools or []):
            (self._instructions if path.endswith("description") else self.harmless.teach)(str(value))
        for call in transcript.calls:
            self.harmless.add(words_of(call.name))
            self.walk(call.request.arguments, "", call.name)
        tools = {call.result_step: call.name for call in transcript.calls}
        # With no tool to look anyone up, the names in a question about the world are its subject.
        asks = [text for _, text in transcript.said_by("user")]
        general = bool(asks) and not transcript.calls and all(map(_GENERAL_QUESTION.fullmatch, asks))
        from_library = self.published.learn(transcript)
        for number, step in enumerate(transcript.steps, 1):
            text, typed = step.text, step.role == "user"
            if (data := parse_json(text)) is not None:
                self.walk(data, "", tools.get(number, ""))
            elif step.role == "system":
                self._instructions(text)
            elif general and typed:
                self.harmless.add(text)
            elif from_library and step.role == "assistant" and prose.is_english(text):
                for sentence in re.split(r"\n|(?<=\w{4}[.!?]) ", text):  # on its subject, or to the user
                    self.read(sentence, False, not _ADDRESSES.search(sentence))
            else:
                is_page = "```" in text or (step.role == "tool" and len(text) > LONGEST_MESSAGE)
                self.read(text, typed, is_page or general)
            for page in (step.reasoning, *(document.text for document in step.documents or ())):
                self.read(page, is_page=True)
        for asked, said in pairwise(step for step in transcript.steps if step.text and step.role != "tool"):
            if (asked.role, said.role) == ("assistant", "user") and "```" not in asked.text:
                self._answer(asked.text[-LONGEST_ANSWER:], said.text)
        self.walk([transcript.state, {"file": list((transcript.files or {}).values())}])

    def read(self, text: str, typed: bool = True, is_page: bool = False, is_value: bool = False) -> None:
        """On a page, only a few unknown capitalised words in a row are taken for a name."""
        if not text or text in self._read:
            return
        self._read.add(text)
        spells_well = is_page or not (typed or is_value)
        self.harmless.terms |= harmless_in(text, spells_well)
        names, details, days, pairs = _found_in(text)
        for name in names:
            self._name(name)
        self.values.update(details)
        self._whose.update(_EMAIL.findall(text) if "@" in text and not spells_well else ())
        for found in days:
            day, near = dates.day_of(found[0]), text[max(0, found.start() - 30) : found.end() + 3]
            if re.search(dates.BIRTH, near) or (max(day) < BORN_BEFORE and not is_page):
                self.births.add(day)
        if any(
            is_personal_field(field) and not re.fullmatch("[a-z]*|[A-Z]+[a-z]+[A-Z].*", v)
            for field, v in pairs
        ):
            self.walk(
                {field.strip(): value.strip(" .") for field, value in pairs}
            )  # a record, written as text
        for heading, cell in _personal_cells(text):
            self.walk(cell, heading, "person")
        self.suspects |= dict.fromkeys(_suspects_in(text, spells_well, is_page, is_value))

    def _instructions(self, text: str) -> None:
        """What the prompt says is the agent's own vocabulary, unless it says whom the agent serves."""
        if text not in self._read:
            self.read(text, is_page=True)
            for served in list(_OF_THE_USER.finditer(text)):
                self.read(served[0])
                self.suspects.setdefault((served[1], False))
            self.harmless.teach(_OF_THE_USER.sub("", text))

    def _answer(self, question: str, answer: str) -> None:
        """Whatever was asked, in whatever language, a bare answer that the agent never takes up is the person's."""
        if re.search(dates.BIRTH, question):
            self.births.update(map(dates.day_of, re.findall(dates.DATE, answer)))
        part = re.split(r"[,;，。、\n!]|\.(?: |$)| and | (?=\d)", LEAD_IN.sub("", answer.strip()))[0]
        part, words = part.strip("\"'“”"), part.lower().split()
        own = _ASKS_OWN.search(question) or asks_for_secret(question)
        if len(answer) < LONGEST_ANSWER // 4:
            self.suspects |= {
                (year, True): None for year in re.findall(r"\b19[2-9]\d\b(?![/-]|\.\d)", answer)
            }
            self.suspects |= {(word, False): None for word in prose.strange(part, prose.is_english(question))}
        if _CASELESS.fullmatch(part):
            self._name(re.sub("です$|입니다$", "", part) if own and len(part) <= LONGEST_PHRASE + 2 else "")
        elif not is_phrase(part) or not COMMON.isdisjoint(words):
            return
        elif own and len(words) <= LONGEST_VALUE:
            self._name(part)
            self.values.add(part)
        elif len(words) == 1 and part.isalpha():
            self.suspects.setdefault((part.lower(), False))
        elif _BARE.fullmatch(part.lower()) and not any(word in self.harmless for word in words):
            self.suspects.setdefault((part, True))

    def walk(self, node: Any, field: str = "", owner: str = "") -> None:
        if isinstance(node, str) and (inner := parse_json(node)) is not None:
            node = inner
        if isinstance(node, list):
            for item in node:
                self.walk(item, field, owner)
        elif isinstance(node, dict):
            owner = owner_of([str(key) for key in node], field or owner)
            for key, value in ((str(key), value) for key, value in node.items()):
                if " " in key and not isinstance(value, str):
                    self.read(key, is_value=True)
                elif not re.search(r"\d", key):
                    self.harmless.add(words_of(key))
                inherits = kind_of(field) in ("name", "detail") or words_of(field) == "name"
                is_part = re.match(r"first|last|given|family|middle|full|number|value|line|detail", key)
                self.walk(value, field.replace("name", "surname") if inherits and is_part else key, owner)
        elif type(node) in (str, int, float) and len(text := str(node).strip()) > 1:
            self._leaf(text, field, owner)

    def _leaf(self, text: str, field: str, owner: str) -> None:
        kind, words = kind_of(field, owner), words_of(field)
        last, short = (
            words.rpartition(" ")[2],
            text.count(" ") < LONGEST_VALUE and len(text) < LONGEST_MESSAGE,
        )
        is_compared = last in self.harmless.fields and re.fullmatch(r"[\d.,/-]{1,10}|[^\s\d]+", text)
        is_key = kind == "unknown" and words.endswith(" id") and re.fullmatch(r"\D{0,12}\d{1,5}", text)
        is_someone = kind == "person" and _SOMEONE.fullmatch(text) and not _SAYS_A_STATE.search(text)
        if "REDACTED" in text or "@" in text or re.match(dates.DATE, text):
            self.read(f"born {text}" if re.search(dates.BIRTH, words) else text, is_value=short)
        elif short and (kind == "name" or is_someone):
            self._name(re.sub(r"^(?:user|cust|guest|member)_", "", text), is_field=kind == "name")
        elif kind == "detail" and len(text) > 3 and not (text.isascii() and text.isalpha()):
            # An address is also written without its town, and a number without its punctuation.
            parts = [text, text.split(", ")[0], *prose.DETAIL.findall(text)]
            if not re.search(r"[^\W\d]", text) and len(digits := re.sub(r"\D", "", text)) > 8:
                parts.append(digits)
                self._whose.add(digits[-9:])
            self.values.update(part for part in parts if len(part) > 3)
        elif is_compared or is_key or (short and kind == "thing" and not re.match(r"\d+ [A-Z]\w+ \w", text)):
            self.harmless.add(text)
            self.values.update(prose.DETAIL.findall(text))
        elif len(text) > LONGEST_MESSAGE or _CODE.search(words):
            self.read(text, is_page=True)
        else:
            has_meaning = not self.harmless.topics.isdisjoint((last, last.removesuffix("s")))
            self.read(
                text, typed=False, is_value=short and not (has_meaning and re.fullmatch("[a-z]+", text))
            )
            of_a_person = owner == "person" and not has_meaning and not _WORDING.search(words)
            if (of_a_person and _PLAIN_VALUE.fullmatch(text)) or (
                _CASELESS.fullmatch(text) and not _is_wording(text)
            ):
                self.suspects.setdefault((text, True))

    def _name(self, text: str, is_field: bool = False) -> None:
        """A title or a word of the sentence may come with it, but a name may be a common word too."""
        parts = [part.lower() for part in re.findall(rf"[{CASED}]{{2,}}|[{CASELESS}]{{2,}}", text)]
        own = [part for part in parts if not (part in COMMON or part in PARTICLES)]
        self.names.update(parts if is_field and len(parts) <= 2 else own)
        if own and len(own) < len(parts) and not text.islower():
            self.suspects.setdefault((text, False))
