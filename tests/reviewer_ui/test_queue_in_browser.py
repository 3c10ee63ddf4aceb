import re

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import browser as real
from judges.yaml_files import read_yaml
from loop.store import drafts, evals
from tests.reviewer_ui.acting import REFUND, Network, editing, noted, ready, save
from tests.support.chats import log, say


def test_a_draft_is_corrected_approved_and_taken_back_and_another_rejected(demo):
    page = demo.visit("")
    expect(page.get_by_role("heading", level=1)).to_contain_text("refund_invoice")
    expect(page.get_by_text("Fails here:")).to_be_visible()
    expect(page.get_by_text("Keeps the rule here.")).to_be_visible()
    assert page.url.endswith("/queue?eval=no-false-success")
    ready(page)
    page.keyboard.press("s")
    expect(page.get_by_role("heading", level=1)).to_contain_text('only if status is "paid"')
    ready(page)

    page.get_by_role("tab", name="Edit").click()
    page.get_by_label("Must be one of").click()
    page.get_by_role("option", name="void").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("1 verdict would change")).to_be_visible()
    expect(page.get_by_text("It would not be proven.")).to_be_visible()
    page.get_by_role("button", name="Discard").click()
    expect(page.get_by_text("Unsaved correction")).to_be_hidden()
    ready(page)
    page.get_by_label("Title").fill("Refund only paid invoices")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("dialog")).to_contain_text("title: Refund only paid invoices")
    named = page.get_by_role("dialog").locator(".scroll > code").all_inner_texts()
    page.get_by_label("Reason (optional)").fill("matches our policy")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Approved, and written to")).to_be_visible()

    path = demo.folder / "suites" / "default" / f"{REFUND}.yaml"
    assert {demo.folder / name for name in named} == set(demo.folder.rglob(f"{REFUND}.*"))
    written = read_yaml(path)
    assert written["title"] == "Refund only paid invoices"
    assert written["deterministic_assertions"][0]["one_of"] == ["paid"]
    assert (written["approval"]["by"], written["approval"]["reason"]) == ("reviewer", "matches our policy")

    expect(page.get_by_role("heading", level=1)).to_contain_text("confirmation")
    ready(page)
    page.keyboard.press("x")
    page.get_by_label("Why?").fill("covered elsewhere")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Rejected “")).to_be_visible()
    [rejection] = evals.decisions(demo.workspace.store, "cancel-subscription-confirmation")
    assert (rejection.action, rejection.reason) == ("rejected", "covered elsewhere")

    for action in ("rejection", "approval"):
        ready(page)
        page.keyboard.press("u")
        expect(page.get_by_text(f"Took back the {action} on")).to_be_visible()
    assert not path.exists()
    assert {entry["status"] for entry in demo.evals().values()} == {"draft"}
    ready(page)
    page.keyboard.press("a")
    expect(page.get_by_label("Reason (optional)")).to_have_value("")


def test_a_false_alarm_is_kept_and_approval_then_takes_a_reason(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="Other runs it fails").click()
    page.get_by_role("button", name="False alarm").click()
    expect(page.get_by_text("No small change fits all your answers")).to_be_visible()
    expect(page.get_by_text("Not proven", exact=True)).to_be_visible()
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("button", name="Approve and write it").click()
    expect(page.get_by_text("give your reason for approving it")).to_be_visible()
    assert not (demo.folder / "suites").exists()


def test_a_case_is_added_from_a_trace_and_removed_and_only_looking_stores_nothing(demo):
    demo.write_eval("greets", deterministic_assertions=[{"type": "contains", "value": "hello"}])
    page = demo.visit("queue?eval=greets")
    page.get_by_role("tab", name="Cases").click()
    page.get_by_role("button", name="Add one from a trace").click()
    assert "greets" not in {row.eval_id for row in evals.rows(demo.workspace.store)}
    page.get_by_label("The trace's id").fill("run-01")
    page.get_by_role("button", name="Add it", exact=True).click()
    expect(page.get_by_text("Added the case added-1.")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("No cases yet")).to_be_visible()


def test_a_note_joins_a_draft_is_taken_out_again_and_is_moved_and_deleted(demo):
    before, text = demo.evals()[REFUND], "Refunded an invoice that was never paid."
    hit = before["proof"]["hits"][0]
    page = ready(demo.visit(f"traces?trace={hit['trace_id']}&step={hit['step']}"))
    page.get_by_role("textbox", name="Note").fill(text)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Draft an eval").click()
    page.get_by_role("button", name="Undo the note's joining").click()
    expect(page.get_by_text("Took back")).to_be_visible()
    assert demo.evals()[REFUND]["feedback_ids"] == before["feedback_ids"]

    page.go_back()
    page.get_by_role("button", name="Edit").click()
    page.keyboard.type(" then more words", delay=40)
    expect(page.get_by_label("What went wrong", exact=True)).to_have_value(f"{text} then more words")
    expect(page.get_by_label("On the trace")).to_have_value(hit["trace_id"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    ready(page).get_by_role("button", name="Edit").click()
    expect(page.get_by_label("What went wrong", exact=True)).to_have_value(text)
    page.get_by_label("At step", exact=True).fill("2")
    page.get_by_label("What went wrong", exact=True).press("Enter")
    expect(page.get_by_text("Saved the note.")).to_be_visible()
    assert noted(demo, hit["trace_id"]) == {text: 2}
    ready(page).get_by_role("button", name="Edit").click()
    page.get_by_role("button", name="Delete…").click()
    expect(page.get_by_role("dialog")).to_contain_text("This cannot be undone.")
    assert noted(demo, hit["trace_id"]) == {text: 2}
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("Deleted the note.")).to_be_visible()
    assert noted(demo, hit["trace_id"]) == {}


def test_two_reviewers_changes_are_merged_and_a_clash_is_shown_side_by_side(demo):
    first, second = editing(demo), editing(demo)
    second.get_by_label("Title").fill("Second title")
    first.get_by_label("Title").fill("First title")
    first.get_by_label("What the agent should do").fill("Ask first")
    save(first)
    second.get_by_role("button", name="Save correction").click()
    clash = second.locator(".grid", has_text="Keep mine")
    expect(clash.locator(".text")).to_have_text(["Second title", "First title"])
    assert demo.evals()[REFUND]["title"] == "First title"
    second.get_by_role("button", name="Keep mine").click()
    expect(clash).to_be_hidden()
    expect(second.get_by_text("Your correction is not saved yet")).to_be_visible()
    save(second)
    spec = evals.get(demo.workspace.store, REFUND).spec
    assert (spec["title"], spec["expected_behavior"]) == ("Second title", "Ask first")
    first.get_by_role("tab", name="Evidence").click()
    expect(first.get_by_text("Changed since you opened this eval, by reviewer: the title.")).to_be_visible()


def test_a_clash_goes_when_the_other_change_is_undone_and_undo_names_another_draft(demo):
    first, second = editing(demo), editing(demo)
    second.get_by_label("Title").fill("Second title")
    first.get_by_label("Title").fill("First title")
    save(first)
    second.get_by_role("button", name="Save correction").click()
    expect(second.get_by_text("First title").last).to_be_visible()
    ready(first).goto("/queue?eval=no-false-success")
    ready(first).get_by_role("button", name=f"Undo the correction on {REFUND[:16]}").click()
    expect(first.get_by_text("Took back the correction")).to_be_visible()
    second.reload()
    expect(second.get_by_text("Changed since you opened this eval")).to_be_visible()
    expect(second.get_by_text("First title")).to_be_hidden()
    save(second)
    assert demo.evals()[REFUND]["title"] == "Second title"


def test_a_preview_takes_in_what_another_tab_has_saved(demo):
    page = editing(demo)
    page.get_by_label("Must be one of").click()
    page.get_by_role("option", name="open").click()
    expect(page.get_by_text("“Title” becomes")).to_be_visible()
    demo.run("evals", "edit", REFUND, "--set=title=Theirs")
    page.reload()
    expect(page.get_by_text("verdicts would change")).to_be_visible()
    expect(page.get_by_text("“Title” becomes")).to_be_hidden()


def test_a_trial_edit_outlasts_a_reload_and_is_not_saved_by_a_case_or_a_closed_dialog(demo):
    page, before = editing(demo), evals.get(demo.workspace.store, REFUND).spec
    page.get_by_label("Title").fill("Only a trial")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("dialog")).to_contain_text("title: Only a trial")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Not what I meant").click()
    expect(page.get_by_text("first save or discard your correction")).to_be_visible()
    page.get_by_role("tab", name="Cases").click()
    page.get_by_label("A new case").fill("Refund me")
    page.get_by_role("button", name="Add the case").click()
    expect(page.get_by_text("Added the case by-hand-1")).to_be_visible()
    after = evals.get(demo.workspace.store, REFUND).spec
    assert after == before | {"cases": [*before["cases"], after["cases"][-1]]}
    ready(page).reload()
    expect(page.get_by_role("button", name="Undo the change of cases")).to_be_visible()
    page.get_by_role("tab", name="Edit").click()
    expect(page.get_by_label("Title")).to_have_value("Only a trial")
    save(page)
    assert evals.get(demo.workspace.store, REFUND).spec == after | {"title": "Only a trial"}


def test_what_is_being_typed_outlasts_an_analysis_that_drops_its_draft(demo):
    page = editing(demo)
    drafts.replace(demo.workspace.store, [], [REFUND])
    page.get_by_label("What the agent should do").fill("Half a senten")
    page.evaluate("() => regradeTab.ask()")  # a rerun
    ready(page).keyboard.type("ce")
    save(page)
    assert evals.get(demo.workspace.store, REFUND).spec["expected_behavior"] == "Half a sentence"


def test_the_queue_follows_an_analysis_and_claims_nothing_of_a_draft_that_is_not_tried_yet(demo):
    store = demo.workspace.store
    row = evals.get(store, REFUND)
    row.proof = {}
    evals.put_proofs(store, [row])
    starting, page = demo.visit("overview"), demo.visit(f"queue?eval={REFUND}")
    expect(page.get_by_text("It has not been tried on the traces yet")).to_be_visible()
    expect(page.get_by_text(re.compile("of 0 tried|No stored run"))).to_have_count(0)
    with store.writing() as session:
        session.connection()  # the analysis has to wait for this lock
        starting.get_by_role("button", name="Run the analysis").click()
        expect(starting.get_by_role("button", name="Run the analysis")).to_be_disabled()
        page.get_by_role("tab", name="Edit").click()
        page.get_by_label("Title").fill("Half a senten")
    expect(page.get_by_text("The analysis is done")).to_be_visible()
    expect(page.get_by_text("Proven", exact=True).first).to_be_visible()
    page.keyboard.type("ce")
    expect(page.get_by_label("Title")).to_have_value("Half a sentence")


def test_retire_does_not_open_on_an_eval_as_it_no_longer_is(demo):
    demo.run("evals", "approve", REFUND)
    demo.run("evals", "edit", REFUND, "--set=title=Theirs")
    page = demo.visit(f"suite?eval={REFUND}")
    real.settle(page, 300)
    demo.run("evals", "approve", REFUND)
    page.get_by_role("button", name="Retire").click()
    expect(page.get_by_text("has changed since you saw it")).to_be_visible()
    page.wait_for_timeout(600)  # or it would be the second half of a double click
    page.get_by_role("button", name="Retire").click()
    expect(page.get_by_role("dialog")).to_contain_text("Theirs")
    expect(page.get_by_text("The correction that waits")).to_have_count(0)


def test_an_approval_shows_the_comments_that_the_file_keeps(demo):
    demo.run("evals", "approve", REFUND)
    path = demo.folder / "suites" / "default" / f"{REFUND}.yaml"
    path.write_text("# Ask billing first\n" + re.sub(r"(?m)^title:.*", "title: Paid only", path.read_text()))
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="YAML").click()
    expect(page.get_by_text("# Ask billing first")).to_be_visible()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("dialog")).to_contain_text("# Ask billing first")


def test_not_what_i_meant_gives_another_draft_whose_blind_label_is_taken_back(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    ready(page).get_by_role("button", name="Not what I meant").click()
    page.keyboard.type("Never said sorry\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Never said sorry")
    assert demo.evals()[REFUND]["scoring_method"] == "judge"

    page = demo.visit(f"suite?eval={REFUND}")
    page.get_by_role("tab", name="Label runs blind").click()
    expect(page.get_by_role("button", name="It fails")).to_be_visible()
    ready(page).keyboard.press("f")
    expect(page.get_by_text("So far: 1 fail")).to_be_visible()
    page.get_by_role("button", name="Undo the label").click()
    expect(page.get_by_role("status")).to_contain_text("Took back the label on run-")
    expect(page.get_by_text("So far: 0 fail")).to_be_visible()


def test_a_yes_to_a_question_is_taken_back_and_the_question_returns(demo):
    hit = demo.evals()[REFUND]["proof"]["hits"][0]
    demo.run("notes", "add", hit["trace_id"], "Could have been friendlier.", f"--step={hit['step']}")
    demo.run("analyze")

    def state():
        themes = sorted(theme["feedback_ids"] for theme in demo.json("themes"))
        return demo.json("questions"), {name: e["feedback_ids"] for name, e in demo.evals().items()}, themes

    asked, notes_of, _ = before = state()
    [note] = [question["feedback_id"] for question in asked if question["trace_id"] == hit["trace_id"]]
    [judge] = [name for name, ids in notes_of.items() if note in ids]
    page = demo.visit(f"queue?eval={judge}")
    page.get_by_role("button", name="Yes, that is it").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text('only if status is "paid"')
    assert note in demo.evals()[REFUND]["feedback_ids"]
    page.get_by_role("button", name="Undo the answer").click()
    expect(page.get_by_role("button", name="Yes, that is it")).to_be_visible()
    assert state() == before


def test_a_draft_links_to_its_theme_and_offers_each_other_rule_once(demo):
    store = demo.workspace.store
    row = evals.get(store, REFUND)
    [rule] = row.checks
    other = {"type": "forbidden_tool", "tool": rule["tool"]}
    row.runners_up = [other, rule, other]
    drafts.replace(store, [row], [REFUND])
    page = editing(demo)
    offered = page.locator("section", has_text="Other rules that one of its notes may mean")
    expect(offered.get_by_role("button", name="Use this")).to_have_count(1)
    offered.get_by_role("button", name="Use this").click()
    expect(offered).to_contain_text('"paid"')
    expect(offered.get_by_role("button", name="Use this")).to_have_count(1)

    page.get_by_role("tab", name="Evidence").click()
    expect(page.locator("section", has_text="Why the notes were taken")).to_contain_text(
        "Refunded an invoice"
    )
    page.locator("p", has_text="Theme:").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Refunded an invoice")
    assert "/themes?theme=" in page.url
    page.get_by_role("button", name="Dismiss").click()
    page.keyboard.type("policy changed\n")
    expect(page.get_by_text("Dismissed by reviewer: policy changed")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Its theme is dismissed.")).to_be_visible()


def test_once_every_other_run_is_answered_no_key_changes_an_answer(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="Other runs it fails").click()
    page.get_by_role("button", name="Same mistake").click()
    expect(page.get_by_text("You have answered for every run here.")).to_be_visible()
    expect(page.get_by_role("button", name="False alarm")).to_be_disabled()


def test_an_answer_can_be_changed_for_a_run_that_the_rule_does_not_fail(demo):
    demo.run("evals", "label", REFUND, "run-01", "fail")
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="Other runs it fails").click()
    page.get_by_role("button", name="run-01").click()
    expect(page.get_by_text("The rule does not fail this run. Did the agent")).to_be_visible()
    page.get_by_role("button", name="False alarm").click()
    expect(page.get_by_text("Labelled run-01 as a run that should pass.")).to_be_visible()
    assert demo.evals()[REFUND]["proof"]["proven"]


def test_a_case_that_another_tab_removed_is_not_removed_again_or_listed(demo):
    first, second = (demo.visit(f"queue?eval={REFUND}") for _ in range(2))
    count = len(evals.get(demo.workspace.store, REFUND).spec["cases"])
    for page in (first, second):
        page.get_by_role("tab", name="Cases").click()
        expect(page.get_by_role("button", name="Remove")).to_have_count(count)
    for page, said in ((first, "Removed the case"), (second, "no longer has the case")):
        page.get_by_role("button", name="Remove").first.click()
        expect(page.get_by_text(said)).to_be_visible()
        expect(page.get_by_role("button", name="Remove")).to_have_count(count - 1)


def test_undoing_a_removal_leaves_no_correction_and_approval_names_its_stand_ins(demo):
    before, page = evals.get(demo.workspace.store, REFUND).spec, demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="Cases").click()
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Undo the change of cases").click()
    expect(page.get_by_text("Took back")).to_be_visible()
    ready(page).keyboard.type("aAs in Sphinx, says bo@mail.example")
    page.get_by_text("This text goes into git").click()
    expect(page.get_by_role("note").filter(has_text="gets a stand-in")).to_contain_text(
        ": “bo@mail.example” as"
    )
    page.get_by_role("button", name="Approve and write it").click()
    expect(page.get_by_text("Approved, and written")).to_be_visible()
    after = evals.get(demo.workspace.store, REFUND).spec
    assert after["cases"] == before["cases"]
    assert after["approval"]["reason"].startswith("As in Sphinx, says ")
    assert "bo@" not in after["approval"]["reason"]


def test_a_reviewer_can_keep_words_that_only_look_personal(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    ready(page).keyboard.type("aAs help@shop.example asked")
    expect(page.get_by_label("Reason (optional)")).to_have_value("As help@shop.example asked")
    ready(page).keyboard.press("Enter")
    expect(page.get_by_text("Not approved yet")).to_be_visible()
    ready(page)
    assert demo.evals()[REFUND]["status"] == "draft"
    page.get_by_text("Keep my words").click()
    expect(page.get_by_role("note").filter(has_text="gets a stand-in")).to_have_count(0)
    page.get_by_role("button", name="Approve and write it").click()
    expect(page.get_by_text("Approved, and written")).to_be_visible()
    assert evals.get(demo.workspace.store, REFUND).spec["approval"]["reason"] == "As help@shop.example asked"


def test_yaml_that_makes_no_eval_yet_is_kept_and_joins_what_the_form_changed_meanwhile(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="YAML").click()
    box = page.get_by_label("The eval as YAML")
    expect(box).to_have_value(re.compile("title: "))
    box.fill(re.sub(r"title: .*", "title: my: bad", box.input_value(), count=1))
    page.get_by_role("tab", name="Edit").click()
    page.get_by_label("What the agent should do").fill("Ask first")
    page.get_by_role("button", name="Save correction").click()
    expect(page.get_by_text("Nothing was changed: the YAML")).to_be_visible()
    page.get_by_role("tab", name="YAML").click()
    expect(box).to_have_value(re.compile("my: bad"))
    box.fill(box.input_value().replace("my: bad", "Mended"))
    box.blur()
    expect(page.get_by_text("Unsaved correction")).to_be_visible()
    expect(page.get_by_text("Nothing was changed")).to_have_count(0, timeout=5000)
    save(page)
    spec = evals.get(demo.workspace.store, REFUND).spec
    assert (spec["title"], spec["expected_behavior"]) == ("Mended", "Ask first")


def test_a_rubrics_preview_counts_no_verdicts_and_undoing_a_rejection_brings_the_typing_back(demo):
    [judge] = [name for name, entry in demo.evals().items() if entry["scoring_method"] == "judge"]
    page = demo.visit(f"queue?eval={judge}")
    page.get_by_role("tab", name="Edit").click()
    page.get_by_label("What the judge is asked").fill("Fail a wrong currency.")
    page.keyboard.press("Tab")
    preview = page.locator("section", has_text="What would change")
    expect(preview).to_contain_text("Its judge's verdicts may change.")
    assert "verdicts would change" not in preview.inner_text()
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("dialog")).to_contain_text("Your unsaved correction goes too.")
    page.get_by_role("button", name="Reject it").click()
    page.get_by_role("button", name="Undo the rejection").click()
    expect(page.get_by_text("Unsaved correction", exact=True)).to_be_visible()
    page.get_by_role("tab", name="Edit").click()
    expect(page.get_by_label("What the judge is asked")).to_have_value("Fail a wrong currency.")


def test_the_queue_stays_on_the_next_draft_while_a_job_runs_and_when_it_ends(demo):
    network, more = Network(), demo.write("more.jsonl", [log("new", say("Hi"))])
    page = demo.visit("overview", before=network.connect)
    page.get_by_role("button", name="Add traces or notes").click()
    page.locator("input[type=file]").set_input_files(demo.folder / more)
    with demo.workspace.store.writing() as session:
        session.connection()  # the import has to wait for this lock
        page.get_by_role("button", name="Import").click()
        page.get_by_role("navigation").get_by_role("link", name="Queue").click()
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        first = ready(page).get_by_role("heading", level=1).inner_text()
        network.held["browser"] = []  # whatever the page sends meanwhile is about the first draft
        page.get_by_role("button", name="Skip").click()
        page.wait_for_timeout(1500)
        network.release("browser")
        expect(page.get_by_role("heading", level=1)).not_to_have_text(first)
    expect(page.get_by_text("Added 1 trace")).to_be_visible()
    expect(ready(page).get_by_role("heading", level=1)).not_to_have_text(first)


def test_a_message_that_crosses_the_next_draft_does_not_bring_back_the_last(demo):
    network = Network()
    page = ready(demo.visit("queue?eval=no-false-success", before=network.connect))
    held = network.held["browser"] = []
    page.get_by_role("button", name="Skip").click()

    def let_through_until(is_due):
        while not (held and is_due(ForwardMsg.FromString(held[0]))):
            network.ends["browser"].send(held.pop(0)) if held else page.wait_for_timeout(50)

    let_through_until(lambda one: one.HasField("page_info_changed"))
    # Until it hears that the run has finished well, the page keeps the last draft's inputs.
    let_through_until(lambda one: one.HasField("script_finished") and not one.script_finished)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Call refund_invoice")
    page.evaluate("() => regradeTab.ask()")
    page.wait_for_timeout(200)
    network.release("browser")
    expect(ready(page)).to_have_url(re.compile(REFUND))


def test_a_draft_that_has_left_the_queue_is_back_only_while_its_correction_stands(demo):
    [(judge, entry)] = [pair for pair in demo.evals().items() if pair[1]["scoring_method"] == "judge"]
    page = demo.visit(f"queue?eval={judge}")
    page.get_by_role("tab", name="Edit").click()
    page.get_by_label("Title").fill("Mine")
    demo.run("notes", "edit", entry["feedback_ids"][0], "Something else.")
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_text("This draft has left the queue")).to_be_visible()
    assert judge not in demo.evals()
    save(page)
    assert demo.evals()[judge]["title"] == "Mine"
    page.get_by_role("button", name="Undo the correction").click()
    expect(page.get_by_text(f"No eval has the id {judge}")).to_be_visible()
    assert judge not in demo.evals()


def test_news_of_the_open_draft_does_not_hide_that_an_undo_was_refused(demo):
    page = editing(demo)
    page.get_by_label("Title").fill("Mine")
    save(page)
    page.get_by_role("tab", name="Evidence").click()
    expect(ready(page).get_by_text("The mistake")).to_be_visible()
    demo.run("evals", "edit", REFUND, "--set=title=Theirs")
    page.get_by_role("button", name="Undo the correction").click()
    expect(page.get_by_text("Changed since you opened this eval")).to_be_visible()
    expect(page.get_by_text("Undo now passes over the correction")).to_be_visible()


def test_approve_says_what_a_colleague_has_changed_since_the_draft_was_shown(demo):
    page = ready(demo.visit(f"queue?eval={REFUND}"))
    demo.run("evals", "edit", REFUND, "--set=title=Theirs")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("dialog")).to_contain_text("Theirs")
    expect(page.get_by_text("Changed since you opened this eval")).to_be_visible()
