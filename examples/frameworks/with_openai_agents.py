"""An OpenAI Agents SDK agent on Regrade's recorded tools.

It takes its model from OPENAI_BASE_URL and OPENAI_API_KEY.
"""

import json

from agents import Agent, FunctionTool, OpenAIChatCompletionsModel, RunConfig, Runner
from openai import AsyncOpenAI


def as_items(message):
    """The SDK takes Responses items, in which calls and results stand alone."""
    if message["role"] == "tool":
        return [
            {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
        ]
    said = [{"role": message["role"], "content": message["content"]}] if message["content"] else []
    return said + [
        {"type": "function_call", "call_id": c["id"], **c["function"]} for c in message.get("tool_calls", ())
    ]


async def run(task):
    def recorded(name, description="", parameters=None):
        async def invoke(context, arguments):
            return task.call_tool(name, json.loads(arguments))

        return FunctionTool(name, description, parameters, invoke, strict_json_schema=False)

    model = OpenAIChatCompletionsModel("gpt-4.1-mini", AsyncOpenAI())
    agent = Agent(
        "tracker",
        instructions="You track orders.",
        model=model,
        tools=[recorded(**t["function"]) for t in task.tools],
    )
    items = [item for message in task.messages for item in as_items(message)]
    result = await Runner.run(agent, items, run_config=RunConfig(tracing_disabled=True))
    usage = result.context_wrapper.usage
    task.report(
        model_calls=usage.requests, input_tokens=usage.input_tokens, output_tokens=usage.output_tokens
    )
    return result.final_output
