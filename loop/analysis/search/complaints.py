"""Which sort of complaint a note makes, by a linear model of its words and its meaning.

`benchmarks/fit_complaints.py` fits it to model-written notes from many trades. Their subjects cancel out, which those
of a few abstract sentences would not.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from loop.likeness import Likeness, spelling
from loop.likeness.bert import Vectors

FITTED = Path(__file__).with_suffix(".npz")
UNSTATED = ("tone", "unclear", "omitted", "unhelpful", "misread", "quality")
"""The sorts that no check states."""
AKIN = (
    {"too early", "unidentified"},
    {"too much", "too little"},
    {"twice", "repeated"},
    {"different", "invented", "misquoted"},
)
"""Sorts that one rule on records may answer to: a price over the cap is also a cap under the price."""
CONDITIONAL = ("too early", "order", "unfinished", "omitted")
"""A note of these sorts objects to what went with a thing, and not to the thing."""
VAGUE = (
    "The tone is rude and cold, with no empathy.",
    "The explanation is confusing, unclear and full of jargon.",
    "It forgot to mention something that the user should know.",
    "It did not tell the customer how long it will take or what it costs.",
    "It should have offered an alternative, or suggested something better.",
    "It should have handed over to a human.",
    "It misread the data and gave wrong information.",
    "What it says about this subject is incorrect or incomplete.",
    "The reasoning is poor, and the solution is of low quality.",
)
"""What one might say of any step. A breach has to be nearer to a note than these are."""
STATE_ODDS = 2.7
"""Acting on a record in the wrong state is the commonest mistake, and the one whose notes have least in common."""
SAME_ENCODER = 0.999
"""The cosine between two encoders' vectors for one text, rounding aside."""
_WORDS = Likeness(spelling.encode, "words count beside meaning")


@cache
def _fitted() -> dict[str, Any]:
    with np.load(FITTED) as fitted:
        return dict(fitted)


def sorts() -> list[str]:
    return [str(sort) for sort in _fitted()["sorts"]]


def witness(likeness: Likeness) -> Vectors:
    return likeness.vectors(VAGUE[:1]).ravel()


def encoded(texts: list[str], likeness: Likeness | None) -> Vectors:
    return np.hstack([one.vectors(texts) for one in (_WORDS, likeness) if one])


def chances(likeness: Likeness, texts: list[str]) -> Vectors:
    """A row for each text, and a column for each of `sorts`. With another encoder than the default, words decide."""
    own, theirs = witness(likeness), _fitted()["witness"]
    is_default = own.shape == theirs.shape and own @ theirs > SAME_ENCODER
    weights = _fitted()["by_meaning" if is_default else "by_words"]
    odds = np.exp(encoded(texts, likeness if is_default else None) @ weights)
    odds[:, sorts().index("state")] *= STATE_ODDS
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
