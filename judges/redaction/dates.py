"""One date in its many spellings, so that a birth date is replaced alike where it is said and where it is sent."""

import re

Day = tuple[int, ...]
"""Day, month and year in rising order, because 03/04 does not say which is the month."""

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"\b(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = (
    r"(?i:(?<!\d)(?:\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    rf"|{_MONTH}\.? (?:the )?{_DAY},? \d{{4}}|{_DAY}(?: of)?[ -]{_MONTH}[.,]?[ -]\d{{4}})(?!\d))"
)
_PART = re.compile(rf"(?i)(?P<year>\d{{4}})|(?P<number>\d\d?)(?P<th>st|nd|rd|th)?|(?P<month>{_MONTH})")


def day_of(text: str) -> Day:
    """Takes a match of `DATE`."""
    parts = _PART.findall(text)
    return tuple(
        sorted(_MONTHS.index(name[:3].lower()) + 1 if name else int(y or n) for y, n, _, name in parts)
    )


def stand_in(text: str, count: int) -> str:
    """Another date, spelled as the text is. Its day is its month's number, so it reads the same in either order."""
    number, name = ((10, "October"), (11, "November"), (12, "December"))[count // 50 % 3]

    def part(match: re.Match[str]) -> str:
        if month := match["month"]:
            return name[:3] if len(month) == 3 and month.lower() != "may" else name
        return str(1950 + count % 50) if match["year"] else f"{number}{'th' if match['th'] else ''}"

    return _PART.sub(part, text)
