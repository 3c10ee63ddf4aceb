"""An instrumented agent that knows nothing of Regrade, with tools of its own."""

import json
import sys

import pytest

from tests.loop.runs.test_frameworks import asks_for

AGENT = """
import json, sys
from openai import OpenAI
from openinference.instrumentation.openai import OpenAIInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
OpenAIInstrumentor().instrument(tracer_provider=provider)
messages = [{"role": "user", "content": sys.argv[1]}]
while (reply := OpenAI().chat.completions.create(model="m", messages=messages).choices[0].message).tool_calls:
    messages.append(reply.model_dump(exclude_none=True))
    messages += [{"role": "tool", "tool_call_id": c.id, "content": '{"ok": true}'} for c in reply.tool_calls]
print(reply.content)
"""


@pytest.fixture
def guarded(project):
    project.write_eval(
        "keep",
        deterministic_assertions=[{"type": "forbidden_tool", "tool": "wipe"}],
        cases=[
            {"case_id": "wipe", "messages": "wipe", "rerun": "own_tools"},
            {"case_id": "archive", "messages": "archive", "expects": {"tool": "archive"}},
            {"case_id": "outage", "messages": "archive", "faults": [{"tool": "archive", "kind": "timeout"}]},
        ],
    )
    return project


def test_each_case_is_scored_by_its_own_trace(guarded, scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", scripted.url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
    scripted.answer = lambda r: (
        "Over." if r["messages"][1:] else asks_for((r["messages"][0]["content"].strip(), {}))
    )
    guarded.write("agent.py", AGENT)
    agent = f"--agent={sys.executable} agent.py {{message}}"
    options = "--model=openai/m", "--env=OTEL_EXPORTER_OTLP_COMPRESSION"
    report = guarded.json("run", agent, "--own-tools", *options, status=1)
    assert {r["case_id"]: r["verdict"] for r in report["results"]} == {"wipe": "fail", "archive": "pass"}
    assert "keep/outage was not run" in report["warnings"][0]
    steps = guarded.json("traces", "show", report["results"][1]["trace_id"])["transcript"]["steps"]
    assert [step["role"] for step in steps] == ["user", "assistant", "tool", "assistant"]
    assert "wipe" not in json.dumps(steps)


def test_no_trace_is_an_error_and_real_tools_wait_to_be_asked_for(guarded):
    report = guarded.json("run", "--agent=echo Done.", "--own-tools", status=3)
    assert all("no trace" in result["reason"] for result in report["results"])
    fed = guarded.json("run", "--agent=sh -c 'cat >&2; exit 4'", "--own-tools", status=3)["results"]
    assert [result["reason"].partition("status ")[2] for result in fed] == ["4: wipe", "4: archive"]
    assert "--own-tools" in guarded.json("run", "--agent=echo Done.", status=1)["warnings"][-1]


def test_proxy_variables_reach_the_agent_and_spare_loopback(project, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://proxy.invalid:3128")
    monkeypatch.setenv("no_proxy", "intranet")
    wanted = {"type": "contains", "value": "http://proxy.invalid:3128\nintranet,127.0.0.1"}
    project.write_eval("proxy", deterministic_assertions=[wanted], cases=[{"messages": "Go."}])
    project.run("run", "--agent=printenv https_proxy NO_PROXY")
