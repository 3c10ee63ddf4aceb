"""Which sort of complaint a note makes, by a linear model of its meaning and its words.

It learns from `complaints.txt`: model-written notes from many trades, under their sorts. Their subjects cancel out,
which those of a few abstract sentences would not. The last six sorts, such as tone, are those that no check states.
"""

from functools import cache
from pathlib import Path

import numpy as np

from loop.likeness import Likeness, spelling
from loop.likeness.bert import Vectors

EXAMPLES = Path(__file__).with_suffix(".txt")
FITTED = Path(__file__).with_suffix(".npz")
"""The weights for the default encoder, which takes 20 s to read the examples. `benchmarks/fit_search.py` writes it."""
UNSTATED = ("tone", "unclear", "omitted", "unhelpful", "misread", "quality")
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
RIDGE, SHARPNESS = 2, 18
"""The penalty on the weights, and the factor that makes scores logs of odds. Both did best on unseen notes."""
SAME_ENCODER = 0.999
"""The cosine between two encoders' vectors for one text, rounding aside."""
_BY_WORDS = Likeness(spelling.encode, "words are counted beside meaning")


@cache
def examples() -> dict[str, list[str]]:
    blocks = (block.splitlines() for block in EXAMPLES.read_text(encoding="utf-8").split("\n\n"))
    return {sort.strip("[]"): notes for sort, *notes in blocks}


def _encoded(likeness: Likeness, texts: list[str]) -> Vectors:
    return np.hstack([_BY_WORDS.vectors(texts), *[likeness.vectors(texts)] * (not likeness.lacking)])


def witness(likeness: Likeness) -> Vectors:
    return likeness.vectors([" ".join(UNSTATED)]).ravel()


def fit(likeness: Likeness) -> Vectors:
    """Ridge regression, with a column for each sort."""
    x = _encoded(likeness, [note for notes in examples().values() for note in notes])
    sorts = np.repeat(np.eye(len(examples()), dtype=x.dtype), [*map(len, examples().values())], axis=0)
    return x.T @ np.linalg.solve(x @ x.T + RIDGE * np.eye(len(x), dtype=x.dtype), sorts - sorts.mean(axis=0))


@cache
def _weights(likeness: Likeness) -> Vectors:
    with np.load(FITTED) as fitted:
        own, theirs = witness(likeness), fitted["witness"]
        is_fitted = own.shape == theirs.shape and own @ theirs > SAME_ENCODER
        return fitted["weights"].astype(np.float32) if is_fitted else fit(likeness)


def chances(likeness: Likeness, texts: list[str]) -> Vectors:
    """A row for each text, with the chance of each sort in the order of the examples."""
    odds = np.exp(SHARPNESS * _encoded(likeness, texts) @ _weights(likeness))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
