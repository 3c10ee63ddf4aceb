"""The conversation that a trace's spans record, with each thing said once.

Every prompt repeats all that came before, and one tool call may appear as a request, a span and a result in
the next prompt. Requests are taken from replies, results from tool spans, and from prompts only what is new.
"""

from collections import Counter

from judges.transcript import Role
from loop.traces.formats.blocks import Message
from loop.traces.formats.fields import as_text, first, mapping
from loop.traces.formats.messages import absorb, messages_in
from loop.traces.formats.piece import Piece, tool_arguments, tool_result
from loop.traces.open_requests import OpenRequests, Pending
from loop.traces.span_tree import SpanTree, start_of

_QUESTION = ("prompt", "question", "query", "task", "input", "message", "user_input")
_ANSWER = ("answer", "response", "final_output", "result", "output")
_HANDOFF = "transfer_to_"


class Transcriber:
    def __init__(self, tree: SpanTree, whole: Piece) -> None:
        self.steps: list[Message] = []
        self.scored_from = 1
        self.step_of: dict[str, int] = {}
        self._tree = tree
        self._outer = [whole, *tree.outermost()]
        self._requests = OpenRequests(tree.tool_runs)
        self._running: dict[str, tuple[Piece, Pending]] = {}
        self._told: Counter[tuple[str, str]] = Counter()
        self._blank: dict[str | None, Message] = {}
        """Results whose span recorded no content, which the next prompt may still show."""
        self._opening = next((c for c in tree.model_calls if not tree.inside_tool.get(c["span_id"])), None)
        self._begin()
        for span, ends in _in_order(tree):
            if span["kind"] == "model":
                self._model_call(span)
            elif ends:
                self._tool_ends(span)
            else:
                self._tool_starts(span)
        self._finish()

    def _begin(self) -> None:
        """The first prompt: earlier turns as history, then what the user asks now."""
        prompt = self._opening.get("prompt", []) if self._opening else []
        if not any(message["role"] == "user" for message in prompt):
            prompt = prompt + next(filter(None, (_said(s.get("input"), "user") for s in self._outer)), [])
        # A run that resumes with a tool call has it as a span, and again in its first prompt.
        begins = start_of(self._opening) if self._opening else 0
        resumed = {run.get("call_id") for run in self._tree.tool_runs if start_of(run) < begins} - {None}
        for message in prompt:
            if message["role"] in ("user", "system"):
                self._told[message["role"], message.get("text", "")] += 1
            elif message.get("call_id") in resumed or any(
                c.get("id") in resumed for c in message.get("calls", ())
            ):
                continue
            self.steps.append(message.copy())
            if message["role"] in ("assistant", "tool"):
                self.scored_from = len(self.steps) + 1
            self._requests.reserve(call.get("id") for call in message.get("calls", ()))

    def _model_call(self, call: Piece) -> None:
        agent = self._agent(call)
        if call is not self._opening:
            self._news(call.get("prompt", []), agent)
        if "error" in call and "reply" not in call:
            return
        reply: Message | None = None
        said = call.get("reply", [])
        # Some frameworks give the whole conversation as the output.
        start = max((n + 1 for n, m in enumerate(said) if m["role"] in ("user", "system")), default=0)
        for message in said[start:] or [Message(role="assistant")]:
            if message["role"] == "tool":  # a hosted tool, run within the call
                reply = None
                if pending := self._requests.answered_by(message):
                    pending.request["executed"] = True
                    self._result(message, pending, agent)
                continue
            if reply is None:
                reply = self._add(Message(role="assistant"), agent)
                self.step_of[call["span_id"]] = len(self.steps)
            requests = [request.copy() for request in message.get("calls", ())]
            absorb(reply, {**message, "calls": requests})
            for request in requests:
                self._requests.add(request, len(self.steps))
                if self._tree.tool_runs and not request["name"].startswith(_HANDOFF):
                    request.setdefault("executed", False)

    def _agent(self, span: Piece) -> str:
        """The tool that a sub-agent works for. Some tracers do not parent it to that tool, so time tells too."""
        if named := self._tree.inside_tool.get(span["span_id"]):
            return named
        if span["kind"] != "model" or "end" not in span:
            return ""
        around = (run for run, _ in reversed(self._running.values()) if run.get("end", 0) > span["end"])
        return next((run.get("name", "") for run in around), "")

    def _news(self, prompt: list[Message], agent: str) -> None:
        tail = max((n + 1 for n, message in enumerate(prompt) if message["role"] == "assistant"), default=0)
        times: Counter[tuple[str, str]] = Counter()
        for number, message in enumerate(prompt):
            role, text = message["role"], message.get("text", "")
            if role == "tool":
                if pending := self._requests.answered_by(message, old=number < tail):
                    pending.result = self._result(message, pending, agent)
                elif blank := self._blank.pop(message.get("call_id"), None):
                    blank["text"] = text
            elif role != "assistant":
                times[role, text] += 1
                # With a sliding window, a second "yes" is told from the first by the reply that it follows.
                fresh = (
                    role == "user" and number == tail > 0 and self._last_said(prompt[tail - 1].get("text"))
                )
                if times[role, text] > self._told[role, text] or fresh:
                    self._told[role, text] = max(self._told[role, text], times[role, text])
                    # No person wrote a sub-agent's orders.
                    self._add(Message(role="system" if agent else role, text=text), agent)

    def _last_said(self, text: str | None) -> bool:
        return bool(text and self.steps) and (self.steps[-1]["role"], self.steps[-1].get("text")) == (
            "assistant",
            text,
        )

    def _tool_starts(self, run: Piece) -> None:
        name, arguments = run.get("name", ""), tool_arguments(run.get("input"))
        pending = self._requests.run_by(name, arguments, run.get("call_id"))
        if pending is None:  # the request is not recorded, or code made the call
            agent = self._agent(run)
            last = self.steps[-1] if len(self.steps) >= self.scored_from else None
            if not last or last["role"] != "assistant" or last.get("agent", "") != agent:
                last = self._add(Message(role="assistant"), agent)
            pending = self._requests.add(
                {"name": name, "arguments": arguments, "id": run.get("call_id")}, len(self.steps)
            )
            last.setdefault("calls", []).append(pending.request)
        pending.request["executed"] = True
        self._running[run["span_id"]] = run, pending
        self.step_of[run["span_id"]] = pending.step
        if _is_over(run) and not pending.result:
            self._requests.close(pending)

    def _tool_ends(self, run: Piece) -> None:
        _, pending = self._running.pop(run["span_id"])
        if pending.result:
            pending.result["is_error"] = "error" in run or pending.result.get("is_error", False)
            return
        result = tool_result(run.get("output"))
        result["is_error"] = "error" in run or result.get("is_error", False)
        result["text"] = result["text"] or run.get("error", "")
        step = self._result(result, pending, self._agent(run))
        self.step_of[run["span_id"]] = len(self.steps)
        if "output" not in run and pending.given_id:
            self._blank[pending.given_id] = step

    def _result(self, result: Message, pending: Pending, agent: str) -> Message:
        return self._add({**result, "call_id": pending.request["id"], "tool": pending.request["name"]}, agent)

    def _add(self, step: Message, agent: str) -> Message:
        if agent:
            step["agent"] = agent
        self.steps.append(step)
        return step

    def _finish(self) -> None:
        """Where no model call holds the final answer, the run's own output does."""
        last = self.steps[-1] if len(self.steps) >= self.scored_from else Message(role="system")
        if last["role"] == "assistant" and last.get("text"):
            return
        output = next(filter(None, (_said(span.get("output"), "assistant") for span in self._outer)), [])
        if not self._tree.model_calls and not self._tree.tool_runs:  # an export of root runs alone
            start = max((n + 1 for n, message in enumerate(output) if message["role"] == "user"), default=0)
            self.steps += output[start:]
        elif output and output[-1]["role"] == "assistant" and (answer := output[-1].get("text")):
            if last["role"] == "assistant" and not last.get("calls"):
                last["text"] = answer
            elif not output[-1].get("calls"):
                self.steps.append(Message(role="assistant", text=answer))


def _is_over(run: Piece) -> bool:
    return "end" in run or "output" in run or "error" in run


def _in_order(tree: SpanTree) -> list[tuple[Piece, bool]]:
    """Each model call and tool run as it starts, and each tool run again as it ends."""
    place = {span["span_id"]: number for number, span in enumerate(tree.spans)}
    events = [(start_of(span), span, False) for span in (*tree.model_calls, *tree.tool_runs)]
    events += [(max(start_of(run), run.get("end", 0)), run, True) for run in tree.tool_runs if _is_over(run)]
    events.sort(key=lambda event: (event[0], place[event[1]["span_id"]], event[2]))
    return [(span, ends) for _, span, ends in events]


def _said(value: object, role: Role) -> list[Message]:
    """What a whole run was given, or gave back."""
    found = messages_in(value, role)
    if len(found) == 1 and (named := first(mapping(value), *(_QUESTION if role == "user" else _ANSWER))):
        return [Message(role=role, text=as_text(named))] if found[0].get("text") == as_text(value) else found
    return found
