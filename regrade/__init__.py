"""Regrade's Python API, as docs/python.md describes it.

Its names load on first use, since the command and the pytest plugin have to open beside a project's own `loop.py`.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regrade.api import *  # noqa: F403


def _load(name: str) -> Any:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(name)
    home = Path(__file__).resolve().parents[1]
    for found in map(find_spec, ("loop", "judges")):
        if found and found.origin and Path(found.origin).resolve().parents[1] != home:
            raise ImportError(
                f"{found.origin} hides Regrade's own package `{found.name}`. Rename it, or move it into a package of "
                "yours. Or keep Regrade in its own process: the `regrade` command and POST /v1/guard of "
                "`regrade serve` work beside it."
            )
    api = import_module("regrade.api")
    if name not in (*api.__all__, "__all__"):
        raise AttributeError(f"module 'regrade' has no attribute {name!r}")
    return getattr(api, name)


if not TYPE_CHECKING:  # or a type checker would take any name for one of ours
    __getattr__ = _load
