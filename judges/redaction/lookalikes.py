"""Keeping a secret out of text that arrives later, with nothing stored against which a guess could be tested.

Any hash of a PIN is reversed by trying them all. So only a secret's form is kept, and all that has that form goes.
"""

import re
from collections.abc import Collection
from typing import Any

from judges.redaction.vocabulary import is_word
from judges.values import leaves, parse_json

_KINDS = {"1": r"\d", "a": "[a-z]", "A": "[A-Z]", "é": r"[^\x00-\x7f]", "-": "[_-]", "!": "[!#$%&*+@^~?]"}
_KINDS |= {".": "[,./:;=|]", "(": r"""["'()<>\[\\\]`{}]"""}
"""The last two also stand between values, so a secret without them is not taken for a stretch of JSON or prose."""
_NAMING = re.compile(r"(?:^|[._])(?:id|role|kind|gap|incomplete|tool|model)$|^tools\.|calls\.name$")
"""Paths of the values that hold a record together, and are no one's words."""


def form_of(secret: str) -> str:
    """Its length, those of its words, and the kinds of character in it. All four-digit PINs have one form."""
    kinds = "".join(kind for kind, pattern in _KINDS.items() if re.search(pattern, secret))
    words = secret.split()
    lengths = "+".join(str(len(word)) for word in words)
    return f"{len(secret)} {lengths} {kinds}" + " words" * all(w.isalpha() and is_word(w) for w in words)


def lookalikes(data: Any, forms: Collection[str], stored: Any) -> set[str]:
    """What has one of these forms in a JSON value. What `stored` shows is none of the secrets that it has lost."""
    values = list(leaves(data)) if forms else []
    found = _of_form([value for path, value in values if not _NAMING.search(path)], forms)
    structure = [value if _NAMING.search(path) else path for path, value in values]
    return found and found - _of_form([*structure, *(value for _, value in leaves(stored))], forms)


def _of_form(values: list[Any], forms: Collection[str]) -> set[str]:
    texts = {value for value in values if isinstance(value, str)}
    # Escapes may hide one.
    texts |= {str(inner) for text in texts if "\\" in text for _, inner in leaves(parse_json(text) or [])}
    alone = r"(?<![\w-])(?<!\d[.:])(?=(\S.{%d})(?<=\S)(?![\w-]|[./:]\d))"
    lengths = {int(form.split()[0]) for form in forms}
    stretches = {s for n in lengths for s in re.findall(alone % (n - 1), "\n".join(texts), re.ASCII)}
    return {stretch for stretch in stretches if form_of(stretch) in forms and "REDACTED" not in stretch}
