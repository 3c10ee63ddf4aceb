"""Runs in the agent's own process: loads its function, and speaks the JSON protocol for it.

Started by path, on whatever Python the agent uses (3.8 or later), so it imports nothing but the standard library.
"""

from __future__ import annotations

import functools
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

SIBLINGS = 0.1
"""Seconds in which further calls count as part of the same step: a model may ask for several at once."""


class Stop(BaseException):
    """Ends the agent's function once it has shown its next step. No `except Exception` holds it up."""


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
        self.documents, self.text_messages = given["documents"], given.get("text_messages", self.messages)
        self.stopped = False
        self.reported: dict[str, Any] = {"usage": {}, "conditions": {}}
        self._pipe = pipe

    def call_tool(self, name: str, arguments: dict[str, Any] | str | None = None) -> str:
        with self._pipe.lock:
            if self.stopped:
                raise Stop
            self._pipe.send(type="call", name=name, arguments=arguments)
            answer = self._pipe.receive()
        if answer["type"] == "stop":
            time.sleep(SIBLINGS)
            self.stopped = True
            raise Stop
        return str(answer["text"])

    def run(self, agent: Any, **options: Any) -> Any:
        """Gives the case to an agent of LangGraph, the OpenAI Agents SDK or Pydantic AI. None of its tools runs."""
        return _frameworks().run(self, agent, **options)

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
    return getattr(_module(where, stem if stem not in sys.modules else "agent_under_test"), name)


def _module(path: str, name: str) -> Any:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@functools.lru_cache(None)
def _frameworks() -> Any:
    return _module(str(Path(__file__).with_name("frameworks.py")), "_regrade_frameworks")


def end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def main() -> None:
    del sys.path[0]  # this file's folder, where `http.py` would hide the standard one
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
            try:
                answer = function(task) if task else function(**given["arguments"])
                if hasattr(answer, "__await__"):
                    import asyncio

                    event_loop = event_loop or asyncio.new_event_loop()  # clients bind to their first
                    answer = event_loop.run_until_complete(answer)
            except BaseException:
                if not (task and task.stopped):
                    raise
                answer = None
            if not isinstance(answer, str):
                answer = "" if answer is None else json.dumps(answer, ensure_ascii=False, default=str)
            pipe.send(type="reply", text=answer, **(task.reported if task else {}))
    except BaseException as error:
        stack = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in stack if frame.filename != __file__ and frame.filename[0] != "<"]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        pipe.send(type="error", text=f"{type(error).__name__}: {error}{place}")
        os._exit(1)


if __name__ == "__main__":
    main()
