"""How programs report failure: exit codes, and the messages of runtimes, shells and HTTP."""

import re

from judges.meaning.patterns import deferred

WRAPPER_LINES = 8
"""A wrapper states the exit code this near the start or the end. Further in, it is the command's own output."""

# Only the opening counts: a document that a tool fetched may discuss errors anywhere in its body.
_OPENING = deferred(
    r"""\W{0,3}(?:
        (?:tool[ _]use[ _]|internal[ ]server[ ]|(?!no[ ]|last[ ]|common[ ]|standard[ ]|mean[ ]|total[ ])[a-z]{2,14}[ ])?
            (?:error|exception|fatal|failure)(?:[ ]?[(\[]?(?:\d{3,5}|(?-i:[A-Z_]{4,30}))[)\]]?)?
            \s{0,2}(?:[:：>\]!]|-\s|\.?$)
      | [\w.-]{1,20}(?::[ ](?:error|fatal):|[ ]err!|:[ ]\*\*\*[ ])
      | error[ ](?:while|when|executing|calling|running|invoking|occurred|code:|in[ ]tool)
      | (?-i:[\w.]{0,60}[A-Za-z](?:Error|Exception))(?:[:(]|$)
      | traceback[ ]\(most[ ]recent[ ]call
      | an[ ](?:unexpected[ ])?error[ ](?:has[ ])?occurred
      | (?:(?:request|operation|call|command|tool|execution|import|connection|authentication|validation|query
        |upload|download|write|fetch)[ ]){0,2}failed(?:[:.]|[ ]to[ ]|[ ]with[ ]|$)
      | (?:could[ ]not|couldn't|unable[ ]to|cannot)[ ](?:connect|resolve|reach|open|write|execute|complete|process)\b
      | (?:[\w./-]{1,40}:[ ])(?:[^:\n]{1,150}:[ ]){0,3}
        (?:no[ ]such[ ]file[ ]or[ ]directory|command[ ]not[ ]found|permission[ ]denied|no[ ]space[ ]left[ ]on[ ]device)$
      | curl:[ ]\(\d+\) | errno[ ]-?\d+\] | (?-i:E(?:NOENT|ACCES|NOSPC|CONNREFUSED|CONNRESET|TIMEDOUT|NOTFOUND))(?::|$)
      | no[ ]space[ ]left | (?:disk[ ])?quota[ ]exceeded | network[ ]is[ ]unreachable | too[ ]many[ ]requests
      | (?:bad[ ]gateway|gateway[ ]time-?out)\W*$ | unknown[ ](?:tool|function): | invalid[ ](?:argument|parameter)s?:
      | (?:your|the)[ ](?:\w+[ ]){1,4}(?:introduced|caused|raised|resulted[ ]in)[ ](?:\w+[ ]){0,3}(?:error|exception)
      | (?:permission|access)[ ]denied | unauthori[sz]ed(?:[:.]|$) | forbidden(?:[:.]|$)
      | (?:(?:request|connection|operation|command)[ ])?timed[ ]out | timeout(?::[ ]\D|$)
      | connection[ ](?:refused|reset) | rate[ ]limit[ ]exceeded | service[ ]unavailable
      | (?:http[ /][\d. ]{0,4}?)[45]\d\d\b
      | [45]\d\d:?[ ](?:bad|unauth|forbid|not[ ]found|too[ ]many|internal|service|gateway|conflict|client|server)
      | (?:错误|异常|失败|エラー|fehler|erreur|erro|errore|ошибка)\s?(?:[:：，,!！\]】]|$)
      | (?!如何|关于|常见|[未没无])[\u4e00-\u9fff]{2,8}(?:失败|超时|出错|错误|异常)(?:[:：，,。!！（(]|$)
      | 权限不足 | 无权限 | 没有权限 | 拒绝访问 | 磁盘空间不足 | 磁盘已满 | 配额(?:不足|已用[尽完])
      | 服务(?:暂时?)?不可用 | 网络不可[达用] | 系统繁忙 | 无法连接
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_ALL_CLEAR = deferred(
    r"[^:：]{0,30}[:：]\s*(?:(?:null|none|nil|false|n/a|0|\[\]|无|没有)\s*(?:[,，;；.。]|$)|0\s)", re.I
)
_EXIT = deferred(
    r"""[\[(<]?(?:
        (?:(?:the[ ])?(?:process|command|script|shell)[ ])?
            (?:(?:exited|finished|completed|failed|ended|terminated|returned)[ ](?:with[ ])?(?:non-zero[ ])?)?
            (?:(?:exit|return)[ _-]?(?:code|status)|(?<=with[ ])(?:code|status)|exit(?=[ ]\d+[)\]]))
      | command[ ].{1,300}[ ]returned[ ]non-zero[ ]exit[ ]status | 退出[码碼] | 退出状态 | 終了コード
    )[ ]?[:：=>]?[ ]?(-?\d{1,10})(?:[ ]\([^()]{1,40}\))?(?:</\w+>|\.?[\])]?\.?$|[:,，][ ]?)""",
    re.IGNORECASE | re.VERBOSE,
)
_HTTP = deferred(
    r"(?:HTTP(?:/[\d.]+)?[ :]+|status(?:[ _]?code)?[ :=]+|<Response \[|.{0,60}<title>(?=[45]\d\d [A-Z]))([1-5]\d\d)\b"
    r"|(2\d\d) (?:OK|Created|Accepted|No Content)\b",
    re.IGNORECASE,
)
_CUT_ERROR = deferred(
    r"""\{\s*['"](?:errors?['"]: ?(?:['"](?!['"])|\{['"]|\[[{'"])|(?:success|ok)['"]: ?[Ff]alse"""
    r"""|status['"]: ?['"]error['"])"""
)
"""The start of an error object, whose rest may not parse."""


def exit_code(text: str) -> int | None:
    """The code that a coding agent's wrapper puts on a line of its own, before or after a command's output."""
    head, tail = text[:600].split("\n")[:WRAPPER_LINES], text[-600:].split("\n")[-WRAPPER_LINES:]
    for line in (*head, *reversed(tail)):
        if found := _EXIT.match(line.strip()):
            return int(found[1])
    return None


def http_status(text: str) -> int | None:
    return int(found[1] or found[2]) if (found := _HTTP.match(text)) else None


def opens_with_error(text: str) -> bool:
    line, _, rest = text[:400].partition("\n")
    line = line.rstrip()
    if _CUT_ERROR.match(text) or _CUT_ERROR.match(rest if len(line) <= 40 else ""):
        return True
    is_heading = line.startswith("#") or (len(text) > 400 and line[-1:].isalpha() and len(line.split()) < 3)
    return not is_heading and bool(_OPENING.match(line)) and not _ALL_CLEAR.match(line)
