"""Real processes, killed or starved.

Kills during import, ingest, analysis and a run are tested beside those features.
"""

import resource
import subprocess
import sys
import threading
import time

import pytest

from tests.support.chats import log, say, user
from tests.support.cli import REGRADE

REFUND = "refund-invoice-needs-status"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}


def many(prefix, count):
    return [log(f"{prefix}{n}", user(f"Hi {n} " + "x" * 500), say("Hello")) for n in range(count)]


def hooked(project, monkeypatch, hook):
    """Every Python process that starts from here on has this audit hook."""
    project.write("../hooks/sitecustomize.py", f"import os, sys\n{hook}\nsys.addaudithook(hook)\n")
    monkeypatch.setenv("PYTHONPATH", str(project.folder.parent / "hooks"))


@pytest.mark.parametrize(
    "moment",
    [
        "event == 'os.rename' and str(args[1]).endswith('.yaml')",
        f"event == 'os.remove' and '{REFUND}.yaml.' in str(args[0])",
    ],
    ids=["before-the-file", "before-the-commit"],
)
def test_a_kill_during_approval_leaves_no_half_written_suite(billing, monkeypatch, moment):
    hooked(billing, monkeypatch, f"def hook(event, args):\n    if {moment}: os.kill(os.getpid(), 9)")
    assert billing.spawn("evals", "approve", REFUND, **QUIET).wait() == -9
    written = list(billing.folder.glob(f"suites/*/{REFUND}.yaml"))
    assert billing.evals()[REFUND]["status"] == ("approved" if written else "draft")
    billing.run("evals", "approve", REFUND)
    assert {path.stem for path in billing.folder.glob("suites/*/*.yaml")} == {REFUND, "tools"}
    billing.run("check", status=1)


def test_four_writers_share_one_new_store(project):
    files = [project.write(f"{name}.jsonl", [*many(name, 200), *many("both", 100)]) for name in "abcd"]
    writers = [project.spawn("import", path, **QUIET) for path in files]
    assert [(writer.communicate()[1].count("Error"), writer.returncode) for writer in writers] == [(0, 0)] * 4
    assert len(project.json("traces")) == 4 * 200 + 100


def test_a_full_disk_is_a_clear_error_and_loses_nothing(project, monkeypatch):
    monkeypatch.delenv("REGRADE_DATABASE_URL", raising=False)
    project.run("import", project.write("first.jsonl", many("a", 5)))
    path = project.write("more.jsonl", many("b", 3000))

    def cramped():  # a cap on file size fails a write as a full disk does
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    done = subprocess.run([REGRADE, "import", path], preexec_fn=cramped, capture_output=True, text=True)
    assert (
        done.returncode == 2 and "the store cannot be used" in done.stderr and "Traceback" not in done.stderr
    )
    assert 5 <= len(project.json("traces")) < 3005
    project.run("import", path)
    assert len(project.json("traces")) == 3005
    project.run("doctor")


def test_a_database_that_restarts_keeps_what_was_acknowledged(project, postgres):
    from loop.store import traces

    project.run("import", project.write("first.jsonl", many("a", 5)))
    held_open = project.workspace.store
    importer = project.spawn("import", path := project.write("more.jsonl", many("b", 6000)), **QUIET)
    while (stored := traces.count(held_open)) == 5:
        time.sleep(0.02)
    postgres.stop()
    try:
        error = importer.communicate()[1]
        assert importer.returncode == 2 and "the store cannot be used" in error and "Traceback" not in error
        assert "Start the database" in project.run("doctor", status=2).out
    finally:
        postgres.start()
    assert traces.count(held_open) >= stored
    project.run("import", path)
    assert traces.count(held_open) == 6005


def test_a_workspace_moves_to_postgresql_whole(billing, postgres_server, monkeypatch):
    billing.run("evals", "approve", REFUND, "--reason", "Right")
    listings = [("traces",), ("notes",), ("themes",), ("evals", "list"), ("evals", "show", REFUND)]
    before = [billing.json(*listing) for listing in listings]
    billing.run("export", "-o", "all.jsonl")
    monkeypatch.setenv("REGRADE_DATABASE_URL", postgres_server.new_database())
    assert billing.json("traces") == []
    billing.run("import", "all.jsonl")
    assert [billing.json(*listing) for listing in listings] == before
    billing.run("import", billing.write("new.jsonl", many("new", 1)))
    billing.run("evals", "reject", REFUND)


def test_of_several_reviewers_at_once_on_postgresql_one_decides(project, postgres):
    from loop.proof import catalog
    from loop.review import decisions
    from loop.store.evals import Conflict

    project.import_demo()
    project.run("analyze")
    opened, outcomes = catalog.entry(project.workspace, REFUND), []

    def decide(who):
        try:
            outcomes.append(decisions.approve(project.workspace, opened, who).name)
        except Conflict:
            outcomes.append("conflict")

    reviewers = [threading.Thread(target=decide, args=(f"reviewer-{n}",)) for n in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, reviewers))
    assert sorted(outcomes) == ["conflict"] * 3 + [f"{REFUND}.yaml"]


EVERY_COMMAND = """
from loop.cli import app

app(["analyze", "--again"], standalone_mode=False)
for line in ("check", "run --agent=agent.py:run", "compare latest latest", "handoff", "export -o a.jsonl", "doctor"):
    app(line.split(), standalone_mode=False)
"""


def test_with_no_model_no_command_reaches_beyond_loopback(billing, monkeypatch):
    # The hook notes every attempt, even one to loopback, and stops it before it is made.
    seen = billing.folder / "connections"
    hooked(
        billing,
        monkeypatch,
        f"""
def hook(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        open({str(seen)!r}, "a").write(f"{{event}} {{args}}\\n")
        raise OSError("no connections in this test")
""",
    )
    subprocess.run(
        [sys.executable, "-c", "import socket; socket.create_connection(('127.0.0.1', 9))"], **QUIET
    )
    assert "127.0.0.1" in seen.read_text()
    seen.unlink()
    monkeypatch.delenv("REGRADE_DATABASE_URL", raising=False)
    for name, value in {
        "LANGSMITH_TRACING": "true",
        "LANGSMITH_API_KEY": "none",
        "LANGSMITH_ENDPOINT": "http://127.0.0.1:9",
    }.items():
        monkeypatch.setenv(name, value)
    billing.run("evals", "approve", *billing.evals())
    billing.write("agent.py", "def run(task):\n    return 'No.'")
    done = subprocess.run([sys.executable, "-c", EVERY_COMMAND], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("Next: ") == 7, done
    assert not seen.exists(), seen.read_text()
