"""Scoring the store by code: on every core, and only what is not known to be in order from the last time.

What is remembered of a conversation holds only for the same turns, rule, tool profile, code and libraries. A
failure or an error is never remembered. Its reason quotes the trace, and must go when a secret or the trace does.
"""

import json
import os
import signal
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from judges.checks.base import named
from judges.digests import digest
from judges.llm.cache import ReplyCache
from judges.rule import Rule
from judges.verdict import Result
from loop.store import traces
from loop.store.conversations import Turn
from loop.store.engine import pages
from loop.suite.conversations import conversations, score
from loop.suite.names import Known
from loop.suite.scoring import Scored
from loop.suite.spec import EvalSpec
from loop.workspace import Workspace

PAGE = 100
"""Conversations that are read, and handed to another process, at a time."""
ALONE = 3
"""Seconds of work left that one process does by itself. Others take about a second to start."""
MOST_PROCESSES = 8
"""Each takes about 100 MB."""

Turns = dict[str, bool]
"""A conversation's trace ids, and whether each is among those chosen."""
Memory = dict[str, Any]
"""`of` names the content, `tools` are those that it shows, and `kept` has a verdict for each rule's key."""
Found = tuple[Memory, dict[str, Scored]]
"""With the verdicts that are not to be remembered, by eval id."""


class Done(NamedTuple):
    scored: list[Scored]
    tools: dict[str, list[str]]


def is_closed(spec: EvalSpec) -> bool:
    """Whether its verdict depends on no judge, no plug-in and no file."""
    return not spec.uses_judge and all(
        type(check).__module__.startswith("judges.checks.") and not named(check, "file")
        for check in spec.every_check()
    )


def score_all(
    workspace: Workspace, specs: list[EvalSpec], grouped: Sequence[Sequence[Turn]], chosen: Collection[str]
) -> Iterator[Done | None]:
    """For each conversation in turn. None if nothing was said in it."""
    every = [{turn.trace_id: turn.trace_id in chosen for turn in turns} for turns in grouped]
    rules = [(_key(spec), spec.changed(cases=[], examples={})) for spec in specs]
    result = cache(lambda verdict, reason, *upheld: Result(verdict, reason, upheld=upheld))
    found = (one for page in _spread(workspace, rules, list(pages(every, PAGE))) for one in page)
    for turns, (memory, fresh) in zip(every, found, strict=True):
        lead = next(trace_id for trace_id, is_chosen in turns.items() if is_chosen)
        scored = (
            fresh.get(spec.eval_id) or Scored(spec.eval_id, lead, result(*memory["kept"][key]), True)
            for key, spec in rules
        )
        yield Done(list(scored), memory["tools"]) if memory else None


def _key(spec: EvalSpec) -> str:
    return digest(repr([*(getattr(spec, name) for name in Rule.model_fields), spec.profile]), 16)


@cache
def _code() -> str:
    """Regrade's source, and the names of the installed libraries, which hold their versions."""
    home = Path(__file__).parents[2]
    own = sorted(file for package in ("judges", "loop") for file in (home / package).rglob("*.py"))
    libraries = sorted(found.name for folder in sys.path for found in Path(folder).glob("*.dist-info"))
    return digest([sys.version, libraries, digest(b"".join(map(Path.read_bytes, own)))])


def _spread(
    workspace: Workspace, rules: list[tuple[str, EvalSpec]], waiting: list[list[Turns]]
) -> Iterator[list[Found]]:
    """Starts here, and hands the rest to other processes once it is clear that they would pay."""
    cores = min(MOST_PROCESSES, os.cpu_count() or 1)
    seconds: list[float] = []
    for number, page in enumerate(waiting):
        # The quickest page counts, since the first also compiles patterns.
        if cores > 1 and seconds and min(seconds) * (len(waiting) - number) > ALONE:
            break
        started = time.process_time()
        found = _page(workspace, rules, _code(), page)
        seconds.append(time.process_time() - started)
        yield found
    else:
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(cores, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        yield from pool.map(
            partial(_page, Workspace(workspace.root, workspace.settings), rules, _code()), waiting[number:]
        )
    finally:
        pool.shutdown(cancel_futures=True)


def _page(
    workspace: Workspace, rules: list[tuple[str, EvalSpec]], code: str, page: list[Turns]
) -> list[Found]:
    memories = ReplyCache(workspace.private / "verdicts.db")
    bodies = traces.bodies(workspace.store, (trace_id for turns in page for trace_id in turns))
    return [_conversation(memories, rules, code, turns, bodies) for turns in page]


def _conversation(
    memories: ReplyCache, rules: list[tuple[str, EvalSpec]], code: str, turns: Turns, bodies: dict[str, str]
) -> Found:
    if not turns.keys() <= bodies.keys():  # deleted meanwhile
        return {}, {}
    name = digest(next(iter(turns)), 32)
    content = digest("\n".join([code, repr(turns), *map(bodies.__getitem__, turns)]).encode(), 32)
    memory = json.loads(before := memories.get(name) or "{}")
    if memory.get("of") != content:
        memory = {"of": content, "kept": {}}
    due = [(key, spec) for key, spec in rules if key not in memory["kept"]]
    fresh = {}
    if due or "tools" not in memory:
        parts = [traces.parsed(trace_id, bodies[trace_id]) for trace_id in turns]
        if not (runs := list(conversations([parts], list(filter(turns.get, turns))))):
            return {}, {}
        (known := Known()).see(runs[0][0].transcript)
        memory["tools"] = {tool: sorted(arguments) for tool, arguments in known.tools.items()}
        for (key, _), item in zip(due, score([spec for _, spec in due], runs, None), strict=True):
            result = item.result
            if result.verdict in ("pass", "not_applicable") and not result.unread:
                memory["kept"][key] = [result.verdict, result.reason, *result.upheld]
            else:
                fresh[item.eval_id] = item
        if (text := json.dumps(memory)) != before:
            memories.put(name, text)
    return memory, fresh
