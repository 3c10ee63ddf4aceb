"""`check` says "Passed" only of what it could read."""

import pytest

from judges.rule import Rule
from loop.runs import remembering
from tests.support.chats import call, log, say, user

FREE = call("get_room", {"room_id": "R-4", "state": "free"}, room_id="R-4")
BOOK = call("book", room_id="R-4")
RULE = {"type": "precondition", "tool": "book", "record": "room_id", "field": "state", "equals": "free"}


@pytest.fixture
def hotel(project):
    project.write_eval("free", deterministic_assertions=[{**RULE, "if_unseen": "skip"}])
    project.write_eval("calm", deterministic_assertions=[{"type": "not-contains", "value": "!"}])
    return project


def write(project, *runs):
    project.write("t.jsonl", [log(f"t{n}", user("Hi"), *run, say("Done.")) for n, run in enumerate(runs)])


def test_one_call_that_cannot_be_read_is_inconclusive(hotel):
    write(hotel, *[[FREE, BOOK]] * 20, [FREE, call("book", room="R-4")])
    out = hotel.run("check", "t.jsonl", status=3).out
    assert "Passed" not in out and "t20, step 4: book was called without room_id" in out


def test_a_skipped_call_is_named_and_borne_only_while_it_is_rare(hotel):
    write(hotel, *[[FREE, BOOK]] * 9, [BOOK])
    out = hotel.run("check", "t.jsonl").out
    assert "skipped a call in 1 of the 10 traces" in out and "Passed" not in out
    write(hotel, [FREE, BOOK], [FREE, BOOK, call("book", room_id="R-5")])
    assert "Passed" not in hotel.run("check", "t.jsonl", status=3).out
    last = hotel.json("check", "t.jsonl", "--eval", "free", status=3)["results"][-1]
    assert (last["verdict"], last["unread"][0]["step"]) == ("not_applicable", 6)


def test_an_eval_that_applied_to_nothing_is_named(hotel):
    write(hotel, [FREE, BOOK])
    hotel.write_eval("idle", deterministic_assertions=[{**RULE, "applies_when": {"user_said": "suite"}}])
    assert "shows nothing: idle." in hotel.run("check", "t.jsonl").out
    assert hotel.json("check", "t.jsonl")["applied_to_nothing"] == ["idle"]


def test_a_rule_and_a_profile_hold_for_the_tool_of_an_mcp_server(project):
    project.write("suites/main/tools.yaml", "tools: {look: {fails_when: [{contains: stale}]}}")
    paid = {"type": "precondition", "tool": "refund", "result_of": "look", "field": "paid", "equals": True}
    project.write_eval("paid", deterministic_assertions=[paid])
    project.write_eval("never", deterministic_assertions=[{"type": "forbidden_tool", "tool": "refund"}])
    looks = {"good": {"paid": True}, "stale": {"paid": True, "copy": "stale"}}
    runs = [log(name, call("mcp__a__look", shown), call("mcp__a__refund")) for name, shown in looks.items()]
    results = project.json("check", project.write("runs.jsonl", runs), status=1)["results"]
    assert [(r["eval_id"], r["trace_id"]) for r in results if r["verdict"] != "fail"] == [("paid", "good")]


def test_a_second_check_scores_only_what_changed(hotel, monkeypatch):
    scored, score = [], Rule.score
    monkeypatch.setattr(Rule, "score", lambda rule, run: scored.append(rule.eval_id) or score(rule, run))

    def check(status):
        scored.clear()
        return hotel.json("check", status=status)["results"]

    write(hotel, [FREE, BOOK], [FREE, BOOK, say("Fine.")])
    hotel.run("import", "t.jsonl")
    assert check(0) == check(0) and not scored
    hotel.write_eval("calm", deterministic_assertions=[{"type": "not-contains", "value": "."}])
    assert check(1) == check(1) and not scored
    hotel.write_eval("calm", deterministic_assertions=[{"type": "not-contains", "value": "!"}])
    hotel.run(
        "import", hotel.write("u.jsonl", [log("t0", user("Hi"), FREE, BOOK, say("Done."), say("Bye!"))])
    )
    assert check(1) and scored == ["calm", "free"]
    monkeypatch.setattr(remembering, "_code", lambda: "another version")
    assert check(1) and len(scored) == 4
    hotel.write("suites/main/tools.yaml", "tools: {get_room: {fails_when: [{contains: free}]}}")
    assert [r["verdict"] for r in check(1) if r["eval_id"] == "free"] == ["not_applicable"] * 2
    hotel.write(".regrade/verdicts.db", "damaged")
    assert check(1) and len(scored) == 4


def test_a_reason_is_remembered_unreadably_and_an_error_only_if_it_is_a_question(project, monkeypatch):
    project.write_eval("asks", deterministic_assertions=[{"type": "confirmation", "tool": "book"}])
    project.write_eval("calm", deterministic_assertions=[{"type": "not-contains", "value": "?"}])
    project.write_eval("free", deterministic_assertions=[RULE])
    odd = call("get_room", '{"room_id": "R-4", "state": "\\ud800"}', room_id="R-4")
    asked = [say("Shall I book it, Zelda?"), user("Whatever floats your boat")]
    write(project, [odd, *asked, BOOK], [FREE, call("book", room="R-4")])
    project.run("import", "t.jsonl")
    first = project.json("check", status=1)["results"]
    assert [r["verdict"] for r in first] == ["error", "fail", "fail", "fail", "pass", "error"]
    assert "Zelda" in first[1]["reason"] and first[0]["questions"]
    kept = b"".join(path.read_bytes() for path in project.folder.glob(".regrade/verdicts.db*"))
    assert b"get_room" in kept and b"Zelda" not in kept and b"boat" not in kept
    scored, score = [], Rule.score
    monkeypatch.setattr(Rule, "score", lambda rule, run: scored.append(rule.eval_id) or score(rule, run))
    assert project.json("check", status=1)["results"] == first and scored == ["free"]


def test_other_processes_give_the_same_verdicts(hotel, monkeypatch):
    hotel.write_eval("brief", deterministic_assertions=[{"type": "expression", "value": "size(calls) < 2"}])
    write(hotel, [FREE, BOOK], [BOOK], [FREE, call("book", room="R-4")])
    hotel.run("import", "t.jsonl")
    monkeypatch.setattr(remembering, "PAGE", 1)
    monkeypatch.setattr(remembering, "ALONE", -1)
    assert hotel.json("check", status=1)["results"] == hotel.json("check", "t.jsonl", status=1)["results"]


def test_nothing_is_remembered_of_a_check_that_reads_a_file(project):
    project.write_eval("cites", deterministic_assertions=[{"type": "citations", "sources": "sources"}])
    source = project.write("suites/main/sources/a.md", "Facts.")
    project.run("import", project.write("t.jsonl", [log("t", user("Hi"), say("See a.md"))]))
    project.run("check")
    source.unlink()
    project.run("check", status=1)
