"""How do import, analyze and check grow with the store?

Drives the real command at two sizes. The traces are the runs of four simulated trades, repeated under new ids,
and the notes are theirs, each on a copy of its own run. The floor parses the same file and inserts it into SQLite.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from benchmarks import note_sets

NEW_SHARE = 0.01


def write_lines(path, records):
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def write_data(folder, trace_count, note_count):
    datasets = [note_sets.written(name) for name in ("clinic", "bank", "devops", "library")]
    runs = [run for dataset in datasets for run in (*dataset.traces, *dataset.later)]
    by_id = {run["id"]: run for run in runs}
    notes = list(islice(cycle(note for dataset in datasets for note in dataset.notes), note_count))

    def copies(chosen, prefix):
        return ({**run, "id": f"{prefix}-{number}"} for number, run in enumerate(chosen))

    def every_run():
        yield from copies((by_id[note["trace_id"]] for note in notes), "noted")
        yield from copies(islice(cycle(runs), trace_count - note_count), "run")

    write_lines(folder / "traces.jsonl", every_run())
    write_lines(folder / "new.jsonl", copies(islice(cycle(runs), int(trace_count * NEW_SHARE)), "new"))
    write_lines(
        folder / "notes.jsonl",
        ({**note, "feedback_id": f"note-{n}", "trace_id": f"noted-{n}"} for n, note in enumerate(notes)),
    )


def floor(folder):
    started = time.process_time()
    with closing(sqlite3.connect(folder / "floor.db")) as db, db, (folder / "traces.jsonl").open() as lines:
        db.execute("CREATE TABLE trace (id TEXT PRIMARY KEY, body TEXT)")
        db.executemany("INSERT INTO trace VALUES (?, ?)", ((json.loads(line)["id"], line) for line in lines))
    return time.process_time() - started


def regrade(folder, *arguments):
    """The processor seconds and the peak megabytes of one command. What it prints is left in `out`."""
    command = [str(Path(sys.executable).with_name("regrade")), *arguments]
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        process = subprocess.Popen(command, cwd=folder, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    errors = (folder / "err").read_text()
    if process.returncode not in (0, 1) or "Traceback" in errors:
        raise RuntimeError(f"regrade {arguments[0]} ended with {process.returncode}: {errors[-2000:]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(folder, trace_count, note_count, eval_count):
    (folder / "regrade.toml").touch()
    write_data(folder, trace_count, note_count)
    yield "floor", (floor(folder), None)
    yield "import", regrade(folder, "import", "traces.jsonl", "notes.jsonl")
    yield "analyze", regrade(folder, "analyze", "--json")
    drafts = json.loads((folder / "out").read_text())["evals"]
    yield "analyze, nothing new", regrade(folder, "analyze")
    yield "themes", regrade(folder, "themes", "--json")
    regrade(folder, "import", "new.jsonl")
    yield f"analyze, {NEW_SHARE:.0%} new traces", regrade(folder, "analyze")
    proven = [draft["eval_id"] for draft in drafts if draft["proof"]["proven"]][:eval_count]
    regrade(folder, "evals", "approve", *proven)
    yield "check", regrade(folder, "check")
    print(f"  {len(drafts)} drafts; checked by {len(proven)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=int, nargs=2, default=[10_000, 100_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--notes", type=int, nargs=2, default=[100, 1000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--evals", type=int, default=10, help="how many proven drafts `check` scores by")
    options = parser.parse_args()
    smaller = {}
    for trace_count, note_count in zip(options.traces, options.notes, strict=True):
        print(f"{trace_count:,} traces and {note_count:,} notes, in processor seconds")
        figures = {}
        with tempfile.TemporaryDirectory() as folder:
            for work, (seconds, megabytes) in measure(Path(folder), trace_count, note_count, options.evals):
                figures[work] = seconds
                line = f"  {work:<24}{seconds:8.1f} s {seconds / figures['floor']:7.1f}x the floor"
                line += f"{megabytes:7.0f} MB" if megabytes else " " * 10
                print(line + (f"   grew {seconds / smaller[work]:.1f}x" if smaller else ""), flush=True)
        smaller = figures


if __name__ == "__main__":
    main()
