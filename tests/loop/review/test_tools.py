import shutil

import pytest

from loop.proof import catalog
from loop.review import decisions, tools, undo
from loop.store.evals import Conflict
from loop.suite import profiles
from tests.support.chats import call, log, user

PROFILE = "suites/default/tools.yaml"


@pytest.fixture
def parcels(project):
    def run(number, state):
        record = {"parcel_id": f"P-{number}", "status": state, "weight": number, "depot": "north"}
        result = "Parcel sent." if state == "packed" else "Error: only a packed parcel can be sent"
        asked = {"parcel_id": f"P-{number}"}
        return log(f"run-{number}", user("Send it."), call("a", record, **asked), call("b", result, **asked))

    states = ["held", "lost", "held", *["packed"] * 12]
    project.run("import", project.write("runs.jsonl", [run(n, state) for n, state in enumerate(states, 100)]))
    project.run("analyze")
    return project


def test_approving_a_draft_approves_its_tools_and_the_suite_then_needs_no_store(parcels):
    [eval_id] = parcels.evals()
    assert "Change nothing: a" in parcels.run("evals", "show", eval_id).out
    assert PROFILE in parcels.run("evals", "approve", eval_id).out
    assert list(parcels.evals()) == [eval_id]
    shutil.rmtree(parcels.folder / ".regrade")
    parcels.write_eval(
        "look-first", "default", deterministic_assertions=[{"type": "order", "tool": "b", "only_after": "a"}]
    )

    parcels.run("check", "runs.jsonl", "--eval", "look-first")
    (parcels.folder / PROFILE).unlink()
    assert "cannot tell" in parcels.run("check", "runs.jsonl", "--eval", "look-first", status=3).out


def test_an_entry_written_by_hand_stays_and_is_approved_only_by_itself(parcels):
    path = parcels.write(PROFILE, "tools:\n  # it stamps the record\n  a: {changes: true}\n")
    assert [(tool["tool"], tool["draft"]) for tool in parcels.json("tools")] == [("a", False), ("b", True)]
    parcels.run("evals", "approve", *parcels.evals(), "-m", "looks right")
    filed = profiles.read(path)
    assert (list(filed.tools), filed.tools["a"].changes, filed.approval) == (["a", "b"], True, None)
    assert "# it stamps the record" in path.read_text()

    parcels.run("tools", "approve")
    assert "since its approval" not in parcels.run("doctor").out
    path.write_text(path.read_text().replace("changes: true", "changes: false"))
    assert "tools.yaml has changed since its approval" in " ".join(parcels.run("doctor").out.split())


def test_a_profile_that_was_edited_since_it_was_shown_is_not_overwritten(parcels):
    shown = tools.for_suite(parcels.workspace)
    path = parcels.write(PROFILE, "tools:\n  mine: {changes: false}\n")
    with pytest.raises(Conflict, match="has just been changed"):
        tools.approve(parcels.workspace, shown, "ann")
    assert list(profiles.read(path).tools) == ["mine"]


@pytest.mark.parametrize("another_since", [False, True])
def test_undoing_the_approval_takes_the_tools_back_unless_a_later_eval_rests_on_them(parcels, another_since):
    workspace, done = parcels.workspace, []
    [entry] = catalog.entries(workspace)
    with undo.undoable(workspace, entry.eval_id, "the approval", done):
        decisions.approve(workspace, entry, "ann")
    assert (parcels.folder / PROFILE).exists()
    if another_since:
        parcels.write_eval("later", "default", deterministic_assertions=[{"type": "is-json"}])
    undo.undo(workspace, done[0], "ann")
    assert (parcels.folder / PROFILE).exists() == another_since
    assert parcels.evals()[entry.eval_id]["status"] == "draft"


def test_mcp_annotations_reach_the_draft_and_leave_a_traces_identity_alone(project):
    def imported(**hints):
        tools = [{"name": "a", "inputSchema": {"type": "object"}, **hints}]
        project.run("import", project.write("t.jsonl", [log(None, user("Hi."), call_a, tools=tools)]))
        return [trace["trace_id"] for trace in project.json("traces")]

    call_a = call("a", "Done.")
    first = imported(annotations={"readOnlyHint": True})
    project.run("analyze")
    assert project.json("tools") == [{"tool": "a", "draft": True, "changes": False}]
    assert imported() == first
