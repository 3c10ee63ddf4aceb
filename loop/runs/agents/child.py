"""A child process that speaks JSON Lines, with a deadline on every read and write."""

import contextlib
import json
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judges.values import parse_json
from loop.runs.conversation import TOO_SLOW, AgentError

MAX_OUTPUT = 20_000_000


class Child:
    def __init__(
        self, argv: Sequence[str], folder: Path, env: dict[str, str], fed: str | None = None
    ) -> None:
        """`fed` is all of its standard input, for a program that does not speak the protocol."""
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        try:
            # A session of its own, so that ending it also ends what it started.
            self._process = subprocess.Popen(
                argv,
                cwd=folder,
                env=env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise AgentError(f"the agent did not start: {error}") from None
        assert self._process.stdin and self._process.stdout
        self._in, self._out = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._in, False)
        self._unsent, self._unread = (fed or "").encode(errors="replace"), bytearray()
        self._input_ends = fed is not None
        self.other_output = ""
        """What it printed that was not a message."""

    def send(self, message: dict[str, Any]) -> None:
        """It is written while `receive` waits, so a child that never reads cannot block this process."""
        self._unsent += json.dumps(message).encode() + b"\n"

    def receive(self, deadline: float) -> dict[str, Any] | None:
        """The next message, or None once the child has ended its output."""
        while (line := self._line(deadline)) is not None:
            message = parse_json(line)
            if isinstance(message, dict) and message.get("type") in ("ready", "call", "reply", "error"):
                return message
            self.other_output += line + "\n"
        return None

    def _line(self, deadline: float) -> str | None:
        while (end := self._unread.find(b"\n")) < 0:
            if len(self._unread) + len(self.other_output) > MAX_OUTPUT:
                raise AgentError(f"the agent wrote more than {MAX_OUTPUT // 10**6} MB")
            if self._unsent:
                try:
                    self._unsent = self._unsent[os.write(self._in, self._unsent) :]
                except BlockingIOError:
                    pass
                except BrokenPipeError:
                    self._unsent = b""
            if self._input_ends and not self._unsent and self._process.stdin:
                self._process.stdin.close()
            left = deadline - time.monotonic()
            if left <= 0:
                raise AgentError(TOO_SLOW)
            if select.select([self._out], [self._in] if self._unsent else [], [], left)[0]:
                if not (chunk := os.read(self._out, 1 << 16)) and not self._unread:
                    return None
                self._unread += chunk or b"\n"
        line = self._unread[:end].decode(errors="replace")
        del self._unread[: end + 1]
        return line

    def exit_status(self, seconds: float = 2) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def last_words(self) -> str:
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 1000))
        lines = self._errors.read().decode(errors="replace").strip().splitlines()
        return f": {lines[-1][:300]}" if lines else ""

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with self._process, self._errors:
            pass
