"""What credentials look like, as RE2 patterns. The first group that matched, if any, is the secret."""

_BEYOND_ASCII = (
    "密码|密碼|口令|密钥|秘钥|パスワード|비밀번호|contraseña|hasło|lösenord|şifre|парол|mật khẩu|كلمة المرور|كلمة السر"
    "|סיסמ|पासवर्ड|รหัสผ่าน"
)
_CODES_BEYOND_ASCII = (
    "验证码|驗證碼|校验码|动态码|安全码|暗証番号|認証コード|確認コード|인증번호|пин|код подтверждения"
)
SPOKEN_PASSWORD = (
    r"passw(?:or)?[dt]|passphrase|passcode|kennwort|mot[ _]de[ _]passe|contrasena|senha|wachtwoord|kata[ _]sandi"
    rf"|passord|salasana|adgangskode|{_BEYOND_ASCII}"
)
PASSWORD = (
    rf"{SPOKEN_PASSWORD}|пароль|pwd|_pass\b|secret(?:[_-]?(?:access[_-]?)?key)?|security[_-]?answer"
    r"|(?:api|private|access|account|auth|subscription|signing|encryption|master)[_-]?key"
)
"""Names whose value is a secret, however short."""
CARD_CODE = r"\bcv[vc]2?\b|_cv[vc]\b|security[ _-]?code|安全码"
CODE = (
    rf"{CARD_CODE}|(?:\b|_)(?:pin|t?otp)(?:[ _-](?:code|number))?\b|geheimzahl|code secret|authenticator|"
    rf"(?:tigungs|sicherheits|einmal)code"
    r"|(?:one[ _-]?time|verification|\bsms|\b2fa|\bmfa|\bauth(?:entication)?|access|login|digit|recovery"
    r"|backup)[ _-]?code|c[oó]d(?:e|igo|ice) d[ei] (?:v[eé]rifica|s[eé][cg]ur)[a-zçãóé]*"
    rf"|{_CODES_BEYOND_ASCII}"
)
"""Names whose value is a secret if it is a few digits."""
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
)
_OPTIONS = {
    r"mongo(?:sh|dump|restore|export|import)?|cqlsh": "-p *",
    r"(?:docker|podman|buildah|skopeo|helm|oras|az|oc|cf)(?: registry| acr)? login": "-p *",
    r"(?:mysql|mariadb)(?:-?(?:dump|admin|import|check|pump|sh))?|7za?|unrar": "-p",
    r"(?:redis|valkey|keydb)-cli": "-a +",
    r"sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip": "-P *",
    r"ldap(?:search|add|modify|delete|whoami|passwd)": "-w +",
    r"htpasswd": r"-[a-z]*b[a-z]* +\S+ +\S+ +",
    r"openssl": r"(?:-k +|-pass\w* +pass:)",
    r"lftp|smbclient": r"-[uU] *[^\s%,]+[%,]",
}
"""Programs, and what leads up to a password among their words."""
_PROGRAMS = "|".join(_OPTIONS).replace(" ", r"\W+")
_ARGUMENT = r"""(?:\\*'([^'\\\n]+)\\*'|\\*"([^"\\\n]+)\\*"|([^\s"'\\`;|&<>-][^\s"'\\`;|<>]*))"""
_BETWEEN = r"(?:[^\n|;&]|\\\n)*?"
IN_COMMANDS = (
    *(
        rf"{_START}(?:{programs})(?: {_BETWEEN})? {option}{_ARGUMENT}"
        for programs, option in _OPTIONS.items()
    ),
    r"""(?:curl(?:\s(?:[^\n]|\\\n)*?)?\s(?:-[A-Za-z]*[uU]|--(?:proxy-)?user)|\bhttps? (?:-a|--auth))[ =]?"""
    r"""(?:\\*'[^\s:'/]+:([^'\\\n]+)|\\*"[^\s:"/]+:([^"\\\n]+)|[^\s:"'/]+:([^\s"'\\]+))""",
    rf"{_START}sshpass +-p *{_ARGUMENT}",
    rf"\s(?:--(?:[\w-]+-)?pass(?:word|wd|phrase)?|--requirepass|-(?:store|key)pass)[ =]{_ARGUMENT}",
    rf"{_START}(?:SSHPASS|REDISCLI_AUTH|MYSQL_PWD|[A-Z_]*PASSWORD)={_ARGUMENT}",
    rf"\b(?:echo|printf)(?: -n)? {_ARGUMENT} *\| *(?:sudo -S|chpasswd|[^\n|;&]*--password-stdin)",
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
_TYPED = r"""(?:\\*["'`“])?([!#-&(-+\--\[\]-_a-|~]{5,})"""
_WORDS = r"""[^\s"\\.,;!?]*(?: [^\s"\\,;!?]+){0,5}?"""
_COPULA = r"(?: (?:is|was|es|ist|lautet|est|é|è|är|er|jest|to jest|adalah|là|это|هي|—):? |\s?[是为はが는은][:：、]?\s?)"
IN_PROSE = (
    rf"(?i)(?:{PASSWORD}|(?:api|secret|access) (?:key|token))(?: is:? |\s?[:：]\s?| = |\s?[是为][:：]?\s?){_TYPED}",
)
"""Here a plain word after the name is more often not the secret."""
NEAR_IN_PROSE = (
    rf"(?i)(?:{SPOKEN_PASSWORD}){_WORDS}{_COPULA}{_TYPED}",
    rf"""(?i)(?:{SPOKEN_PASSWORD}|\b(?:pass|pw):)(?:[^\x00-\x7f]{{0,4}} ?|[a-z]? | to ){_TYPED}""",
)
"""Further from the name, or with no verb between, it has to look like a password."""
OWNED = (
    rf"(?i)\b(?:my|mi|mein|mon|minha|mijn|la mia) (?:[a-z]+ )?(?:{SPOKEN_PASSWORD}){_COPULA}"
    r"""(?:\\*["'`“])?([a-z]{5,}|[a-z]{3,}(?: [a-z]{3,}){2,5}?)(?:[.,;!\n"'`”\\]| and |$)""",
)
"""One's own password may be a plain word, or several."""
_FEW_DIGITS = r"""(?:\\*["'])?(\d{3}[ -]\d{3}|\d(?:[ -]\d){3,7}|\d{%d,8})(?:$|[^\w.,/-]|[.,](?:\D|$))"""
BY_CODE_NAME = (
    rf"(?i)(?:{CODE}|passcode|(?:my|mijn) pincode)(?:{_WORDS}{_COPULA}|\s?[:：=]\s?|[^\x00-\x7f]{{0,4}} ?"
    rf"| to ){_FEW_DIGITS % 4}",
    rf"(?i)(?:{CARD_CODE})(?:{_COPULA}|\s?[:：=]?\s?){_FEW_DIGITS % 3}",
    rf"(?i)\b(\d{{4,8}}) is (?:my|your|the) (?:[a-z]+ )?(?:{CODE})",
)

_ESCAPED = "|".join(
    word.encode("unicode_escape").decode().replace("\\x", "\\u00").replace("\\", r"\\+")
    for word in f"{_BEYOND_ASCII}|{_CODES_BEYOND_ASCII}|令牌|Парол".split("|")
)
# A text has none of the above unless it has one of these, however many times it was encoded as JSON.
HINT = (
    rf"(?i:{SPOKEN_PASSWORD}|{CODE}|\\n(?:pin|otp|cv[vc])|pwd|_pass\b|\bp(?:ass|w):|pincode|secret|security.?"
    rf"(?:answer|word)"
    r"|code (?:[a-z]+ ){0,3}(?:sent|texted|received)|(?:sent|texted) (?:[a-z]+ ){0,3}code"
    r"|(?:api|private|access|account|auth|subscription|signing"
    rf"|encryption|master|session)[ _-]?key|(?:token|credentials?|signature|\bsig|\bauth)(?:[^a-z_]|$)|authorization"
    rf"|cookie|bearer|[?&]key=|令牌|{_ESCAPED})|[a-z](?:Pin|Otp|Cv[vc])\b"
    rf"|_KEY|{_START}(?:[sr]k[-_]|{_PREFIXES})|AKI[AD]|ASIA|LTAI|AIza|ya29\.|xox[a-z]-|SG\.|\d:AA|eyJ"
    r"|hooks\.slack|webhooks|v2\\*/hook|:(?:\\*/){2}[^\s/]*@|curl"
    rf"|(?i:sshpass|-(?:require|store|key)?pass\b)|REDISCLI|sudo -S|https?\W+(?:a|auth)\b"
    rf"""|{_START}(?:{_PROGRAMS})\b(?s:.*)[ "]-[A-Za-z]"""  # with no option, "zip" is a postcode
)
