"""Seeded properties: a reader gives traces or a clear error, whatever it is fed, and an export loses nothing."""

import copy
import io
import json
import os
import random
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loop.store import traces
from loop.traces.model import Trace
from loop.transfer.exporting import export
from loop.transfer.files import json_records
from loop.transfer.files.record import Problem
from loop.transfer.importing import import_paths
from loop.transfer.reader import Reader
from loop.workspace import Workspace
from tests.loop.traces.test_log_formats import SESSION
from tests.loop.traces.test_samples import EXPECTED, FORMATS
from tests.support.spans import as_json, as_protobuf, lookup_run

ROUNDS = int(os.environ.get("READER_ROUNDS", "5"))
ODD = [
    None,
    True,
    -1,
    1.5,
    10**40,
    float("nan"),
    "",
    "x",
    "\ud800",
    "{}",
    "[]",
    '{"a": "\\ud800"}',
    [],
    [[]],
    [1],
    [{}],
    {},
    {"a": []},
]
OWN = {
    "flat": lookup_run(1),
    "otlp": [as_json(lookup_run(1))],
    "claude": SESSION,
    "agents": [
        {"object": "trace", "id": "t", "group_id": "g", "metadata": {}},
        {
            "object": "trace.span",
            "id": "s",
            "trace_id": "t",
            "error": {"message": "x", "data": {}},
            "span_data": {"type": "function", "name": "f", "input": "{}", "output": "1"},
        },
    ],
    "cookbook": [
        {"trace_id": "t", "question": "q", "answer": "a"},
        {"eval_id": "e", "rubric": "r", "deterministic_assertions": [{"type": "contains", "value": "a"}]},
    ],
    "table": [
        {
            "inputs": {"query": "q", "chat_history": [["a", "b"], {"speaker": "user", "text": "c"}]},
            "outputs": {"response": "r", "contexts": [{"text": "t", "metadata": {"id": 1}}]},
            "tools_called": [{"name": "f", "input_parameters": {}, "output": "o"}],
            **{"id": "t", "label": "fail", "comment": "c", "step": 1, "system": "s"},
        },
        {"question": ["q", "r"], "answer": ["a", "b"], "transcript": "User: q | AI: a"},
    ],
    "tau2": [
        {
            "info": {},
            "simulations": [{"id": "s", "duration": 1, "messages": [{"role": "user", "content": "Hi"}]}],
        }
    ],
}
seeded = settings(derandomize=True, database=None, deadline=None)


def read(path):
    with Reader() as reader:
        items = [*reader.traces([path]), *reader.notices, *reader.reading.formats]
    for item in items:
        if isinstance(item, Problem):
            assert item.place.startswith(str(path)) and item.cause
        elif isinstance(item, Trace):
            assert Trace.model_validate_json(item.model_dump_json()).counts() == item.counts()
    return items


def shortened(value):
    """Long texts only slow the search down; JSON in a text is opened, so that its inside is changed too."""
    if isinstance(value, dict):
        return {key: shortened(item) for key, item in value.items()}
    if isinstance(value, list):
        return [shortened(item) for item in value[:30]]
    if isinstance(value, str) and len(value) > 80:
        try:
            return shortened(json.loads(value))
        except ValueError:
            return value[:80]
    return value


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", [*OWN, *EXPECTED])
def test_a_reader_gives_traces_or_a_clear_error_for_any_value_in_any_field(tmp_path, name):
    if name in OWN:
        records = copy.deepcopy(OWN[name])
    else:
        with (FORMATS / "samples" / name).open(encoding="utf-8") as text:
            records = shortened(
                [record.value for record in json_records.json_records(text, name, lambda _: False)]
            )
    chance, path, spots = random.Random(name), tmp_path / "changed.jsonl", list(places(records))
    for _ in range(ROUNDS):
        changed = [(holder, key, holder[key]) for holder, key in chance.sample(spots, 1 + len(spots) // 40)]
        for holder, key, _ in changed:
            holder[key] = chance.choice(ODD)
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        assert read(path)
        for holder, key, value in changed:
            holder[key] = value


@pytest.mark.parametrize(
    "whole",
    [as_protobuf(lookup_run(1)), json.dumps(lookup_run(1), indent=1).encode()],
    ids=["protobuf", "json"],
)
def test_damaged_bytes_give_traces_or_a_clear_error(tmp_path, whole):
    chance, path = random.Random(5), tmp_path / "damaged"
    for _ in range(20 * ROUNDS):
        at = chance.randrange(len(whole))
        path.write_bytes(
            whole[:at] + chance.randbytes(chance.randrange(3)) + chance.choice([b"", whole[at + 1 :]])
        )
        assert read(path)


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=6,
)
records = st.dictionaries(st.text(max_size=5), values, max_size=3)


@settings(seeded, max_examples=100)
@given(st.lists(records, max_size=5), st.sampled_from([None, 0, 2]), st.booleans(), st.integers(1, 30))
def test_streaming_gives_the_same_records_wherever_its_reads_end(written, indent, as_array, chunk):
    parts = [written] if as_array else written
    text = "\n".join(json.dumps(part, indent=indent, ensure_ascii=False) for part in parts)
    with mock.patch.object(json_records, "_CHUNK", chunk):
        assert [
            r.value for r in json_records.json_records(io.StringIO(text), "x", lambda _: False)
        ] == written


@settings(seeded, max_examples=5)
@given(st.lists(st.tuples(st.text(), records), min_size=1, max_size=4))
def test_an_export_imports_back_to_the_same_workspace(runs):
    lines = []
    for number, (text, data) in enumerate(runs, 1):
        messages = [
            {"role": "user", "content": text},
            {"role": "assistant", "tool_calls": [{"name": "f", "arguments": data}]},
        ]
        lines += [
            {"id": number, "messages": messages, "metadata": data},
            {"trace": number, "note": f"n{text}", "more": data},
            *lookup_run(number, text),
        ]
    with tempfile.TemporaryDirectory() as folder:
        first, second, path = Workspace(Path(folder, "a")), Workspace(Path(folder, "b")), Path(folder, "file")
        text = "".join(json.dumps(line) + "\n" for line in lines)
        exports = []
        for workspace in (first, second):
            path.write_text(text, encoding="utf-8")
            assert import_paths(workspace, [path]).problems == []
            export(workspace, out := io.StringIO())
            exports.append(text := out.getvalue())
        assert exports[0] == exports[1]
        assert list(traces.stream(first.store)) == list(traces.stream(second.store)) != []
