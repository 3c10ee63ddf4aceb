"""Changing an eval's cases: by hand, from a trace or a table, or a tool's answer. Each is an edit."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from judges.errors import InputError, explain
from judges.meaning.writing import split_words
from judges.redaction import StandIns
from judges.transcript import Data, Setting, Step, Transcript
from judges.values import leaves
from judges.yaml_files import to_yaml
from loop.analysis import spots
from loop.analysis.cases import case_at, messages_of
from loop.common.atomic_files import write_whole
from loop.proof import catalog
from loop.proof.catalog import Entry
from loop.review import decisions
from loop.review.recheck import corpus_for
from loop.runs.relevance import draws_on_documents
from loop.store import traces
from loop.suite.cases import Case, Recording
from loop.suite.files import suite_folder
from loop.suite.spec import parse_spec
from loop.traces.formats.columns import Columns
from loop.traces.formats.table import Table
from loop.transfer.files.opening import records_in
from loop.transfer.files.record import Problem
from loop.transfer.files.tables import NoHeader
from loop.workspace import Workspace

EXPECTED = "{{metadata.expected}}"
_SETTING = ("now", "context", "go_ahead", "answers", "tools", "recordings", "default_result")
_Row = tuple[Case, list[str]]
"""A row's case, and its words that got a stand-in."""


class Wanted(Data):
    trace_id: str
    step: PositiveInt | None = Field(
        None, description="By default, where the rule breaks, or the last reply."
    )
    right: bool = Field(
        False, description="The agent did the right thing at this step, and has to do it again."
    )


def _save(workspace: Workspace, entry: Entry, cases: Sequence[Case], who: str) -> Entry:
    spec = decisions.revised(workspace, entry, {"cases": [case.plain() for case in cases]})
    return decisions.edit(workspace, entry, spec, who)


def _free_id(entry: Entry, prefix: str) -> str:
    taken = {case.case_id for case in entry.spec.cases}
    return next(name for n in count(1) if (name := f"{prefix}-{n}") not in taken)


def keeping_approval(
    workspace: Workspace, entry: Entry, change: Callable[[], Entry], who: str, why: str
) -> Entry:
    def proved() -> Entry:
        edited = change()  # a change of cases is no reason to pay a judge
        return edited if edited.spec.uses_judge else decisions.complete_proof(workspace, edited)

    return decisions.keeping_approval(entry, proved, who, why)


def remove(entry: Entry, case_id: str, who: str) -> Entry:
    kept = [case for case in entry.spec.cases if case.case_id != case_id]
    if len(kept) == len(entry.spec.cases):
        raise InputError(f"{entry.eval_id} no longer has the case {case_id}")
    return _save(entry.workspace, entry, kept, who)


def add_by_hand(entry: Entry, message: str, like: str | None, who: str, **fields: Any) -> Entry:
    """The new case is the eval's last. Its tools answer as in the case named by `like`."""
    if not message.strip():
        raise InputError("write what the user says")
    model = next((case.plain() for case in entry.spec.cases if case.case_id == like), {})
    fields |= {name: model[name] for name in _SETTING if name in model}
    new = Case(
        case_id=_free_id(entry, "by-hand"), messages=[{"role": "user", "content": message.strip()}], **fields
    )
    return _save(entry.workspace, entry, [*entry.spec.cases, new], who)


def add_from_trace(workspace: Workspace, entry: Entry, wanted: Wanted, who: str) -> Entry:
    """The new case is the eval's last."""
    spec, trace = entry.spec, traces.get(workspace.store, wanted.trace_id)
    corpus, _ = corpus_for(workspace, spec, [trace.trace_id])
    run = corpus.transcripts[trace.trace_id]
    breaches = result.breaches if (result := spec.by_code(run)) else ()
    asked = min((number for number, _ in run.said_by("user")), default=len(run.steps))
    own = [n for n, step in enumerate(run.steps, 1) if step.role == "assistant" and n > asked]
    step = wanted.step or next((breach.step for breach in breaches if breach.step), max(own, default=0))
    step = next((call.step for call in run.calls if call.result_step == step), step)
    if step not in own:
        listed = ", ".join(map(str, own[:20])) or "none"
        raise InputError(
            f"step {step} of {trace.trace_id} is not the agent's answer to a user; these are: {listed}"
        )
    action = next((call for call in run.calls if call.step == step), None)
    if wanted.right and (broken := next((b for b in breaches if (b.step or 0) <= step), None)):
        raise InputError(f"this run is no example of doing right: at step {broken.step}, {broken.reason}")
    if wanted.right and not (
        action or draws_on_documents(run.changed(steps=run.steps[:step], scored_from=step))
    ):
        raise InputError(f"step {step} has no call, and no answer from documents, for the case to expect")
    began = [n for breach in breaches if breach.step == step for n in breach.related if n in own]
    spot = spots.Spot(
        trace.trace_id, min([step, *began]), step, action if wanted.right else None, wanted.right
    )
    good = spots.right_spots(corpus, spec, spot, [])
    case = case_at(corpus, spec, trace, spot, good, spots.rerun_for(corpus, spec, spot))
    if twin := next(
        (other for other in spec.cases if other.changed(case_id="case", held_back=False) == case), None
    ):
        raise InputError(f"{entry.eval_id} already has this case, as {twin.case_id}")
    return _save(workspace, entry, [*spec.cases, case.changed(case_id=_free_id(entry, "added"))], who)


def add_recordings(workspace: Workspace, eval_id: str, case_id: str, new: Sequence[Recording]) -> None:
    """Secrets are removed, and personal values get stand-ins."""
    entry, who = catalog.entry(workspace, eval_id), workspace.reviewer
    cases = {case.case_id: case for case in entry.spec.cases}
    if not (case := cases.get(case_id)):
        raise InputError(f"{eval_id} has no case {case_id!r}; it has: {', '.join(cases) or 'none'}")
    stand_ins = StandIns(rule=entry.spec).beside(case.plain())
    recordings = list(case.recordings)
    for one in {str([one.tool, one.arguments]): one for one in new}.values():  # each try makes the call again
        result = stand_ins.text(one.result)
        recordings.append(one.changed(arguments=stand_ins.data(one.arguments), result=result))
    cases[case_id] = case.changed(recordings=recordings)
    why = f"Added a recording to {case_id}."
    keeping_approval(workspace, entry, lambda: _save(workspace, entry, [*cases.values()], who), who, why)


def load_table(
    workspace: Workspace,
    eval_id: str,
    path: Path,
    columns: Columns,
    contains: bool,
    suite: str | None,
    as_written: bool = False,
) -> list[list[str]]:
    """Gives each row's words that got a stand-in. A row replaces the case with its id. A missing eval is made."""
    rows, who = _cases_in(path, columns, contains, as_written), workspace.reviewer
    loaded = {case_id: case for case_id, (case, _) in rows.items()}
    if all(entry.eval_id != eval_id for entry in catalog.adopt(workspace)):
        answers = {"deterministic_assertions": [{"type": "regex", "value": r"\S"}]}
        new = {
            "eval_id": eval_id,
            **(answers if contains else {"rubric": f"regrade/matches-expected\n{EXPECTED}"}),
        }
        parse_spec(new, eval_id)
        if (file := suite_folder(workspace, suite) / f"{eval_id}.yaml").exists():
            raise InputError(f"{file} holds another eval, and is not overwritten")
        write_whole(file, to_yaml(new))
        catalog.adopt(workspace)
    entry = catalog.entry(workspace, eval_id)
    if not contains and not (entry.spec.uses_judge and "metadata.expected" in (entry.spec.rubric or "")):
        raise InputError(
            f"{eval_id} would not read the answers: put {EXPECTED} in its rubric, or give --contains"
        )
    cases = [*({case.case_id: case for case in entry.spec.cases} | loaded).values()]
    keeping_approval(
        workspace, entry, lambda: _save(workspace, entry, cases, who), who, f"Loaded {path.name}."
    )
    return [replaced for _, replaced in rows.values()]


def _cases_in(path: Path, columns: Columns, contains: bool, as_written: bool) -> dict[str, _Row]:
    def is_header(cells: list[str]) -> bool:
        return "question" in (fields := columns.of(cells)) and not fields.keys().isdisjoint(
            ("expected", "answer")
        )

    cases: dict[str, _Row] = {}
    try:
        for record in records_in(path, is_header, lambda value: False):
            if isinstance(record, Problem):
                raise InputError(str(record))
            try:
                row = _case_of(record.value, record.blank, columns, contains, as_written)
            except ValueError as error:
                raise InputError(f"{record.place}: {explain(error)}") from None
            if cases.setdefault(row[0].case_id, row) != row:
                raise InputError(f"{record.place}: an earlier row has the same id or question, and differs")
    except NoHeader:
        cases = {}
    if not cases:
        raise InputError(
            f"{path}: no row has a question and an expected answer; name their columns with --map"
        )
    return cases


def _case_of(value: Any, blank: Sequence[str], columns: Columns, contains: bool, as_written: bool) -> _Row:
    row = columns.flat(value) if isinstance(value, dict) else {}
    names = columns.of([*row, *blank])
    expected = row.get(names.get("expected") or names.get("answer", ""))
    if expected in (None, "") or not row.get(names.get("question", "")):
        raise ValueError("the row needs a question and an expected answer")
    asked = {
        name: row[name]
        for field in ("id", "question", "history", "contexts")
        if (name := names.get(field)) in row
    }
    trace = Table(columns).read(asked).identified()
    run = trace.transcript.changed(
        steps=[*trace.transcript.steps, Step(role="assistant", text=str(expected))]
    )
    shared = run if as_written else StandIns(run).transcript(run)
    *steps, answer = shared.steps
    given, kept = _words(run.steps[:-1]), set(_words(shared.steps))
    replaced = [word for word in _words(run.steps) if word not in kept]
    if unknowable := [word for word in replaced if word not in given]:
        raise ValueError(
            f"the expected answer has {' '.join(unknowable)!r}, which may be someone's, and the agent could not "
            "know a stand-in for it. Reword the row or, if the table holds no one's details, give --as-written"
        )
    expected = expected if answer.text == str(expected) else answer.text
    case = Case(
        case_id=trace.trace_id,
        messages=messages_of(Transcript(steps=steps), len(steps)),
        documents=steps[-1].documents,
        setting=Setting(metadata={} if contains else {"expected": expected}),
        assertions=[{"type": "icontains", "value": expected, "whole": True}] * contains,
    )
    return case, replaced


def _words(steps: Sequence[Step]) -> list[str]:
    text = "\n".join(str(value) for _, value in leaves([step.plain() for step in steps]))
    return list(dict.fromkeys(split_words(text)))
