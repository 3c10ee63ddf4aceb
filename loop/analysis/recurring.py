"""Themes from findings that recur. Where notes already describe the same mistake, the findings join their theme."""

from collections import Counter
from dataclasses import dataclass

from judges.redaction import StandIns
from judges.transcript import Transcript
from loop.analysis.context import Analysis
from loop.analysis.observation import Observation
from loop.proof.stored import spec_of
from loop.store import evals, findings, notes, points, traces
from loop.store import themes as stored
from loop.store.tables import Theme
from loop.store.tables.findings import FindingRow
from loop.suite.spec import EvalSpec
from loop.traces.notes.headlines import shorten

SAMPLES = 12
MOST = 0.6
MAX_KINDS = 200
"""Only the commonest kinds get a theme: a shell's errors can be as many as its calls."""

_TITLES = {
    "hallucinated_success": "Claims success after a call that did not succeed",
    "retry_loop": "Repeats a failing call unchanged",
    "wrong_tool": "Calls a tool that does not exist",
    "environment": "The environment fails: its sandbox, network, disk or quota",
    "arguments": "Calls {tool} with arguments that break its schema",
    "invalid_arguments": "{tool} does not accept its arguments",
    "unknown_tool": "{tool} is on offer, and cannot be called",
    "timeout": "{tool} times out",
    "rate_limited": "{tool} is rate-limited",
    "permission_denied": "{tool} is denied permission",
    "server_error": "{tool} meets a server error",
    "bad_reply": "{tool} gives a reply that breaks its contract",
    "no_call": "Claims success without calling {tool}",
    "no_result": "{tool} is requested, and has no result",
    "no_span": "{tool} has a result, and no record of running",
    "declined": "{tool} is declined before it runs",
}


@dataclass
class Recurring:
    """One kind of finding, with its newest few."""

    kind: str
    tally: findings.Tally
    samples: list[tuple[FindingRow, Transcript]]

    @property
    def first(self) -> FindingRow:
        return self.samples[0][0]

    def caught_by(self, spec: EvalSpec) -> bool:
        """Whether an eval fails at the very step of most of these findings."""
        results = ((row, spec.by_code(transcript)) for row, transcript in self.samples)
        caught = sum(
            bool(result and any(breach.step == row.step for breach in result.breaches))
            for row, result in results
        )
        return caught >= MOST * len(self.samples)


def recurring(analysis: Analysis) -> list[Recurring]:
    """The kinds found in two runs, or three times in one; and any that has a theme already."""
    store = analysis.workspace.store
    placed, tallies = findings.kinds(store), findings.tallies(store)
    ranked = sorted(tallies, key=lambda kind: (kind not in placed, -tallies[kind].runs, kind))
    chosen = [k for k in ranked if k in placed or tallies[k].runs > 1 or tallies[k].count > 2]
    rows = {kind: findings.latest(store, [kind], SAMPLES) for kind in chosen[:MAX_KINDS]}
    runs = traces.by_id(store, (row.trace_id for listed in rows.values() for row in listed))
    found = [
        Recurring(kind, tallies[kind], samples)
        for kind, listed in rows.items()
        if (
            samples := [
                (row, runs[row.trace_id].transcript.under(analysis.profile))
                for row in listed
                if row.trace_id in runs
            ]
        )
    ]
    return [one for one in found if one.kind in placed or not _is_a_shells_work(one, analysis)]


def _is_a_shells_work(found: Recurring, analysis: Analysis) -> bool:
    """A test or a script that fails is how a coding agent finds things out, and no mistake by itself."""
    first = found.first
    is_shell = analysis.profile.of(first.tool or "").arguments_of("shell")
    return bool(is_shell) and first.type == "tool_execution_failed" and first.at_fault in ("agent", "unknown")


def _kinds_at_notes(analysis: Analysis) -> list[tuple[Observation, str]]:
    """Each note that is on the step of a finding that may be the agent's fault, with that finding's kind."""
    store = analysis.workspace.store
    at: dict[tuple[str, int | None], set[str]] = {}
    for row in findings.in_traces(store, {note.trace_id for note in notes.load(store)}):
        if row.kind and row.at_fault in ("agent", "unknown"):
            at.setdefault((row.trace_id, row.step), set()).add(row.kind)
    return [
        (seen, kind)
        for seen in (analysis.observations() if at else ())
        for step in {seen.step, *(call.step for call in seen.calls)}
        for kind in sorted(at.get((seen.note.trace_id, step), ()))
    ]


def themes_at_notes(analysis: Analysis) -> dict[str, str]:
    """For a note on a finding, that finding's theme if it has no notes yet. A new theme of notes takes its id."""
    themes, noted = analysis.themes(), {p.theme_id for p, _ in points.load(analysis.workspace.store)}
    placed = {
        kind: row.theme_id
        for kind, row in findings.kinds(analysis.workspace.store).items()
        if row.theme_id not in noted and themes[row.theme_id].blame == "agent"
    }
    return (
        {seen.id: placed[kind] for seen, kind in _kinds_at_notes(analysis) if kind in placed}
        if placed
        else {}
    )


def group_findings(analysis: Analysis, kinds: list[Recurring]) -> None:
    workspace, themes = analysis.workspace, analysis.themes()
    theme_of = {point.key: point.theme_id for point, _ in points.load(workspace.store) if point.theme_id}
    agents = {theme_id for theme_id in theme_of.values() if themes[theme_id].blame == "agent"}
    checked = [
        (spec, Counter(theme_of[name] for name in row.point_keys if theme_of.get(name) in agents))
        for row in evals.rows(workspace.store)
        if row.status != "rejected" and (spec := spec_of(workspace, row)).scoring_method == "deterministic"
    ]
    on_step: dict[str, Counter[str]] = {}
    for seen, kind in _kinds_at_notes(analysis) if kinds else ():
        if theme_of.get(seen.id) in agents:
            on_step.setdefault(kind, Counter())[theme_of[seen.id]] += 1

    def same_mistake(found: Recurring) -> str | None:
        if found.first.at_fault in ("tool", "environment"):
            return None
        votes = sum((noted for spec, noted in checked if noted and found.caught_by(spec)), Counter[str]())
        # A failure that may be no one's fault is a noted mistake only if it mostly draws a note.
        noted = on_step.get(found.kind, Counter())
        if found.first.at_fault == "agent" or noted.total() >= found.tally.runs / 2:
            votes += noted
        return min(votes, key=lambda theme_id: (-votes[theme_id], theme_id), default=None)

    placed, named, homes = findings.kinds(workspace.store), [], {}
    for found in kinds:
        if found.kind not in placed or placed[found.kind].placed_by == "code":
            homes[found.kind] = same_mistake(found) or f"theme-{found.kind[:7]}"
            if homes[found.kind] not in theme_of.values():
                named.append(_own_theme(homes[found.kind], found))
    stored.propose(workspace.store, named, "code", notes={}, kinds=homes, read={})


def _own_theme(theme_id: str, found: Recurring) -> Theme:
    row, transcript = found.samples[0]
    evidence = StandIns(transcript).text(row.evidence)
    said = " ".join(word for word in row.wording.split() if word in evidence.lower())
    title = _TITLES.get(row.cause if row.cause == "no_call" else row.type) or _TITLES.get(row.cause)
    title = (title or "{tool} fails: {said}").format(tool=row.tool, said=said.removeprefix("error "))
    return Theme(
        theme_id=theme_id,
        title=shorten(title, 100).rstrip(": "),
        description="Found by code.",
        blame=row.at_fault,
    )
