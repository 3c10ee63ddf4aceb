"""From a record of spans to pieces without secrets, for files and for the service alike."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Final

from judges.digests import digest
from judges.errors import explain
from judges.redaction import remove_secrets
from judges.redaction.secrets import take_secrets, without
from loop.traces.formats.fields import check_ids
from loop.traces.formats.piece import Piece
from loop.traces.formats.registry import SpanFormat, split
from loop.traces.notes.note import Note
from loop.traces.repeats import packed, unpacked

_IDS: Final = ("trace_id", "span_id", "parent_id", "session_id", "reply_id")


class Cleaned(list[Piece]):
    """A trace's pieces, with the secrets that were taken out of them."""

    secrets: Sequence[str] = ()


def read_spans(
    format_: SpanFormat, value: Any, secret_patterns: Sequence[str]
) -> Iterator[Piece | Note | str]:
    """A bad span gives its cause as text; a bad envelope raises `ValueError`. Pieces have yet to be `cleaned`."""
    for number, part in enumerate(split(format_, value), 1):
        try:
            for item in format_.read(part):
                if isinstance(item, dict):
                    yield item
                else:
                    check_ids(item.feedback_id, item.trace_id)
                    yield item.cleaned(remove_secrets(item.model_dump(), secret_patterns))
        except ValueError as error:
            yield f"span {number}: {remove_secrets(explain(error), secret_patterns)}"


def cleaned(traces: Iterable[list[Piece]], secret_patterns: Sequence[str]) -> dict[str, list[Piece]]:
    """By trace id. A trace is cleaned as one, since a password that one span names may stand unmarked in another."""
    found: dict[str, list[Piece]] = {}
    for pieces in traces:
        short = packed(pieces)
        clean, secrets = take_secrets(short, secret_patterns)
        for before, after in zip(pieces, clean, strict=True) if clean is not short else ():
            for key in _IDS:
                if after.get(key) != before.get(key):  # masked, an id would make one trace of many
                    after[key] = digest(ascii(before[key]).encode(), 24)
        found[clean[0]["trace_id"]] = whole = Cleaned(unpacked(clean))
        whole.secrets = secrets
    return found


def cleaned_of(pieces: list[Piece], secrets: Collection[str]) -> list[Piece]:
    """Without secrets that another batch of their trace gave away. Ids stay, since they join the batches."""
    if not secrets:
        return pieces
    clean = (without(piece, secrets) | {k: piece[k] for k in _IDS if k in piece} for piece in packed(pieces))
    return unpacked(list(clean))
