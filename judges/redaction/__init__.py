"""Secrets are removed before anything is stored; personal data is replaced before anything is shared."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from judges.redaction.secrets import remove_secrets

__all__ = ["Crowd", "StandIns", "is_personal_field", "remove_secrets"]

if TYPE_CHECKING:
    from judges.redaction.crowd import Crowd
    from judges.redaction.personal import StandIns
    from judges.redaction.personal_fields import is_personal_field
else:
    # Their patterns take a tenth of a second to compile, and `check` and `import` need only the secrets'.
    _LATE = {"Crowd": "crowd", "StandIns": "personal", "is_personal_field": "personal_fields"}

    def __getattr__(name: str) -> Any:
        if name not in _LATE:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
