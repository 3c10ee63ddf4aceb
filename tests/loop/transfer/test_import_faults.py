"""Real processes, killed in mid-work or held to a memory cap."""

import gzip
import json
import resource
import sqlite3
import threading
from contextlib import closing, suppress
from subprocess import DEVNULL, PIPE

import httpx
import pytest

from loop.service.receiver import receive
from tests.support.chats import call, log, say, user
from tests.support.service import eventually, serving
from tests.support.spans import as_protobuf, lookup_run

CAP = 1 << 30


def stored(project):
    with closing(sqlite3.connect(project.folder / ".regrade/regrade.db")) as db:
        return dict(db.execute("SELECT trace_id, steps FROM trace JOIN trace_body USING (trace_id)"))


@pytest.mark.parametrize("kind", ["chats", "spans"])
def test_an_import_that_is_killed_is_finished_by_running_it_again(project, kind):
    runs = range(1, 1601 if kind == "chats" else 601)
    chats = [log(f"t{n}", user(f"Hi {n}"), call("ping"), say("Done")) for n in runs]
    path = project.write(
        "all.jsonl", chats if kind == "chats" else [span for n in runs for span in lookup_run(n)]
    )
    project.run("traces")
    process = project.spawn("import", path)
    eventually(lambda: stored(project), 120, pause=0.02)
    process.kill()
    process.wait()
    kept = len(stored(project))
    assert 0 < kept < len(runs)
    assert project.json("import", path)["traces"] == {
        "added": len(runs) - kept,
        "updated": 0,
        "unchanged": kept,
    }
    assert list(stored(project).values()) == [4] * len(runs)


def test_a_service_that_is_killed_has_lost_nothing_that_it_acknowledged(project):
    batches = [[span for n in range(at, at + 10) for span in lookup_run(n)] for at in range(1, 201, 10)]
    acknowledged = set()

    def send(service):
        with suppress(httpx.TransportError):
            for batch in batches:
                service.send_spans(batch).raise_for_status()
                acknowledged.update(span["trace_id"] for span in batch)

    with serving(project) as service:
        sender = threading.Thread(target=send, args=(service,))
        sender.start()
        eventually(lambda: len(acknowledged) >= 30, pause=0.02)
        service.process.kill()
        sender.join()
    assert len(acknowledged) < 200 and acknowledged <= stored(project).keys()
    for batch in batches:
        assert receive(project.workspace, as_protobuf(batch), "") == []
    assert list(stored(project).values()) == [4] * 200


PAST_A_LIMIT = {
    "larger than the limit of 70 MB": (b'{"messages": "', b"a", 2000),
    "more than the limit of 3,000,000 items": (b'{"messages": [', b"[],", 100),
    "nested deeper than the limit of 64": (b'{"messages": ', b"[", 1),
    "unpacks to more than the limit": (b"{}", b" ", 1200),
    "given up after 10,000 bad records": (b"{}\n", b"{\x01}\n", 100),
    "larger than the limit of 100 MB for a table": (b"trace,note\n", b"a", 2000),
}
"""By the cause that is given: how a file opens, what fills it, and its size in megabytes."""


def test_under_the_cap_a_trace_of_50_mb_imports_and_each_file_past_a_limit_is_refused(project):
    rows = json.dumps([{"id": n, "name": "发票 invoice"} for n in range(1200)], ensure_ascii=False)
    run = log("big", user("Read"), *(call("page", rows, number=n) for n in range(1050)), say("Done"))
    assert project.write("in/z.json", json.dumps(run, ensure_ascii=False)).stat().st_size > 50_000_000
    for number, (opening, filler, megabytes) in enumerate(PAST_A_LIMIT.values()):
        block = gzip.compress(filler * (1_000_000 // len(filler)))
        project.write(f"in/{number}.gz", gzip.compress(opening + filler * 100) + block * megabytes)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))

    process = project.spawn("import", "in", "--json", preexec_fn=cap, stdout=PIPE, stderr=DEVNULL)
    last = {
        p["place"].partition(",")[0]: p["cause"] for p in json.loads(process.communicate()[0])["problems"]
    }
    assert len(last) == len(PAST_A_LIMIT) and stored(project) == {"big": 2102}
    for number, cause in enumerate(PAST_A_LIMIT):
        assert cause in last[f"in/{number}.gz"]
