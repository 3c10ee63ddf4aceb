"""Removal of credentials from text and from JSON values, at any depth."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import re2

MASK = "[REDACTED]"

_ALWAYS = (
    r"passw(?:or)?d|passphrase|pwd|secret(?:[_-]?(?:access[_-]?)?key)?"
    r"|(?:api|private|access|account)[_-]?key|密码|口令|密钥"
)
_IF_LONG = r"token|credentials?|signature|\bsig|session[_-]?key|令牌"
_HEADER = r"authorization|cookie"
_QUOTE = r"""\\*["']"""
# Group 1, where there is one, is the secret. Masking leaves the quotes, so JSON inside a string stays JSON.
_PATTERNS = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[A-Za-z0-9+/=\s:,]|\\+[nr/]|-[A-Za-z0-9])*(?:-----END [A-Z ]*-----)?",
    r"(?:\b|\\[nrt])((?:sk|rk)[-_](?:live|test|proj|ant|or|lf)[-_][\w-]{12,}|sk-\w{20,})",
    r"(?:\b|\\[nrt])((?:gh[pousr]_|github_pat_|glpat-|hf_|npm_|gsk_|xai-|nvapi-|lsv2_|whsec_|pypi-AgE)[\w-]{20,})",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|xox[abeprs]-[\w-]{10,}|SG\.[\w-]{16,}\.[\w-]{16,}",
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"hooks\.slack\.com/services/([\w/]{20,})",
    r"""://[^\s/:@"'\\]*:([^\s/"'\\]+)@""",
    r"(?i)\bbearer\s+([\w.~+/=-]{16,})",
    rf"""(?i)authorization(?:{_QUOTE})?\s*[:=]\s*(?:{_QUOTE})?(?:bearer|basic|token|digest)\s+([^\s"'\\]{{4,}})""",
    r"""(?i)cookie:\s*([\w.-]+=[^\r\n"'\\]+)""",
    rf"""(?i)(?:{_ALWAYS})(?:{_QUOTE})?\s*[:=]\s*"((?:[^"\\\n]|\\[^\n])+)"[\s,}})]""",
    rf"""(?i)(?:{_ALWAYS})(?:{_QUOTE})?\s*[:=]\s*(?:\\+"|')([^"'\\\n]+)""",
    rf"""(?i)(?:{_IF_LONG}|{_HEADER})(?:{_QUOTE})?\s*[:=]\s*{_QUOTE}([^"'\\\n]{{16,}})""",
    rf"""(?i)(?:{_ALWAYS})=["]?([^\s"'\\&;,)]{{4,}})""",
    rf"""(?i)(?:{_IF_LONG}|[?&]key)(?:=|: )([\w.~+/=%-]{{16,}})""",
)
# In prose ("my password is ...") a plain word after the name is more often not the secret.
_IN_PROSE = rf"""(?i)(?:{_ALWAYS}|api key)(?: is:? |\s?[:：]\s?|[是为][:：]?\s?)([!#-&(-+\--\[\]-|~]{{5,}})"""
_SECRET_FIELD = re.compile(rf"(?:{_ALWAYS})$|(?P<long>{_IF_LONG}|{_HEADER})$", re.IGNORECASE)
_NOT_SECRET_FIELD = re.compile(r"page|next|cursor|continuation", re.IGNORECASE)


@lru_cache(maxsize=8)
def _scanner(extra: tuple[str, ...]) -> tuple[Any, list[Any]]:
    """One pass of the set says which few patterns are worth running."""
    patterns = (*_PATTERNS, _IN_PROSE, *extra)
    options = re2.Options()
    options.max_mem = 64 << 20
    which = re2.Set.SearchSet(options)
    for pattern in patterns:
        which.Add(pattern)
    which.Compile()
    return which, [re2.compile(pattern) for pattern in patterns]


def remove_secrets(data: Any, extra: Sequence[str] = ()) -> Any:
    """A copy of a JSON value without credentials, fit to store. `extra` holds the user's own RE2 patterns."""
    which, patterns = _scanner(tuple(extra))

    def text(value: str) -> str:
        if not value.isascii():  # a lone surrogate cannot be written as UTF-8
            value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        value = value.replace("\0", "\ufffd")
        for index in sorted(which.Match(value) or ()) if len(value) > 7 or extra else ():
            value = _mask(patterns[index], value, in_prose=index == len(_PATTERNS))
        return value

    def clean(node: Any) -> Any:
        if isinstance(node, str):
            return text(node)
        if isinstance(node, dict):
            return {
                text(key): MASK if _is_secret(key, value) else clean(value) for key, value in node.items()
            }
        if isinstance(node, list):
            return [clean(item) for item in node]
        if isinstance(node, float) and (node != node or abs(node) == float("inf")):
            return None
        return node

    return clean(data)


def _is_secret(field: str, value: Any) -> bool:
    match = _SECRET_FIELD.search(field[-40:]) if value and type(value) in (str, int) else None
    if match is None or _NOT_SECRET_FIELD.search(field):
        return False
    return len(str(value)) >= 16 if match["long"] else not str(value).startswith("/")


def _mask(pattern: Any, text: str, in_prose: bool) -> str:
    parts, done = [], 0
    for match in pattern.finditer(text):
        group = 1 if match.groups() and match.group(1) is not None else 0
        start, end = match.span(group)
        secret = match.group(group)
        if in_prose:
            secret = secret.rstrip(".")
            end = start + len(secret)
        if secret and not (in_prose and secret.isalpha()):
            parts += [text[done:start], MASK]
            done = end
    return "".join([*parts, text[done:]])
