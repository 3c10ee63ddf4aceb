"""Small conversations, written in a line or two."""

import json
from itertools import count

from judges.transcript import Transcript
from loop.traces.formats.chat_messages import steps_of

_ids = count()


def user(text):
    return [{"role": "user", "content": text}]


def say(text):
    return [{"role": "assistant", "content": text}]


def call(name, result="done", /, **arguments):
    """A request and its result: two steps. With a result of None, only the request."""
    call_id = f"call_{next(_ids)}"
    request = {
        "id": call_id,
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    answer = [] if result is None else [{"role": "tool", "tool_call_id": call_id, "content": text}]
    return [{"role": "assistant", "content": None, "tool_calls": [request]}, *answer]


def log(trace_id, *parts, **fields):
    return {"id": trace_id, "messages": [message for part in parts for message in part], **fields}


def transcript(*parts, **fields):
    return Transcript(steps=steps_of([message for part in parts for message in part]), **fields)
