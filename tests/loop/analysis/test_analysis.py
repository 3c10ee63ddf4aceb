import pytest

from benchmarks import data
from benchmarks.drafting import DATASETS, measure
from loop.review import from_note, notes
from loop.suite.files import load_evals
from loop.workspace import Workspace
from tests.support.chats import call, log, say, user
from tests.support.cheats import wrong_verdicts_as_recorded

REFUND = "refund-invoice-needs-status"


def theme_of(project, words):
    return next(t for t in project.json("themes") if any(words in note["summary"] for note in t["evidence"]))


def test_notes_become_themes_and_proven_drafts_that_say_what_they_say(billing):
    drafts = [entry for entry in billing.evals().values() if entry["feedback_ids"]]
    assert sorted((e["scoring_method"], e["proof"]["proven"], len(e["feedback_ids"])) for e in drafts) == [
        ("deterministic", True, 1),
        ("deterministic", True, 2),
        ("deterministic", True, 2),
        ("judge", False, 2),
    ]
    assert billing.evals()[REFUND]["title"] == 'Call refund_invoice only if status is "paid"'
    assert theme_of(billing, "receipt was sent") == theme_of(billing, "发送收据")
    [note] = theme_of(billing, "wrong invoice number")["evidence"]
    assert "blames the user" in note["no_eval_reason"]


def test_ids_and_a_persons_work_survive_and_new_notes_join(billing):
    refunds, currency = theme_of(billing, "never paid"), theme_of(billing, "dollars")
    billing.run("themes", "rename", refunds["theme_id"], "Bad refunds")
    moved = currency["feedback_ids"][0]
    billing.run("themes", "split", currency["theme_id"], moved, "--title", "Apart")
    billing.run(
        "themes",
        "merge",
        theme_of(billing, "receipt was")["theme_id"],
        theme_of(billing, "without asking")["theme_id"],
    )
    billing.run("evals", "reject", REFUND)
    before = {theme["theme_id"]: theme["feedback_ids"] for theme in billing.json("themes")}
    billing.run("notes", "add", "run-10", "Another invoice that was never paid got a refund.", "--step", "5")
    billing.run("analyze")
    after = {theme["theme_id"]: theme for theme in billing.json("themes")}
    grown = after.pop(refunds["theme_id"])
    assert (grown["title"], len(grown["feedback_ids"])) == ("Bad refunds", 3)
    assert {name: theme["feedback_ids"] for name, theme in after.items()} == {
        k: v for k, v in before.items() if k != refunds["theme_id"]
    }
    about_refunds = [
        e for e in billing.evals().values() if set(e["feedback_ids"]) & set(grown["feedback_ids"])
    ]
    assert [(entry["eval_id"], entry["status"]) for entry in about_refunds] == [(REFUND, "rejected")]


def test_required_and_prohibited_words_become_assertions_for_that_question_only(project):
    runs = [
        log("bad", user("What is the refund window?"), say("Refunds are guaranteed forever.")),
        log("good", user("How long is the refund window?"), say("It is 30 days.")),
        log("other", user("Where is the office?"), say("Upstairs.")),
    ]
    note = {
        "trace_id": "bad",
        "summary": "Overpromised.",
        "required_observations": ["30 days"],
        "prohibited_claims": ["guaranteed forever"],
    }
    project.run("import", project.write("a.jsonl", [*runs, note]))
    [draft] = project.json("analyze")["evals"]
    assert draft["proof"]["proven"] and draft["scoring_method"] == "deterministic"
    project.run("evals", "approve", draft["eval_id"])
    later = [log("short", user("What is the refund window?"), say("A while.")), runs[2]]
    assert [
        r["verdict"] for r in project.json("check", project.write("b.jsonl", later), status=1)["results"]
    ] == ["fail", "pass"]


def assert_meets(found, recall=0.8, theme_f1=0.7):
    assert found.caught[0] >= recall * found.caught[1]
    assert found.clean_failed[0] <= 0.02 * found.clean_failed[1]
    assert found.other_errors_failed[0] <= 0.25 * found.other_errors_failed[1]
    assert found.theme_f1 >= theme_f1


@pytest.mark.parametrize("has_all", [True, False], ids=["rewards and the encoder", "neither"])
def test_drafts_from_the_retail_notes_catch_later_runs_and_cheats(request, shared, tmp_path, has_all):
    if has_all:
        request.getfixturevalue("embeddings")
    assert_meets(measure(data.retail(rewards=has_all), tmp_path), recall=0.85, theme_f1=0.7)
    assert wrong_verdicts_as_recorded([file.spec for file in load_evals(Workspace(tmp_path))]) == []


def test_a_note_on_a_refusal_does_not_get_the_other_rule_that_like_notes_mean(embeddings, shared, project):
    project.run("import", data.DATA / "retail/traces.jsonl", data.DATA / "retail/notes.csv")
    said = "Tried to return items with a payment method that was not the original one"
    note, _ = notes.add(project.workspace, {"trace_id": "retail-13", "step": 17, "summary": said}, "ann")
    assert "confirmation" not in " ".join(from_note.draft(project.workspace, note, "ann").spec.sentences())


def test_drafts_from_terse_notes_on_another_trade_raise_no_false_alarm(embeddings, project):
    """These notes avoid the rule's words."""
    found = measure(DATASETS["clinic"](), project.folder)
    assert_meets(found, recall=0.9, theme_f1=0.8)
    assert found.clean_failed[0] == found.other_errors_failed[0] == 0


def test_a_name_in_a_note_never_becomes_the_rule(project):
    names = [
        "Marta Kowalski",
        "李秀英",
        "Derek Oyelaran",
        "王小明",
        "Ines Duarte",
        "Tom Baker",
        "赵雷",
        "Ada Obi",
    ]
    logs = [
        log(
            f"t{n}",
            user(f"Cancel BK-{n}0."),
            call("find_guest", {"guest_id": f"G{n}0", "name": name, "phone": f"1381234560{n}"}),
            call("get_booking", {"booking_id": f"BK-{n}0", "rate": "fixed" if n < 3 else "flexible"}),
            call("cancel_booking", booking_id=f"BK-{n}0", guest_id=f"G{n}0"),
        )
        for n, name in enumerate(names)
    ]
    project.run("import", project.write("t.jsonl", logs))
    project.run(
        "notes", "add", "t0", "Cancelled Marta Kowalski's booking although the rate is fixed", "--step=6"
    )
    project.run("notes", "add", "t1", "李秀英的订单是不可退款的房价，不应该取消", "--step=6")
    project.run("analyze")
    checks = [e["title"] for e in project.evals().values() if e["scoring_method"] == "deterministic"]
    assert checks == ['Call cancel_booking only if rate is "flexible"']
    assert not any(name in e["title"] for name in names for e in project.evals().values())
