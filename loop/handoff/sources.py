"""All that a handoff draws on, read from the workspace once."""

from dataclasses import replace

from loop.handoff.model import Counts
from loop.handoff.ranking import Scale
from loop.proof.catalog import Entry, adopt, approved_checks, entries
from loop.proof.held_back import held_back_traces
from loop.proof.model import Proof
from loop.proof.sample import quick_proof
from loop.proof.stored import carry_on, refresh
from loop.runs.report import CaseReport, versions
from loop.store import findings, runs, traces
from loop.views.themes import ThemeView, themes
from loop.workspace import Workspace

PROVED_AT_ONCE = 2000
"""Stored runs. With more, a handoff does not wait for proofs to be completed, and says what each has covered."""
RERUNS_SEARCHED = 200
"""For each case's latest result. One eval may be rerun many times while the others wait."""
EXAMPLE_FINDINGS = 12


class Topic:
    """An open theme, or an approved eval that is in none. With `stored`, its eval's stored failures count."""

    def __init__(
        self, sources: "Sources", evals: list[Entry], view: ThemeView | None, stored: bool = True
    ) -> None:
        self.evals, self.view, self.notes = evals, view, view.notes if view else []
        self.approved = [entry for entry in evals if entry.status == "approved"]
        self.rules = self.approved or [entry for entry in evals if entry.proof.proven]
        specs = [entry.spec for entry in self.rules if entry.spec.scoring_method != "judge"]
        self.checks = [check for spec in specs for check in spec.deterministic_assertions]
        own = {entry.eval_id for entry in self.approved}
        self.failing_cases = [r for r in sources.results.values() if r.verdict == "fail" and r.eval_id in own]
        store, scale, kinds = sources.workspace.store, sources.scale, view.kinds if view else []
        proofs = [entry.proof for entry in self.approved if stored]
        failed = [
            {
                one.trace_id
                for one in (*p.sources, *(h for h in p.hits if h.label != "pass"))
                if one.verdict == "fail"
            }
            for p in proofs
        ]
        drafts = [entry for entry in evals if entry.status == "draft"]
        confirmed = {name for entry in drafts for name, label in entry.labels.items() if label == "fail"}
        found = findings.trace_ids(store, kinds)
        sizes = scale.measure(confirmed.union(found, (note.trace_id for note in self.notes), *failed))
        self.runs = set(sizes)
        """The stored runs that are known by name to show it. A proof names only its first hits."""
        found = [name for name in found if name in sizes]
        rows = findings.in_traces(store, sorted(set(found) - sources.hidden)[:EXAMPLE_FINDINGS])
        self.findings = [row for row in rows if row.kind in kinds] or (view.findings if view else [])
        hits = [
            len(own & self.runs) + p.hit_count - len(p.hits) for p, own in zip(proofs, failed, strict=True)
        ]
        tried = min((p.scored - p.errors for p in proofs if p.scored < scale.runs), default=None)
        partial = not stored or tried is not None or any(p.hit_count > len(p.hits) for p in proofs)
        self.counts = Counts(
            runs=max([len(self.runs), *hits]),
            at_least=partial or any(_may_fail_more(entry.proof, self.runs, scale.runs) for entry in drafts),
            tried_on=tried,
            set_aside=not stored,
            human_notes=sum(note.source_type == "human" for note in self.notes),
            model_notes=sum(note.source_type == "llm" for note in self.notes),
            findings=len(found),
            failing_cases=len(self.failing_cases),
        )
        severities = [note.severity for note in self.notes] or [None] * len(self.approved)
        self.score = scale.score(sizes.values(), self.counts.runs, partial, severities, view)


def _may_fail_more(draft: Proof, counted: set[str], stored: int) -> bool:
    """What only a draft fails may be a false alarm, so it is not counted until a person has labelled it."""
    settled = sum(bool(hit.label) or hit.trace_id in counted for hit in draft.hits)
    return draft.scored < stored or draft.hit_count > settled


def catch_up(workspace: Workspace) -> None:
    """Stores what `_in_force` would prove, so that the next reader does not score the same traces again."""
    small = traces.count(workspace.store) <= PROVED_AT_ONCE
    found = adopt(workspace, quick=not small)
    refresh(workspace, approved_checks(found) if small else [], None)


def _in_force(workspace: Workspace) -> list[Entry]:
    """Every eval, and where a correction waits, the approved rule in its place. Nothing is stored."""
    found = entries(workspace)
    for entry in found:
        if filed := entry.status == "draft" and entry.filed():
            entry.row.spec, entry.row.status = filed.plain(), "approved"
            entry.row.proof = quick_proof(workspace, entry.row, replace(entry).spec).stored()
    found = [replace(entry) for entry in found]
    if traces.count(workspace.store) <= PROVED_AT_ONCE:
        carry_on(workspace, approved_checks(found), None)
    return found


class Sources:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.views = workspace, themes(workspace)
        self.scale, self.hidden = Scale(workspace.store), held_back_traces(workspace)
        known = {entry.eval_id: entry for entry in _in_force(workspace)}
        self.approved = [entry for entry in known.values() if entry.status == "approved"]
        self.results: dict[tuple[str, str], CaseReport] = {}
        """Of each approved case, from the latest rerun that tried it as it now is."""
        self.edited: set[tuple[str, str]] = set()
        """The cases that were rerun only before they or their rule changed."""
        self.agents: dict[str, str] = {}
        """The agent that each eval was last rerun with."""
        self._read_reruns()
        self.topics = [
            Topic(self, [known[entry.eval_id] for entry in view.evals], view)
            for view in self.views
            if view.status in ("open", "covered", "returned")
        ]
        in_theme = {entry.eval_id for view in self.views for entry in view.evals}
        listed = {entry.eval_id for topic in self.topics for entry in topic.evals}
        for entry in (entry for entry in self.approved if entry.eval_id not in listed):
            # What was fixed or set aside is back only if its cases fail. Its old runs are history.
            topic = Topic(self, [entry], None, stored=entry.eval_id not in in_theme)
            if topic.runs or topic.failing_cases:
                self.topics.append(topic)

    def _read_reruns(self) -> None:
        cases = versions(entry.spec for entry in self.approved)
        own_tools = self.workspace.settings.run.own_tools
        for run in runs.newest(self.workspace.store, RERUNS_SEARCHED, finished=True):
            for result in run.report["results"]:
                if (key := (result["eval_id"], result["case_id"])) in cases and key not in self.results:
                    if (found := CaseReport(**result)).is_of(cases[key]):
                        self.results[key] = found
                    else:
                        self.edited.add(key)
                if run.conditions.get("own_tools", False) == own_tools:
                    self.agents.setdefault(key[0], run.conditions["agent"])
        self.edited -= self.results.keys()
