"""Scoring what arrives by the suite's deterministic evals, once it has settled."""

import logging
import threading
from datetime import datetime
from typing import TYPE_CHECKING

from judges.errors import InputError
from loop.analysis import coverage
from loop.store import conversations, spans
from loop.store.conversations import Turn, quiet_since
from loop.suite import conversations as joined
from loop.suite.files import load_evals
from loop.workspace import Workspace

if TYPE_CHECKING:
    from judges.llm.gateway import Model

GRACE = 2
"""Seconds that even a whole run waits, in case the batches of its spans overtook each other."""
_AT_ONCE = 200

log = logging.getLogger("regrade")


def score_arrivals(workspace: Workspace, stop: threading.Event, model: "Model | None" = None) -> None:
    """A trace is marked as scored last, so a crash only has it scored again. `model` reads what code cannot."""
    store, settle = workspace.store, workspace.settings.settle_seconds
    quiet, recent = quiet_since(settle), quiet_since(min(settle, GRACE))
    spans.catch_up(store, quiet)
    waiting = conversations.unscored(store, quiet, recent)
    due = [turns for turns in conversations.around(store, waiting) if _settled(turns, quiet, recent)]
    specs = [file.spec for file in load_evals(workspace) if not file.spec.uses_judge] if due else []
    for start in range(0, len(due), _AT_ONCE):
        if stop.is_set():
            return
        page = due[start : start + _AT_ONCE]
        new = {turn.trace_id for turns in page for turn in turns if turn.unscored_since}
        runs = joined.conversations(conversations.load(store, page), new)
        scored = joined.score(specs, runs, model) if specs else ()
        for item in scored:
            if item.result.questions:
                log.warning("%s: %s", ascii(item.trace_id), ascii(item.result.reason))
        failures = [item for item in scored if item.result.verdict == "fail"]
        for item in failures:
            log.warning("%s fails %s at step %s", ascii(item.trace_id), item.eval_id, item.result.step)
        for theme_id in coverage.reopen(workspace, [(item.eval_id, item.trace_id) for item in failures]):
            log.warning("The theme %s is back.", theme_id)
        conversations.mark_scored(store, list(new), recent)


def _settled(turns: list[Turn], quiet: datetime, recent: datetime) -> bool:
    return conversations.settled(turns, quiet) and all(
        (turn.unscored_since or recent) <= recent for turn in turns
    )


def watch(workspace: Workspace, stop: threading.Event) -> None:
    """Until `stop` is set. What cannot be scored now, as with a broken eval file, waits and is tried again."""
    last_fault, model = None, workspace.model()
    while not stop.wait(0.5):
        try:
            score_arrivals(workspace, stop, model)
            last_fault = None
        except Exception as error:
            if str(error) != last_fault:
                log.error(
                    "Arriving traces wait to be scored: %s", error, exc_info=not isinstance(error, InputError)
                )
            last_fault = str(error)
