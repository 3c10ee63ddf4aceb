"""The conversation that a trace's spans record, with each thing said once.

Every prompt repeats all that came before, and one tool call may appear as a request, a span and a result in
the next prompt. Requests are taken from replies, results from tool spans, and from prompts only what is new.
"""

from collections import defaultdict

from judges.transcript import Role
from loop.traces.capture import output_gap
from loop.traces.formats.blocks import Asked, Message
from loop.traces.formats.fields import as_text, first, mapping
from loop.traces.formats.gaps import MASKS
from loop.traces.formats.messages import absorb, messages_in
from loop.traces.formats.piece import Piece
from loop.traces.formats.tool_runs import tool_arguments, tool_result, unwrapped
from loop.traces.open_requests import OpenRequests, Pending
from loop.traces.retrievals import Retrievals
from loop.traces.span_tree import SpanTree, start_of

_QUESTION = ("prompt", "question", "query", "task", "input", "message", "user_input")
_ANSWER = ("answer", "response", "final_output", "result", "output")
_STARTS, _ENDS, _FINDS = range(3)
_HANDOFF = "transfer_to_"
_OUTPUT_TOOL = "final_result"
"""Pydantic AI has the model give structured output as a call to this tool, which nothing runs."""


class Transcriber:
    def __init__(self, tree: SpanTree, whole: Piece) -> None:
        self.steps: list[Message] = []
        self.scored_from = 1
        self.step_of: dict[str, int] = {}
        self._tree = tree
        self._outer = [whole, *tree.outermost()]
        self._requests = OpenRequests(tree.tool_runs)
        self._running: dict[str, tuple[Piece, Pending]] = {}
        self._told: dict[tuple[str, str], int] = defaultdict(int)
        self._blank: dict[str | None, Message] = {}
        """Results whose span recorded no content, which the next prompt may still show."""
        self._found = Retrievals(self.step_of)
        self._opening = next((c for c in tree.model_calls if c["span_id"] not in tree.inside_tool), None)
        self._begin()
        part_of = {span["span_id"]: run_id for span, run_id in tree.retrievals}
        for span, event in _in_order(tree):
            if event == _FINDS:
                self._found.add(span, part_of[span["span_id"]])
            elif span["kind"] == "model":
                self._model_call(span)
            elif event == _ENDS:
                self._tool_ends(span)
            else:
                self._tool_starts(span)
        self._finish()
        self._give_the_rest()
        for step in self.steps:
            if step.get("text") in MASKS:
                step["text"], step["incomplete"] = "", "hidden"

    def _begin(self) -> None:
        """The first prompt: earlier turns as history, then what the user asks now."""
        prompt = _first_prompt(self._opening) if self._opening else []
        if not any(message["role"] == "user" for message in prompt):
            asked = next(filter(None, (_said(span.get("input"), "user") for span in self._outer)), [])
            masked = self._opening and self._opening.get("input_gap")
            prompt = prompt + (asked or ([Message(role="user", incomplete=masked)] if masked else []))
        # A run that resumes with a tool call has it as a span, and again in its first prompt.
        begins = start_of(self._opening) if self._opening else 0
        resumed = {run.get("call_id") for run in self._tree.tool_runs if start_of(run) < begins} - {None}
        for message in prompt:
            ids = [call.get("id") for call in message.get("calls", ())]
            if message["role"] in ("user", "system"):
                self._told[message["role"], message.get("text", "")] += 1
            elif not resumed.isdisjoint((message.get("call_id"), *ids)):
                continue
            self.steps.append(message.copy())
            if message["role"] in ("assistant", "tool"):
                self.scored_from = len(self.steps) + 1
            self._requests.reserve(ids)

    def _model_call(self, call: Piece) -> None:
        agent = self._agent(call)
        if call is not self._opening:
            prompt = call.get("prompt", [])  # half a message would pass for a new one
            self._news(prompt[:-1] if call.get("input_gap") == "cut_off" else prompt, agent, call)
        if self.steps and self._found.waiting:
            run = self._tree.inside_tool.get(call["span_id"])
            self._found.give(run["span_id"] if run else None, self.steps[-1], len(self.steps))
        if "error" in call and "reply" not in call:
            return
        reply: Message | None = None
        said = call.get("reply", [])
        # Some frameworks give the whole conversation as the output.
        for message in said[_past(said, "user", "system") :] or [Message(role="assistant")]:
            if message["role"] == "tool":  # a hosted tool, run within the call
                reply = None
                if pending := self._requests.answered_by(message):
                    pending.request["executed"] = True
                    self._result(message, pending, agent)
                continue
            if reply is None:
                reply = self._add(Message(role="assistant"), agent)
                self.step_of[call["span_id"]] = len(self.steps)
            if gap := output_gap(call) or message.get("incomplete"):
                reply["incomplete"] = gap
            requests = [request.copy() for request in message.get("calls", ())]
            absorb(reply, {**message, "calls": requests})
            for request in requests:
                self._requests.add(request, len(self.steps))
                if self._tree.tool_runs and not request["name"].startswith(_HANDOFF):
                    request.setdefault("executed", False)

    def _agent(self, span: Piece) -> str:
        """The tool that a sub-agent works for. Some tracers do not parent it to that tool, so time tells too."""
        if run := self._tree.inside_tool.get(span["span_id"]):
            return run.get("name", "")
        if span["kind"] != "model" or "end" not in span or not self._running:
            return ""
        around = (run for run, _ in reversed(self._running.values()) if run.get("end", 0) > span["end"])
        return next((run.get("name", "") for run in around), "")

    def _news(self, prompt: list[Message], agent: str, call: Piece) -> None:
        tail = _past(prompt, "assistant")
        times: dict[tuple[str, str], int] = defaultdict(int)
        for number, message in enumerate(prompt):
            role, text = message["role"], message.get("text", "")
            if role == "tool":
                hidden = not text and call.get("input_gap") == "hidden"
                if pending := self._requests.answered_by(message, old=number < tail):
                    pending.result = self._result(unwrapped(message), pending, agent)
                    if hidden:
                        pending.result["incomplete"] = "hidden"
                elif not hidden and (blank := self._blank.pop(message.get("call_id"), None)):
                    blank["text"] = unwrapped(message).get("text", "")
                    blank.pop("incomplete", None)
            elif role != "assistant":
                times[role, text] += 1
                # With a sliding window, a second "yes" is told from the first by the reply that it follows.
                fresh = role == "user" and number == tail > 0 and self._said_last(prompt[tail - 1])
                if times[role, text] > self._told[role, text] or fresh:
                    self._told[role, text] = max(self._told[role, text], times[role, text])
                    # No person wrote a sub-agent's orders.
                    self._add(Message(role="system" if agent else role, text=text), agent)

    def _said_last(self, reply: Message) -> bool:
        last = self.steps[-1] if self.steps else Message(role="system")
        return last["role"] == "assistant" and bool(reply.get("text")) and last.get("text") == reply["text"]

    def _tool_starts(self, run: Piece) -> None:
        name = run.get("name", "")
        arguments = {} if run.get("input_gap") == "hidden" else tool_arguments(run.get("input"))
        pending = self._requests.run_by(name, arguments, run.get("call_id"))
        if pending is None:  # the request is not recorded, or code made the call
            agent = self._agent(run)
            last = self.steps[-1] if len(self.steps) >= self.scored_from else None
            if not last or last["role"] != "assistant" or last.get("agent", "") != agent:
                last = self._add(Message(role="assistant"), agent)
            request: Asked = {"name": name, "arguments": arguments, "id": run.get("call_id")}
            pending = self._requests.add(request, len(self.steps))
            last.setdefault("calls", []).append(pending.request)
            if "input_gap" in run or run.keys().isdisjoint(("input", "output")):
                last.setdefault("incomplete", run.get("input_gap", "hidden"))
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
        self._found.give(run["span_id"], step, len(self.steps))
        if gap := output_gap(run):
            step["incomplete"] = gap
        if (gap or "output" not in run) and pending.given_id:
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
        calls = last.get("calls", [])
        if len(calls) == 1 and calls[0]["name"].startswith(_OUTPUT_TOOL) and not calls[0].get("executed"):
            # Words beside the output never reach the user.
            absorb(last, Message(role="assistant", reasoning=last.get("text", "")))
            last["text"] = as_text(calls.pop().get("arguments") or None)
        if last["role"] == "assistant" and last.get("text") and last["text"] not in MASKS:
            return
        output = next(filter(None, map(_answer, self._outer)), [])
        if not self._tree.model_calls and not self._tree.tool_runs:  # an export of root runs alone
            self.steps += output[_past(output, "user") :]
        elif output and output[-1]["role"] == "assistant" and (answer := output[-1].get("text")):
            if last["role"] != "assistant" or last.get("calls"):
                if output[-1].get("calls"):
                    return
                last = self._add(Message(role="assistant"), "")
            last["text"] = answer
            if gap := output[-1].get("incomplete"):
                last["incomplete"] = gap
            elif last.get("incomplete") == "hidden":
                del last["incomplete"]

    def _give_the_rest(self) -> None:
        """Passages that no model call came after: the one that made use of them is not recorded apart."""
        answered = len(self.steps) > 1 and self.steps[-1]["role"] == "assistant"
        number = len(self.steps) - answered
        for run_id in list(self._found.waiting) if self.steps else ():
            self._found.give(run_id, self.steps[number - 1], number)


def _past(messages: list[Message], *roles: Role) -> int:
    """The place after the last message by one of these."""
    place = len(messages)
    while place and messages[place - 1]["role"] not in roles:
        place -= 1
    return place


def _first_prompt(call: Piece) -> list[Message]:
    prompt, gap = call.get("prompt", []), call.get("input_gap")
    if gap == "cut_off":
        return prompt[:-1] + [{**last, "incomplete": gap} for last in prompt[-1:]]
    return [m if m.get("text") else {**m, "incomplete": gap} for m in prompt] if gap else prompt


def _is_over(run: Piece) -> bool:
    return "end" in run or "output" in run or "error" in run


def _in_order(tree: SpanTree) -> list[tuple[Piece, int]]:
    """Each model call and tool run as it starts, and each tool run and retrieval as it ends."""
    place = {span["span_id"]: number for number, span in enumerate(tree.spans)}
    events = [(start_of(span), span, _STARTS) for span in (*tree.model_calls, *tree.tool_runs)]
    events += [(_end_of(run), run, _ENDS) for run in tree.tool_runs if _is_over(run)]
    events += [(_end_of(span), span, _FINDS) for span, _ in tree.retrievals]
    events.sort(key=lambda e: (e[0], e[2] != _FINDS, place[e[1]["span_id"]], e[2]))
    return [(span, event) for _, span, event in events]


def _end_of(span: Piece) -> float:
    return max(start_of(span), span.get("end", 0))


def _answer(span: Piece) -> list[Message]:
    if gap := span.get("output_gap"):
        return [Message(role="assistant", text=as_text(span.get("output")), incomplete=gap)]
    return _said(span.get("output"), "assistant")


def _said(value: object, role: Role) -> list[Message]:
    """What a whole run was given, or gave back."""
    if len(given := mapping(value)) == 1 and (inner := mapping(first(given, "request", "inputs", "kwargs"))):
        value = inner  # the one argument of the function that was traced
    found = messages_in(value, role)
    if len(found) == 1 and (named := first(mapping(value), *(_QUESTION if role == "user" else _ANSWER))):
        return [Message(role=role, text=as_text(named))] if found[0].get("text") == as_text(value) else found
    return found
