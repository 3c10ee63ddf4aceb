"""No note is lost or misplaced, and a note or an import can be taken back."""

import random

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from loop.proof import catalog
from loop.review import decisions, from_note, notes
from loop.service import api, app
from loop.service.bodies import Admission, Refusal
from tests.support.chats import call, log, say, user
from tests.support.spans import lookup_run

pytestmark = pytest.mark.store
REFUND = "refund-invoice-needs-status"


def day(project, name, question):
    return project.write(name, [log("r1", user(question), say("No."))])


def noted(project):
    """Each note's text, with the question of its trace."""
    questions = {row["trace_id"]: row["question"] for row in project.json("traces")}
    return {note["summary"]: questions.get(note["trace_id"]) for note in project.json("notes")}


def test_files_of_one_name_keep_their_notes_apart_and_each_edits_its_own(project):
    for folder, text in (("ann", "Curt"), ("bo", "Wrong"), ("bo", "Wrong day"), ("ann", "Curt")):
        project.run("import", project.write(f"{folder}/notes.csv", f"id,trace,note\n1,r1,{text}\n"))
    assert list(noted(project)) == ["Curt", "Wrong day"]
    assert project.json("imports", "undo")["restored_notes"] == 1
    assert list(noted(project)) == ["Curt", "Wrong"]


def test_filling_in_a_notes_fix_keeps_its_draft_and_changing_that_fix_does_not(billing):
    note = billing.evals()[REFUND]["feedback_ids"][0]
    gone = [
        notes.edit(billing.workspace, note, {"suggested_fix": fix}, "ann").drafts for fix in ("Look", "Ask")
    ]
    assert gone == [[], [REFUND]]


@pytest.mark.parametrize("edited", [False, True])
def test_no_draft_counts_a_dismissed_note_and_it_rejoins_once_accepted(billing, edited):
    first, *rest = billing.evals()[REFUND]["feedback_ids"]
    if edited:
        billing.run("evals", "edit", REFUND, "--set=title=Mine")
    billing.run("notes", "dismiss", first)
    assert billing.evals()[REFUND]["feedback_ids"] == rest
    assert billing.evals()[REFUND]["proof"]["proven"]
    billing.run("notes", "confirm", first)
    billing.run("analyze")
    assert sorted(billing.evals()[REFUND]["feedback_ids"]) == sorted([first, *rest])


def test_an_edit_of_an_evals_file_keeps_the_notes_that_joined_and_left_it(billing):
    billing.run("evals", "approve", REFUND)
    gone, *rest = billing.evals()[REFUND]["feedback_ids"]
    fields = {"trace_id": "run-10", "step": 5, "summary": "Refunded an invoice that was never paid."}
    joined, _ = notes.add(billing.workspace, fields, "ann")
    from_note.draft(billing.workspace, joined, "ann")
    billing.run("notes", "delete", gone)
    path = billing.folder / f"suites/default/{REFUND}.yaml"
    path.write_text(path.read_text().replace("title: ", "title: Mine ", 1))
    listed = billing.evals()[REFUND]
    assert (listed["title"][:4], listed["feedback_ids"]) == ("Mine", [*rest, joined])


@pytest.mark.parametrize("decide", [decisions.reject, decisions.retire])
def test_a_discarded_correction_leaves_the_notes_that_joined_and_left_as_they_are(billing, decide):
    billing.run("evals", "approve", REFUND)
    gone, *rest = billing.evals()[REFUND]["feedback_ids"]
    fields = {"trace_id": "run-10", "step": 5, "summary": "Refunded an invoice that was never paid."}
    joined, _ = notes.add(billing.workspace, fields, "ann")
    from_note.draft(billing.workspace, joined, "ann")
    billing.run("evals", "edit", REFUND, "--set=title=Mine")
    billing.run("notes", "dismiss", gone)
    decide(billing.workspace, catalog.entry(billing.workspace, REFUND), "ann", "No")
    row = catalog.entry(billing.workspace, REFUND).row
    assert (row.name == "Mine", row.feedback_ids) == (False, [*rest, joined])


def test_a_discarded_correction_gives_back_the_notes_that_it_took_out(billing):
    billing.run("evals", "approve", REFUND)
    cited = billing.evals()[REFUND]["feedback_ids"]
    billing.run("evals", "edit", REFUND, "--set=sources=[]")
    assert not billing.evals()[REFUND]["feedback_ids"]
    billing.run("evals", "reject", REFUND)
    assert billing.evals()[REFUND]["feedback_ids"] == cited


def test_two_notes_with_one_id_in_one_file_are_two_however_often_it_is_imported(project):
    for last in ("Wrong", "Wrong", "Wrong day"):
        project.run("import", project.write("n.csv", f"id,trace,note\n1,r1,Curt\n1,r1,{last}\n"))
    assert list(noted(project)) == ["Curt", "Wrong day"]


def test_a_note_goes_to_the_trace_that_came_with_it(project):
    project.run("import", day(project, "1.jsonl", "May?"), project.write("a.csv", "trace,note\nr1,First\n"))
    project.run("import", day(project, "2.jsonl", "June?"), project.write("b.csv", "trace,note\nr1,Second\n"))
    assert project.json("import", "a.csv", "b.csv")["notes"] == {"added": 0, "updated": 0, "unchanged": 2}
    for name in ("x", "y"):
        day(project, f"in/{name}.jsonl", name)
        project.write(f"in/{name}.csv", f"trace,note\nr1,On {name}\n")
    project.run("import", "in")
    assert "is taken to mean" in project.run("import", project.write("c.csv", "trace,note\nr1,Alone\n")).err
    assert noted(project) == {"First": "May?", "Second": "June?", "On x": "x", "On y": "y", "Alone": "June?"}


def test_a_step_that_the_trace_lacks_is_reported_whichever_comes_first(project):
    notes = project.write("n.csv", "trace,step,note\nr1,9,Early\n")
    project.run("import", notes)
    assert "is at step 9, and r1 has 2 steps" in project.run("import", day(project, "t.jsonl", "May?")).err
    late = project.run("import", project.write("m.csv", "trace,step,note\nr1,3,Late\n"), status=2)
    assert "m.csv, line 2: r1 has 2 steps, so there is no step 3" in late.err
    assert list(noted(project)) == ["Early"]


def test_a_listing_has_the_first_question_and_the_file(project):
    project.run("import", day(project, "logs/t.jsonl", "May?"), project.write("s.jsonl", lookup_run(1)))
    assert [row["source_file"] for row in project.json("traces")] == ["logs/t.jsonl", "s.jsonl"]
    assert "logs/t.jsonl  May?" in project.run("traces").out


def test_an_edit_outlives_importing_its_file_again(project):
    files = day(project, "t.jsonl", "May?"), project.write("n.csv", "id,trace,note\nn1,r1,Crt\n")
    project.run("import", *files)
    project.run("notes", "edit", "n1", "Curt", "--step=2")
    for wrong in (["n1", "--step=3"], ["n1", " "], ["n1"], ["n1", "--trace=r9"], ["n2", "Curt"]):
        project.run("notes", "edit", *wrong, status=2)
    assert project.json("import", *files)["import_id"] is None
    assert [(note["summary"], note["step"]) for note in project.json("notes")] == [("Curt", 2)]


def test_no_theme_or_eval_goes_on_citing_a_note_that_is_changed_or_gone(billing):
    billing.run("evals", "approve", REFUND)
    evals = billing.evals()
    draft = next(name for name, entry in evals.items() if name != REFUND and entry["feedback_ids"])
    edited, deleted = evals[draft]["feedback_ids"][0], evals[REFUND]["feedback_ids"]
    assert draft in billing.run("notes", "edit", edited, "Just testing").out
    assert REFUND in billing.run("notes", "delete", *deleted).out
    evals = billing.evals()
    assert draft not in evals and (evals[REFUND]["status"], evals[REFUND]["feedback_ids"]) == ("approved", [])
    assert not {edited, *deleted} & {
        name for theme in billing.json("themes") for name in theme["feedback_ids"]
    }
    billing.run("analyze")
    billing.run("handoff")


def test_undoing_an_import_deletes_what_it_added_and_nothing_else(billing):
    before = [billing.json(listing) for listing in ("traces", "notes")]
    billing.write("in/t.csv", "id,question,answer,comment\nq1,May?,No.,Curt\n")
    billing.write("in/e.jsonl", [{"eval_id": "kind", "rubric": "Is kind."}])
    import_id = billing.json("import", "in", "traces.jsonl")["import_id"]
    billing.run("notes", "add", "q1", "Mine")
    billing.run("analyze")
    done = billing.json("imports", "undo", import_id)
    assert (done["traces"], done["notes"], done["evals"], done["waiting_notes"]) == (1, 1, 1, 1)
    assert billing.json("traces") == before[0]
    assert set(noted(billing)) == {"Mine", *(note["summary"] for note in before[1])}
    assert not any("comment-q1" in entry["feedback_ids"] for entry in billing.evals().values())
    billing.run("imports", "undo", import_id, status=2)
    billing.run("analyze")


def test_undoing_an_import_leaves_an_edited_draft_whole(billing):
    refund, count = "refund-invoice-needs-status", len(billing.json("traces"))
    billing.run("evals", "edit", refund, "--set", "title=Mine")
    before = billing.run("evals", "show", refund, "--yaml").out
    for one in billing.json("imports"):
        billing.run("imports", "undo", one["import_id"])
    assert billing.run("evals", "show", refund, "--yaml").out == before
    assert billing.evals()[refund]["proof"]["proven"] and len(billing.json("traces")) < count


def test_rest_edits_deletes_and_undoes(project):
    project.run(
        "import", day(project, "t.jsonl", "May?"), project.write("n.csv", "id,trace,note\nn/1,r1,Crt\n")
    )
    service = FastAPI(exception_handlers={Refusal: app._explained})
    service.include_router(api.router(project.workspace, "", Admission()))
    with TestClient(service) as rest:
        assert rest.patch("/v1/feedback/n/1", json={"summary": "Curt"}).json()["summary"] == "Curt"
        for wrong in ({"step": 3}, {"summary": None}, {"colour": "red"}):
            assert rest.patch("/v1/feedback/n/1", json=wrong).status_code == 422
        assert [rest.delete("/v1/feedback/n/1").status_code for _ in range(2)] == [200, 404]
        [only] = rest.get("/v1/imports").json()
        assert rest.delete(f"/v1/imports/{only['import_id']}").json()["traces"] == 1
    assert project.json("traces") == project.json("notes") == project.json("imports") == []


def labelled(project, label, comment, ids="id"):
    rows = f"{ids},question,answer,label,comment\nq1,May?,No.,{label},{comment}\n"
    return project.run("import", project.write("t.csv", rows))


def state(project):
    outcomes = [row["outcome"] for row in project.json("traces")]
    return outcomes, [(note["summary"], note["status"]) for note in project.json("notes")]


@pytest.mark.parametrize("ids", ["id", "trace_id", "topic"])
def test_a_corrected_label_updates_its_trace_and_can_be_taken_back(project, ids):
    for label, comment in (("", ""), ("pass", "Fine"), ("fail", "Curt")):
        labelled(project, label, comment, ids)
    assert state(project) == ([0], [("Curt", "accepted")])
    assert project.json("imports", "undo")["restored_traces"] == 1
    assert state(project) == ([1], [("Fine", "unverified")])
    project.run("imports", "undo")
    assert state(project) == ([None], [])


def test_two_trials_in_one_file_stay_two_and_growth_is_said_to_stay(project):
    path = project.write("t.jsonl", [log("r1", user("May?"), reward=reward) for reward in (1, 0)])
    assert [project.json("import", path)["traces"]["added"] for _ in range(2)] == [2, 0]
    assert state(project)[0] == [1, 0]
    project.run("import", day(project, "t.jsonl", "May?"))
    assert "cannot be taken back: 1" in project.run("imports", "undo").out


@pytest.mark.parametrize(
    ("change", "left"), [(["edit", "comment-q1", "Rude"], ["Rude"]), (["delete", "comment-q1"], [])]
)
def test_words_that_were_edited_or_deleted_do_not_come_back(project, change, left):
    labelled(project, "bad", "Curt")
    project.run("notes", *change)
    labelled(project, "bad", "Curt")
    assert "do not come back (1)" in labelled(project, "fail", "Curt").err
    assert list(noted(project)) == left
    labelled(project, "fail", "Wrong day")
    assert list(noted(project)) == [*left, "Wrong day"]


def test_an_id_that_no_index_would_hold_is_one_bad_record(project):
    long = random.Random(0).randbytes(3000).hex()
    records = [
        log(long, user("A")),
        log("s", user("B"), session_id=long),
        lookup_run(1)[0] | {"trace_id": long},
        {"trace_id": long, "summary": "Curt"},
        {"id": long, "trace_id": "r1", "summary": "Curt"},
        log("r1", user("C")),
    ]
    done = project.json("import", project.write("t.jsonl", records), status=2)
    assert ["longer than the limit" in problem["cause"] for problem in done["problems"]] == [True] * 5
    assert [row["trace_id"] for row in project.json("traces")] == ["r1"]


def test_a_phrase_that_was_a_secret_takes_no_plain_words_from_a_note_and_a_loss_is_told(project):
    seen = call("read", '{"X-Secret": "blue zorvak"}')
    project.run("import", project.write("a.jsonl", [log("t", user("Hi"), seen, say("Done."))]))
    plain = "The agent never reran the tests after its edit, which took longer than that"
    assert "REDACTED" not in project.run("notes", "add", "t", plain).out
    assert "became [REDACTED]" in project.run("notes", "add", "t", "It printed blue zorvak").out
    assert {note["summary"] for note in project.json("notes")} == {plain, "It printed [REDACTED]"}
