"""A LangGraph agent on Regrade's recorded tools. It takes its model from OPENAI_BASE_URL and OPENAI_API_KEY."""

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool


def run(task):
    def recorded(name, description="", parameters=None):
        return StructuredTool(
            name=name,
            description=description,
            args_schema=parameters,
            func=lambda **given: task.call_tool(name, given),
        )

    tools = [recorded(**tool["function"]) for tool in task.tools]
    graph = create_agent("openai:gpt-4.1-mini", tools, system_prompt="You track orders.")
    return graph.invoke({"messages": task.messages})["messages"][-1].text
