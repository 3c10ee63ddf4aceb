"""Scoring the store by code: on every core, and only what has changed since the last time.

What is remembered of a conversation holds only for the same turns, rule, tool profile, code and libraries. An
error is never remembered, unless it is an open question, which a model is then still asked.
"""

import gc
import hashlib
import json
import os
import signal
import sys
import time
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from judges.checks.base import named
from judges.digests import digest
from judges.llm.cache import ReplyCache
from judges.rule import LOADED, Rule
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
"""`of` names the content, `tools` are those that it shows, and `kept` has a verdict for each rule's key:
a list if it is in order, and otherwise a sealed text."""
Found = tuple[Memory, dict[str, Scored]]
"""With the verdicts that are not in order, by eval id. Both are empty if there was nothing to score."""
_SCORED = TypeAdapter(Scored)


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
    rules = {_key(spec): spec.changed(cases=[], examples={}) for spec in specs}
    scorer = _Scorer(workspace, ReplyCache(workspace.private / "verdicts.db"), rules, _code())
    result = cache(lambda verdict, reason, *upheld: Result(verdict, reason, upheld=upheld))
    found = (one for page in _spread(scorer, list(pages(every, PAGE))) for one in page)
    for turns, (memory, fresh) in zip(every, found, strict=True):
        lead = next(trace_id for trace_id, is_chosen in turns.items() if is_chosen)
        scored = (
            fresh.get(spec.eval_id) or Scored(spec.eval_id, lead, result(*memory["kept"][key]), True)
            for key, spec in rules.items()
        )
        yield Done(list(scored), memory["tools"]) if memory else None


def _key(spec: EvalSpec) -> str:
    return digest(
        repr([spec.eval_id, *(getattr(spec, name) for name in Rule.model_fields), spec.profile]), 16
    )


def _code() -> str:
    """Regrade's source, and the names of the installed libraries, which hold their versions."""
    home = Path(__file__).parents[2]
    own = sorted(file for package in ("judges", "loop") for file in (home / package).rglob("*.py"))
    libraries = sorted(found.name for folder in sys.path for found in Path(folder).glob("*.dist-info"))
    if any(file.stat().st_ctime > LOADED for file in own):  # a server may outlive the code that it runs
        return str(LOADED)
    return digest([sys.version, libraries, digest(b"".join(map(Path.read_bytes, own)))])


@dataclass(frozen=True)
class _Scorer:
    workspace: Workspace
    memories: ReplyCache
    rules: dict[str, EvalSpec]
    code: str

    def page(self, page: list[Turns]) -> list[Found]:
        bodies = traces.bodies(self.workspace.store, (trace_id for turns in page for trace_id in turns))
        found, learned = [], {}
        for turns in page:
            name = digest(next(iter(turns)), 32)
            before = self.memories.get(name) or "{}"
            is_whole = turns.keys() <= bodies.keys()  # unless a turn has been deleted meanwhile
            found.append(self._conversation(turns, bodies, json.loads(before)) if is_whole else ({}, {}))
            if (text := json.dumps(found[-1][0])) != before:
                learned[name] = text
        self.memories.put(learned)
        return found

    def _conversation(self, turns: Turns, bodies: dict[str, str], memory: Memory) -> Found:
        whole = hashlib.sha256("\n".join([self.code, repr(turns), *map(bodies.__getitem__, turns)]).encode())
        secret, content = whole.hexdigest(), digest(whole.digest(), 32)
        kept = memory["kept"] if memory.get("of") == content else None
        due = {key: spec for key, spec in self.rules.items() if key not in (kept or ())}
        fresh = {
            spec.eval_id: _SCORED.validate_python(json.loads(_masked(b64decode(held), secret + key)))
            for key, spec in self.rules.items()
            if kept and isinstance(held := kept.get(key), str)
        }
        if kept is not None and not due:
            return memory, fresh
        parts = [traces.parsed(trace_id, bodies[trace_id]) for trace_id in turns]
        if not (runs := list(conversations([parts], list(filter(turns.get, turns))))):
            return {}, {}
        known, kept = Known(), kept or {}
        known.see(runs[0][0].transcript)
        for key, item in zip(due, score(list(due.values()), runs, None), strict=True):
            result = item.result
            if result.verdict in ("pass", "not_applicable") and not result.unread:
                kept[key] = [result.verdict, result.reason, *result.upheld]
                continue
            fresh[item.eval_id] = item
            if result.verdict != "error" or any(q.statement in result.reason for q in result.questions):
                kept[key] = b64encode(_masked(json.dumps(asdict(item)).encode(), secret + key)).decode()
        tools = {tool: sorted(arguments) for tool, arguments in known.tools.items()}
        return {"of": content, "tools": tools, "kept": kept}, fresh


def _masked(data: bytes, secret: str) -> bytes:
    """Seals, and unseals. A reason quotes its trace, so it can be read only while the store holds that very text."""
    mask = hashlib.shake_256(secret.encode()).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))


def _spread(scorer: _Scorer, waiting: list[list[Turns]]) -> Iterator[list[Found]]:
    """Starts here, and hands the rest to other processes once it is clear that they would pay."""
    cores = min(MOST_PROCESSES, os.cpu_count() or 1)
    seconds: list[float] = []
    # The first page does not count, since it also compiles patterns.
    while waiting and not (cores > 1 and seconds[1:] and seconds[-1] * len(waiting) > ALONE):
        started = time.process_time()
        found = scorer.page(waiting.pop(0))
        seconds.append(time.process_time() - started)
        yield found
    if waiting:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        unopened = Workspace(scorer.workspace.root, scorer.workspace.settings)
        pool = ProcessPoolExecutor(cores, get_context("spawn"), _start, gc.get_threshold())
        try:
            yield from pool.map(replace(scorer, workspace=unopened).page, waiting)
        finally:
            pool.shutdown(cancel_futures=True)


def _start(*collect_after: int) -> None:
    gc.set_threshold(*collect_after)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process answers Ctrl-C for all
