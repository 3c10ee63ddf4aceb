import threading
from contextlib import suppress

import pytest
import stamina

from judges.errors import InputError
from judges.llm.provider import listed
from loop.proof import catalog
from loop.review import calibration, connecting
from loop.views.model import SUGGESTED, untried
from reviewer_ui import jobs
from tests.judges.llm.test_judge import labelled, rightly
from tests.support.chats import log, say, user
from tests.support.scripted_model import Reply, ScriptedModel

KEY = "k7Qp2-not-a-real-one"


@pytest.fixture(autouse=True)
def _no_keys_and_no_waiting(monkeypatch):
    for variable in SUGGESTED:
        monkeypatch.delenv(variable, raising=False)
    with stamina.set_testing(True, attempts=10, cap=True):
        yield


def with_a_waiting_judge(project):
    runs = [log("rude", user("Hi"), say("Go away")), log("kind", user("Hello"), say("Thank you"))]
    note = {"trace_id": "rude", "step": 2, "summary": "The tone of this reply is dismissive and cold."}
    project.run("import", project.write("runs.jsonl", runs), project.write("notes.jsonl", [note]))
    return project.run("analyze").out


def test_the_suggested_models_are_current():
    for name in SUGGESTED.values():
        assert listed(name)["supports_function_calling"] and "deprecation_date" not in listed(name)


def test_waiting_notes_are_counted_and_priced_and_then_tried_at_one_go(project, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    said = with_a_waiting_judge(project)
    assert "1 note, in 1 judge" in said and "GEMINI_API_KEY is set here" in said and KEY not in said
    waiting = project.json("analyze")["waiting_for_a_model"]
    assert (waiting["calls"], waiting["model"]) == (2, SUGGESTED["GEMINI_API_KEY"]) and waiting["cost"] > 0
    workspace = project.workspace
    with ScriptedModel() as server:
        connecting.set_model(workspace, "openai/scripted", server.url, KEY)
        assert not server.requests
        server.answer = lambda request: Reply("It is down.", status=500)
        with pytest.raises(InputError, match="It is down"):
            connecting.try_judges(workspace, untried(workspace, catalog.entries(workspace)))
        server.answer = rightly
        outcome = connecting.try_judges(workspace, untried(workspace, catalog.entries(workspace)))
    assert outcome == "Tried 1 judge; proven: 1." and not untried(workspace, catalog.entries(workspace))
    assert not any(KEY.encode() in path.read_bytes() for path in project.folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("successor", ["", "openai/another"])
def test_work_under_way_sends_nothing_more_once_the_model_is_changed(project, successor):
    with_a_waiting_judge(project)
    project.write("regrade.toml", "concurrency = 1")
    workspace, before = project.workspace, project.evals()
    with ScriptedModel() as server:
        connecting.set_model(workspace, "openai/scripted", server.url, KEY)
        server.answer = lambda request: connecting.set_model(workspace, successor) or rightly(request)
        with pytest.raises(InputError, match="openai/scripted was stopped"):
            connecting.try_judges(workspace, untried(workspace, catalog.entries(workspace)))
    assert len(server.requests) == 1 and project.evals() == before


def test_setting_a_model_keeps_comments_and_sends_no_key_elsewhere(project):
    project.write("regrade.toml", "# Ours\ntimeout = 30  # slow days\n\n[run]\n# why\nworkers = 2\n")
    workspace = project.workspace
    connecting.set_model(workspace, "a/one", key=KEY)
    connecting.set_model(workspace, "a/two")
    assert workspace.settings.api_key.get_secret_value() == KEY
    connecting.set_model(workspace, "b/one")
    assert (workspace.settings.model, workspace.settings.api_key) == ("b/one", None)
    text = (project.folder / "regrade.toml").read_text()
    assert all(comment in text for comment in ("# Ours", "# slow days", "# why"))
    connecting.set_model(workspace, " ", "http://127.0.0.1:9")
    assert (workspace.model(), workspace.settings.api_base) == (None, None)
    assert "model" not in (project.folder / "regrade.toml").read_text()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (("just-a-name",), "provider/name"),
        (("a/b", "127.0.0.1:8080"), "http://"),
        (("a/b", "http://me:pass@127.0.0.1"), "hold a key"),
        (("b/c",), "would go elsewhere"),
    ],
)
def test_a_doubtful_setting_is_refused_and_nothing_is_written(project, given, cause):
    project.write("regrade.toml", before := 'model = "a/b"\napi_key = "none"\n')
    with pytest.raises(InputError, match=cause):
        connecting.set_model(project.workspace, *given)
    assert (project.folder / "regrade.toml").read_text() == before


def test_rates_follow_the_judging_model_and_outlast_an_outage(project, scripted, monkeypatch):
    monkeypatch.setenv("REGRADE_JUDGE__MODEL", "openai/cheap")
    labelled(project, 1)
    scripted.answer = rightly
    assert project.json("evals", "calibrate", "polite")["model"] == "openai/cheap"
    assert {request["model"] for request in scripted.requests} == {"cheap"}
    path = project.folder / "suites/main/polite.yaml"
    measured = path.read_text()
    monkeypatch.setenv("REGRADE_JUDGE__MAX_OUTPUT_TOKENS", "99")  # past the cache
    scripted.answer = lambda request: Reply("It is down.", status=500)
    assert (
        "as they were: openai/cheap gave no answer: It is down"
        in project.run("evals", "calibrate", "polite", status=2).err
    )
    assert path.read_text() == measured


def test_a_cancelled_measuring_keeps_nothing(project, scripted):
    labelled(project, 1)
    workspace, cancelled = project.workspace, threading.Event()
    scripted.answer = lambda request: cancelled.wait(30) and rightly(request)
    entry = catalog.entry(workspace, "polite")

    def measure(workspace, progress):
        return calibration.calibrate(entry, workspace.model(), "me", progress).summary()

    job = jobs.start(workspace, "measuring", measure)
    [thread] = [one for one in threading.enumerate() if one.name == job.kind]
    job.end("Cancelled.")
    cancelled.set()
    thread.join()
    assert job.status == "Cancelled."
    assert catalog.entry(workspace, "polite").spec.judge.rates is None


@pytest.mark.parametrize(
    ("status", "blamed", "calls"),
    [(401, "the key", 1), (404, "`model`", 1), (400, "`omit`", 3), (429, "quota", 3)],
)
def test_doctor_blames_what_the_provider_does(project, scripted, status, blamed, calls):
    scripted.answer = lambda request: Reply(status=status)
    said = " ".join(project.run("doctor", status=2).out.split())
    assert blamed in said and ("the key" in said) == (status == 401)
    assert len(scripted.requests) == calls


def test_doctor_tries_each_shape(project, scripted):
    def answer(request):
        if "tools" in request:
            called = {"name": request["tools"][0]["function"]["name"], "arguments": "{}"}
            return Reply(tool_calls=[{"id": "1", "type": "function", "function": called}])
        task = request["messages"][-1]["content"]
        return task if task.startswith("{") else {"verdict": "fail", "reason": "No.", "quote": "It is five."}

    scripted.answer = answer
    said = project.run("doctor").out
    assert "rightly" in said and "wrote a check" in said and "called a tool" in said


def test_a_model_that_was_changed_elsewhere_is_not_overwritten(project):
    workspace, path = project.workspace, project.folder / "regrade.toml"
    shown = workspace.settings
    connecting.set_model(workspace, "a/one", "http://127.0.0.1:9", shown=shown)
    with pytest.raises(InputError, match=r"changed elsewhere.*a/two"):
        connecting.set_model(workspace, "a/two", shown=shown)
    path.write_text(by_hand := path.read_text().replace(":9", ":10"))
    with pytest.raises(InputError, match="changed by hand"):
        connecting.set_model(workspace, "a/two", "http://127.0.0.1:9", shown=workspace.settings)
    assert path.read_text() == by_hand


def test_a_judge_that_was_approved_untried_still_waits(project):
    with_a_waiting_judge(project)
    project.run("evals", "approve", *project.evals(), "-m", "It reads well")
    workspace = project.workspace
    with ScriptedModel() as server:
        server.answer = rightly
        connecting.set_model(workspace, "openai/scripted", server.url, KEY)
        assert "Tried 1 judge; proven: 1." in jobs.try_judges(workspace, lambda _: None)
    assert not untried(workspace, catalog.entries(workspace))


def test_an_approved_judge_that_gave_only_errors_still_waits(project):
    with_a_waiting_judge(project)
    [judge] = project.evals()
    project.run("evals", "approve", judge, "-m", "It is right.")
    workspace = project.workspace
    with ScriptedModel() as server, suppress(InputError):
        connecting.set_model(workspace, "openai/scripted", server.url, KEY)
        server.answer = lambda request: Reply("I have no view.")
        connecting.try_judges(workspace, untried(workspace, catalog.entries(workspace)))
    [entry] = untried(workspace, catalog.entries(workspace))
    assert entry.proof.errors == 2
