"""The files beside an eval's own, which are named after it.

Examples and cases lie there so that the eval's file can be read in a pull request, and held-back cases so that a
coding agent can be kept from them.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from judges.digests import digest
from judges.errors import InputError
from judges.values import parse_json, too_deep
from judges.yaml_comments import Comment, comments, with_comments
from judges.yaml_files import MAX_BYTES
from loop.common.atomic_files import write_whole
from loop.suite.spec import FORMAT, NEWEST_FORMAT, EvalSpec

CASES, HELD_BACK = "cases", "held-back"
WITHHELD = Path(".regrade", "held-back-withheld")
"""Marks a coding agent's worktree, which lacks the held-back files on purpose."""
LONGEST_WHOLE = 60
"""Lines. An eval that fits a screen with its examples and cases keeps them."""
WIDTH = 160
"""Of a line of JSON, as far as its values allow."""


def path_for(eval_file: Path, folder: str) -> Path:
    return eval_file.parent / folder / f"{eval_file.stem}.json"


def paths(eval_file: Path) -> list[Path]:
    return [eval_file, path_for(eval_file, CASES), path_for(eval_file, HELD_BACK)]


def file_hash(eval_file: Path) -> str:
    """Of all but the held-back cases, which the store compares by themselves."""
    return digest(b"".join(path.read_bytes() for path in paths(eval_file)[:2] if path.exists()))


def joined(data: dict[str, Any], eval_file: Path) -> dict[str, Any]:
    """What an eval's file holds, with what lies beside it. A file that it lists has to be there, and whole."""
    data = dict(data)
    listed = data.pop("beside", None) or {}
    if not isinstance(listed, dict) or not all(
        folder in (CASES, HELD_BACK) and isinstance(count, int) for folder, count in listed.items()
    ):
        raise InputError(
            f"{eval_file}: `beside` counts the cases in each folder: {{{CASES}: 3, {HELD_BACK}: 2}}"
        )
    for folder in (CASES, HELD_BACK):
        path = path_for(eval_file, folder)
        if path.exists() and (folder in listed or folder == HELD_BACK):
            try:
                _add(data, side := _read(path), {"held_back": True} if folder == HELD_BACK else {})
            except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
                raise InputError(f"{path}: not a JSON object with a list of `cases`: {error}") from None
            if (count := len(side["cases"])) < listed.get(folder, 1):
                mend = f"lower the number under `beside` in {eval_file.name}" if listed else "delete it"
                raise InputError(
                    f"{path} has lost cases: it holds {count}. Restore it or, if that was meant, {mend}"
                )
        elif folder in listed and not (folder == HELD_BACK and _is_withheld(eval_file)):
            raise InputError(
                f"{path} is missing, and {eval_file.name} lists it under `beside`. Restore it, or move it with its eval"
            )
    return data


def _is_withheld(eval_file: Path) -> bool:
    return any((folder / WITHHELD).exists() for folder in eval_file.absolute().parents)


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB")
    side = {**json.loads(path.read_bytes())}
    if unknown := side.keys() - {"format", "tools", "examples", "cases"}:
        raise ValueError(f"{min(unknown)!r} is an unknown field")
    if too_deep(side) or not isinstance(side["cases"], list):
        raise ValueError("they are no list, or are nested too deeply")
    return side


def _add(data: dict[str, Any], side: dict[str, Any], marks: dict[str, Any]) -> None:
    """What is written in the eval's file comes first. If it is malformed, it stays so for its own error."""
    shared = {"tools": side["tools"]} if "tools" in side else {}
    if isinstance(cases := data.get("cases") or [], list):
        data["cases"] = [*cases, *({**shared, **case, **marks} for case in side["cases"])]
    if isinstance(examples := data.get("examples") or {}, dict):
        for verdict, more in {**side.get("examples", {})}.items():
            if isinstance(own := examples.get(verdict) or [], list):
                data["examples"] = examples = {**examples, verdict: [*own, *more]}


def texts(
    eval_file: Path, spec: EvalSpec, old: bytes = b"", added: Sequence[Comment] = ()
) -> dict[Path, str]:
    """Each file that holds the eval, its own last, with the `old` file's comments and the `added` ones.

    JSON has no comments, so commented cases stay in the YAML.
    """
    kept = comments(old)
    said = {text for _, text in kept}
    kept += [comment for comment in added if comment[1] not in said]
    moved = {name: value for name, value in spec.shown().plain().items() if name in ("examples", "cases")}
    commented = any(place and place[0] in moved for place, _ in kept)
    sides: dict[str, dict[str, Any]] = {}
    if moved and not commented and spec.to_yaml().count("\n") > LONGEST_WHOLE:
        sides[CASES] = moved
    if held := [case.plain() for case in spec.cases if case.held_back]:
        sides[HELD_BACK] = {"cases": held}
    counts = {folder: len(side.get("cases", ())) for folder, side in sides.items()}
    own = spec.to_yaml(beside=counts, without=sides.get(CASES, ()))
    written = {path_for(eval_file, folder): _side_text(side) for folder, side in sides.items()}
    return {**written, eval_file: with_comments(own, kept)}


def write(eval_file: Path, spec: EvalSpec, old: bytes = b"", added: Sequence[Comment] = ()) -> None:
    """In an order that leaves no file listed and missing after a crash."""
    written = texts(eval_file, spec, old, added)
    cases = path_for(eval_file, CASES)
    if cases in written and cases.exists() and not (b"\nbeside:" in old or _is_ours(cases)):
        raise InputError(f"{cases} is in the way of this eval's cases; rename it")
    for path, text in written.items():
        write_whole(path, text)
    remove(eval_file, keep=list(written))


def remove(eval_file: Path, keep: list[Path] | None = None) -> None:
    for path in paths(eval_file):
        if path not in (keep or ()) and path.exists() and (path.parent.name != CASES or _is_ours(path)):
            path.unlink()


def _is_ours(path: Path) -> bool:
    """A suite may have a folder of that name for data of its own."""
    with suppress(ValueError, TypeError, KeyError):
        return path.suffix != ".json" or _read(path).get("format", FORMAT) == NEWEST_FORMAT
    return False


def _side_text(side: dict[str, Any]) -> str:
    """Schemas that all the cases have stand once, and a result that is JSON is written without its escapes."""
    cases = side.get("cases", [])
    schemas = [case.get("tools") for case in cases]
    shared = {"tools": schemas[0]} if any(schemas) and schemas.count(schemas[0]) == len(cases) else {}
    for case in cases:
        if shared:
            del case["tools"]
        for recording in case.get("recordings", ()):
            data = parse_json(recording["result"])
            fits = data is not None and not too_deep({"cases": [{"recordings": [{"result": data}]}]})
            if fits and json.dumps(data, ensure_ascii=False) == recording["result"]:
                recording["result"] = data
    return _lines({"format": NEWEST_FORMAT, **side, "cases": cases, **shared}) + "\n"


def _lines(node: Any, depth: int = 0) -> str:
    """JSON with a line for each message, recording and step, so that a diff shows which one changed."""
    whole = json.dumps(node, ensure_ascii=False)
    is_item = isinstance(node, dict) and not {"role", "result", "parameters"}.isdisjoint(node)
    if len(whole) <= WIDTH or is_item or not isinstance(node, dict | list):
        return whole
    keys = [f"{json.dumps(key, ensure_ascii=False)}: " for key in node] if isinstance(node, dict) else []
    children = node.values() if isinstance(node, dict) else node
    rows = [
        f"{' ' * depth} {keys[n] if keys else ''}{_lines(one, depth + 1)}" for n, one in enumerate(children)
    ]
    return f"{whole[0]}\n" + ",\n".join(rows) + f"\n{' ' * depth}{whole[-1]}"
