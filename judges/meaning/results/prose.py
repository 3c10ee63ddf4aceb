"""What a result in words says of its call."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from judges.meaning.clauses import action_of
from judges.meaning.results import programs, words
from judges.meaning.words import words_for
from judges.profile import ToolProfile
from judges.values import leaves, name_words

REPORT = 300
"""Characters in a report on a call. A longer text is a document or a log, which may speak of anything."""
REPORT_LINES = 3
STEM = 5
"""Letters that two forms of one verb share: cancel and cancelled, decline and declined."""

_QUOTED = re.compile(
    r"""(?<!\w)'[^'\n]{1,120}'(?!\w)|"[^"\n]{1,120}"|“[^”\n]*”|「[^」\n]*」|《[^》\n]*》|`[^`\n]*`"""
    r"|(?<![!-~])[!-~]*[/@][!-~]+"
)
"""Titles, paths and addresses, whose words are not the tool's own."""
_VALUE = re.compile(
    r"(?!-1$)-?[$€£¥#]?\d[\d.,:/ T-]*[%Z]?|(?!e\w?[-_]?\d)(?=.*[\d@/])[a-z#/][!-~]{1,200}", re.IGNORECASE
)
_DESCRIBED = re.compile(
    r"(?:(?<=\bthe )|(?<=ed \d )|(?<=ed \d\d ))(?:failed|invalid|expired|duplicate)(?= \w)"
)
"""What was acted on, as in "successfully removed 4 invalid entries"."""
_JOINT = re.compile(r"([a-z])(?=[A-Z])")
_STATUS_CODE = re.compile(r"[45]\d\d")


@dataclass(frozen=True)
class Asked:
    """The call that a result answers."""

    name: str
    arguments: dict[str, Any]
    tool: ToolProfile

    @cached_property
    def given(self) -> set[str]:
        return {plain(value) for _, value in leaves(self.arguments) if isinstance(value, str)}

    def wanted(self, word: str) -> bool:
        """Whether the call asked for this: `declined` is no failure of `decline_invitation`."""
        return word in self.given or word.startswith(_stems(self.name))


@lru_cache(maxsize=1024)
def _stems(name: str) -> tuple[str, ...]:
    return tuple(part[:STEM] for part in name_words(name) if len(part) >= STEM - 1)


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """In lower case, with `NOT_FOUND` and `notFound` as two words."""
    return _JOINT.sub(r"\1 ", text[: REPORT + 1]).replace("_", " ").strip().lower().replace("’", "'")


def own_words(text: str, asked: Asked) -> str:
    """Less what it quotes, what it repeats of the call, and its assurances that nothing is wrong."""
    said = plain(_QUOTED.sub("…", text[:REPORT]))
    for value in asked.given:
        if " " in value and value != said:
            said = said.replace(value, "…")
    return words.ALL_CLEAR.sub("…", said).lstrip("✅✓✔❌✗⚠️*[ ")


def is_report(text: str) -> bool:
    return len(text) <= REPORT and text.count("\n") < REPORT_LINES and not text.startswith("#")


def is_value(text: str) -> bool:
    """A bare number, date, id or address. One that looks like an error code is not."""
    return bool(_VALUE.fullmatch(text)) and not _STATUS_CODE.fullmatch(text) and not alarms(plain(text))


@lru_cache(maxsize=1024)
def alarms(said: str) -> bool:
    return any(found.search(said) for found in (words.REFUSED, words.OBSTACLE, words.ADVERSE))


def reports_failure(text: str, asked: Asked) -> bool | None:
    """Read from a short report. Of a longer text, only a confirmation on its first line is read."""
    first, _, rest = text.partition("\n")
    whole = is_report(text)
    if not whole and (len(first) > REPORT or first.startswith("#")):
        return None
    said = own_words(text if whole else first, asked)
    refused = words.REFUSED.search(said) or (asked.tool.changes and words.OBSTACLE.search(said))
    confirmed = words.CONFIRMED.search(said)
    if refused and whole:
        # In "could not be sent" and "未成功", the good word belongs to the refusal.
        governs = bool(re.search(r"not|n't|to$|[无未不]", refused[0]))
        after = re.split(r"[.;,]\s|[。；，]|\b(?:but|so)\b|但", said[refused.end() :])[governs:]
        mixed = (confirmed and confirmed.start() < refused.start()) or any(
            words.CONFIRMED.search(part) and not words.QUALIFIED.search(part) for part in after
        )
        of_a_record = not asked.tool.changes and words.BAD_STATUS.search(refused[0])
        lead = said[: refused.start()]
        sentence = lead + re.split(r"[.:;：，。]", said[refused.start() :], maxsplit=1)[0]
        meant = asked.wanted(refused[0]) or words.RECOUNTS.search(sentence) or "\n" in lead
        # "Card frozen, so it can't be used" and "Block active. Charges will be declined" tell of the effect.
        reached = action_of(asked.name).marked(lead if governs else said[: refused.end()], words_for(said))
        earlier = re.match(r".+(?:[.!;] |[。！；])", lead)
        effect = words.EFFECT.search(reached + said[refused.start() :][:6] * governs) or (
            earlier and not alarms(earlier[0])
        )
        return None if mixed or of_a_record or meant or effect else True
    if confirmed:
        said = said[: confirmed.end()] + words.OUTLOOK.sub("…", said[confirmed.end() :])
    if "success" in said:
        said = _DESCRIBED.sub("…", said)
    # The action that was asked for, in the past tense, is a confirmation: "Badge revoked".
    asked_for = [word for word in re.findall(r"[a-z]+ed\b", said) if asked.wanted(word)]
    if alarms(said.replace(asked_for[0], "…") if asked_for else said) or words.QUALIFIED.search(said):
        return None
    if not whole and (alarms(own_words(rest[-REPORT:], asked)) or alarms(own_words(rest, asked))):
        return None
    if asked.tool.changes and not (asked_for or action_of(asked.name).undoes):
        confirmed = words.CONFIRMED.search(words.ENDED.sub("…", said))
    return False if confirmed or asked_for else None


def in_text(text: str, asked: Asked) -> bool | None:
    """A message, as a whole result or as a field of one."""
    if programs.opens_with_error(text):
        return True
    return reports_failure(text, asked)
