"""A case's recorded tools as an MCP server on standard input and output. The agent starts it; it calls back."""

import os
from typing import Any

import anyio
import httpx
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server


async def serve(callback: str) -> None:
    async with httpx.AsyncClient(trust_env=False, timeout=None) as client:

        async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
            offered = (await client.get(callback)).raise_for_status().json()["tools"]
            return types.ListToolsResult(
                tools=[
                    types.Tool(name=t["name"], description=t.get("description"), input_schema=t["parameters"])
                    for t in offered
                ]
            )

        async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
            answer = await client.post(callback, json={"name": params.name, "arguments": params.arguments})
            return types.CallToolResult(
                content=[types.TextContent(text=answer.raise_for_status().json()["text"])]
            )

        server: Server[Any] = Server(
            "regrade-recorded-tools", on_list_tools=list_tools, on_call_tool=call_tool
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(serve, os.environ["REGRADE_CALLBACK"])
