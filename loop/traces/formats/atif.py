"""ATIF, Harbor's trajectory format. Embedded sub-agents join the trace; paths to other files are not followed."""

from typing import Any

from judges.values import show
from loop.traces.formats.blocks import Message, request_of, text_of
from loop.traces.formats.fields import (
    dig,
    figure,
    first,
    identifier,
    mapping,
    moment,
    objects,
    outcome,
    plain_values,
    tokens,
    total,
    word,
)
from loop.traces.formats.messages import is_message, read_messages, tool_schemas
from loop.traces.formats.session_log import SessionLog
from loop.traces.model import Trace


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and word(value.get("schema_version")).startswith("ATIF-v")


def read(run: dict[str, Any]) -> Trace:
    if not run["schema_version"].startswith("ATIF-v1"):
        raise ValueError(f"this Regrade reads ATIF 1.x, not {show(run['schema_version'])}")
    walk = _Walk()
    walk.trajectory(run, "")
    agent = mapping(run.get("agent"))
    return walk.log.trace(
        total(walk.costs),
        tool_schemas(agent.get("tool_definitions")),
        walk.calls,
        trace_id=identifier(first(run, "trajectory_id", "session_id")) or "",
        session_id=identifier(run.get("session_id")),
        outcome=outcome(run),
        metadata={f"agent_{key}": value for key, value in plain_values(agent).items()},
    )


class _Walk:
    def __init__(self) -> None:
        self.log = SessionLog()
        self.costs: list[float | None] = []
        self.calls, self._names_models = 0, False

    def trajectory(self, run: dict[str, Any], agent: str) -> None:
        steps = run.get("steps")
        if not isinstance(steps, list) or len(objects(steps)) < len(steps):
            raise ValueError(f"`steps` is a list of objects, not {show(steps)}")
        subs = enumerate(objects(run.get("subagent_trajectories")))
        embedded = {str(sub.get("trajectory_id") or number): sub for number, sub in subs}
        model = word(dig(run, "agent.model_name"))
        asked, mid_turn = None, False
        for number, step in enumerate(steps, 1):
            try:
                message = _message(step, agent)
            except ValueError as error:
                raise ValueError(f"step {number}: {error}") from None
            if step["source"] == "user":
                # Relay's exporter repeats the question before each model call of a turn.
                repeated, asked = mid_turn and message["text"] == asked, message["text"]
                if repeated:
                    continue
            elif step["source"] == "agent":
                mid_turn = bool(message["calls"])
            self._add(step, message, model)
            for result in objects(dig(step, "observation.results")):
                for ref in objects(result.get("subagent_trajectory_ref")):
                    self._embedded(embedded.pop(str(ref.get("trajectory_id")), None))
                if "content" in result or result.get("source_call_id"):
                    self.log.add(_result(result, message), moment(step.get("timestamp")))
            if step.get("is_copied_context") and not self.calls:
                self.log.scored_from = len(self.log.steps) + 1
        for unreferenced in embedded.values():
            self._embedded(unreferenced)

    def _embedded(self, run: dict[str, Any] | None) -> None:
        if run:
            self.trajectory(run, word(dig(run, "agent.name")) or "sub-agent")

    def _add(self, step: dict[str, Any], message: Message, model: str) -> None:
        at, call = moment(step.get("timestamp")), None
        count = figure(step.get("llm_call_count"))
        if step["source"] == "agent" and not step.get("is_copied_context") and count != 0:
            call = self.log.model_call(word(step.get("model_name")) or model, at)
            call.input_tokens, call.output_tokens = tokens(step.get("metrics"))
            self.costs.append(figure(dig(step, "metrics.cost_usd")))
            self.calls += int(count or 1)
            self._names_models |= "model_name" in step
            if self._names_models and not first(step, "model_name", "metrics", "tool_calls"):
                self.log.echoes.add(call.span_id)
        if call or message["text"] or message["calls"]:
            self.log.add(message, at, call)


def _message(step: dict[str, Any], agent: str) -> Message:
    source, said = step.get("source"), step.get("message")
    if source not in ("system", "user", "agent"):
        raise ValueError(f"the source is {show(source)}; use system, user or agent")
    message: Message = {"role": "assistant" if source == "agent" else "system" if agent else source}
    inner = said if isinstance(said, list) else [said]
    if inner and all(map(is_message, inner)):  # early exporters wrote whole chat messages here
        wanted = "assistant" if source == "agent" else source
        last = next((m for m in reversed(read_messages(inner)) if m["role"] == wanted), message)
        message["text"], message["reasoning"] = last.get("text", ""), last.get("reasoning", "")
    else:
        message["text"], message["reasoning"] = text_of(said), text_of(step.get("reasoning_content"))
    message["calls"] = [request_of(call) for call in objects(step.get("tool_calls"))]
    if agent:
        message["agent"] = agent
    return message


def _result(result: dict[str, Any], reply: Message) -> Message:
    call_id = identifier(result.get("source_call_id"))
    if not call_id and len(reply["calls"]) == 1:
        call_id = reply["calls"][0]["id"]
    # With no call to answer, it is what the environment printed.
    step: Message = {"role": "tool" if call_id else "system", "text": text_of(result.get("content"))}
    if call_id:
        step["call_id"], step["is_error"] = call_id, dig(result, "extra.metadata.status") == "error"
    if "agent" in reply:
        step["agent"] = reply["agent"]
    return step
