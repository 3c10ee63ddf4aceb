"""An eval's rule, proof and runs, as the queue and the suite show them."""

from collections.abc import Sequence

from loop.common.plurals import plural
from loop.proof.catalog import Entry
from loop.proof.model import TraceVerdict
from loop.store import traces
from loop.store.tables import Feedback
from loop.suite.spec import EvalSpec
from loop.views.evals import untried_on
from reviewer_ui import shell
from reviewer_ui.markup import Child, Element, badge, callout, card, el, link, place, scroll, words
from reviewer_ui.parts.conversation import Conversation

METHODS = {"deterministic": "Code", "judge": "Judge", "hybrid": "Both"}
_SCORED_BY = {"deterministic": "Checked by code", "judge": "Read by a judge", "hybrid": "Code, then a judge"}
_TONES = {"pass": "good", "fail": "bad", "error": "warn"}


def verdict(name: str) -> Element:
    return badge("Up to the judge" if name == "judge" else words(name), _TONES.get(name, "plain"))


def rule(spec: EvalSpec) -> Child:
    return [el("p.text", sentence) for sentence in spec.sentences()]


def standing(entry: Entry) -> list[Element]:
    proven = badge("Proven", "good") if entry.proof.proven else badge("Not proven", "warn")
    return [proven, badge(_SCORED_BY[entry.spec.scoring_method])]


def proof(entry: Entry) -> Element:
    found, newer = entry.proof, untried_on(entry)
    untried = entry.spec.uses_judge and not (found.passed or found.hit_count)
    return card(
        "Proof",
        (callout("warn", "", fault) for fault in found.faults[:4]),
        (callout("noted", "", remark) for remark in found.remarks),
        None if untried else el("ul", (el("li", line) for line in found.summary())),
        el("p.muted", "This is a first try, on a sample. The full proof is on its way.")
        if entry.proof.provisional
        else None,
        el("p.muted", f"The next analysis also tries it on {plural(newer, 'newer trace')}.")
        if newer
        else None,
    )


def quote(text: str, trace_id: str, step: int | None, tone: str = "noted") -> Element:
    return el(f".quote.{tone}", el("p.text", text), el("span.muted", place(trace_id, step)))


def quoted(note: Feedback) -> Element:
    return quote(note.summary + " (dismissed)" * (note.status == "dismissed"), note.trace_id, note.step)


def run(heading: str, trial: TraceVerdict, above: int, notes: Sequence[Feedback] = ()) -> Element:
    """A run at the step that earned its verdict."""
    trace = traces.by_id(shell.workspace().store, [trial.trace_id]).get(trial.trace_id)
    if trace is None:
        return card(heading, el("p.muted", f"The trace {trial.trace_id} is not stored."))
    last = len(trace.transcript.steps)
    own = [note for note in notes if note.trace_id == trial.trace_id]
    step = min(trial.step or next((note.step for note in own if note.step), last), last)
    marks: dict[int, list[Child]] = {}
    if trial.verdict == "fail":
        marks[step] = [callout("bad", "Fails here:", trial.reason)]
    elif trial.verdict == "pass":
        marks[step] = [callout("good", "Keeps the rule here.")]
    for note in own:
        marks.setdefault(min(note.step or last, last), []).append(callout("noted", "Note:", note.summary))
    tone = {"fail": "bad", "pass": "good"}.get(trial.verdict, "noted")
    shown = Conversation(trial.trace_id, trace.transcript, step, tone, marks)
    opens = link(trial.trace_id, "traces", trace=trial.trace_id, step=step)
    return el(
        "section.card",
        el(".row.spread", el("h3", heading), el("span.muted.clip", opens)),
        scroll(f"{heading}:{trial.trace_id}", above, shown.around()),
    )
