"""An eval's cases, which put the agent in the same spot again, and adding one by hand."""

from collections.abc import Callable
from typing import get_args

import streamlit as st

from judges.transcript import Transcript
from loop.common.plurals import plural
from loop.proof import catalog
from loop.proof.catalog import Entry
from loop.review.cases import Wanted, add_by_hand, add_from_trace, remove
from loop.suite.cases import Case, FaultKind, Scenario
from loop.views.editing import Editing
from reviewer_ui import shell
from reviewer_ui.markup import Element, badge, button, el, empty, fold, link, pairs, scroll, words
from reviewer_ui.parts import undoing
from reviewer_ui.parts.conversation import Conversation


def _change(eval_id: str, change: Callable[[Entry], Entry]) -> Entry:
    """A change of cases is saved at once, and without the corrections that are only being tried."""
    with undoing.on_eval(eval_id, "the change of cases"):
        return change(catalog.entry(shell.workspace(), eval_id))


def _add(eval_id: str, change: Callable[[Entry], Entry]) -> str:
    case_id = _change(eval_id, change).spec.cases[-1].case_id
    return f"Added the case {case_id}. It reaches the suite when you approve the eval."


def _remove(eval_id: str, case_id: str) -> str:
    _change(eval_id, lambda entry: remove(entry, case_id, shell.reviewer()))
    return f"Removed the case {case_id}."


def draw(entry: Entry, editing: Editing) -> None:
    eval_id, cases = entry.eval_id, entry.spec.cases
    about = el("p.muted", "A case puts the agent in the same spot again, with the tools' recorded answers.")
    none = empty("No cases yet", "Add one, so that a rerun can test it.")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        shell.show(
            "queue.cases", scroll("cases", 270, about if cases else none, (_case(eval_id, c) for c in cases))
        )
    with right, st.container(border=True, gap="xsmall"):
        _form(eval_id, cases, editing.vocabulary().tools)
        with st.popover("Add one from a trace"):
            _from_trace(eval_id)


def _case(eval_id: str, case: Case) -> Element:
    source = case.source_trace_id
    return fold(
        case.case_id,
        [
            el("b", case.case_id),
            el("span.muted.clip", case.history[-1].text[:200]),
            badge("Held back", "noted") if case.held_back else None,
            badge("Must act", "good") if case.is_counter else None,
            badge(words(case.rerun)) if case.rerun != "recorded_tools" else None,
            badge("A tool goes wrong", "warn") if case.faults else None,
            badge(words(case.scenario)),
            button("Remove", _remove, eval_id, case.case_id),
        ],
        pairs(
            [
                ("From", link(source, "traces", trace=source) if source else None),
                ("It must call", case.expects.tool if case.expects else None),
                ("Faults", ", ".join(f"{words(fault.kind)} in {fault.tool}" for fault in case.faults)),
                ("Then the user says", " · ".join(case.later_messages)),
                ("If asked to go ahead", case.go_ahead),
                ("Tool answers", plural(len(case.recordings), "recording")),
            ]
        ),
        Conversation(case.case_id, Transcript(steps=case.history)).around(8),
    )


def _from_trace(eval_id: str) -> None:
    key = shell.unspent(f"queue.from.{eval_id}")

    def add(entry: Entry) -> Entry:
        wanted = Wanted(**{name: st.session_state[f"{key}.{name}"] for name in Wanted.model_fields})
        added = add_from_trace(entry.workspace, entry, wanted, shell.reviewer())
        shell.spend(f"queue.from.{eval_id}")
        return added

    st.text_input("The trace's id", key=f"{key}.trace_id", persist_state="session")
    st.number_input(
        "Step", 1, value=None, key=f"{key}.step", placeholder="Where the rule breaks", persist_state="session"
    )
    shell.kept(f"{key}.right", False)
    st.checkbox(
        "The agent did right here, and has to do so again", key=f"{key}.right", persist_state="session"
    )
    shell.button("Add it", _add, eval_id, add)


def _form(eval_id: str, cases: list[Case], tools: list[str]) -> None:
    key = shell.unspent(f"queue.case.{eval_id}")

    def add(entry: Entry) -> Entry:
        names = ("message", "scenario", "like", "expects", "faulty", "fault")
        message, scenario, like, expects, faulty, fault = (st.session_state[f"{key}.{n}"] for n in names)
        faults, call = [{"tool": faulty, "kind": fault}] * bool(faulty), expects and {"tool": expects}
        added = add_by_hand(
            entry, message, like, shell.reviewer(), scenario=scenario, faults=faults, expects=call
        )
        shell.spend(f"queue.case.{eval_id}")
        return added

    def choice(name: str, label: str, options: list[str], worded: bool = False) -> None:
        index = 0 if name in ("scenario", "like", "fault") and options else None
        shown = words if worded else str
        st.selectbox(
            label, options, index, shown, key=f"{key}.{name}", placeholder="None", persist_state="session"
        )

    st.text_area("A new case: what the user says", key=f"{key}.message", height=68, persist_state="session")
    with st.grid(2, gap="xsmall"):
        choice("scenario", "Scenario", list(get_args(Scenario)), worded=True)
        choice("like", "Tools answer as in", [case.case_id for case in cases])
        choice("faulty", "A tool that goes wrong", tools)
        choice("fault", "How it goes wrong", list(get_args(FaultKind)), worded=True)
    choice("expects", "A tool that the agent must call", tools)
    shell.button("Add the case", _add, eval_id, add, icon=":material/add:")
