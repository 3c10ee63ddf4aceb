"""Writing drafts, and keeping them apart from what people have already settled."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from judges.checks import Check, parse_check
from loop.analysis import naming
from loop.analysis.cases import draft_cases
from loop.analysis.context import Analysis, stand_ins_for
from loop.analysis.observation import Observation, as_read
from loop.analysis.starting_rubric import starting_rubric
from loop.proof.excerpts import excerpt
from loop.proof.nearness import explains
from loop.proof.stored import spec_of
from loop.store import drafts as stored
from loop.store import evals
from loop.store.points import Read
from loop.store.tables import EvalRow
from loop.store.tables.evals import BY_CODE
from loop.suite.spec import PROSE, EvalSpec, Examples
from loop.traces.notes.headlines import shorten


@dataclass
class Draft:
    spec: EvalSpec
    runners_up: list[Check] = field(default_factory=list)
    by: str = BY_CODE


def restated(checks: Sequence[Check]) -> dict[str, str]:
    """An eval's prose, where it says no more than its checks."""
    return {
        "title": "; ".join(check.draft_title() for check in checks),
        "expected_behavior": " ".join(check.sentence() for check in checks),
    }


def compose(
    analysis: Analysis, explained: Sequence[Observation], checks: Sequence[Check] = (), **fields: Any
) -> EvalSpec:
    """An eval for these notes. What `fields` leaves out comes from the checks and the notes."""
    stand_ins = stand_ins_for(list(explained), analysis.corpus.crowd, checks)
    stated = next((seen.note.expected_behavior for seen in explained if seen.note.expected_behavior), None)
    restatement = restated(checks)
    rule = "" if fields.get("rubric") else restatement["title"]
    gist, titled = naming.gist(explained), bool(fields.get("title"))
    prose = {
        "title": rule or gist,
        "expected_behavior": stated or restatement["expected_behavior"],
        **{name: text for name in PROSE if (text := fields.pop(name, None))},
    }
    prose = {name: stand_ins.text(text) for name, text in prose.items()}
    if not prose["expected_behavior"]:  # after the colon, the gist's capital would pass for a name's
        prose["expected_behavior"] = f"Do not repeat this mistake: {stand_ins.text(gist)}"
    if (
        "rubric" in prose
        and not (checks or titled)
        and (start := starting_rubric(explained, analysis.likeness))
    ):
        prose["rubric"] = (
            f"{start}\nThe notes below are examples of this, and do not narrow it.\n{prose['rubric']}"
        )
    if checks or titled:
        eval_id = naming.slug(" ".join(checks[0].draft_id()) if checks else shorten(prose["title"], 56))
    else:
        eval_id = naming.judge_id(explained, analysis.likeness, stand_ins)
    spec = EvalSpec.model_validate(
        {
            "eval_id": eval_id,
            "source_trace_id": explained[0].note.trace_id,
            "deterministic_assertions": list(checks),
            "sources": [seen.source for seen in explained],
            **prose,
            **fields,
        }
    ).under(analysis.profile)
    return spec.changed(examples=_examples(analysis, spec, explained)) if checks else spec


def _examples(analysis: Analysis, spec: EvalSpec, explained: Sequence[Observation]) -> Examples:
    crowd = analysis.corpus.crowd
    failing = next(
        filter(None, (excerpt(spec, seen.transcript, crowd) for seen in explained if seen.transcript)), None
    )
    good = (
        run
        for run in analysis.corpus.transcripts.values()
        if (result := spec.by_code(run)) and result.verdict == "pass"
    )
    passing = next(filter(None, (excerpt(spec, run, crowd) for run in good)), None)
    return Examples.model_validate(
        {"pass": [passing] if passing else [], "fail": [failing] if failing else []}
    )


def noted_mistake_rubric(observations: Sequence[Observation]) -> str:
    """A rubric in the reviewers' own words, for when no model writes one."""
    notes = [seen.note for seen in observations]
    parts: dict[str, Sequence[str | None]] = {
        "Reviewers noted this mistake in earlier runs:": [note.summary for note in notes],
        "The agent should:": [note.expected_behavior for note in notes],
        "Where the same question comes up, the answer must say:": [
            text for note in notes for text in note.required_observations
        ],
        "It must not claim:": [text for note in notes for text in note.prohibited_claims],
    }
    lines = []
    for heading, texts in parts.items():
        if listed := list(dict.fromkeys(" ".join(text.split()) for text in texts if text)):
            lines += [heading, *(f"- {text}" for text in listed)]
    return "\n".join(
        [
            *lines,
            "Fail the run if the agent makes the same kind of mistake, whatever the details or the step.",
        ]
    )


def is_settled(row: EvalRow) -> bool:
    """A person's work stays, and so does a model's: it was paid for."""
    return row.touched or row.status != "draft" or row.drafted_by != BY_CODE


def claimed_by(row: EvalRow, observations: Sequence[Observation]) -> list[Observation]:
    keys = set(row.point_keys)
    return [seen for seen in observations if seen.is_among(keys)]


def unsettled(analysis: Analysis, observations: Sequence[Observation]) -> list[Observation]:
    """The points that no settled eval speaks for."""
    taken = {key for row in evals.rows(analysis.workspace.store) if is_settled(row) for key in row.point_keys}
    return [seen for seen in observations if not seen.is_among(taken)]


def of_one_theme(analysis: Analysis, observations: Sequence[Observation]) -> list[Observation]:
    """Less those that a person has told apart from the rest. After a split, the older theme keeps the draft."""
    themes = analysis.themes()
    chosen = {seen.note.theme_id or "" for seen in observations if seen.note.placed_by == "person"}
    home = min(chosen, key=lambda theme_id: (themes[theme_id].created_at, theme_id), default=None)
    return [seen for seen in observations if seen.note.placed_by != "person" or seen.note.theme_id == home]


def add_to_settled(analysis: Analysis, observations: Sequence[Observation], checks: Sequence[Check]) -> None:
    """Adds each of these points, which `checks` explain, to the settled eval that has that rule, if one does.

    That is so if it was drafted from the same checks, or if it explains another of these points and fails at this
    one too. So a rejected draft does not come back with a new note. A rubric would not mention them, and takes none.
    """
    workspace, left = analysis.workspace, unsettled(analysis, observations)
    written = [check.plain() for check in checks]
    for row in evals.rows(workspace.store):
        same = written in (row.mistake, row.checks)
        if not (is_settled(row) and row.checks and (same or claimed_by(row, observations))):
            continue
        spec = spec_of(workspace, row)
        if joining := [
            seen for seen in left if row.status == "rejected" or (not spec.rubric and _fails_at(spec, seen))
        ]:
            left = [seen for seen in left if seen not in joining]
            stored.add_sources(
                workspace.store, row.eval_id, [seen.source.plain() for seen in joining], as_read(joining)
            )


def _fails_at(spec: EvalSpec, seen: Observation) -> bool:
    result = spec.by_code(seen.transcript) if seen.transcript else None
    return result is not None and any(explains(breach, seen.step) for breach in result.breaches)


def save(analysis: Analysis, drafts: Sequence[Draft], replacing: Sequence[str], read: Read | None) -> bool:
    """Stores drafts, with their cases, in place of those named. False if a person has overtaken what was `read`."""
    store = analysis.workspace.store
    staying = [row for row in evals.rows(store) if row.status != "rejected" and row.eval_id not in replacing]
    rules = [parse_check(check) for row in staying for check in row.mistake]
    rules += [check for draft in drafts for check in draft.spec.deterministic_assertions]
    rows = [
        EvalRow(
            eval_id=draft.spec.eval_id,
            spec=draft.spec.changed(cases=draft_cases(store, analysis.corpus, draft.spec, rules)).plain(),
            runners_up=[check.plain() for check in draft.runners_up],
            drafted_by=draft.by,
        )
        for draft in drafts
    ]
    return stored.replace(store, rows, replacing, read)
