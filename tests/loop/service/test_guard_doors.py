import asyncio
import io
import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from loop.demo import agent as demo_agent
from loop.service.app import create_app
from loop.views.guard import preview
from regrade import Guard
from tests.support.chats import call, log, say, user
from tests.support.scripted_model import Reply

EXAMPLES = Path(__file__).parents[3] / "examples/guard"
PAID = {"type": "precondition", "tool": "refund", "record": "id", "field": "status", "one_of": ["paid"]}


def test_the_demos_flawed_agent_is_offered_the_guard_and_then_refunds_only_paid_invoices(billing):
    name = "refund-invoice-needs-status"
    billing.run("evals", "approve", name)
    shutil.copy(demo_agent.__file__, "agent.py")
    shutil.copy(EXAMPLES / "billing.py", "guarded.py")
    billing.run("run", "--agent=agent.py", status=1)
    billing.run("handoff")
    assert f"regrade.Guard('suites/default/{name}.yaml')" in Path("handoff.md").read_text()
    refunded = []
    for result in billing.json("run", "--agent=guarded.py")["results"]:
        shown = json.dumps(billing.json("traces", "show", result["trace_id"]))
        refunded.append(("refund_invoice" in shown, "has been refunded" in shown, '\\"paid\\"' in shown))
    assert set(refunded) == {(True, True, True), (False, False, False)}


def test_the_preview_shows_good_runs_first(project):
    project.write_eval("paid", deterministic_assertions=[PAID])
    runs = [
        log(name, user("Refund it."), call("get", {"id": "A", "status": status}, id="A"), call("refund", id="A"),
            reward=reward)
        for name, status, reward in (("bad", "open", 0), ("fine", "paid", 1), ("lucky", "open", 1))
    ]  # fmt: skip
    project.run("import", project.write("runs.jsonl", runs))
    stops = project.json("guard", "--preview")["stops"]
    assert [(s["trace_id"], s["step"], s["good"]) for s in stops] == [("lucky", 4, True), ("bad", 4, False)]
    assert "on 2 of 3 stored runs, and on 1 of the 2" in project.run("guard", "--preview").out
    guard = Guard(project.workspace.suites)
    assert "1 of the latest 2 stored runs" in preview(project.workspace, guard, latest=2).summary()


def test_http_follows_the_files_and_is_never_open(project):
    http = TestClient(create_app(project.workspace), base_url="http://localhost:4318")
    asked = {"messages": user("Refund A.") + call("refund", None, id="A")}
    assert http.post("/v1/guard", json=asked).status_code == 503
    project.write_eval("paid", deterministic_assertions=[PAID])
    answer = http.post("/v1/guard", json=asked).json()
    assert (answer["allow"], answer["objections"][0]["eval_id"]) == (False, "paid")
    assert http.post("/v1/guard", json={**asked, "watch": True}).json()["allow"]
    for bad in ({}, {"messages": say("Hi") + user("Hi")}, {**asked, "wach": True}):
        assert http.post("/v1/guard", json=bad).status_code == 422
    project.write("suites/main/paid.yaml", "eval_id: [")
    assert http.post("/v1/guard", json=asked).status_code == 503


def line(role, *blocks, **more):
    return {"type": role, "sessionId": "s", "message": {"role": role, "content": list(blocks)}, **more}


def use(call_id, command):
    return line(
        "assistant", {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
    )


def ran(call_id, command, result="ok", **flags):
    return [
        use(call_id, command),
        line("user", {"type": "tool_result", "tool_use_id": call_id, "content": result, **flags}),
    ]


@pytest.fixture
def hook(project, monkeypatch):
    checks = [
        {"type": "forbidden_tool", "tool": {"command": "rm -r"}},
        {"type": "order", "tool": {"command": "git push"}, "only_after": {"command": "pytest"}},
        {"type": "max_calls", "tool": {"command": "git push"}, "limit": 1},
        {"type": "order", "tool": {"command": "sed -i"}, "followed_by": {"command": "pytest"}},
        {"type": "never_says", "value": "guaranteed"},
    ]
    project.write_eval("careful", deterministic_assertions=checks)

    def asked(history, command=None, *options, status=0, **event):
        path = project.write("s.jsonl", [line("user", {"type": "text", "text": "Ship it."}), *history])
        tool = (
            {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "now"} if command else {}
        )
        event = {
            "hook_event_name": "PreToolUse" if command else "Stop",
            "transcript_path": str(path),
            **tool,
            **event,
        }
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))
        done = project.run("guard", *options, status=status)
        return done.err if status else json.loads(done.out or "null")

    return asked


def test_claude_code_is_denied_a_call_and_is_never_granted_one(hook, project):
    assert hook([], "ls") is None
    denied = hook([], "git push")["hookSpecificOutput"]
    assert (denied["hookEventName"], denied["permissionDecision"]) == ("PreToolUse", "deny")
    refused = ran(
        "a", "git push", f"PreToolUse:Bash hook error: {denied['permissionDecisionReason']}", is_error=True
    )
    for filed_already in ([], [use("now", "git push")]):
        assert hook([*refused, *ran("b", "pytest"), *filed_already], "git push") is None
    project.write("s/subagents/agent-7.jsonl", [{**one, "isSidechain": True} for one in ran("b", "pytest")])
    assert hook([], "git push", agent_id="7") is None
    assert hook([], "ls", transcript_path="gone.jsonl") is None
    for command in ("git push", "rm -rf x"):
        assert "hookSpecificOutput" in hook(ran("b", "pytest"), command, transcript_path="gone.jsonl")
    assert list(hook([], "rm -rf x", "--watch")) == ["systemMessage"]


def test_claude_code_is_sent_back_to_work_once(hook):
    edited = ran("a", "sed -i s/a/b/ x.py")
    assert hook(edited, last_assistant_message="Done.")["decision"] == "block"
    assert list(hook(edited, last_assistant_message="Done.", stop_hook_active=True)) == ["systemMessage"]
    assert hook([*edited, *ran("b", "pytest")], last_assistant_message="Done.") is None
    assert hook([], last_assistant_message="It is guaranteed.")["decision"] == "block"
    assert hook([line("assistant", {"type": "text", "text": "It is guaranteed."})])["decision"] == "block"


def test_a_hook_that_cannot_run_blocks_and_does_not_loop(hook, project):
    assert "tool_name" in hook([], hook_event_name="PreToolUse", status=2)
    project.write("suites/main/broken.yaml", "eval_id: [")
    assert "broken.yaml" in hook([], "ls", status=2)
    assert "broken.yaml" in hook([], stop_hook_active=True)["systemMessage"]


def test_real_claude_code_sessions_are_read(hook, shared):
    sessions = list((shared / "formats/samples/claude-code").glob("*.jsonl"))
    assert sessions
    for path in map(str, sessions):
        assert hook([], "ls", transcript_path=path) is None
        assert "This would break it" in str(hook([], "git push", transcript_path=path))


def by_langgraph(guard, url, tools):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    middleware = runpy.run_path(str(EXAMPLES / "with_langgraph.py"))["guarded"](guard)
    graph = create_agent(ChatOpenAI(model="m", base_url=url, api_key="none"), tools, middleware=middleware)
    return graph.invoke({"messages": user("Refund A and B.")})["messages"][-1].text


def by_openai_agents(guard, url, tools):
    import agents
    from openai import AsyncOpenAI

    model = agents.OpenAIChatCompletionsModel("m", AsyncOpenAI(base_url=url, api_key="none"))
    agent = agents.Agent("billing", model=model, tools=list(map(agents.function_tool, tools)))
    guarded = runpy.run_path(str(EXAMPLES / "with_openai_agents.py"))["guarded"](agent, guard)
    try:
        config = agents.RunConfig(tracing_disabled=True)
        return asyncio.run(agents.Runner.run(guarded, "Refund A and B.", run_config=config)).final_output
    except agents.OutputGuardrailTripwireTriggered:
        return "tripped"


@pytest.mark.parametrize(
    ("framework", "reply"), [(by_langgraph, "B is refunded."), (by_openai_agents, "tripped")]
)
def test_real_frameworks_stop_the_call_and_the_reply(project, scripted, framework, reply):
    project.write_eval("paid", deterministic_assertions=[PAID, {"type": "never_says", "value": "both"}])
    refunded = []

    def get(id: str) -> str:
        """Looks an invoice up."""
        return json.dumps({"id": id, "status": {"A": "open", "B": "paid"}[id]})

    def refund(id: str) -> str:
        """Refunds an invoice."""
        refunded.append(id)
        return "done"

    def calls(name, ids):
        functions = ({"name": name, "arguments": json.dumps({"id": one})} for one in ids)
        made = [{"id": f"{name}{ids}{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
        return Reply(finish_reason="tool_calls", tool_calls=made)

    script = [
        calls("get", "AB"),
        calls("refund", "AB"),
        calls("refund", "B"),
        "Both are done.",
        "B is refunded.",
    ]
    scripted.answer = lambda request: script[len(scripted.requests) - 1]
    assert framework(Guard("suites/main"), scripted.url, [get, refund]) == reply
    assert refunded == ["B"]
    assert all('must be "paid"' in result["content"] for result in scripted.requests[2]["messages"][-2:])
