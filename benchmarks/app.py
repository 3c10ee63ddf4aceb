"""How long the app's pages and decisions take on a large store, in a real browser.

    python -m benchmarks.app [--traces 100000] [--folder DIR]

Each figure is the median time from a click until its result is on screen. The floor is the same click in a
store of 38 traces, in the same run. The exit status is 1 if a figure is a second or more.
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.browser import LAPTOP, chromium, go, serving, settle
from loop.analysis import pipeline
from loop.demo import world
from loop.store import search
from loop.transfer.importing import import_paths
from loop.workspace import Workspace

LONG = 2000


def logs(count: int) -> Iterator[dict[str, Any]]:
    """The demo's runs over and over, each with a day and an outcome, and one run of `LONG` steps."""
    demo = list(world.traces())
    start = datetime(2026, 1, 1, tzinfo=UTC)
    for number in range(count):
        run = demo[number % len(demo)]
        thanks = {"role": "user", "content": f"Thanks. 谢谢你的帮助 {number}"}
        yield {
            "id": run["id"] if number < len(demo) else f"copy-{number}",
            "messages": [*run["messages"], thanks],
            "reward": float(number % 5 > 0),
            "started_at": (start + timedelta(days=90 * number / count)).isoformat(),
        }
    steps = [message for _ in range(LONG // 100) for run in demo for message in run["messages"][1:]]
    yield {"id": "long", "messages": steps[:LONG]}


def build(folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    workspace, path = Workspace(folder), folder / "logs.jsonl"
    with path.open("w") as file:
        file.writelines(json.dumps(log) + "\n" for log in logs(count))
    for name, work in {
        "import": lambda: import_paths(workspace, [path, Path(world.__file__).with_name("notes.csv")]),
        "index": lambda: search.index(workspace.store),
        "analysis": lambda: pipeline.analyze(workspace),
    }.items():
        began = time.perf_counter()
        work()
        print(f"{count:,} traces, {name}: {time.perf_counter() - began:.1f} s", file=sys.stderr)
    workspace.store.engine.dispose()
    path.unlink()


# Timed inside the page, since Playwright looks for a locator only every so often.
_WATCH = """(wanted) => {
  const shows = () => [...document.querySelectorAll("div")]
    .some((host) => host.shadowRoot?.querySelector(".panel")?.textContent.includes(wanted));
  if (shows()) throw new Error(`"${wanted}" is on the page before the click, so it would time nothing`);
  window.took = null;
  window.onAction = () => {
    window.onAction = null;
    const began = performance.now();
    const look = () => (shows() ? (window.took = performance.now() - began) : requestAnimationFrame(look));
    look();
  };
}"""
# Ahead of the app's own listeners, which keep some events to themselves.
_LISTEN = 'for (const kind of ["click", "keydown"]) addEventListener(kind, () => window.onAction?.(), true);'


def one_round(page: Page, number: int) -> Iterator[tuple[str, Callable[[], object], str]]:
    """Each timed action, with the text that shows that it is done. What lies between them is not timed."""

    def menu(name: str) -> Callable[[], None]:
        return partial(go, page, name)

    def click(role: Any, name: str) -> Callable[[], None]:
        return page.get_by_role(role, name=name).first.click

    press = page.keyboard.press
    yield "Overview", menu("Overview"), "Largest themes"
    yield "Traces, in review-next order", menu("Traces"), "Random pick"
    for name, query in (
        ("Search for a rare word", "INV-1003"),
        ("Search for Chinese in every trace", "帮助"),
    ):
        page.get_by_placeholder("Search messages").fill(query)
        yield name, partial(press, "Enter"), "Match" if query.isascii() else "谢谢你的帮助"
    yield "Open a trace", page.locator("tr a").first.click, "Timeline"
    page.goto("/traces?text=long")
    yield f"Open a trace of {LONG:,} steps", click("link", "long"), f"{LONG:,} steps"
    yield "Go to its last step", click("link", "The last step"), f"to {LONG:,}"
    page.get_by_role("textbox", name="Note").fill(f"A note, number {number}")
    yield "Write a note on it", partial(press, "Enter"), f"A note, number {number}"
    yield "Mark it as good", click("button", "Mark as good"), "Marked good by"
    settle(page, 300)  # or it would be a double click
    click("button", "Unmark")()
    yield "Notes", menu("Notes"), "Refunded an invoice"
    yield "Themes", menu("Themes"), "See its traces"
    yield "Queue", menu("Queue"), "Fails here"
    yield "Other runs that a draft fails", click("tab", "Other runs"), "The rule fails this run too"
    yield "Label one, and refit", click("button", "False alarm"), "all your answers"
    yield "Undo", click("button", "Undo"), "Took back the label"
    yield "Open the form", click("tab", "Edit"), "What would change"
    page.get_by_label("Title").fill(f"Title {number}")
    yield "Preview a correction", partial(press, "Enter"), "verdicts would change"
    yield "Save it", click("button", "Save correction"), "Saved your correction"
    yield "Show what approval writes", click("button", "Approve"), "This text goes into git"
    yield "Approve, as the full proof runs", click("button", "Approve and write"), "Approved, and written"
    yield "Suite", menu("Suite"), "are held to these"
    yield "Runs", menu("Runs"), "No runs yet"
    yield "Handoff, until its text is written", menu("Handoff"), "Refunded an invoice"
    menu("Suite")()
    click("link", f"Title {number}")()
    click("button", "Correct it")()
    page.get_by_label("Title").fill("Back in the queue")
    click("button", "Save correction")()
    page.get_by_text("Saved your correction").wait_for()
    page.goto("/runs")


def measure(browser: Browser, built: Path, rounds: int) -> dict[str, float]:
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as copy, serving(shutil.copytree(built, Path(copy, "app"))) as address:
        page = browser.new_page(viewport=LAPTOP, base_url=address)
        page.set_default_timeout(120_000)  # the server starts cold
        page.add_init_script(_LISTEN)
        page.goto("/runs")
        for number in range(rounds):
            for name, act, shown in one_round(page, number):
                settle(page, 150)
                page.evaluate(_WATCH, shown)
                act()
                times[name].append(page.wait_for_function("window.took", timeout=300_000).json_value() / 1000)
                print(f"{built.name} traces, {name}: {times[name][-1]:.2f} s", file=sys.stderr)
        page.close()
    return {name: statistics.median(taken) for name, taken in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--traces", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, help="keep the stores here, and use them again")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        stores = {count: Path(arguments.folder or scratch, str(count)) for count in (38, arguments.traces)}
        for count, folder in stores.items():
            if not folder.exists():
                build(folder, count)
        with chromium() as browser:
            floor, large = (measure(browser, folder, arguments.rounds) for folder in stores.values())
    print(f"| Action | 38 traces | {arguments.traces:,} traces | Ratio |\n|---|---|---|---|")
    for name, seconds in large.items():
        print(f"| {name} | {floor[name]:.2f} s | {seconds:.2f} s | {seconds / floor[name]:.1f} |")
    return int(max(large.values()) >= 1)


if __name__ == "__main__":
    sys.exit(main())
