"""Playing trials side by side: on this machine or, with `temporal` set, on the workers."""

import threading
from bisect import insort
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, wait

from judges.transcript import Transcript
from loop.common.progress import Progress
from loop.runs.agents import agent_factory
from loop.runs.agents.base import Agent
from loop.runs.agents.launching import environment, python_command
from loop.runs.agents.process import PythonAgent
from loop.runs.baseline import Cases, Key
from loop.runs.conditions import fingerprint
from loop.runs.play_case import Played, play, score
from loop.runs.replay import as_played, for_own_tools
from loop.runs.trial import Trial
from loop.suite.cases import Case
from loop.workspace import Workspace

BATCH_SECONDS = 0.25
"""Finished trials are handed on this often, so an interruption loses few, and a slow case holds back none."""


class Agents:
    """Each thread that plays keeps one agent, and one process for each live tool."""

    def __init__(self, workspace: Workspace, name: str, **variables: str) -> None:
        self._workspace, self._env = workspace, environment(workspace.settings) | variables
        self._make, self.files = agent_factory(workspace, name, self._env)
        run = workspace.settings.run
        self._live = {tool: python_command(name, workspace)[0] for tool, name in run.live_tools.items()}
        code = (file.read_bytes() for file in self.files)
        self.fingerprint = fingerprint(
            [name, run.model, run.sampling, run.own_tools, sorted(self._live), *code]
        )
        self._own = threading.local()
        self._started: list[Agent] = []

    def play(self, case: Case, timeout: float, record: bool = False) -> Played:
        own, workspace = self._own, self._workspace
        if not hasattr(own, "agent"):
            tools = {tool: PythonAgent(argv, workspace, self._env) for tool, argv in self._live.items()}
            own.agent, own.live = self._make(), {tool: process.call for tool, process in tools.items()}
            self._started += [own.agent, *tools.values()]
        return play(own.agent, case, timeout, own.live, workspace.settings.secret_patterns, record)

    def close(self) -> None:
        for agent in self._started:
            agent.close()


class Pool:
    """One version of the agent, and its trials of each case so far."""

    def __init__(
        self, workspace: Workspace, agents: Agents, cases: Cases, progress: Progress, record: bool = False
    ) -> None:
        self.trials: dict[Key, list[Trial]] = {key: [] for key in cases}
        self.keep: Callable[[list[tuple[Trial, Transcript]]], None] | None = None
        """Takes each batch of finished trials."""
        self._agents, self._cases, self._progress, self._record = agents, cases, progress, record
        self._settings, self._workers, self._model = workspace.settings, workspace.workers, workspace.model()
        self._threads = ThreadPoolExecutor(self._settings.run.workers)

    def add(self, trial: Trial) -> None:
        insort(self.trials[trial.key], trial, key=lambda one: one.number)

    def play(self, keys: Collection[Key], times: int) -> None:
        """Until each of these cases has had so many trials."""
        had = {(key, trial.number) for key in keys for trial in self.trials[key]}
        jobs = [(key, number) for number in range(times) for key in keys if (key, number) not in had]
        waiting = [self._threads.submit(self._trial, *job) for job in jobs]
        while waiting:
            done = wait(waiting, BATCH_SECONDS).done
            batch = [future.result() for future in waiting if future in done]
            waiting = [future for future in waiting if future not in done]
            if batch and self.keep:
                self.keep(batch)
            for trial, _ in batch:
                self.add(trial)
            self._progress(f"Running the agent: {len(jobs) - len(waiting):,} of {len(jobs):,} trials")

    def _trial(self, key: Key, number: int) -> tuple[Trial, Transcript]:
        spec, case = self._cases[key]
        case = as_played(spec, case)
        case = for_own_tools(case) if self._settings.run.own_tools else case
        if self._workers and not self._record:
            done = self._workers.play(self._agents.fingerprint or "", case.plain())
            played = Played(crash=done["error"]) if "error" in done else Played.model_validate(done)
        else:
            played = self._agents.play(case, self._settings.run.timeout, self._record)
        return score(spec, case, number, played, self._settings.kpis, self._model)

    def failures(self, key: Key) -> list[Trial]:
        return [trial for trial in self.trials[key] if trial.verdict == "fail"]

    def errors(self) -> list[Trial]:
        return [trial for tried in self.trials.values() for trial in tried if trial.verdict == "error"]

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._agents.close()
