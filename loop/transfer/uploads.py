"""Files that come by name and content, as from a browser."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from judges.errors import InputError
from loop.common.progress import Progress, silent
from loop.store import browsing
from loop.traces.model import Trace
from loop.transfer.importing import import_paths
from loop.transfer.reader import Reader
from loop.workspace import Workspace

SHOWN = 8
"""Lines on what was left unread."""
COMPARED = 200
"""Traces of each file that are looked for in the store, while a person waits."""


@dataclass(frozen=True)
class Upload:
    workspace: Workspace
    files: Sequence[tuple[str, bytes]]
    label: str = ""
    mapped: Sequence[str] = ()

    @contextmanager
    def _on_disk(self) -> Iterator[list[Path]]:
        with tempfile.TemporaryDirectory(dir=self.workspace.private) as folder:
            names = (Path(name).name or "upload" for name, _ in self.files)
            paths = [Path(folder, str(number), name) for number, name in enumerate(names)]
            for path, (_, content) in zip(paths, self.files, strict=True):
                path.parent.mkdir()
                path.write_bytes(content)
            try:
                yield paths
            except InputError as error:
                raise InputError(_named(str(error), paths)) from None

    def doubles(self) -> set[str]:
        """The other labels under which some of its traces are stored already."""
        found: set[str] = set()
        with self._on_disk() as paths:
            for path in paths:
                with Reader(self.workspace.settings.secret_patterns, silent, self.mapped) as reader:
                    first = [one for one in islice(reader.traces([path]), COMPARED) if isinstance(one, Trace)]
                stored = browsing.labels_of(self.workspace.store, first)
                found.update(*(labels for labels in stored if self.label not in labels))
        return found

    def take(self, progress: Progress = silent) -> str:
        """Keeps the good records, and says what it did, a line for each thing. Raises that if some were bad."""
        with self._on_disk() as paths:
            report = import_paths(self.workspace, paths, self.label, progress, self.mapped)
            unread = [*map(str, report.problems), *report.gaps(), *report.notices]
            more = [f"And {len(unread) - SHOWN:,} more."] * (len(unread) > SHOWN)
            said = "\n".join([" ".join(report.lines()), *unread[:SHOWN], *more])
            if report.problems:
                raise InputError(said)
            return _named(said, paths)


def _named(text: str, paths: list[Path]) -> str:
    """With the names that the files came under, in place of their temporary paths."""
    folders = {str(form) for path in paths for form in (path.parent, path.parent.resolve())}
    return re.sub(rf"(?:{'|'.join(map(re.escape, folders))})[/\\]", "", text)
