"""Finding and reading the eval files under `suites/`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judges.errors import InputError
from judges.yaml_files import read_yaml
from loop.suite import profiles, side_files
from loop.suite.spec import EvalSpec, parse_spec
from loop.workspace import Workspace

DEFAULT_SUITE = "default"
ORPHAN_MEND = "Rename or move it to match its eval's file, or delete it if that eval is gone."


@dataclass(frozen=True)
class EvalFile:
    path: Path
    spec: EvalSpec


def suite_names(workspace: Workspace) -> list[str]:
    return sorted(path.name for path in workspace.suites.glob("[!.]*") if path.is_dir())


def suite_folder(workspace: Workspace, suite: str | None) -> Path:
    """Where an approval goes: the suite that is named, or else the only one."""
    names = suite_names(workspace)
    if suite is None and len(names) > 1:
        raise InputError(f"there are several suites ({', '.join(names)}); choose one with --suite")
    suite = suite or (names[0] if names else DEFAULT_SUITE)
    if not re.fullmatch(r"\w[\w.-]*", suite):
        raise InputError(f"a suite's name has only letters, digits, dots and dashes, unlike {suite!r}")
    return workspace.suites / suite


def _visible(folder: Path, pattern: str) -> list[Path]:
    paths = sorted(folder.rglob(pattern))
    return [path for path in paths if not any(part[0] == "." for part in path.relative_to(folder).parts)]


def eval_paths(folder: Path) -> list[Path]:
    written = (path for path in _visible(folder, "*") if path.suffix.lower() in (".yaml", ".yml"))
    return [path for path in written if not profiles.is_profile(path)]


def read_eval(path: Path) -> EvalSpec | None:
    """The eval, under its suite's tool profile. None for other YAML that lives beside evals, such as a ledger."""
    data = read_yaml(path)
    if data and isinstance(data, dict) and not profiles.is_eval(data):
        return None
    data = side_files.joined(data, path) if isinstance(data, dict) else data
    return parse_spec(data, str(path), path.parent).under(profiles.beside(path))


def orphans(workspace: Workspace) -> list[Path]:
    """Held-back files that no eval file reads, in any suite: the eval may have moved to another."""
    claimed = {side_files.path_for(path, side_files.HELD_BACK) for path in eval_paths(workspace.suites)}
    return [p for p in _visible(workspace.suites, f"{side_files.HELD_BACK}/*.json") if p not in claimed]


def orphan_fault(path: Path) -> str:
    return f"{path} holds held-back cases that no eval runs, since {path.parents[1]} has no {path.stem}.yaml."


def load_evals(
    workspace: Workspace, suite: str | None = None, eval_ids: Sequence[str] = ()
) -> list[EvalFile]:
    """One bad file stops the lot: a gate that skipped it would pass what that eval forbids."""
    if suite is not None and suite not in (names := suite_names(workspace)):
        raise InputError(f"there is no suite {suite!r} in {workspace.suites}; it has: {_listed(names)}")
    if lost := orphans(workspace):
        raise InputError(f"{orphan_fault(lost[0])} {ORPHAN_MEND}")
    found: dict[str, EvalFile] = {}
    for path in eval_paths(workspace.suites / (suite or "")):
        if spec := read_eval(path):
            if twin := found.get(spec.eval_id):
                raise InputError(f"{path}: the eval_id {spec.eval_id!r} is also in {twin.path}; rename one")
            found[spec.eval_id] = EvalFile(path, spec)
    if unknown := [eval_id for eval_id in eval_ids if eval_id not in found]:
        raise InputError(f"no eval in the suite has the id {unknown[0]!r}; it has: {_listed(found)}")
    return [file for eval_id, file in found.items() if not eval_ids or eval_id in eval_ids]


def check_thresholds(workspace: Workspace, loaded: Sequence[EvalFile]) -> None:
    """Thresholds are for the whole workspace, so one may name an eval that is not among the `loaded`."""
    unknown = workspace.settings.gate.thresholds.keys() - {file.spec.eval_id for file in loaded}
    known = [file.spec.eval_id for file in load_evals(workspace)] if unknown else []
    if unknown := unknown - set(known):
        raise InputError(
            f"`thresholds` under [gate] in regrade.toml names {min(unknown)!r}, which is no eval; "
            f"the evals are: {_listed(known)}"
        )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"
