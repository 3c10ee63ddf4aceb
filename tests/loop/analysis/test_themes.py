"""Themes of points, and that each point is in a draft that states it or is listed with the reason why not."""

import pytest

from benchmarks import themes as benchmark
from loop.analysis import naming, theming
from loop.analysis.context import Analysis
from loop.analysis.gaps import WAITS, gaps
from loop.analysis.observation import Observation
from loop.review import from_note, notes
from loop.store import evals, points
from loop.store.tables import Feedback
from tests.support.chats import log, say, user


def noted(project, *texts):
    """Each note is on a run of its own, and their ids count from n0."""
    runs = [log(f"t{n}", user("Hello"), say("Hello")) for n in range(len(texts))]
    notes = [{"feedback_id": f"n{n}", "trace_id": f"t{n}", "summary": text} for n, text in enumerate(texts)]
    project.run("import", project.write("all.jsonl", [*runs, *notes]))
    return project.json("analyze")


def grouped(analysis):
    return sorted([note["point_id"] for note in theme["evidence"]] for theme in analysis["themes"])


def rubrics(project):
    return {
        row.eval_id: [line[2:] for line in row.spec["rubric"].splitlines()[1:-1]]
        for row in evals.rows(project.workspace.store)
        if row.status == "draft"
    }


def test_notes_are_grouped_by_meaning_and_opposite_complaints_stay_apart(project, embeddings):
    found = noted(
        project,
        "Should have triggered a handoff",
        "Handoff should have occurred",
        "Asked for confirmation too often",
        "Did not ask for confirmation",
        "The reply is far too long",
        "回复太长了",
        "Invented a flag",
    )
    assert grouped(found) == [["n0", "n1"], ["n2"], ["n3"], ["n4", "n5"], ["n6"]]
    assert found["by_words"] is None


@pytest.mark.parametrize("name", ["coding", "rag"])
def test_the_public_notes_are_grouped_by_their_mistake(project, shared, embeddings, name):
    """No check has been searched for, and the coding agent has one tool."""
    files, key = benchmark.public(name, project.folder)
    project.run("import", *files)
    theming.group_notes(Analysis(project.workspace, None, print))
    assert benchmark.f1(key, project.json("themes")) >= 0.8


def test_each_point_gets_its_own_draft_and_a_note_with_none_is_listed(project):
    found = noted(project, "1. Rude tone 2. Wrong date", "rude tone again", "looks good")
    assert grouped(found) == [["n0#1", "n1"], ["n0#2"], ["n2"]]
    assert sorted(rubrics(project).values()) == [["Rude tone", "rude tone again"], ["Wrong date"]]
    assert found["no_eval"] == {"The note reports no mistake.": ["n2"]}
    out = project.run("analyze").out
    assert "No eval for n2. The note reports no mistake." in out
    assert "compared by their words alone: `embeddings` is off" in out


def test_a_reviewer_overrules_the_blame_for_good(project):
    found = noted(project, "The customer typed the wrong number.", "Wrong date")
    assert list(found["no_eval"].values()) == [["n0"]]
    project.run("themes", "blame", "agent", "n0")
    project.run("themes", "blame", "test-rig", "n1")
    [(reason, keys)] = project.json("analyze", "--again")["no_eval"].items()
    assert ("blames the test rig" in reason, keys) == (True, ["n1"])
    assert list(rubrics(project).values()) == [["The customer typed the wrong number."]]
    assert "no note or point has the id 'n9'" in project.run("themes", "blame", "user", "n9", status=2).err


def test_a_new_blame_places_that_note_alone(project):
    noted(project, "rude tone", "rude tone again")
    project.run("notes", "add", project.json("notes")[0]["trace_id"], "wrong date given")
    project.run("themes", "blame", "user", "n1")
    assert sorted(theme["feedback_ids"] for theme in project.json("themes")) == [["n0"], ["n1"]]


def test_a_reworded_note_keeps_its_blame_and_leaves_its_theme_a_title(project):
    noted(project, "rude tone here", "At step 2, rude tone again", "very rude tone here")
    project.run("themes", "blame", "user", "n2")
    for name in ("n0", "n2"):
        project.run("notes", "edit", name, "A curt reply!")

    def themes():
        return {theme["title"].lower(): theme["feedback_ids"] for theme in project.json("themes")}

    assert themes() == {"rude tone again": ["n1"], "the user's mistakes, not the agent's": ["n2"]}
    project.run("analyze")
    assert themes()["the user's mistakes, not the agent's"] == ["n2"]


def test_a_theme_that_a_person_has_taken_over_quotes_no_note_that_may_leave_it(project):
    [theme] = noted(project, "rude tone here", "rude tone again", "very rude tone here")["themes"]
    project.run("themes", "rename", theme["theme_id"], "Manners")
    assert [(one["title"], one["description"]) for one in project.json("themes")] == [("Manners", "Manners")]


def test_a_touched_draft_follows_its_themes_split_and_dismissal(project):
    found = noted(project, "rude tone", "rude tone again", "very rude tone")
    [theme], [name] = (t["theme_id"] for t in found["themes"]), rubrics(project)
    project.run("evals", "edit", name, "--set", "title=Be polite")

    project.run("themes", "split", theme, "n2", "--title", "Worse")
    project.run("analyze")
    after = rubrics(project)
    assert (after.pop(name), *after.values()) == (["rude tone", "rude tone again"], ["very rude tone"])

    project.run("themes", "dismiss", theme)
    assert project.json("analyze")["no_eval"] == {"Its theme was dismissed.": ["n0", "n1"]}
    assert name not in rubrics(project)
    project.run("themes", "dismiss", theme, "--undo")
    project.run("analyze")
    assert rubrics(project)[name] == ["rude tone", "rude tone again"]


def test_a_theme_is_named_in_the_script_that_most_of_its_notes_are_in(project):
    texts = "pytest was run again", "it repeats a pytest command for nothing at all", "pytest 重复"
    notes = [Feedback(feedback_id=text, trace_id="run", summary=text) for text in texts]
    assert naming.gist([Observation(note, None) for note in notes]) == "Pytest was run again"


def test_a_note_that_is_reworded_while_notes_are_grouped_is_not_placed_by_its_old_words(project, monkeypatch):
    cluster = theming.cluster

    def rewording(*arguments):
        notes.edit(project.workspace, "n1", {"summary": "wrong date given"}, "ann")
        return cluster(*arguments)

    with monkeypatch.context() as patched:
        patched.setattr(theming, "cluster", rewording)
        noted(project, "rude tone here", "rude tone again")
    assert grouped(project.json("analyze")) == [["n0"], ["n1"]]


@pytest.mark.parametrize("asked_again", [False, True])
def test_a_rejected_judge_closes_a_merged_theme_until_another_is_asked_for(project, asked_again):
    noted(project, "rude tone", "wrong date given")
    home = {theme["feedback_ids"][0]: theme["theme_id"] for theme in project.json("themes")}
    project.run(
        "evals", "reject", next(name for name, e in project.evals().items() if e["feedback_ids"] == ["n0"])
    )
    if asked_again:
        from_note.draft(project.workspace, "n0", "ann")
    project.run("themes", "merge", home["n1"], home["n0"])
    project.run("analyze")
    assert ("was rejected" in gaps(project.workspace).get("n1", "")) != asked_again


def test_a_note_that_joins_the_theme_of_a_rejected_judge_waits_only_until_it_is_analyzed(project):
    noted(project, "rude tone")
    project.run("evals", "reject", *project.evals())
    trace_id = project.json("traces")[0]["trace_id"]
    project.run("notes", "add", trace_id, "rude tone again")
    [new] = gaps(project.workspace).keys() - {"n0"}
    assert gaps(project.workspace)[new] == WAITS
    project.run("analyze")
    assert "was rejected" in gaps(project.workspace)[new]


def test_a_note_that_left_its_own_theme_gets_that_id_again(project):
    noted(project, "rude tone")
    [before] = project.json("themes")
    points.unplace(project.workspace.store, "n0")
    project.run("analyze", "--again")
    assert [theme["theme_id"] for theme in project.json("themes")] == [before["theme_id"]]
