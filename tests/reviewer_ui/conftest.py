"""One app serves nearly all these tests. Each puts the store and the suites that it needs in its place."""

import shutil
import sqlite3
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from benchmarks import browser as real
from loop.review.deleting import CACHES
from tests.support.cli import Project

expect.set_options(timeout=40_000)


@pytest.fixture(scope="module")
def browser():
    """No wider than a module: while it runs, so does an event loop, and other tests start their own."""
    if not real.chromium_path():
        pytest.skip(real.NO_CHROMIUM)
    with real.chromium() as running:
        yield running


def context_for(browser, address):
    context = browser.new_context(viewport=real.LAPTOP, base_url=address)
    context.set_default_timeout(40_000)
    return context


def store_of(folder):
    return closing(sqlite3.connect(folder / ".regrade" / "regrade.db"))


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """Gives the folder of a workspace that a function fills, once."""
    made = {}

    def folder_of(fill):
        if fill not in made:
            project = Project(tmp_path_factory.mktemp("made"), SimpleNamespace(readouterr=lambda: ("", "")))
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(project.folder)
                assert project.workspace.store
                fill(project)
            made[fill] = project.folder
        return made[fill]

    return folder_of


@pytest.fixture(scope="session")
def _server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / ".regrade").mkdir()
    with real.serving(folder, embeddings="off") as address:
        yield folder, address


@pytest.fixture(scope="module")
def _served(browser, _server):
    with context_for(browser, _server[1]) as context:
        yield _server[0], context


@pytest.fixture
def app(_served, prepared, monkeypatch, capsys):
    """`app(fill)` is the served project, as `fill` leaves an empty one. Its `visit` opens a path in a new tab."""
    folder, context = _served
    monkeypatch.chdir(folder)
    with ExitStack() as pages:

        def visit(path="", width=real.LAPTOP["width"], before=lambda page: None):
            page = pages.enter_context(context.new_page())
            page.set_viewport_size({**real.LAPTOP, "width": width})
            before(page)
            page.goto(f"/{path}")
            return page

        def filled(fill=_nothing):
            source = prepared(fill)
            with store_of(source) as fresh, store_of(folder) as live:
                fresh.backup(live)
            shutil.rmtree(folder / "suites", ignore_errors=True)
            for pattern in CACHES:
                for path in folder.glob(f".regrade/{pattern}"):
                    path.unlink()
            shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.db*"), dirs_exist_ok=True)
            project = Project(folder, capsys)
            project.visit = visit
            return project

        yield filled


def _nothing(project):
    pass


def _analyzed(project):
    project.import_demo()
    project.run("analyze")


@pytest.fixture
def demo(app):
    return app(_analyzed)
