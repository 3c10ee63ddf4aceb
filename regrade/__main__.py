"""The `regrade` command."""

import gc
import sys
from pathlib import Path

OWN = ("loop", "judges", "reviewer_ui")
COLLECT_AFTER = 100_000
"""New objects. Python's own 700 has it search the libraries for garbage again and again while they load."""


def main() -> None:
    # A project's own loop.py or judges.py, on the path by PYTHONPATH or `python -m`, must not stand in for ours.
    home = Path(__file__).resolve().parents[1]

    def shadows(entry: str) -> bool:
        folder = Path(entry).resolve()
        return folder != home and any((folder / n).is_dir() or (folder / f"{n}.py").exists() for n in OWN)

    sys.path[:] = [entry for entry in sys.path if not shadows(entry)]
    gc.set_threshold(COLLECT_AFTER)
    from loop import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # or the exit walks every object of every library, for a fifth of a short command's time


if __name__ == "__main__":
    main()
