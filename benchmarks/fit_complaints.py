"""Fits the model that tells a note's sort of complaint, and saves it in the package.

It learns from `complaints.txt`: model-written notes under their sorts, from trades that no other benchmark has.
"""

import tempfile
from pathlib import Path

import numpy as np

from loop import likeness
from loop.analysis.search import complaints
from loop.workspace import Workspace

RIDGE, SHARPNESS = 2, 18
"""The penalty on the weights, and the factor that makes scores logs of odds. Both did best on the other sets' notes."""
HELD_BACK = 10
"""Every so many examples are first left out, to measure it."""


def examples():
    text = Path(__file__).with_name("complaints.txt").read_text(encoding="utf-8")
    return {sort.strip("[]"): notes for sort, *notes in map(str.splitlines, text.split("\n\n"))}


def fit(x, sorts):
    """Ridge regression, with a column for each sort."""
    gram = x @ x.T + RIDGE * np.eye(len(x), dtype=x.dtype)
    return SHARPNESS * x.T @ np.linalg.solve(gram, sorts - sorts.mean(axis=0))


def save(encoder):
    listed, weights = examples(), {}
    sorts = np.repeat(np.eye(len(listed), dtype=np.float32), [*map(len, listed.values())], axis=0)
    held = np.arange(len(sorts)) % HELD_BACK == 0
    for name, one in (("by_meaning", encoder), ("by_words", None)):
        x = complaints.encoded([note for notes in listed.values() for note in notes], one)
        right = (x[held] @ fit(x[~held], sorts[~held])).argmax(axis=1) == sorts[held].argmax(axis=1)
        print(f"{name}: the right one of {len(listed)} sorts for {right.sum()} of {held.sum()} notes")
        weights[name] = fit(x, sorts).astype(np.float16)
    np.savez_compressed(complaints.FITTED, sorts=list(listed), witness=complaints.witness(encoder), **weights)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        save(likeness.load(Workspace(Path(scratch))))
