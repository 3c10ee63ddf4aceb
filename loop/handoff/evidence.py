"""Short quotes that can be found in their trace to the letter, and that are safe to put in Markdown as they are."""

import re

from judges.redaction import StandIns
from judges.transcript import Transcript
from loop.analysis.words import terms
from loop.handoff.model import Quote

LONGEST = 200
# Where a quote is cut: at a line's or sentence's end, and at whatever Markdown, HTML or a terminal would act on.
_BREAK = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069<>`$*|~\\\[\]{}&]|\w*://\S*"
    r"|www\.\S*|(?<=[.!?]) (?=[A-Z])|(?<=[。！？])"
)


def passage(text: str, stand_ins: StandIns, about: frozenset[str] = frozenset()) -> str | None:
    """The stretch with most to do with `about`.

    It stops short of any personal data, since a stand-in would not be found.
    """
    pieces = []
    for piece in _BREAK.split(text[:20_000])[:400]:
        piece = re.sub(r"^[\s#+=_:,-]+|^\d{1,2}\. ", "", piece).rstrip()
        pairs = enumerate(zip(piece, stand_ins.text(piece), strict=False))
        kept = piece[: next((at for at, (real, shown) in pairs if real != shown), len(piece))][:LONGEST]
        if kept != piece:
            kept = re.sub(r"[\W_]*[A-Za-z0-9_.@+-]*$", "", kept)
        if len(kept) >= min(8, len(text.strip())) > 0:
            pieces.append(kept)
    return max(
        pieces, key=lambda piece: (len(about.intersection(terms(piece))), min(len(piece), 60)), default=None
    )


def quotes_at(
    trace_id: str,
    run: Transcript,
    step: int,
    stand_ins: StandIns,
    about: frozenset[str],
    field: tuple[int, str] | None = None,
) -> list[Quote]:
    """What the agent said at a step or, for a call, what the tool answered.

    `field` is a value that it had been shown.
    """
    found = []
    if field and (
        shown := re.search(
            rf'"{re.escape(field[1])}": ?("[^"]{{0,60}}"|[\w.-]+)', run.steps[field[0] - 1].text
        )
    ):
        tool = next((call.name for call in run.calls if call.result_step == field[0]), "a tool")
        # A list has the field many times over, and the first may be another record's.
        if run.steps[field[0] - 1].text.count(f'"{field[1]}"') == 1:
            found.append((field[0], f"from {tool}", shown[0]))
    calls = [call for call in run.calls if step in (call.step, call.result_step)]
    call = next((call for call in calls if call.failed), calls[0] if calls else None)
    if call is None:
        found.append((step, f"the {run.steps[step - 1].role}", run.steps[step - 1].text))
    elif call.failed and call.result_step:
        found.append((call.result_step, f"from {call.name}", call.result or ""))
    else:
        found += [(n, "the user", text) for n, text in run.said_by("user") if n < call.step][-1:]
        found += [(n, f"the assistant, after {call.name}", text) for n, text in run.replies if n > call.step][
            :1
        ]
    quotes = ((number, speaker, passage(text, stand_ins, about)) for number, speaker, text in found)
    return [
        Quote(trace_id=trace_id, step=number, speaker=speaker, text=text)
        for number, speaker, text in quotes
        if text
    ][:2]
