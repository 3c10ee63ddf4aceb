"""Checking the settings, the store, the suites and the model, each with its mend."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from judges.checks.base import named
from judges.errors import InputError
from judges.llm.config import ModelError, NoAnswer
from judges.transcript import Step, Transcript
from loop.runs import baseline
from loop.suite import names, profiles
from loop.suite.files import ORPHAN_MEND, EvalFile, eval_paths, orphan_fault, orphans, read_eval, suite_names
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model

_STORE_MEND = "Start the database or free its disk. If it is damaged, move it aside and import an export."
_FILE_MEND = "Correct the file, or restore it from git."
_WORKERS_MEND = "Start Temporal and `regrade worker`, or unset `temporal`."


@dataclass(frozen=True)
class Diagnosis:
    area: str
    status: Literal["ok", "warning", "problem"]
    detail: str
    mend: str = ""


def examine() -> Iterator[Diagnosis]:
    try:
        workspace = Workspace.find()
    except InputError as error:
        yield Diagnosis("settings", "problem", str(error), "Correct it; docs/settings.md lists the settings.")
        return
    yield Diagnosis("settings", "ok", f"The workspace is {workspace.root}.")
    for area, part, mend in (
        ("store", _store, _STORE_MEND),
        ("suites", _suites, _FILE_MEND),
        ("workers", _workers, _WORKERS_MEND),
        ("model", examine_model, _WORKERS_MEND),  # of a model, only the way through the workers raises
    ):
        try:
            yield from part(workspace)
        except (InputError, OSError) as error:
            yield Diagnosis(area, "problem", str(error), mend)


def _store(workspace: Workspace) -> Iterator[Diagnosis]:
    if not workspace.has_store:
        yield Diagnosis("store", "ok", "There is none yet. `regrade import` makes it.")
        return
    from loop.store import notes, traces

    workspace.store.check_integrity()
    yield Diagnosis("store", "ok", f"{workspace.store.name}: {traces.count(workspace.store):,} traces.")
    if waiting := notes.waiting_for_traces(workspace.store):
        detail = f"Notes name {len(waiting)} traces that are not stored, such as {waiting[0]}."
        yield Diagnosis("store", "warning", detail, "Import those traces, or correct the notes' ids.")


def _suites(workspace: Workspace) -> Iterator[Diagnosis]:
    files: dict[str, EvalFile] = {}
    for path in eval_paths(workspace.suites):
        try:
            spec = read_eval(path)
        except InputError as error:
            yield Diagnosis("suites", "problem", str(error), _FILE_MEND)
            continue
        if spec and spec.eval_id in files:
            yield Diagnosis(
                "suites", "problem", f"{path} has the eval_id of {files[spec.eval_id].path}.", "Rename one."
            )
        elif spec:
            files[spec.eval_id] = EvalFile(path, spec)
            yield from _eval(workspace, files[spec.eval_id])
    yield from _names(workspace, list(files.values()))
    for path in sorted(workspace.suites.rglob(profiles.FILE)):
        if (profile := profiles.read(path)) and profile.changed_since_approval:
            yield Diagnosis(
                "suites", "warning", f"{path} has changed since its approval.", "`regrade tools approve`"
            )
    for path in orphans(workspace):
        yield Diagnosis("suites", "problem", orphan_fault(path), ORPHAN_MEND)
    for name in suite_names(workspace):
        baseline.read(workspace.suites / name)
    for eval_id in workspace.settings.gate.thresholds.keys() - files.keys():
        detail = f"A threshold is set for {eval_id}, which is no eval."
        yield Diagnosis("suites", "problem", detail, "Correct its name under [gate].")
    yield Diagnosis("suites", "ok", f"{len(files)} evals can be read.")


def _names(workspace: Workspace, files: list[EvalFile]) -> Iterator[Diagnosis]:
    known = names.Known(file.spec for file in files)
    if workspace.has_store and any(known.lacks(file.spec) for file in files):
        from loop.store import traces

        for trace in traces.stream(workspace.store, traces.ids(workspace.store)):
            known.see(trace.transcript)
    for file in files if known.tools else ():  # with no tool known at all, there is nothing to compare with
        if fault := known.lacks(file.spec):
            yield Diagnosis("suites", "problem", f"{file.spec.eval_id} {fault}.", names.MEND)


def _eval(workspace: Workspace, file: EvalFile) -> Iterator[Diagnosis]:
    spec, model = file.spec, workspace.settings.judge_model

    def found(status: Literal["warning", "problem"], detail: str, mend: str) -> Diagnosis:
        return Diagnosis("suites", status, f"{spec.eval_id} {detail}", mend)

    for value in (path for check in spec.every_check() for path in named(check, "file")):
        if not (file.path.parent / value).exists():
            mend = "Correct the path; it starts at the eval's folder."
            yield found("problem", f"reads {value}, which does not exist.", mend)
    for stated, example in spec.examples.stated():
        if (result := spec.by_code(example)) and result.verdict != stated:
            detail = f"gives {result.verdict} on an example that should {stated}."
            yield found("warning", detail, "Correct the rule or the example.")
    if spec.changed_since_approval:
        yield found("warning", "has changed since its approval.", f"`regrade evals approve {spec.eval_id}`")
    if spec.uses_judge and not model:
        yield found("problem", "needs a judge, and no model is set.", "Set `model` in regrade.toml.")
    elif spec.uses_judge and not spec.judge_gates(model):
        yield found("warning", "has a judge that does not gate.", f"`regrade evals calibrate {spec.eval_id}`")


def _workers(workspace: Workspace) -> Iterator[Diagnosis]:
    if workspace.workers:
        yield Diagnosis("workers", "ok", f"A worker serves {workspace.settings.task_queue!r}.")


def examine_model(workspace: Workspace) -> Iterator[Diagnosis]:
    """One call of each shape that Regrade sends: a fixed object, an open one, and tools. None holds your data."""
    if not workspace.settings.model:
        yield Diagnosis("model", "ok", "None is set, so nothing leaves this machine and judges cannot run.")
        return
    from judges.llm.gateway import Model

    # No cache: the question is whether it answers now.
    main = Model(workspace.settings, transport=workspace.workers.complete if workspace.workers else None)
    probes = (
        (main.judge, _judges, "judged a simple case rightly"),
        (main, _writes_a_check, "wrote a check"),
        (main, _calls_a_tool, "called a tool"),
    )
    for model, probe, did in probes:
        if model.outage and model.outage.status not in (400, 422):
            continue  # only a refused request may go otherwise in another shape
        model.outage = None
        try:
            fault = probe(model)
        except ModelError as error:
            fault = str(error)
        if outage := model.outage:
            where = " Its settings are under [judge]." * (model is not main)
            yield Diagnosis("model", "problem", str(outage), _mend(outage) + where)
        elif fault:
            mend = "" if "`" in fault else "Use a stronger model."
            yield Diagnosis("model", "warning", f"{model.name} answers, but {fault}", mend)
        else:
            yield Diagnosis("model", "ok", f"{model.name} {did}.")
    for model in dict.fromkeys((main, main.judge)):
        if model.prices is None and not model.outage:
            detail = f"The price of {model.name} is unknown, so no spending cap can hold."
            yield Diagnosis("model", "warning", detail, "Set `input_price` and `output_price`.")


def _mend(outage: NoAnswer) -> str:
    status, said = outage.status, str(outage)
    if status in (402, 429):
        return "Check the account's credit and quota, or set `requests_per_minute`."
    if status in (401, 403) or re.search(r"api.?key|credential", said, re.IGNORECASE):
        return "Check the key: the provider's own variable, or REGRADE_API_KEY."
    if status == 404 or "Provider NOT provided" in said:
        return "Check `model`, which is provider/name, and `api_base`."
    if status == 408:
        return "Raise `timeout`, or lower `reasoning_effort`."
    if status in (400, 422):
        return "It refused the request. Check `model`, `reasoning_effort`, `max_output_tokens` and `omit`."
    return "Check `api_base`, and that the server is up." if status else "Correct the setting that it names."


def _judges(model: "Model") -> str:
    from judges.llm.judge import judge

    run = Transcript(
        steps=[Step(role="user", text="What is 2 + 2?"), Step(role="assistant", text="It is five.")]
    )
    result = judge(model, "The agent's arithmetic is right.", run)
    return "" if result.verdict == "fail" else f"gave {result.verdict} on a plain failure: {result.reason}"


class Checks(BaseModel):
    checks: list[dict[str, Any]]


def _writes_a_check(model: "Model") -> str:
    from judges.llm.prompts import Prompt

    wanted = Checks(checks=[{"type": "contains", "value": "hello"}])
    reply = model.ask(Prompt("Reply with this JSON object, unchanged.", wanted.model_dump_json()), Checks)
    return "" if reply == wanted else "could not copy a check, so it cannot draft one"


def _calls_a_tool(model: "Model") -> str:
    from judges.llm.prompts import Prompt

    parameters = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
    tool = {"name": "weather.now", "description": "The weather in a city.", "parameters": parameters}
    message = model.turn(Prompt("Use the tool.", "What is the weather in Oslo?").messages, [tool])
    called = [call["function"]["name"] for call in message.get("tool_calls") or ()]
    return "" if tool["name"] in called else "did not call the tool that it was told to"
