"""The trace formats. A new one is a module with `recognises` and `read`, and an entry in `FORMATS`."""

from collections.abc import Iterator
from typing import Any, Protocol

from loop.traces.formats import openai_chat, tau2
from loop.traces.model import Trace


class Format(Protocol):
    def recognises(self, value: Any) -> bool: ...

    def runs(self, value: Any) -> Iterator[Any]:
        """The parts of a record that are one trace each, so that a bad one spoils no other."""

    def read(self, run: Any) -> Trace:
        """Raises `ValueError` with the cause."""


# Formats with explicit markers come first: the others embed chat messages.
FORMATS: tuple[Format, ...] = (tau2, openai_chat)
