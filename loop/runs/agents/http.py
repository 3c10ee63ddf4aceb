"""An agent behind an HTTP endpoint, which calls back for its tools."""

import time

import httpx

from judges.errors import InputError
from judges.values import parse_json
from loop.runs.agents.base import Agent, Reply, read_reply
from loop.runs.agents.callback import Callback
from loop.runs.agents.child import MAX_OUTPUT
from loop.runs.conversation import TOO_SLOW, AgentError, Conversation


def confirm(url: str) -> None:
    """Asked with a GET and no conversation, which gives an endpoint that is wired to real tools nothing to act on."""
    try:
        answer = parse_json(httpx.get(url, timeout=10, trust_env=False).text)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise InputError(f"the agent's endpoint does not answer: {error}") from None
    if not isinstance(answer, dict) or answer.get("uses_tool_callback") is not True:
        raise InputError(
            "the endpoint was sent no case, since it might use its real tools: it has to answer "
            'a GET with {"uses_tool_callback": true}'
        )


class HttpAgent(Agent):
    def __init__(self, url: str) -> None:
        self._url, self._callback = url, Callback()
        self._client = httpx.Client(trust_env=False)

    def reply(self, talk: Conversation, deadline: float) -> Reply:
        body = b""
        with self._callback.serving(talk) as callback:
            task, left = {**talk.task(), "callback": callback}, max(deadline - time.monotonic(), 0.01)
            try:
                with self._client.stream("POST", self._url, json=task, timeout=left) as response:
                    for chunk in response.iter_bytes():
                        body += chunk
                        if time.monotonic() > deadline or len(body) > MAX_OUTPUT:
                            raise AgentError("the agent's reply passed the limit of time or size")
            except httpx.TimeoutException:
                raise AgentError(TOO_SLOW) from None
            except httpx.HTTPError as error:
                raise AgentError(f"the agent's endpoint failed: {error}") from None
        if response.status_code != 200:
            raise AgentError(f"the agent's endpoint answered {response.status_code}")
        return read_reply(parse_json(body.decode(errors="replace")))

    def close(self) -> None:
        self._callback.close()
