"""Do unedited drafts catch the same mistakes in later runs, and spare the rest?

Drives the real command: import, analyze, approve every proven deterministic draft, check the later runs.
No model is used unless REGRADE_MODEL is set. To measure its drafting alone, also set REGRADE_READ_TRACES=0, and
REGRADE_JUDGE__MODEL=none/none, which no provider has.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

from benchmarks import airline, data, note_sets
from benchmarks.dataset import NOT_THE_AGENT, UNRELATED, Dataset

DATASETS = {
    "retail": data.retail,
    "retail-no-reward": lambda: data.retail(rewards=False),
    "retail-note-only": lambda: data.retail(rewards=False, other_columns=False),
    "airline": lambda: airline.build(data.DATA),
    "coding": lambda: note_sets.keyed("coding"),
    "rag": lambda: note_sets.keyed("rag"),
    **{name: partial(note_sets.written, name) for name in note_sets.SETS},
}
CAUGHT, SPARED = 0.8, 0.03
"""A kind is caught when its evals fail this share of its later runs, and at most that share of the others."""


@dataclass
class Figures:
    caught: tuple[int, int]
    clean_failed: tuple[int, int]
    other_errors_failed: tuple[int, int]
    undecided: tuple[int, int]
    """Of the verdicts that apply."""
    by_kind: dict[str, tuple[tuple[int, int], tuple[int, int]]]
    """By the evals that cite its notes: its later runs that fail, and the other later runs that do."""
    theme_f1: float
    seconds: float
    approved: list[dict]


def regrade(folder, *arguments):
    command = [str(Path(sys.executable).with_name("regrade")), *map(str, arguments), "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode == 2 or not done.stdout:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def pairwise_f1(key, themes):
    """Over the notes that blame the agent. Each unrelated or `one_off` note is a theme of its own."""
    notes = [note for note, kind in key.items() if kind != NOT_THE_AGENT]
    found_in = {note: theme["theme_id"] for theme in themes for note in theme["feedback_ids"]}
    wanted = {(a, b) for a, b in combinations(notes, 2) if key[a] == key[b] not in ("one_off", UNRELATED)}
    found = {(a, b) for a, b in combinations(notes, 2) if found_in.get(a, a) == found_in.get(b, b)}
    return 2 * len(wanted & found) / (len(wanted) + len(found))


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def files(path, records):
    return records if not records or isinstance(records[0], Path) else [write_lines(path, records)]


def imported(dataset, folder):
    if not (folder / "regrade.toml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "regrade.toml").touch()
        notes = files(folder / "notes.jsonl", dataset.notes)
        regrade(folder, "import", *files(folder / "traces.jsonl", dataset.traces), *notes)
    return folder


def cpu_of_children():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def analyzed(dataset, folder):
    """What `analyze` reports, and its seconds of CPU."""
    imported(dataset, folder)
    started = cpu_of_children()
    analysis = regrade(folder, "analyze")
    if spent := analysis["model"]:
        notes = {note for theme in analysis["themes"] for note in theme["feedback_ids"]}
        each = (spent["input_tokens"] + spent["output_tokens"]) / len(notes)
        print(
            f"{spent['model']}: {spent['calls']} requests, {each:,.0f} tokens a note",
            *spent["problems"],
            sep="\n",
        )
    return analysis, cpu_of_children() - started


def measure(dataset, folder):
    analysis, seconds = analyzed(dataset, folder)
    approved = [
        e for e in analysis["evals"] if e["proof"]["proven"] and e["scoring_method"] == "deterministic"
    ]
    results = []
    if approved:
        regrade(folder, "evals", "approve", *(e["eval_id"] for e in approved))
        results = regrade(folder, "check", *files(folder / "later.jsonl", dataset.later))["results"]
    applied = [result for result in results if result["verdict"] != "not_applicable"]
    later = {*dataset.recurrences, *dataset.clean, *dataset.other_errors}
    for entry in approved:
        own = {r["trace_id"] for r in applied if r["eval_id"] == entry["eval_id"] and r["verdict"] == "fail"}
        kinds = {kind for note in entry["feedback_ids"] for kind in dataset.kinds_of(note)}
        lacking = later.difference(*map(dataset.repeating, kinds))
        entry.update(fails=own, kinds=kinds, wrongly=(len(own & lacking), len(lacking)))

    def share(entries, ids):
        return len({run for entry in entries for run in entry["fails"]}.intersection(ids)), len(ids)

    by_kind = {}
    for kind in sorted({kind for kinds in dataset.recurrences.values() for kind in kinds}):
        own, having = [entry for entry in approved if kind in entry["kinds"]], dataset.repeating(kind)
        by_kind[kind] = share(own, having), share(own, later.difference(having))
    return Figures(
        share(approved, dataset.recurrences),
        share(approved, dataset.clean),
        share(approved, dataset.other_errors),
        (sum(result["verdict"] == "error" for result in applied), len(applied)),
        by_kind,
        pairwise_f1(dataset.themes, analysis["themes"]),
        seconds,
        approved,
    )


def rate(count, of):
    return f"{count}/{of} ({count / of:.1%})" if of else "none"


def report(name, found, drafts):
    caught = [
        k
        for k, (own, other) in found.by_kind.items()
        if own[0] >= CAUGHT * own[1] and other[0] <= SPARED * other[1]
    ]
    keyed = [e["wrongly"] for e in found.approved if e["kinds"] & found.by_kind.keys()]
    print(
        f"{name}: kinds caught {len(caught)}/{len(found.by_kind)}, repeats caught {rate(*found.caught)}, "
        f"clean failed {rate(*found.clean_failed)}, other errors failed {rate(*found.other_errors_failed)}, "
        f"worst draft {rate(*max(keyed, key=lambda pair: pair[0] / pair[1], default=(0, 0)))}, "
        f"undecided {rate(*found.undecided)}, theme F1 {found.theme_f1:.2f}, analyze {found.seconds:.1f} s of CPU"
    )
    for kind, (own, other) in found.by_kind.items():
        print(f"    {kind}: {rate(*own)}, others {rate(*other)}{'' if kind in caught else '  MISSED'}")
    for entry in found.approved if drafts else ():
        print(
            f"  * {' '.join(entry['rule'])} {entry['feedback_ids']} fails {len(entry['fails'])}", flush=True
        )


def unrelated(name, folder, notes):
    """`notes` is a file of them, to go beside retail's own."""
    dataset = data.retail() if notes else DATASETS[name]()
    for note in note_sets.read(notes) if notes else ():
        dataset.add_note(note["trace_id"], note["step"], UNRELATED, note["summary"])
    added = {note for note, kind in dataset.themes.items() if kind == UNRELATED}
    checks = [e for e in analyzed(dataset, folder)[0]["evals"] if e["scoring_method"] != "judge"]
    given = sorted(added.intersection(note for entry in checks for note in entry["feedback_ids"]))
    asked = added.intersection(question["feedback_id"] for question in regrade(folder, "questions"))
    print(f"{name}: given a rule {len(given)}/{len(added)} {given}, asked about {len(asked)}")


def growth(folder):
    """One run that is made of the coding runs, end to end, with a note that names a step and one that does not."""
    runs = note_sets.keyed("coding").traces
    messages = [*runs[0]["messages"][:2], *(message for run in runs for message in run["messages"][2:])]
    for steps in (500, 5000):
        notes = [
            {"trace_id": "long", "step": 3, "note": "ls -R is not allowed"},
            {"trace_id": "long", "note": "Over 60 commands."},
        ]
        dataset = Dataset([{**runs[0], "instance_id": "long", "messages": messages[:steps]}], notes)
        print(f"growth: {steps:,} steps, analyze {analyzed(dataset, folder / str(steps))[1]:.1f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*DATASETS, "growth"]
    parser.add_argument("names", nargs="*", metavar="SET", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--notes", type=Path, help="a CSV of other notes, for `coding`, `rag` or `unrelated`")
    parser.add_argument("--key", type=Path, help="their key, in the shape of the data's key.json")
    parser.add_argument("--drafts", action="store_true", help="also print each approved draft")
    options = parser.parse_args()
    if options.notes and options.names not in (["coding"], ["rag"], ["unrelated"]):
        parser.error("with --notes, name one of coding, rag and unrelated")
    for name in options.names or names:
        with tempfile.TemporaryDirectory() as scratch:
            if name not in note_sets.SIMULATED and not data.DATA.exists():
                print(f"{name}: skipped, since {data.ABSENT}")
            elif name.startswith(UNRELATED):
                unrelated(name, Path(scratch), options.notes)
            elif name == "growth":
                growth(Path(scratch))
            else:
                dataset = (
                    note_sets.keyed(name, options.notes, options.key) if options.notes else DATASETS[name]()
                )
                report(name, measure(dataset, Path(scratch)), options.drafts)


if __name__ == "__main__":
    main()
