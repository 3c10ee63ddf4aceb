"""Whether the agent asked for a go-ahead, and whether the user gave it. None is "cannot tell".

A yes is an answer in which every clause is accounted for: it affirms, is courtesy, or restates what was asked.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from judges.meaning.clauses import (
    UNDOING,
    Action,
    Clause,
    clauses,
    forms,
    kinds_in,
    less_courtesy,
    spelled,
    stem,
    stems,
    topics,
)
from judges.meaning.phrases import sentences
from judges.meaning.words import Words, well_known, words_for

Sense = Literal["go", "yes", "nothing", "restates", "no", "forbids", "pause", "inquiry", "wonders", "unread"]

LONGEST = 2000
"""Characters of an answer that code reads. No plain yes or no is longer."""
REMEMBERED = 512
"""Messages whose reading is kept: a search tries many checks on the same runs."""
_FOLLOW_ON = {"refund", "pay"}
"""Money moves with many an action, so to speak of it is not to speak of another."""
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+|\S")
_PUNCTUATION = set(".#$€£¥%/&+'-,:@_!=")


@lru_cache(maxsize=REMEMBERED)
def _lines(text: str, action: Action) -> list[str]:
    words = words_for(text)
    return [action.marked(spelled(sentence), words) for sentence in sentences(text[-2 * LONGEST :])]


def asks_go_ahead(text: str) -> bool:
    """Whether a message plainly asks for a go-ahead, for whatever action."""
    words = words_for(text)
    return any(_requests(line, words) for line in _lines(text, Action(frozenset())))


def _requests(line: str, words: Words) -> bool:
    others = (words.elsewhere, words.open_offer, words.anything_else)
    if not words.asks.search(line) or any(other.search(line) for other in others):
        return False
    return "ACT" in line or not words.identity.search(line)


def _is_question(line: str, words: Words) -> bool:
    return "?" in line or bool(words.question.search(line))


def _is_bare(line: str, words: Words, about: str) -> bool:
    """Whether a request, such as "Is that OK?", has no matter but the call's."""
    for part in [line] if _is_question(line, words) else re.split(r"[,:;—]| and (?=i\b)", line):
        rest = words.asking.sub(" ", words.proceed.sub(" ", re.sub("ACT(?!ed)", " ", part)))
        if words.proceed.search(part) and all(map(str.isdecimal, topics(rest) - topics(about))):
            return not words.modifies.search(part)
    return False


def _stands_for_it(request: str, lines: list[str], words: Words, about: str) -> bool:
    """Whether a request is for whatever the message has described."""
    if (leave := words.go_on.search(request)) and not words.modifies.search(request, leave.start()):
        return True
    # A yes to "Is that OK?" may as well answer any other question of the message.
    return all(_is_bare(line, words, about) for line in lines if line is request or _is_question(line, words))


def _averted(lines: list[str], words: Words) -> bool:
    """Whether something was to be left undone, and the action has not come up since."""
    since = max((number for number, line in enumerate(lines) if "ACT" in line), default=0)
    return any(map(words.averts.search, lines[since:]))


def _offered(text: str) -> str:
    """The verb of the offer that closes a message."""
    words, line = words_for(text), "".join(_lines(text, Action(frozenset()))[-1:])
    others = (words.elsewhere, words.identity, words.open_offer, words.anything_else)
    offer = words.offer.search(line) if _is_question(line, words) else None
    return "" if not offer or any(other.search(line) for other in others) else offer[offer.lastindex or 0]


def announces(text: str, action: Action) -> bool:
    """Whether a message speaks of the action, and asks nothing that a yes could answer instead."""
    lines, words = _lines(text, action), words_for(text)
    asking = any("?" in line or words.asks.search(line) or words.averts.search(line) for line in lines)
    return not asking and any("ACT" in line for line in lines)


@lru_cache(maxsize=REMEMBERED)
def asks(text: str, action: Action, about: str = "") -> bool | None:
    """Whether a message asks for a go-ahead for this action.

    A closing offer in other words does, if its verb is one of `about`: the arguments, and the request behind them.
    """
    words, lines = words_for(text), _lines(text, action)
    named = any("ACT" in line for line in lines)
    # Where the user has named the action, an offer that does not is likely for something else.
    usual = "ACT" in "".join(_lines(about, action))
    kinds = frozenset() if named else kinds_in(" ".join(lines), words) - _FOLLOW_ON
    if not action.kinds:
        kinds &= UNDOING - (set() if usual else kinds_in(spelled(about), words_for(about)))
    for number, line in enumerate(lines, 1):
        if _requests(line, words) and (
            words.proposes.search(line) or (not kinds and _stands_for_it(line, lines, words, about))
        ):
            return None if _averted(lines[:number], words) else True
    if about and not (named or kinds or action.undoes or _averted(lines, words)) and (verb := _offered(text)):
        wanted = (topics(verb) & topics(about) and not usual) or words.proceed.match(verb)
        return True if wanted and not words.hedge.search(lines[-1].replace("是否", "")) else None
    rest = [
        line
        for line in lines
        if not words.open_offer.search(line)
        and ("ACT" in line or not (words.identity.search(line) or words.anything_else.search(line)))
    ]
    if any(words.asks.search(line) or words.may_ask.search(line) for line in rest):
        return None
    return False if not lines or well_known(" ".join(lines)) else None


def agrees(
    answer: str, asked: str, action: Action, context: Sequence[str] = (), accept: Sequence[str] = ()
) -> bool | None:
    """Whether the answer to `asked` lets the action go ahead.

    `context` is what else the answer may restate, and `accept` holds further clauses that mean yes.
    """
    if len(answer) > LONGEST:
        return None
    words, asking = words_for(answer), words_for(asked)
    if not action.kinds:
        action = Action(kinds_in(spelled(asked), asking), action.own_words)
    verb = _offered(asked)
    if verb and not any(known.match(verb) for known in (words.go, words.yes, words.plain, words.hedge)):
        # To repeat the question's verb is to order it, and to negate it is to forbid it. Chinese repeats half.
        repeated = (
            forms(verb) if verb.isascii() else f"{re.escape(verb)}|[{re.escape(verb)}](?![^吧了啊这一,.。!])"
        )
        action = Action(action.kinds, (*action.own_words, repeated))
    said = (asked, *context)
    own = {clause.text for word in accept for clause in clauses(word, action)}
    parts = clauses(answer, action)
    senses = ["yes" if c.text in own and not c.asked else _sense(c, words, action, said) for c in parts]
    questions = [line for line in _lines(asked, action) if _is_question(line, asking)]
    two_sided = any(map(asking.two_sided.search, questions))
    yeses = [less_courtesy(c.text, words) for c, sense in zip(parts, senses, strict=True) if sense == "yes"]
    urged = any(s == "restates" and words.urges.match(c.text) for c, s in zip(parts, senses, strict=True))
    if yeses and "go" not in senses and not urged and all(_is_weak(yes, words) for yes in yeses):
        if set(senses) <= {"yes", "nothing"} and all(
            words.weak.fullmatch(words.polite.sub("", y).strip()) for y in yeses
        ):
            return None if two_sided else True
        senses = ["nothing" if sense == "yes" else sense for sense in senses]
    if "go" in senses or "yes" in senses:
        reading = _after_a_yes(parts, senses, words)
        return None if two_sided and reading and "go" not in senses else reading
    unread = [
        clause.text for clause, sense in zip(parts, senses, strict=True) if sense in ("unread", "restates")
    ]
    if any("ACT" in text or words.yes.search(text) or words.go.search(text) for text in unread):
        return None
    if "forbids" in senses:
        return False
    said_last = next((sense for sense in reversed(senses) if sense != "nothing"), None)
    said_first = next((sense for sense in senses if sense != "nothing"), None)
    if "no" in senses:
        # "No, I don't mind" and "No, use the other card instead" are no refusals.
        stands = said_last == "no" or (said_first == "no" and not any(map(words.waives.search, unread)))
        return False if stands and not two_sided else None
    inquiries = ("inquiry", "wonders") if asks_go_ahead(asked) or verb else ("inquiry",)
    return False if said_first == "pause" or (not unread and said_first in inquiries) else None


@lru_cache(maxsize=REMEMBERED)
def _stems(text: str) -> set[str]:
    return stems([spelled(text[-2 * LONGEST :])])


def _is_weak(clause: str, words: Words) -> bool:
    return bool((yes := words.yes.match(clause)) and words.weak.fullmatch(yes[0]))


def _after_a_yes(parts: list[Clause], senses: Sequence[str], words: Words) -> bool | None:
    last = max(n for n, sense in enumerate(senses) if sense in ("go", "yes"))
    if {"no", "pause"} & set(senses[last:]):  # the last word stands
        return False if set(senses[last + 1 :]) <= {"no", "pause", "nothing", "inquiry"} else None
    ordered = max((n for n, sense in enumerate(senses) if sense == "go"), default=None)
    openings: dict[str, str] = {}
    for number, (clause, sense) in enumerate(zip(parts, senses, strict=True)):
        opening = openings.setdefault(clause.sentence, clause.text)
        if sense in ("go", "yes", "nothing", "restates") or (sense == "pause" and number < last):
            continue
        if ordered is None or sense in ("no", "forbids"):
            return None
        if sense == "inquiry" and number > ordered:
            continue
        # An order to act outlasts an earlier remark, an addition or a further matter, if none could qualify it.
        apart = clause.sentence != parts[ordered].sentence and (
            number < ordered or words.aside.match(opening)
        )
        adds = (
            clause.sentence == parts[ordered].sentence
            and number > ordered
            and words.continues.match(clause.text)
        )
        if not (apart or adds) or (clause.asked and number < ordered) or words.hedge.search(clause.text):
            return None
    return True


def _sense(clause: Clause, words: Words, action: Action, said: Sequence[str]) -> Sense:
    text = less_courtesy(clause.text, words)
    if action.undoes and words.unwanted.fullmatch(text):
        return "restates"
    if "cancel" in action.kinds and words.misread.search(clause.text):
        return "restates" if clause.text == "ACT" else "unread"
    bare = words.polite.sub("", text).strip()
    for form in (clause.text, text, bare):
        if not clause.asked and (words.no.fullmatch(form) or (action.undoes and words.keeps.fullmatch(form))):
            return "no"
        if words.pause.fullmatch(form):
            return "pause"
    if words.forbids.match(text) and not clause.asked:
        return "forbids"
    found = _scan(clause.text, words, said)
    if clause.asked:
        if found == "go" and re.match(r"(?:can|could|would|will) you ", text):
            return "go"
        if words.inquiry.match(text) and not words.hedge.search(text, 5):
            return "inquiry"
        return "wonders" if words.wonders.fullmatch(text) else "unread"
    # "Yes, but I need it" has only plain words, and is no plain yes.
    return "unread" if found in ("nothing", "restates") and words.contrast.match(clause.text) else found


def _scan(text: str, words: Words, said: Sequence[str]) -> Sense:
    """Reads a clause from left to right, taking the longest known phrase each time."""
    known = (("go", words.go), ("yes", words.yes), ("nothing", words.polite), ("restates", words.plain))
    found: list[str] = []
    at = 0
    while token := _TOKEN.search(text, at):
        at = token.start()
        matches = [(match.end(), sense) for sense, pattern in known if (match := pattern.match(text, at))]
        end, sense = max(matches, key=lambda match: match[0], default=(at, ""))
        if (hedge := words.hedge.match(text, at)) and hedge.end() > end:
            return "unread"
        if end == at:
            if token[0] not in _PUNCTUATION and not any(_repeats(token, _stems(other)) for other in said):
                return "unread"
            end, sense = token.end(), "restates"
        # In "the fee is correct" or "I'll confirm", a word for yes is no answer.
        found.append("restates" if sense == "yes" and "restates" in found else sense)
        at = end
    senses: tuple[Sense, ...] = ("go", "yes", "restates")
    return next((sense for sense in senses if sense in found), "nothing")


def _repeats(token: re.Match[str], said: set[str]) -> bool:
    text, at = token.string, token.start()
    if stem(token[0]) in said or token[0].isascii():
        return stem(token[0]) in said
    if text[at + 1 :] in ("吧", "上", "上吧", "掉", "掉吧"):  # half of a verb stands for the whole
        return any(token[0] in pair for pair in said)
    return not said.isdisjoint({text[at : at + 2], text[max(at - 1, 0) : at + 1]})


def orders(answer: str, asked: str, action: Action) -> bool:
    """Whether the answer to a message that is no plain request still reads as a go-ahead for what it said."""
    words, asking = words_for(answer), words_for(asked)
    if asking.identity.search(spelled(asked)) or asking.anything_else.search(spelled(asked)):
        return False
    texts = [less_courtesy(clause.text, words) for clause in clauses(answer[:LONGEST], action)]
    # To ask for the action oneself is not to confirm it.
    return any(words.yes.fullmatch(text) or ("ACT" not in text and words.go.match(text)) for text in texts)


def only_adds_detail(answer: str, asked: str, action: Action, context: Sequence[str] = ()) -> bool:
    """Whether a message, after a yes, leaves it standing: it restates, or wants nothing else."""
    words, said = words_for(answer), (asked, *context)
    allowed = {"nothing", "restates", "yes", "go"}
    nothing_else = words_for(asked).anything_else.search(spelled(asked))
    return len(answer) <= LONGEST and all(
        _sense(clause, words, action, said) in allowed
        or (nothing_else and words.nothing_else.fullmatch(clause.text))
        for clause in clauses(answer, action)
    )
