"""The words that code can read, one file a language, and their patterns for one text."""

import re
from collections.abc import Callable
from functools import cache

from judges.meaning.words.chinese import CHINESE
from judges.meaning.words.english import ENGLISH
from judges.meaning.words.french import FRENCH
from judges.meaning.words.german import GERMAN
from judges.meaning.words.japanese import JAPANESE
from judges.meaning.words.language import Language
from judges.meaning.words.spanish import SPANISH

_LETTER = "A-Za-z0-9À-ɏ"
_KANA, _HAN = re.compile(r"[\u3040-\u30ff]"), re.compile(r"[\u4e00-\u9fff]")


def whole(pattern: str) -> str:
    """It may not start or end inside a word."""
    edge = f"(?:(?<![{_LETTER}])|(?![{_LETTER}]))"
    return f"{edge}(?:{pattern}){edge}"


class Words:
    """The languages of one script together. Each field of `Language` is an attribute, compiled on first use."""

    def __init__(self, *languages: Language) -> None:
        self.languages = languages

    def __getattr__(self, name: str) -> re.Pattern[str]:
        setattr(self, name, found := self._either(lambda language: getattr(language, name)))
        return found

    @cache  # noqa: B019 - there are three instances, which last as long as the program
    def action(self, kinds: frozenset[str]) -> re.Pattern[str]:
        """The words for these kinds of action."""
        return self._either(
            lambda language: "\n".join(language.actions.get(kind, "") for kind in sorted(kinds))
        )

    def _either(self, field: Callable[[Language], str]) -> re.Pattern[str]:
        def joined(spaced: bool) -> str:
            lines = (
                line for one in self.languages if one.spaced is spaced for line in field(one).splitlines()
            )
            return "|".join(filter(None, map(str.strip, lines))) or "(?!)"

        return re.compile(f"{joined(spaced=False)}|{whole(joined(spaced=True))}")


LATIN = Words(ENGLISH, SPANISH, FRENCH, GERMAN)
WITH_HAN, _WITH_KANA = Words(CHINESE, ENGLISH), Words(JAPANESE, ENGLISH)


def words_for(text: str) -> Words:
    if text.isascii():
        return LATIN
    return _WITH_KANA if _KANA.search(text) else WITH_HAN if _HAN.search(text) else LATIN


def well_known(text: str) -> bool:
    """Whether the text is in a language in which the lack of a word is evidence."""
    words = words_for(text)
    if words is _WITH_KANA:
        return False
    foreign = sum(letter.isalpha() and not letter.isascii() for letter in text)
    # A name or two may be foreign.
    return bool(words.marks.search(text)) and (words is WITH_HAN or foreign * 40 <= len(text))
