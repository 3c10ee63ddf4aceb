"""What credentials look like, as RE2 patterns. Group 1, where there is one, is the secret."""

PASSWORD = (
    r"passw(?:or)?d|passphrase|passcode|pwd|_pass\b|secret(?:[_-]?(?:access[_-]?)?key)?"
    r"|(?:api|private|access|account|auth|subscription|signing|encryption|master)[_-]?key|密码|口令|密钥|秘钥"
)
"""Names whose value is a secret, however short."""
TOKEN = r"token|credentials?|signature|\bsig|session[_-]?key|\bauth|authorization|cookies?|令牌"
"""Names that are also used for other things, so the value has to look like a secret as well."""

_PREFIXES = (
    r"gh[pousr]_|github_pat_|glpat-|hf_|npm_|gsk_|xai-|nvapi-|lsv2_|whsec_|pypi-AgE|pplx-|tvly-|r8_|shp[a-z]{2}_"
    r"|dop_v1_|sbp_|lin_api_|ntn_|GOCSPX-|xapp-|hvs\.|ATATT"
)
_START = r"(?:\b|\\[nrt]|%3[Dd]|%20)"
_QUOTE = r"""\\*["']"""
_IS = rf"(?:{_QUOTE})?\s*[:=]\s*"

BY_SHAPE = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[A-Za-z0-9+/=\s:,]|\\+[nr/]|-[A-Za-z0-9])*(?:-----END [A-Z ]*-----)?",
    rf"{_START}((?:sk|rk)[-_](?:live|test|proj|ant|or|lf|svcacct|admin)[-_][\w-]{{12,}}|sk-(?:\w+-)?\w{{20,}}[\w-]*)",
    rf"{_START}((?:{_PREFIXES})[\w-]{{20,}})",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b|LTAI[A-Za-z0-9]{12,20}\b|AKID[A-Za-z0-9]{32}|AIza[\w-]{30,}|ya29\.[\w-]{20,}",
    r"xox[abeprs]-[\w-]{10,}|SG\.[\w-]{16,}\.[\w-]{16,}|\d{8,10}:AA[\w-]{33}",
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)/([\w/-]{20,})",
    r"""(?i)(?::(?:\\*/){2}[^\s/:@"'\\]*:)([^\s/"'\\]+)@""",
    r"://([\w.-]{20,})@",
    r"(?i)\bbearer(?:\s+|%20)([\w.~+/=-]{16,})",
    rf"""(?i)authorization{_IS}(?:{_QUOTE})?(?:bearer|basic|token|digest|api-?key)\s+([^\s"'\\]{{4,}})""",
    r"""(?i)cookie:\s*([\w.-]+=[^\r\n"'\\]+)""",
    r"""curl\s[^\n]*?(?:-u|--user)[ =]\\*["']?[^\s:"']+:([^\s"'\\]+)""",
)
# Masking leaves the quotes, so JSON inside a string stays JSON.
BY_PASSWORD_NAME = (
    rf"""(?i)(?:{PASSWORD}){_IS}"((?:[^"\\\n]|\\[^\n])+)"(?:[\s,;}})\]]|$)""",
    rf"""(?i)(?:{PASSWORD}){_IS}(?:\\+"|')([^"'\\\n]+)""",
    rf"""(?i)(?:{PASSWORD})(?:=|%3D)([^\s"'\\&;,)]{{4,}})""",
    rf"""(?i)--[\w-]*(?:{PASSWORD}) \\*["']?([^\s"'\\-][^\s"'\\]{{3,}})""",
    rf"""(?i)<\w*(?:{PASSWORD})>([^<\n]+)</""",
    rf"""(?im)(?:(?:^|\\n)[ \t]*[\w.-]*|x-[\w-]*)(?:{PASSWORD}): ([!#-&(-+\--\[\]-|~]{{10,}})(?:$|\r|\\|["'])""",
)
BY_TOKEN_NAME = (
    rf"""(?i)(?:{TOKEN}){_IS}{_QUOTE}([^"'\\\n]{{12,}})""",
    rf"""(?i)(?:{TOKEN}|[?&]key)(?:=|: |%3D| = )([\w.~+/=%-]{{12,}})""",
    r"""(?i:--[\w-]*token) \\*["']?([\w.~+/=-]{12,})""",
    rf"""\b[A-Z][A-Z0-9_]*_KEY{_IS}(?:{_QUOTE})?([\w.~+/=-]{{20,}})""",
)
IN_PROSE = (
    rf"""(?i)(?:{PASSWORD}|(?:api|secret|access) (?:key|token))(?: is:? |\s?[:：]\s?| = |\s?[是为][:：]?\s?)"""
    r"""(?:\\*["'`“])?([!#-&(-+\--\[\]-_a-|~]{5,})""",
)
"""Here a plain word after the name is more often not the secret."""

# A text has none of the above unless it has one of these, however many times it was encoded as JSON.
HINT = (
    rf"(?i:passw|passphrase|passcode|pwd|_pass\b|secret|(?:api|private|access|account|auth|subscription|signing"
    rf"|encryption|master|session)[ _-]?key|(?:token|credentials?|signature|\bsig|\bauth)(?:[^a-z_]|$)|authorization"
    rf"|cookie|bearer|[?&]key=|密码|口令|密钥|秘钥|令牌|\\u(?:5bc6|53e3|79d8|4ee4)\\+u(?:7801|4ee4|94a5|724c))"
    rf"|_KEY|{_START}(?:[sr]k[-_]|{_PREFIXES})|AKI[AD]|ASIA|LTAI|AIza|ya29\.|xox[a-z]-|SG\.|\d:AA|eyJ"
    r"|hooks\.slack|webhooks|v2\\*/hook|:(?:\\*/){2}[^\s/]*@|curl"
)
