"""One recommendation from one topic: its diagnosis, evidence, change and commands."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from judges.redaction import StandIns
from loop.common.markdown import code, prose
from loop.common.plurals import plural
from loop.handoff import commands, diagnosis, good_runs
from loop.handoff.evidence import excerpt, quotes_at
from loop.handoff.good_runs import Point
from loop.handoff.locations import Repository
from loop.handoff.model import Cause, Example, Item, Priority
from loop.handoff.sources import Sources, Topic
from loop.proof.sample import sample
from loop.runs.relevance import said_in
from loop.store import traces
from loop.traces.notes.headlines import shorten

EXAMPLES = 3
RUNS_READ = 12
"""Of a mistake's runs, to find examples and what their situations share."""
LONGEST_REMARK = 300
_THE_AGENTS = ("not_followed", "prompt_unknown")
_RERUN = "A rerun"
_NOTHING_KNOWN = " This is only the usual remedy, and is not taken from a run that did better."


class Spot(NamedTuple):
    """Where a mistake shows, who says so, and what they say."""

    trace_id: str
    step: int | None
    source: str
    remark: str


def title(topic: Topic) -> str:
    """Unless a person gave it, a theme's title is a note's first words, which may be about another mistake."""
    if topic.view and topic.view.theme.named_by == "person":
        return topic.view.theme.title
    ruled = [entry.spec.name for entry in topic.rules if entry.spec.scoring_method == "judge"]
    ruled += [check.draft_title() for check in topic.checks]
    return shorten("; ".join(ruled), 160) if ruled or not topic.view else topic.view.theme.title


class ItemWriter:
    def __init__(self, sources: Sources, topic: Topic) -> None:
        self._sources, self._topic = sources, topic
        self._specs = [entry.spec for entry in topic.rules]
        self._notes = [note for note in topic.notes if note.trace_id not in sources.hidden]
        spots: dict[str, Spot] = {}
        for spot in _spots(topic):
            if spot.trace_id not in sources.hidden and len(spots) < RUNS_READ:
                spots.setdefault(spot.trace_id, spot)
        for case in (case for case in topic.failing_cases if case.trace_id and not case.held_back):
            spots = spots or {str(case.trace_id): Spot(str(case.trace_id), case.step, _RERUN, case.reason)}
        # A held-back note may have given the theme its title, names included.
        self._runs = traces.by_id(sources.workspace.store, [*spots, *(n.trace_id for n in topic.notes[:20])])
        self._stand_ins = StandIns(*(run.transcript for run in self._runs.values()), rule=topic.checks)
        self._stand_ins.data([note.summary for note in topic.notes])
        failing = {case.key for case in topic.failing_cases if not case.held_back}
        cases = [c.plain() for e in topic.approved for c in e.spec.cases if (e.eval_id, c.case_id) in failing]
        self._for_reruns = self._stand_ins.beside(cases)
        """A rerun speaks of its case's records, and the reader has to find them there."""
        self._spots = [spot for spot in spots.values() if spot.trace_id in self._runs]

    def write(self, rank: int, repository: Repository | None, agent: str | None) -> Item:
        topic, settings = self._topic, self._sources.workspace.settings.run
        examples = [self._example(spot) for spot in self._spots[:EXAMPLES]]
        cause, line = self._cause()
        blames_agent = cause in _THE_AGENTS
        tools, good = self._tools(examples), self._good_runs() if blames_agent else []
        change, effort, category = diagnosis.usual_remedy(cause, next(iter(self._topic.checks), None), tools)
        if deeds := Counter(map(good_runs.deed, good)).most_common(3):
            did = "; ".join(f"{plural(count, 'run')} {deed}" for deed, count in deeds)
            change = f"At that point, do as the runs that met the same situation and kept the rule: {did}."
            drawn = sample(self._sources.workspace.store)
            change += f" They are counted in a sample of {len(drawn.runs):,}." * (
                len(drawn.runs) < drawn.total
            )
        basis = " Section 4 quotes one." if good else _NOTHING_KNOWN * blames_agent
        best = next((point for point in good if good_runs.deed(point) == deeds[0][0]), None)
        last = next(filter(None, (self._sources.agents.get(entry.eval_id) for entry in topic.approved)), None)
        agent = agent or (None if settings.agent else last if last and "://" not in last else "AGENT")
        reproduce, verify = commands.for_evals(topic.approved, agent, settings.own_tools)
        shown = f"regrade traces show {shlex.quote(examples[0].trace_id)}" if examples else None
        proven, repeated = any(entry.proof.proven for entry in topic.evals), topic.counts.runs > 1
        places = repository.find(self._mistaken_words() * blames_agent, tools, line) if repository else {}
        priority = Priority(
            rank=rank,
            theme_id=topic.view.theme.theme_id if topic.view else None,
            title=self._stand_ins.text(title(topic)),
            category=category,
            cause=cause,
            change=change,
            score=topic.score,
            counts=topic.counts,
            confidence="high" if proven and repeated else "medium" if proven or repeated else "low",
            effort=effort,
            locations=list(places),
            eval_ids=[entry.eval_id for entry in topic.approved],
            reproduce=reproduce or shown,
            verify=verify,
        )
        return Item(
            priority=priority,
            diagnosis=diagnosis.DIAGNOSES[cause],
            prompt_line=line and self._said(line),
            plan=[("Change", prose(change) + basis), *self._asked(), *self._tried(priority, places, tools)],
            examples=examples,
            contrast=best and self._contrast(best),
        )

    def _said(self, text: str, stand_ins: StandIns | None = None) -> str:
        """A reason may hold half a word, which would pass for a name."""
        whole = re.sub("[A-Za-z]*…[A-Za-z]*", "…", text)
        return excerpt((stand_ins or self._stand_ins).text(whole), "", LONGEST_REMARK)

    def _breach(self, spot: Spot) -> tuple[int, str, tuple[int, ...]]:
        """The step, reason and grounds of the breach that the spot is about. A note may be about none."""
        run = self._runs[spot.trace_id].transcript
        results = [result for spec in self._specs if (result := spec.by_code(run))]
        steps = {spot.step, *(call.step for call in run.calls if call.result_step == spot.step)}
        breaches = (b for result in results for b in result.breaches if b.step in steps or not spot.step)
        found = next(breaches, None)
        step = (found and found.step) or spot.step or run.final_answer[0] or len(run.steps)
        return min(step, len(run.steps)), found.reason if found else "", found.related if found else ()

    def _mistaken_words(self) -> str:
        """In the first examples."""
        steps = (
            (self._runs[spot.trace_id].transcript, self._breach(spot)[0]) for spot in self._spots[:EXAMPLES]
        )
        return said_in(run.steps[step - 1] for run, step in steps if step)

    def _example(self, spot: Spot) -> Example:
        step, reason, related = self._breach(spot)
        remarks = {spot.remark: spot.source} | {reason: "The rule's verdict"}
        stand_ins = self._for_reruns if spot.source == _RERUN else self._stand_ins
        said = [(source, self._said(text, stand_ins)) for text, source in remarks.items() if text]
        run, about = self._runs[spot.trace_id].transcript, " ".join(text for _, text in said)
        quotes = quotes_at(run, step, related, about, stand_ins) if step else []
        return Example(trace_id=spot.trace_id, remarks=said, quotes=quotes)

    def _good_runs(self) -> list[Point]:
        sources = self._sources
        breaches = ((spot.trace_id, *self._breach(spot)) for spot in self._spots)
        mistakes = [Point(name, self._runs[name].transcript, step) for name, step, why, _ in breaches if why]
        if not mistakes or len(self._specs) > 1:  # with several rules, the mistakes share no situation
            return []
        barred = sources.hidden | self._topic.runs
        runs = (run for name, run in sample(sources.workspace.store).runs.items() if name not in barred)
        return list(good_runs.at_the_same_point(self._specs[0], mistakes, runs))

    def _contrast(self, point: Point) -> Example:
        self._stand_ins.learn(point.run)
        quotes = quotes_at(point.run, point.step, (), "", self._stand_ins)
        return Example(trace_id=point.trace_id, remarks=[], quotes=quotes)

    def _cause(self) -> tuple[Cause, str | None]:
        topic = self._topic
        blame = topic.view.theme.blame if topic.view else "agent"
        if blame in ("tool", "environment"):
            return blame, None
        if blame != "agent":
            answered = any(f.type == "tool_execution_failed" or f.cause == "declined" for f in topic.findings)
            return "undecided" if answered else "tracing", None
        if not self._spots:
            return "prompt_unknown", None
        run, notes = self._runs[self._spots[0].trace_id], [note.summary for note in self._notes[:20]]
        prompt = "\n".join(text for _, text in run.transcript.said_by("system")) or run.system_prompt or ""
        required = [text for spec in self._specs for text in (spec.expected_behavior, *spec.sentences())]
        return diagnosis.prompt_line(prompt, required, notes + [title(topic)] * max(1, len(notes)))

    def _tools(self, examples: list[Example]) -> list[str]:
        """Those of the rule's tools that the evidence shows, or else all of the rule's, or else the evidence's."""
        quotes = [quote.speaker for example in examples for quote in example.quotes]
        called = [s.removeprefix("a call to ") for s in quotes if s.startswith("a call to ")]
        seen = called or [s.removeprefix("the result of ") for s in quotes if s.startswith("the result of ")]
        named = [tool for check in self._topic.checks for tool in check.acts_on()]
        return list(dict.fromkeys([tool for tool in seen if tool in named] or named or seen))

    def _asked(self) -> Iterator[tuple[str, str]]:
        """The rules, and what notes suggest, each under the name of whoever said it."""
        for entry in self._topic.rules:
            spec, heading = entry.spec, "Rule" if entry.status == "approved" else "Rule, not yet approved"
            said = " ".join(spec.sentences()[: -1 if spec.uses_judge else None])
            yield (
                heading,
                prose(self._said(said)) + " A judge reads each run by its rubric." * spec.uses_judge,
            )
            if spec.expected_behavior and spec.expected_behavior not in said:
                yield "The eval expects", code(self._said(spec.expected_behavior))
        suggested = {
            text: "A reviewer suggests" if note.source_type == "human" else "A model suggests"
            for note in self._notes
            for text in (note.suggested_fix, note.expected_behavior)
            if text
        }
        yield from ((who, code(self._said(text))) for text, who in islice(suggested.items(), 2))

    def _tried(
        self, priority: Priority, places: dict[str, str], tools: list[str]
    ) -> Iterator[tuple[str, str]]:
        topic = self._topic
        if still := dict.fromkeys(commands.must_still(topic.approved)):
            yield "It must still", f"{prose('; '.join(still))}."
        for offer in commands.guard_offers(topic.approved if priority.cause in _THE_AGENTS else []):
            yield "A ready guard", f"{offer}."
        if places or tools:
            unplaced = f"wherever the agent defines or calls {', '.join(map(code, tools))}."
            yield (
                "Where to start",
                "; ".join(f"{code(at)} {prose(what)}" for at, what in places.items()) or unplaced,
            )
        for case in [case for case in topic.failing_cases if not case.held_back][:2]:
            yield (
                "Failed at its last `regrade run`",
                f"{code('/'.join(case.key))}: {code(self._said(case.reason, self._for_reruns))}",
            )
        if topic.view and topic.view.status == "returned":
            yield "History", "it was fixed once, and has returned."
        claimed = {name for entry in topic.approved for name in entry.spec.feedback_ids}
        if topic.approved and (left := sum(note.feedback_id not in claimed for note in topic.notes)):
            yield (
                "Not checked",
                f"no approved eval covers {left:,} of its {plural(len(topic.notes), 'note')}.",
            )
        if priority.reproduce:
            yield "Reproduce", code(priority.reproduce)
        if priority.verify:
            yield "Done when", f"{code(priority.verify)} exits 0."
        elif topic.approved:
            yield "Done when", "that check passes on new traces. It has no case that can be rerun."
        else:
            drafts = ", ".join(code(entry.eval_id) for entry in topic.evals)
            unchecked = f"No eval is approved; a reviewer can approve {drafts}."
            yield "Done when", f"new runs no longer show it. {unchecked if drafts else 'No eval covers it.'}"


def _spots(topic: Topic) -> Iterator[Spot]:
    """The surest first."""
    failed_at = {s.feedback_id: s.step for entry in topic.rules for s in entry.proof.sources if s.explained}
    for note in sorted(topic.notes, key=lambda note: note.feedback_id not in failed_at):
        who = "A reviewer's note" if note.source_type == "human" else "A model's note"
        yield Spot(note.trace_id, failed_at.get(note.feedback_id) or note.step, who, note.summary)
    for entry in topic.approved:
        for hit in (*entry.proof.sources, *entry.proof.hits):
            if hit.verdict == "fail" and hit.trace_id in topic.runs:
                yield Spot(hit.trace_id, hit.step, "The eval's verdict", hit.reason)
    yield from (Spot(row.trace_id, row.step, "Found by code", row.evidence) for row in topic.findings)
