"""Short, exact quotes from traces."""

import json
import re
from dataclasses import dataclass

from judges.redaction import StandIns
from judges.transcript import Transcript

LONGEST = 220


@dataclass(frozen=True)
class Quote:
    trace_id: str
    step: int
    speaker: str
    text: str


def quotes_at(trace_id: str, transcript: Transcript, step: int, stand_ins: StandIns) -> list[Quote]:
    """What was said or called at a step and, if the call failed, what the tool answered."""
    calls = [call for call in transcript.calls if step in (call.step, call.result_step)]
    if not calls:
        said = transcript.steps[step - 1]
        return (
            [Quote(trace_id, step, f"the {said.role}", _passage(said.text, stand_ins))]
            if said.text.strip()
            else []
        )
    call = next((call for call in calls if call.failed), calls[0])
    arguments = json.dumps(call.request.arguments, ensure_ascii=False, separators=(",", ":"))
    found = [
        Quote(
            trace_id,
            call.step,
            f"a call to {call.name}",
            _passage(arguments, stand_ins) if call.arguments else call.name,
        )
    ]
    if call.failed and call.result_step:
        found.append(Quote(trace_id, call.result_step, "its result", _passage(call.result or "", stand_ins)))
    return found


def _passage(text: str, stand_ins: StandIns) -> str:
    """The first stretch of one line that has no personal data, so that it can be found in the trace to the letter."""
    text = text[:5000]
    for line in (line.strip() for line in text.splitlines()):
        shown = stand_ins.text(line)
        clean = (
            line
            if shown == line
            else line[: next((i for i, (a, b) in enumerate(zip(line, shown, strict=False)) if a != b), 0)]
        )
        if clean != line or len(clean) > LONGEST:
            clean = re.sub(r"\W*[A-Za-z0-9_.@-]*$", "", clean[:LONGEST])
        if len(clean) >= min(20, len(text.strip())):
            return clean
    return stand_ins.text(" ".join(text.split()))[:LONGEST]
