import os
import shutil
import threading

import pytest

from benchmarks import data
from loop import likeness
from loop.store import engine
from tests.support.cli import Project
from tests.support.postgres import PostgresServer
from tests.support.scripted_model import ScriptedModel

collect_ignore = ["released"]
STORE_TESTS = {"import", "export", "review", "delete", "gate", "handoff", "findings", "browsing"}


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in list(os.environ):
        if name.startswith("REGRADE_") and name != "REGRADE_SHARED":
            monkeypatch.delenv(name)
    monkeypatch.setenv("REGRADE_EMBEDDINGS", "off")
    # Beside other tests, the encoder's threads would spend most of their time waiting for each other.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "regrade.db"
    engine.Store(path).engine.dispose()
    return path.read_bytes()


@pytest.fixture
def _stores_start_migrated(_migrated, monkeypatch):
    """Running every migration for each test takes longer than most tests do."""
    opened, lock = engine._sqlite, threading.Lock()

    def from_a_copy(path):
        with lock:  # threads may open one store at once
            if not path.exists():
                path.write_bytes(_migrated)
        return opened(path)

    monkeypatch.setattr(engine, "_sqlite", from_a_copy)


@pytest.fixture
def embeddings(project, monkeypatch):
    """The default sentence encoder, which the tests never download."""
    monkeypatch.delenv("REGRADE_EMBEDDINGS")
    found = likeness.load(project.workspace, download=False)
    if found.lacking:
        pytest.skip("the sentence encoder is not downloaded; `regrade analyze` fetches it")
    return found


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Keep every test's store on PostgreSQL.")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.stem.removeprefix("test_") in STORE_TESTS and "local_model" not in item.name:
            item.add_marker("store")


@pytest.fixture(scope="session")
def postgres_server():
    if not PostgresServer.installed():
        pytest.skip("PostgreSQL's initdb and pg_ctl are not installed")
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """Points the workspace at an empty database."""
    monkeypatch.setenv("REGRADE_DATABASE_URL", postgres_server.new_database())
    return postgres_server


@pytest.fixture
def project(request, tmp_path, monkeypatch, capsys, _stores_start_migrated):
    """An empty folder to run the command in."""
    if request.config.getoption("--postgres"):
        request.getfixturevalue("postgres")
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Project(folder, capsys)


@pytest.fixture
def sqlite(project, monkeypatch):
    """For a test of SQLite itself, even under `--postgres`."""
    monkeypatch.delenv("REGRADE_DATABASE_URL", raising=False)


@pytest.fixture
def billing(project, tmp_path_factory):
    """The demo's traces and notes, imported and analyzed. Tests that set nothing up first get copies of one."""
    settings = {name for name in os.environ if name.startswith("REGRADE_")} - {"REGRADE_SHARED"}
    is_usual = settings == {"REGRADE_EMBEDDINGS"} and not any(project.folder.iterdir())
    kept = tmp_path_factory.getbasetemp() / "billing"
    if is_usual and kept.exists():
        shutil.copytree(kept, project.folder, dirs_exist_ok=True)
        return project
    project.import_demo()
    project.run("analyze")
    if is_usual:
        shutil.copytree(project.folder, kept, ignore=shutil.ignore_patterns("*-shm"))
    return project


@pytest.fixture
def shared():
    if not data.DATA.exists():
        pytest.skip(data.ABSENT)
    return data.SHARED


@pytest.fixture
def scripted(monkeypatch):
    """A model server on loopback that says what it is told to. It tests protocol and faults, never quality."""
    with ScriptedModel() as server:
        monkeypatch.setenv("REGRADE_MODEL", "openai/scripted")
        monkeypatch.setenv("REGRADE_API_BASE", server.url)
        monkeypatch.setenv("REGRADE_API_KEY", "none")
        yield server


@pytest.fixture
def local_model(monkeypatch):
    """A real, weak model behind an OpenAI-compatible address."""
    url = os.environ.get("LOCAL_MODEL_URL")
    if not url:
        pytest.skip("set LOCAL_MODEL_URL to a local model's address, such as http://127.0.0.1:18431/v1")
    settings = {"MODEL": "openai/local", "API_BASE": url, "API_KEY": "none"}
    for name, value in {**settings, "MAX_OUTPUT_TOKENS": "200", "CONCURRENCY": "1", "TIMEOUT": "600"}.items():
        monkeypatch.setenv(f"REGRADE_{name}", value)
    return url
