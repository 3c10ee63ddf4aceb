import random

import pytest

from loop.common.stats import corrected
from loop.demo import world
from loop.proof import catalog
from loop.review import calibration
from loop.views.evals import to_label
from tests.judges.llm.test_judge import labelled, rightly
from tests.support.chats import log, say, user


def test_a_disagreement_is_kept_until_its_label_is_taken_back_and_the_rate_is_corrected(project, scripted):
    labelled(project, 5)
    project.run("evals", "label", "polite", "pass0", "fail")
    scripted.answer = rightly
    assert project.json("check", status=3)["failure_rates"] == []
    project.run("evals", "calibrate", "polite")
    [rate] = project.json("check", status=3)["failure_rates"]
    assert (rate["failed"], rate["of"], rate["corrected"]) == (5, 10, 0.6)  # it catches five in six
    entry = catalog.entry(project.workspace, "polite")
    assert calibration.estimate(entry, project.workspace.model()) in " ".join(
        project.run("check", status=3).out.split()
    )
    assert [(hit.trace_id, hit.verdict, hit.label) for hit in entry.proof.disputes] == [
        ("pass0", "pass", "fail")
    ]
    project.run("evals", "unlabel", "polite", "pass0")
    entry = catalog.entry(project.workspace, "polite")
    assert not entry.proof.disputes and to_label(project.workspace, entry) == ["pass0"]
    assert "has no label" in project.run("evals", "unlabel", "polite", "pass0", status=2).err


def test_the_kind_of_label_that_is_short_is_asked_for(project):
    project.write_eval("polite", rubric="The agent is polite.")
    runs = [
        log(f"{kind}{n}", user("Hi"), say(f"{kind}{n}"), reward=int(kind == "good"))
        for kind in ("good", "bad")
        for n in range(5)
    ]
    project.run("import", project.write("runs.jsonl", runs))
    for kind, verdict in (("bad", "fail"), ("good", "pass"), ("bad", "fail")):
        [first, *_] = to_label(project.workspace, catalog.entry(project.workspace, "polite"))
        assert first.startswith(kind)
        project.run("evals", "label", "polite", first, verdict)


@pytest.mark.parametrize(("true", "catches", "spares", "labels"), [(0.1, 0.9, 0.9, 10), (0.4, 0.7, 0.95, 40)])
def test_the_corrected_interval_holds_the_true_rate(true, catches, spares, labels):
    draw = random.Random(0)

    def count(chance, of):
        return sum(draw.random() < chance for _ in range(of)), of

    flagged = true * catches + (1 - true) * (1 - spares)
    found = [
        corrected(count(flagged, 200), count(catches, labels), count(spares, labels)) for _ in range(500)
    ]
    assert 0.93 < sum(bool(one) and one[1] <= true <= one[2] for one in found) / 500 < 1
    assert corrected((5, 10), (5, 10), (5, 10)) is None


def test_a_measured_judge_no_longer_says_that_it_is_untried(project, scripted, monkeypatch):
    with monkeypatch.context() as offline:
        offline.delenv("REGRADE_MODEL")
        labelled(project, 2)
    assert "has not been tried" in str(project.evals()["polite"]["proof"]["faults"])
    scripted.answer = rightly
    project.run("evals", "calibrate", "polite")
    assert "has not been tried" not in str(project.evals()["polite"]["proof"]["faults"])


def test_runs_that_came_after_the_proof_are_offered_first_if_they_are_like_the_noted_one(billing):
    [judge] = [entry for entry in catalog.entries(billing.workspace) if entry.spec.uses_judge]
    [noted] = [run for run in world.traces() if run["id"] == judge.spec.sources[0].trace_id]
    later = [noted | {"id": f"later-{n}"} for n in range(3)]
    billing.run("import", billing.write("later.jsonl", later))
    assert {run["id"] for run in later} < set(to_label(billing.workspace, judge)[:8])


def test_undoing_an_import_keeps_its_labelled_runs_and_what_a_judge_said_of_others(project, scripted):
    labelled(project, 5)
    scripted.answer = rightly
    project.run("evals", "calibrate", "polite")
    passed = catalog.entry(project.workspace, "polite").proof.passed
    project.run("import", project.write("more.jsonl", [log(name, user("Hi"), say(name)) for name in "ab"]))
    project.run("evals", "label", "polite", "a", "pass")
    assert "Deleted 1 trace" in project.run("imports", "undo").out
    entry = catalog.entry(project.workspace, "polite")
    assert (entry.labels["a"], entry.proof.passed >= passed > 0) == ("pass", True)
