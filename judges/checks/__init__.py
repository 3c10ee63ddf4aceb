"""The check language. Importing a family registers its kinds; a plug-in registers the same way."""

from judges.checks import (  # noqa: F401
    answers,
    arguments,
    budgets,
    confirmation,
    deliverables,
    disclosure,
    documents,
    expression,
    false_success,
    honesty,
    ledger,
    logic,
    order,
    precondition,
    repeats,
    replies,
    tools,
)
from judges.checks.base import KINDS, AnyCheck, Check, Remedy, Scope, parse_check, register
from judges.checks.calls import CallCheck

__all__ = ["KINDS", "AnyCheck", "CallCheck", "Check", "Remedy", "Scope", "parse_check", "register"]
