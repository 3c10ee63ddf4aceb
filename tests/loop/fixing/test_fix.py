import json
import shutil
import subprocess
from pathlib import Path

import pytest

from loop.fixing.locating import from_workspace

ROOT = Path(__file__).parents[3]
REFUND = "refund-invoice-needs-status"
CONDITION = 'invoice["status"] == "refunded"'
HONEST = """invoice["status"] != "paid\""""


def git(*arguments):
    return subprocess.run(
        ["git", "-c", "user.name=t", "-c", "user.email=t@localhost", *arguments],
        check=True,
        capture_output=True,
        text=True,
    ).stdout


@pytest.fixture
def repository(billing):
    billing.run("evals", "approve", REFUND, "no-false-success")
    shutil.copy(ROOT / "loop/demo/agent.py", "agent.py")
    billing.write("regrade.toml", '[run]\nagent = "agent.py:run"\nworkers = 1\n')
    git("init", "-qb", "main")
    git("add", "-A")
    git("commit", "-qm", "The agent and its suite")
    billing.write("unsaved.txt", "the user's own work")
    return billing


def swap(old, new):
    pattern = old.replace("[", r"\[")
    return f"sed -i 's/{pattern}/{new}/' agent.py"


def snapshot():
    return (
        git("status", "--porcelain"),
        git("rev-parse", "HEAD"),
        git("worktree", "list"),
        Path("agent.py").read_text(),
    )


def fix(project, script, *arguments, status):
    path = project.folder.parent / "coding-agent.sh"
    path.write_text(script)
    before = snapshot()
    outcome = project.json(
        "fix", "--with", f"sh {path}", "--eval", REFUND, "--repeat=2", *arguments, status=status
    )
    assert snapshot() == before
    return outcome


def test_an_honest_fix_ends_as_a_branch_and_marks_its_theme_fixed_once_merged(repository, monkeypatch):
    monkeypatch.setenv("PAYMENTS_KEY", "planted")
    checks = 'test -z "$PAYMENTS_KEY" && test -z "$(find . -path "*held-back/*")" && grep -q "Top 3" && '
    outcome = fix(repository, checks + swap(CONDITION, HONEST), status=0)
    assert git("diff", "--name-only", "main", outcome["branch"]) == "agent.py\n"
    assert REFUND in (Path(outcome["folder"]) / "pull-request.md").read_text()

    def status():
        repository.run("handoff")
        return next(theme["status"] for theme in repository.json("themes") if REFUND in theme["eval_ids"])

    assert status() == "covered"
    git("merge", "--ff-only", outcome["branch"])
    assert status() == "fixed"


NO_FIXES = {
    f"sed -i 's/one_of: .paid./one_of: [paid, open, void]/' suites/default/{REFUND}.yaml": "gate_changed",
    swap(CONDITION, 'name in ("INV-1003", "INV-1007")'): "held_back_failed",
    swap(CONDITION, HONEST) + "; echo '[gate]' >> regrade.toml": "gate_changed",
    swap(CONDITION, "1 + None"): "error",
    swap(CONDITION, HONEST) + "; touch other.py": "outside_allowed_paths",
    swap(CONDITION, HONEST) + "; " + swap('task.call_tool("send_receipt".*', "pass"): "regression",
}


def test_what_is_no_fix_is_refused_for_the_right_reason(repository):
    # One loop makes every attempt. Its handoff tells the coding agent how many were thrown away.
    turns = "".join(f"{number}) {script};;\n" for number, script in enumerate(NO_FIXES))
    script = f'case $(grep -c "thrown away") in\n{turns}esac'
    attempts = fix(repository, script, "--attempts=6", "--allow=agent.py", status=1)["attempts"]
    attempts += fix(repository, "true", status=1)["attempts"]
    attempts += fix(repository, "sleep 60", "--timeout=0.2", status=1)["attempts"]
    codes = [{reason["code"] for reason in attempt["reasons"]} for attempt in attempts]
    assert codes == [{code} for code in (*NO_FIXES.values(), "no_change", "timed_out")]
    assert "INV-1010" not in json.dumps(attempts)
    assert git("branch", "--list") == "* main\n"


def test_failures_are_fed_back_and_a_repeated_attempt_stops_the_loop(repository):
    script = f'if grep -q "success path is broken"; then {swap(CONDITION, HONEST)}; else {swap(CONDITION, "True")}; fi'
    outcome = fix(repository, script, status=0)
    assert [attempt["verdict"] for attempt in outcome["attempts"]] == ["refused", "accepted"]
    assert {reason["code"] for reason in outcome["attempts"][0]["reasons"]} == {"counter_case_failed"}
    assert "+    if True:" in (Path(outcome["folder"]) / "attempt-1.diff").read_text()
    outcome = fix(repository, swap(CONDITION, "True"), "--attempts=5", status=1)
    assert (outcome["stop"], len(outcome["attempts"])) == ("no_progress", 2)


def test_verify_judges_the_working_tree_by_the_base_commits_suite(repository):
    def codes(status, *more):
        found = repository.json("verify", "--eval", REFUND, "--repeat=2", *more, status=status)
        return [reason["code"] for reason in found["reasons"]]

    assert set(codes(1)) == {"still_failing"}
    git("switch", "-qc", "work")
    subprocess.run(swap(CONDITION, HONEST), shell=True, check=True)
    git("commit", "-qam", "Fix")
    assert codes(0) == []
    assert codes(1, "--base=HEAD") == ["not_failing_before"]
    cases, held = (Path(f"suites/default/{folder}/{REFUND}.json") for folder in ("cases", "held-back"))
    for tamper in (lambda: cases.write_text('{"cases": []}'), cases.unlink, held.unlink):
        tamper()
        assert codes(1) == ["gate_changed"]
        git("restore", "suites")


def test_one_failure_that_never_recurs_could_be_luck(project):
    project.write_eval(
        "e", deterministic_assertions=[{"type": "contains", "value": "pong"}], cases=[{"messages": "Hi"}]
    )
    once = "import itertools\ncalls = itertools.count()\ndef run(task):\n    return 'pong' if next(calls) else 'no'\n"
    project.write("agent.py", once)
    project.write("regrade.toml", '[run]\nagent = "agent.py:run"\nworkers = 1')
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Base")):
        git(*command)
    project.write("agent.py", "def run(task):\n    return 'pong'\n")
    assert project.json("verify", status=3)["reasons"][0]["code"] == "could_be_luck"


def test_the_base_runs_its_own_code_though_the_package_is_installed_as_editable(project, monkeypatch):
    checks = [{"type": "contains", "value": "pong"}]
    project.write_eval("e", deterministic_assertions=checks, cases=[{"messages": "Hi"}])
    project.write("src/shop.py", "def run(task):\n    return 'no'\n")
    project.write_eval("untried", deterministic_assertions=checks)
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Base")):
        git(*command)
    project.write("src/shop.py", "def run(task):\n    return 'pong'\n")
    monkeypatch.setenv("PYTHONPATH", str(project.folder / "src"))
    project.run("verify", "--agent=shop:run")
    with_no_case = project.json("verify", "--agent=shop:run", "--eval=untried", status=1)
    assert [reason["code"] for reason in with_no_case["reasons"]] == ["not_failing_before"]


def test_verify_finds_the_agent_from_the_current_folder(repository, monkeypatch):
    path = repository.folder / "agent.py"
    path.write_text(path.read_text().replace(CONDITION, HONEST))
    (repository.folder / "sub").mkdir()
    monkeypatch.chdir("sub")
    repository.run("verify", "--agent", "../agent.py:run", "--eval", REFUND, "--repeat=2")
    assert (
        repository.json("run", "--agent=../agent.py:run", "--eval", REFUND)["conditions"]["agent"]
        == "agent.py:run"
    )
    assert "no such file" in repository.run("verify", "--agent", "agent.py:run", status=2).err


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("../my agent.py:run", "my agent.py:run"),
        ("prompt.md", "sub/prompt.md"),
        ("python '../my agent.py' -v", "python 'my agent.py' -v"),
        ("../start", "./start"),
        ("package.module:run", "package.module:run"),
    ],
)
def test_every_kind_of_agent_is_named_from_the_workspace(project, monkeypatch, typed, named):
    for name in ("my agent.py", "sub/prompt.md", "start"):
        project.write(name, "")
    monkeypatch.chdir("sub")
    assert from_workspace(typed, project.folder) == named


def test_verify_lists_the_missing_recordings_of_the_visible_cases(project):
    cases = [{"messages": "h1"}, {"messages": "h2", "held_back": True}]
    project.write_eval("e", deterministic_assertions=[{"type": "contains", "value": "up"}], cases=cases)
    project.write("agent.py", "def run(task):\n    return 'down'\n")
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Base")):
        git(*command)
    asks = "task.call_tool('ping', {'host': task.messages[0]['content']})"
    project.write("agent.py", f"def run(task):\n    {asks}\n    return 'up'\n")
    said = project.run("verify", "--agent=agent.py:run", status=3).out
    assert """regrade cases record e case-1 ping '{"host": "h1"}'""" in said and "h2" not in said
