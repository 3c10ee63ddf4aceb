"""Runs in the agent's own process: loads its function, and speaks the JSON protocol for it.

Started by path, on whatever Python the agent uses (3.8 or later), so it imports nothing but the standard library.
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import os
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any


class Pipe:
    """Takes standard input and output for itself, so that whatever the agent prints goes to standard error."""

    def __init__(self) -> None:
        self._in = os.fdopen(os.dup(0), encoding="utf-8")
        self._out = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.lock = threading.Lock()

    def send(self, **message: Any) -> None:
        self._out.write(json.dumps(message, default=str) + "\n")
        self._out.flush()

    def receive(self) -> Any:
        line = self._in.readline()
        return json.loads(line) if line else os._exit(0)


class Task:
    def __init__(self, pipe: Pipe, given: dict[str, Any]) -> None:
        self.messages, self.tools = given["messages"], given["tools"]
        self.now, self.context, self.folder = given["now"], given["context"], given["folder"]
        self.reported: dict[str, Any] = {"usage": {}, "conditions": {}}
        self._pipe = pipe

    def call_tool(self, name: str, arguments: dict[str, Any] | str | None = None) -> str:
        with self._pipe.lock:
            self._pipe.send(type="call", name=name, arguments=arguments)
            return str(self._pipe.receive()["text"])

    def report(self, state: Any = None, **facts: Any) -> None:
        """Tells Regrade the state after the turn, what it used (which adds up), and conditions such as `model`."""
        if state is not None:
            self.reported["state"] = state
        for name, value in facts.items():
            if name in ("model_calls", "input_tokens", "output_tokens", "cost"):
                self.reported["usage"][name] = self.reported["usage"].get(name, 0) + value
            else:
                self.reported["conditions"][name] = value


def load(target: str) -> Any:
    where, _, name = target.rpartition(":")
    sys.path.insert(0, str(Path.cwd()))
    if not where.endswith(".py"):
        return getattr(importlib.import_module(where), name)
    sys.path.insert(0, str(Path(where).parent))
    stem = Path(where).stem
    spec = importlib.util.spec_from_file_location(
        stem if stem not in sys.modules else "agent_under_test", where
    )
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, name)


def end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def main() -> None:
    pipe, event_loop = Pipe(), None
    threading.Thread(target=end_with_parent, args=(os.getppid(),), daemon=True).start()
    try:
        function = load(sys.argv[1])
        pipe.send(type="ready")
        while True:
            given = pipe.receive()
            task = Task(pipe, given) if given["type"] == "task" else None
            if task:
                os.chdir(task.folder)
            answer = function(task) if task else function(**given["arguments"])
            if hasattr(answer, "__await__"):
                import asyncio

                event_loop = event_loop or asyncio.new_event_loop()  # one, since clients bind to their first
                answer = event_loop.run_until_complete(answer)
            text = (
                answer
                if isinstance(answer, str)
                else ""
                if answer is None
                else json.dumps(answer, ensure_ascii=False, default=str)
            )
            pipe.send(type="reply", text=text, **(task.reported if task else {}))
    except BaseException as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename != __file__ and frame.filename[0] != "<"
        ]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        pipe.send(type="error", text=f"{type(error).__name__}: {error}{place}")
        os._exit(1)


if __name__ == "__main__":
    main()
