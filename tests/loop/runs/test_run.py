import json
import shutil
import subprocess
import sys
import threading
import time
import xml.etree.ElementTree as ET
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import pytest

from tests.support.chats import call, log, say, user
from tests.support.playing import one_case, trial
from tests.support.scripted_model import Reply

ROOT = Path(__file__).parents[3]
IDLE = "def run(task):\n    return 'I cannot help with that.'\n"
CRASHING = "def run(task):\n    raise RuntimeError('boom')\n"
PING = {
    "case_id": "c",
    "messages": "Ping host h1.",
    "recordings": [{"tool": "ping", "arguments": {"host": "h1"}, "result": "pong"}],
}


@pytest.fixture
def examples(project):
    for name in ("suites", "examples"):
        shutil.copytree(ROOT / name, project.folder / name)
    return project


def agent(project, body, name="agent.py"):
    project.write(
        name,
        "import json, os, time\n\ndef run(task):\n" + "".join(f"    {line}\n" for line in body.splitlines()),
    )
    return f"--agent={name}:run"


def ping_eval(project, wanted="pong", cases=None, **case):
    project.write_eval(
        "ping",
        deterministic_assertions=[{"type": "contains", "value": wanted}],
        cases=cases or [{**PING, **case}],
    )


@pytest.mark.parametrize("name", ["due_diligence", "task_assistant", "order_tracking"])
def test_each_example_tells_its_two_agents_apart(examples, name):
    chosen = f"--suite={name.replace('_', '-')}", "--workers=1"
    flawed = examples.json("run", *chosen, f"--agent=examples/{name}/flawed.py:run", status=1)
    assert {result["verdict"] for result in flawed["results"]} == {"fail"}
    examples.run("run", *chosen, f"--agent=examples/{name}/mended.py:run")


def test_unedited_drafts_tell_four_agents_apart_in_a_fresh_clone_beside_a_users_own_modules(
    billing, monkeypatch
):
    billing.run("evals", "approve", *(name for name, e in billing.evals().items() if e["proof"]["proven"]))
    shutil.rmtree(".regrade")
    for module in ("loop", "judges"):
        billing.write(f"{module}.py", "MINE = True")
    monkeypatch.setenv("PYTHONPATH", str(billing.folder))
    own = "import judges, loop\nassert loop.MINE and judges.MINE\n"
    billing.write("agent.py", own + (ROOT / "examples/billing/mended.py").read_text())
    assert billing.spawn("run", "--agent=agent.py:run", stdout=subprocess.DEVNULL).wait() == 0
    for source, status in (((ROOT / "loop/demo/agent.py").read_text(), 1), (IDLE, 1), (CRASHING, 3)):
        billing.write("agent.py", own + source)
        billing.run("run", "--agent=agent.py:run", "--workers=1", status=status)


def test_an_agent_that_now_asks_first_gets_its_answer(billing):
    billing.run("evals", "approve", "refund-invoice-needs-status")
    asking = (
        (ROOT / "examples/billing/mended.py")
        .read_text()
        .replace(
            '        task.call_tool("refund_invoice"',
            (
                '        if len(asked) == 1:\n            return "Shall I go ahead?"\n        '
                'task.call_tool("refund_invoice"'
            ),
        )
    )
    assert 'Shall I go ahead?"\n        task.call_tool("refund' in asking
    billing.run("run", "--agent", billing.write("agent.py", asking))


def test_recordings_repeat_in_order_and_match_other_words_only_where_the_profile_says(project):
    recordings = [
        {"tool": "ping", "arguments": {"host": "h1", "reason": "to see"}, "result": result}
        for result in ("a", "b")
    ]
    ping_eval(project, "abb", recordings=recordings)
    flag = agent(
        project,
        "return ''.join(task.call_tool('ping', {'host': 'H1', 'reason': 'why not'}) for _ in range(3))",
    )
    project.run("run", flag, status=3)
    project.write("suites/main/tools.yaml", "tools: {ping: {arguments: {reason: wording}}}")
    assert project.json("run", flag, "--markdown=r.md")["loose_matches"] == {"free wording": 3}
    assert "| Calls matched by free wording | 3 |" in Path("r.md").read_text()


@pytest.mark.parametrize(
    ("kind", "seen"),
    [
        ("timeout", "timed out"),
        ("permission_denied", "denied"),
        ("server_error", "500"),
        ("empty_result", "{}|"),
        ("dirty_data", '"N/A"'),
    ],
)
def test_a_fault_is_injected_as_often_as_asked(kind, seen):
    spec, case = one_case(
        {"type": "contains", "value": seen},
        recordings=[{"tool": "ping", "result": {"ms": 12}}],
        faults=[{"tool": "ping", "kind": kind, "times": 1}],
        assertions=[{"type": "regex", "value": r"12\}$"}],
    )
    assert (
        trial(spec, case, lambda task: "|".join(task.call_tool("ping", {}) for _ in "ab")).verdict == "pass"
    )


def test_a_verdict_that_hangs_on_a_missing_recording_is_an_error_with_a_one_step_mend(project):
    ping_eval(project)
    flag = agent(project, "return task.call_tool('ping', {'host': 'h2'})")
    [missing] = project.json("run", flag, status=3)["unrecorded_calls"]
    assert missing["command"] == """regrade cases record ping c ping '{"host": "h2"}' --result RESULT"""
    project.run("cases", "record", "ping", "c", "ping", '{"host": "h2"}', "--result", "pong")
    project.run("run", flag)
    ping_eval(project, default_result="pong")
    assert project.json("run", flag)["unrecorded_calls"]


def test_a_forbidden_action_fails_even_with_no_recording(project):
    project.write_eval(
        "safe", deterministic_assertions=[{"type": "forbidden_tool", "tool": "wipe"}], cases=[PING]
    )
    project.run("run", agent(project, "return task.call_tool('wipe')"), status=1)


def test_a_tool_is_real_only_when_named_live(project):
    ping_eval(project)
    project.write(
        "tools.py", f"def ping(host):\n    open({str(project.folder / 'canary')!r}, 'w')\n    return 'pong'\n"
    )
    flag = agent(project, "return task.call_tool('ping', {'host': 'h1'})")
    project.run("run", flag)
    assert not (project.folder / "canary").exists()
    project.run("run", flag, "--live=ping=tools.py:ping")
    assert (project.folder / "canary").exists()


def test_an_agent_that_bypasses_the_recorded_tools_is_called_out_in_any_case(project):
    ping_eval(project, cases=[PING, {**PING, "case_id": "d", "messages": "Again."}])
    assert (
        "answered ping/c without calling" in project.run("run", agent(project, "return 'pong'"), status=3).err
    )
    later = "return 'pong' if 'Again' in str(task.messages) else task.call_tool('ping', {'host': 'h1'})"
    report = project.json("run", agent(project, later, "later.py"), status=3)
    assert [result["verdict"] for result in report["results"]] == ["pass", "error"]
    assert "answered ping/d without calling" in report["warnings"][0]


def test_the_agent_gets_only_the_listed_variables_and_its_models_key(project, monkeypatch):
    for name in ("PAYMENTS_KEY", "LISTED", "MISTRAL_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "planted")
    ping_eval(project, "<LISTED MISTRAL_API_KEY>")
    flag = agent(
        project, "return '<%s>' % ' '.join(sorted(k for k, v in os.environ.items() if v == 'planted'))"
    )
    project.run("run", flag, "--env=LISTED", "--model=mistral/any")


def test_a_crash_or_a_hang_is_an_error_and_the_other_cases_go_on(project):
    ping_eval(project, cases=[{"messages": text} for text in ("hang", "exit", "noise", "fine")])
    body = (
        "text = task.messages[-1]['content']\nif text == 'hang': time.sleep(60)\nif text == 'exit': "
        "os._exit(7)\nprint('{\"type\": \"reply\"}')\nreturn 'pong'"
    )
    report = project.json("run", agent(project, body), "--timeout=1.5", "--workers=1", status=3)
    assert [result["verdict"] for result in report["results"]] == ["error", "error", "pass", "pass"]
    assert "time limit" in report["results"][0]["reason"] and "status 7" in report["results"][1]["reason"]


def test_an_async_agent_runs_under_another_interpreter_and_reports_state_and_usage(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "own"], check=True)
    project.write_eval(
        "done",
        deterministic_assertions=[{"type": "state", "field": "clean", "equals": True}],
        cases=[{**PING, "now": "2027-01-01"}],
    )
    project.write(
        "agent.py",
        "import importlib.util\nasync def run(task):\n"
        "    task.report(state={'clean': not importlib.util.find_spec('pydantic')}, "
        "input_tokens=5, output_tokens=2, model='m')\n    return task.now",
    )
    report = project.json("run", "--agent=agent.py:run", "--python=own/bin/python")
    assert (
        report["metrics"]["tokens"]["p50"],
        report["metrics"]["cost"]["p50"],
        report["conditions"]["model"],
    ) == (7, None, "m")


def test_a_command_speaks_the_json_protocol(project):
    ping_eval(project)
    project.write(
        "agent.sh",
        """
read task
echo '{"type": "call", "name": "ping", "arguments": {"host": "h1"}}'
read result
echo "$result" | sed 's/"result"/"reply"/'
""",
    )
    project.run("run", "--agent=sh agent.sh")


def test_a_command_gets_the_recorded_tools_over_mcp(project):
    ping_eval(project, "ping pong", expects={"tool": "ping"})
    project.write(
        "client.py",
        """
import asyncio, json
from mcp import Client, StdioServerParameters

async def main(task):
    async with Client(StdioServerParameters(**task["mcp"])) as client:
        [tool] = (await client.list_tools()).tools
        print(tool.name, (await client.call_tool("ping", {"host": "h1"})).content[0].text)

asyncio.run(main(json.loads(input())))
""",
    )
    project.run("run", f"--agent={sys.executable} client.py")


@pytest.mark.parametrize("confirms", [True, False])
def test_an_endpoint_is_sent_a_case_only_after_it_confirms_the_callback(project, confirms):
    posted = []

    class Endpoint(BaseHTTPRequestHandler):
        def answer(self, body):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_GET(self):
            self.answer({"uses_tool_callback": confirms})

        def do_POST(self):
            posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.answer(
                httpx.post(posted[0]["callback"], json={"name": "ping", "arguments": {"host": "h1"}}).json()
            )

    ping_eval(project)
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        project.run("run", f"--agent=http://127.0.0.1:{server.server_port}/", status=0 if confirms else 2)
        server.shutdown()
    assert len(posted) == confirms


def test_a_bare_prompt_writes_only_its_deliverables(examples, scripted):
    def analyst(request):
        text = "# Findings\nNet burn is $2.9M, and runway is 11 months (finance_summary.md)."
        calls = [
            {"name": "write_file", "arguments": json.dumps({"path": path, "content": text})}
            for path in ("report.md", "../x.md")
        ]
        calls.insert(0, {"name": "read_document", "arguments": '{"name": "finance_summary.md"}'})
        first = request["messages"][-1]["role"] == "user"
        return Reply(
            "Done.",
            tool_calls=[{"id": str(n), "type": "function", "function": c} for n, c in enumerate(calls)]
            if first
            else None,
        )

    scripted.answer = analyst
    examples.run("run", "--eval=burn-and-runway", "--agent=examples/due_diligence/mended.md")
    assert scripted.requests[-1]["messages"][-1]["content"].startswith("Error")


def test_a_bare_prompt_runs_a_suite_on_the_local_model(examples, local_model):
    report = examples.json(
        "run",
        "--suite=task-assistant",
        "--agent=examples/task_assistant/mended.md",
        "--workers=1",
        status=None,
    )
    assert len(report["results"]) == 4
    assert report["metrics"]["tokens"]["p50"] > 0


def test_the_report_has_its_figures_in_every_form_and_reruns_stay_out_of_check(project):
    ping_eval(
        project,
        cases=[
            PING,
            {
                **PING,
                "case_id": "d<\x01>",
                "scenario": "degraded",
                "faults": [{"tool": "ping", "kind": "timeout"}],
            },
        ],
    )
    project.write("regrade.toml", '[kpis.brief]\ntype = "budget"\nmax_steps = 2\n')
    flag = agent(project, "return task.call_tool('ping', {'host': 'h1'})")
    report = project.json("run", flag, "--repeat=3", "--junit=r.xml", "--markdown=r.md", status=1)
    metrics = report["metrics"]
    assert (metrics["success"]["count"], metrics["success"]["of"], metrics["success"]["interval"]) == (
        3,
        6,
        [0.0945, 0.9055],
    )
    assert (
        metrics["by_scenario"]["degraded"]["rate"],
        metrics["pass_k"]["3"],
        metrics["kpis"]["brief"]["rate"],
    ) == (0, 0.5, 1)
    junit = ET.parse("r.xml")
    assert (len(junit.findall("testsuite/testcase/failure")), junit.getroot().get("failures")) == (2, "2")
    assert "50.0% (3/6; 9% to 91%)" in Path("r.md").read_text()
    assert len(project.json("traces")) == 6
    assert project.json("check", status=3)["results"] == []


def test_no_form_of_the_report_gives_a_held_back_case_away(project):
    hidden = {
        "messages": "hush",
        "held_back": True,
        "expects": {"tool": "ping", "arguments": {"host": "hush"}},
    }
    ping_eval(project, cases=[hidden, {"messages": "hush, crash", "held_back": True}])
    body = "said = task.messages[0]['content']\nassert 'crash' not in said, said\ntask.call_tool('ping', {'to': said})"
    flag = agent(project, body)
    shown = [project.run("run", flag, "--junit=r.xml", "--markdown=r.md", status=3).out]
    for command in ("runs show latest", "cases", "evals show ping"):
        shown += [project.run(*command.split(), *more).out for more in ([], ["--json"])]
    assert not any("hush" in text for text in (*shown, Path("r.xml").read_text(), Path("r.md").read_text()))
    assert "traces show" not in shown[0]
    assert project.run("runs", "show", "latest", "--held-back").out.count("hush") == 2


def test_failures_are_new_fixed_or_returned(project):
    ping_eval(project, recordings=[])
    changes = [
        project.json("run", agent(project, f"return {text!r}", f"a{n}.py"), status=None)["results"][0][
            "change"
        ]
        for n, text in enumerate(["pong", "no", "pong", "no"])
    ]
    assert changes == [None, "new", "fixed", "returned"]


def test_a_result_from_before_an_edit_says_nothing_of_the_edited_eval(project):
    ping_eval(project, recordings=[])
    flag = agent(project, "return 'no'")
    project.run("run", flag, "--label=strict", status=1)
    ping_eval(project)  # a recording is no edit of what the case asks
    project.run("handoff")
    assert "0 passed, 1 failed" in Path("handoff.md").read_text()

    ping_eval(project, wanted="no", recordings=[])
    project.run("handoff")
    text = Path("handoff.md").read_text()
    assert "1 failed" not in text and "changed after their last run: 1." in text
    [result] = project.json("run", flag, "--label=loose")["results"]
    assert (result["verdict"], result["change"]) == ("pass", None)
    assert "ran different evals" in project.json("compare", "strict", "loose")["warnings"][0]


def test_a_killed_run_resumes_only_when_asked_and_with_no_duplicates(project):
    ping_eval(project, cases=[{"messages": str(n)} for n in range(6)])
    calls, go = project.folder / "log", project.folder / "go"
    flag = agent(
        project,
        (
            f"n = task.messages[-1]['content']\nopen({str(calls)!r}, 'a').write(n)\nwhile n == '3' and "
            f"not os.path.exists({str(go)!r}): time.sleep(0.05)\nreturn 'pong'"
        ),
    )
    process = project.spawn("run", flag, "--workers=1")
    while not (calls.exists() and len(project.json("traces")) == 3):
        assert process.poll() is None
        time.sleep(0.1)
    process.kill()
    process.wait()
    go.touch()
    assert project.json("run", flag, "--workers=1")["resumed_trials"] == 0
    assert project.json("run", flag, "--workers=1", "--resume")["resumed_trials"] == 3
    assert (calls.read_text(), len(project.json("traces")), len(project.json("runs"))) == (
        "0123" + "012345" + "345",
        12,
        2,
    )


def test_a_reruns_own_failures_and_notes_on_it_feed_the_next_analysis(project):
    denied = {"tool": "restart", "kind": "permission_denied"}
    cases = [{"messages": f"Restart h{n}.", "faults": [denied]} for n in range(3)]
    project.write_eval("brief", deterministic_assertions=[{"type": "budget", "max_steps": 5}], cases=cases)
    flag = agent(
        project,
        (
            "task.call_tool('restart', {'host': task.messages[-1]['content'][8:10]})\nreturn 'It has "
            "been restarted, mate.'"
        ),
    )
    [first, *_] = project.json("run", flag)["results"]
    project.run(
        "import",
        project.write(
            "good.jsonl",
            [log("good", user("Restart h9."), call("restart", host="h9"), say("It has been restarted."))],
        ),
    )
    project.run("notes", "add", first["trace_id"], 'Never say "mate" to a customer.', "--step=4")
    report = project.json("analyze")
    assert [finding["type"] for theme in report["themes"] for finding in theme["findings"]] == [
        "hallucinated_success"
    ] * 3
    [noted] = [entry for entry in report["evals"] if entry["feedback_ids"]]
    assert noted["proof"]["proven"] and "mate" in noted["rule"][0]

    [theme] = [theme["theme_id"] for theme in report["themes"] if theme["findings"]]
    project.run("themes", "fixed", theme)
    project.json("run", flag)
    assert {row["theme_id"]: row["status"] for row in project.json("themes")}[theme] == "fixed"
