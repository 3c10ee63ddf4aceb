import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from loop.service.app import create_app

RELEASED = Path(__file__).parents[2] / "released"


@pytest.mark.parametrize("store", sorted(RELEASED.glob("*/regrade.db.gz")), ids=lambda path: path.parent.name)
def test_a_released_report_is_shown_as_stored_and_also_once_its_traces_are_deleted(project, sqlite, store):
    path = project.write(".regrade/regrade.db", gzip.decompress(store.read_bytes()))
    with closing(sqlite3.connect(path)) as db:
        stored = [json.loads(report) for (report,) in db.execute("SELECT report FROM run ORDER BY number")]
    http = TestClient(create_app(project.workspace, "127.0.0.1"), base_url="http://localhost:4318")
    listed = project.json("runs")
    assert [run["success"] for run in reversed(listed)] == [report["metrics"]["success"] for report in stored]
    assert http.get("/v1/runs").json() == listed
    for report in stored:
        assert http.get(f"/v1/runs/{report['run_id']}").json() == project.json(
            "runs", "show", report["run_id"]
        )
        shown = project.json("runs", "show", report["run_id"], "--held-back")
        assert json.dumps(shown, sort_keys=True) == json.dumps(report, sort_keys=True)
    first = stored[0]
    project.run("delete", *(result["trace_id"] for result in first["results"]))
    results = project.json("runs", "show", first["run_id"], "--held-back")["results"]
    assert results == [{**result, "reason": "(its trace was deleted)"} for result in first["results"]]
    assert "6 of 10 cases failed" in project.run("runs", "show", first["run_id"]).out
