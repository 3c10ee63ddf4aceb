"""The real app in a real browser, for the tests, the benchmark and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

LAPTOP: ViewportSize = {"width": 1366, "height": 768}
NO_CHROMIUM = "no `chromium` or `chromium-browser` is on the PATH; install it to run the app in a browser"


def chromium_path() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium() -> Iterator[Browser]:
    if not chromium_path():
        sys.exit(NO_CHROMIUM)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium_path()) as browser,
    ):
        yield browser


@contextmanager
def serving(folder: Path, host: str = "127.0.0.1", port: int = 0, **settings: str) -> Iterator[str]:
    """Runs `regrade review` in a folder, and gives its address."""
    with socket.create_server((host, port)) as probe:
        port = probe.getsockname()[1]
    command = [str(Path(sys.executable).with_name("regrade")), "review", "--port", str(port), "--host", host]
    own = {name: value for name, value in os.environ.items() if not name.startswith("REGRADE_")}
    given = {f"REGRADE_{name.upper()}": value for name, value in {"reviewer": "reviewer", **settings}.items()}
    environment = {**own, **given, "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            while not _listens(host, port):
                if server.poll() is not None:
                    raise RuntimeError(f"`regrade review` stopped with status {server.returncode}")
                time.sleep(0.1)
            yield f"http://{host}:{port}"
        finally:
            server.kill()


def _listens(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def settle(page: Page, pause: int = 250) -> None:
    """Waits until the script has run to its end and its panels are drawn."""
    page.wait_for_timeout(pause)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    page.locator(".panel > *").first.wait_for(state="attached")
    page.wait_for_timeout(pause)


def go(page: Page, name: str) -> None:
    """Clicks a page in the menu."""
    page.get_by_role("navigation").get_by_role("link", name=name).click()
