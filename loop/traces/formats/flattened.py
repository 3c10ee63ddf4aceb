"""Lists of objects that were flattened into attributes, such as `llm.input_messages.0.message.role`."""

from functools import lru_cache
from typing import Any

_WRAPPERS = {"message", "tool_call", "message_content", "tool", "annotation", "evaluation"}
"""Names that only repeat what the list holds."""


def unflatten(attributes: dict[str, Any], prefixes: tuple[str, ...]) -> dict[str, list[dict[str, Any]]]:
    """The list under each prefix that has one."""
    trees: dict[Any, Any] = {}
    for key, value in attributes.items():
        if key.startswith(prefixes) and (path := _path(key, prefixes)):
            node = trees
            for part in path[:-1]:
                if not isinstance(node.get(part), dict):
                    node[part] = {}
                node = node[part]
            node[path[-1]] = value
    return {prefix: _listed(tree) for prefix, tree in trees.items()}


@lru_cache(maxsize=8192)
def _path(key: str, prefixes: tuple[str, ...]) -> tuple[str | int, ...]:
    prefix = next(prefix for prefix in prefixes if key.startswith(prefix))
    parts = [part for part in key.removeprefix(prefix).split(".", 10) if part not in _WRAPPERS]
    path = [int(part) if part.isdecimal() and len(part) < 9 else part for part in parts]
    return (prefix, *path) if len(path) > 1 and isinstance(path[0], int) and isinstance(path[1], str) else ()


def _listed(node: dict[Any, Any]) -> Any:
    for key, child in node.items():
        if type(child) is dict:
            node[key] = _listed(child)
    if node and all(type(key) is int for key in node):
        return [node[index] for index in sorted(node)]
    return {str(key): child for key, child in node.items()}
