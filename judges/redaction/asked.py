"""Secrets that nothing marks but the question before them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from judges.redaction.secret_patterns import CARD_CODE, CODE, SPOKEN_PASSWORD

LONGEST_ANSWER = 400
"""A longer message is a story or a paste, and no answer to one question."""

LONGEST_PHRASE = 8
"""In words."""

_PASSWORD = re.compile(rf"(?i){SPOKEN_PASSWORD}|(?:api|secret|access) (?:key|token)|security (?:answer|word)")
_CODE = re.compile(
    rf"(?i){CODE}|\bcode\b.{{0,30}}\b(?:sent|texted|received)|\b(?:sent|texted)\b.{{0,30}}\bcode\b"
)
_CARD_CODE = re.compile(rf"(?i){CARD_CODE}")
_ONLY_ABOUT = re.compile(
    r"(?i)\b(?:reset|chang|updat|forg[eo]t|recover)\w* (?:your |the |a )?password|password reset"
    r"|(?:重置|修改|找回|忘记)[您你]?的?密码"
)
_WANTS_IT = re.compile(
    r"(?i)\b(?:what|enter|provide|type|tell|give|need|confirm|share)\b|^\W*(?:\S+ ){0,4}\S+\?|请"
)
_YES_OR_NO = re.compile(r"(?i)\W*(?:do|did|does|would|shall|should|is|was|have|has|are)\b")
_NO_ANSWER = re.compile(
    r"(?i)thanks?|please|sorry|cancel|nevermind|forgot(?:ten)?|unknown|sure|okay|right|hello|never|i|you|it|is|no|not?"
    r"|why|what|the|a|to|on|for|same|still|too|very|now|again|just|idea|moment|sec(?:ond)?|minute|working"
    r"|gracias|danke|merci|obrigad[oa]|grazie|vergessen|olvid\w+|oublié|ich|nicht|keine?|je|pas|não|non|niet"
)
LEAD_IN = re.compile(
    r"(?i)^(?:(?:[a-z ]{2,20}[,.!:] )?(?:it['’]?s|it is|that['’]s|this is|i['’]?m|i am|c['’]est|es ist|es) "
    r"|(?:sure(?: thing)?|yes|ok|okay|hi)\W+|好的?，?|我?[是叫]"
    r"|(?:well|[aäeou]{1,4}h{1,3}m{0,4}|[uh]m{1,4}|erm?)[,.…]+ ?)*"  # a hesitation, in most languages
)
_TOKEN = re.compile(r"[!#-&(-+\--\[\]-_a-~À-ž]+")
_DIGITS = r"(?<![\w$€£¥#./-])(?<!\d )(?:\d{%d,8}|\d{3}[ -]\d{3}|\d(?:[ -]\d){3,7})(?![\w/@-]|[ .,]\d)"
_NOT_TYPED = re.compile(r".*@.*\.[a-z]{2,}|\w+://.*|#?[A-Z]{1,5}-?[\d-]+|\[REDACTED.*|\d+-?[a-z]{1,7}")
_SPEAKER_KEYS = ("role", "from", "speaker", "sender", "author", "type", "kind")
_TEXT_KEYS = ("content", "text", "value", "parts", "message", "data", "kwargs")
_PEOPLE = ("user", "human", "customer", "request")


def looks_typed(token: str) -> bool:
    """Whether it mixes letters with digits or signs as a password does, and a word, an id or an address does not."""
    mixed = re.search(r"[A-Za-z]", token) and re.search(r"\d|[!#$%&*+=@^~]\w", token)
    return len(token) >= 6 and bool(mixed) and not _NOT_TYPED.fullmatch(token)


def secrets_answered(question: str, answer: str) -> Iterator[str]:
    if len(answer) > LONGEST_ANSWER or question.rstrip().endswith("```") or answer.startswith("<"):
        return  # a coding agent's command is answered by its output, in the user's name
    question = _ONLY_ABOUT.sub("", question[-LONGEST_ANSWER:])
    asking = [part for part in re.split(r"(?<=[.!?。？\n])\s*", question) if _PASSWORD.search(part)]
    if asking or _CODE.search(question):
        yield from re.findall(_DIGITS % (3 if _CARD_CODE.search(question) else 4), answer, re.ASCII)
        tokens = [token.strip(".:()") for token in _TOKEN.findall(answer)]
        yield from filter(looks_typed, tokens)
        if any(_WANTS_IT.search(part) and not _YES_OR_NO.match(part) for part in asking):
            alone = re.split(r"[,.;!] |\.$", LEAD_IN.sub("", answer.strip()))[0].strip("\"'“”")
            if len(alone) >= 5 and is_phrase(alone) and not re.search(r"@.*\.|REDACTED|\?$", alone):
                yield alone


def asks_for_secret(question: str) -> bool:
    question = _ONLY_ABOUT.sub("", question)
    return bool(_PASSWORD.search(question) or _CODE.search(question)) and not _YES_OR_NO.match(question)


def is_phrase(text: str) -> bool:
    """Whether it may be a password of one or several words, and is no sentence about one."""
    words = text.split()
    plain = all(_TOKEN.fullmatch(word) and not _NO_ANSWER.fullmatch(word.strip("!?")) for word in words)
    return plain and 0 < len(words) <= LONGEST_PHRASE


def turns_in(items: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """Each of a person's messages after what it answers, in a list that may be messages of any format."""
    if len(items) > 1 and isinstance(items[-1], dict):
        for (before, asker), (item, by_person) in pairwise(zip(items, map(_by_person, items), strict=True)):
            if by_person and not asker:
                yield _said(before), _said(item)


def _by_person(item: Any) -> bool:
    for key in _SPEAKER_KEYS if isinstance(item, dict) else ():
        if isinstance(speaker := item.get(key), str):
            return speaker.lower() in _PEOPLE
    return False


def _said(node: Any) -> str:
    if isinstance(node, dict):
        if isinstance(text := node.get("content"), str):
            return text
        node = [node[key] for key in _TEXT_KEYS if key in node]
    if isinstance(node, list):
        return " ".join(filter(None, map(_said, node)))
    return node if isinstance(node, str) else ""
