import gzip
import json
import random
from itertools import combinations

import pytest

from loop.runs.difference import difference
from tests.support.chats import log, say


def labelled(project, label, outcomes, **fields):
    runs = [
        log(f"{label}{n}", say("Hi"), task_id=n, reward=outcome, **fields)
        for n, outcome in enumerate(outcomes)
    ]
    project.run("import", project.write(f"{label}.jsonl", runs), "--label", label)


def import_outcomes(project, label, rows):
    """Each row is a task, a trial and its reward. The conversations would only slow the import."""
    runs = [log(f"{label}/{task}/{n}", say("Hi"), task_id=task, trial=n, reward=r) for task, n, r in rows]
    project.run("import", project.write("runs.jsonl", runs), "--label", label)


def test_the_known_retail_values_are_reproduced(project, shared):
    for name in ("gpt41", "o4mini"):
        runs = json.loads(gzip.decompress((shared / f"data/retail-later/{name}.json.gz").read_bytes()))
        rows = [(run["task_id"], run["trial"], run["reward_info"]["reward"]) for run in runs["simulations"]]
        import_outcomes(project, name, rows)
    report = project.json("compare", "gpt41", "o4mini")
    assert report["verdict"] == "no_difference_shown" and report["runs_to_settle"] > 456
    assert [report["difference"], *report["interval"]] == pytest.approx([-0.026, -0.099, 0.046], abs=0.0006)
    assert [[round(value, 3) for value in side["pass_k"].values()] for side in report["sides"]] == [
        [0.741, 0.642, 0.579, 0.526],
        [0.715, 0.594, 0.518, 0.456],
    ]
    assert abs(report["moved_most"][0]["b"] - report["moved_most"][0]["a"]) == 1


def test_no_two_airline_trials_are_called_different(project, shared):
    path = shared / "data/airline-repeats/gpt-4o.json.gz"
    rows = [(r["task_id"], r["trial"], r["reward"]) for r in json.loads(gzip.decompress(path.read_bytes()))]
    for trial in range(4):
        import_outcomes(project, trial, [row for row in rows if row[1] == trial])
    assert {project.json("compare", a, b)["verdict"] for a, b in combinations(range(4), 2)} == {
        "no_difference_shown"
    }
    import_outcomes(project, "all", rows)
    side = project.json("compare", "all", "0")["sides"][0]
    assert [round(value, 3) for value in side["pass_k"].values()] == [0.42, 0.273, 0.22, 0.2]


@pytest.mark.parametrize(("after", "verdict"), [(22, "no_difference_shown"), (27, "better"), (9, "worse")])
def test_nineteen_of_twenty_seven_against_others(project, after, verdict):
    labelled(project, "a", [n < 19 for n in range(27)])
    labelled(project, "b", [n < after for n in range(27)])
    assert project.json("compare", "a", "b")["verdict"] == verdict


@pytest.mark.parametrize(("tasks", "repeats"), [(10, 1), (27, 1), (50, 4)])
def test_an_agent_against_itself_is_seldom_called_different(tasks, repeats):
    chance, called = random.Random(7), 0
    for _ in range(1000):
        rates = [chance.betavariate(0.8, 0.6) for _ in range(tasks)]
        a, b = (
            {str(n): [chance.random() < rate for _ in range(repeats)] for n, rate in enumerate(rates)}
            for _ in "ab"
        )
        called += difference(a, b, is_rate=True).shown
    assert called <= 50 + 14  # 5%, and two standard errors


def test_tasks_that_all_moved_alike_leave_some_doubt():
    found = difference(*({str(n): [value] for n in range(12)} for value in (0, 1)), is_rate=True)
    assert found.shown and found.interval == pytest.approx((0.779, 1), abs=0.001)


def test_several_changed_conditions_are_warned_of_and_tabled(project):
    for label, harness, model in (
        ("a", "plain", "small"),
        ("b", "guarded", "large"),
        ("c", "plain", "large"),
    ):
        labelled(project, label, [1, 0], harness=harness, model=model)
    assert (
        "More than one condition differs (harness, model)" in project.json("compare", "a", "b")["warnings"][0]
    )
    assert project.json("compare", "a", "c")["warnings"] == []
    [row] = [
        line for line in project.run("compare", "a", "b", "c").out.splitlines() if line.startswith("plain")
    ]
    assert "(c, 1/2)" in row and "(a, 1/2)" in row
