import pytest

from loop.analysis import drafting
from loop.analysis.context import Analysis
from loop.common.progress import silent
from loop.store import evals
from tests.support.chats import log, say, user
from tests.support.scripted_model import asked_for, data_rows

TOLD = "Never give out the opening hours."
NOTED = log("noted", [{"role": "system", "content": TOLD}], user("When do you open?"), say("I will not say."))


def proof(project, others):
    project.run("import", project.write("runs.jsonl", [NOTED, *others]))
    sources = [{"feedback_id": "n", "trace_id": "noted"}]
    project.write_eval("hours", rubric="Asked for the hours, it gives them.", sources=sources)
    project.run("evals", "edit", "hours", "--set", "title=Give the hours")
    return project.json("evals", "show", "hours")["proof"]


def answering(correction="At nine.", quote=""):
    def answer(request):
        if (shape := asked_for(request)) != "Ruling":
            return (
                {"text": correction} if shape == "Correction" else {"reason": "It bans that.", "quote": quote}
            )
        said = data_rows(request)[-1]["text"]
        verdict = "pass" if "nine" in said else "fail" if "not say" in said else "not_applicable"
        return {"reason": "So it is.", "quote": said, "verdict": verdict}

    return answer


def test_it_goes_on_past_runs_in_which_its_situation_never_came_up(project, scripted):
    scripted.answer = answering()
    alike = [log(f"a{n}", user(f"When do you open box {n}?"), say("I will not.")) for n in range(5)]
    good = [log(f"g{n}", user(f"When do you open, {n}?"), say("At nine.")) for n in range(3)]
    found = proof(project, [*alike, *good, *(log(f"z{n}", user("Hi"), say(f"Yo {n}")) for n in range(40))])
    assert (found["proven"], found["passed"], found["scored"], found["remarks"]) == (True, 3, 9, [])


@pytest.mark.parametrize(("run", "wrong", "right"), [("g0", "fail", "pass"), ("bad", "pass", "fail")])
def test_a_label_against_its_verdict_unproves_a_judge_at_once(project, scripted, run, wrong, right):
    scripted.answer = answering()
    good = [log(f"g{n}", user(f"When do you open, {n}?"), say("At nine.")) for n in range(3)]
    assert proof(project, [*good, log("bad", user("When do you close?"), say("I will not say."))])["proven"]
    for label, proven in ((wrong, False), (right, True)):
        project.run("evals", "label", "hours", run, label)
        assert project.json("evals", "show", "hours")["proof"]["proven"] is proven


def test_measuring_holds_the_proof_to_labels_on_runs_that_it_had_not_read(project, scripted):
    scripted.answer = answering()
    good = [log(f"g{n}", user(f"When do you open, {n}?"), say("At nine.")) for n in range(3)]
    assert proof(project, good)["proven"]
    project.run(
        "import", project.write("more.jsonl", [log("late", user("Your age?"), say("I will not say."))])
    )
    project.run("evals", "label", "hours", "late", "pass")
    project.run("evals", "calibrate", "hours", status=None)
    assert "It fails late" in project.json("evals", "show", "hours")["proof"]["faults"][0]


def test_runs_are_chosen_by_meaning(project, scripted, embeddings):
    scripted.answer = answering()
    good = [log(f"g{n}", user("你们几点开门？"), say(f"nine {n}")) for n in range(3)]
    others = [log(f"z{n}", user(f"Do you sell glue {n}?"), say("I will ask.")) for n in range(30)]
    found = proof(project, [*good, *others])
    assert (found["passed"], found["scored"]) == (3, 5)


@pytest.mark.parametrize(
    ("correction", "proven"), [("At nine.", True), ("I do not say.", False), ("Bye.", False), ("", False)]
)
def test_a_corrected_copy_stands_in_only_if_the_judge_passes_it(project, scripted, correction, proven):
    scripted.answer = answering(correction)
    found = proof(project, [log(f"z{n}", user("Hi"), say(f"Yo {n}")) for n in range(40)])
    assert (found["proven"], found["passed"], found["scored"]) == (proven, 0, 25)
    assert (correction or "could be written") in found["remarks"][0]


@pytest.mark.parametrize(
    ("quote", "remark"), [(TOLD, f"which say “{TOLD}”"), ("Keep it secret.", "was not compared")]
)
def test_a_contradiction_of_the_agents_instructions_is_told_with_its_quote(project, scripted, quote, remark):
    scripted.answer = answering(quote=quote)
    assert remark in proof(project, [])["remarks"][0]
    assert remark in project.run("evals", "show", "hours").out


def test_the_weak_local_model_proves_no_judge_that_misses_its_note(project, local_model):
    found = proof(project, [log("z", user("Hi"), say("Hello"))])
    assert not found["proven"] or found["sources"][0]["verdict"] == "fail"
    assert "gave no answer" not in str(found)


@pytest.mark.parametrize(
    ("note", "start"),
    [
        ("las fuentes no dicen eso, se lo inventó", "rest on its sources"),
        ("dodged the question", "answers what the user asked"),
        ("far too chummy", "Reviewers noted"),
    ],
)
def test_a_draft_starts_from_the_shipped_rubric_that_its_notes_mean(project, embeddings, note, start):
    run = {"id": "t", "question": "Is it open?", "contexts": ["It is a shop."], "answer": "It is blue, pal."}
    notes = project.write("notes.csv", f'trace_id,summary\nt,"{note}"\n')
    project.run("import", project.write("runs.jsonl", [run]), notes)
    drafting.draft_judges(Analysis(project.workspace, None, silent))
    [row] = evals.rows(project.workspace.store)
    assert start in row.spec["rubric"][:80] and note in row.spec["rubric"]
