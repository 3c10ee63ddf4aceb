import random

import pytest

from loop.common.stats import rate_of
from loop.runs import baseline, gate
from loop.runs.rendering import rate_text
from loop.runs.trial import Trial
from loop.settings import GateSettings

SIMULATIONS = 200


FAILED, PASSED = (Trial(eval_id="e", case_id="c", number=0, verdict=verdict) for verdict in ("fail", "pass"))


def tried(chance, rate, times):
    return [PASSED if chance.random() < rate else FAILED for _ in range(times)]


def gate_status(chance, before, after):
    """Saves a baseline at the rates `before`, and gates a run at the rates `after`, as the runner does."""
    standings, results = {}, {}
    for case, (old, new) in enumerate(zip(before, after, strict=True)):
        passes = sum(gate.outcomes(tried(chance, old, baseline.TRIALS)))
        standing = standings["e", str(case)] = baseline.Standing(
            passes=passes, trials=baseline.TRIALS, content=""
        )
        trials = tried(chance, new, 1)
        if gate.in_doubt(trials, standing):
            trials += tried(chance, new, gate.RETRIALS - 1)
        results["e", str(case)] = gate.judge_case(trials, standing, len(before))
    return gate.decide(results, standings, GateSettings(), []).status


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ([0.97] * 50, [0.97] * 50, 0),
        ([0.97] * 50, [0.97] * 49 + [0], 1),
        ([0.97] * 50, [0.7] * 50, 1),
        ([0.97] * 49 + [0.05], [0.97] * 49 + [0.3], 1),
    ],
    ids=["unchanged-is-green", "one-broken-case-is-red", "all-a-little-worse-is-red", "a-lucky-pass-is-red"],
)
def test_chance_decides_the_gate_at_most_one_time_in_twenty(before, after, status):
    chance = random.Random(1)
    assert sum(gate_status(chance, before, after) == status for _ in range(SIMULATIONS)) >= 0.95 * SIMULATIONS


@pytest.fixture
def mostly(project):
    """Nine cases that pass and one that fails."""
    cases = [{"messages": "no" if n == 0 else "pong"} for n in range(10)]
    project.write_eval("echo", deterministic_assertions=[{"type": "contains", "value": "pong"}], cases=cases)
    project.write("agent.py", "def run(task):\n    return task.messages[-1]['content']")
    return project


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ("", 1),
        ('objectives = ["success >= 90%", "p95 steps <= 1"]', 0),
        ('objectives = ["success ≥ 92%"]', 1),
        ('objectives = ["p95 cost <= 1"]', 3),
        ('objectives = ["happiness >= 1"]', 2),
        ("thresholds = {echo = 0.9}", 0),
        ("thresholds = {echo = 0.95}", 1),
        ("thresholds = {typo = 0.1}", 2),
        ("no_new_failure = true", 2),
    ],
)
def test_settings_decide_what_gates(mostly, settings, status):
    mostly.write("regrade.toml", f'[run]\nagent = "agent.py:run"\n[gate]\n{settings}')
    mostly.run("run", status=status)


def test_no_new_failure_tolerates_only_what_the_baseline_failed(mostly):
    mostly.write("regrade.toml", '[run]\nagent = "agent.py:run"\n[gate]\nno_new_failure = true')
    mostly.run("run", "--save-baseline", status=None)
    assert (mostly.folder / "suites/main/baseline.json").exists()
    mostly.run("run")
    mostly.write("agent.py", "def run(task):\n    return 'pong' * (task.messages[-1]['content'] == 'no')")
    results = mostly.json("run", status=1)["results"]
    assert [(r["change"], r["trials"]) for r in results[:2]] == [("fixed", 10), ("new", 10)]


def test_a_threshold_may_name_an_eval_that_is_not_selected(mostly):
    mostly.write_eval("other", suite="second", rubric="Polite.")
    mostly.write(
        "regrade.toml", '[run]\nagent = "agent.py:run"\n[gate]\nthresholds = {echo = 0.9, other = 1}'
    )
    mostly.run("run", "--suite", "main", "--eval", "echo")


def test_the_summary_counts_the_failures_that_are_tolerated(mostly):
    mostly.write("regrade.toml", '[run]\nagent = "agent.py:run"\n[gate]\nobjectives = ["p95 steps <= 8"]')
    assert "The gate passed: 1 of 10 cases failed" in mostly.run("run", "--markdown", "run.md").out
    assert "1 of 10 cases failed" in (mostly.folder / "run.md").read_text()


def test_a_failed_gate_also_counts_the_cases_that_were_not_scored(mostly):
    mostly.write(
        "crash.py", "def run(task):\n    assert task.messages[-1]['content'] == 'no'\n    return 'no'"
    )
    out = mostly.run("run", "--agent", "crash.py:run", status=1).out
    assert "1 of 10 cases failed" in out and "9 of 10 cases could not be scored" in out


def test_a_rate_that_is_not_its_count_over_its_total_says_so():
    assert rate_text(rate_of([[True], [False] * 9])).startswith("50.0% (the mean of the cases; 1/10 in all; ")
    assert rate_text(rate_of([[True, False], [False] * 2])).startswith("25.0% (1/4; ")


def test_a_call_with_no_recording_is_no_finding(mostly):
    mostly.write("lost.py", "def run(task):\n    task.call_tool('refund', {'id': 'A-1'})\n    return 'pong'")
    assert mostly.json("run", "--agent", "lost.py:run", status=None)["unrecorded_calls"]
    assert mostly.json("findings") == []


def test_a_run_with_an_error_saves_no_baseline(mostly):
    mostly.run("run", "--agent", "agent.py:run", "--save-baseline", status=1)
    path = mostly.folder / "suites/main/baseline.json"
    saved = path.read_bytes()
    mostly.write(
        "crash.py", "def run(task):\n    assert task.messages[-1]['content'] != 'no'\n    return 'pong'"
    )
    out = mostly.run("run", "--agent", "crash.py:run", "--save-baseline", status=3).out
    assert "No baseline was saved, since 1 of 10 cases ended in error" in out and "commit" not in out
    assert path.read_bytes() == saved


@pytest.mark.parametrize("command", ["handoff -o", "export -o", "run --markdown", "run --junit"])
@pytest.mark.parametrize("folder", [".", "suites"])
def test_a_folder_is_refused_as_an_output(mostly, command, folder):
    assert "is a folder" in mostly.run(*command.split(), folder, status=2).err
