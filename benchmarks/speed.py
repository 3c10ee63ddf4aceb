"""`check`, judge calls and `run`, each beside a floor and its peers in the same run.

uv run --with pydantic-evals python -m benchmarks.speed
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from judges.yaml_files import read_yaml, to_yaml
from tests.support.scripted_model import Reply, ScriptedModel

REGRADE = str(Path(sys.executable).with_name("regrade"))
PEERS = str(Path(__file__).with_name("peers.py"))
WORDS = ["invoice", "paid", "total", "thanks", "today"]
ANSWERS, RUNS, CALLS, CASES, AT_ONCE, DELAY = 2000, 10_000, 500, 1000, 32, 0.2
AGENT = "def run(task):\n    return task.call_tool('ping')\n"


def whole(folder, *command, status=0):
    """Seconds, peak megabytes and processor seconds of one process, which has to end with this status."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "DO_NOT_TRACK": "1", "PYTHONDONTWRITEBYTECODE": ""},
    )
    out = process.stdout.read()
    _, ended, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        raise RuntimeError(f"{command} failed: {out[-500:]}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


def in_turn(rounds, **runs):
    """The medians of each, taken in turn so that a drift in the machine's speed falls on all alike."""
    runs = {name: run for name, run in runs.items() if name != "pydantic_evals" or find_spec(name)}
    taken = [{name: run() for name, run in runs.items()} for _ in range(rounds)]
    return {name: list(map(median, zip(*(one[name] for one in taken), strict=True))) for name in runs}


def write(folder, count, **spec):
    text = " ".join(WORDS) + " lorem" * 165
    with (folder / "answers.jsonl").open("w") as out:
        for n in range(count):
            messages = [{"role": "user", "content": f"Question {n}"}, {"role": "assistant", "content": text}]
            out.write(json.dumps({"id": f"t{n}", "messages": messages}) + "\n")
    (folder / "suites/main").mkdir(parents=True, exist_ok=True)
    (folder / "suites/main/e.yaml").write_text(to_yaml({"eval_id": "e", **spec}))


def afresh(folder, status=0):
    for path in folder.glob(".regrade/verdicts.db*"):
        path.unlink()
    return whole(folder, REGRADE, "check", status=status)


def check(folder, rounds):
    write(folder, ANSWERS, deterministic_assertions=[{"type": "contains", "value": word} for word in WORDS])
    whole(folder, REGRADE, "import", "answers.jsonl")
    found = in_turn(
        rounds,
        floor=lambda: whole(folder, sys.executable, PEERS, "plain", *WORDS),
        regrade_file=lambda: whole(folder, REGRADE, "check", "answers.jsonl"),
        regrade_store=lambda: afresh(folder),
        pydantic_evals=lambda: whole(folder, sys.executable, PEERS, "evals_check", *WORDS),
    )
    for name, (seconds, megabytes, _) in found.items():
        ratio = (
            f", {found['pydantic_evals'][0] / seconds:.1f}x as fast as pydantic-evals"
            if "pydantic_evals" in found
            else ""
        )
        print(f"check, {name}: {seconds:.2f} s, {megabytes:.0f} MB{ratio}")


def write_retail(folder):
    """The public retail runs, repeated under new ids, and a suite for them."""
    # Imported late, since a child's peak memory starts at its parent's.
    from benchmarks import data
    from benchmarks.scale import write_lines
    from loop.runs.conversation import as_chat
    from loop.transfer.reader import Reader

    if not data.DATA.exists():
        raise FileNotFoundError(data.ABSENT)
    with Reader() as reader:
        paths = [data.DATA / "retail/traces.jsonl", *data.retail().later]
        chats = [as_chat(trace.transcript.steps) for trace in reader.traces(paths)]
    write_lines(
        folder / "runs.jsonl", ({"id": f"t{n}", "messages": chats[n % len(chats)]} for n in range(RUNS))
    )
    suite, evals = folder / "suites/main", read_yaml(Path(__file__).with_name("retail_evals.yaml"))
    suite.mkdir(parents=True)
    (suite / "tools.yaml").write_text(
        to_yaml({"tools": {name: {"changes": False} for name in evals.pop("look-ups")}})
    )
    for name, rule in evals.items():
        (suite / f"{name}.yaml").write_text(to_yaml({"eval_id": name, "deterministic_assertions": [rule]}))
    whole(folder, REGRADE, "import", "runs.jsonl")


def store(folder, rounds):
    try:
        write_retail(folder)
    except FileNotFoundError as absent:
        print(f"store: skipped, as {absent}")
        return
    found = in_turn(
        rounds,
        floor=lambda: whole(folder, sys.executable, PEERS, "stored"),
        first=lambda: afresh(folder, status=1),
        second=lambda: whole(folder, REGRADE, "check", status=1),
    )
    for name, (seconds, _, cpu) in found.items():
        ratio = seconds / found["floor"][0]
        print(f"store, {name}: {seconds:.1f} s, {ratio:.1f}x the floor; {cpu:.1f} s of CPU")


def judge(folder, rounds):
    """Timed at the stub, from the first call's arrival to the last one's answer, which leaves the imports aside."""
    write(folder, CALLS, rubric="The answer is polite.")
    with ScriptedModel() as stub:
        arrivals = []

        def answer(request):
            arrivals.append(time.perf_counter())
            return Reply({"verdict": "pass", "reason": "It is.", "pass": True, "score": 1}, delay=DELAY)

        def at_the_stub(*command, cached=False):
            for path in () if cached else folder.glob(".regrade/replies.db*"):
                path.unlink()
            arrivals.clear()
            whole(folder, *command)
            return (max(arrivals) + DELAY - min(arrivals) if arrivals else 0), len(arrivals)

        stub.answer = answer
        (folder / "regrade.toml").write_text(
            f'model = "openai/stub"\napi_base = "{stub.url}"\napi_key = "none"\nconcurrency = {AT_ONCE}\n'
        )
        peers = {
            name: lambda name=name: at_the_stub(sys.executable, PEERS, name, stub.url, str(AT_ONCE))
            for name in ("litellm_threads", "litellm_async", "evals_judge")
        }
        peers["pydantic_evals"] = peers.pop("evals_judge")
        found = in_turn(rounds, **peers, regrade=lambda: at_the_stub(REGRADE, "check", "answers.jsonl"))
        print(f"judge, floor: {-(-CALLS // AT_ONCE) * DELAY:.1f} s")
        best = min(found["litellm_threads"][0], found["litellm_async"][0])
        for name, (seconds, calls) in found.items():
            print(
                f"judge, {name}: {seconds:.2f} s for {calls:.0f} calls, {seconds / best:.2f}x the faster litellm"
            )
        print(
            f"judge, a cached rerun: {at_the_stub(REGRADE, 'check', 'answers.jsonl', cached=True)[1]} calls"
        )


def run(folder, rounds):
    (folder / "agent.py").write_text(AGENT)

    def cases(count):
        made = [
            {"messages": f"Ping {n}", "recordings": [{"tool": "ping", "result": "pong"}]}
            for n in range(count)
        ]
        write(folder, 0, deterministic_assertions=[{"type": "contains", "value": "pong"}], cases=made)
        return whole(folder, REGRADE, "run", "--agent=agent.py:run")

    found = in_turn(
        rounds,
        one=lambda: cases(1),
        all=lambda: cases(CASES),
        floor=lambda: whole(folder, sys.executable, PEERS, "pipe", str(CASES)),
    )
    each = (found["all"][0] - found["one"][0]) / (CASES - 1)
    print(
        f"run, {CASES} cases: {found['all'][0]:.2f} s in all, and {1000 * each:.1f} ms for each case after the first"
    )
    print(f"run, floor (two round trips a case to a child process): {found['floor'][0]:.2f} s")


def start(folder, rounds):
    found = in_turn(
        rounds * 3,
        floor=lambda: whole(folder, sys.executable, "-c", ""),
        help=lambda: whole(folder, REGRADE, "--help"),
    )
    print(f"--help: {found['help'][0]:.2f} s; Python alone: {found['floor'][0]:.2f} s")


def main():
    works = {work.__name__: work for work in (start, check, judge, run, store)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORK", help=f"any of {', '.join(works)}; all by default")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    for name in options.names or works:
        with tempfile.TemporaryDirectory() as folder:
            works[name](Path(folder), options.rounds)


if __name__ == "__main__":
    main()
