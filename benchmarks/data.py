"""Where the public data lives, and the retail runs as a dataset."""

import csv
import json
import os
from pathlib import Path

from benchmarks.dataset import Dataset

SHARED = Path(os.environ.get("REGRADE_SHARED", Path(__file__).parents[2] / "shared"))
DATA = SHARED / "data"
ABSENT = f"the public data is not in {DATA}; see docs/benchmarks.md"


def retail(rewards=True, other_columns=True):
    """`later` holds the paths of the tau2-bench files, which Regrade reads itself."""
    traces = [json.loads(line) for line in (DATA / "retail/traces.jsonl").read_text().splitlines()]
    notes = list(csv.DictReader((DATA / "retail/notes.csv").open(newline="")))
    if not rewards:
        traces = [{key: value for key, value in trace.items() if key != "reward"} for trace in traces]
    if not other_columns:
        notes = [{key: note[key] for key in ("feedback_id", "trace_id", "step", "note")} for note in notes]
    key = json.loads((DATA / "retail-later/key.json").read_text())
    return Dataset(
        traces=traces,
        notes=notes,
        themes={
            row["feedback_id"]: row["theme"]
            for row in csv.DictReader((DATA / "retail/themes-key.csv").open())
        },
        later=sorted((DATA / "retail-later").glob("*.json.gz")),
        recurrences=key["recurrences"],
        clean=key["clean"],
        other_errors=key["other_errors"],
        recurs_as={
            "no_authentication": ["lookup_before_authentication"],
            "items_changed_too_early": ["address_change_after_item_change"],
            "partial_cancellation": ["item_lists_differ_in_length", "item_replaced_by_itself"],
        },
    )
