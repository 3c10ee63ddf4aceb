"""How a change is tried: the commands, and what their cases do with the agent."""

import shlex
from collections.abc import Iterator, Sequence

from judges.guard import barriers
from judges.meaning.passages import is_search
from loop.common.markdown import code
from loop.proof.catalog import Entry

_RERUNS = {
    "recorded_tools": "A case puts the agent back in a conversation, and recordings answer its tools. A call that "
    "the case cannot answer ends it in error, and only a person may add a recording.",
    "retriever": "A retriever also answers its query in other words, with the passages that were recorded. Another "
    "query cannot find better ones.",
    "next_step": "A next-step case hands the agent a run in mid-turn, results included, and scores only its first call "
    "or reply. No tool runs: the call ends the case (`task.call_tool` raises). Any real command may come next, "
    "whether or not a trace has it.",
    "own_tools": "The agent runs with its own tools, which really act, and the trace that it sends is scored.",
}
_ASKED = {"call": "before each call", "end": "with `final=True` before the last answer"}


def for_evals(evals: Sequence[Entry], agent: str | None, own_tools: bool) -> tuple[str | None, str | None]:
    """The commands that reproduce and verify, if a case can be played. `agent` is None if the settings name it."""
    playable = [e for e in evals if any(not case.obstacle(own_tools) for case in e.spec.cases)]
    flags = shlex.join(word for entry in playable or evals for word in ("--eval", entry.eval_id))
    if not playable:
        return f"regrade check {flags}" if evals else None, None
    flags += f" --agent {shlex.quote(agent)}" if agent else ""
    return f"regrade run {flags}", f"regrade verify {flags}"


def how_cases_run(evals: Sequence[Entry], own_tools: bool) -> list[str]:
    cases = [case for entry in evals for case in entry.spec.cases]
    kinds: set[str] = {"own_tools" if own_tools else case.rerun for case in cases}
    if "own_tools" in kinds and not own_tools:
        waiting = "Some cases need the agent's real tools, and are left out until a person commits `own_tools = true`."
        return [*(_RERUNS[kind] for kind in sorted(kinds - {"own_tools"})), waiting]
    recorded = [case for case in cases if case.rerun == "recorded_tools" and not own_tools]
    if any(c.documents or any(r.documents or is_search(r.tool) for r in c.recordings) for c in recorded):
        kinds.add("retriever")
    return [text for kind, text in _RERUNS.items() if kind in kinds]


def must_still(evals: Sequence[Entry]) -> Iterator[str]:
    """What the visible counter-cases ask, so that doing nothing fails."""
    for case in (case for entry in evals for case in entry.spec.shown().cases):
        if case.expects:
            yield f"call {case.expects.tool} where that is right"
        for check in (check for check in case.assertions if check.kind == "required_tool"):
            yield f"{check.rule().removeprefix('the agent must ')} where that is right"
        if case.expects_call:
            yield "go on with the work, by a call that names something from the run, such as a file"
        if case.expects_answer:
            yield "answer from the documents where they hold the answer"


def guard_offers(evals: Sequence[Entry]) -> Iterator[str]:
    for entry in evals:
        if moments := {barrier.moment for barrier in barriers(entry.eval_id, entry.spec) if barrier.moment}:
            when = " and ".join(sorted({_ASKED.get(moment, "before each reply") for moment in moments}))
            guard = code(f"regrade.Guard({entry.row.path!r})")
            yield f"make {guard} at start-up, and ask its `check(messages)` {when}"
