"""YAML as people write it, in and out."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import RoundTripRepresenter

from judges.errors import InputError
from judges.typed import TypedFloat, TypedInt, as_typed
from judges.values import MAX_DEPTH

MAX_BYTES = 20_000_000
MAX_VALUES = 1_000_000
_TAG = "tag:yaml.org,2002:"


class _Constructor(SafeConstructor):
    """Dates stay the text that was typed, as they are in traces, and numbers remember theirs."""

    def number(self, node: Any) -> Any:
        read = self.construct_yaml_int if node.tag == f"{_TAG}int" else self.construct_yaml_float
        return as_typed(node.value, read(node))


_Constructor.add_constructor(f"{_TAG}timestamp", SafeConstructor.construct_yaml_str)
_Constructor.add_constructor(f"{_TAG}int", _Constructor.number)
_Constructor.add_constructor(f"{_TAG}float", _Constructor.number)


class OneLine(dict[str, Any]):
    """A mapping that is written in braces."""


class _Representer(RoundTripRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, text: str) -> Any:
        lines = text.split("\n")
        block = len(lines) > 1 and text[0] not in " \n" and all(line.isprintable() for line in lines)
        style = "|" if block else None if text.isprintable() else '"'
        return self.represent_scalar(f"{_TAG}str", text, style=style)

    def items(self, items: list[Any]) -> Any:
        short = all(not isinstance(item, dict | list) for item in items) and len(str(items)) < 80
        return self.represent_sequence(f"{_TAG}seq", items, flow_style=short)


_Representer.add_representer(str, _Representer.text)
_Representer.add_representer(list, _Representer.items)
_Representer.add_representer(OneLine, lambda self, data: self.represent_mapping(f"{_TAG}map", data, True))
_Representer.add_representer(TypedInt, lambda self, n: self.represent_scalar(f"{_TAG}int", n.typed))
_Representer.add_representer(TypedFloat, lambda self, n: self.represent_scalar(f"{_TAG}float", n.typed))


def read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB")
        return parse_yaml(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def parse_yaml(text: str | bytes, place: str) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        data = yaml.load(text)
    except RecursionError:
        raise InputError(f"{place}: nested deeper than {MAX_DEPTH} levels") from None
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        where = f"{place}, line {mark.line + 1}" if mark else place
        raise InputError(f"{where}: not valid YAML: {cause}") from None
    _refuse_bombs(data, place)
    return data


def _refuse_bombs(data: Any, place: str) -> None:
    """Aliases let a few lines stand for billions of values, or for a cycle."""
    level, seen = [data], 0
    for _ in range(MAX_DEPTH):
        holders = [node for node in level if isinstance(node, dict | list)]
        seen += sum(map(len, holders))
        if seen > MAX_VALUES:
            raise InputError(f"{place}: holds more than {MAX_VALUES:,} values")
        level = [child for node in holders for child in (node.values() if isinstance(node, dict) else node)]
        if not level:
            return
    raise InputError(f"{place}: nested deeper than {MAX_DEPTH} levels")


def to_yaml(data: Any) -> str:
    yaml = YAML()
    yaml.Representer = _Representer
    yaml.width = 1 << 30  # a folded line would change in many places when one word does
    yaml.indent(mapping=2, sequence=4, offset=2)
    out = io.StringIO()
    yaml.dump(data, out)
    return out.getvalue()
