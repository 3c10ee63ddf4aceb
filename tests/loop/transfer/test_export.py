import json

import pytest
from sqlmodel import SQLModel

from loop.store.rows import all_tables
from loop.transfer import exporting
from tests.support.chats import call, log, say, user
from tests.support.spans import lookup_run


@pytest.fixture
def move(request, project, monkeypatch):
    """Goes on in a new, empty workspace."""

    def to(name):
        project.folder = project.folder.parent / name
        project.folder.mkdir()
        monkeypatch.chdir(project.folder)
        if request.config.getoption("--postgres"):
            monkeypatch.setenv(
                "REGRADE_DATABASE_URL", request.getfixturevalue("postgres_server").new_database()
            )

    return to


def test_a_workspace_comes_back_whole_and_goes_on_working(billing, move, monkeypatch):
    monkeypatch.setattr(exporting, "LINE", 1500)
    billing.run("import", billing.write("spans.jsonl", lookup_run(1, "已付清")[:3]))
    billing.run("evals", "approve", next(iter(billing.evals())))
    billing.write("suites/default/logo.bin", b"\xff\0")
    listings = [("traces",), ("notes",), ("themes",), ("evals", "list"), ("imports",)]
    before = [billing.json(*command) for command in listings]
    path = billing.folder / "all.jsonl"
    counts = billing.json("export", "-o", path)["rows"]
    assert (
        {"trace", "span_batch", "feedback", "theme", "eval", "decision", "imported_note", "files"}
        <= counts.keys()
        <= {*all_tables(), "files"}
    )
    assert "已付清" in path.read_text() and '{"part": ' in path.read_text()
    move("second")
    assert billing.json("import", path)["traces"]["added"] == counts["trace"]
    assert billing.json("import", path)["traces"]["added"] == 0
    assert billing.run("export").out == path.read_text()
    assert [billing.json(*command) for command in listings] == before
    assert billing.json("import", billing.write("rest.jsonl", lookup_run(1)[3:]))["traces"]["updated"] == 1


def test_an_export_joins_other_traces_and_is_refused_where_an_id_means_another_run(project, move):
    project.run("import", project.write("a.jsonl", [log("t", user("Hi"), say("Hello"))]))
    path = project.write("all.jsonl", project.run("export").out)
    move("other")
    project.run("import", project.write("b.jsonl", [log("u", user("Bye"))]), path)
    assert [row["trace_id"] for row in project.json("traces")] == ["u", "t"]
    move("clash")
    project.run("import", project.write("b.jsonl", [log("t", user("Bye"))]))
    assert "has another trace called t" in project.run("import", path, status=2).err
    assert [row["steps"] for row in project.json("traces")] == [1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "the file ends before the export does"),
        (lambda lines: [lines[0], *lines[2:]], "nothing was imported"),
        (
            lambda lines: [*lines[:-2], {"file": "suites/../x.py", "text": ""}, lines[-1]],
            "under suites/ only",
        ),
        (lambda lines: [lines[0], {"table": "trace", "row": {"steps": 1}}, *lines[2:]], "does not fit"),
        (lambda lines: [{"regrade_export": 2}, *lines[1:]], "upgrade Regrade"),
    ],
    ids=["cut", "line-lost", "path", "row", "newer"],
)
def test_a_damaged_export_imports_nothing(project, move, damage, cause):
    project.run("import", project.write("a.jsonl", [log("t", user("Hi")), log("u", user("Ho"))]))
    lines = [json.loads(line) for line in project.run("export").out.splitlines()]
    move("second")
    assert cause in project.run("import", project.write("all.jsonl", damage(lines)), status=2).err
    assert project.json("traces") == []


def timeouts(project, *trace_ids, **fields):
    runs = [
        log(name, user("Send it."), call("send", "Error: timed out"), say("It failed."), **fields)
        for name in trace_ids
    ]
    project.run("import", project.write("runs.jsonl", runs))


def fixed(project):
    project.run("analyze")
    project.run("themes", "fixed", project.json("themes")[0]["theme_id"])


@pytest.mark.parametrize("back", [None, "again"])
def test_an_exported_theme_is_fixed_or_returned_as_it_was_among_other_traces(project, move, back):
    timeouts(project, "a", "b", "c")
    fixed(project)
    if back:
        timeouts(project, back)
    path = project.write("all.jsonl", project.run("export").out)
    move("busy")
    timeouts(project, *"uvwxyz")
    for _ in range(2):
        assert project.json("import", path)["notices"] == []
        assert [theme["returned_in"] for theme in project.json("themes")] == [back]
    timeouts(project, "next")
    assert [theme["returned_in"] for theme in project.json("themes")] == [back or "next"]


@pytest.mark.parametrize("back", [None, "again"])
def test_an_exports_old_runs_do_not_bring_a_fixed_theme_back(project, move, back):
    timeouts(project, *"uvwxyz", started_at="2020-01-01")
    path = project.write("all.jsonl", project.run("export").out)
    move("busy")
    timeouts(project, "a", "b", "c")
    fixed(project)
    if back:
        timeouts(project, back)
    project.run("import", path)
    assert [theme["returned_in"] for theme in project.json("themes")] == [back]


def test_only_what_is_worked_out_again_or_tells_of_secrets_is_left_out():
    assert {"trace_digest"} == set(all_tables()) ^ set(SQLModel.metadata.tables)
