"""A tab that stays open while the app is stopped and started again."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.browser import serving
from tests.reviewer_ui.acting import REFUND, history, ready
from tests.reviewer_ui.conftest import context_for


def test_it_says_so_closes_its_dialog_and_counts_the_next_decision(project, browser):
    project.import_demo()
    project.run("analyze")
    with serving(project.folder, embeddings="off") as address:
        page = context_for(browser, address).new_page()
        page.goto(f"/queue?eval={REFUND}")
        ready(page).keyboard.press("x")
        expect(page.get_by_role("button", name="Reject it")).to_be_visible()
    with serving(project.folder, port=urlsplit(address).port, embeddings="off"), page.context:
        expect(page.get_by_text("The app was restarted.")).to_be_visible()
        expect(page.get_by_role("dialog")).to_be_hidden()
        ready(page).keyboard.type("xnot wanted\n")
        expect(page.get_by_role("button", name="Undo the rejection")).to_be_visible()
    assert history(project, REFUND) == [("rejected", "not wanted")]
