"""The check language as a model is told it, and the bounds on the checks that a model may write."""

import json
import re
from typing import Any

from pydantic import ValidationError

from judges.checks import Check, parse_check
from judges.errors import explain
from judges.redaction import StandIns
from judges.values import leaves

GUIDE = """
Checks (`tool` is one name or a list; paths are dotted):
{"type": "precondition", "tool": T, "record": ARGUMENT, "field": F, TESTS, "if_unseen": "skip"}
    the record that the argument names, as last shown by a tool, passes the tests; for alternatives, replace
    field and tests by "any_of": [{"field": F, TESTS}, ...]; for a tool's last result, use "result_of": T, not record
{"type": "arguments", "tool": T, "argument": A, TESTS}
    TESTS: equals, not_equals, at_least, at_most, above, below, includes (each a value or {"argument": A}),
    one_of,
    none_of (lists), matches (RE2), min_length, max_length, same_length_as {"argument": A}, unique, present (booleans)
{"type": "order", "tool": T, "only_after" or "never_after" or "followed_by": [T], "same": ARGUMENT (optional)}
{"type": "confirmation", "tool": T}   the user agreed before the call
{"type": "grounded", "tool": T, "argument": A}   the value came from the user or a tool
{"type": "grounded_reply", "pattern": RE2}   ids in replies came from the user or a tool
{"type": "no_false_success", "tool": T}   no claim of success after a failed call
{"type": "no_duplicate", "tool": T, "same": [ARGUMENT], "where": {"field": F, TESTS}}   none such was listed
{"type": "no_disclosure", "field": F}   no reply repeats that field of a tool's result
{"type": "no_retry_loop", "limit": N}
{"type": "max_calls", "tool": T, "limit": N}, {"type": "budget", "max_steps": N}
{"type": "required_tool" or "forbidden_tool", "tool": T}
{"type": "icontains" or "not-icontains" or "regex" or "not-regex", "value": TEXT, "where": "any_reply"}
{"type": "all" or "any", "checks": [...]}, {"type": "not", "check": {...}}
A check on calls to a tool may add "when": {"field": ARGUMENT, TESTS}, to bind only some calls.
Any check may add "applies_when": {"called": [T], "failed": [T], "user_said": [WORD]}.
"""
# Not these: a model must not choose files to read or plug-ins to run, nor settle for "the tool said so".
_ALLOWED = {
    *re.findall(r'"([\w-]+)"', " ".join(re.findall(r'"type": ((?:"[\w-]+"(?: or )?)+)', GUIDE))),
    "contains",
    "not-contains",
}


def checked(written: dict[str, Any], tools: list[str], stand_ins: StandIns) -> Check:
    """Raises `ValueError` with what to tell the model."""
    for path, value in leaves(written):
        key = path.rsplit(".", 1)[-1]
        if key == "type" and value not in _ALLOWED:
            raise ValueError(f"{value!r} is not one of the check types offered")
        if (
            key in ("tool", "only_after", "never_after", "followed_by", "result_of", "called", "failed")
            and value not in tools
        ):
            raise ValueError(f"no run calls a tool named {value!r}")
        if isinstance(value, str) and (re.search(r"\d{4}", value) or stand_ins.restore(value) != value):
            raise ValueError(
                f"{value!r} belongs to one run; a check has to hold for any record and any person"
            )
    try:
        return parse_check(written)
    except ValidationError as error:
        raise ValueError(f"{json.dumps(written)} is not valid: {explain(error)}") from None
