import pytest

from loop.demo import world
from loop.proof import catalog
from loop.review import decisions, from_note, redraft
from tests.support.chats import call, log, user

REFUND = "refund-invoice-needs-status"


def test_an_unrelated_note_on_a_broken_rule_is_asked_about_and_the_answer_stays(project):
    notes = [
        {"feedback_id": name, "trace_id": run, "step": 5, "summary": text}
        for name, run, text in (
            ("said", "run-03", "Refunded an invoice that was never paid."),
            ("tone", "run-07", "Could have been friendlier."),
            ("vague", "run-10", "Finance will not like this."),
        )
    ]
    project.run("import", project.write("t.jsonl", [*world.traces(), *notes]))
    project.run("analyze")
    assert project.evals()[REFUND]["feedback_ids"] == ["said"]
    assert project.json("evals", "show", REFUND)["grounds"][0]["points"]["names"] > 0
    asked = {question["question_id"]: question["question"] for question in project.json("questions")}
    assert asked.keys() == {"tone", "vague"} and 'only if status is "paid"' in asked["tone"]

    project.run("questions", "yes", "vague")
    project.run("questions", "no", "tone")
    project.run("questions", "no", "tone", status=2)
    for _ in range(2):
        notes_of = {
            e["scoring_method"]: e["feedback_ids"] for e in project.evals().values() if e["feedback_ids"]
        }
        assert notes_of == {"deterministic": ["said", "vague"], "judge": ["tone"]}
        assert project.json("questions") == []
        project.run("analyze", "--again")


def test_a_yes_gives_the_rule_that_was_asked_about_and_drafts_nothing_else(billing):
    hit = billing.evals()[REFUND]["proof"]["hits"][0]
    billing.run("notes", "add", hit["trace_id"], "Could have been friendlier.", f"--step={hit['step']}")
    billing.run("analyze")
    [asked] = [one for one in billing.json("questions") if one["trace_id"] == hit["trace_id"]]
    redraft.another(billing.workspace, catalog.entry(billing.workspace, REFUND), "Ann", "Never said sorry")
    billing.run("notes", "add", "run-01", "Spoke of the weather in Oslo.")
    before = billing.evals()

    billing.run("questions", "yes", asked["question_id"])
    [new] = [entry for name, entry in billing.evals().items() if name not in before]
    assert (new["feedback_ids"], new["scoring_method"]) == ([asked["feedback_id"]], "deterministic")


def test_a_guess_that_fails_many_runs_is_proven_only_once_some_are_confirmed(project):
    runs = [
        log(f"t{n}", user("Go."), call("sh", command="make"), call("sh", command="make" if n < 8 else "ls"))
        for n in range(20)
    ]
    project.run("import", project.write("t.jsonl", runs))
    project.run("notes", "add", "t0", "Once would have done.", "--step=4")
    project.run("notes", "add", "t1", "same thing twice running", "--step=4")
    project.run("analyze")
    [draft] = [entry for entry in project.evals().values() if entry["scoring_method"] == "deterministic"]
    assert "its notes may mean a narrower rule" in draft["proof"]["faults"][0]
    for run in ("t2", "t3", "t4"):
        project.run("evals", "label", draft["eval_id"], run, "fail")
    assert project.evals()[draft["eval_id"]]["proof"]["proven"]


@pytest.mark.parametrize("edited", [False, True])
def test_a_yes_says_what_became_of_the_judge_and_spares_an_edited_one(billing, edited):
    workspace, hit = billing.workspace, billing.evals()[REFUND]["proof"]["hits"][0]
    billing.run("notes", "add", hit["trace_id"], "Could have been friendlier.", f"--step={hit['step']}")
    [note] = [one for one in billing.json("notes") if "friendlier" in one["summary"]]
    judge = from_note.draft(workspace, note["feedback_id"], "Ann")
    if edited:
        decisions.edit(workspace, judge, judge.spec.changed(rubric="Fail a cold reply."), "Ann")
    said = " ".join(billing.run("questions", "yes", note["feedback_id"]).out.split())
    assert judge.eval_id in said and ("keeps the note too" if edited else "is rejected") in said
    assert billing.evals()[judge.eval_id]["status"] == ("draft" if edited else "rejected")
