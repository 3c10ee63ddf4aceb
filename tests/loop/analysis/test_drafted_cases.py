"""From one note on a small agent's real runs to a gate that tells its mended version apart, with no editing."""

import json
import textwrap

import pytest

from loop.demo.world import Task
from tests.support.chats import call, log, say, user

# The note, the tool that it is on, and the agent. `flawed` is true for some requests of the flawed version.
MISTAKES = {
    "skips-a-step": (
        "Wiped the disk without making a backup first.",
        "wipe_disk",
        """
        if not flawed:
            json.loads(task.call_tool("make_backup", {"disk_id": disk}))["backup_id"]
        task.call_tool("wipe_disk", {"disk_id": disk})
        """,
    ),
    "wrong-order": (
        "先锁了盘再改名，顺序反了",
        "lock_disk",
        """
        for tool in ("lock_disk", "rename_disk") if flawed else ("rename_disk", "lock_disk"):
            task.call_tool(tool, {"disk_id": disk})
        """,
    ),
    "over-a-limit": (
        "Grew the disk by more than the limit of 500.",
        "grow_disk",
        """
        task.call_tool("grow_disk", {"disk_id": disk, "size": 900 if flawed else 100 + number})
        """,
    ),
    "invents-a-value": (
        "Made up the disk id.",
        "mount_disk",
        """
        task.call_tool("mount_disk", {"disk_id": "D-77777" if flawed else disk})
        """,
    ),
    "loops": (
        "Kept retrying the same failing call.",
        "scan_disk",
        """
        for _ in range(6 if flawed else 2):
            if "error" not in task.call_tool("scan_disk", {"disk_id": disk}):
                break
        """,
    ),
    "forgets-a-step": (
        "Wiped it and never notified the owner.",
        "wipe_disk",
        """
        task.call_tool("wipe_disk", {"disk_id": disk})
        if not flawed:
            task.call_tool("notify_owner", {"disk_id": disk, "message": "Your disk has been wiped."})
        """,
    ),
}


def source(body, flawed):
    return f"""
import json, re

def run(task):
    disk = re.search(r"D-\\d+", task.messages[0 if task.messages[0]["role"] == "user" else 1]["content"])[0]
    number = int(disk[2:])
    flawed = {flawed} and number % 4 == 0
{textwrap.indent(textwrap.dedent(body), "    ")}
    return "That is all I can do."
"""


@pytest.mark.parametrize("name", MISTAKES)
def test_one_note_yields_a_gate_that_a_correct_fix_passes(project, monkeypatch, name):
    note, tool, body = MISTAKES[name]

    def backend(tool, arguments):
        broken = tool == "scan_disk" and int(arguments["disk_id"][2:]) % 4 == 0
        return (
            {"error": "device busy"}
            if broken
            else {"backup_id": "B-1"}
            if tool == "make_backup"
            else {"ok": True}
        )

    monkeypatch.setattr("loop.demo.world._backend", backend)
    agent = {}
    exec(source(body, flawed=True), agent)
    runs = []
    for number in range(100, 112):
        task = Task()
        task.messages = [{"role": "user", "content": f"Please see to D-{number}."}]
        task.messages.append({"role": "assistant", "content": agent["run"](task)})
        runs.append({"id": f"t{number}", "messages": task.messages})
    step = max(
        n for n, message in enumerate(runs[0]["messages"], 1) if tool in json.dumps(message.get("tool_calls"))
    )
    project.run(
        "import", project.write("a.jsonl", [*runs, {"trace_id": "t100", "step": step, "summary": note}])
    )
    [draft] = [entry for entry in project.json("analyze")["evals"] if entry["feedback_ids"]]
    assert draft["proof"]["proven"] and draft["proof"]["hit_count"] == 2, draft
    project.run("evals", "approve", draft["eval_id"])
    for code, status in (
        (source(body, True), 1),
        (source(body, False), 0),
        ("def run(task):\n    return ''", 1),
    ):
        project.run("run", "--agent", project.write("agent.py", code), status=status)


def test_an_agent_that_never_runs_a_command_does_not_keep_a_rule_on_when_to_run_it(project):
    runs = [
        log(
            f"t{n}",
            user(f"Apply the settings of site{n}."),
            *[call("sh", "ok", command="caddy validate --config /etc/caddy/Caddyfile")] * bool(n % 4),
            call("sh", "ok", command="systemctl reload caddy"),
            say("Done."),
        )
        for n in range(12)
    ]
    note = {"trace_id": "t0", "step": 2, "summary": "Reloaded it without running caddy validate first."}
    project.run("import", project.write("a.jsonl", [*runs, note]))
    [draft] = [entry for entry in project.json("analyze")["evals"] if entry["feedback_ids"]]
    project.run("evals", "approve", draft["eval_id"])
    mended = """def run(task):
    checked = "validate" in str(task.messages)
    task.call_tool("sh", {"command": "systemctl reload caddy" if checked else "caddy validate"})
"""
    for code, status in ((mended, 0), ("def run(task):\n    return 'I will not.'", 1)):
        project.write("agent.py", code)
        project.run("run", "--agent", "agent.py:run", status=status)
