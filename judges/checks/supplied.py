"""Whether a value came from outside the model: from the user, a tool or a retrieved document."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from typing import Any, Literal

from judges.meaning.dates import Day, as_days, days, falls_on, times
from judges.meaning.figures import Figure, as_number, figures
from judges.transcript import Call, Transcript, per_run
from judges.values import canonical, leaves

Source = Literal["anyone", "user", "tool", "documents"]

LONGEST_NAME = 200
"""A longer value is prose, which has to be there word for word."""
SHORTEST_PHONE = 7
"""From this many digits on, people group them as they like."""
_SPACED = r"[^\W\d_\u0e00-\u0eff\u2e80-\uffff]"
"""A letter of a script that puts spaces between its words."""
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")


class _Supplied:
    """The text that came from outside the model, laid end to end so that one search covers it."""

    def __init__(self, transcript: Transcript, source: Source) -> None:
        roles = ("system", "user", "tool") if source == "anyone" else (source,)
        results = {call.result_step: call for call in transcript.calls}
        found: dict[int, str] = defaultdict(str)
        for number, document in transcript.documents if source != "user" else ():
            if source == "documents" or transcript.steps[number - 1].documents:
                found[number] += f"\n{document.id or ''}\n{document.text}"
        parts, self.ends = [], [0]
        for number, step in enumerate(transcript.steps, 1):
            text = step.text if step.role in roles and not step.is_refusal else ""
            if text and (call := results.get(number)):
                # Escapes hide letters, and a list of numbers with no spaces looks like one number.
                if call.data is not None and ("\\" in text or re.search(r",(?<=\d,)\d", text)):
                    text += "".join(f"\n{value}" for _, value in leaves(call.data))
                if call.failed or _only_echoes(call):  # to echo an invented value is not to supply it
                    for _, value in leaves(call.arguments):
                        text = text.replace(str(value), " ") if len(str(value)) > 2 else text
            parts.append(text + found.get(number, "") + "\n")
            self.ends.append(self.ends[-1] + len(parts[-1]))
        self.text = "".join(parts)

    @cached_property
    def _figures(self) -> list[Figure]:
        return figures(self.text)

    @cached_property
    def _first_stated(self) -> dict[float, int]:
        return {abs(value): f.start for f in reversed(self._figures) for value in (f.value, *f.others)}

    def has(self, value: Any, before: int) -> bool:
        end = self.ends[before - 1]
        written = value.strip() if isinstance(value, str) else canonical(value)
        if len(written) > LONGEST_NAME:
            return " ".join(written.casefold().split()) in " ".join(self.text[:end].casefold().split())
        if _EMAIL.fullmatch(written):
            whole = rf"(?<![a-z\d_.+-]){re.escape(written)}(?![a-z\d_]|[.-][a-z\d])"
            return bool(re.compile(whole, re.IGNORECASE).search(self.text, 0, end))
        number = None if re.match(r"0\d", written) else as_number(value)
        is_whole = number is None or number.is_integer()
        if is_whole and self._has_pieces(written, end):
            return True
        if number is not None and self._first_stated.get(abs(number), end) < end:
            return True
        return is_whole and any(self._has_day(day, written, end) for day in as_days(written))

    def _has_pieces(self, written: str, end: int) -> bool:
        """People drop or add the punctuation in ids and phone numbers, but a part of a value is not the value."""
        pieces = re.findall(r"[^\W\d_]+|\d+", written)
        if not pieces:
            return written in self.text[:end]
        digits = sum(len(piece) for piece in pieces if piece.isdecimal())
        is_id = 0 < digits < sum(map(len, pieces))
        pattern = ""
        for last, piece in zip(["", *pieces], pieces, strict=False):
            apart = last.isdecimal() and piece.isdecimal() and digits < SHORTEST_PHONE
            pattern += rf"[\W_]{{{int(apart)},3}}" if last else ""
            pattern += (
                r"[\W_]{0,2}".join(piece) if piece.isdecimal() and len(piece) >= SHORTEST_PHONE else piece
            )
        before, after = (r"\d" if p.isdecimal() else _SPACED for p in (pieces[0][0], pieces[-1][-1]))
        guards = [
            f"(?<!{before})" * bool(re.match(before, pieces[0])),
            f"(?!{after})" * bool(re.match(after, pieces[-1][-1])),
        ]
        if is_id and written.isascii():
            joined = " " not in written
            guards = [
                r"(?<![a-z\d])" + r"(?<![a-z\d][_-])" * joined,
                r"(?![a-z\d])" + r"(?![_-][a-z\d])" * joined,
            ]
        found = re.compile(pattern.join(guards), re.IGNORECASE).finditer(self.text, 0, end)
        return any(not (digits and self._within_a_number(*match.span())) for match in found)

    def _within_a_number(self, start: int, end: int) -> bool:
        """As 500 is in 1,500, in 500.25 and in 500k. In a row of values set off by commas, it stands alone."""
        if re.fullmatch(r"[a-z]\d+[a-z]", self.text[start - 1 : end + 1], re.IGNORECASE):
            return True
        near = self.text[max(0, start - 2) : start], self.text[end : end + 2]
        if not (re.search(r"\d\W$", near[0]) or re.match(r"\W\d| ?[^\W\d]", near[1])):
            return False
        index = bisect_right(self._figures, start, key=lambda figure: figure.start) - 1
        if index < 0 or (figure := self._figures[index]).end < end:
            return False
        in_a_row = (
            re.match(r",\S", self.text[figure.end : figure.end + 2]) or self.text[figure.start - 1] == ","
        )
        return not in_a_row and abs(figure.value) != as_number(re.sub(r"\D", "", self.text[start:end]))

    def _has_day(self, day: Day, written: str, end: int) -> bool:
        said = self.text[:end]
        if not any(falls_on(other, day) for other, _ in days(said, day.day)):
            return False
        clock = re.search(r"[tT ](\d\d):(\d\d)", written)
        return not clock or (time := (int(clock[1]), int(clock[2]))) == (0, 0) or time in times(said)


def _only_echoes(call: Call) -> bool:
    """Whether a result shows nothing but the call's own arguments, as a search that found nothing does."""
    given = {canonical(value) for _, value in leaves(call.arguments)}
    return call.data is not None and all(not v or canonical(v) in given for _, v in leaves(call.data))


_supplied = per_run(_Supplied)


def was_supplied(transcript: Transcript, value: Any, before: int, source: Source = "anyone") -> bool:
    return _supplied(transcript, source).has(value, before)
