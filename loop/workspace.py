"""The folder that holds a project's store, suites and settings."""

import runpy
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from judges.errors import InputError
from loop.settings import Settings, read_settings

if TYPE_CHECKING:
    from judges.llm.gateway import Model
    from loop.store import Store
    from loop.workers.client import Workers

_loaded_plugins: set[Path] = set()


class Workspace:
    def __init__(self, root: Path, settings: Settings | None = None, has_jobs: bool = False) -> None:
        self.root = root.resolve()
        self.has_jobs = has_jobs
        """Whether its process completes, in the background, the proofs that rest on a sample."""
        self.settings = settings or read_settings(self.root / "regrade.toml")
        self.suites = self.root / "suites"
        self._database = self.root / ".regrade" / "regrade.db"
        for name in self.settings.plugins:
            _load_plugin(self.root / name)

    @classmethod
    def find(cls) -> "Workspace":
        """The nearest workspace at or above the current folder, or else a new one here."""
        here = Path.cwd()
        for folder in (here, *here.parents):
            marked = (folder / ".regrade").is_dir() or (folder / "regrade.toml").is_file()
            if marked or any(folder.glob("suites/*/*.y*ml")) or any(folder.glob("suites/*.y*ml")):
                return cls(folder)
        return cls(here)

    @cached_property
    def private(self) -> Path:
        """`.regrade/`, made on first use: only its owner can read it, and git ignores it."""
        folder = self._database.parent
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("*\n")
        return folder

    @property
    def has_store(self) -> bool:
        return bool(self.settings.database_url) or self._database.exists()

    @cached_property
    def store(self) -> "Store":
        from loop.store import Store

        if url := self.settings.database_url:
            self.require("psycopg", "postgres")
            return Store(url.get_secret_value())
        return Store(self.private / self._database.name)

    @cached_property
    def workers(self) -> "Workers | None":
        if not self.settings.temporal:
            return None
        self.require("temporalio", "temporal")
        from loop.workers.client import Workers

        return Workers(self.settings)

    @staticmethod
    def require(module: str, extra: str) -> None:
        if not find_spec(module):
            raise InputError(f"that setting needs {module}: install Regrade with its `{extra}` extra")

    def model(self, dry_run: bool = False) -> "Model | None":
        """A fresh meter and spending cap on the configured model; None if there is none."""
        if not self.settings.model:
            return None
        from judges.llm.cache import ReplyCache
        from judges.llm.gateway import Model

        began = self.settings

        def still_set() -> None:
            if (self.settings.model, self.settings.api_base) != (began.model, began.api_base):
                raise InputError(f"The work with {began.model} was stopped, since the model was changed.")

        transport = self.workers.complete if not dry_run and self.workers else None
        return Model(began, ReplyCache(self.private / "replies.db"), dry_run, transport, still_set)

    @cached_property
    def reviewer(self) -> str:
        import getpass

        from loop.common.git import git_or_none

        return self.settings.reviewer or git_or_none(self.root, "config", "user.name") or getpass.getuser()


def _load_plugin(path: Path) -> None:
    if path not in _loaded_plugins:
        try:
            runpy.run_path(str(path))
        except Exception as error:
            raise InputError(f"{path}: the plug-in did not load: {type(error).__name__}: {error}") from None
        _loaded_plugins.add(path)
