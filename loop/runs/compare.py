"""`regrade compare`: runs or labelled imports, B against A."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from judges.errors import InputError
from loop.common.plurals import plural
from loop.common.stats import pass_k, rate_of
from loop.runs import history
from loop.runs.conditions import fingerprint
from loop.runs.difference import Difference, difference
from loop.store import traces
from loop.store.tables.traces import RERUN
from loop.traces.model import Trace
from loop.workspace import Workspace

MEASURES = ("model_calls", "tool_calls", "retries", "errors", "result_size", "seconds", "tokens", "cost")
MOVED_SHOWN = 10
NAMED = 3
"""Values of one condition, such as models, that are listed for an import."""
# The commit and the hashes of the code all change with the code: together they are one condition.
_ONE_CONDITION = {"agent": "harness", "code": "harness", "commit": "harness", "uncommitted": "harness"}


@dataclass
class Side:
    name: str
    conditions: dict[str, Any]
    values: dict[str, dict[str, list[float]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    """By measure, then by task."""

    def summary(self) -> dict[str, Any]:
        groups = [[value >= 1 for value in values] for values in self.values["success"].values()]
        return {
            "name": self.name,
            "conditions": self.conditions,
            "tasks": len(groups),
            "success": rate_of(groups).model_dump(),
            "pass_k": pass_k(groups),
        }


def _amounts(trace: Trace) -> dict[str, float | None]:
    transcript = trace.transcript
    calls, usage = transcript.scored_calls, transcript.usage
    last_failed: dict[str, bool] = {}
    retries = 0
    for call in calls:
        retries += last_failed.get(call.name, False)
        last_failed[call.name] = call.failed
    return {
        "success": None if trace.outcome is None else float(trace.outcome >= 1 - 1e-6),
        # A rerun's steps say nothing of how many model calls the agent's own process made.
        "model_calls": usage.model_calls if transcript.scored_from > 1 else trace.counts()["model_calls"],
        "tool_calls": len(calls),
        "retries": retries,
        "errors": sum(call.failed for call in calls),
        "result_size": sum(len(call.result or "") for call in calls),
        "seconds": usage.seconds,
        "tokens": usage.tokens,
        "cost": usage.cost,
    }


def _side(workspace: Workspace, name: str) -> Side:
    rows = traces.rows(workspace.store, name)
    run = None if rows else history.find(workspace, name)
    rows = traces.rows(workspace.store, RERUN + run.run_id) if run else rows
    if not rows:
        raise InputError(
            f"{name!r} is neither a label of imported traces nor a finished run; see `regrade runs`"
        )
    if run and not run.metrics.success.of:
        raise InputError(
            f"every try in the run {name!r} ended in an error, so it has no success rate to compare"
        )
    side = Side(name, dict(run.conditions) if run else {})
    source_ids = {row.trace_id: row.source_id for row in rows}
    seen: dict[str, set[str]] = defaultdict(set)
    for trace in traces.stream(workspace.store, source_ids):
        if run and int(trace.trial or 0) >= run.repeat:
            continue  # a repeat that the gate asked for, because the case had failed
        for measure, value in _amounts(trace).items():
            if value is not None:
                side.values[measure][trace.task_id or source_ids[trace.trace_id]].append(value)
        prompt = trace.system_prompt or next((text for _, text in trace.transcript.said_by("system")), None)
        facts = {
            "model": trace.model,
            "agent": trace.metadata.get("harness") or trace.metadata.get("agent"),
            "prompt": prompt and fingerprint([prompt]),
            "tools": fingerprint(trace.transcript.tools or ()),
        }
        for condition, fact in facts.items():
            if fact and not run:
                seen[condition].add(str(fact))
    for condition, values in seen.items():
        side.conditions[condition] = ", ".join(sorted(values)) if len(values) <= NAMED else "various"
    return side


def _plain(found: Difference) -> dict[str, Any]:
    return {name: getattr(found, name) for name in ("a", "b", "difference", "interval", "shown")}


def compare(workspace: Workspace, names: Sequence[str]) -> dict[str, Any]:
    """The second against the first, and all of them in a table of harness by model."""
    sides = [_side(workspace, name) for name in names]
    a, b = sides[:2]
    success = difference(a.values["success"], b.values["success"], is_rate=True)
    if success is None:
        lacking = a if not a.values["success"] else b
        raise InputError(
            f"no trace of {lacking.name!r} has an outcome (`reward` or `success`), so there is no "
            "success rate to compare"
        )
    before, after = a.values["success"], b.values["success"]
    rates = {task: (fmean(before[task]), fmean(after[task])) for task in sorted(before.keys() & after.keys())}
    moved = sorted(
        (t for t, (x, y) in rates.items() if x != y), key=lambda t: -abs(rates[t][1] - rates[t][0])
    )
    direction = "better" if success.difference > 0 else "worse"
    repeats = fmean(len(values) for values in after.values())
    return {
        "verdict": direction if success.shown else "no_difference_shown",
        **_plain(success),
        "paired": success.paired,
        "tasks": success.tasks,
        "tasks_to_settle": None if success.shown else success.tasks_to_settle(),
        "runs_to_settle": None if success.shown else round(success.tasks_to_settle() * repeats),
        "measures": {
            name: _plain(found) for name in MEASURES if (found := difference(a.values[name], b.values[name]))
        },
        "tasks_moved": len(moved),
        "moved_most": [
            {"task": task, "a": rates[task][0], "b": rates[task][1]} for task in moved[:MOVED_SHOWN]
        ],
        "warnings": _warnings(a, b, success),
        "sides": [side.summary() for side in sides],
    }


def _warnings(a: Side, b: Side, success: Difference) -> list[str]:
    differing = {name for name, value in a.conditions.items() if b.conditions.get(name, value) != value}
    if differing & {"prompt", "sampling", "model", "suite"} and "code" not in differing:
        # These only follow from that change.
        differing -= {"commit", "uncommitted", *(["agent"] if "prompt" in differing else [])}
    changed = sorted({_ONE_CONDITION.get(name, name) for name in differing})
    warnings = [
        f"More than one condition differs ({', '.join(changed)}), so a difference cannot be put down to any one."
    ] * (len(changed) > 1)
    if changed == ["suite"]:
        warnings.append(
            "The two ran different evals, so a difference may come from those and not from the agent."
        )
    if not success.paired:
        warnings.append("The two have no task in common, so they are compared as independent groups.")
    elif alone := len(a.values["success"].keys() ^ b.values["success"].keys()):
        warnings.append(f"The success rate leaves out {plural(alone, 'task')} that only one side scored.")
    return warnings


def grid(report: dict[str, Any]) -> list[list[str]]:
    """Success by harness (rows) and model (columns), with its header."""
    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for side in report["sides"]:
        conditions, success = side["conditions"], side["success"]
        harness = conditions.get("agent") or (
            f"prompt {conditions['prompt']}" if conditions.get("prompt") else side["name"]
        )
        rate = f"{success['rate']:.1%}" if success["of"] else "unknown"
        cells[harness][conditions.get("model") or "unknown model"].append(
            f"{rate} ({side['name']}, {success['count']}/{success['of']})"
        )
    models = sorted({model for row in cells.values() for model in row})
    return [
        ["Harness", *models],
        *([harness, *("; ".join(row[model]) for model in models)] for harness, row in cells.items()),
    ]
