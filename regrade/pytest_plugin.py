"""Collects each case under `suites/` as a test.

It imports nothing of Regrade's and starts nothing until it meets a suite. The work is done by the `regrade` command,
in a process of its own, so a project's pinned libraries and its own `loop.py` are no concern.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import pytest

_ANSWERS = pytest.StashKey[dict[str, Any]]()
_SHARED = pytest.StashKey[str]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--regrade-agent", help="The agent to run Regrade's suites with; by default, the one in regrade.toml."
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_yaml = file_path.suffix in (".yaml", ".yml") and "suites" in file_path.parts
    return (
        EvalFile.from_parent(parent, path=file_path)
        if is_yaml and b"eval_id" in file_path.read_bytes()
        else None
    )


def _workspace(path: Path) -> Path:
    return next(folder for folder in path.parents if folder.name == "suites").parent


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """Gives the workers of pytest-xdist a folder in which to share answers."""
    if _SHARED not in node.config.stash:
        folder = tempfile.TemporaryDirectory(prefix="regrade-pytest-")
        node.config.add_cleanup(folder.cleanup)
        node.config.stash[_SHARED] = folder.name
    node.workerinput["regrade_folder"] = node.config.stash[_SHARED]


def _regrade(config: pytest.Config, folder: Path, *arguments: str) -> Any:
    """The command's JSON document, or else its error as text. It runs once a session, however many workers ask."""
    key = sha256(repr((folder, arguments)).encode()).hexdigest()
    answers = config.stash.setdefault(_ANSWERS, {})
    shared = getattr(config, "workerinput", {}).get("regrade_folder")
    if key not in answers and shared:
        import fcntl

        with Path(shared, key).open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            if not (text := file.read()):
                file.write(text := json.dumps(_command(folder, arguments)))
            answers[key] = json.loads(text)
    elif key not in answers:
        answers[key] = _command(folder, arguments)
    return answers[key]


def _command(folder: Path, arguments: tuple[str, ...]) -> Any:
    command = [sys.executable, "-m", "regrade", *arguments, "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    return json.loads(done.stdout) if done.stdout else done.stderr.strip()


def _was_named(config: pytest.Config, suites: Path) -> bool:
    """Whether pytest was pointed at the suites, and did not just come upon them."""
    named = (config.invocation_params.dir / argument.partition("::")[0] for argument in config.args)
    return any(path.resolve().is_relative_to(suites.resolve()) for path in named)


class EvalFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        cases = _regrade(self.config, _workspace(self.path), "cases")
        if isinstance(cases, str):
            raise self.CollectError(cases)
        for case in cases:
            if Path(case["path"]).resolve() == self.path.resolve():
                yield CaseItem.from_parent(self, name=case["case_id"], eval_id=case["eval_id"])


class CaseItem(pytest.Item):
    def __init__(self, *, eval_id: str, **given: Any) -> None:
        super().__init__(**given)
        self.eval_id = eval_id

    def runtest(self) -> None:
        root, agent = _workspace(self.path), self.config.getoption("--regrade-agent")
        suite = self.path.relative_to(root).parts[1]
        # One run serves all the selected cases of a suite, so the gate sees them together.
        together = [
            item
            for item in self.session.items
            if isinstance(item, CaseItem) and item.path.is_relative_to(root / "suites" / suite)
        ]
        chosen = sorted({f"--case={item.eval_id}/{item.name}" for item in together})
        named = [f"--agent={agent}", f"--agent-from={self.config.invocation_params.dir}"] if agent else []
        report = _regrade(self.config, root, "run", *chosen, *named)
        if isinstance(report, str):
            if "name the agent" in report:
                stop = pytest.fail if _was_named(self.config, root / "suites") else pytest.skip
                stop("no agent: give --regrade-agent, or set `agent` under [run] in regrade.toml")
            pytest.fail(report, pytrace=False)
        [result] = (r for r in report["results"] if (r["eval_id"], r["case_id"]) == (self.eval_id, self.name))
        red = [
            r for r in report["results"] if r["verdict"] == "error" or (r["verdict"] == "fail" and r["gates"])
        ]
        if result in red:
            more = "" if result["held_back"] else f"\nregrade traces show {result['trace_id']}"
            pytest.fail(f"{result['verdict']} at step {result['step']}: {result['reason']}{more}", False)
        if report["exit_status"] and not red and self is together[-1]:
            pytest.fail(f"The suite's gate is not green: {' '.join(report['reasons'])}", pytrace=False)
        if result["verdict"] == "fail":
            pytest.xfail(result["reason"])

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.eval_id}/{self.name}"
