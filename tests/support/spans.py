"""Spans with OpenInference attributes, written in a line, and the envelopes that they travel in."""

import json

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

START = 1_760_000_000


def span(trace, number, kind, at, until=None, parent=1, name="", error=None, **attributes):
    """Flat, as in HALO's files. Span 1 is the root, and times are seconds into the run."""
    return {
        "trace_id": f"{trace:032x}",
        "span_id": f"{number:016x}",
        "parent_span_id": f"{parent:016x}" if parent and number != 1 else "",
        "name": name or kind.lower(),
        "start_time": int((START + at) * 1e9),
        "end_time": int((START + (until or at + 0.5)) * 1e9),
        "status": {"code": "STATUS_CODE_ERROR", "message": error} if error else {},
        "attributes": {
            "openinference.span.kind": kind,
            **{k.replace("__", "."): v for k, v in attributes.items()},
        },
    }


def root(trace, until=100, **attributes):
    return span(trace, 1, "AGENT", 0, until, **attributes)


def model(trace, number, at, prompt, reply, tokens=(10, 2), **fields):
    messages = {"input.value": json.dumps({"messages": prompt}), "output.value": json.dumps(reply)}
    counts = {"llm.token_count.prompt": tokens[0], "llm.token_count.completion": tokens[1]}
    return span(trace, number, "LLM", at, **messages, **counts, **fields)


def tool(trace, number, at, name, arguments, result, **fields):
    told = {"tool.name": name, "input.value": json.dumps(arguments), "output.value": result}
    return span(trace, number, "TOOL", at, **told, **fields)


def asks(*calls):
    """A reply that requests each `(id, name, arguments)`."""
    requests = [
        {"id": id_, "function": {"name": name, "arguments": json.dumps(given)}} for id_, name, given in calls
    ]
    return {"role": "assistant", "content": None, "tool_calls": requests}


def said(role, text, **fields):
    return {"role": role, "content": text, **fields}


def lookup_run(trace, answer="It is paid.", **attributes):
    """A question, a lookup and an answer: four spans, four steps."""
    question, request = said("user", f"Is invoice {trace} paid?"), asks(("c1", "get_invoice", {"id": trace}))
    return [
        model(trace, 2, 1, [question], request),
        tool(trace, 3, 2, "get_invoice", {"id": trace}, "paid"),
        model(
            trace,
            4,
            3,
            [question, request, said("tool", "paid", tool_call_id="c1")],
            said("assistant", answer),
        ),
        root(trace, **attributes),
    ]


def as_json(spans):
    def value(item):
        return {"intValue": str(item)} if isinstance(item, int) else {"stringValue": item}

    listed = [
        {
            "traceId": span["trace_id"],
            "spanId": span["span_id"],
            "parentSpanId": span["parent_span_id"],
            "name": span["name"],
            "startTimeUnixNano": str(span["start_time"]),
            "endTimeUnixNano": str(span["end_time"]),
            "status": {"code": 2, "message": span["status"]["message"]} if span["status"] else {},
            "attributes": [{"key": key, "value": value(item)} for key, item in span["attributes"].items()],
        }
        for span in spans
    ]
    return {"resourceSpans": [{"scopeSpans": [{"spans": listed}]}]}


def as_protobuf(spans):
    request = ExportTraceServiceRequest()
    scope = request.resource_spans.add().scope_spans.add()
    for span in spans:
        ids = {key: bytes.fromhex(span[key]) for key in ("trace_id", "span_id", "parent_span_id")}
        added = scope.spans.add(
            **ids,
            name=span["name"],
            start_time_unix_nano=span["start_time"],
            end_time_unix_nano=span["end_time"],
        )
        if span["status"]:
            added.status.code, added.status.message = 2, span["status"]["message"]
        for key, item in span["attributes"].items():
            added.attributes.add(
                key=key, value={"int_value" if isinstance(item, int) else "string_value": item}
            )
    return request.SerializeToString()
