"""OTLP ingest against its floor and against MLflow, and how import grows with the number of traces.

python -m benchmarks.ingest [--spans 20000] [--repeats 3]
uv run --with mlflow python -m benchmarks.ingest --peer
python -m benchmarks.ingest --imports 10000 100000
"""

import argparse
import json
import os
import random
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

BATCH = 500
SPANS_A_TRACE = 10
REGRADE = str(Path(sys.executable).with_name("regrade"))
PROTOBUF = {"content-type": "application/x-protobuf"}
_TEXT = "the invoice was sent to a customer who asked about late payment of 120 euros for order 7731 today"
_WORDS = _TEXT.split()
_QUIET = {"DO_NOT_TRACK": "1", "MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""}


def _prose(chance: random.Random, size: int) -> str:
    return " ".join(chance.choices(_WORDS, k=size // 4))[:size]


def _run(number: int) -> Iterator[dict[str, Any]]:
    """The attributes of one run's spans, 2 KB each on average: five model calls, four tools, and the root.

    Each prompt repeats the conversation so far, and one run in five has a tool that fails.
    """
    chance = random.Random(number)
    question = _prose(chance, 150)
    history = [
        {"role": "system", "content": _prose(random.Random(0), 600)},
        {"role": "user", "content": question},
    ]
    for turn in range(5):
        arguments = json.dumps({"invoice_id": f"INV-{number}-{turn}"})
        call = {
            "id": f"call_{number}_{turn}",
            "function.name": "get_invoice",
            "function.arguments": arguments,
        }
        asks = {f"tool_calls.0.tool_call.{key}": value for key, value in call.items()}
        reply = {"role": "assistant", **(asks if turn < 4 else {"content": _prose(chance, 400)})}
        yield {
            **{"openinference.span.kind": "LLM", "llm.model_name": "small"},
            **{"llm.token_count.prompt": 300 * turn + 200, "llm.token_count.completion": 40},
            **{
                f"llm.input_messages.{n}.message.{k}": v
                for n, message in enumerate(history)
                for k, v in message.items()
            },
            **{f"llm.output_messages.0.message.{key}": value for key, value in reply.items()},
        }
        if turn < 4:
            failed = turn == 2 and number % 5 == 0
            result = json.dumps(
                {"error": "timed out"} if failed else {"status": "paid", "notes": _prose(chance, 430)}
            )
            history += [reply, {"role": "tool", "tool_call_id": call["id"], "content": result}]
            yield {
                "openinference.span.kind": "TOOL",
                "tool.name": "get_invoice",
                "input.value": arguments,
                "output.value": result,
            }
    yield {"openinference.span.kind": "AGENT", "input.value": question, "output.value": reply["content"]}


def batches(spans: int) -> Iterator[bytes]:
    for first in range(0, spans // SPANS_A_TRACE, BATCH // SPANS_A_TRACE):
        request = ExportTraceServiceRequest()
        scope = request.resource_spans.add().scope_spans.add()
        for number in range(first + 1, min(first + BATCH // SPANS_A_TRACE, spans // SPANS_A_TRACE) + 1):
            root = (number * 100 + SPANS_A_TRACE).to_bytes(8)
            for place, attributes in enumerate(_run(number), 1):
                start = (1_760_000_000 + number * 20) * 10**9
                is_root = place == SPANS_A_TRACE
                span = scope.spans.add(
                    trace_id=number.to_bytes(16),
                    span_id=(number * 100 + place).to_bytes(8),
                    parent_span_id=b"" if is_root else root,
                    name=attributes["openinference.span.kind"].lower(),
                    start_time_unix_nano=start + (0 if is_root else place * 10**9),
                    end_time_unix_nano=start + place * 10**9 + 10**8,
                )
                for key, value in attributes.items():
                    span.attributes.add(
                        key=key, value={"int_value" if isinstance(value, int) else "string_value": value}
                    )
        yield request.SerializeToString()


def floor(bodies: list[bytes], folder: Path) -> float:
    """No HTTP, redaction or assembly: each span is parsed and inserted, with its attributes as JSON."""
    with closing(sqlite3.connect(folder / "floor.db")) as db:
        db.execute("PRAGMA journal_mode=WAL")
        db.execute(
            "CREATE TABLE span (trace, span, parent, name, start, end, attributes, PRIMARY KEY (trace, span))"
        )
        started = time.perf_counter()
        for body in bodies:
            rows = [
                (
                    *(span.trace_id.hex(), span.span_id.hex(), span.parent_span_id.hex(), span.name),
                    *(span.start_time_unix_nano, span.end_time_unix_nano),
                    json.dumps(
                        {
                            pair.key: getattr(pair.value, pair.value.WhichOneof("value"))
                            for pair in span.attributes
                        }
                    ),
                )
                for group in ExportTraceServiceRequest.FromString(body).resource_spans
                for scope in group.scope_spans
                for span in scope.spans
            ]
            with db:
                db.executemany("INSERT INTO span VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        return time.perf_counter() - started


@contextmanager
def _server(command: list[str], folder: Path, health: str) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = subprocess.Popen(
        [*command, "--host", "127.0.0.1", "--port", str(port)],
        cwd=folder,
        env={**os.environ, **_QUIET},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=300) as client:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    client.get(health)
                    break
                time.sleep(0.2)
            yield client
    finally:
        os.killpg(process.pid, 9)
        process.wait()


def _timed(client: httpx.Client, bodies: list[bytes], headers: dict[str, str]) -> float:
    started = time.perf_counter()
    for body in bodies:
        client.post("/v1/traces", content=body, headers=headers).raise_for_status()
    return time.perf_counter() - started


def _count(database: Path, query: str) -> int:
    with closing(sqlite3.connect(database)) as db:
        return int(db.execute(query).fetchone()[0])


def regrade(bodies: list[bytes], folder: Path, spans: int) -> float:
    (folder / "regrade.toml").touch()
    with _server([REGRADE, "serve"], folder, "/healthz") as client:
        seconds = _timed(client, bodies, PROTOBUF)
    database = folder / ".regrade/regrade.db"
    assert _count(database, "SELECT sum(model_calls + tool_calls_with_result + 1) FROM trace") == spans
    assert _count(database, "SELECT count(*) FROM finding") >= spans // SPANS_A_TRACE // 5
    return seconds


def mlflow(bodies: list[bytes], folder: Path, spans: int) -> float:
    command = [sys.executable, "-m", "mlflow", "server", "--workers", "1"]
    command += ["--backend-store-uri", "sqlite:///mlflow.db"]
    with _server(command, folder, "/health") as client:
        seconds = _timed(client, bodies, {**PROTOBUF, "x-mlflow-experiment-id": "0"})
    assert _count(folder / "mlflow.db", "SELECT count(*) FROM spans") == spans
    return seconds


def ingest(spans: int, repeats: int, peer: bool) -> None:
    bodies = list(batches(spans))
    print(
        f"{spans:,} spans of {sum(map(len, bodies)) // spans:,} bytes, in batches of {BATCH}; median of {repeats}"
    )
    entrants: dict[str, Callable[[Path], float]] = {
        "floor": lambda folder: floor(bodies, folder),
        "regrade": lambda folder: regrade(bodies, folder, spans),
        **({"mlflow": lambda folder: mlflow(bodies, folder, spans)} if peer else {}),
    }
    times: dict[str, list[float]] = {name: [] for name in entrants}
    for _ in range(repeats):
        for name, entrant in entrants.items():
            with tempfile.TemporaryDirectory() as folder:
                times[name].append(entrant(Path(folder)))
    for name, taken in times.items():
        seconds = statistics.median(taken)
        print(
            f"{name:8} {seconds:6.2f} s {spans / seconds:8,.0f} spans/s "
            f"{seconds / statistics.median(times['floor']):5.1f} x floor"
        )


def imports(sizes: list[int]) -> None:
    """Whole processes, on chat logs of 2 KB and on runs of ten spans."""
    for kind in ("chat logs", "spans"):
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                (Path(folder) / "regrade.toml").touch()
                with (Path(folder) / "input").open("wb") as out:
                    out.writelines(
                        batches(size * SPANS_A_TRACE) if kind == "spans" else map(_chat, range(size))
                    )
                started = time.perf_counter()
                process = subprocess.Popen(
                    [REGRADE, "import", "input"],
                    cwd=folder,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                usage = os.wait4(process.pid, 0)[2]
                seconds = time.perf_counter() - started
                assert _count(Path(folder, ".regrade/regrade.db"), "SELECT count(*) FROM trace") == size
                print(
                    f"{kind:9} {size:8,} traces {seconds:6.1f} s "
                    f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU) {usage.ru_maxrss // 1024:5} MB",
                    flush=True,
                )


def _chat(number: int) -> bytes:
    chance = random.Random(number)
    call = {"id": "c", "function": {"name": "get_invoice", "arguments": json.dumps({"invoice_id": number})}}
    messages = [
        {"role": "user", "content": _prose(chance, 300)},
        {"role": "assistant", "tool_calls": [call]},
        {
            "role": "tool",
            "tool_call_id": "c",
            "content": _prose(chance, 900) if number % 5 else "Error: timed out",
        },
        {"role": "assistant", "content": _prose(chance, 600)},
    ]
    return json.dumps({"id": number, "messages": messages}).encode() + b"\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--spans", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer", action="store_true", help="also measure MLflow, which has to be installed")
    parser.add_argument("--imports", type=int, nargs="+", metavar="TRACES")
    options = parser.parse_args()
    imports(options.imports) if options.imports else ingest(options.spans, options.repeats, options.peer)
