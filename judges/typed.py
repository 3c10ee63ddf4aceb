"""Numbers in a file that a person wrote, which may really be codes or versions."""

import re

_CODE = re.compile(r"0[\d_]+|\+\d{7,}")
"""A leading zero, or the plus of a telephone number, would be lost in a number."""


class Typed:
    """A number that a text field reads as it was typed: `1.10`, not `1.1`."""

    typed: str

    def __str__(self) -> str:
        return self.typed

    __repr__ = __str__


class TypedInt(Typed, int):
    pass


class TypedFloat(Typed, float):
    pass


def as_typed(text: str, value: int | float) -> int | float | str:
    """What stands for `text`, which the file's format reads as `value`."""
    if str(value) == text:
        return value
    if _CODE.fullmatch(text):
        return text
    number = TypedInt(value) if isinstance(value, int) else TypedFloat(value)
    number.typed = text
    return number


def typed_float(text: str) -> int | float | str:
    return as_typed(text, float(text))
