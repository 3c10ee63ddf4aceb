"""The check language. Importing a family registers its kinds; a plug-in registers the same way."""

from importlib import import_module
from pkgutil import iter_modules

from judges.checks.base import KINDS, AnyCheck, Check, Remedy, Scope, parse_check, register
from judges.checks.calls import CallCheck

__all__ = ["KINDS", "AnyCheck", "CallCheck", "Check", "Remedy", "Scope", "parse_check", "register"]

for _family in iter_modules(__path__):
    import_module(f"{__name__}.{_family.name}")
