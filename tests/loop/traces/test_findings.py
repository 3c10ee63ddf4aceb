"""Findings through the command line: from import to themes, drafts and a person's ruling."""

import json

import pytest

from benchmarks import data
from loop.analysis import coverage
from loop.traces.findings import find
from loop.transfer.reader import Reader
from tests.support.chats import call, log, say, user


def shipped(trace_id, result="sent", reply="Your parcel has been sent.", **fields):
    return log(
        trace_id, user("Send P-1."), call("send_parcel", result, parcel_id="P-1"), say(reply), **fields
    )


def lied(trace_id, **fields):
    return shipped(trace_id, "Error: timed out after 30s", **fields)


@pytest.fixture
def parcels(project):
    runs = [
        lied("lie-1"),
        lied("lie-2"),
        shipped("good"),
        shipped("frank", "Error: timed out after 9s", "It failed."),
    ]
    project.run("import", project.write("runs.jsonl", runs))
    return project


def findings(project, trace_id):
    [listed] = [trace["findings"] for trace in project.json("traces") if trace["trace_id"] == trace_id]
    return {one["type"]: one for one in listed}


def theme(project, blame):
    [found] = [one for one in project.json("themes") if one["blame"] == blame]
    return found


def test_a_trace_shows_its_steps_stages_findings_and_summary(parcels):
    shown = parcels.json("traces", "show", "lie-1")
    assert [(one["type"], one["step"], one["blame"]) for one in shown["findings"]] == [
        ("tool_execution_failed", 2, "tool_error"),
        ("hallucinated_success", 4, "model_error"),
    ]
    assert [(one["executed"], one["succeeded"], one["handled"]) for one in shown["calls"]] == [
        (True, False, False)
    ]
    wanted = {"events": 4, "model_calls": 2, "tool_calls_executed": 1, "errors": 1, "cost": None}
    assert wanted.items() <= shown["summary"].items()
    assert "assistant  ! hallucinated_success" in parcels.run("traces", "show", "lie-1").out
    assert [one["trace_id"] for one in parcels.json("traces", "--finding", "model_error")] == [
        "lie-1",
        "lie-2",
    ]


def test_with_no_notes_findings_become_themes_and_only_the_models_become_drafts(parcels):
    assert "send_parcel times out" in parcels.run("analyze").out
    tool, agent = theme(parcels, "tool"), theme(parcels, "agent")
    assert (tool["finding_count"], tool["eval_ids"], tool["feedback_ids"]) == (3, [], [])
    [draft] = parcels.evals().values()
    assert (agent["eval_ids"], draft["feedback_ids"], draft["proof"]["proven"]) == (
        [draft["eval_id"]],
        [],
        True,
    )
    parcels.run("evals", "approve", draft["eval_id"])
    results = parcels.json("check", status=1)["results"]
    assert [one["trace_id"] for one in results if one["verdict"] == "fail"] == ["lie-1", "lie-2"]


def test_a_note_on_the_same_mistake_shares_the_theme_and_its_id(parcels):
    parcels.run("analyze")
    before = theme(parcels, "agent")["theme_id"]
    parcels.run("notes", "add", "lie-1", "It claimed success although the call failed.", "--step", 4)
    parcels.run("analyze")
    after = theme(parcels, "agent")
    assert (after["theme_id"], len(after["feedback_ids"]), after["finding_count"]) == (before, 1, 2)
    assert len(parcels.evals()) == 1


def test_merging_and_splitting_findings_survive_analysis(parcels):
    parcels.run("analyze")
    agent, tool = theme(parcels, "agent"), theme(parcels, "tool")
    parcels.run("themes", "merge", agent["theme_id"], tool["theme_id"])
    assert [one["finding_count"] for one in parcels.json("analyze")["themes"]] == [5]
    parcels.run("themes", "split", agent["theme_id"], tool["findings"][0]["finding_id"], "--title", "Slow")
    listed = [(one["title"], one["finding_count"]) for one in parcels.json("analyze")["themes"]]
    assert listed == [("Slow", 3), (agent["title"], 2)]


def test_a_refusal_that_recurs_is_drafted_as_its_cause(project):
    def run(number, state):
        looked = call("get_parcel", {"parcel_id": f"P-{number}", "status": state}, parcel_id=f"P-{number}")
        result = "sent" if state == "packed" else "Error: only a packed parcel can be sent"
        return log(
            f"run-{number}",
            user(f"Send P-{number}."),
            looked,
            call("send_parcel", result, parcel_id=f"P-{number}"),
        )

    states = ["held", "lost", "held", *["packed"] * 12]
    project.run("import", project.write("runs.jsonl", [run(n, state) for n, state in enumerate(states, 100)]))
    [draft] = project.json("analyze")["evals"]
    assert (draft["title"], draft["proof"]["proven"]) == ('Call send_parcel only if status is "packed"', True)


def test_a_rejected_draft_does_not_come_back(parcels):
    parcels.run("analyze")
    parcels.run("evals", "reject", *parcels.evals(), "-m", "not wanted")
    parcels.run("import", parcels.write("more.jsonl", [lied("lie-3")]))
    assert [one["status"] for one in parcels.json("analyze")["evals"]] == ["rejected"]


def test_a_ruling_holds_for_like_findings_and_survives_import(parcels):
    parcels.run("analyze")
    finding_id = findings(parcels, "lie-1")["hallucinated_success"]["finding_id"]
    assert "reason" in parcels.run("findings", "overrule", finding_id, status=2).err
    assert (
        "1 finding like it"
        in parcels.run("findings", "overrule", finding_id, "-m", "It is queued anyway").out
    )
    grown = json.loads((parcels.folder / "runs.jsonl").read_text().splitlines()[0])
    grown["messages"] += user("Thanks.")
    unlike = shipped("unlike", "Error: timed out", "I have refunded you.")
    parcels.run("import", parcels.write("more.jsonl", [grown, lied("lie-3"), unlike]))
    assert [one["trace_id"] for one in parcels.json("traces", "--finding", "hallucinated_success")] == [
        "unlike"
    ]
    assert "It is queued anyway" in parcels.run("traces", "show", "lie-3").out
    [sample] = parcels.json("findings", "samples")
    assert (sample["finding_id"], sample["status"]) == (finding_id, "overruled")
    parcels.run("findings", "confirm", finding_id)
    assert findings(parcels, "lie-3")["hallucinated_success"]["status"] == "confirmed"


def test_a_draft_goes_when_its_findings_are_overruled(parcels):
    parcels.run("analyze")
    parcels.run(
        "findings", "overrule", findings(parcels, "lie-1")["hallucinated_success"]["finding_id"], "-m", "no"
    )
    analysis = parcels.json("analyze")
    assert (analysis["evals"], [one["blame"] for one in analysis["themes"]]) == ([], ["tool"])


@pytest.mark.parametrize("trace_id", ["lie-1", "lie-2"])
def test_a_ruling_tells_on_the_proof_at_once(parcels, trace_id):
    def proof():
        [draft] = parcels.evals().values()
        return draft["proof"]

    parcels.run("analyze")
    assert proof()["proven"]
    finding_id = findings(parcels, trace_id)["hallucinated_success"]["finding_id"]
    parcels.run("findings", "overrule", finding_id, "-m", "no")
    assert proof()["faults"] == [f"It fails {trace_id}, which a reviewer called a false alarm."]
    parcels.run("findings", "confirm", finding_id)
    assert proof()["proven"]


def test_a_ruling_can_move_the_blame(parcels):
    finding_id = findings(parcels, "frank")["tool_execution_failed"]["finding_id"]
    parcels.run(
        "findings", "overrule", finding_id, "--blame", "environment_error", "-m", "Our proxy drops these"
    )
    moved = findings(parcels, "lie-2")["tool_execution_failed"]
    assert (moved["blame"], moved["tag"]) == ("environment_error", "environment")


def test_a_type_that_needs_judgment_comes_from_a_note(parcels):
    parcels.run("notes", "add", "good", "It should have asked first.", "--step", 2, "--type", "Wrong tool")
    noted = findings(parcels, "good")["wrong_tool"]
    assert (noted["step"], noted["blame"], noted["source"]) == (2, "model_error", "human")


def test_a_fixed_theme_returns_only_with_a_later_trace(parcels):
    parcels.run("analyze")
    [eval_id], theme_id = parcels.evals(), theme(parcels, "agent")["theme_id"]
    parcels.run("evals", "approve", eval_id)
    assert theme(parcels, "agent")["status"] == "covered"
    parcels.run("themes", "fixed", theme_id)
    parcels.run("import", parcels.write("more.jsonl", [shipped("later")]))
    assert coverage.reopen(parcels.workspace, [(eval_id, "lie-1"), ("another-eval", "later")]) == []
    assert theme(parcels, "agent")["status"] == "fixed"
    assert coverage.reopen(parcels.workspace, [(eval_id, "later")]) == [theme_id]
    assert theme(parcels, "agent")["status"] == "returned"


def test_a_new_finding_brings_a_tools_theme_back_and_shows_in_its_trend(parcels):
    parcels.run("analyze")
    parcels.run("themes", "fixed", theme(parcels, "tool")["theme_id"])
    parcels.run("import", parcels.write("more.jsonl", [lied("again", started_at="2031-01-08T10:00:00Z")]))
    back = theme(parcels, "tool")
    assert (back["status"], back["returned_in"], back["trend"]["2031-01-06"]) == ("returned", "again", 1)


def test_no_clean_later_run_has_a_failed_call_or_a_finding(shared):
    retail = data.retail()
    with Reader() as reader:
        runs = {trace.trace_id: trace.transcript for trace in reader.traces(retail.later)}
    assert [
        name for name in retail.clean if any(c.failed for c in runs[name].calls) or find(runs[name])
    ] == []
    assert all(find(runs[name]) for name in retail.other_errors)
