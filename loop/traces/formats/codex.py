"""Codex CLI rollouts. One file is one trace; a sub-agent has a file, and so a trace, of its own."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from loop.traces.formats.blocks import Message
from loop.traces.formats.fields import dig, identifier, mapping, moment, objects, tokens, word
from loop.traces.formats.messages import is_message, read_messages
from loop.traces.formats.session_log import SessionLog
from loop.traces.model import Span, Trace
from loop.traces.unread import left_unread

_INJECTED = re.compile(r"\s*(?:<[a-z_ ]+>|# AGENTS\.md)")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_ENDS = ("exec_command_end", "patch_apply_end", "mcp_tool_call_end")


def opens(value: dict[str, Any]) -> bool:
    return value.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in value


def read(lines: Iterable[dict[str, Any]]) -> Trace:
    rollout = _Rollout()
    for line in lines:
        rollout.take(word(line.get("type")), mapping(line.get("payload")), moment(line.get("timestamp")))
    meta = rollout.meta
    parent = dig(meta, "source.subagent.thread_spawn.parent_thread_id")
    metadata = {"cwd": meta.get("cwd"), "version": meta.get("cli_version"), "parent_trace_id": parent}
    instructions = meta.get("base_instructions")
    return rollout.log.trace(
        trace_id=identifier(meta.get("id")) or "",
        system_prompt=word(dig(instructions, "text")) or word(instructions) or None,
        metadata={key: value for key, value in metadata.items() if value},
    )


class _Rollout:
    def __init__(self) -> None:
        self.log = SessionLog()
        self.meta: dict[str, Any] = {}
        self._context: dict[str, Any] = {}
        self._call: Span | None = None
        """The model call that is being written, until its tokens are counted."""
        self._total = (0, 0)
        self._failed: set[str | None] = set()
        self._results: dict[str | None, Message] = {}
        self._asked: Message | None = None

    def take(self, kind: str, payload: dict[str, Any], at: datetime | None) -> None:
        if kind == "session_meta":
            self.meta = self.meta or payload  # a fork goes on to replay its parent's
        elif kind == "turn_context":
            self._context = payload
        elif kind == "response_item" and is_message(payload):
            for step in read_messages([payload]):
                self._step(step, at)
        elif kind == "response_item" and payload.get("type") != "ghost_snapshot":
            left_unread(f"Codex items of the type {word(payload.get('type'))[:40]!r} were left out")
        elif kind == "event_msg":
            self._event(word(payload.get("type")), payload, at)

    def _step(self, step: Message, at: datetime | None) -> None:
        if step["role"] == "assistant":
            if self._call and self._call.step != len(self.log.steps) and not step.get("calls"):
                self._call = None  # a release that counts no tokens
            self._call = self._call or self.log.model_call(word(self._context.get("model")), at)
        elif step["role"] == "user":
            self._asked = step
            if _INJECTED.match(step["text"]):
                step["role"] = "system"
        elif step["role"] == "tool":
            call_id = step.get("call_id")
            code = _exit_code(step["text"])
            step["is_error"] = step["is_error"] or call_id in self._failed or bool(code)
            self._failed.discard(call_id)
            self._results[call_id] = step
            for request in self.log.requests(call_id)[:1] if code is not None else ():
                request["executed"] = True
        self.log.add(step, at, self._call if step["role"] == "assistant" else None)

    def _event(self, kind: str, event: dict[str, Any], at: datetime | None) -> None:
        item = mapping(event.get("item")) if kind == "item_completed" else {}
        if kind == "user_message" or item.get("type") == "UserMessage":
            parts = (word(part.get("text")) for part in objects(item.get("content")))
            typed = word(event.get("message")) or "\n".join(parts)
            if self._asked and typed.strip() in self._asked["text"]:
                self._asked["role"] = "user"
        elif kind == "token_count":
            self._count(mapping(event.get("info")), at)
        elif kind in _ENDS or "exit_code" in item:
            self._ended(item or event)

    def _count(self, info: dict[str, Any], at: datetime | None) -> None:
        usage = mapping(info.get("total_token_usage"))
        read, written = (count or 0 for count in tokens(usage))
        own_read, own_written = tokens(info.get("last_token_usage"))
        if usage and not any(self._total) and own_read is not None and own_written is not None:
            # A fork or a resumed session starts from the total of the one before it.
            self._total = max(read - own_read, 0), max(written - own_written, 0)
        if not usage or (read, written) == self._total:
            return
        call = self._call or self.log.model_call(word(self._context.get("model")), at)
        before = self._total if read >= self._total[0] and written >= self._total[1] else (0, 0)
        call.input_tokens, call.output_tokens = read - before[0], written - before[1]
        if turn := word(self._context.get("turn_id")):
            call.reply_id = f"{turn}:{read}:{written}"
        self._total, self._call = (read, written), None

    def _ended(self, event: dict[str, Any]) -> None:
        call_id = identifier(event.get("call_id") or event.get("id"))
        result = mapping(event.get("result"))
        reported = "Err" in result or dig(result, "Ok.isError")
        failed = bool(event.get("exit_code") or event.get("success") is False or reported)
        if waiting := self.log.requests(call_id):
            waiting[0]["executed"] = event.get("status") != "declined"
            self._failed |= {call_id} if failed else set()
        elif failed and call_id in self._results:  # a long command ends after its first output
            self._results[call_id]["is_error"] = True


def _exit_code(output: str) -> int | None:
    """From the header that Codex writes, never from what the command printed."""
    if written := _EXIT.search(output[:400].partition("Output:")[0]):
        return int(written[1])
    code = dig(output, "metadata.exit_code")
    return code if isinstance(code, int) else None
