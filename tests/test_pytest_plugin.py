import subprocess
import sys

import pytest


@pytest.fixture
def suite(project):
    """Three cases, of which the agent fails `no`. It logs each that it is given."""
    cases = [{"case_id": name, "messages": name} for name in ("yes-1", "yes-2", "no")]
    project.write_eval("e", deterministic_assertions=[{"type": "contains", "value": "yes"}], cases=cases)
    project.write("loop.py", "")
    project.write(
        "app/agent.py",
        "def run(task):\n    said = task.messages[-1]['content']\n"
        f"    print(said, file=open({str(project.folder / 'played')!r}, 'a'))\n    return said\n",
    )
    return project


def summary(*arguments, folder=None):
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "-p", "regrade", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.splitlines()[-1]


def test_each_chosen_case_runs_once_with_the_agent_found_from_where_pytest_started(suite):
    chosen = ("../suites", "--regrade-agent=agent.py:run", "-p", "xdist", "-n2", "-k", "not yes-2")
    assert "1 failed, 1 passed" in summary(*chosen, folder="app")
    assert sorted((suite.folder / "played").read_text().split()) == ["no", "yes-1"]


def test_with_no_agent_suites_fail_if_they_were_named_and_are_skipped_if_not(suite):
    assert "3 failed" in summary("suites")
    suite.write(
        "test_it.py",
        "import sys\ndef test_it():\n    assert not {'loop', 'judges', 'sqlmodel'} & set(sys.modules)",
    )
    assert "1 passed, 3 skipped" in summary()
