"""What coding agents' logs share: shell commands that were written as text, and a benchmark's record of the run."""

import re
from typing import Any

from judges.transcript import Transcript, Usage
from loop.traces.formats.blocks import Asked
from loop.traces.formats.fields import dig, first, identifier, mapping, outcome, plain_values
from loop.traces.model import Trace

_READ = ("trace_id", "instance_id", "id", "reward", "success", "resolved", "messages", "history")


def enclosed(text: str, opening: str, closing: str) -> list[re.Match[str]]:
    """Each stretch between the two patterns, as `inside`. One never closed is passed once, to keep this linear."""
    found = re.finditer(rf"{opening}(?P<inside>.*?)(?:(?P<closed>{closing})|\Z)", text, re.DOTALL)
    return [match for match in found if match["closed"]]


def without(text: str, match: re.Match[str]) -> str:
    return f"{text[: match.start()].rstrip()}\n{text[match.end() :].lstrip()}".strip()


def shell_call(command: str, step: int) -> Asked:
    return {"name": "bash", "arguments": {"command": command.strip()}, "id": f"step-{step}"}


def described(run: dict[str, Any]) -> dict[str, Any]:
    """A trace's fields. The settings and the patch beside the run are left out: the steps show what it did."""
    info = mapping(run.get("info"))
    results = (run, info, mapping(run.get("report")), mapping(dig(run, "test_result.report")))
    resolved = next((found for held in results if isinstance(found := held.get("resolved"), bool)), None)
    status = {"exit_status": info["exit_status"]} if info.get("exit_status") else {}
    return {
        "trace_id": identifier(first(run, "trace_id", "instance_id", "id")) or "",
        "task_id": identifier(first(run, "task_id", "instance_id")),
        "trial": identifier(run.get("trial")),
        "outcome": outcome({"success": resolved, **run}),
        "metadata": {**plain_values(run, but=(*_READ, "replay_config")), **status},
    }


def coding_trace(run: dict[str, Any], steps: Any, usage: Usage, model: str) -> Trace:
    return Trace(transcript=Transcript(steps=steps, usage=usage), model=model or None, **described(run))
