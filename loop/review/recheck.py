"""Keeping an eval's cases true to its rule when the rule is edited."""

from judges.checks import parse_check
from judges.transcript import Transcript
from loop.analysis import spots
from loop.analysis.cases import case_at
from loop.analysis.search.corpus import Corpus
from loop.proof.catalog import Entry
from loop.proof.sample import sample
from loop.store import evals, traces
from loop.suite.cases import Case
from loop.suite.spec import EvalSpec
from loop.traces.model import Trace
from loop.workspace import Workspace


def corpus_for(workspace: Workspace, spec: EvalSpec, named: list[str]) -> tuple[Corpus, dict[str, Trace]]:
    """The sample of traces, the eval's sources, and those that are named."""
    wanted = [*named, *(source.trace_id for source in spec.sources)]
    runs = sample(workspace.store).runs | traces.by_id(workspace.store, wanted)
    return Corpus({name: spec.view_of(trace.transcript) for name, trace in runs.items()}, []), runs


def _breaks_at(spec: EvalSpec, run: Transcript) -> int | None:
    result = spec.by_code(run)
    return result.breaches[0].step if result and result.breaches else None


def rechecked(workspace: Workspace, entry: Entry, new: EvalSpec) -> EvalSpec:
    """A case whose run no longer shows what it is there to show gives way to another, or goes if there is none.

    A rule that fails no stored run keeps its cases of the mistake: that is most often a slip, and the next edit
    could not bring them back.
    """
    old, named = entry.spec, [case.source_trace_id for case in new.cases if case.source_trace_id]
    if not named or (old.applies_when, old.sentences()) == (new.applies_when, new.sentences()):
        return new
    corpus, runs = corpus_for(workspace, new, named)
    was, now = ({tool for check in spec.every_check() for tool in check.acts_on()} for spec in (old, new))

    def is_stale(case: Case) -> bool:
        if (run := corpus.transcripts.get(case.source_trace_id or "")) is None:
            return False
        if not case.is_counter:
            if case.rerun == "next_step" and len({_breaks_at(old, run), _breaks_at(new, run)} - {None}) > 1:
                return True  # it is cut where the old rule broke, as at a limit that has been raised
            return spots.keeps(new, run) and not spots.keeps(old, run) and not new.uses_judge
        moved = bool(case.expects and now and case.expects.tool in was - now)
        return moved or ((result := new.by_code(run)) is not None and result.verdict == "fail")

    if not (stale := [case for case in new.cases if is_stale(case)]):
        return new
    wrong = [spot for found in spots.mistakes(corpus, new) for spot in found]
    if not (stale := [case for case in stale if wrong or case.is_counter]):
        return new
    source = stale[0].source_trace_id or ""
    last = len(corpus.transcripts[source].steps)
    model = wrong[0] if wrong else spots.Spot(source, last, last, is_right=True)
    rows = (
        row for row in evals.rows(workspace.store) if row.eval_id != new.eval_id and row.status != "rejected"
    )
    right = spots.right_spots(
        corpus, new, model, [parse_check(check) for row in rows for check in row.mistake]
    )
    rerun, cases = spots.rerun_for(corpus, new, model), []
    used = {case.source_trace_id for case in new.cases if case not in stale}
    for case in new.cases:
        if case not in stale:
            cases.append(case)
        elif spot := next((s for s in (right if case.is_counter else wrong) if s.trace_id not in used), None):
            used.add(spot.trace_id)
            drafted = case_at(corpus, new, runs[spot.trace_id], spot, right, rerun)
            cases.append(drafted.changed(case_id=case.case_id, held_back=case.held_back))
    return new.changed(cases=cases)


def case_changes(given: EvalSpec, checked: EvalSpec) -> str:
    """What `rechecked` did, in sentences. Empty if it did nothing."""
    now = {case.case_id: case for case in checked.cases}
    changed = {
        "removed": [case.case_id for case in given.cases if case.case_id not in now],
        "made anew": [case.case_id for case in given.cases if now.get(case.case_id, case) != case],
    }
    said = (
        f"Cases that no longer fit the rule are {how}: {', '.join(ids)}."
        for how, ids in changed.items()
        if ids
    )
    return " ".join(said)
