"""The types of a check's fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal

import re2
from pydantic import AfterValidator, BeforeValidator, Field


@lru_cache(maxsize=512)
def compiled(pattern: str) -> Any:
    """An RE2 pattern: it runs in linear time, whatever a user or a model wrote."""
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"not an RE2 pattern ({cause}); RE2 has no lookaround or back-reference") from None


def _valid_pattern(pattern: str) -> str:
    compiled(pattern)
    return pattern


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Pattern = Annotated[str, AfterValidator(_valid_pattern)]
Text = Annotated[str, Field(min_length=1)]
Names = Annotated[list[Text], BeforeValidator(listed)]
"""One name or a list of them."""
SomeNames = Annotated[Names, Field(min_length=1)]


@dataclass(frozen=True)
class Refers:
    """Marks a field's type with what its values name."""

    to: Literal["tool", "argument", "file"]


Tool = Annotated[Text, Refers("tool")]
Tools = Annotated[Names, Refers("tool")]
ArgumentName = Annotated[Text, Refers("argument")]
LocalPath = Annotated[Text, Refers("file")]
"""A file or folder that the check reads. It starts at the eval's folder."""


def either(names: Sequence[object]) -> str:
    said = list(map(str, names))
    return " or ".join(said) if len(said) < 3 else f"{', '.join(said[:-1])} or {said[-1]}"
