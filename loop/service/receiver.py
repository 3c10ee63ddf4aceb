"""The OTLP/HTTP receiver. A batch is acknowledged only once it is committed."""

import asyncio
from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from starlette.concurrency import run_in_threadpool

from judges.errors import InputError, explain
from judges.redaction import remove_secrets
from loop.service import bodies
from loop.service.bodies import MAX_BODY, PROTOBUF, RETRY, Admission, Refusal, media_type
from loop.store import spans
from loop.traces.assembly import assemble
from loop.traces.formats import otlp
from loop.traces.formats.piece import Piece
from loop.traces.notes.note import Note
from loop.traces.span_reading import cleaned, read_spans
from loop.workspace import Workspace


def receive(workspace: Workspace, request: bytes | dict[str, Any], label: str) -> list[str]:
    """Stores an export request, and gives each bad span's fault. One that cannot be decoded raises `ValueError`."""
    arrived: dict[str, list[Piece]] = defaultdict(list)
    scores: list[Note] = []
    rejected = []
    for item in read_spans(otlp, request, workspace.settings.secret_patterns):
        if isinstance(item, dict):
            arrived[item["trace_id"]].append(item)
        elif isinstance(item, Note):
            scores.append(item)
        else:
            rejected.append(item)
    clean = cleaned(arrived.values(), workspace.settings.secret_patterns)
    spans.save(workspace.store, clean, label, live=True, scores=scores)
    return rejected


def warm_up() -> None:
    """Builds the models and patterns that are made on first use, so that the first batch does not wait for them."""
    run = Piece(trace_id="", span_id="0", kind="tool", output="password: x")
    assemble("", remove_secrets([run])).model_dump_json()


def router(workspace: Workspace, label: str, admission: Admission) -> APIRouter:
    routes = APIRouter(tags=["OTLP"])
    one_at_a_time = asyncio.Lock()  # the store has one writer, and only one body is ever held unpacked

    def store(request: Request, content: bytes, logs: bool) -> list[str]:
        content = bodies.unpacked(request, content, MAX_BODY)
        try:
            if media_type(request) != PROTOBUF:
                return receive(workspace, bodies.json_object(content), label)
            decoded = MessageToDict(ExportLogsServiceRequest.FromString(content)) if logs else content
            return receive(workspace, decoded, label)
        except DecodeError:
            raise Refusal(400, "not an OTLP export request in protobuf") from None
        except ValueError as error:
            raise Refusal(400, remove_secrets(explain(error), workspace.settings.secret_patterns)) from None
        except InputError as error:  # a full disk or a locked store: a client drops the batch on a 500
            raise Refusal(503, str(error), RETRY) from None

    async def accept(request: Request, logs: bool) -> Response:
        if media_type(request) not in (PROTOBUF, "application/json"):
            raise Refusal(415, f"the Content-Type is {PROTOBUF} or application/json")
        async with admission.body(request, MAX_BODY) as content, one_at_a_time:
            rejected = await run_in_threadpool(store, request, content, logs)
        reply = ExportTraceServiceResponse()  # the reply to logs has the same fields
        if rejected:
            reply.partial_success.rejected_spans = len(rejected)
            reply.partial_success.error_message = rejected[0][:1000]
        if media_type(request) == PROTOBUF:
            return Response(reply.SerializeToString(), media_type=PROTOBUF)
        return JSONResponse(MessageToDict(reply))

    @routes.post("/v1/traces")
    async def receive_spans(request: Request) -> Response:
        """An `ExportTraceServiceRequest`, as protobuf or JSON."""
        return await accept(request, logs=False)

    @routes.post("/v1/logs")
    async def receive_events(request: Request) -> Response:
        """An `ExportLogsServiceRequest`. GenAI events join their spans; other records are not kept."""
        return await accept(request, logs=True)

    return routes
