"""The one workflow: do a piece of work on some worker, and on another if that one goes silent."""

import json
import zlib
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy

SILENCE = timedelta(seconds=10)
MAX_PAYLOAD = 1_900_000
"""Temporal refuses more than 2 MB."""


def pack(value: Any) -> bytes:
    """Raises `ValueError` for what is too large to send."""
    packed = zlib.compress(json.dumps(value).encode())
    if len(packed) > MAX_PAYLOAD:
        raise ValueError("it is over the 2 MB, compressed, that Temporal carries")
    return packed


def unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


@workflow.defn(name="regrade-work", sandboxed=False)
class Work:
    @workflow.run
    async def run(self, activity: str, payload: bytes, attempts: int, seconds: float) -> bytes:
        done: bytes = await workflow.execute_activity(
            activity,
            payload,
            result_type=bytes,
            start_to_close_timeout=timedelta(seconds=seconds),
            heartbeat_timeout=SILENCE,
            retry_policy=RetryPolicy(maximum_attempts=attempts),
        )
        return done
