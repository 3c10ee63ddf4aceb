"""How long does removing secrets take? The floor writes the same records as JSON and reads them back."""

import json
import time

from benchmarks import data
from judges.redaction import remove_secrets

ROUNDS = 5


def records_in(paths):
    for path in paths:
        texts = path.read_text().split("\n") if path.suffix == ".jsonl" else [path.read_text()]
        yield from (json.loads(text) for text in texts if text.strip())


def seconds(work, records):
    taken = []
    for _ in range(ROUNDS):
        started = time.process_time()
        for record in records:
            work(record)
        taken.append(time.process_time() - started)
    return min(taken)


def main():
    if not data.DATA.exists():
        raise SystemExit(data.ABSENT)
    samples = [
        path for path in (data.SHARED / "formats/samples").rglob("*") if path.suffix in (".json", ".jsonl")
    ]
    works = {
        "floor": lambda record: json.loads(json.dumps(record)),
        "built-in patterns": remove_secrets,
        "with a pattern of your own": lambda record: remove_secrets(record, [r"ACME-\d+"]),
    }
    for name, paths in (
        ("chat logs", [data.DATA / "retail/traces.jsonl"]),
        ("samples of every format", samples),
    ):
        records = list(records_in(paths))
        size = sum(path.stat().st_size for path in paths) / 1e8
        taken = {label: seconds(work, records) for label, work in works.items()}
        for label, spent in taken.items():
            print(
                f"{name}, {label}: {spent / size:.1f} s per 100 MB, {spent / taken['floor']:.1f}x the floor"
            )


if __name__ == "__main__":
    main()
