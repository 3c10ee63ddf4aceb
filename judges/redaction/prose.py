"""What in running text is no ordinary word, amount or date, and so may be someone's."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from judges.redaction.dates import DATE
from judges.redaction.vocabulary import UNSEEN, is_name, is_no_name, is_word, rank
from judges.redaction.words import (
    CASED,
    CASELESS,
    COMMON,
    DIGITS,
    PARTICLES,
    STREETS,
    UPPER,
    from_word_starts,
)

WORD = re.compile(rf"[{CASED}]+")
_CAPITAL = rf"(?:[{UPPER}]['’])?[{UPPER}](?![{UPPER}]{{0,2}}\b)[{CASED}]+(?:-[{CASED}]+)?"
NAME = rf"{_CAPITAL}(?: (?:(?:{'|'.join(sorted(PARTICLES))}|[A-Z]\.?) ){{0,2}}{_CAPITAL}){{0,7}}"
_RUN = re.compile(rf"(?<![{CASED}\d_@#<\\`.-]){NAME}(?![{CASED}\d_(\[=`]|\.[a-z_])")
_ARTICLE = r"(?i:das|die|de[rnm]|(?:[dmks]?ein|ihr|unser)(?:e[nrms]?)?|zu[mr]|auf|per)"
_ENGLISH = re.compile(r"(?i)\b(?:the|my|and|your?|please|it|is|with|this|that|from|about|have|needs?)\b")
_OPENS_QUOTE = re.compile(r"""(?<!\S)["'“‘„«*]+$""")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭陆汪范"
    "廖贾夏韦邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤欧诸張劉陳楊黃趙吳孫鄭謝"
)
_HAN = "(?:(?![的了吗呢吧是和在我你您他她请想要给先女转发打寄说已订账电手])[\u4e00-\u9fff])"
_HAN_NAME = rf"(?:欧阳|司马|上官|诸葛|[{_SURNAMES}]){_HAN}{{1,2}}"
_KANJI_NAME = r"[\u4e00-\u9fff々ァ-ー]{1,6}(?:[ 　・][\u4e00-\u9fff々ァ-ー]{1,6})?"
_NAMED = from_word_starts(
    rf"(?i:\b(?:my|his|her|their|first|last|full) (?:sur)?name(?: is|['’]s)):? ({NAME}|[a-z]+(?: [a-z]+)?)"
    rf"|\b(?:Mrs?|Ms|Miss|Dr|Herrn?|Frau|Sra?|Mme)\.? ({NAME})"
    rf"|\b(?:Hi|Hello|Dear|Thanks|I['’]m),? ({NAME})(?=[,.!]|$)"
    rf"|(?:我叫|名叫|[他她]叫|名字[是叫]|姓名[是为]?)[:：]?({_HAN}{{2,4}})"
    rf"|([{_SURNAMES}]{_HAN}{{0,2}})(?:先生|女士|小姐)"
    rf"|(?<![\u4e00-\u9fff])(?!お?客|皆|奥|[同仕模多]様)({_KANJI_NAME})(?:様|さま|さん|と申します|といいます|宛)"
    rf"|(?:名前|氏名|私)は、?({_KANJI_NAME})"
    rf"|(?:이름은|성함은|저는) ([가-힣]{{2,4}}?)(?:입니다|이고|이에요|예요|이?라고)"
    r"|(?<![가-힣])([김이박최정강조윤장임한오서신권황안송류홍][가-힣]{2})(?: ?(?:고객)?님| 씨|입니다|에게)"
    rf"|(?:اسمي|שמי|קוראים לי|मेरा नाम|ชื่อ) ?([{CASELESS}]{{2,}}(?: (?!है|و)[{CASELESS}]{{2,}})?)"
)
"""A name that is also a word, or is in a script with no capitals, has only the words around it to mark it."""
_SURNAME_FIRST = re.compile(rf"(?=(.?)({_HAN_NAME})(?:[，。、！？,\s的转发打寄说您已订预是在]|$))")
_DIGIT = rf"(?:{'|'.join(sorted(DIGITS))}|\d)"
DETAIL = from_word_starts(
    r"(?i:(?<![\w.,$-])\d{1,5}[a-z]? (?:(?!(?:the|a|to|of|on|by|in|min\w*|hours?|miles?) )[a-z]+ ){1,3}"
    rf"(?:{'|'.join(sorted(STREETS))})\b|(?:(?<=live at )|(?<=lives at ))\d+(?: [a-z]+){{1,2}})"
    r"|(?:(?![市区區县是在到往至为址寄送住的])[\u4e00-\u9fff]){2,6}(?:[路街道巷弄村]|胡同|小区|花园|大厦|公寓) ?"
    r"(?:\d+[号號弄栋幢楼层室单元]+)+\d*|(?<=[市区町村])[\u4e00-\u9fffァ-ー]{1,6}\d+(?:丁目|-)\d+(?:番地?|-)?\d*号?"
    r"|[가-힣]{2,8}(?:로|길) ?\d+(?:번?길 ?\d+|-\d+)?(?![\d,]*[원개명시일])"
    rf"|(?:شارع|רחוב|ถนน) ?[{CASELESS}]+(?: [{CASELESS}]+)?(?: \d+)?"
    rf"|(?i:\b(?!\d){_DIGIT}(?:[ ,-]{{1,2}}{_DIGIT}){{3,15}}\b)|[零〇一二三四五六七八九幺]{{4,}}"
    r"|\bnineteen [a-z]+ty(?:-[a-z]+)?"
    r"|(?i:\b[\w.]{2,40}(?: dot \w+){0,3} ?[(\[ ](?:at|arroba)[)\] ] ?"
    r"(?!(?:the|this|that|some|any|one|a|what|which|no) point)[\w-]+"
    r"(?: ?[(\[ ](?:dot|punto|punkt|point(?=\W{1,2}(?:com|org|net|fr|ca|ch|eu)\b))[)\] ] ?\w+)+)"
    r"|(?<![\d.])(?!(?:127|10|0|255|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.)\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)"
    r"|\b(?:[\da-fA-F]{2,4}::?){3,7}[\da-fA-F]{1,4}\b"
)
"""Addresses of streets and networks, and digits or e-mail addresses that are spelled out."""
_ODD = re.compile(
    rf"{DATE}|\d\d?:\d\d[\d:.+Z-]*|(?<![\w.])(?=[\d-]{{0,40}}[a-f])[\da-f-]{{7,64}}(?![\w!#$%&*])|("
    r"(?<![\d.])[1-9]\d{0,2}\.\d{4,}|(?<![\d/])(?:0[1-9]|1[0-2])/(?:20)?[2-4]\d(?![\d/])"
    r"|(?<![\d.])\d(?:[ -]\d){3,}(?!\d)|(?<![A-Za-z\d])(?:[A-Z]{1,2}\d[A-Z\d]{0,2} \d?[A-Z]{2,3}\d?\b"
    r"|(?=[A-Za-z!#$%&*^@-]{0,40}\d|[A-Za-z]{1,40}[!#$%&*^]+[A-Za-z])(?=[\d!#$%&*^-]{0,40}[A-Za-z])"
    r"(?!\d+-?[A-Za-z]{1,7}\b(?![!#$%&*^@-]))[A-Za-z\d][A-Za-z\d!#$%&*^@-]{4,62}[A-Za-z\d](?![\w(=@-]|\.[a-z\d]))"
    r"|(?<!\d)(?<!\d[.,])(?!(?:19|20)\d\d(?!\d)|\d+00(?!\d))\d{4,5}(?![.,]?\d)|(?<=[ /]@)\w{4,30}|(?<=com/in/)[\w-]+)"
)
"""Coordinates, expiry dates, codes, letters mixed with digits and handles; not dates, times, hashes or versions."""
_REFERENCE = re.compile(r"[A-Z]{1,5}-?\d[\d-]*")
"""Its letters stay, since an agent may find an id by them."""
_HOUSE = re.compile(
    rf"(?<![\w.,$:-])\d{{1,4}}[A-Za-z]? {NAME}|{_CAPITAL},? \d{{1,3}}\b(?![.,:]\d| [a-z]{{4}})"
)


def is_english(text: str) -> bool:
    return bool(_ENGLISH.search(text))


def names(text: str) -> Iterator[str]:
    for match in _NAMED.finditer(text):
        if not (name := match[match.lastindex or 0]).islower() or name.split()[0] not in COMMON:
            yield name
    for before, name in () if text.isascii() else _SURNAME_FIRST.findall(text):
        if all(rank(pair) == UNSEEN for pair in (name[:2], before + name[0] if before.isalpha() else "")):
            yield name


def oddities(text: str) -> Iterator[str]:
    """What is replaced as a whole, unless it is known to be harmless."""
    for match in _ODD.finditer(text):
        near = text[max(0, match.start() - 30) : match.start()]
        if match[1] and ("/" not in match[1] or near == "" or re.search(r"(?i)exp|valid|\d{4}", near)):
            yield from re.findall(r"\d{4,}", match[1]) if _REFERENCE.fullmatch(match[1]) else [match[1]]
    for house in _HOUSE.findall(text):
        words = re.findall(rf"[{CASED}]{{2,}}", house.lower())
        if re.fullmatch(r"\d+ [A-Z]{2,}s", house):  # a count of things that go by their initials
            continue
        if COMMON.isdisjoint(words) and (
            len(words) > 1 or not (is_word(words[0]) or is_no_name(WORD.findall(house)[0]))
        ):
            yield house


def strange(text: str, is_value: bool = False) -> Iterator[str]:
    """Lower-case words that are none. The vocabulary has nearly all of English, and too little of other languages."""
    yield from (word for word in re.findall(r"\b[a-z]{4,30}(?=_\d\d)", text) if not is_word(word))  # a login
    every = is_value or is_english(text)
    for clause in re.split(
        r"[^\w ]|[\d_]", re.sub(r"`[^`]*`|\S?[/@]\S+|(?<!\S)--?[a-z]+|n['’]t\b", "|", text)
    ):
        words = WORD.findall(clause)
        odd = [word for word in words if word.islower() and len(word) > 2 and not is_word(word)]
        yield from odd if every or STREETS.intersection(words) else dropwhile(lambda w: not is_name(w), odd)


def _is_a_term(run: str, before: str, after: str) -> bool:
    """Ordinary words that are followed by their initials, or that start a quoted sentence or label."""
    words = WORD.findall(run)
    initials = re.match(r" \(([A-Z]{3,})s?\)", after)
    is_defined = initials and "".join(word[0] for word in words).endswith(initials[1])
    is_quoted = len(words) == 1 and re.match(" [a-z]", after) and _OPENS_QUOTE.search(before)
    return bool(is_defined or is_quoted) and all(map(is_word, words))


def capitalised(text: str, is_value: bool = False) -> Iterator[str]:
    """Runs of capitalised words, less those that have a capital as the first of a sentence or as a German noun."""
    english = is_english(text)
    for match in _RUN.finditer(text):
        run, (first, _, rest) = match[0], match[0].partition(" ")
        before, after = text[max(0, match.start() - 40) : match.start()], text[match.end() : match.end() + 3]
        lead = before.rstrip(" *_\"'“„«(¿¡#")
        if _is_a_term(run, before, text[match.end() : match.end() + 12]):
            continue
        if not rest and (re.search(r"\b(?:class|import|raise|except|new|the) $", before) or first.isupper()):
            run = run if is_value else ""
        elif not english and re.search(rf"\b{_ARTICLE} $", before):
            run = rest
        elif not english and re.fullmatch(_ARTICLE, first):
            run = rest.partition(" ")[2]
        elif (not lead and not is_value) or lead[-1:] in tuple(".!?。\n-•>") or re.match(r"\**:", after):
            stands_out = english or rest or is_name(first) or (lead and not after.strip(" .\n"))
            is_usual = is_word(first) or not stands_out
            is_plain = first.lower() in COMMON or is_no_name(first) or all(map(is_word, rest.split()))
            run = rest if is_usual and is_plain else run
        if run:
            yield run
