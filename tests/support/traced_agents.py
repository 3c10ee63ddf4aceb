"""Agents traced by the real libraries, run as `python traced_agents.py KIND`, against a model server of their own."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

QUESTION, ANSWER = "北京和火星的天气怎么样？", "北京是晴天；火星的查询失败了。"


class Provider(BaseHTTPRequestHandler):
    """Asks for two lookups at once, and then answers."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        calls = [
            {
                "id": f"c{n}",
                "type": "function",
                "function": {"name": "weather", "arguments": json.dumps({"city": city})},
            }
            for n, city in enumerate(("北京", "火星"))
        ]
        message = (
            {"content": ANSWER} if messages[-1]["role"] == "tool" else {"content": None, "tool_calls": calls}
        )
        reply = {
            **{"id": f"reply-{len(messages)}", "object": "chat.completion", "created": 1, "model": "small"},
            "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107},
        }
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def weather(city: str) -> str:
    """The weather in a city."""
    if city != "北京":
        raise TimeoutError("the weather service timed out")
    return "晴"


def with_agents_sdk(url):
    import agents
    from openai import AsyncOpenAI

    class Lines(agents.TracingProcessor):
        """Logs starts as well as ends, so each span is written twice."""

        def write(self, item):
            print(json.dumps(item.export()))

        on_trace_start = on_trace_end = on_span_start = on_span_end = write
        shutdown = force_flush = lambda self: None

    agents.set_trace_processors([Lines()])
    model = agents.OpenAIChatCompletionsModel("small", AsyncOpenAI(base_url=url, api_key="none"))
    agent = agents.Agent(
        name="forecaster", instructions="Be brief.", tools=[agents.function_tool(weather)], model=model
    )
    agents.Runner.run_sync(agent, QUESTION, run_config=agents.RunConfig(group_id="chat-1"))


def with_opentelemetry(url, console):
    from openai import OpenAI
    from openinference.instrumentation.openai import OpenAIInstrumentor
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter() if console else OTLPSpanExporter()))
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    tracer, client = provider.get_tracer("forecaster"), OpenAI(base_url=url, api_key="none")
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": QUESTION}]
    print("[INFO] starting the agent")
    with tracer.start_as_current_span("forecaster", attributes={"openinference.span.kind": "AGENT"}):
        while calls := (
            reply := client.chat.completions.create(model="small", messages=messages).choices[0].message
        ).tool_calls:
            messages.append(reply.model_dump(exclude_none=True))
            for call in calls:
                told = {"gen_ai.tool.name": "weather", "gen_ai.tool.call.arguments": call.function.arguments}
                try:
                    with tracer.start_as_current_span(
                        "execute_tool", attributes={"gen_ai.operation.name": "execute_tool", **told}
                    ) as span:
                        result = weather(**json.loads(call.function.arguments))
                        span.set_attribute("gen_ai.tool.call.result", result)
                except TimeoutError:
                    result = "no answer"
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
            print("the tools have run")
    provider.shutdown()


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/v1"
    if sys.argv[1] == "agents-sdk":
        with_agents_sdk(address)
    else:
        with_opentelemetry(address, console=sys.argv[1] == "console")
