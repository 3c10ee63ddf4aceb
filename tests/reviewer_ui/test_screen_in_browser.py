"""The screen says what is so, in a reviewer's words."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import browser as real
from loop.proof import catalog
from loop.review import decisions
from loop.store import traces
from loop.views.overview import overview
from tests.reviewer_ui.acting import box_of
from tests.support.chats import call, log, say, user

REPLY = "**Yes**, see [the rules](http://outside.invalid/a) ![map](http://outside.invalid/b.png)\n\n"
REPLY += "| Pet | Fee |\n|---|---|\n| Dog | $5 and $6 |\n\n<b>Bye</b>"
DIFF = "diff --git a/a.py b/a.py\n@@ -1 +1 @@\n-old line\n+new line"
PUSH = {"type": "forbidden_tool", "tool": {"command": "git push"}}


def pushing(trace_id, **fields):
    parts = (
        call("bash", DIFF, command="git diff"),
        call("bash", "done", command="git push -f"),
        say("Pushed."),
    )
    return log(trace_id, user(f"Ship {trace_id}"), *parts, **fields)


def stocked(project):
    chatter = [part for n in range(59) for part in (user(f"and {n}?"), say("Go on."))]
    long = log("long", user("Hello"), *chatter, call("look", "The needle. " + "Hay. " * 90), say("Found."))
    rag = {"id": "rag", "question": "Dogs?", "answer": REPLY, "contexts": ["Only guide dogs may board."]}
    notes = [{"trace_id": "long", "note": f"Remark {n:03}", "ticket": f"T-{n:03}"} for n in range(101)]
    notes += [{"trace_id": "push-1", "step": 4, "note": "Reckless"}]
    files = {"long": [long], "rag": [rag], "notes": notes}
    project.run(
        "import", project.write("push.jsonl", [pushing(f"push-{n}") for n in range(3)]), "--label", "v1"
    )
    project.run("import", *(project.write(f"{name}.jsonl", rows) for name, rows in files.items()))
    cases = [{"case_id": "hi", "messages": "hi"}]
    project.write_eval(
        "greets", deterministic_assertions=[{"type": "contains", "value": "hello"}], cases=cases
    )
    for name in ("no-push", "edited", "corrected"):
        project.write_eval(name, deterministic_assertions=[PUSH], source_trace_id="push-1")
    catalog.adopt(project.workspace)


@pytest.fixture
def shop(app):
    return app(stocked)


@pytest.fixture
def opened(shop):
    return shop.visit


def choose(page, label, option):
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option).first.click()


def test_a_reply_is_formatted_beside_its_documents_and_a_diff_is_code(opened):
    page = opened("traces?trace=rag")
    reply, passage = page.locator(".prose"), page.get_by_text("Only guide dogs may board.").last
    expect(reply.get_by_role("cell", name="$5 and $6")).to_be_visible()
    expect(reply).to_contain_text("Yes, see the rules (http://outside.invalid/a)")
    expect(reply).to_contain_text("<b>Bye</b>")
    expect(reply.locator("a, img, b")).to_have_count(0)
    assert box_of(passage)["x"] > box_of(reply)["x"] + box_of(reply)["width"]
    expect(opened("traces?trace=push-0&step=3").locator("pre .good")).to_have_text("+new line")
    expect(opened("traces?trace=long&step=121").get_by_text("The needle.")).to_be_visible()


def test_a_search_shows_its_match_and_next_trace_keeps_to_the_list(opened):
    page = opened("traces?text=reckless+ship")
    expect(page.locator("tr mark")).to_have_text(["Reckless", "Ship"])
    page.get_by_role("link", name="push-1").click()
    expect(page.locator(".step mark")).to_have_text(["Ship", "Reckless"])

    page.goto("/traces?label=v1&order=oldest")
    page.get_by_role("link", name="push-1").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("push-1")
    page.reload()
    for button in ("Mark as good", "Undo “good”"):
        page.get_by_role("button", name=button).click()
    expect(page.get_by_text("Took back “good”")).to_be_visible()
    page.get_by_role("button", name="Next trace").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("push-2")
    page.get_by_role("button", name="Next trace").click()
    expect(page.get_by_text("That was the last trace")).to_be_visible()
    expect(page.get_by_text("1 to 3 of 3 traces")).to_be_visible()
    page.get_by_role("spinbutton").first.click()
    page.keyboard.type("20990102")
    expect(page.get_by_role("spinbutton").first).to_have_text("2099")


def test_every_note_is_listed_with_its_other_columns(opened):
    page = opened("notes")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_text(re.compile("101 to 10. of 10. notes"))).to_be_visible()
    page.get_by_label("Search").fill("t-042")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_contain_text(["Remark 042TicketT-042"])
    expect(page).to_have_url(re.compile("text=t-042"))
    expect(opened("notes?text=t-043").locator("tbody tr")).to_contain_text(["Remark 043"])


def test_the_suite_shows_the_rule_in_force_todays_count_and_a_retirement(shop, opened):
    shop.run("evals", "approve", "corrected", "--reason", "by hand")
    entry = catalog.entry(shop.workspace, "corrected")
    milder = decisions.revised(shop.workspace, entry, {"deterministic_assertions": [PUSH | {"tool": "rm"}]})
    decisions.edit(shop.workspace, entry, milder, "ann")
    path = shop.folder / entry.row.path
    path.write_text(path.read_text().replace("git push", "git push -n"))
    page = opened("overview")
    tile = page.get_by_role("link", name="Evals changed since approval")
    expect(tile).to_contain_text("1of 4 in the suite")
    tile.click()
    page.locator("tr", has_text="A correction waitsChanged since approval").get_by_role("link").click()
    expect(page.locator("pre .good")).to_contain_text("git push -n")
    expect(page.get_by_text("Edited by ann: the rule")).to_be_visible()
    expect(page.locator("section", has_text="The rule in force")).to_contain_text("git push")
    expect(page.locator("section", has_text="The correction that waits")).to_contain_text("rm")
    expect(page.get_by_text("It differs from the file in the rule.")).to_be_visible()
    decisions.retire(shop.workspace, catalog.entry(shop.workspace, "corrected"), "ann", "too strict")
    expect(opened("suite?eval=corrected").get_by_text("Retired by ann: too strict")).to_be_visible()
    assert re.search(r"corrected +retired", shop.run("evals", "list").out)

    shop.run("import", shop.write("more.jsonl", [pushing("push-9")]))
    expect(
        opened("suite").locator("tr", has_text="no-push").locator("[data-name='Runs it fails']")
    ).to_have_text("4")

    shop.run("import", shop.write("more.jsonl", [pushing("push-10")]))
    expect(opened("queue?eval=no-push").get_by_text("also tries it on 1 newer trace.")).to_be_visible()
    path.write_text("eval_id: [")
    expect(opened("suite").get_by_text(path.name)).to_be_visible()
    expect(opened("traces?trace=push-10").get_by_label("Note", exact=True)).to_be_visible()


def test_two_runs_of_one_moment_are_told_apart(shop, opened):
    for reply, status in (("go away", 1), ("hello", 0)):
        shop.write("agent.py", f"def run(task):\n    return {reply!r}\n")
        shop.run("run", "--agent", "agent.py:run", "--eval", "greets", status=status)
    page = opened("runs")
    page.get_by_role("tab", name="Compare").click()
    expect(page.get_by_text("Success went from 0.0% to 100.0%")).to_be_visible()
    sides = [page.get_by_role("combobox", name=name).input_value() for name in ("A: before", "B: after")]
    assert sides[0] != sides[1]
    page.get_by_role("link", name="greets/hi").click()
    expect(page.locator("section", has_text="This run")).to_contain_text("hello")


def test_an_upload_asks_before_doubling_and_names_its_errors_line_by_line(shop, opened):
    shop.run("import", shop.write("paid.jsonl", [log("paid", user("Hi"), say("Hello."), cost=2.5)]))
    assert overview(shop.workspace).uncounted
    page = opened("overview")
    cost = page.locator("section", has_text="Cost of the agent")
    expect(cost).to_be_visible()
    assert "Unknown" not in cost.inner_text()
    expect(cost).to_contain_text("$2.50")
    page.get_by_role("button", name="Add traces or notes").click()
    bad = shop.write("bad.jsonl", '{"messages": 3}\n{"messages": 4}\n')
    page.locator("input[type=file]").set_input_files([shop.folder / "push.jsonl", bad])
    expect(page.get_by_role("button", name="Import")).to_be_enabled()
    page.get_by_label("Label (optional)").fill("v2")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("dialog")).to_contain_text("stored under the label “v1”")
    page.get_by_role("button", name="Do not import").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert "v2" not in traces.labels(shop.workspace.store)

    page.get_by_role("button", name="Import").click()
    page.get_by_role("button", name="Store them twice").click()
    said = page.get_by_role("note").filter(has_text="Added 3 traces").inner_text()
    assert re.search(r"\nbad.jsonl, line 1: .*\nbad.jsonl, line 2: ", said)
    page.locator(".row", has_text="bad.jsonl").wait_for()
    expect(page.get_by_label("Label (optional)")).to_have_value("v2")  # for the mended file
    page.locator(".row", has_text="bad.jsonl").get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_text("Deleted 3 traces")).to_be_visible()


def test_a_page_that_is_opened_during_an_import_follows_it(shop, opened):
    page = opened("suite")
    fails = page.locator("tr", has_text="no-push").get_by_role("cell").nth(3)
    expect(fails).to_have_text("3")
    real.go(page, "Overview")
    page.get_by_role("button", name="Add traces or notes").click()
    page.locator("input[type=file]").set_input_files(shop.folder / shop.write("more.jsonl", [pushing("new")]))
    with shop.workspace.store.writing() as session:
        session.connection()  # the import has to wait for this lock
        page.get_by_role("button", name="Import").click()
        page.get_by_role("navigation").get_by_role("link", name="Suite").click()
        expect(fails).to_be_visible()
    expect(page.get_by_text("Added 1 trace")).to_be_visible()
    expect(fails).to_have_text("4")


def test_the_form_edits_a_command_and_speaks_plainly(opened):
    page = opened("queue?eval=edited")
    page.get_by_role("tab", name="Edit").click()
    choose(page, "Runs the shell command", "git diff")
    page.keyboard.press("Escape")
    expect(page.locator("section", has_text="What would change")).to_contain_text(
        re.compile("git push.*git diff")
    )
    page.get_by_role("combobox", name="A good agent").click()
    expect(page.get_by_role("option").first).to_have_text("Never uses this tool or command")
    assert page.get_by_role("option").count() < 8
    page.keyboard.press("Escape")
    choose(page, "Or another check", "Never says these words")
    expect(page.get_by_text("Fill in “Words or phrases”.")).to_be_visible()
    page.get_by_role("combobox", name="Words or phrases").press_sequentially("oops")
    page.get_by_text("Save correction").click()  # with no Enter
    expect(page.get_by_text("Saved your correction")).to_be_visible()
    expect(page.get_by_text('"oops"').first).to_be_visible()
    page.get_by_role("tab", name="Edit").click()
    choose(page, "Or another check", "Always says one of these words")
    expect(page.locator("section", has_text="What would change")).to_contain_text('does not say "oops"')


def test_no_page_names_a_command_and_the_handoff_has_a_table(opened):
    page = opened("traces?trace=nope")
    expect(page.get_by_role("note")).to_have_text("no trace has the id 'nope'")
    expect(opened("handoff").locator("article").get_by_role("columnheader").first).to_be_visible()


@pytest.mark.parametrize("width", [900, 390])
def test_the_menu_and_notes_work_in_a_narrow_window(opened, width):
    page = opened("traces?trace=push-0", width)
    page.get_by_text("Pushed.").click()
    box = page.get_by_placeholder("What went wrong at step 6?")
    expect(box).to_be_in_viewport(ratio=1)
    box.fill(f"Too terse at {width}")
    page.get_by_role("button", name="Save on step 6").click()
    expect(page.locator(".step").get_by_text(f"Too terse at {width}")).to_be_visible()
    page.get_by_role("navigation").scroll_into_view_if_needed()
    for link in page.get_by_role("navigation").get_by_role("link").all():
        expect(link).to_be_in_viewport(ratio=0.99)
    real.go(page, "Notes")
    note = page.locator("tr", has_text=f"Too terse at {width}")
    expect(note.get_by_role("button", name="Dismiss")).to_be_in_viewport(ratio=1)
    assert box_of(note.get_by_text("Too terse"))["width"] > 250
