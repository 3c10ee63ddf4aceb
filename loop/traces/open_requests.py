"""The tool requests of a trace that still wait for their span or their result."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from loop.traces.formats.blocks import Asked, Message
from loop.traces.formats.piece import Piece

_CANDIDATES = 200
"""How many of a tool's latest open requests are compared with a span that has no call id."""


@dataclass(eq=False, slots=True)
class Pending:
    request: Asked
    step: int
    given_id: str | None
    """As the source has it. The request's own is made unique, so that its result can find no other."""
    result: Message | None = None
    """Its step, if a prompt gave the result before any span did."""


class OpenRequests:
    def __init__(self, runs: list[Piece]) -> None:
        self._has_runs = bool(runs)
        self._run_ids = {run["call_id"] for run in runs if "call_id" in run}
        self._uses: dict[str | None, int] = defaultdict(int)
        self._by_id: dict[str | None, dict[Pending, None]] = defaultdict(dict)
        self._by_name: dict[str | None, dict[Pending, None]] = defaultdict(dict)
        self._answered: dict[str, dict[Pending, None]] = defaultdict(dict)

    def reserve(self, ids: Iterable[str | None]) -> None:
        for call_id in ids:
            self._uses[call_id] += 1

    def add(self, request: Asked, step: int) -> Pending:
        given = request.get("id")
        pending = Pending(request, step, given)
        self._uses[given] += 1
        if not given or self._uses[given] > 1:
            request["id"] = f"{given or 'call'}#{self._uses[given]}"
        self._by_id[given][pending] = self._by_name[request["name"]][pending] = None
        return pending

    def close(self, pending: Pending) -> Pending:
        del self._by_id[pending.given_id][pending], self._by_name[pending.request["name"]][pending]
        return pending

    def run_by(self, name: str, arguments: dict[str, Any] | str, call_id: str | None) -> Pending | None:
        """The request that a tool span carries out: by id, or else by name, arguments and order."""
        same_id = self._unrun(self._by_id[call_id]) if call_id else []
        by_name = (p for p in self._unrun(self._by_name[name]) if p.given_id not in self._run_ids)
        candidates = [p for p in same_id if p.request["name"] == name] or same_id or list(by_name)
        alike = [p for p in candidates if p.request.get("arguments") == arguments]
        if not same_id and not alike:  # where clocks disagree, a span starts after the prompt with its result
            for early in self._unrun(self._answered[name]):
                if early.given_id == call_id if call_id else early.request.get("arguments") == arguments:
                    return early
        candidates = alike or candidates
        # The latest reply's first: an older request that is still open was never run.
        return next((p for p in reversed(candidates) if p.step == candidates[0].step), None)

    def _unrun(self, waiting: dict[Pending, None]) -> list[Pending]:
        return [p for p in islice(reversed(waiting), _CANDIDATES) if not p.request.get("executed")]

    def answered_by(self, result: Message, old: bool = False) -> Pending | None:
        """The request that a tool message answers. An `old` one stands before the prompt's last reply."""
        call_id = result.get("call_id")
        if call_id and self._uses[call_id]:
            waiting = {} if old and self._uses[call_id] > 1 else self._by_id[call_id]
        elif old or self._has_runs:
            return None
        elif result.get("tool"):  # no id, or one that its request never had
            waiting = self._by_name[result["tool"]]
        else:
            each = filter(None, self._by_name.values())
            waiting = self._by_id[None] or min(each, key=lambda alike: next(iter(alike)).step, default={})
        if not waiting:
            return None
        pending = self.close(next(iter(waiting)))
        self._answered[pending.request["name"]][pending] = None
        return pending
