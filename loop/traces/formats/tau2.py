"""tau2-bench results.

Each simulation is one trace; the tasks and the detail of the reward hold the answer, and are left out.
"""

from collections.abc import Iterator
from typing import Any

from judges.transcript import Transcript
from loop.traces.formats.chat_messages import steps_of, usage_of
from loop.traces.formats.fields import dig, identifier, moment, outcome, total
from loop.traces.formats.messages import tool_schemas
from loop.traces.model import Trace


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("simulations"), list)


def runs(value: dict[str, Any]) -> Iterator[Any]:
    return ((value.get("info"), simulation) for simulation in value["simulations"])


def read(run: tuple[Any, Any]) -> Trace:
    info, simulation = run
    if not isinstance(simulation, dict) or not isinstance(simulation.get("messages"), list):
        raise ValueError("a simulation is an object with a list of `messages`")
    messages = [_as_chat(message) for message in simulation["messages"]]
    steps = steps_of(messages)
    own = [message for message in messages if message["role"] == "assistant"]
    seconds, cost = total([simulation.get("duration")]), total([simulation.get("agent_cost")])
    tools = tool_schemas(dig(info, "environment_info.tool_defs"))
    return Trace(
        trace_id=identifier(simulation.get("id")) or "",
        transcript=Transcript(steps=steps, tools=tools, usage=usage_of(own, seconds=seconds, cost=cost)),
        outcome=outcome({"reward": dig(simulation, "reward_info.reward")}),
        task_id=identifier(simulation.get("task_id")),
        trial=identifier(simulation.get("trial")),
        model=dig(info, "agent_info.llm"),
        started_at=moment(simulation.get("start_time")),
        system_prompt=dig(info, "environment_info.policy"),
    )


def _as_chat(message: Any) -> Any:
    if not isinstance(message, dict) or message.get("role") != "tool":
        return message
    if message.get("requestor") == "user":  # the simulated user's own tools, which the agent never sees
        return {"role": "system", "content": "[the user used a tool of their own]"}
    return {**message, "tool_call_id": message.get("id")}
