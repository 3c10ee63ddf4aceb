"""Agents that run in a child process: a Python function, or any command."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from loop.runs.agents import host
from loop.runs.agents.base import Agent, Reply, read_reply
from loop.runs.agents.callback import Callback
from loop.runs.agents.child import Child
from loop.runs.conversation import AgentError, Conversation, StepTaken
from loop.runs.replay import Answer
from loop.workspace import Workspace

LOADING_SECONDS = 30
"""At least this long to import the agent, however short a case's own limit."""
_MCP_SERVER = ["-E", "-P", "-m", "loop.runs.agents.mcp_tools"]


def _converse(
    child: Child, talk: Conversation | None, deadline: float, hosted: bool = False
) -> dict[str, Any] | None:
    """A hosted function is stopped after its next step, and its process kept. Any other program is ended."""
    while (message := child.receive(deadline)) and message["type"] == "call" and talk:
        try:
            text = talk.call_tool(message.get("name"), message.get("arguments"))
            child.send({"type": "result", "text": text})
        except StepTaken:
            if hosted:
                child.send({"type": "stop"})
            else:
                deadline = min(deadline, time.monotonic() + host.SIBLINGS)
    if message and message["type"] == "error":
        raise AgentError(f"the agent crashed: {str(message.get('text'))[:500]}")
    return message


def _ended(child: Child) -> AgentError:
    return AgentError(f"the agent ended with status {child.exit_status()} and no reply{child.last_words()}")


class PythonAgent(Agent):
    """One process takes case after case, and is replaced when it crashes or hangs."""

    def __init__(self, argv: list[str], workspace: Workspace, env: dict[str, str]) -> None:
        self._argv, self._root, self._env = argv, workspace.root, env
        self._timeout = workspace.settings.run.timeout
        self._child: Child | None = None

    def start(self) -> None:
        if self._child is None:
            self._child = Child(self._argv, self._root, self._env)
            self._exchange(None, None, time.monotonic() + max(self._timeout, LOADING_SECONDS))

    def reply(self, talk: Conversation, deadline: float) -> Reply:
        return read_reply(self._exchange(talk.task(), talk, deadline))

    def call(self, arguments: dict[str, Any]) -> Answer:
        """Uses the function as a live tool."""
        try:
            self.start()
            asked = {"type": "tool", "arguments": arguments}
            return Answer(self._exchange(asked, None, time.monotonic() + self._timeout)["text"])
        except AgentError as error:
            return Answer(f"Error: {str(error).replace('the agent', 'the tool')}", is_error=True)

    def _exchange(
        self, message: dict[str, Any] | None, talk: Conversation | None, deadline: float
    ) -> dict[str, Any]:
        child = self._child
        assert child
        try:
            if message:
                child.send(message)
            if answer := _converse(child, talk, deadline, hosted=True):
                return answer
            raise _ended(child)
        except AgentError:
            child.close()
            self._child = None
            raise

    def close(self) -> None:
        if child := self._child:
            child.kill()


class CommandAgent(Agent):
    """A new process for each turn, in the case's folder."""

    def __init__(self, argv: list[str], env: dict[str, str]) -> None:
        self._argv, self._env = argv, env
        self._callback = Callback()
        self._child: Child | None = None

    @contextmanager
    def _running(self, child: Child) -> Iterator[Child]:
        with closing(child) as self._child:
            try:
                yield child
            finally:
                self._child = None

    def reply(self, talk: Conversation, deadline: float) -> Reply:
        with (
            self._callback.serving(talk) as url,
            self._running(Child(self._argv, talk.folder, self._env)) as child,
        ):
            server = {"command": sys.executable, "args": _MCP_SERVER, "env": {"REGRADE_CALLBACK": url}}
            child.send({**talk.task(), "callback": url, "mcp": server})
            if message := _converse(child, talk, deadline):
                return read_reply(message)
            if child.exit_status() == 0 and child.other_output.strip():
                return Reply(text=child.other_output.strip())
            raise _ended(child)

    def close(self) -> None:
        if child := self._child:
            child.kill()
        self._callback.close()
