"""Claude Code's session files. One file is one trace, with the sub-agents that it holds."""

from collections.abc import Iterable
from typing import Any

from loop.traces.formats.fields import identifier, mapping, moment, tokens, word
from loop.traces.formats.messages import read_message
from loop.traces.formats.session_log import SessionLog
from loop.traces.model import Span, Trace

_NOT_TYPED = (
    *("<command-", "<local-command-", "<system-reminder>"),
    *("<task-notification>", "[Request interrupted"),
)
_BOOKKEEPING = ("queue-operation", "file-history-snapshot")


def opens(value: dict[str, Any]) -> bool:
    is_message = value.keys() >= {"parentUuid", "sessionId"}
    return is_message or "leafUuid" in value or value.get("type") in _BOOKKEEPING


def read(lines: Iterable[dict[str, Any]]) -> Trace:
    log = SessionLog()
    calls: dict[str, Span] = {}
    seen: set[str] = set()
    last: dict[str, Any] = {}
    has_main = False
    for line in lines:
        message, at = mapping(line.get("message")), moment(line.get("timestamp"))
        role = word(message.get("role") or line.get("type")).strip().lower()
        uuid = word(line.get("uuid"))
        if uuid in seen or (role not in ("user", "assistant") and "content" not in message):
            continue
        seen |= {uuid} - {""}
        last, has_main = line, has_main or not line.get("isSidechain")
        synthetic = message.get("model") == "<synthetic>"
        call = None
        if role == "assistant" and not synthetic:
            # One call is written as a line for each block, and the last has its final usage.
            reply_id = identifier(message.get("id"))
            call = calls.get(reply_id or "") or log.model_call(word(message.get("model")), at, reply_id)
            calls[reply_id or call.span_id] = call
            if message.get("usage"):
                call.input_tokens, call.output_tokens = tokens(message["usage"])
        for step in read_message({**message, "role": role}):
            injected = any(map(line.get, ("isMeta", "isCompactSummary", "isSidechain")))
            if synthetic or (step["role"] == "user" and (injected or step["text"].startswith(_NOT_TYPED))):
                step["role"] = "system"
            if line.get("isSidechain") and has_main:
                step["agent"] = word(line.get("agentId")) or "sub-agent"
            log.add(step, at, call)
    # A resumed file opens with the lines of the session before it, so its own id is the last.
    session = identifier(last.get("sessionId")) or ""
    metadata = {key: last[key] for key in ("cwd", "gitBranch", "version") if last.get(key)}
    if has_main:
        return log.trace(trace_id=session, metadata=metadata)
    own = identifier(last.get("agentId"))
    return log.trace(trace_id=f"agent-{own}" if own else "", metadata=metadata | {"parent_trace_id": session})
