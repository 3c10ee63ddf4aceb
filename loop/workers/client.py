"""The command's side: handing work to the workers, from any thread."""

import asyncio
import threading
import uuid
from datetime import timedelta
from typing import Any

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfigProfile
from temporalio.exceptions import TemporalError

from judges.errors import InputError
from judges.llm.config import ProviderError
from loop.settings import Settings
from loop.workers.workflow import Work, pack, unpack

WAITING = 600
"""Seconds that a piece of work may wait for a free worker."""
TRIAL_ATTEMPTS = 3


async def connect(settings: Settings) -> Client:
    """TLS and the API key come from Temporal's own variables, so no file of the workspace holds them."""
    try:
        given = ClientConfigProfile.load(disable_file=True).to_client_connect_config()
        return await Client.connect(
            settings.temporal or "",
            namespace=settings.temporal_namespace,
            api_key=given.get("api_key") or None,
            tls=given.get("tls", bool(given.get("api_key"))),
        )
    except (RuntimeError, ValueError, OSError) as error:
        raise InputError(f"Temporal does not answer at {settings.temporal}: {str(error)[:200]}") from None


class Workers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._client = asyncio.run_coroutine_threadsafe(self._connected(), self._loop).result()

    async def _connected(self) -> Client:
        client, queue = await connect(self._settings), self._settings.task_queue
        asked = DescribeTaskQueueRequest(
            namespace=client.namespace,
            task_queue=TaskQueue(name=queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
        )
        try:
            pollers = (await client.workflow_service.describe_task_queue(asked)).pollers
        except TemporalError as error:  # such as a key that is not for this namespace
            raise InputError(f"Temporal at {self._settings.temporal} refuses: {error}") from None
        if not pollers:
            raise InputError(f"no worker serves the task queue {queue!r}; start one with `regrade worker`")
        return client

    def _do(self, activity: str, given: Any, attempts: int, seconds: float) -> dict[str, Any]:
        work = self._client.execute_workflow(
            Work.run,
            args=[activity, pack(given), attempts, seconds],
            id=f"regrade-{uuid.uuid4()}",
            task_queue=self._settings.task_queue,
            execution_timeout=timedelta(seconds=WAITING + attempts * seconds),
        )
        return dict(unpack(asyncio.run_coroutine_threadsafe(work, self._loop).result()))

    def play(self, agent: str, case: dict[str, Any]) -> dict[str, Any]:
        """What was played, or its `error`. `agent` is the fingerprint that the worker's own agent has to have."""
        timeout = self._settings.run.timeout
        job = {"agent": agent, "case": case, "timeout": timeout}
        try:
            return self._do("play", job, TRIAL_ATTEMPTS, timeout + 120)
        except (TemporalError, ValueError) as error:
            return {"error": f"no worker played the case: {error.__cause__ or error}"}

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        """One model call. It is tried once here: the gateway retries, and so counts each try against the cap."""
        try:
            done = self._do("complete", request, 1, request["timeout"] + 60)
        except ValueError as error:
            raise ProviderError(
                f"the prompt cannot be sent to a worker: {error}", 400, too_long=True
            ) from None
        except TemporalError as error:
            raise ProviderError(f"no worker made the call: {error.__cause__ or error}", 408) from None
        if "error" in done:
            raise ProviderError(**done["error"])
        return done
