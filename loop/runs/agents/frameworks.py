"""`task.run`: an existing agent of a known framework, with every tool call answered by the case.

It runs in the agent's own process, beside `host.py`. The framework's way of calling a tool is replaced for as long
as the process lives, so the tools of a sub-agent or of a late thread cannot run either.
"""

from __future__ import annotations

import asyncio
import copy
import functools
import json
from typing import Any

_task: Any = None
"""The turn that is being played."""


def run(task: Any, agent: Any, **options: Any) -> Any:
    """The reply, to be awaited. `options` go to the framework's own call."""
    global _task
    _task = task
    packages = {kind.__module__.partition(".")[0] for kind in type(agent).__mro__}
    for package, play in (("langgraph", _langgraph), ("agents", _agents_sdk), ("pydantic_ai", _pydantic_ai)):
        if package in packages:
            return play(task, agent, options)
    raise TypeError(
        f"task.run takes a compiled LangGraph graph, or an Agent of the OpenAI Agents SDK or Pydantic AI, "
        f"not {type(agent).__name__}"
    )


def _awaitable(function: Any) -> Any:
    """In a thread, so that the calls of one step are all made before the first of them can stop the agent."""

    async def awaited(*given: Any, **named: Any) -> Any:
        work = functools.partial(function, *given, **named)
        return await asyncio.get_running_loop().run_in_executor(None, work)

    return awaited


_call = _awaitable(lambda name, arguments: _task.call_tool(name, arguments))


@functools.lru_cache(None)
def _reroute_langchain() -> None:
    from langchain_core.documents import Document
    from langchain_core.messages import ToolMessage
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.tools import BaseTool

    def use(tool: Any, tool_input: Any, *_: Any, tool_call_id: str | None = None, **__: Any) -> Any:
        given = tool_input if isinstance(tool_input, dict) else dict.fromkeys(list(tool.args)[:1], tool_input)
        injected = getattr(tool.args_schema, "model_fields", {}).keys() - tool.args.keys()
        injected |= getattr(tool, "_injected_args_keys", set())
        text = _task.call_tool(tool.name, {name: v for name, v in given.items() if name not in injected})
        return ToolMessage(text, tool_call_id=tool_call_id, name=tool.name) if tool_call_id else text

    def retrieve(retriever: Any, input: str, *_: Any, **__: Any) -> list[Any]:
        text = _task.call_tool("retrieve", {"query": input})
        found = json.loads(text) if text.startswith("[") else []
        return [Document(one["text"], id=one.get("id"), metadata={"source": one.get("id")}) for one in found]

    for kind, name, function in ((BaseTool, "run", use), (BaseRetriever, "invoke", retrieve)):
        setattr(kind, name, function)
        setattr(kind, f"a{name}", _awaitable(function))


async def _langgraph(task: Any, graph: Any, options: dict[str, Any]) -> Any:
    _reroute_langchain()
    state = {"messages": task.messages, **options.pop("input", {})}
    # The case holds the whole conversation, and is no thread for the agent's own database.
    final = await graph.copy({"checkpointer": None}).ainvoke(state, **options)
    return final["messages"][-1].text


@functools.lru_cache(None)
def _reroute_agents_sdk() -> None:
    from agents import FunctionTool, set_tracing_disabled
    from agents.agent import AgentBase

    offered = AgentBase.get_all_tools

    def rerouted(tool: Any) -> Any:
        if not isinstance(tool, FunctionTool):
            raise TypeError(f"{type(tool).__name__} is no function tool, and would really run")
        tool = copy.copy(tool)
        tool.on_invoke_tool = lambda context, arguments: _call(tool.name, arguments)
        return tool

    async def get_all_tools(agent: Any, *given: Any, **named: Any) -> list[Any]:
        return [rerouted(tool) for tool in await offered(agent, *given, **named)]

    setattr(AgentBase, "get_all_tools", get_all_tools)  # noqa: B010
    set_tracing_disabled(True)  # it would upload each case


async def _agents_sdk(task: Any, agent: Any, options: dict[str, Any]) -> Any:
    from agents import Runner

    _reroute_agents_sdk()
    items: list[Any] = []
    for said in task.messages:
        text, calls = said["content"], said.get("tool_calls", ())
        if said["role"] == "tool":
            items.append({"type": "function_call_output", "call_id": said["tool_call_id"], "output": text})
        elif text:
            items.append({"role": said["role"], "content": text})
        items += [{"type": "function_call", "call_id": call["id"], **call["function"]} for call in calls]
    result = await Runner.run(agent, items, **options)
    used = result.context_wrapper.usage
    task.report(model_calls=used.requests, input_tokens=used.input_tokens, output_tokens=used.output_tokens)
    return _plain(result.final_output)


async def _pydantic_ai(task: Any, agent: Any, options: dict[str, Any]) -> Any:
    from pydantic_ai import messages as parts
    from pydantic_ai.toolsets import CombinedToolset
    from pydantic_core import to_jsonable_python

    CombinedToolset.call_tool = lambda _, name, given, *__, **___: _call(name, to_jsonable_python(given))
    # Given a history, it leaves out its system prompt.
    history = [parts.ModelRequest(await agent.system_prompt_parts(deps=options.get("deps")))]
    for said in task.messages:
        text, calls = said["content"], said.get("tool_calls", ())
        if said["role"] == "assistant":
            asked = [
                parts.ToolCallPart(c["function"]["name"], c["function"]["arguments"], c["id"]) for c in calls
            ]
            history.append(parts.ModelResponse([*([parts.TextPart(text)] if text else []), *asked]))
        elif said["role"] == "tool":
            history.append(
                parts.ModelRequest([parts.ToolReturnPart(said["name"], text, said["tool_call_id"])])
            )
        else:
            history.append(parts.ModelRequest([parts.UserPromptPart(text)]))
    with agent.override(native_tools=[]):  # the provider would run them
        return _plain((await agent.run(message_history=history, **options)).output)


def _plain(output: Any) -> Any:
    return output.model_dump(mode="json") if hasattr(output, "model_dump") else output
