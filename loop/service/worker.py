"""`regrade worker`. The agent, its environment and the model's key are the worker's own: no job can name others."""

import asyncio
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from temporalio import activity
from temporalio.worker import Worker

from judges.llm.config import ProviderError
from judges.llm.provider import complete
from loop.runs.pool import Agents
from loop.suite.cases import Case
from loop.workers.client import connect
from loop.workers.workflow import SILENCE, Work, pack, unpack
from loop.workspace import Workspace

_REQUEST_FIELDS = (
    *("model", "messages", "tools", "response_format"),
    *("max_tokens", "timeout", "temperature", "reasoning_effort"),
)
"""All that a client may set. The address and the key are the worker's own."""


class _Activities:
    def __init__(self, workspace: Workspace, agents: Agents | None) -> None:
        self._settings, self._agents = workspace.settings, agents
        self._players = ThreadPoolExecutor(self._settings.run.workers)
        self._callers = ThreadPoolExecutor(self._settings.concurrency)

    @activity.defn(name="play")
    async def play(self, payload: bytes) -> bytes:
        return await _beating(self._players, self._play, payload)

    @activity.defn(name="complete")
    async def complete(self, payload: bytes) -> bytes:
        return await _beating(self._callers, self._complete, payload)

    def _play(self, job: dict[str, Any]) -> Any:
        if self._agents is None or self._agents.fingerprint != job["agent"]:
            cause = "the worker has another agent, or another version of it"
            return {"error": f"{cause}; restart the workers on the same checkout"}
        return self._agents.play(Case.model_validate(job["case"]), job["timeout"]).model_dump(mode="json")

    def _complete(self, request: dict[str, Any]) -> Any:
        asked: dict[str, Any] = {name: request[name] for name in _REQUEST_FIELDS if name in request}
        own = self._settings
        served = {own.judge_model: own.reaching(own.judge), own.model: own}
        try:
            if asked["model"] not in served:
                raise ProviderError(f"the worker's model is {own.model}, not {asked['model']}", 404)
            return complete(served[asked["model"]], asked)
        except ProviderError as error:
            return {"error": {"message": str(error), **vars(error)}}


async def _beating(threads: ThreadPoolExecutor, work: Callable[[Any], Any], payload: bytes) -> bytes:
    doing = asyncio.wrap_future(threads.submit(work, unpack(payload)))
    while not (await asyncio.wait([doing], timeout=SILENCE.total_seconds() / 5))[0]:
        activity.heartbeat()
    try:
        return pack(doing.result())
    except ValueError as error:
        return pack({"error": f"the agent's work cannot be sent back: {error}"})


async def serve(workspace: Workspace, agent: str | None, ready: Callable[[], None]) -> None:
    settings = workspace.settings
    agents = Agents(workspace, name) if (name := agent or settings.run.agent) else None
    own, stop = _Activities(workspace, agents), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    worker = Worker(
        await connect(settings),
        task_queue=settings.task_queue,
        workflows=[Work],
        activities=[own.play, own.complete],
        max_concurrent_activities=settings.run.workers if agents else settings.concurrency,
        # With no cache, no workflow waits for a worker that has died.
        max_cached_workflows=0,
    )
    try:
        async with worker:
            ready()
            await stop.wait()
    finally:
        if agents:
            agents.close()
