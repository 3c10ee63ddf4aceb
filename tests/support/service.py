"""`regrade serve` in a process of its own."""

import re
import subprocess
import time
from contextlib import contextmanager

import httpx

from tests.support.spans import as_protobuf

PROTOBUF = {"content-type": "application/x-protobuf"}


class Service(httpx.Client):
    def send_spans(self, spans):
        return self.post("/v1/traces", content=as_protobuf(spans), headers=PROTOBUF)


@contextmanager
def serving(project, *options):
    process = project.spawn("serve", "--port", "0", *options, stdout=subprocess.PIPE)
    try:
        url = re.search(r"http://\S+", process.stdout.readline())[0]
        with Service(base_url=url, trust_env=False, timeout=60) as service:
            service.process = process
            yield service
    finally:
        process.kill()
        process.communicate()


def eventually(probe, seconds=30, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(pause)
    return found
