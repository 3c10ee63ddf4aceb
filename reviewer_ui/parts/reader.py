"""One trace: the conversation, a line for a note under it, and the timeline beside it."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

import streamlit as st

from judges.transcript import Call
from loop.common.plurals import dollars, plural
from loop.review.notes import mark_good
from loop.store import traces
from loop.store.browsing import SUCCESS
from loop.store.marks import good_runs, last_decision
from loop.traces.findings import stages
from loop.traces.model import Trace
from loop.views import findings, notes
from loop.views.evals import speaking_for
from loop.views.timeline import Bar, timeline
from loop.views.turns import turn_of
from reviewer_ui import jobs, shell
from reviewer_ui.markup import Child, Element, badge, card, el, fold, grid, link, scroll, words
from reviewer_ui.parts import charts, note_box, remarks, undoing
from reviewer_ui.parts.conversation import Conversation, cut

WINDOW = 120
"""Steps that are drawn at once."""


def outcome(value: float | None) -> Child:
    if value is None:
        return None
    return (
        badge("Succeeded", "good")
        if value >= SUCCESS
        else badge(f"Scored {value:.2g}" if value else "Failed", "bad")
    )


def draw(trace_id: str, back: Callable[[], None], onward: Callable[[], None]) -> None:
    workspace = shell.workspace()
    trace = traces.get(workspace.store, trace_id)
    step = note_box.step_in(st.query_params.get("step", ""), len(trace.transcript.steps))
    good = good_runs(workspace.store, [trace_id]).get(trace_id)

    def mark() -> None:
        mark_good(workspace, trace_id, shell.reviewer(), not good)
        back = partial(mark_good, workspace, trace_id, shell.reviewer(), bool(good))
        undoing.did("the unmarking" if good else "“good”", back)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        shell.button("All traces", back, icon=":material/arrow_back:")
        with st.container(key="title"):
            marked = badge(f"Marked good by {good.who}", "good") if good else None
            shell.show(
                "traces.title",
                el(".row.line", el("h1.clip", trace_id), outcome(trace.outcome), marked, _facts(trace)),
            )
        undoing.button(trace_id)
        shell.button("Unmark" if good else "Mark as good", mark, shortcut="G")
        shell.button("Next trace", onward, shortcut="N")
    shell.show("traces.reader", _body(trace, step))
    note_box.draw(trace_id, step)
    if not jobs.latest(workspace, "preparation"):
        jobs.start(workspace, "preparation", jobs.prepare_drafting)


def _facts(trace: Trace) -> Element:
    usage, counts = trace.transcript.usage, trace.counts()
    tokens = (usage.input_tokens or 0) + (usage.output_tokens or 0)
    facts = [
        plural(len(trace.transcript.steps), "step"),
        plural(counts["tool_calls_requested"] or 0, "tool call"),
        trace.model,
        tokens and plural(tokens, "token"),
        usage.seconds and f"{usage.seconds:,.1f} s",
        usage.cost and dollars(usage.cost),
        trace.started_at and f"{trace.started_at:%Y-%m-%d %H:%M} UTC",
    ]
    return el("span.muted.clip", " · ".join(str(fact) for fact in facts if fact))


def _body(trace: Trace, step: int | None) -> Element:
    workspace, transcript = shell.workspace(), trace.transcript
    total, since = len(transcript.steps), last_decision(workspace.store)
    evals = speaking_for(workspace)
    under: dict[int, list[Child]] = defaultdict(list)
    index: list[tuple[int, str, str]] = []
    for view in findings.of_traces(workspace, [trace.trace_id], overruled=True)[trace.trace_id]:
        if view.source == "code":
            under[view.finding.step or total].append(remarks.finding(view, since))
            if view.status != "overruled":
                index.append((view.finding.step or total, "bad", words(view.finding.type)))
    for note in notes.on_trace(workspace, trace.trace_id):
        place = min(note.step or 0, total)
        under[place].append(remarks.note(note, evals.get(note.feedback_id), since))
        if place:
            index.append((place, "noted", note.summary))
    first = (turn_of(transcript, step or 1) - 1) // WINDOW * WINDOW + 1
    last = min(first + WINDOW - 1, total)
    reached = stages(transcript)

    def staged(call: Call) -> Child:
        signs = {True: ("✓", "good"), False: ("✗", "bad"), None: ("?", "plain")}
        return el(
            ".row",
            (badge(f"{signs[v][0]} {name}", signs[v][1]) for name, v in asdict(reached[call.index]).items()),
        )

    def paging(label: str, target: int) -> Child:
        return el(".row", el("button", label, data_step=str(target))) if 1 <= target <= total else None

    query = st.query_params.get("text", "")
    shown = Conversation(
        trace.trace_id, transcript, step, marks=under, stages=staged, picks=True, query=query
    )
    steps = [paging("Earlier steps", first - 1), shown.steps(first, last), paging("Later steps", last + 1)]
    listed = [
        el(
            "button.item.row.line",
            badge(f"step {at}", tone),
            el("span.clip", text),
            title=text,
            data_step=str(at),
        )
        for at, tone, text in sorted(index)[:100]
    ]
    bars = timeline(trace)
    near = [bar for bar in bars if bar.step is None or first <= bar.step <= last][: 2 * WINDOW]
    timed = any(bar.seconds is not None for bar in bars)
    here = st.query_params.to_dict()
    beside = [
        card("On the whole run", under[0]) if under[0] else None,
        card("Findings and notes", el(".stack.tight", listed)) if listed else None,
        _attachments(trace),
        el(
            "section.card.rest",
            el("h3", "Timeline" + f", steps {first:,} to {last:,}" * (total > WINDOW)),
            None if timed else el("p.muted", "This log has no times, so the bars show only the order."),
            scroll(f"{trace.trace_id}:{first}:timeline", 0, (_bar(bar, step) for bar in near)),
            link("The first step", "traces", **here | {"step": 1}) if first > 1 else None,
            link("The last step", "traces", **here | {"step": total}) if last < total else None,
        ),
    ]
    return grid(
        "minmax(0, 2fr) minmax(0, 1fr)",
        el("section.card.snug", scroll(f"{trace.trace_id}:{first}", 212, steps)),
        scroll(f"{trace.trace_id}:beside", 198, beside),
    )


def _attachments(trace: Trace) -> Child:
    """What is known of a run besides its conversation."""
    state = trace.transcript.state
    texts = {
        "Instructions": trace.system_prompt,
        "Final state": None if state is None else json.dumps(state, ensure_ascii=False, indent=2),
        **{f"File {path}": text for path, text in list((trace.transcript.files or {}).items())[:50]},
    }
    folds = [fold(name, el("span.clip", name), el("pre", cut(text))) for name, text in texts.items() if text]
    return card("With this run", folds) if folds else None


def _bar(bar: Bar, step: int | None) -> Element:
    by_kind = {"tool": "good", "model": "info"}.get(bar.kind, "plain")
    tone = {True: "bad", None: "warn", False: by_kind}[bar.failed]
    took = f"step {bar.step}" if bar.step else ""
    if bar.seconds is not None:
        took = f"{bar.seconds * 1000:,.0f} ms" if bar.seconds < 1 else f"{bar.seconds:,.1f} s"
    return el(
        "button.meter.item" + ".focus" * (step is not None and bar.step == step),
        el("span.clip", bar.name, title=bar.name, style=f"padding-left: {min(bar.depth, 6) * 10}px"),
        el(f".track.{tone}", charts.span(bar.start, bar.end)),
        el("span", took),
        data_id=str(bar.step),
        data_step=str(bar.step or ""),
    )
