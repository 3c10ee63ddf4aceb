"""Whether a tool's result says that the call failed, and how."""

import re
from typing import Any, Literal

from judges.values import leaves, parse_json

ErrorClass = Literal[
    "unknown_tool",
    "environment",
    "timeout",
    "rate_limited",
    "permission_denied",
    "server_error",
    "bad_reply",
    "invalid_arguments",
    "not_found",
    "rejected",
]

# Only the opening counts: a document that a tool fetched may discuss errors anywhere in its body.
_OPENING = re.compile(
    r"""\W{0,3}(?:
        (?:tool[ _]use[ _]|tool[ ]|api[ ]|http[ ]|validation[ ]|internal[ ]server[ ])?(?:error|exception|fatal|failure)
            (?:[ ]?\(?\d{3}\)?)?\s{0,2}(?:[:：>\]!]|-\s|\.?$)
      | error[ ](?:while|when|executing|calling|running|invoking|occurred|code:|in[ ]tool)
      | (?-i:[\w.]{0,60}[a-z](?:Error|Exception))(?:[:(]|$)
      | traceback[ ]\(most[ ]recent[ ]call
      | an[ ](?:unexpected[ ])?error[ ](?:has[ ])?occurred
      | (?:(?:request|operation|call|command|tool[ ]call)[ ])?failed(?:[:.]|[ ]to[ ]|[ ]with[ ]|$)
      | (?:permission|access)[ ]denied | unauthori[sz]ed(?:[:.]|$) | forbidden(?:[:.]|$)
      | (?:(?:request|connection|operation|command)[ ])?timed[ ]out | timeout(?::[ ]\D|$)
      | connection[ ](?:refused|reset) | rate[ ]limit[ ]exceeded | service[ ]unavailable
      | (?:http[ /][\d. ]{0,4}?)[45]\d\d\b
      | [45]\d\d:?[ ](?:bad|unauth|forbid|not[ ]found|too[ ]many|internal|service|gateway|conflict|client|server)
      | (?:错误|异常|失败|エラー|fehler|erreur|erro|errore|ошибка)\s?(?:[:：，,!！\]】]|$)
      | [\u4e00-\u9fff]{2,6}(?:失败|超时|出错)(?:[:：，,。!！]|$) | 权限不足 | 无权限 | 没有权限
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:?|Command exited with code) (-?\d+)\s*$", re.M)
_DECLINED = re.compile(
    r"user (?:doesn['’]t want to (?:proceed|take)"
    r"|(?:has )?(?:rejected|declined|denied) (?:the|this) (?:tool|call|command))"
    r"|(?:rejected|declined|denied|aborted|interrupted) by (?:the )?user|用户拒绝(?:了|执行)",
    re.IGNORECASE,
)
_BAD_STATUS = {"error", "failed", "failure", "fail", "timeout", "denied", "forbidden", "错误", "失败"}
_ENVELOPE = {
    *("status", "code", "status_code", "statuscode", "http_status", "message", "msg", "detail", "details"),
    *("reason", "error", "error_code", "error_type", "data", "result", "body", "headers", "output"),
    *(
        "content",
        "request_id",
        "retryable",
        "retry_after",
        "tool",
        "title",
        "type",
        "url",
        "errcode",
        "errmsg",
    ),
}
_CLASSES: tuple[tuple[ErrorClass, str], ...] = (
    (
        "unknown_tool",
        (
            r"unknown (tool|function)|no such tool|not a valid tool"
            r"|tool \S{1,60} (not found|does not exist)|未知工具|工具不存在"
        ),
    ),
    (
        "environment",
        (
            r"no space left|disk (is )?full|quota|sandbox|network (is )?(unreachable|error)"
            r"|name resolution|\bdns\b|out of memory|connection (refused|reset)|econnre|enospc|磁盘"
            r"|配额|沙箱|网络"
        ),
    ),
    ("timeout", r"timed? ?out|deadline exceeded|\b504\b|\b408\b|超时"),
    ("rate_limited", r"rate.?limit|too many requests|\b429\b|限流|过于频繁"),
    ("permission_denied", r"permission|denied|forbidden|unauthori[sz]ed|\b40[13]\b|权限|拒绝访问|未授权"),
    (
        "server_error",
        (
            r"internal (server )?error|server.error|service.unavailable|bad gateway"
            r"|(http|status|code|error)\D{0,12}\b50[0-3]\b|^50[0-3]\b|服务器|服务不可用|内部错误"
        ),
    ),
    (
        "bad_reply",
        (
            r"(malformed|invalid|unexpected|empty|unparseable|corrupt\w*) (json )?(response|reply|output)"
            r"|(response|output) (schema )?validation|(响应|返回)(数据|结果|内容|值)?(格式|解析|不符)"
        ),
    ),
    (
        "invalid_arguments",
        (
            r"invalid.(arg|param|input|json|type)|validation"
            r"|missing.{0,12}(required|argument|parameter)|unexpected keyword|\b422\b|参数"
        ),
    ),
    ("not_found", r"not.found|no such|does not exist|\b404\b|不存在|未找到|找不到"),
)


def reads_as_error(result: str) -> bool:
    """True if the payload itself reports a failure, whatever status came with it."""
    data = parse_json(result)
    if data is not None:
        return isinstance(data, dict) and _failed_object(data)
    text = result.lstrip()
    if exit_line := _EXIT.search(text[:200]):
        return exit_line[1] != "0"
    return bool(_OPENING.match(text[:200].partition("\n")[0].rstrip()))


def _failed_object(data: dict[str, Any]) -> bool:
    fields = {str(key).lower(): value for key, value in data.items()}
    if fields.get("success") is True or fields.get("ok") is True:
        return False
    if fields.get("success") is False or fields.get("ok") is False:
        return True
    if fields.get("is_error") is True or fields.get("iserror") is True:
        return True
    for holder in (fields, fields.get("metadata")):
        for key in ("exit_code", "returncode", "exitcode"):
            if isinstance(holder, dict) and isinstance(holder.get(key), int) and holder[key] != 0:
                return True
    # A record of something that failed (a build, a payment) has fields of its own; a failed call has few.
    own_fields = len(fields.keys() - _ENVELOPE)
    error = fields.get("error") or fields.get("errors") or fields.get("error_message") or fields.get("错误")
    if isinstance(error, str) and error.lower() in ("none", "null", "ok", "false"):
        error = None
    if error and (error is True or not isinstance(error, int | float)) and own_fields <= 2:
        return True
    if own_fields:
        return fields.get("status") == "error" and own_fields <= 1
    # A common envelope: code 0 is success, and any other comes with a message.
    code = fields.get("errcode", fields.get("code"))
    if (
        type(code) is int
        and code not in (0, 1)
        and not 200 <= code < 400
        and fields.keys() & {"msg", "errmsg", "message"}
    ):
        return not fields.get("data") and not re.search(
            r"(?i)^(ok|success)|成功$", str(fields.get("msg", fields.get("message")))
        )
    codes = [fields.get(key) for key in ("status", "status_code", "statuscode", "http_status", "code")]
    return any(
        (isinstance(code, int) and 400 <= code < 600)
        or (isinstance(code, str) and code.lower() in _BAD_STATUS)
        for code in codes
    )


def classify(result: str) -> ErrorClass:
    """The class of a failed call. `rejected` is a tool that works and refuses the request."""
    text = (result if len(result) < 1000 else f"{result[:500]}\n{result[-500:]}").lower()
    return next((name for name, pattern in _CLASSES if re.search(pattern, text)), "rejected")


def was_declined(result: str) -> bool:
    """A person or a policy stopped the call before it ran."""
    return bool(_DECLINED.search(result[:300]))


def message_of(result: str) -> str:
    """The part of a failed call's result that says what went wrong."""
    data = parse_json(result)
    if data is not None:
        texts = [
            (path.lower(), value) for path, value in leaves(data) if isinstance(value, str) and value.strip()
        ]
        told = [value for path, value in texts if re.search("err|message|msg|detail|reason|错误|原因", path)]
        result = max(told or [value for _, value in texts], key=len, default=result)
    lines = [line.strip() for line in result[-4000:].splitlines() if line.strip()]
    # A traceback or a command's log ends with its cause.
    logged = "Traceback (most recent" in result or _EXIT.search(result[:200])
    return lines[-1] if logged and lines else result.strip()[:400]
