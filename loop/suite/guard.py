"""A suite's rules, asked before a call is made or a reply is sent. It uses no model, store or network."""

import json
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any

from judges.errors import InputError, explain
from judges.guard import Objection, barriers, objections
from judges.transcript import REFUSAL, Setting, Transcript
from loop.suite.files import eval_paths, read_eval
from loop.suite.spec import EvalSpec
from loop.traces.formats.chat_messages import logged_steps
from loop.traces.formats.messages import tool_schemas
from loop.workspace import Workspace

log = logging.getLogger("regrade.guard")


def read_suite(path: str | Path, evals: Sequence[str] = ()) -> tuple[Workspace, list[EvalSpec]]:
    """The evals in a folder or one file, and the workspace whose plug-ins they may name."""
    path = Path(path).absolute()
    if not path.exists():
        raise InputError(f"{path}: there is no such suite")
    suites = next((folder for folder in (path, *path.parents) if folder.name == "suites"), path)
    workspace = Workspace(suites.parent)
    specs = [spec for file in (eval_paths(path) if path.is_dir() else [path]) if (spec := read_eval(file))]
    if not specs:
        raise InputError(f"{path} holds no eval")
    if unknown := set(evals) - set(ids := [spec.eval_id for spec in specs]):
        raise InputError(f"{path} has no eval {min(unknown)!r}; it has: {', '.join(ids)}")
    return workspace, [spec for spec in specs if not evals or spec.eval_id in evals]


def as_dicts(items: Sequence[Any]) -> list[Any]:
    """Libraries keep their messages as pydantic models."""
    if not isinstance(items, list | tuple):
        raise InputError(f"a list is wanted, not {type(items).__name__}")
    return [item.model_dump(exclude_none=True) if hasattr(item, "model_dump") else item for item in items]


@dataclass(frozen=True)
class Decision:
    """On the whole message: if it is not allowed, none of its calls is to be made."""

    allow: bool
    reason: str = ""
    """Written for the agent, to go back in place of each result. A guard that only watches gives it too."""
    objections: tuple[Objection, ...] = ()

    def __bool__(self) -> bool:
        return self.allow

    def plain(self) -> dict[str, Any]:
        return asdict(self)


class Refused(Exception):
    """Raised by a wrapped function in place of the call. Its text is the reason."""


class Guard:
    """Raises `InputError` if the suite is missing or broken, or has no rule that could stop anything."""

    def __init__(self, suite: str | Path, *, evals: Sequence[str] = (), watch: bool = False) -> None:
        self.watch = watch
        self.remarks: list[str] = []
        """What it does not enforce, and what it enforces that nobody has approved."""
        self._barriers = []
        for spec in read_suite(suite, evals)[1]:
            own = list(barriers(spec.eval_id, spec))
            said = [f"this can only be scored afterwards: {b.check.clause()}" for b in own if not b.moment]
            if any(b.misses_diffs for b in own):
                said.append(
                    "a diff is stopped in a call's arguments; one in a result is only scored afterwards"
                )
            said += ["its rubric takes a judge, and is not enforced"] * spec.uses_judge
            if any(b.moment for b in own) and (spec.changed_since_approval or not spec.approval):
                said.append("it is enforced as it now stands, which nobody has approved")
            self.remarks += [f"{spec.eval_id}: {remark}" for remark in said]
            self._barriers += [barrier for barrier in own if barrier.moment]
        if not self._barriers:
            raise InputError(f"{suite} has no rule that a guard can enforce. {'; '.join(self.remarks)}")
        self.eval_ids = list(dict.fromkeys(barrier.eval_id for barrier in self._barriers))
        for remark in self.remarks:
            log.warning(remark)

    def check(
        self,
        messages: Sequence[Any],
        *,
        tools: Sequence[Any] | None = None,
        metadata: dict[str, Any] | None = None,
        final: bool = False,
    ) -> Decision:
        """The last message is the one proposed. With `final`, an answer is the run's last, and no question."""
        try:
            run = Transcript(
                steps=logged_steps(as_dicts(messages)),
                tools=tool_schemas(as_dicts(tools or ())),
                setting=Setting(metadata=metadata or {}),
            )
        except ValueError as error:
            raise InputError(explain(error)) from None
        decision = self.decide(run, final)
        for objection in decision.objections if self.watch else ():  # no reason, which may quote a customer
            log.warning("%s would have stopped a message", objection.eval_id)
        return decision

    def decide(self, run: Transcript, final: bool = False) -> Decision:
        """As `check`, on the last step of a transcript."""
        if not run.steps or run.steps[-1].role != "assistant":
            raise InputError("the last message has to be the assistant's: the call or reply that it proposes")
        if not (found := objections(self._barriers, run, final)):
            return Decision(True)
        calls = len(run.steps[-1].calls)
        undone = ("The reply was not sent.", "The call was not made.", "None of these calls was made.")
        reason = " ".join([REFUSAL, undone[min(calls, 2)], *dict.fromkeys(one.reason for one in found)])
        return Decision(self.watch, reason, tuple(found))

    def wrap(
        self, call_tool: Callable[[str, Any], Any], messages: Sequence[Any], **known: Any
    ) -> Callable[[str, Any], Any]:
        """`call_tool(name, arguments)` for one turn, after these messages. `known` is passed on to `check`."""
        if iscoroutinefunction(call_tool):
            raise InputError("`wrap` takes a plain function; in an async one, use `check`")
        history, one_at_a_time = list(messages), threading.Lock()

        def guarded(name: str, arguments: Any = None) -> Any:
            with one_at_a_time:
                call = {"id": f"guarded-{len(history)}", "function": {"name": name, "arguments": arguments}}
                proposed = {"role": "assistant", "tool_calls": [call]}
                if not (decision := self.check([*history, proposed], **known)):
                    raise Refused(decision.reason)
                answer = {"role": "tool", "tool_call_id": call["id"], "content": "Error: the tool raised"}
                history.extend([json.loads(json.dumps(proposed, default=str)), answer])
                result = call_tool(name, arguments)
                answer["content"] = result if isinstance(result, str) else json.dumps(result, default=str)
                return result

        return guarded
