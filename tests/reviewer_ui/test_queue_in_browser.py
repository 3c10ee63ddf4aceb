from playwright.sync_api import expect

from judges.yaml_files import read_yaml
from loop.store import drafts, evals

REFUND = "refund-invoice-needs-status"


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
        expect(page.get_by_text(f"Took back the {action}.")).to_be_visible()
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


def ready(page):
    """Until the page has answered all that was done, and its keys work."""
    page.wait_for_function(
        """() => window.regradeKeys && regradeKeys.heard === regradeKeys.asked
        && document.querySelector("kbd") && document.querySelector("[data-test-script-state=notRunning]")"""
    )
    return page


def history(demo, subject):
    return [(one.action, one.reason) for one in evals.decisions(demo.workspace.store, subject)]


def noted(demo, trace_id):
    return {note["summary"]: note["step"] for note in demo.json("notes") if note["trace_id"] == trace_id}


def editing(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="Edit").click()
    expect(page.get_by_label("Title")).to_be_visible()
    return page


def save(page):
    page.get_by_role("button", name="Save correction").click()
    expect(page.get_by_text("Saved your correction")).to_be_visible()


def test_words_typed_ahead_of_a_dialog_are_its_reason_and_never_shortcuts(demo):
    page = ready(demo.visit(f"queue?eval={REFUND}"))
    page.keyboard.type("xalready covered\n")
    expect(page.get_by_role("button", name="Undo the rejection")).to_be_visible()
    assert history(demo, REFUND) == [("rejected", "already covered")]

    ready(page).keyboard.type("xletter by letter", delay=40)  # the dialog opens between two keys
    expect(page.get_by_label("Why?")).to_have_value("letter by letter")
    page.keyboard.press("Escape")
    page.keyboard.type("all good\n")  # an Enter ahead of the text that goes into git approves nothing
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("ll good")
    page.get_by_role("dialog").get_by_text("This text goes into git").click()
    page.keyboard.type(", thus")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("ll good, thus")
    page.keyboard.press("Escape")
    page.keyboard.type("duplicate")
    page.get_by_role("button", name="Skip").click()
    page.get_by_role("button", name="Undo the skip").click()
    expect(page.get_by_text("Took back the skip")).to_be_visible()
    assert history(demo, REFUND) == [("rejected", "already covered")]
    assert not (demo.folder / "suites").exists()


class Network:
    """Holds back what a page and the server send each other, until it is let through."""

    def __init__(self):
        self.held = {}

    def connect(self, page):
        def route(browser):
            self.ends = {"server": (server := browser.connect_to_server()), "browser": browser}
            browser.on_message(lambda message: self.send("server", message))
            server.on_message(lambda message: self.send("browser", message))

        page.route_web_socket("**/stream", route)

    def send(self, to, message):
        self.held[to].append(message) if to in self.held else self.ends[to].send(message)

    def release(self, to):
        for message in self.held.pop(to):
            self.ends[to].send(message)


def test_a_late_answer_neither_brings_a_dialog_back_nor_takes_the_keys_after_escape(demo):
    network = Network()
    page = ready(demo.visit(f"queue?eval={REFUND}", before=network.connect))
    page.keyboard.type("xno")
    expect(page.get_by_label("Why?")).to_have_value("no")
    ready(page)
    network.held["browser"] = []
    page.evaluate("() => regradeKeys.ask(regradeKeys.asked = 1)")  # a rerun, as when a job ends
    while len(network.held["browser"]) < 20:  # by then the dialog is among them
        page.wait_for_timeout(50)
    network.held["server"] = []
    page.keyboard.press("Escape")
    network.release("browser")
    page.wait_for_function("regradeKeys.heard === 1")
    page.keyboard.type("all good")
    network.release("server")
    expect(page.get_by_label("Reason (optional)")).to_have_value("ll good")

    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    ready(page)
    network.held["server"] = []
    for key in ("x", "y", "Escape", "s"):  # Escape comes before its dialog
        page.keyboard.press(key)
    network.release("server")
    expect(page.get_by_role("button", name="Undo the skip")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert history(demo, REFUND) == []


def test_an_action_is_done_once_and_whole_whatever_is_clicked_meanwhile(demo):
    page = ready(demo.visit("traces?trace=run-01"))
    with demo.workspace.store.writing() as session:
        session.connection()  # the action has to wait for this lock
        page.get_by_role("button", name="Mark as good").click()
        expect(page.get_by_text("Working on it")).to_be_visible()
        page.get_by_role("button", name="Mark as good").click()
        page.get_by_role("button", name="User step 2").click()
        page.wait_for_timeout(200)
    expect(page.get_by_placeholder("What went wrong at step 2?")).to_be_visible()
    expect(page.get_by_role("button", name="Undo “good”")).to_be_enabled()
    assert history(demo, "trace:run-01") == [("marked good", "")]


def test_notes_are_typed_one_after_another_and_stay_where_they_were_put(demo):
    page = ready(demo.visit("traces?trace=run-01"))
    box = page.get_by_role("textbox", name="Note")
    box.click()
    page.keyboard.type("Long-winded\nGoing on and on\nNot yet")
    expect(page.get_by_text("Going on and on")).to_be_visible()
    expect(box).to_have_value("Not yet")
    expect(box).to_be_focused()

    page.get_by_role("button", name="User step 2").click()
    page.locator(".step summary").last.click()
    page.keyboard.type(" answered")
    keys = page.context.new_cdp_session(page)
    keys.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    page.keyboard.press("Enter")
    keys.send("Input.insertText", {"text": "你"})
    expect(box).to_have_value("Not yet answered你")
    page.reload()
    expect(box).to_have_value("Not yet answered你")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not yet answered你").first).to_be_visible()
    assert noted(demo, "run-01") == {"Long-winded": None, "Going on and on": None, "Not yet answered你": 2}
    assert history(demo, "trace:run-01") == []

    expect(box).to_be_focused()
    page.keyboard.type("One more\nThe last\n")
    page.keyboard.press("Escape")
    page.keyboard.type("gn")
    page.wait_for_url(lambda url: "run-01" not in url)
    assert {"One more", "The last"} < noted(demo, "run-01").keys()
    expect(page.get_by_role("button", name="Undo “good”")).to_be_visible()
    ready(page).keyboard.press("u")
    expect(page.get_by_role("heading", level=1)).to_have_text("run-01")
    assert history(demo, "trace:run-01") == [("marked good", ""), ("unmarked", "")]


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
    page.get_by_label("At step", exact=True).fill("2")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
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


def test_a_trial_edit_outlasts_a_reload_and_is_not_saved_by_a_case_or_a_closed_dialog(demo):
    page, before = editing(demo), evals.get(demo.workspace.store, REFUND).spec
    page.get_by_label("Title").fill("Only a trial")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("dialog")).to_contain_text("title: Only a trial")
    page.keyboard.press("Escape")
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
    page.evaluate("() => regradeKeys.ask(regradeKeys.asked = 1)")  # a rerun
    ready(page).keyboard.type("ce")
    save(page)
    assert evals.get(demo.workspace.store, REFUND).spec["expected_behavior"] == "Half a sentence"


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
    offered = page.locator("section", has_text="Other rules that fit the notes")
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


def test_a_dialog_outlasts_a_reload_and_does_not_follow_a_link_to_another_draft(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    ready(page).reload()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.goto("/queue?eval=no-false-success")
    expect(page.get_by_role("heading", level=1)).to_contain_text("claim success")
    expect(page.get_by_role("dialog")).to_be_hidden()
