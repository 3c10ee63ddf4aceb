"""What was understood of some files, and what was not."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from loop.common.plurals import plural
from loop.traces.formats.columns import Columns
from loop.traces.model import Trace
from loop.traces.unread import Listener

_CALL_AS_TEXT = re.compile(
    r"<(?:tool_call|tool_use|function_calls?|invoke name|function=|\|python_tag)|\[TOOL_CALLS\]|\nAction Input:"
)
_CALL_AS_JSON = re.compile(
    r'\s*(?:```\w*\s*)?\[?\s*\{\s*"(?:name|tool|tool_name|toolName|function|type|id)"'
    r'.{0,200}?"(?:arguments|args|parameters|tool_input)"\s*:',
    re.DOTALL,
)
_PROSE = 60
"""From this many bytes on, a field with spaces or wide letters in it holds a sentence, and is no tag or id."""
_GAPS = {"hidden": "did not record", "cut_off": "cut off"}


@dataclass
class Reading:
    formats: Counter[str] = field(default_factory=Counter)
    """In how many files each was met."""
    tool_calls: int = 0
    failed_tool_calls: int = 0
    documents: int = 0
    unread: Listener = field(default_factory=Listener)

    def count(self, trace: Trace) -> None:
        calls = trace.transcript.scored_calls
        self.tool_calls += len(calls)
        self.failed_tool_calls += sum(call.failed for call in calls)
        self.documents += len(trace.transcript.documents)

    def look_over(self, trace: Trace) -> None:
        """For the signs, in any format, that a run was not read whole."""
        place, transcript = f"trace {trace.trace_id}", trace.transcript
        own = transcript.steps[transcript.scored_from - 1 :]
        if not transcript.steps:
            self.unread.hear("no step was found in it, so there is nothing to score", place)
        elif own and not any(step.role == "assistant" for step in own):
            self.unread.hear("no reply or call of the agent's was found in it", place)
        for step in own:
            if step.incomplete:
                self.unread.hear(f"the source {_GAPS[step.incomplete]} what was said in a step", place)
            is_reply = step.role == "assistant" and not step.calls
            if is_reply and (_CALL_AS_TEXT.search(step.text) or _CALL_AS_JSON.match(step.text)):
                self.unread.hear("a reply looks like a tool call, and was read as text", place)

    def look_for_prose(self, record: dict[str, Any], trace: Trace, columns: Columns) -> None:
        for name, text in record.items():
            if (
                isinstance(text, str)
                and name in trace.metadata
                and len(text.encode()) >= _PROSE
                and (" " in text or not text.isascii())
                and name != columns.of(record).get("expected")
                and not any(text in step.text for step in trace.transcript.steps)
            ):
                self.unread.hear(
                    f"the prose in `{name}` is kept with the trace, and no check sees it; "
                    f"if it is the comment, say, give --map comment={name}"
                )

    def contents(self) -> str:
        """To follow a number of traces."""
        calls = [plural(self.tool_calls, "tool call"), f"{self.failed_tool_calls:,} failed"]
        parts = calls * bool(self.tool_calls) + [plural(self.documents, "document")] * bool(self.documents)
        return f" ({', '.join(parts)})" if parts else ""

    def formats_line(self) -> str:
        named = (f"{name} ({plural(files, 'file')})" for name, files in self.formats.items())
        return f"Read as: {', '.join(named)}." if self.formats else "No file was understood."

    def gaps(self) -> list[str]:
        return [f"{gap}." for gap in self.unread.heard.values()]

    def plain(self) -> dict[str, Any]:
        return {
            "formats": dict(self.formats),
            "tool_calls": self.tool_calls,
            "failed_tool_calls": self.failed_tool_calls,
            "documents": self.documents,
            "unread": [vars(gap) for gap in self.unread.heard.values()],
        }
