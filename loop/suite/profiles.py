"""A suite's tool profile, as `suites/<name>/tools.yaml` holds it, and the draft that analysis leaves for it."""

from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from pydantic import ValidationError, field_validator, model_validator

from judges.digests import digest
from judges.errors import InputError, explain
from judges.profile import NO_PROFILE, Profile, ToolProfile
from judges.transcript import Data
from judges.yaml_files import read_yaml, to_yaml
from loop.common.atomic_files import write_whole
from loop.suite.spec import Approval
from loop.workspace import Workspace

FILE = "tools.yaml"
_NAMES = (FILE, "tools.yml")
FORMAT = 1
_EVAL_KEYS = {"eval_id", "deterministic_assertions", "rubric", "scoring_method"}


def is_eval(data: Any) -> bool:
    """Whether YAML is meant as one, whatever its file is called."""
    return isinstance(data, dict) and any(str(key).strip().lower() in _EVAL_KEYS for key in data)


class ProfileFile(Data):
    format: int = FORMAT
    approval: Approval | None = None
    tools: dict[str, ToolProfile] = {}

    @model_validator(mode="before")
    @classmethod
    def _empty_keys(cls, data: Any) -> Any:
        """A key left empty in YAML is a key left out, and a tool may be listed by its name alone."""
        if isinstance(data, dict) and isinstance(tools := data.get("tools") or {}, dict):
            return {**data, "tools": {name: tool or {} for name, tool in tools.items()}}
        return data

    @field_validator("format")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"this Regrade reads format {FORMAT}, not {version}; upgrade Regrade")
        return version

    @cached_property
    def profile(self) -> Profile:
        return Profile(tools=self.tools)

    def content_hash(self) -> str:
        return digest(self.profile.plain(), 16)

    @property
    def changed_since_approval(self) -> bool:
        return self.approval is not None and self.approval.content != self.content_hash()

    def to_yaml(self) -> str:
        approval = {"approval": self.approval.plain()} if self.approval else {}
        return to_yaml({"format": FORMAT, **approval, "tools": self.profile.plain()})


def read(path: Path) -> ProfileFile | None:
    """None if there is no such file, or if it is an eval that happens to be called `tools`."""
    try:
        return _parsed(path.read_bytes(), path) if path.is_file() else None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@lru_cache(maxsize=64)
def _parsed(content: bytes, path: Path) -> ProfileFile | None:
    """Cached by content, so that the evals of a suite share one profile."""
    data = read_yaml(path) or {}
    if is_eval(data):
        return None
    try:
        return ProfileFile.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{path} is not a tool profile: {explain(error)}") from None


def is_profile(path: Path) -> bool:
    return path.name in _NAMES and read(path) is not None


def path_for(eval_path: Path) -> Path:
    """The profile in the eval's folder, or else the nearest above it. With none, where its suite's would be."""
    folders = list(takewhile(lambda folder: folder.name != "suites", eval_path.parents))
    shared = eval_path.parents[len(folders)] if len(folders) < len(eval_path.parents) else None
    folders = [*folders, shared] if shared else folders[:1]
    found = (folder / name for folder in folders for name in _NAMES if read(folder / name))
    return next(found, folders[-2:][0] / FILE)


def beside(eval_path: Path) -> Profile:
    return file.profile if (file := read(path_for(eval_path))) else NO_PROFILE


def draft_path(workspace: Workspace) -> Path:
    """Every analysis can work the draft out again, so it is kept beside the store and never exported."""
    return workspace.root / ".regrade" / FILE


def drafted(workspace: Workspace) -> Profile:
    return file.profile if (file := read(draft_path(workspace))) else NO_PROFILE


def save_draft(workspace: Workspace, profile: Profile) -> None:
    write_whole(workspace.private / FILE, ProfileFile(tools=profile.tools).to_yaml())


def for_drafts(workspace: Workspace, eval_path: Path | None = None) -> Profile:
    """The suite's own entries, and drafted ones for the other tools. With no path, the suite is the only one."""
    suites = [path for path in workspace.suites.glob("[!.]*") if path.is_dir()]
    eval_path = eval_path or (suites[0] / FILE if len(suites) == 1 else None)
    return (beside(eval_path) if eval_path else NO_PROFILE).filled_from(drafted(workspace))
