"""What is typed goes where it was meant to, however quickly, and outlasts reloads."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import browser as real
from loop.store import evals
from tests.reviewer_ui.acting import REFUND, Network, choose, editing, history, noted, ready, save
from tests.support.chats import log, say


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


def test_an_enter_that_comes_just_as_a_dialog_takes_the_focus_counts(demo):
    page = ready(demo.visit(f"queue?eval={REFUND}"))
    page.keyboard.type("xalready covered")
    expect(page.get_by_label("Why?")).to_have_value("already covered")
    page.evaluate("() => document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert history(demo, REFUND) == [("rejected", "already covered")]


def test_a_late_answer_neither_brings_a_dialog_back_nor_takes_the_keys_after_escape(demo):
    network = Network()
    page = ready(demo.visit(f"queue?eval={REFUND}", before=network.connect))
    page.keyboard.type("xno")
    expect(page.get_by_label("Why?")).to_have_value("no")
    ready(page)
    network.held["browser"] = []
    page.evaluate("() => regradeTab.ask()")  # a rerun, as when a job ends
    while len(network.held["browser"]) < 20:  # by then the dialog is among them
        page.wait_for_timeout(50)
    network.held["server"] = []
    page.keyboard.press("Escape")
    network.release("browser")
    page.wait_for_function("regradeTab.heard === regradeTab.asked")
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


def test_a_dialog_outlasts_a_reload_and_does_not_follow_a_link_to_another_draft(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    ready(page).reload()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.goto("/queue?eval=no-false-success")
    expect(page.get_by_role("heading", level=1)).to_contain_text("claim success")
    expect(page.get_by_role("dialog")).to_be_hidden()
    ready(page).keyboard.press("s")
    expect(page.get_by_role("button", name="Undo the skip")).to_be_enabled()
    ready(page).keyboard.type("xnope")
    expect(page.get_by_label("Why?")).to_have_value("nope")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("claim success")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_contain_text('"paid"')
    ready(page).keyboard.press("x")
    expect(page.get_by_label("Why?")).to_have_value("nope")


def test_a_word_that_starts_with_a_shortcut_is_a_word(demo):
    page = ready(demo.visit(f"queue?eval={REFUND}"))
    page.get_by_role("button", name="Skip").click()  # it keeps the focus, and Space would press it
    expect(page.get_by_role("button", name="Undo the skip")).to_be_enabled()
    address = ready(page).url
    page.keyboard.type("useless rule\n", delay=20)
    expect(page.get_by_text("Ignored: useless rule")).to_be_visible()
    assert ready(page).url == address

    page = ready(demo.visit("traces?trace=run-01"))
    page.keyboard.type("gun")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("gun")
    page.keyboard.type("-shy\n")
    expect(page.get_by_text("Saved your note")).to_be_visible()
    assert (noted(demo, "run-01"), history(demo, "trace:run-01")) == ({"gun-shy": None}, [])


def test_each_note_keeps_its_place_though_the_server_hears_of_none_before_a_reload(demo):
    network = Network()
    page = ready(demo.visit("traces?trace=run-01", before=network.connect))
    network.held["server"] = []
    for step, text in ((2, "One"), (3, "Two")):
        page.locator(f".step[data-step='{step}'] .who").click()
        page.keyboard.type(f"{text}\n")
    page.get_by_role("textbox", name="Note").fill("Half")
    network.held.clear()
    page.goto("/traces?trace=run-02")
    expect(ready(page).get_by_role("textbox", name="Note")).to_have_value("")
    page.goto("/traces?trace=run-01")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("Half")
    assert (noted(demo, "run-01"), noted(demo, "run-02")) == ({"One": 2, "Two": 3}, {})


def test_text_outlasts_back_and_a_rewording_outlasts_another_address(demo):
    page = demo.visit("notes")
    page.get_by_role("link", name="run-07").click()
    page.get_by_role("textbox", name="Note").fill("Half")
    page.go_back()
    page.get_by_role("button", name="Edit").first.click()
    page.get_by_label("What went wrong", exact=True).fill("Reworded")
    page.goto("/traces?trace=run-07")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("Half")
    page.goto("/notes")
    page.get_by_role("button", name="Edit").first.click()
    expect(page.get_by_label("What went wrong", exact=True)).to_have_value("Reworded")


def test_text_that_comes_back_after_other_pages_leaves_the_keys_to_the_page(demo):
    page = editing(demo)
    page.get_by_label("Title").fill("Half")
    page.goto("/themes")
    page.get_by_role("navigation").get_by_role("link", name="Queue").click()
    expect(page.get_by_label("Title")).to_have_value("Half")
    ready(page).keyboard.press("a")
    expect(page.get_by_role("dialog")).to_contain_text("title: Half\n")


def test_a_note_edit_that_waits_does_not_bring_back_words_that_were_only_shown(demo):
    page = demo.visit("traces?trace=run-07")
    [note] = (one["feedback_id"] for one in demo.json("notes") if one["trace_id"] == "run-07")
    ready(page).get_by_role("button", name="Edit").click()
    page.get_by_role("dialog").get_by_label("Suggested fix").fill("Look first")
    page.keyboard.press("Tab")
    ready(page).goto("/runs")
    expect(page.get_by_text("No runs yet")).to_be_visible()
    demo.run("notes", "edit", note, "Reworded elsewhere")
    page.goto("/traces?trace=run-07")
    ready(page).get_by_role("button", name="Edit").click()
    expect(page.get_by_role("dialog").get_by_label("Suggested fix")).to_have_value("Look first")
    expect(page.get_by_label("What went wrong", exact=True)).to_have_value("Reworded elsewhere")


def test_a_half_written_note_comes_back_on_its_step(demo):
    page = ready(demo.visit("traces?trace=run-01&step=3"))
    page.get_by_role("textbox", name="Note").press_sequentially("Half")
    page.get_by_role("link", name="Notes").click()
    expect(page.get_by_placeholder("Search the notes")).to_be_visible()
    page.goto("/traces?trace=run-01&step=2")
    expect(page.get_by_role("button", name="Save on step 3")).to_be_visible()
    ready(page).keyboard.type(" done\n")
    expect(page.get_by_text("Half done").first).to_be_visible()
    assert noted(demo, "run-01") == {"Half done": 3}

    page.goto("/traces?trace=run-01&step=2")
    ready(page).get_by_role("textbox", name="Note").press_sequentially("Next\n")
    expect(page.get_by_text("Next", exact=True).first).to_be_visible()
    assert noted(demo, "run-01") == {"Half done": 3, "Next": 2}


def test_a_note_that_is_begun_while_an_eval_is_drafted_keeps_the_page(demo):
    demo.run("notes", "add", "run-01", "Its tone is cold.")
    network = Network()
    page = ready(demo.visit("traces?trace=run-01", before=network.connect))
    network.held["server"] = []
    page.get_by_role("button", name="Draft an eval").click()
    page.get_by_role("textbox", name="Note").press_sequentially("Slow ")
    network.release("server")
    expect(page.get_by_role("link", name="See its eval")).to_be_visible()
    ready(page).keyboard.type("and it asked twice\n")
    expect(page.get_by_text("Saved your note")).to_be_visible()
    assert "Slow and it asked twice" in noted(demo, "run-01")


def test_a_reviewer_who_leaves_while_an_eval_is_drafted_stays_where_they_went(demo):
    demo.run("notes", "add", "run-01", "Its tone is cold.")
    page = ready(demo.visit("traces?trace=run-01"))
    with demo.workspace.store.writing() as session:
        session.connection()  # the action has to wait for this lock
        page.get_by_role("button", name="Draft an eval").click()
        expect(page.get_by_text("Working on it")).to_be_visible()
        page.get_by_role("navigation").get_by_role("link", name="Model").click()
    expect(page.get_by_label("Model, as provider/name")).to_be_visible()
    page.wait_for_timeout(300)
    assert page.url.endswith("/model")


def test_a_page_that_is_reloaded_during_an_action_shows_its_outcome(demo):
    page = ready(demo.visit("traces?trace=run-01"))
    with demo.workspace.store.writing() as session:
        session.connection()
        page.get_by_role("button", name="Mark as good").click()
        expect(page.get_by_text("Working on it")).to_be_visible()
        page.reload()
        expect(page.get_by_text("Working on it")).to_be_visible()
    expect(page.get_by_role("button", name="Undo “good”")).to_be_enabled()


def test_two_tabs_that_reload_at_once_keep_their_own_work(demo):
    first, second = editing(demo), demo.visit("themes")
    first.get_by_label("Title").fill("Only a trial")
    first.get_by_role("tab", name="Evidence").click()
    expect(first.get_by_text("Unsaved correction")).to_be_visible()
    second.get_by_role("button", name="Merge").click()
    second.get_by_role("combobox", name="Themes that are the same").click()
    second.get_by_role("option").first.click()
    second.get_by_text("Merge other themes into this one").click()
    expect(second.get_by_role("button", name="Merge them")).to_be_enabled()
    for page in (ready(first), second):
        page.evaluate("location.reload()")
    expect(ready(first).get_by_text("Unsaved correction")).to_be_visible()
    expect(second.get_by_role("button", name="Merge them")).to_be_enabled()


def test_a_double_click_dismisses_one_note(demo):
    page = demo.visit("notes")
    button = page.get_by_role("button", name="Dismiss", exact=True).first
    expect(button).to_be_visible()
    page.evaluate(
        "() => { const now = performance.now(); performance.now = () => now; }"
    )  # however long the answer takes, the second click comes at once
    button.click()
    expect(page.get_by_text("Dismissed (1)")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    page.get_by_text("Dismissed (1)").click()
    expect(page.get_by_role("button", name="Accept it")).to_have_count(1)


def test_every_click_on_a_list_counts_while_the_server_is_busy(demo):
    page = demo.visit("notes")
    buttons = page.get_by_role("button", name="Dismiss", exact=True)
    expect(buttons.first).to_be_visible()
    with demo.workspace.store.writing() as session:
        session.connection()  # the first action has to wait for this lock
        for row in range(3):
            buttons.nth(row).click()
            expect(page.get_by_text("Working on it")).to_be_visible()
    expect(page.get_by_text("Dismissed (3)")).to_be_visible()


def test_notes_typed_while_the_server_cannot_be_reached_are_saved_once_it_can(demo):
    network = Network()
    page = ready(demo.visit("traces?trace=run-01&step=2", before=network.connect))
    box = page.get_by_role("textbox", name="Note")
    box.click()
    page.keyboard.type("Begun")
    network.down = True
    for end in network.ends.values():
        end.close()
    expect(box).to_be_disabled()
    page.keyboard.type(" and ended\ng is next\nHalf of it", delay=10)
    network.down = False
    expect(page.locator(".step").get_by_text("g is next")).to_be_visible()
    expect(box).to_have_value("Half of it")
    assert noted(demo, "run-01") == {"Begun and ended": 2, "g is next": 2}
    ready(page).get_by_role("button", name="More fields").click()
    page.get_by_label("Suggested fix").press_sequentially("Finish it\n")
    expect(page.locator(".step").get_by_text("Finish it")).to_be_visible()


@pytest.mark.parametrize(("typed", "stored"), [("wrong tool", "wrong_tool"), ("bad manners", "bad manners")])
def test_a_field_that_was_being_typed_at_a_reload_is_saved_with_its_note(demo, typed, stored):
    page = ready(demo.visit("traces?trace=run-01&step=2"))
    box = page.get_by_role("textbox", name="Note")
    box.press_sequentially("Too curt")
    page.get_by_role("button", name="More fields").click()
    page.get_by_text("critical", exact=True).click()
    page.get_by_role("combobox", name="Type of failure").press_sequentially(typed)
    page.get_by_label("Suggested fix").click()
    ready(page).get_by_label("Suggested fix").press_sequentially("Say please")
    page.reload()
    expect(box).to_have_value("Too curt")
    ready(page)
    box.press("Enter")
    expect(page.locator(".step").get_by_text("Say please")).to_be_visible()
    [note] = (note for note in demo.json("notes") if note["summary"] == "Too curt")
    assert (note["failure_type"], note["severity"]) == (stored, "critical")


def test_a_button_that_is_pressed_before_the_picked_theme_is_drawn_acts_on_that_theme(demo):
    network = Network()
    page = demo.visit("themes", before=network.connect)
    real.settle(page)
    network.held["server"] = []
    page.get_by_role("link", name="send_receipt times out").click()
    page.get_by_role("button", name="Merge").click()
    network.release("server")
    expect(page.get_by_role("dialog")).to_contain_text("send_receipt times out")


@pytest.mark.parametrize("by_key", [False, True])
def test_a_button_that_is_pressed_before_the_picked_draft_is_drawn_acts_on_that_draft(demo, by_key):
    network = Network()
    page = ready(demo.visit(f"queue?eval={REFUND}", before=network.connect))
    page.get_by_role("combobox", name="Draft").click()
    page.get_by_role("combobox", name="Draft").fill("Gave the amount in dollars")
    expect(page.get_by_role("option")).to_have_count(1)
    network.held["server"] = []
    page.keyboard.press("Enter") if by_key else page.get_by_role("option").click()
    page.get_by_role("button", name="Reject").click()
    network.release("server")
    expect(page.get_by_role("dialog")).to_contain_text("Gave the amount in dollars")


def test_editing_a_notes_field_keeps_its_line_breaks(demo):
    note = {"feedback_id": "two", "trace_id": "run-01", "summary": "Curt", "suggested_fix": "Greet\nThank"}
    demo.run("import", demo.write("more.jsonl", [note]))
    page = demo.visit("notes")
    page.locator("tr", has_text="Curt").get_by_role("button", name="Edit").click()
    expect(page.get_by_label("What went wrong")).to_be_focused()
    page.get_by_label("Suggested fix").press("Control+End")
    page.keyboard.type(" them")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved the note.")).to_be_visible()
    assert [n["suggested_fix"] for n in demo.json("notes") if n["summary"] == "Curt"] == ["Greet\nThank them"]


@pytest.mark.parametrize(("pressed", "extra"), [("wrong", {"reasoning": "wrong"}), ("sound", {})])
def test_a_notes_label_for_the_reasoning_is_changed_or_cleared(demo, pressed, extra):
    note = {"trace_id": "run-01", "summary": "Curt", "reasoning": "sound", "ticket": "T-1"}
    demo.run("import", demo.write("more.jsonl", [note]))
    page = demo.visit("notes")
    page.locator("tr", has_text="Curt").get_by_role("button", name="Edit").click()
    page.get_by_role("dialog").get_by_text(pressed, exact=True).click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved the note.")).to_be_visible()
    assert [n["extra"] for n in demo.json("notes") if n["summary"] == "Curt"] == [{"ticket": "T-1", **extra}]


def test_a_number_that_was_being_typed_outlasts_a_reload(demo):
    check = '[{"type": "budget", "max_tool_calls": 60}]'
    demo.run("evals", "edit", REFUND, f"--set=deterministic_assertions={check}")
    page = editing(demo)
    page.get_by_label("Max tool calls").fill("65")
    page.reload()
    expect(page.get_by_label("Max tool calls")).to_have_value("65")
    save(page)
    assert evals.get(demo.workspace.store, REFUND).checks == [{"type": "budget", "max_tool_calls": 65}]


def test_a_double_click_saves_a_note_and_complains_of_nothing(demo):
    page = ready(demo.visit("traces?trace=run-01&step=2"))
    page.get_by_role("textbox", name="Note").fill("Too curt")
    page.get_by_role("button", name="Save on step 2").dblclick()
    expect(page.locator(".step").get_by_text("Too curt")).to_be_visible()
    expect(ready(page).get_by_text("Nothing was changed")).to_have_count(0)


@pytest.mark.parametrize("name", ["traces", "notes"])
def test_a_search_that_was_being_typed_outlasts_a_reload(demo, name):
    page = demo.visit(name)
    page.get_by_label("Search").fill("invoice")
    page.reload()
    expect(page).to_have_url(re.compile("text=invoice"))


def test_a_search_that_was_entered_does_not_follow_a_link_to_the_whole_list(demo):
    page = demo.visit("traces")
    page.get_by_label("Search").press_sequentially("invoice\n")
    expect(page.get_by_role("columnheader", name="Match")).to_be_visible()
    real.go(page, "Overview")
    page.get_by_text("Traces to review").click()
    expect(page.get_by_role("columnheader", name="The user says")).to_be_visible()
    real.settle(page, 300)
    expect(page.get_by_label("Search")).to_have_value("")


def test_the_count_of_traces_to_review_opens_just_those(demo):
    page = demo.visit("overview")
    tile = page.get_by_role("link", name="Traces to review")
    waiting = int(tile.locator(".figure").inner_text())
    tile.click()
    expect(page.get_by_text(f"of {waiting} traces")).to_be_visible()
    choose(page, "Reviewed or not", "Reviewed")
    expect(page.get_by_text(f"of {len(demo.json('traces')) - waiting} traces")).to_be_visible()


def test_a_case_from_a_trace_that_is_half_filled_in_outlasts_another_tab_and_a_reload(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="Cases").click()
    page.get_by_role("button", name="Add one from a trace").click()
    page.get_by_label("The trace's id").fill("run-02")
    page.get_by_text("The agent did right here").click()
    for tab in ("Evidence", "Cases"):
        ready(page).get_by_role("tab", name=tab).click()
    ready(page).reload()
    page.get_by_role("button", name="Add one from a trace").click()
    expect(page.get_by_label("The trace's id")).to_have_value("run-02")
    expect(page.get_by_role("checkbox", name="The agent did right here")).to_be_checked()


def test_the_text_of_a_refused_dialog_is_kept_though_a_job_ends_behind_it(demo):
    page = demo.visit("overview")
    note = demo.json("notes")[0]
    page.get_by_role("button", name="Add traces or notes").click()
    page.locator("input[type=file]").set_input_files(
        demo.folder / demo.write("more.jsonl", [log("new", say("Hi"))])
    )
    edit = page.locator("tr", has_text=note["trace_id"]).get_by_role("button", name="Edit").first
    with demo.workspace.store.writing() as session:
        session.connection()  # the import has to wait for this lock
        page.get_by_role("button", name="Import").click()
        page.get_by_role("navigation").get_by_role("link", name="Notes").click()
        edit.click()
        page.get_by_label("Suggested fix").fill("Look first")
        page.keyboard.press("Tab")
        evals.record(session, note["feedback_id"], "edited", "bob")
    expect(page.get_by_text("The work has ended")).to_be_attached()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your text is kept")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    edit.click()
    expect(page.get_by_label("Suggested fix")).to_have_value("Look first")


def test_typing_in_a_dialog_goes_on_where_it_was_when_a_job_ends(demo):
    page, note = demo.visit("overview"), demo.json("notes")[0]
    demo.run("notes", "add", "run-01", "Its tone is cold.")
    with demo.workspace.store.writing() as session:
        session.connection()  # the analysis has to wait for this lock
        page.get_by_role("button", name="Run the analysis").click()
        expect(page.get_by_role("button", name="Run the analysis")).to_be_disabled()
        page.get_by_role("navigation").get_by_role("link", name="Notes").click()
        page.locator("tr", has_text=note["trace_id"]).get_by_role("button", name="Edit").first.click()
        expect(page.get_by_label("What went wrong")).to_be_focused()
        page.get_by_label("Suggested fix").fill("()")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.get_by_text("The work has ended")).to_be_attached()
    page.keyboard.type("Look")
    expect(page.get_by_label("Suggested fix")).to_have_value("(Look)")
    page.reload()
    expect(page.get_by_label("Suggested fix")).to_be_focused()
    expect(page.get_by_label("What went wrong")).to_have_value(note["summary"])
    page.keyboard.press("Escape")
    expect(page.get_by_text("The work has ended")).to_be_hidden()
    expect(page.get_by_text("The analysis is done")).to_be_visible()


def test_a_dialog_that_is_still_being_drawn_leaves_the_cursor_in_the_box_that_was_clicked(demo):
    network = Network()
    page = demo.visit("notes", before=network.connect)
    real.settle(page, 300)
    held = network.held["browser"] = []
    page.get_by_role("button", name="Edit").first.click()
    while not (held and b"Delete" in b"".join(held)):
        page.wait_for_timeout(50)
    while b"Save" not in held[0]:
        network.ends["browser"].send(held.pop(0))
    page.get_by_label("Suggested fix").click()
    network.release("browser")
    expect(page.get_by_role("button", name="Save")).to_be_visible()
    real.settle(page, 300)
    page.keyboard.type("Look first")
    expect(page.get_by_label("Suggested fix")).to_have_value("Look first")


def test_a_title_that_was_typed_earlier_does_not_catch_the_keys_when_its_draft_comes_up(demo):
    page = editing(demo)
    page.get_by_label("Title").fill("Mine")
    page.goto("/queue?eval=no-false-success")
    ready(page).keyboard.press("a")
    expect(page.get_by_label("Reason (optional)")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Title")).to_have_value("Mine")
    real.settle(page, 300)
    ready(page).keyboard.type("xnot useful\n")
    expect(page.get_by_text(f"Rejected “{REFUND}”")).to_be_visible()
    assert history(demo, REFUND) == [("rejected", "not useful")]


def test_words_that_come_after_a_dialogs_answer_are_shown_as_ignored(demo):
    network = Network()
    page = ready(demo.visit(f"queue?eval={REFUND}", before=network.connect))
    page.keyboard.type("xcovered")
    expect(page.get_by_label("Why?")).to_have_value("covered")
    ready(page)
    network.held["browser"] = []
    page.get_by_role("button", name="Reject it").click()
    page.get_by_label("Why?").press("End")
    page.keyboard.type("xtoo late")
    network.release("browser")
    expect(page.locator("#ahead")).to_have_text("Ignored: xtoo late")


def test_a_second_rejection_that_is_typed_before_the_first_dialog_is_shown_as_ignored(demo):
    network = Network()
    page = ready(demo.visit(f"queue?eval={REFUND}", before=network.connect))
    network.held["browser"] = []
    page.keyboard.type("xcovered\nxthis too\n")
    network.release("browser")
    expect(page.locator("#ahead")).to_have_text("Ignored: xthis too")
    expect(page.get_by_text(f"Rejected “{REFUND}”")).to_be_visible()
    assert history(demo, REFUND) == [("rejected", "covered")]
    assert [entry["status"] for entry in demo.evals().values()].count("rejected") == 1


def test_a_dialogs_refusal_stays_through_a_redraw_until_its_answer_changes(demo):
    [judge] = [name for name, entry in demo.evals().items() if not entry["proof"]["proven"]]
    page = ready(demo.visit(f"queue?eval={judge}"))
    page.keyboard.press("a")
    page.get_by_role("button", name="Approve and write it").click()
    expect(refusal := page.get_by_text("so give your reason")).to_be_visible()
    ready(page).evaluate("regradeTab.ask()")
    ready(page)
    expect(refusal).to_be_visible()
    page.get_by_label("Why approve it without proof?").fill("It is right")
    page.keyboard.press("Tab")
    expect(refusal).to_be_hidden()


def test_a_click_counts_though_the_page_is_drawn_again_while_the_button_is_down(demo):
    page = ready(demo.visit("traces?trace=run-05"))
    demo.run("notes", "add", "run-05", "From another tab.")
    page.get_by_role("button", name="Agent step 5").hover()
    page.mouse.down()
    page.evaluate("regradeTab.ask()")
    ready(page).mouse.up()
    expect(page.get_by_role("button", name="Save on step 5")).to_be_visible()
    expect(page.get_by_text("From another tab.")).to_be_visible()


def test_a_key_goes_on_waiting_for_as_long_as_the_server_works(demo):
    demo.run("notes", "add", "run-22", "Its tone is cold.", "--step=5")
    page = ready(demo.visit("traces?trace=run-22"))
    with demo.workspace.store.writing() as session:
        session.connection()  # takes the lock that the draft waits for
        page.get_by_role("button", name="Draft an eval").last.click()
        expect(page.get_by_text("Working on it")).to_be_visible()
        page.keyboard.press("a")
        for _ in range(3):
            page.evaluate(
                "{ const now = performance.now.bind(performance); performance.now = () => now() + 9e3; 0 }"
            )
            page.wait_for_timeout(200)
        expect(page.get_by_role("textbox", name="Note")).to_have_value("")
    expect(page).to_have_url(re.compile("/queue"))


@pytest.mark.parametrize("selects", [False, True])
def test_keys_that_come_before_a_filled_box_do_what_they_would_do_in_it(demo, selects):
    network, theme = Network(), demo.json("themes")[0]
    page = demo.visit(f"themes?theme={theme['theme_id']}", before=network.connect)
    real.settle(page, 300)
    network.held["browser"] = []
    page.get_by_role("button", name="Rename").click()
    page.keyboard.press("Control+a" if selects else "Shift")
    page.keyboard.type(" again\n")
    network.release("browser")
    expect(page.get_by_text("Renamed the theme")).to_be_visible()
    titles = {one["theme_id"]: one["title"] for one in demo.json("themes")}
    assert titles[theme["theme_id"]] == ("again" if selects else f"{theme['title']} again")
