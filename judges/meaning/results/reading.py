"""Reading a result by its structure first, and by its words last."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from judges.meaning.results import programs, prose, words
from judges.meaning.results.fields import Role, role_of, says_done
from judges.meaning.results.prose import Asked
from judges.payloads import Payload, unwrap
from judges.profile import UNKNOWN_TOOL, ToolProfile
from judges.values import leaves

RECORD = 3
"""Fields of its own from which an object is a record in its own right. A report on a call has fewer."""
ENVELOPES = 4
"""How deep an outcome is looked for."""
BATCH = 200
"""Items of a list that are read. A longer one is a listing, and no report on each of several actions."""

_NOTHING = re.compile(r"0|none|null|nil|ok|false|no(?: errors?)?|n/a|success|无|")
_FLAGS = dict.fromkeys(("true", "yes", "1", "是"), True) | dict.fromkeys(("false", "no", "0", "否"), False)
_PAIRS = re.compile(
    r"(?:^|[\n,;，；|])\s*([^\W\d][\w ]{0,30})[:=：]\s*((?:[^\n,;，；|]|,(?=\d))+)|<(\w+)>([^<]*)</"
)


def is_failure(
    result: Payload, name: str = "", arguments: dict[str, Any] | None = None, tool: ToolProfile = UNKNOWN_TOOL
) -> bool | None:
    """`name` and `arguments` are the call's. They say only which words of the result were asked for."""
    if result.flagged or any(sign.marks(result.text, result.data) for sign in tool.fails_when):
        return True
    if any(sign.marks(result.text, result.data) for sign in tool.succeeds_when):
        return False
    found = _in_payload(result, Asked(name, arguments or {}, tool), 0)
    return False if found is None and tool.otherwise == "succeeded" else found


def _in_payload(result: Payload, asked: Asked, depth: int) -> bool | None:
    if result.data is not None:
        return result.flagged or _in_data(result.data, asked, depth)
    text = result.text.strip()
    if (code := programs.exit_code(text)) is not None:
        return code != 0
    if result.flagged or programs.opens_with_error(text):
        return True
    if status := programs.http_status(text):
        body = unwrap(text[text.find("{") :]).data if "{" in text else None
        if status >= 300:
            return status >= 400 or None
        if body is not None:
            return _in_data(body, asked, depth + 1)
        return None if prose.alarms(prose.own_words(text, asked)) else False
    if text.lower() in ("", "true", "null", "none") or prose.is_value(text):
        return False  # a function that returns nothing, or a value, and did not raise
    if text[0] in "{[" and text[1:2] in "{\"'":
        return None  # broken, and the part that is missing may hold the outcome
    if (found := prose.reports_failure(text, asked)) is not None:
        return found
    if not prose.is_report(text):
        return None if asked.tool.changes else False  # the document that was looked up
    pairs = {key or tag: (value or inner).strip() for key, value, tag, inner in _PAIRS.findall(text)}
    listed = not _PAIRS.sub("", text).strip() or text.startswith("<")
    if listed and (
        len(pairs) > 1 or any(role_of(k) == "status" or prose.is_value(v) for k, v in pairs.items())
    ):
        return _in_data(pairs, asked, depth)
    return None


def _in_data(data: Any, asked: Asked, depth: int) -> bool | None:
    if depth > ENVELOPES:
        return None
    if isinstance(data, dict):
        return _Object(data, asked, depth).is_failure()
    if len(data) == 1 and isinstance(data[0], dict):
        return _in_data(data[0], asked, depth + 1)
    if not asked.tool.changes or len(data) > BATCH:
        return False
    if any(item is False or (type(item) is int and 400 <= item < 600) for item in data[:2]) and len(data) < 3:
        return None  # a pair, such as (False, "why")
    # One bad item among several may be a row that was asked for, or a part of the action that failed.
    return None if any(_is_troubling(item, asked, depth) for item in data) else False


def _is_troubling(item: Any, asked: Asked, depth: int) -> bool:
    if isinstance(item, str):
        return prose.alarms(prose.own_words(item, asked))
    return isinstance(item, dict) and _Object(item, asked, depth + 1).is_troubling()


class _Object:
    """Each field may speak for failure, for success, or raise a doubt. Fields that disagree decide nothing."""

    def __init__(self, data: dict[str, Any], asked: Asked, depth: int) -> None:
        self.asked, self.depth = asked, depth
        self.by_role: dict[Role, dict[str, Any]] = defaultdict(dict)
        for key, value in data.items():
            self.by_role[role_of(key)][key] = value
        # A problem report of HTTP has a title, and no record.
        is_problem = type(data.get("status")) is int and data["status"] >= 400
        self.own = len(self.by_role["own"]) + (0 if is_problem else len(self.by_role["content"]))

    def values(self, role: Role) -> list[Any]:
        return list(self.by_role[role].values())

    def is_failure(self) -> bool | None:
        if exits := [code for code in self._exit_codes() if type(code) is int]:
            return any(exits)
        flags = {_FLAGS.get(str(value).lower()) for value in self.values("success") if value is not None}
        if False in flags or (self.by_role["cargo"].get("result") is False and self.by_role["message"]):
            return self._of_the_call(firm=True)
        if self.asked.tool.changes and self._is_an_error_by_name_and_code():
            return True
        stated = [*(False if flag else None for flag in flags), *self._stated()]
        if True in stated:
            return None if True in flags else True
        if None in stated:
            return None
        if not self.asked.tool.changes and (self.own or stated):
            return self._carried(bool(stated)) if not self.own else False
        if self._raises_doubt(bool(stated)):
            return None
        told = self._told(bool(stated))
        return told if told is not False else self._carried(bool(stated))

    def is_troubling(self) -> bool:
        """As an item of a list, or a part of a record. There, a state that is merely unknown is ordinary."""
        states = (prose.plain(value) for value in self.values("status") if isinstance(value, str))
        return (
            any(value is False for value in self.values("success"))
            or any(map(_names_an_error, self.values("error")))
            or any(type(value) is int and 400 <= value < 600 for value in self.values("status"))
            or any(prose.alarms(state) and not self.asked.wanted(state) for state in states)
        )

    def _is_an_error_by_name_and_code(self) -> bool:
        has_code = any(type(code) is int and 400 <= code < 600 for code in self.values("code"))
        return not self.depth and has_code and "error" in self.values("status")

    def _exit_codes(self) -> Iterator[Any]:
        yield from self.values("exit")
        for holder in (self.by_role["cargo"].get("metadata"), self.by_role["status"].get("outcome")):
            if isinstance(holder, dict):
                yield from (value for key, value in holder.items() if role_of(key) == "exit")

    def _of_the_call(self, firm: bool) -> bool | None:
        """Something here failed: the call, or the record that it looked up?

        A `firm` sign, such as an error field, is seldom a record's. A status such as "declined" often is.
        """
        tool = self.asked.tool
        is_record = self.own >= (1 if self.depth else RECORD) if firm else bool(self.own or self.depth)
        if not is_record or tool.known_to_change:
            return True
        return None if tool.changes else False

    def _stated(self) -> Iterator[bool | None]:
        """What the error, status and code fields say."""
        statuses = self.values("status")
        for key, value in self.by_role["error"].items():
            if _names_an_error(value):
                if statuses or self.depth or not self.asked.tool.changes:
                    done = any(isinstance(s, str) and self._status(s) is False for s in statuses)
                    yield None if done and self.asked.tool.changes else self._of_the_call(firm=True)
                else:  # `failed` and `errors` may list what a job found or left over
                    yield True if self.own < RECORD or key.lower() not in ("failed", "errors") else None
            elif type(value) is int and value and self.asked.tool.changes:
                yield None  # a count, or a code
        for key, value in self.by_role["status"].items():
            if isinstance(value, dict):
                yield _in_data(value, self.asked, self.depth + 1)
            elif isinstance(value, bool):
                yield False if value else self._of_the_call(firm=False)
            elif type(value) is int or (isinstance(value, str) and value.isdecimal()):
                yield self._code(str(value))
            elif isinstance(value, str) and value and not (key == "state" and self._is_place(value)):
                yield self._status(value)
        for key, value in self.by_role["code"].items():
            if type(value) in (int, str) and value != "":
                if "err" in key.lower() or "错误" in key:
                    yield _names_an_error(str(value).strip("0")) and self._of_the_call(firm=True)
                elif self.own < RECORD or key != "code" or prose.alarms(prose.plain(str(value))):
                    yield self._code(str(value))

    def _is_place(self, state: str) -> bool:
        return len(state) == 2 or bool({"city", "zip", "country"} & self.by_role["own"].keys())

    def _status(self, status: str) -> bool | None:
        said = prose.plain(status)
        if words.ERROR_STATUS.search(said) and not words.ALL_CLEAR.search(said):
            return self._of_the_call(firm=True)
        if not self.asked.tool.changes and self.own:
            return False
        if said in self.asked.given:
            return False
        if bad := words.BAD_STATUS.search(said) or words.REFUSED.search(said):
            return None if self.asked.wanted(bad[0]) or "partial" in said else self._of_the_call(firm=False)
        if self.own >= RECORD and words.UNDER_WAY.search(said) and not prose.alarms(said):
            return False  # the state of a whole record, and not the progress of the call
        if words.QUALIFIED.search(words.GOOD_STATUS.sub("", said)):
            return None
        if " " not in said and self.asked.wanted(said):
            return False
        # "Cancelled" and "closed" are good only where they were asked for.
        if prose.alarms(said) or re.search("cancel|closed|取消", said):
            return False if said == "已取消" and self.asked.wanted("cancel") else None
        return False if words.GOOD_STATUS.fullmatch(said) or words.CONFIRMED.search(said) else None

    def _code(self, code: str) -> bool | None:
        """0 and HTTP's 2xx are success. Any other number is a failure only if nothing else is returned."""
        if not re.fullmatch(r"-?\d{1,12}", code):
            found = self._status(code)
            return self._told(False) or None if found is None else found
        number = int(code)
        said = [prose.in_text(text, self.asked) for text in self.values("message") if isinstance(text, str)]
        if 200 <= number < 300 or (number == 0 and (self.by_role["code"] or False in said)):
            return False
        if 400 <= number < 600:
            return self._of_the_call(firm=True)
        if False in said:
            return False
        empty = not self.own and not any(self.values("cargo"))
        if True in said or (said and empty and number not in (0, 1) and not 300 <= number < 400):
            return self._of_the_call(firm=True)
        return None if self.asked.tool.changes or empty else False

    def _raises_doubt(self, assured: bool) -> bool:
        """Whether a field of the record's own may say that the action did not happen."""
        for key, value in self.by_role["own"].items():
            if value is False or (value == 0 and type(value) is int):
                alone = value is False and self.own < RECORD and not assured
                if (
                    says_done(key) and (not assured or self.own <= RECORD or self.asked.wanted(key))
                ) or alone:
                    return True
            elif value and _is_alarming(key) and not self.asked.wanted(key):
                return True
            elif not assured and isinstance(value, str) and value and not prose.is_value(value):
                if prose.plain(value) in self.asked.given:
                    continue
                said = prose.own_words(value, self.asked)
                if prose.is_report(value) and prose.alarms(said):
                    return True
                # With nothing else to go by, words that cannot be read may be the whole report.
                if self.own < RECORD and _is_sentence(said) and not words.CONFIRMED.search(said):
                    return True
            elif any(_is_troubling(part, self.asked, self.depth) for part in _objects(value)):
                return True
        bare = not (assured or self.depth) and 0 < len(self.by_role["own"]) == self.own < RECORD
        return bare and all(isinstance(v, str) and not prose.is_value(v) for v in self.values("own"))

    def _told(self, assured: bool) -> bool | None:
        """What the message says. Beside a good status it only has to be free of alarm."""
        texts = [leaf for _, leaf in leaves(self.values("message")) if isinstance(leaf, str) and leaf.strip()]
        if (not self.own and not texts) or (self.own == 1 and not self.by_role["own"]):
            texts += [
                v for k, v in self.by_role["content"].items() if k in ("text", "content") and type(v) is str
            ]
        for text in texts[:BATCH]:
            if prose.plain(text) in self.asked.given:
                continue
            found = prose.in_text(text, self.asked)
            if found and not assured and self.own < RECORD:
                return self._of_the_call(firm=True)
            if found is not False:
                said = prose.own_words(text, self.asked)
                vouched = assured or (self.own > RECORD and text.isascii())
                if not vouched or prose.alarms(said) or re.search(r"\b(?:not|no|nothing)\b|[未没不]", said):
                    return None
        return False

    def _carried(self, assured: bool) -> bool | None:
        """What the envelope holds. Its own good status may only mean that the message arrived."""
        answers: set[bool | None] = set()
        for key, value in self.by_role["cargo"].items():
            if isinstance(value, dict | list):
                found = _in_data(value, self.asked, self.depth + 1)
            elif isinstance(value, str) and prose.plain(value) not in self.asked.given:
                found = _in_payload(unwrap(value), self.asked, self.depth + 1)
                if found is None and key == "result" and " " not in value:
                    found = self._status(value)
                elif found is None and (assured or self.own >= RECORD or not self.asked.tool.changes):
                    found = None if prose.alarms(prose.own_words(value, self.asked)) else False
            else:
                found = None if value is False and self.asked.tool.changes else False
            is_quoted = self.own >= RECORD or (self.by_role["content"] and key != "output")
            answers.add(None if found and is_quoted else found)
        return True if True in answers else None if None in answers else False


def _objects(value: Any) -> Iterable[dict[str, Any]]:
    return (
        item for item in (value[:BATCH] if isinstance(value, list) else [value]) if isinstance(item, dict)
    )


@lru_cache(maxsize=1024)
def _is_alarming(field: str) -> bool:
    said = prose.plain(field)
    return prose.alarms(said) and not re.search("limit|quota|timeout|full|rate|skipped", said)


def _is_sentence(said: str) -> bool:
    return len(said.split()) > 2 or len(re.findall(r"[\u3040-\ud7af]", said)) > 4


def _names_an_error(value: Any) -> bool:
    """Not so for `null`, `"none"`, `{"code": 0}` or a number, which may be a count or a measurement."""
    return any(
        leaf is True
        or (isinstance(leaf, str) and not _NOTHING.fullmatch(leaf.strip().lower()))
        or (path and leaf)
        for path, leaf in leaves(value)
    )
