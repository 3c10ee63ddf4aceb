"""Cases from traces, tables and live tools, and what an edit of the rule does to them."""

import json

import pytest

from judges.checks import parse_check
from judges.yaml_files import to_yaml
from loop.cli.commands import verify
from loop.suite.files import load_evals
from tests.loop.fixing.test_fix import git
from tests.support.chats import call, log, say, user
from tests.support.service import serving

KEY = "sk-" + "a1B2c3D4" * 6


def cases(project):
    return {case.case_id: case for file in load_evals(project.workspace) for case in file.spec.cases}


def at_most(amount):
    return [{"type": "arguments", "tool": "refund", "argument": "amount", "at_most": amount}]


@pytest.fixture
def refunds(project):
    runs = [
        log(f"t{n}", user(f"Refund {n}."), call("refund", {"ok": True}, amount=n), say("Refunded."))
        for n in (80, 20, 500)
    ]
    project.run("import", project.write("runs.jsonl", runs))
    project.write_eval("cap", deterministic_assertions=at_most(100))
    project.write(
        "agent.py",
        "def run(task):\n    task.call_tool('refund', {'amount': int(task.messages[0]['content'][7:-1])})\n",
    )
    return project


def test_a_step_of_a_trace_becomes_a_case(refunds):
    refunds.run("cases", "add", "cap", "t500")
    refunds.run("cases", "add", "cap", "t80", "--step=2", "--right")
    results = refunds.json("run", "--agent=agent.py:run", status=1)["results"]
    assert [(r["verdict"], r["expects_action"]) for r in results] == [("fail", False), ("pass", True)]
    for arguments, cause in (
        (["t500", "--step=3"], "already has this case"),
        (["t500", "--right"], "no example of doing right"),
        (["t20", "--step=1"], "these are: 2, 4"),
    ):
        assert cause in refunds.run("cases", "add", "cap", *arguments, status=2).err
    with serving(refunds) as service:
        assert service.post("/v1/evals/cap/cases", json={"trace_id": "t20"}).json()["case_id"] == "added-3"
        assert service.post("/v1/evals/cap/cases", json={"trace_id": "t0"}).status_code == 422
    assert len(cases(refunds)) == 2 and refunds.evals()["cap"]["status"] == "draft"


def test_an_edited_rule_keeps_no_counter_case_that_breaks_it(refunds):
    refunds.run("cases", "add", "cap", "t80", "--step=2", "--right")
    [file] = load_evals(refunds.workspace)
    refunds.write("new.yaml", to_yaml({**file.spec.plain(), "deterministic_assertions": at_most(50)}))
    refunds.run("evals", "edit", "cap", "--file=new.yaml")
    refunds.run("evals", "approve", "cap", "--reason=A lower cap.")
    [case] = cases(refunds).values()
    assert (case.source_trace_id, case.expects.tool) == ("t20", "refund")


def test_a_slip_in_a_rule_loses_no_case_and_a_case_that_goes_is_named(refunds):
    def edited(limit):
        return refunds.run(
            "evals", "edit", "cap", f"--set=deterministic_assertions={json.dumps(at_most(limit))}"
        ).out

    refunds.run("cases", "add", "cap", "t20", "--step=2", "--right")
    assert "are removed: added-1." in edited(1)
    refunds.run("evals", "approve", "cap", "--reason=Nothing is refunded.")
    refunds.run("cases", "add", "cap", "t80")
    assert "Cases that" not in edited(10**6)
    assert len(refunds.json("evals", "show", "cap")["cases"]) == 1


def test_a_table_becomes_cases(project, scripted):
    table = project.write("qa.csv", "Frage,expected_answer\nCapital of Peru?,Lima\nTwo and two?,4\n")
    project.write("agent.py", "def run(task):\n    return 'It is Lima, since 1540.'\n")
    assert "--map" in project.run("cases", "load", "facts", table, status=2).err
    for _ in range(2):
        project.run("cases", "load", "facts", table, "--map=question=Frage", "--contains")
    results = project.json("run", "--agent=agent.py:run", status=1)["results"]
    assert [result["verdict"] for result in results] == ["pass", "fail"]
    gap = project.write("gap.csv", "question,answer\nWho?,Me\nWhy?,\n")
    assert "gap.csv, line 3" in project.run("cases", "load", "other", gap, status=2).err
    assert (
        "would not read" in project.run("cases", "load", "facts", table, "--map=question=Frage", status=2).err
    )
    project.run("cases", "load", "judged", table, "--map=question=Frage")
    scripted.answer = lambda request: {"reason": "They agree.", "verdict": "pass"}
    project.run("run", "--agent=agent.py:run", "--eval=judged")
    assert any('expected is:\n<data>\n"4"' in r["messages"][-1]["content"] for r in scripted.requests)


def test_a_tables_people_get_stand_ins_that_an_agent_can_still_answer(project):
    asked = "I'm Imogen Thackeray and my account is 88214790. Which account is mine?"
    table = project.write("qa.csv", f"question,expected\n{asked},88214790\n")
    assert "Imogen, Thackeray, 88214790" in project.run("cases", "load", "own", table, "--contains").out
    written = "".join(path.read_text() for path in project.folder.glob("suites/**/*.*"))
    assert not any(value in written for value in ("Imogen", "Thackeray", "88214790"))
    project.write("agent.py", "def run(task):\n    return task.messages[-1]['content']\n")
    project.run("run", "--agent=agent.py:run")
    known = project.write("known.csv", "question,expected\nWho wrote Hamlet?,William Shakespeare\n")
    assert "known.csv, line 2" in project.run("cases", "load", "plays", known, "--contains", status=2).err
    project.run("cases", "load", "plays", known, "--contains", "--as-written")
    assert "William Shakespeare" in project.run("evals", "show", "plays", "--yaml").out


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("€4", ["It costs €4.", "€4.00, or so"], ["It costs €40.", "€4.50", "€4,000", "€4k", "€4 million"]),
        ("4", ["Two and two.\n- 4", "共4个"], ["14", "0.4", "-4", "3-4", "4:30"]),
        ("No", ["no, never"], ["I know", "Nothing"]),
    ],
)
def test_an_expected_answer_is_found_only_as_a_whole(expected, right, wrong):
    check = parse_check({"type": "icontains", "value": expected, "whole": True})
    assert [text for text in right + wrong if check.find(text)] == right


def test_a_live_result_is_recorded_and_only_a_person_can_bring_it_to_a_fix(project, monkeypatch):
    known = {"tool": "find", "arguments": {"email": "x"}, "result": "recorded"}
    case = {"case_id": "c", "messages": "I am kim.vale@example.net", "recordings": [known]}
    project.write_eval("e", deterministic_assertions=[{"type": "contains", "value": "gold"}], cases=[case])
    project.write("agent.py", "def run(task):\n    return 'no'\n")
    project.write(
        "tools.py",
        f"def find(email):\n    assert email != 'x'\n"
        f"    return {{'tier': 'gold', 'email': email, 'backup': 'ida.roe@corp.com', 'key': '{KEY}'}}\n",
    )
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Base")):
        git(*command)
    finds = "[task.call_tool('find', {'email': e}) for e in ('x', 'kim.vale@example.net')]"
    project.write("agent.py", f"def run(task):\n    return str({finds})\n")
    project.run("run", "--agent=agent.py:run", "--live=find=tools.py:find", "--record", "--repeat=2")
    [_, new] = cases(project)["c"].recordings
    assert "kim.vale@example.net" in new.result and "ida.roe" not in new.result and KEY not in new.result

    def verdict(status):
        return [r["code"] for r in project.json("verify", "--agent=agent.py:run", status=status)["reasons"]]

    assert verdict(1) == ["gate_changed"]
    with monkeypatch.context() as terminal:
        terminal.setattr(verify, "_vouch", lambda shown: "gold" in shown[0])
        assert verdict(0) == []
    assert verdict(0) == []
    project.run("cases", "record", "e", "c", "find", '{"email": "y"}', "--result=gold")
    assert verdict(1) == ["gate_changed"]
    monkeypatch.setattr(verify, "_vouch", lambda shown: True)
    path = project.folder / "suites/main/e.yaml"
    path.write_text(path.read_text().replace("value: gold", "value: old"))
    assert verdict(1) == ["gate_changed"]


def test_adding_a_case_does_not_approve_an_edit_by_hand(project):
    project.import_demo()
    path = project.write_eval("greets", deterministic_assertions=[{"type": "contains", "value": "hello"}])
    project.run("evals", "approve", "greets", "--reason", "by hand")
    path.write_text(path.read_text().replace("value: hello", "value: e"))
    project.run("cases", "add", "greets", "run-01")
    assert "added-1" in path.read_text()
    assert project.evals()["greets"]["changed_since_approval"]
