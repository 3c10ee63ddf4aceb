import pytest
from playwright.sync_api import expect

from benchmarks.browser import serving
from loop.views.model import SUGGESTED
from tests.judges.llm.test_judge import rightly
from tests.loop.review.test_connecting import KEY, with_a_waiting_judge
from tests.reviewer_ui.conftest import context_for
from tests.support.scripted_model import Reply, ScriptedModel


@pytest.fixture
def page(project, browser, monkeypatch):
    """In an app of its own, since a model that is set stays set."""
    for variable in SUGGESTED:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with_a_waiting_judge(project)
    with serving(project.folder, embeddings="off") as address, context_for(browser, address) as context:
        yield context.new_page()


def test_a_waiting_judge_leads_to_a_model_that_is_set_tested_and_used(project, page):
    page.goto("/queue")
    page.get_by_text("Use your OPENAI_API_KEY").click()
    expect(page.get_by_label("Model, as provider/name")).to_have_value(SUGGESTED["OPENAI_API_KEY"])
    with ScriptedModel() as server:
        page.get_by_label("Model, as provider/name").fill("openai/scripted")
        page.get_by_label("Address (optional)").fill(server.url)
        page.get_by_label("Key (optional)").fill(KEY)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("openai/scripted analyzes and judges.")).to_be_visible()
        assert not server.requests
        server.answer = lambda request: Reply(status=401)
        page.get_by_role("button", name="Test it").click()
        expect(page.get_by_text("Check the key")).to_be_visible(timeout=120_000)
        server.answer = rightly
        page.get_by_role("button", name="Try 1 waiting judge").click()
        expect(page.get_by_text("Tried 1 judge; proven: 1.")).to_be_visible()
    assert KEY not in (project.folder / "regrade.toml").read_text()
