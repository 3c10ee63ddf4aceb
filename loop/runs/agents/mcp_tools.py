"""A case's recorded tools as an MCP server on standard input and output. The agent starts it; it calls back."""

import asyncio
import os
from typing import Any

import httpx
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server


async def _ask(method: str, body: Any = None) -> Any:
    async with httpx.AsyncClient(trust_env=False, timeout=None) as client:
        return (
            (await client.request(method, os.environ["REGRADE_CALLBACK"], json=body))
            .raise_for_status()
            .json()
        )


async def _list_tools(context: Any, params: Any) -> types.ListToolsResult:
    tools = [
        types.Tool(name=tool["name"], description=tool.get("description"), input_schema=tool["parameters"])
        for tool in (await _ask("GET"))["tools"]
    ]
    return types.ListToolsResult(tools=tools)


async def _call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
    answer = await _ask("POST", {"name": params.name, "arguments": params.arguments})
    return types.CallToolResult(content=[types.TextContent(text=answer["text"])])


async def _serve() -> None:
    server: Server[Any] = Server("regrade-recorded-tools", on_list_tools=_list_tools, on_call_tool=_call_tool)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


if __name__ == "__main__":
    asyncio.run(_serve())
