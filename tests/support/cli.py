"""Driving the real command, in this process for speed or in its own where that matters."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from judges.yaml_files import to_yaml
from loop.cli import main
from loop.demo import world
from loop.workspace import Workspace

REGRADE = str(Path(sys.executable).with_name("regrade"))


@dataclass
class Done:
    status: int
    out: str
    err: str


class Project:
    def __init__(self, folder, capsys):
        self.folder = folder
        self._capsys = capsys

    @property
    def workspace(self):
        return Workspace(self.folder)

    def run(self, *arguments, status=0):
        """Fails the test unless the command exits with `status`; None accepts any."""
        self._capsys.readouterr()
        with mock.patch.object(sys, "argv", ["regrade", *map(str, arguments)]):
            try:
                main()
            except SystemExit as exit_:
                done = Done(exit_.code or 0, *self._capsys.readouterr())
        assert status in (None, done.status), done
        return done

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).out)

    def spawn(self, *arguments, **options):
        return subprocess.Popen([REGRADE, *map(str, arguments)], cwd=self.folder, text=True, **options)

    def write(self, name, content):
        """Text and bytes as they are, and a list as JSON Lines."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def write_eval(self, eval_id, suite="main", **fields):
        return self.write(f"suites/{suite}/{eval_id}.yaml", to_yaml({"eval_id": eval_id, **fields}))

    def import_demo(self):
        self.run(
            "import",
            self.write("traces.jsonl", list(world.traces())),
            Path(world.__file__).with_name("notes.csv"),
        )

    def evals(self):
        return {entry["eval_id"]: entry for entry in self.json("evals", "list")}
