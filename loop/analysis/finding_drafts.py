"""Drafts from recurring findings that are the model's fault, and that no eval catches yet."""

from dataclasses import replace
from typing import Any

from judges.checks import Check, parse_check
from judges.values import leaves
from loop.analysis import drafts
from loop.analysis.context import Analysis
from loop.analysis.observation import Observation
from loop.analysis.recurring import Recurring
from loop.analysis.search.choice import choose
from loop.analysis.search.corpus import Corpus
from loop.analysis.words import terms
from loop.proof.held_back import held_back_reruns
from loop.proof.stored import spec_of
from loop.store import drafts as stored
from loop.store import evals, findings
from loop.store.tables import EvalRow, Feedback
from loop.store.tables.evals import BY_FINDINGS
from loop.traces.findings.detection import RETRIES

RUNS_FOR_A_CAUSE = 3
"""The cause of a refusal is inferred, and with no note to go by, two runs fit too many rules by chance."""


def draft_from_findings(analysis: Analysis, kinds: list[Recurring]) -> None:
    workspace, themes = analysis.workspace, analysis.themes()
    rows = {row.eval_id: row for row in evals.rows(workspace.store)}
    placed = findings.kinds(workspace.store)
    spare = {eval_id for eval_id, row in rows.items() if row.is_spare}
    # A rejected eval counts too: what a person has turned down is not drafted again.
    others = [spec_of(workspace, row) for eval_id, row in rows.items() if eval_id not in spare]
    kept, wanted = set(), []
    for found in kinds:
        own, theme = placed[found.kind].eval_id, themes[placed[found.kind].theme_id]
        if found.first.at_fault != "agent" or theme.dismissed or (own in rows and own not in spare):
            continue
        if any(found.caught_by(spec) for spec in others):
            continue
        if own in rows:
            kept.add(own)
        else:
            wanted.append(found)
    checks = _checks(analysis, _quotable(analysis, wanted))
    made = {found.kind: _compose(analysis, found, check) for found, check in checks}
    stored.replace_spare(workspace.store, made, spare - kept)


def _quotable(analysis: Analysis, kinds: list[Recurring]) -> list[Recurring]:
    """Less the reruns of held-back cases: a draft's example is cut from its source, and a coding agent reads it."""
    hidden = held_back_reruns(analysis.workspace) if any(found.tally.in_reruns for found in kinds) else ()
    shown = (replace(one, samples=[s for s in one.samples if s[0].trace_id not in hidden]) for one in kinds)
    return [found for found in shown if found.samples]


def _checks(analysis: Analysis, wanted: list[Recurring]) -> list[tuple[Recurring, Check]]:
    direct: list[tuple[Recurring, Check]] = []
    refusals: dict[Observation, Recurring] = {}
    for found in wanted:
        by_type: dict[str, dict[str, Any]] = {
            "hallucinated_success": {"type": "no_false_success"},
            "retry_loop": {"type": "no_retry_loop", "limit": RETRIES},
            "wrong_tool": {"type": "tool_exists"},
            "schema_violation": {"type": "argument_schema", "tool": found.first.tool},
        }
        if found.first.cause == "no_call":
            verbs = sorted({row.wording for row, _ in found.samples})
            direct.append(
                (found, parse_check({"type": "no_false_success", "tool": found.first.tool, "about": verbs}))
            )
        elif found.first.type in by_type:
            direct.append((found, parse_check(by_type[found.first.type])))
        elif found.tally.runs >= RUNS_FOR_A_CAUSE:
            refusals.update(dict.fromkeys(_as_notes(found), found))
    if not refusals:
        return direct
    runs = {seen.note.trace_id: seen.transcript for seen in refusals if seen.transcript}
    corpus = Corpus({**analysis.corpus.transcripts, **runs}, list(refusals))
    inferred: dict[str, tuple[Recurring, Check]] = {}
    for chosen in choose(corpus, list(refusals), analysis.likeness, analysis.progress).drafts:
        found = refusals[chosen.explained[0]]
        if len(chosen.explained) > len(found.samples) / 2 and _is_the_cause(corpus, chosen.check, found):
            inferred.setdefault(found.kind, (found, chosen.check))
    return [*direct, *inferred.values()]


def _is_the_cause(corpus: Corpus, check: Check, found: Recurring) -> bool:
    """The refusal names what the check is about, and the tool accepted no call that breaks it."""
    # A rule that the tool must not fail names no mistake, and would fail the runs that meet an outage.
    if not check.names_a_cause or any(selector.result for selector in check.selectors):
        return False
    about = [str(value) for path, value in leaves(check.plain()) if path not in ("type", "tool", "record")]
    broken = corpus.behaviour(check).broken
    return bool(set(terms(" ".join(about))) & set(terms(found.first.wording))) and all(
        any(not call.succeeded for call in corpus.at.get(place, ())) for place in broken
    )


def _as_notes(found: Recurring) -> list[Observation]:
    """The tool's refusal says what was wrong, as a note would."""
    return [
        Observation(
            Feedback(
                feedback_id=row.finding_id,
                trace_id=row.trace_id,
                step=row.step,
                summary=row.wording or row.type,
                content_hash="",
            ),
            transcript,
        )
        for row, transcript in found.samples
    ]


def _compose(analysis: Analysis, found: Recurring, check: Check) -> EvalRow:
    failing = sorted(_as_notes(found), key=lambda seen: not _fails(check, seen))
    spec = drafts.compose(analysis, failing, [check], sources=[])
    return EvalRow(eval_id=spec.eval_id, spec=spec.plain(), mistake=[check.plain()], drafted_by=BY_FINDINGS)


def _fails(check: Check, seen: Observation) -> bool:
    return seen.transcript is not None and check.score(seen.transcript).verdict == "fail"
