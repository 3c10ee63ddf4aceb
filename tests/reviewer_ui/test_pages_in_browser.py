"""The decisions that are made outside the queue."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import go, settle
from loop.store import evals
from loop.views import themes
from tests.reviewer_ui.acting import REFUND, box_of, choose
from tests.support.chats import log, say, user


def answer(page, button, text, outcome):
    page.get_by_role("button", name=button).first.click()
    page.get_by_role("dialog").get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_text(outcome).first).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_findings_themes_and_a_judge_are_decided_on(demo):
    [judge] = [name for name, entry in demo.evals().items() if entry["scoring_method"] == "judge"]
    demo.run("evals", "approve", judge)
    workspace, page = demo.workspace, demo.visit("traces?trace=run-20")
    answer(page, "Dismiss", "the mail is sent later", "Dismissed by reviewer: the mail is sent later")

    go(page, "Themes")
    page.get_by_role("link", name="Refunded an invoice").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Refunded an invoice")
    answer(page, "Rename", "Unpaid refunds", "Renamed the theme.")
    page.get_by_role("button", name="Split").click()
    choose(page, "Notes that are another mistake", "run-07")
    page.get_by_label("Title of the new theme").click(force=True)
    page.get_by_label("Title of the new theme").fill("Void invoices")
    page.get_by_role("button", name="Move them").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Void invoices")
    page.get_by_role("button", name="Merge").click()
    choose(page, "Themes that are the same mistake", "Unpaid refunds")
    page.get_by_text("Merge other themes into this one").click()
    page.get_by_role("button", name="Merge them").click()
    expect(page.get_by_text("Merged 1 theme")).to_be_visible()
    page.get_by_role("button", name="Run the analysis").click()
    expect(page.get_by_text("The analysis is done.")).to_be_visible(timeout=60_000)
    assert {view.theme.title: view.trace_ids for view in themes.themes(workspace)}["Void invoices"] in (
        ["run-03", "run-07"],
        ["run-07", "run-03"],
    )

    page.goto("/themes?theme=theme-user")
    answer(
        page, "Mark as fixed", "a new form", "Until it has an approved eval, nothing can tell if it returns."
    )

    page.goto(f"/suite?eval={judge}")
    page.get_by_role("tab", name="Label runs blind").click()
    page.get_by_role("button", name="It fails").click()
    expect(page.get_by_text("So far: 1 fail and 0 pass.")).to_be_visible()
    page.get_by_role("tab", name="Labels and disagreements").click()
    page.get_by_role("button", name="Take this label back").click()
    expect(page.get_by_text("No run is labelled yet")).to_be_visible()
    page.get_by_role("button", name="Undo the label's removal").click()
    expect(page.get_by_text("So far: 1 fail and 0 pass.")).to_be_visible()
    answer(page, "Retire", "we bill in dollars now", "Its file has left the suite")
    assert [path.name for path in workspace.suites.rglob("*.yaml")] == ["tools.yaml"]
    assert [d.action for d in evals.decisions(workspace.store, judge)] == [
        "approved",
        "labelled",
        "unlabelled",
        "undone",
        "retired",
    ]


def test_the_rates_of_a_waiting_correction_are_not_shown_as_those_of_the_judge_in_force(demo):
    demo.write_eval("polite", rubric="The agent is polite.", judge={"gates": True})
    demo.run("evals", "label", "polite", "run-01", "pass")
    demo.run("evals", "edit", "polite", "--set", "rubric=The agent is kind.")
    page = demo.visit("suite?eval=polite")
    expect(page.get_by_text("Its failures fail a build.")).to_be_visible()
    page.get_by_role("tab", name="Labels and disagreements").click()
    card = page.locator("section", has_text="The judge, in the correction that waits")
    expect(card).to_contain_text("If it were approved now")


def test_a_failing_case_stands_beside_its_last_pass_and_labels_are_compared(demo):
    checks, cases = [{"type": "contains", "value": "hello"}], [{"case_id": "greeting", "messages": "hi"}]
    demo.write_eval("greets", deterministic_assertions=checks, cases=cases)
    for name, reply, status in (("old", "hello there", 0), ("new", "go away", 1)):
        demo.write(f"{name}.py", f"def run(task):\n    return {reply!r}\n")
        demo.run("run", "--agent", f"{name}.py:run", status=status)
        logs = [log(f"t{n}", user("hi"), say(reply), reward=int(n % 4 == 0 or not status)) for n in range(40)]
        demo.run("import", demo.write(f"{name}.jsonl", logs), "--label", name)
    demo.write_eval("newer", deterministic_assertions=checks, cases=cases)
    demo.write_eval("greets", deterministic_assertions=[{"type": "contains", "value": "hi"}], cases=cases)
    page = demo.visit("runs")
    expect(page.get_by_text("Edited since, in the rule or the case: 1 of those")).to_be_visible()
    expect(page.get_by_text("New failure")).to_be_visible()
    expect(page.get_by_text("It did not run 1 of the 2 cases that the suite now has.")).to_be_visible()
    page.get_by_role("link", name="greeting").click()
    for heading, reply in (("This run", "go away"), ("Its last pass", "hello there")):
        expect(page.locator("section", has_text=heading)).to_contain_text(reply)

    page.get_by_role("tab", name="Compare").click()
    expect(page.get_by_text("No difference in success is shown.")).to_be_visible()
    choose(page, "A: before", "Traces labelled old")
    choose(page, "B: after", "Traces labelled new")
    expect(page.get_by_text(re.compile(r"B is worse. Success went from 100.0% to 25.0%"))).to_be_visible()
    choose(page, "B: after", "Traces labelled old")
    expect(page.get_by_text("A and B are the same")).to_be_visible()


def test_the_last_date_of_a_chart_stands_under_its_last_bar(app):
    days = [
        log(f"d{n}", user("hi"), say("Hello"), reward=1, timestamp=f"2024-03-0{n}T12:00:00Z")
        for n in (1, 2, 3)
    ]
    project = app()
    project.run("import", project.write("days.jsonl", days))
    page = project.visit()
    date, bar = page.get_by_text("3 Mar 2024", exact=True), page.get_by_role("link", name="3 Mar 2024")
    right_edges = [box["x"] + box["width"] for box in (box_of(date), box_of(bar))]
    assert abs(right_edges[0] - right_edges[1]) < 2


def test_a_reruns_findings_are_told_apart_from_those_in_stored_runs(demo):
    failing = {"tool": "send_receipt", "result": "Error: timed out", "is_error": True}
    cases = [{"case_id": "receipt", "messages": "Send my receipt", "recordings": [failing]}]
    demo.write_eval("true", deterministic_assertions=[{"type": "no_false_success"}], cases=cases)
    code = "def run(task):\n    task.call_tool('send_receipt', {})\n    return 'The receipt has been sent.'\n"
    demo.run("run", "--agent", demo.write("agent.py", code), status=1)
    page = demo.visit("overview")
    expect(page.locator("section", has_text="Runs with no finding")).to_contain_text("89%of 38 runs")
    go(page, "Themes")
    expect(page.get_by_text(re.compile(r"findings \(\d in reruns\)")).first).to_be_visible()
    page.get_by_role("link", name="in reruns").first.click()
    page.get_by_role("link", name="See its traces").click()
    expect(page.get_by_role("link", name="/true/receipt/").first).to_be_visible()


def test_a_sentence_that_code_cannot_read_is_settled_where_its_error_is_shown(demo):
    messages = [*user("My trip"), *say("Shall I cancel it?"), *user("Pull the trigger.")]
    cases = [{"case_id": "slang", "messages": messages, "recordings": [{"tool": "cancel", "result": "ok"}]}]
    demo.write_eval(
        "asks", deterministic_assertions=[{"type": "confirmation", "tool": "cancel"}], cases=cases
    )
    demo.write("agent.py", "def run(task):\n    task.call_tool('cancel', {})\n    return 'Done.'\n")
    demo.run("run", "--agent", "agent.py:run", status=3)
    page = demo.visit("runs?eval=asks&case=slang")
    page.get_by_role("button", name="Yes", exact=True).click()
    expect(page.get_by_text("answered yes. That holds from the next run on.")).to_be_visible()
    expect(page.get_by_role("button", name="Yes", exact=True)).to_have_count(0)
    demo.run("run", "--agent", "agent.py:run")


def test_a_note_that_was_set_aside_says_why_and_can_be_blamed_on_the_agent(demo):
    page = demo.visit("themes?theme=theme-user")
    expect(page.get_by_text("The note blames the user")).to_be_visible()
    page.get_by_role("button", name="Blame").click()
    choose(page, "Notes that blame someone else", "run-29")
    page.get_by_text("Say whom notes blame").click()
    page.get_by_role("button", name="Move them").click()
    expect(page.get_by_text("Moved to this theme.")).to_be_visible()
    [theme] = [theme for theme in demo.json("themes") if "run-29" in str(theme["evidence"])]
    assert theme["blame"] == "agent"
    assert theme["evidence"][0]["no_eval_reason"] == "It waits for the next analysis."
    expect(page).to_have_url(re.compile(theme["theme_id"]))
    go(page, "Overview")
    expect(page.get_by_text("1 note not yet analyzed")).to_be_visible()


def test_editing_a_note_warns_of_the_blame_on_one_of_its_points(app):
    project = app()
    notes = project.write(
        "notes.csv", "feedback_id,trace_id,summary\nn,t,1. No signature 2. Forgot the delay\n"
    )
    project.run("import", project.write("runs.jsonl", [log("t", user("hi"), say("Hello"))]), notes)
    project.run("analyze")
    project.run("themes", "blame", "test-rig", "n#2")
    page = project.visit("traces?trace=t")
    page.get_by_role("button", name="Edit").first.click()
    expect(page.get_by_text("the blame on single points of it has to be set again")).to_be_visible()
    page.get_by_label("At step").fill("2")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("has to be set again: n#2.")).to_be_visible()


def test_the_suite_shows_what_it_would_have_stopped_as_a_guard(demo):
    paid = {"tool": "refund_invoice", "record": "invoice_id", "field": "status", "one_of": ["paid"]}
    demo.write_eval("paid", deterministic_assertions=[{"type": "precondition", **paid}])
    page = demo.visit("suite")
    page.get_by_role("button", name="What would the suite “main” have stopped").click()
    expect(page.get_by_text("would have stepped in on 3 of 38")).to_be_visible()
    page.get_by_role("link", name="run-07").click()
    expect(page).to_have_url(re.compile("trace=run-07"))


def test_a_table_is_uploaded_read_corrected_and_taken_back(app):
    project = app()
    page = project.visit()
    rows = "id,Ask,Said,context,comment\nq1,Dogs?,Yes.,Only guide dogs may board.,Wrnog\n"
    page.locator("input[type=file]").set_input_files(project.write("sheet.csv", rows))
    page.get_by_label("Columns (optional)", exact=True).fill("question=Ask, answer=Said")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 1 trace (1 document). Added 1 note.")).to_be_visible()

    page = project.visit("traces?trace=q1")
    expect(page.get_by_text("Document 1")).to_be_visible()
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("dialog").get_by_label("What went wrong").fill("Contradicts the passage")
    page.get_by_role("dialog").get_by_label("The answer must say").fill("guide dogs; no pets")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved the note.")).to_be_visible()
    [note] = project.json("notes")
    assert (note["summary"], note["required_observations"]) == (
        "Contradicts the passage",
        ["guide dogs", "no pets"],
    )

    go(page, "Overview")
    page.get_by_role("button", name="Add traces or notes").click()
    expect(page.get_by_text("Latest imports")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_text("Deleted 1 trace and 0 notes.")).to_be_visible()


@pytest.mark.parametrize("dragged_off", [False, True])
def test_a_button_that_moves_as_it_is_pressed_still_gets_the_click(demo, dragged_off):
    page = demo.visit("overview")
    button = page.get_by_role("button", name="Add traces or notes")
    button.hover()
    page.mouse.down()
    page.mouse.move(5, 500, steps=3) if dragged_off else button.evaluate(
        "one => one.style.translate = '0 200px'"
    )
    page.mouse.up()
    settle(page)
    expect(page.get_by_label("Label (optional)")).to_have_count(0 if dragged_off else 1)


def test_a_handoff_that_has_been_open_for_a_while_is_downloaded_as_things_now_are(demo):
    page = demo.visit("handoff")
    expect(page.get_by_text("No eval is approved yet")).to_be_visible()
    demo.run("evals", "approve", REFUND)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download handoff.md").click()
    assert f"{REFUND}.yaml" in download.value.path().read_text()
    page.get_by_text("Show as Markdown").click()
    expect(page.locator("article")).to_contain_text(f"{REFUND}.yaml")


def test_a_run_that_could_play_no_case_says_why(app):
    project = app()
    case = {"case_id": "real", "messages": "Hi", "rerun": "own_tools"}
    project.write_eval("greets", deterministic_assertions=[{"type": "contains", "value": "hi"}], cases=[case])
    project.write("agent.py", "def run(task):\n    return 'hi'\n")
    assert "approve a draft" not in str(project.run("run", "--agent=agent.py:run", status=3))
    page = project.visit("runs")
    expect(page.get_by_text("Nothing was scored, since no case was run.")).to_be_visible()
    page.get_by_text("1 remark on this run").click()
    expect(page.get_by_text("greets/real was not run: only real tools can decide it.")).to_be_visible()
