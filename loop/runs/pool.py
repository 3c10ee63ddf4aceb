"""Playing trials side by side on this machine."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from judges.transcript import Transcript
from loop.runs.agents import agent_factory
from loop.runs.agents.base import Agent
from loop.runs.agents.process import PythonAgent, environment, python_target
from loop.runs.trial import Trial, play
from loop.suite.cases import Case
from loop.suite.spec import EvalSpec
from loop.workspace import Workspace


@dataclass(frozen=True)
class Job:
    spec: EvalSpec
    case: Case
    number: int


class Players(Protocol):
    files: list[Path]
    """The files that define the agent."""

    def play_all(self, jobs: Sequence[Job]) -> Iterator[tuple[Trial, Transcript]]:
        """In the order in which they finish."""

    def close(self) -> None: ...


class LocalPool:
    """Each thread keeps one agent, and one process for each live tool."""

    def __init__(self, workspace: Workspace, agent: str, base: Path) -> None:
        self._workspace, self._settings = workspace, workspace.settings
        self._make_agent, self.files = agent_factory(workspace, agent, base)
        self._live = {
            tool: python_target(name, workspace.root)[0]
            for tool, name in self._settings.run.live_tools.items()
        }
        self._threads = ThreadPoolExecutor(self._settings.run.workers)
        self._own = threading.local()
        self._started: list[Agent] = []
        self.model = workspace.model()

    def play(self, job: Job) -> tuple[Trial, Transcript]:
        own, settings = self._own, self._settings
        if not hasattr(own, "agent"):
            tools = {
                tool: PythonAgent(
                    target,
                    settings.run.python,
                    self._workspace.root,
                    environment(settings),
                    settings.run.timeout,
                )
                for tool, target in self._live.items()
            }
            own.agent, own.live = self._make_agent(), {tool: process.call for tool, process in tools.items()}
            self._started += [own.agent, *tools.values()]
        return play(own.agent, job.spec, job.case, job.number, settings, own.live, self.model)

    def play_all(self, jobs: Sequence[Job]) -> Iterator[tuple[Trial, Transcript]]:
        return (
            future.result() for future in as_completed([self._threads.submit(self.play, job) for job in jobs])
        )

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for agent in self._started:
            agent.close()
