"""An agent that runs as it is, with its own tools. What it did is read from the OpenTelemetry that it sends."""

import time
from collections.abc import Sequence

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from judges.transcript import Transcript
from judges.values import parse_json
from loop.runs.agents.base import Reply
from loop.runs.agents.child import Child
from loop.runs.agents.process import CommandAgent
from loop.runs.conversation import AgentError, Conversation
from loop.traces.assembly import assemble
from loop.traces.formats import otlp
from loop.traces.formats.piece import Piece
from loop.traces.notes.note import Note
from loop.traces.span_reading import read_spans

MESSAGE = "{message}"
_SETTINGS = {
    "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
    "OTEL_TRACES_EXPORTER": "otlp",
    "OTEL_LOGS_EXPORTER": "otlp",
    "OTEL_METRICS_EXPORTER": "none",
    "OTEL_TRACES_SAMPLER": "always_on",
    "OTEL_BSP_SCHEDULE_DELAY": "100",
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "true",
}


class OwnToolsAgent(CommandAgent):
    """A new process for each case, with an address of its own to send to, so that no two cases' spans can mix."""

    def reply(self, talk: Conversation, deadline: float) -> Reply:
        message = talk.steps[-1].text
        # A message that opens with a dash must not be taken for an option.
        given = f" {message}" if message.startswith("-") else message
        argv = [given if word == MESSAGE else word for word in self._argv]
        fed = "" if MESSAGE in self._argv else message + "\n"
        with self._callback.serving(talk) as url:
            env = {**_SETTINGS, **self._env, "OTEL_EXPORTER_OTLP_ENDPOINT": url}
            env["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"] = f"{url}/v1/traces"
            with self._running(Child(argv, talk.folder, env, fed)) as child:
                while child.receive(deadline):
                    pass
                if (status := child.exit_status(max(deadline - time.monotonic(), 0))) != 0:
                    raise AgentError(f"the agent ended with status {status}{child.last_words()}")
        run = _transcript(talk.exports)
        first = next((n for n, step in enumerate(run.steps) if step.role == "assistant"), None)
        if first is None:
            raise AgentError(
                "no trace of a model call arrived: the agent has to send OTLP over HTTP to the address in "
                "OTEL_EXPORTER_OTLP_ENDPOINT, and flush it before it exits"
            )
        talk.retrieved = [document for step in run.steps[:first] for document in step.documents or ()] or None
        talk.steps += run.steps[first:]
        talk.over = True
        return Reply(text="", usage=run.usage)


def _transcript(exports: Sequence[tuple[str, bytes]]) -> Transcript:
    """One process made every span, so they are one run, though each model call may open a trace of its own."""
    items: list[Piece | Note | str] = []
    try:
        for signal, body in exports:
            request = parse_json(body.decode(errors="replace")) if body.startswith(b"{") else body
            if isinstance(request, bytes) and signal == "logs":
                request = MessageToDict(ExportLogsServiceRequest.FromString(request))
            items += read_spans(otlp, request or {}, ())
    except (ValueError, DecodeError) as error:
        items.append(str(error))
    if unread := next((item for item in items if isinstance(item, str)), None):
        raise AgentError(f"part of the agent's trace could not be read: {unread}")
    return assemble("", [item for item in items if isinstance(item, dict)]).transcript
