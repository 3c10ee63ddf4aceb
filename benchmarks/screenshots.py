"""Retakes the pictures in docs/images, on the demo's data.

python -m benchmarks.screenshots
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import LAPTOP, chromium, serving, settle
from loop.demo import world

IMAGES = Path(__file__).parents[1] / "docs" / "images"
OBJECTIVES = '[gate]\nobjectives = ["success >= 90%", "p95 steps <= 8"]\n'


def prepare(folder: Path) -> None:
    """The demo, with two of its evals approved and its agent run again on them."""
    folder.mkdir()
    for name in ("agent.py", "notes.csv"):
        shutil.copy(Path(world.__file__).with_name(name), folder)
    (folder / "traces.jsonl").write_text("".join(json.dumps(trace) + "\n" for trace in world.traces()))
    (folder / "regrade.toml").write_text(f'reviewer = "reviewer"\n{OBJECTIVES}')
    for command, status in {
        "import traces.jsonl notes.csv": 0,
        "analyze": 0,
        "evals approve no-false-success cancel-subscription-confirmation": 0,
        "run --agent agent.py:run": 1,
    }.items():
        regrade = Path(sys.executable).with_name("regrade")
        done = subprocess.run([regrade, *command.split()], cwd=folder, capture_output=True, text=True)
        if done.returncode != status:
            sys.exit(f"`regrade {command}` failed:\n{done.stdout}{done.stderr}")


def take(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    settle(page, 800)
    page.get_by_text("Counting…").wait_for(state="hidden")
    settle(page)
    page.screenshot(path=IMAGES / f"{name}.png")


def main() -> None:
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        prepare(folder := Path(scratch, "billing"))
        with serving(folder) as address:
            page = browser.new_page(viewport=LAPTOP, base_url=address)
            page.set_default_timeout(120_000)  # the server starts cold
            for name in ("overview", "runs", "queue"):
                page.goto(f"/{name}")
                take(page, name)
            page.get_by_role("tab", name="Edit").click()
            page.get_by_label("Must be one of").click()
            page.get_by_role("option", name="open").click()
            page.keyboard.press("Escape")
            take(page, "edit")
            page.emulate_media(color_scheme="dark")
            page.goto("/traces?trace=run-14&step=5")
            take(page, "trace")
    print(f"Wrote {IMAGES}")


if __name__ == "__main__":
    main()
