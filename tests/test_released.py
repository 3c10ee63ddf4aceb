"""What each release stored opens whole. Add a folder for a new release, and never change an old one."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from loop.store.rows import all_tables

ROOT = Path(__file__).parents[1]


def kept(now, then):
    """What is there now, less the fields that have been added since."""
    if isinstance(then, dict):
        return {key: kept(now[key], value) for key, value in then.items()}
    return [kept(a, b) for a, b in zip(now, then, strict=True)] if isinstance(then, list) else now


@pytest.mark.parametrize(
    "stored",
    sorted((ROOT / "tests/released").glob("*/*.gz")),
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_released_workspace_or_export_opens_whole_and_still_gates(request, project, stored):
    release = stored.parent
    if stored.name == "export.jsonl.gz":
        project.run("import", stored)
    else:
        request.getfixturevalue("sqlite")
        project.write(".regrade/regrade.db", gzip.decompress(stored.read_bytes()))
        shutil.copytree(release / "suites", "suites")
    for command, listed in json.loads((release / "listings.json").read_text()).items():
        whole = ["--held-back"] if command.startswith("evals show") else []
        assert kept(project.json(*command.split(), *whole), listed) == listed
    assert sum(result["verdict"] == "fail" for result in project.json("check", status=1)["results"]) == 6
    assert project.json("compare", "flawed", "mended")["verdict"] == "better"
    project.run("run", "--agent", ROOT / "examples/billing/mended.py")
    results = project.json("run", "--agent", ROOT / "loop/demo/agent.py", status=1)["results"]
    assert {result["trials"] for result in results if result["verdict"] == "fail"} == {
        10
    }  # the baseline still applies


def test_the_migrations_make_the_tables_that_the_code_declares(project):
    all_tables()
    with project.workspace.store.engine.connect() as connection:
        declared_only = {
            "include_name": lambda name, kind, _: (
                name in SQLModel.metadata.tables if kind == "table" else "stems" not in str(name)
            )
        }
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=declared_only), SQLModel.metadata)
            == []
        )
