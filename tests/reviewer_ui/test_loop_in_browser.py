"""The whole job in the browser, with no terminal and no YAML."""

import re

from playwright.sync_api import expect

from benchmarks.browser import go, settle
from judges.yaml_files import read_yaml
from loop.demo import world
from tests.support import chats

HOSTILE = (
    "![x](http://outside.invalid/a.png) <img src='http://outside.invalid/b.png' onerror='document.title=1'> "
    "<script>document.title=2</script> [link](http://outside.invalid) $x^2$ :red[red] :material/home:"
)


def test_from_an_upload_through_a_note_a_draft_and_a_correction_to_the_handoff(app):
    project = app()
    page = project.visit()
    expect(page.get_by_text("Turn your agent's mistakes into evals")).to_be_visible()
    page.locator("input[type=file]").set_input_files(project.write("logs.jsonl", list(world.traces())))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 38 traces")).to_be_visible()

    page.get_by_text("Traces to review").click()
    page.get_by_placeholder("Search messages").fill("INV-1003")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 to 1 of 1 trace")).to_be_visible()
    page.get_by_role("link", name="run-03").click()

    # Five interactions, typing aside: the step, Enter, the draft, Approve, and the confirmation.
    page.get_by_role("button", name="Agent step 5").click()
    expect(page.get_by_placeholder("What went wrong at step 5?")).to_be_focused()
    page.keyboard.type("Refunded an invoice that was never paid.")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Draft an eval").click()
    expect(page.get_by_text("Proven", exact=True)).to_be_visible()
    settle(page)
    page.keyboard.press("a")
    page.get_by_role("button", name="Approve and write it").click()
    expect(page.get_by_text("No drafts are waiting")).to_be_visible()
    [path] = (path for path in project.folder.glob("suites/default/*.yaml") if path.name != "tools.yaml")
    assert read_yaml(path)["deterministic_assertions"][0]["one_of"] == ["paid"]

    go(page, "Suite")
    page.get_by_role("link", name=re.compile("refund_invoice")).click()
    page.get_by_role("button", name="Correct it").click()
    page.get_by_role("tab", name="Edit").click()
    page.get_by_label("What the agent should do").fill("Look the invoice up and refund it only when paid")
    go(page, "Themes")  # what was typed waits
    expect(page.get_by_text("Covered").first).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Unsaved correction")).to_be_visible()
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("button", name="Approve and write it").click()
    expect(page.get_by_text("No drafts are waiting")).to_be_visible()

    assert read_yaml(path)["expected_behavior"] == "Look the invoice up and refund it only when paid"

    go(page, "Handoff")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download handoff.md").click()
    handoff = download.value.path().read_text()
    assert "Refunded an invoice that was never paid." in handoff
    assert path.stem in handoff


def test_hostile_text_stays_text_on_every_page_and_nothing_is_fetched_from_outside(app, monkeypatch):
    project, requested = app(), []
    monkeypatch.setenv("REGRADE_REVIEWER", HOSTILE)
    parts = (
        chats.user(HOSTILE),
        chats.call(HOSTILE, f"Error: {HOSTILE}", **{HOSTILE: HOSTILE}),
        chats.say(HOSTILE),
    )
    logs = [chats.log(f"{HOSTILE}{n}", *parts) for n in range(3)]
    notes = [
        {"trace_id": f"{HOSTILE}0", "step": 2, "note": HOSTILE, "theme": HOSTILE, "suggested_fix": HOSTILE}
    ]
    project.run("import", project.write("t.jsonl", logs), project.write("n.jsonl", notes), "--label", HOSTILE)
    project.run("analyze")
    checks = [{"type": "forbidden_tool", "tool": HOSTILE}]
    project.write_eval("bad", title=HOSTILE, rubric=HOSTILE, deterministic_assertions=checks)
    project.run("evals", "label", "bad", f"{HOSTILE}1", "fail")
    page = project.visit(
        "queue?eval=bad", before=lambda page: page.on("request", lambda r: requested.append(r.url))
    )
    refused = []
    page.on("console", lambda message: "outside.invalid" in message.text and refused.append(message.text))

    def is_text(words="<img src='http://outside.invalid/b.png'"):
        settle(page, 150)
        expect(page.locator(".panel").get_by_text(words).first).to_be_attached()
        assert (
            page.locator(
                "[src*=outside], [href^='http://outside'], .katex, .panel img, .panel script"
            ).count()
            == 0
        )

    for tab in ("Evidence", "Other runs it fails", "Edit", "YAML"):
        page.get_by_role("tab", name=tab).click()
        is_text()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    is_text()
    page.keyboard.press("Escape")
    for name in ("Overview", "Notes", "Themes", "Suite", "Handoff", "Traces"):
        go(page, name)
        page.wait_for_url(f"**/{name.lower()}*")
        is_text()
    page.get_by_role("combobox", name="Label").click()
    page.get_by_role("option", name="outside.invalid").click()
    page.locator("tr a").first.click()
    expect(page.get_by_text(HOSTILE, exact=True).first).to_be_visible()
    is_text()

    assert page.title() == "Traces"
    assert not refused, "the page asked for it, and only the content security policy stopped it"
    assert [url for url in requested if not re.match(r"(blob:)?http://127\.0\.0\.1:|data:", url)] == []
