"""Sets of notes with their keys: those of the public data, and the model-written ones in `sets`.

A set names its runs: public ones, or a simulated agent's in `sets/runs`. Each kind of mistake has its notes, as
trace, step and text, and the later runs that have it. A set with only `unrelated` notes goes beside the data's own.
"""

import csv
import gzip
import json
import lzma
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks import data
from benchmarks.dataset import UNRELATED, Dataset

FOLDER = Path(__file__).with_name("sets")
SETS = sorted(path.stem for path in FOLDER.glob("*.yaml"))
SIMULATED = sorted(path.name.partition(".")[0] for path in FOLDER.glob("runs/*"))


def _dataset(name, later_by_kind):
    if name in SIMULATED:
        rows = json.loads(lzma.decompress((FOLDER / "runs" / f"{name}.json.xz").read_bytes()))
    else:
        packed = {part: (data.DATA / name / f"{part}.jsonl.gz").read_bytes() for part in ("runs", "later")}
        rows = {
            part: [*map(json.loads, gzip.decompress(lines).splitlines())] for part, lines in packed.items()
        }
    ids = [run.get("instance_id") or run["id"] for run in rows["later"]]
    made = {run: [kind for kind, runs in later_by_kind.items() if run in runs] for run in ids}
    return Dataset(
        traces=rows["runs"],
        later=rows["later"],
        recurrences={run: kinds for run, kinds in made.items() if kinds},
        clean=[run for run, kinds in made.items() if not kinds],
    )


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def keyed(name, notes=None, key=None):
    """A notes file and a key in the shape of those in the data's folder, which are the default."""
    kinds = json.loads(Path(key or data.DATA / name / "key.json").read_text())["kinds"]
    dataset = _dataset(name, {kind: entry["later"] for kind, entry in kinds.items()})
    dataset.notes = read(notes or data.DATA / name / "notes.csv")
    dataset.themes = {note: kind for kind, entry in kinds.items() for note in entry["notes"]}
    return dataset


def written(name):
    found = YAML(typ="safe").load(FOLDER / f"{name}.yaml")
    runs, kinds = found["runs"], found["kinds"]
    if list(kinds) == [UNRELATED]:
        dataset = data.retail() if runs == "retail" else keyed(runs)
    else:
        dataset = _dataset(runs, {kind: entry.get("later", "").split() for kind, entry in kinds.items()})
    for kind, entry in kinds.items():
        for trace_id, step, text in entry["notes"]:
            dataset.add_note(trace_id, step, kind, text)
    return dataset
