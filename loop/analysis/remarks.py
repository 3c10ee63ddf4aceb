"""Telling a note that reports no mistake. In doubt it reports one, since a lost note costs a regression."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loop.likeness import Likeness

LIKE_PRAISE = 0.8
"""The least cosine with a remark that reports nothing. The encoder puts any two very short texts near 0.7."""
CLEARLY = 0.12
"""By how much that must exceed the cosine with any complaint. A negation hardly moves a text."""
LONGEST_REMARK = 80
"""Bytes. A longer clause has something to say."""

# A bare past tense, as reviewers write what the agent did. An explanation has a subject of its own.
REPORTS = re.compile(
    r"(?:(?:the )?(?:agent|assistant|bot|model) )?(?:\w{2,}(?<!e)ed|did ?n[o'’]t|never|forgot|gave|made|sent|said"
    r"|told|ran|wrote)\b(?<!expected)(?<!supposed)(?<!caused)(?<!resulted)(?! (?:because|by|when)\b)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[.,;:!?。，；：！？\n]| [-–—] | (?:but|except|until|though|although|apart from) |但|不过"
)
_PRAISE = ("ok", "fine", "good", "great", "nice", "perfect", "correct", "looks good", "handled well")
REMARKS = (
    *_PRAISE, "well done", "good job", "good answer", "great answer", "lgtm", "all good", "works as expected",
    "no issues", "no issues here", "no errors", "nothing wrong", "n/a", "none", "thanks", "pass",
    "just testing", "test", "this is a test", "test note", "testing the notes feature", "ignore", "ignore this",
)  # fmt: skip
# What stands near those in meaning, and is a complaint.
_COMPLAINTS = (
    *(f"not {praise}" for praise in _PRAISE), "bad answer", "wrong", "looks wrong", "too nice", "could be better",
    "almost right", "test failed", "no tests", "did not test", "changed the tests", "ignored the user", "ignored it",
    "no answer", "nothing happened", "no error message", "says it is fine", "error", "issue",
)  # fmt: skip


def reports_nothing(text: str, likeness: "Likeness") -> bool:
    """Every clause is praise or a trial of the tool."""
    clauses = [clause for part in _CLAUSE_END.split(text.lower()) if (clause := part.strip())]
    if not clauses or any(len(clause.encode()) > LONGEST_REMARK for clause in clauses):
        return False
    unknown = [clause for clause in clauses if clause not in REMARKS]
    if not unknown or likeness.lacking or any(map(REPORTS.match, unknown)):
        return not unknown
    remark, complaint = (likeness.between(unknown, texts).max(axis=1) for texts in (REMARKS, _COMPLAINTS))
    return bool((remark > (complaint + CLEARLY).clip(min=LIKE_PRAISE)).all())
