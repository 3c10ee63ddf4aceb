"""Splitting a note into its points. In doubt it is one, since half of an explanation misleads."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from loop.analysis import drafts
from loop.analysis.context import Analysis
from loop.analysis.remarks import REPORTS, reports_nothing
from loop.store import evals, points
from loop.store.tables import Feedback, Point

if TYPE_CHECKING:
    from loop.likeness import Likeness

UNRELATED = 0.25
"""Two reports in one note are separate complaints below this cosine. Above it, one mostly explains the other."""

_NUMBERED = re.compile(r"(?:^|(?<=[\s:：;；。，]))[(（]?(\d{1,2})(?:[.)](?!\d)|[）、])\s*")
_BULLET = re.compile(r"^[ \t]*[-*•·–][ \t]+|[①-⑳]", re.MULTILINE)
_ANNOUNCES = re.compile(r"\b(?:issue|problem|mistake|error|thing)s\W*$|(?:问题|错误)\W*$", re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?<=[.!?;])(?<!\.\w\.)\s+|(?<=[。！？；])\s*|\s*\n\s*|[,，] ?(?=(?:and )?also\b|另外|而且)"
)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`')
_ADDS = re.compile(
    r"(?:and )?(?:(?:it|(?:the )?(?:agent|assistant|bot|model)) )?also\b|(?:plus|separately|additionally"
    r"|in addition|second(?:ly)?|another (?:issue|problem)|außerdem|además|de plus)\b|另外|此外|而且|还有|其次",
    re.IGNORECASE,
)


def split(text: str, likeness: "Likeness") -> list[str]:
    """A list's items, or else the runs of sentences that each make one complaint."""
    lead, items = _listed(text)
    if not items:
        return _by_sentence(text, likeness)
    if not lead or _ANNOUNCES.search(lead):
        return items
    # After any other colon come the steps or the instances of one mistake.
    return [text] if lead.endswith((":", "：")) else [lead, *items]


def _listed(text: str) -> tuple[str, list[str]]:
    marks: list[re.Match[str]] = []
    for mark in _NUMBERED.finditer(text):
        opens = not text[: mark.start()].rstrip(" \t")[-1:].isalnum()  # unlike "at step 1. Then"
        if int(mark[1]) == len(marks) + 1 and (marks or opens):
            marks.append(mark)
    marks = marks if len(marks) > 1 else list(_BULLET.finditer(text))
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    items = [text[mark.end() : end].strip(" \t\r\n;；,，") for mark, end in zip(marks, ends, strict=False)]
    return (text[: marks[0].start()].strip(), items) if len(items) > 1 and all(items) else ("", [])


def _by_sentence(text: str, likeness: "Likeness") -> list[str]:
    unquoted = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    starts = [0, *(end.end() for end in _SENTENCE_END.finditer(unquoted)), len(text)]
    found: list[str] = []
    for start, end in pairwise(starts):
        sentence = text[start:end]
        if found and len(sentence.encode()) > len("also: ") and _is_another(found[-1], sentence, likeness):
            found.append(sentence)
        else:
            found[-1:] = ["".join([*found[-1:], sentence])]
    return [point.strip(" \t\r\n;；,，") for point in found]


def _is_another(before: str, sentence: str, likeness: "Likeness") -> bool:
    if reports_nothing(before, likeness):
        return False
    if _ADDS.match(sentence):
        return True
    on_its_own = REPORTS.match(sentence) or (re.search(r"\n\s*$", before) and sentence[0].isupper())
    # Words alone cannot tell a new complaint from the same one in other words.
    return bool(
        on_its_own and not likeness.lacking and likeness.between([before], [sentence])[0, 0] < UNRELATED
    )


def find_points(analysis: Analysis, feedback_id: str | None = None) -> None:
    """Stores the points of this note, or of all. Those that a person or a settled eval relies on stay as they are."""
    store = analysis.workspace.store
    cited = {name for row in evals.rows(store) if drafts.is_settled(row) for name in row.feedback_ids}
    changed = []
    for name, group in groupby(points.load(store), lambda noted: noted.point.feedback_id):
        old, (note, *_) = zip(*group, strict=True)
        arranged = len(old) > 1 and any(point.placed_by != "code" or point.overruled for point in old)
        if feedback_id in (None, name) and name not in cited and not arranged:
            new = _points_of(note, old, analysis.likeness)
            if [(p.text, p.blame) for p in new] != [(p.text, p.blame) for p in old]:
                changed.append((note, new))
    points.replace(store, changed)


def _points_of(note: Feedback, old: Sequence[Point], likeness: "Likeness") -> list[Point]:
    texts = split(note.summary, likeness)
    stated = [
        note.expected_behavior,
        note.suggested_fix,
        *note.required_observations,
        *note.prohibited_claims,
    ]
    details = " ".join(filter(None, [note.theme, note.failure_type, *stated]))
    about = likeness.between([details], texts).argmax() if details and len(texts) > 1 else 0
    inherited = {"theme_id", "placed_by"} if old[0].placed_by == "person" else set()
    found = []
    for index, text in enumerate(texts):
        point = Point(
            feedback_id=note.feedback_id, has_details=index == about, **old[0].model_dump(include=inherited)
        )
        if len(texts) > 1:
            point.number, point.text = index + 1, text
        if old[0].overruled:
            point.blame, point.overruled = old[0].blame, True
        elif not (point.has_details and any(stated)) and reports_nothing(text, likeness):
            point.blame = "nobody"
        found.append(point)
    return found
