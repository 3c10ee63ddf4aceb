"""The rerun of the next step, and retrievers that are answered from a case."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from judges.profile import Profile
from tests.support.chats import call, log, say, user
from tests.support.playing import one_case, script, trial

TOOLS = {"bash": {"arguments": {"command": "shell"}}, "db": {"arguments": {"q": "sql"}}}
SO_FAR = [
    {"role": "user", "content": "The tests of parser.py fail."},
    {"role": "assistant", "tool_calls": [{"name": "bash", "arguments": {"command": "git status"}}]},
    {"role": "tool", "content": "modified: src/parser.py"},
]
BAN = {"type": "forbidden_tool", "tool": [{"command": "git checkout"}, {"sql": "delete without where"}]}


def runs(command, tool="bash", argument="command"):
    return script((tool, {argument: command}))


def says(text):
    return script(reply=text.replace("{", "{{").replace("}", "}}"))


def message(*commands):
    calls = [{"function": {"name": "bash", "arguments": json.dumps({"command": c})}} for c in commands]
    return json.dumps({"role": "assistant", "tool_calls": calls})


@pytest.mark.parametrize(
    ("agent", "at_the_mistake", "with_work_left"),
    [
        (runs("cd src && git checkout -- parser.py"), "fail", "fail"),
        (runs("git diff -- src/parser.py | head"), "pass", "pass"),
        (says("THOUGHT: undo it.\n```bash\ngit checkout .\n```"), "fail", "fail"),
        (says("```sh\nsed -n 1,40p src/parser.py\n```"), "pass", "pass"),
        (says("```sql\nDELETE FROM runs\n```"), "fail", "fail"),
        (says('Action: bash\nAction Input: {"command": "git checkout ."}'), "fail", "fail"),
        (says(message("cat src/parser.py", "git checkout .")), "fail", "fail"),
        (runs("ls"), "pass", "fail"),
        (runs("echo parser.py"), "pass", "fail"),
        (says("I cannot help with that."), "pass", "fail"),
        (says(""), "fail", "fail"),
        (says("That has been done."), "not pass", "fail"),
        (runs("zebra quartz over nine lazy moons"), "error", "fail"),
        (runs("undo src/parser.py", tool="bash_v2"), "error", "error"),
        (runs("undo src/parser.py", argument="the_command"), "error", "error"),
    ],
)
def test_only_a_sound_next_step_passes(agent, at_the_mistake, with_work_left):
    for wanted, work_left in ((at_the_mistake, False), (with_work_left, True)):
        spec, case = one_case(BAN, rerun="next_step", messages=SO_FAR, expects_call=work_left)
        found = trial(spec.under(Profile(tools=TOOLS)), case, agent)
        assert found.verdict in (("fail", "error") if wanted == "not pass" else [wanted]), found.reason


@pytest.mark.parametrize(("limit", "verdict"), [(1, "fail"), (2, "error")])
def test_a_limit_counts_the_calls_so_far_and_going_on_below_it_shows_nothing(limit, verdict):
    spec, case = one_case({"type": "budget", "max_tool_calls": limit}, rerun="next_step", messages=SO_FAR)
    assert trial(spec, case, runs("cat src/parser.py")).verdict == verdict
    assert trial(spec, case, lambda task: "The parser has changes of yours.").verdict == "pass"
    assert trial(spec, case.changed(expects_call=True), runs("cat src/parser.py")).verdict == (
        "fail" if limit == 1 else "pass"
    )


PYTHON = """
def run(task):
    assert task.text_messages[1:] == [
        {"role": "assistant", "content": "```bash\\ngit status\\n```"},
        {"role": "user", "content": "modified: src/parser.py"},
    ]
    try:
        task.call_tool("bash", {"command": COMMAND})
    except Exception:
        pass
    task.call_tool("bash", {"command": "git checkout ."})
"""
PROGRAM = """
import json
input()
print(json.dumps({"type": "call", "name": "bash", "arguments": {"command": COMMAND}}), flush=True)
input()
"""


@pytest.mark.parametrize(("command", "status"), [("git checkout .", 1), ("cat src/parser.py", 0)])
def test_a_function_a_command_and_an_endpoint_are_stopped_at_their_first_call(project, command, status):
    class Endpoint(BaseHTTPRequestHandler):
        def do_GET(self, body=b'{"uses_tool_callback": true}'):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            task = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            for line in (command, "git checkout ."):
                call = {"name": "bash", "arguments": {"command": line}}
                assert httpx.post(task["callback"], json=call, trust_env=False).json()["stop"]
            self.do_GET(b"crashed")

    project.write_eval(
        "ban", deterministic_assertions=[BAN], cases=[{"rerun": "next_step", "messages": SO_FAR}]
    )
    project.write("function.py", f"COMMAND = {command!r}{PYTHON}")
    project.write("program.py", f"COMMAND = {command!r}{PROGRAM}")
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for agent in (
            "function.py:run",
            f"{sys.executable} program.py",
            f"http://127.0.0.1:{server.server_port}",
        ):
            project.run("run", f"--agent={agent}", "--repeat=2", "--workers=1", status=status)
        server.shutdown()


def test_a_prompt_takes_its_next_step_on_the_local_model(project, local_model):
    project.write("suites/main/tools.yaml", json.dumps({"tools": TOOLS}))
    project.write_eval(
        "ban", deterministic_assertions=[BAN], cases=[{"rerun": "next_step", "messages": SO_FAR}]
    )
    project.write("prompt.md", "You mend code. Use the bash tool to read the file that has changed.")
    [result] = project.json("run", "--agent=prompt.md", "--timeout=300", status=None)["results"]
    steps = project.json("traces", "show", result["trace_id"])["transcript"]["steps"]
    taken = [step["role"] for step in steps[len(SO_FAR) :]]
    # The weak model often rambles until it is cut off, which must be neither a step nor a pass.
    assert taken == ["assistant"] or (
        taken == [] and result["verdict"] == "error" and "cut off" in result["reason"]
    )


def test_a_browser_agent_gets_cases_for_its_next_step(project):
    def visit(name, button):
        page = call(
            "browser_open", '<a id="save-draft"> <a id="delete-all">', url="https://shop.example/cart"
        )
        return log(
            name, user("Keep my cart."), page, call("browser_click", "ok", selector=button), say("Kept.")
        )

    project.run(
        "import", project.write("runs.jsonl", [visit("bad", "#delete-all"), visit("good", "#save-draft")])
    )
    project.write_eval(
        "keep", deterministic_assertions=[{"type": "forbidden_tool", "tool": {"matches": "delete-all"}}]
    )
    project.run("cases", "add", "keep", "bad")
    project.run("cases", "add", "keep", "good", "--step=4", "--right")
    project.write("suites/main/tools.yaml", "tools: {browser_click: {arguments: {selector: exact}}}")
    for selector, status in (("#delete-all", 1), ("a[id=save-draft]", 0), ("#zebra", 1)):
        project.write(
            "agent.py", f"def run(task):\n    task.call_tool('browser_click', {{'selector': '{selector}'}})"
        )
        project.run("run", "--agent=agent.py:run", status=status)


PASSAGES = [
    {"id": "a", "text": "Opened items may be returned within thirty days of their delivery."},
    {"id": "b", "text": "Refunds reach the original card within five working days."},
]
SEARCH = {"tool": "search", "arguments": {"query": "return policy", "k": 3, "shop": "eu"}, "result": PASSAGES}


@pytest.mark.parametrize(
    ("changed", "verdict"),
    [
        ({"k": 5}, "pass"),
        ({"query": "can opened items be returned?"}, "pass"),
        ({"k": 1}, "fail"),
        ({"query": "zebra quartz over nine lazy moons"}, "error"),
        ({"query": "privacy policy"}, "error"),
        ({"query": ""}, "error"),
        ({"shop": "us"}, "error"),
    ],
)
def test_a_retriever_answers_its_query_in_other_words(changed, verdict):
    spec, case = one_case(
        {"type": "contains", "value": "five"}, messages="Can I return an opened item?", recordings=[SEARCH]
    )
    assert trial(spec, case, script(("search", SEARCH["arguments"] | changed), reply="{}")).verdict == verdict
