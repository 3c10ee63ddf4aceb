"""A case's tools over HTTP on loopback, at an address that cannot be guessed and lasts one turn."""

import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from judges.values import parse_json
from loop.runs.agents.child import MAX_OUTPUT
from loop.runs.conversation import AgentError, Conversation


class Callback:
    def __init__(self) -> None:
        self._server = _Server(("127.0.0.1", 0), _Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    @contextmanager
    def serving(self, talk: Conversation) -> Iterator[str]:
        path = f"/{secrets.token_urlsafe(24)}"
        self._server.turn, self._server.fault = (path, talk), None
        try:
            yield f"http://127.0.0.1:{self._server.server_port}{path}"
        finally:
            self._server.turn = None
        if self._server.fault:
            raise self._server.fault

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    daemon_threads = True
    turn: tuple[str, Conversation] | None = None
    fault: AgentError | None = None


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def _talk(self) -> Conversation | None:
        turn = self.server.turn
        if turn and secrets.compare_digest(self.path.encode(), turn[0].encode()):
            return turn[1]
        self._answer(404, {"error": "this turn is over"})
        return None

    def do_GET(self) -> None:
        if talk := self._talk():
            self._answer(200, {"tools": talk.offered_tools()})

    def do_POST(self) -> None:
        if talk := self._talk():
            size = self.headers.get("Content-Length", "")
            call = (
                parse_json(self.rfile.read(int(size)).decode(errors="replace"))
                if size.isdecimal() and int(size) <= MAX_OUTPUT
                else None
            )
            try:
                if not isinstance(call, dict):
                    raise AgentError(
                        "the agent sent the tool callback something other than {name, arguments}"
                    )
                self._answer(200, {"text": talk.call_tool(call.get("name"), call.get("arguments"))})
            except AgentError as error:
                self.server.fault = error
                self._answer(400, {"error": str(error)})

    def _answer(self, status: int, body: dict[str, Any]) -> None:
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """The path is a credential."""
