"""Real exports of each format, against the counts that come with them."""

import json

import pytest

from benchmarks import data

FORMATS = data.SHARED / "formats"
EXPECTED = json.loads((FORMATS / "expected.json").read_text())["samples"] if FORMATS.exists() else {}
COUNTS = ("model_calls", "tool_calls_requested", "tool_calls_with_result", "input_tokens", "output_tokens")
WORDED_AS_ADVICE = {"codex/v0.123-subagents-parent.jsonl": 2}
"""Refusals with no word of failure in them."""


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_its_counts(project, name):
    expected = EXPECTED[name]
    project.run("import", FORMATS / "samples" / name)
    rows = project.json("traces")
    assert len(rows) == expected["traces"]
    found = {key: sum(row[key] or 0 for row in rows) for key in COUNTS if expected[key] is not None}
    assert found == {key: expected[key] for key in found}
    # The unflagged failures are model-labelled, from the payloads.
    failed = expected["failed_tool_calls"] + expected["unflagged_failures"] - WORDED_AS_ADVICE.get(name, 0)
    assert sum(row["failed_tool_calls"] for row in rows) == failed
