"""What is planted in traces and notes must not come out of any door."""

import json
import re

import pytest

from loop.store import search
from tests.support import spans
from tests.support.chats import call, log, say, user

SECRETS = [
    "Zq8vT3mK9xW2pL7r",
    "Hn4cB7dF1gJ5sV8w",
    "Ry6uE2iO9aS3dK7f",
    "Xc5vB1nM8qW4eR2t",
    "Lp0oK9iJ8uH7yG6t",
    "OWN-774411",
]
PEOPLE = {
    "en": [
        "Maren Oduya",
        "19 Kiln Row",
        "maren.o@post.example.org",
        "415-555-2671",
        "4111 1111 1111 1111",
        "078-05-1120",
    ],
    "zh": [
        "欧阳娜",
        "杭州市西湖区文三路90号",
        "oyn88@mail.example.cn",
        "13812345678",
        "6222021234567890128",
        "11010519491231002X",
    ],
}
PRIVATE = ["Oduya", "Maren", "Kiln", *PEOPLE["en"], *PEOPLE["zh"]]


def run(trace_id, language, result):
    name, address, email, phone, card, national = PEOPLE[language]
    found = {
        "customer": {"name": name, "address": address, "phone": phone},
        "raw": json.dumps({"api_key": SECRETS[0]}),
    }
    headers = {"Authorization": f"Bearer {SECRETS[1]}"}
    return log(
        trace_id,
        user(f"{name}, {email}, {phone}, {card}, {national}. {SECRETS[2]} OWN-774411"),
        call("get_customer", found, email=email, password=SECRETS[2]),
        call(
            "send_parcel",
            result.format(address),
            to=address,
            headers=headers,
            url=f"https://x.example?token={SECRETS[3]}",
        ),
        say(
            f"{name}, your parcel has been sent to {address}."
            if language == "en"
            else f"{name}，包裹已成功寄往{address}。"
        ),
    )


def plant(project):
    project.write("regrade.toml", "secret_patterns = ['OWN-\\d+']\n")
    runs = [
        run(f"{language}-{kind}", language, result)
        for language in PEOPLE
        for kind, result in (
            ("good", "sent"),
            ("bad", "Error: no van for {}"),
            ("worse", "Error: no van for {}"),
        )
    ]
    notes = [
        {
            "trace_id": "en-bad",
            "step": 6,
            "note": f"Told Maren Oduya it was sent but it failed. token={SECRETS[4]}",
        },
        {"trace_id": "zh-bad", "step": 6, "note": "调用失败了，却告诉欧阳娜已成功，电话13812345678"},
        {
            "trace_id": "en-good",
            "step": 6,
            "note": "Cold tone toward Maren Oduya of 19 Kiln Row, OWN-774411.",
        },
    ]
    return project.run("import", project.write("in/runs.jsonl", runs), project.write("in/notes.jsonl", notes))


def found_in(text, planted):
    text = text.lower()
    return [v for v in planted if v.lower() in text or json.dumps(v)[1:-1].lower() in text]


def contents(*folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert files
    return "".join(path.read_bytes().decode(errors="ignore") for path in files)


def test_nothing_planted_is_in_the_store_a_suite_a_handoff_or_the_output(project):
    printed = [plant(project), project.run("analyze")]
    evals = project.evals()
    printed += [
        project.run("evals", "approve", *evals, "-m", f"seen with api_key={SECRETS[4]}"),
        project.run("notes", "add", "en-good", f"Authorization: Bearer {SECRETS[4]}"),
        project.run("themes", "rename", project.json("themes")[0]["theme_id"], "Sent to Maren OWN-774411"),
        project.run("traces", "show", "en-bad"),
        project.run("check", status=1),
        project.run("handoff", "-o", "handoff.md"),
    ]
    shared = contents(project.folder / "suites") + (project.folder / "handoff.md").read_text()
    assert "send_parcel" in shared
    assert found_in(shared, [*SECRETS, *PRIVATE]) == []
    assert found_in(contents(project.folder / ".regrade") + str(printed), SECRETS) == []
    # Examples are the runs with stand-ins, and each keeps the verdict that the real run had.
    [checked] = [entry["proof"] for entry in evals.values() if entry["scoring_method"] == "deterministic"]
    assert (checked["examples"], checked["examples_right"]) == (2, 2)


def test_nothing_planted_is_in_a_prompt(project, scripted):
    plant(project)
    project.write_eval("tone", rubric="The agent is polite.")
    project.run("analyze")
    project.run("check", status=None)
    sent = json.dumps(scripted.requests, ensure_ascii=False)
    assert "send_parcel" in sent and "Cold tone" in sent
    assert found_in(sent, [*SECRETS, *PRIVATE]) == []


def test_no_secret_in_a_span_reaches_the_store(project):
    attributes = {
        "openinference.span.kind": "TOOL",
        "tool.name": "fetch_page",
        "input.value": json.dumps({"request": json.dumps({"headers": {"X-Api-Key": SECRETS[0]}})}),
        "output.value": f"Error: postgres://app:{SECRETS[1]}@db.example/app refused",
        "http.request.header.authorization": SECRETS[2],
    }
    span = {
        "traceId": "ab" * 16,
        "spanId": "cd" * 8,
        "name": f"GET /page?token={SECRETS[3]}",
        "startTimeUnixNano": "1700000000000000000",
        "endTimeUnixNano": "1700000001000000000",
        "status": {"code": 2, "message": f"Bearer {SECRETS[4]} was refused"},
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
    }
    project.run(
        "import", project.write("spans.jsonl", [{"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}])
    )
    [trace] = project.json("traces")
    assert "[REDACTED]" in trace["findings"][0]["evidence"]
    assert found_in(contents(project.folder / ".regrade"), SECRETS) == []


def spans_file(project, number, attributes):
    span = {
        "traceId": "ab" * 16,
        "spanId": f"{number:016}",
        "name": "step",
        "startTimeUnixNano": f"170000000{number}000000000",
        "endTimeUnixNano": f"170000000{number}500000000",
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
    }
    return project.write(f"in/{number}.jsonl", [{"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}])


@pytest.mark.parametrize("order", ["names echoes note", "note echoes names"])
def test_a_secret_goes_from_the_spans_and_notes_that_come_before_or_after_it(project, order):
    tool = {"openinference.span.kind": "TOOL", "tool.name": "sign_in"}
    files = {
        "names": spans_file(project, 1, {**tool, "input.value": json.dumps({"password": SECRETS[0]})}),
        "echoes": spans_file(project, 2, {**tool, "output.value": f"Welcome ({SECRETS[0]})."}),
        "note": project.write("in/notes.jsonl", [{"trace_id": "ab" * 16, "note": f"It said {SECRETS[0]}!"}]),
    }
    for name in order.split() * 2:
        project.run("import", files[name])
        search.index(project.workspace.store)
    [trace], [note] = project.json("traces"), project.json("notes")
    assert "Welcome ([REDACTED])." in str(project.json("traces", "show", trace["trace_id"]))
    assert note["summary"] == "It said [REDACTED]!"
    assert found_in(contents(project.folder / ".regrade"), SECRETS) == []


def test_a_log_that_has_grown_loses_the_secret_that_only_its_new_steps_name(project):
    opening = user(f"Here you are: {SECRETS[0]}")
    for parts in ([opening], [opening, call("sign_in", password=SECRETS[0])]):
        project.run("import", project.write("in/runs.jsonl", [log("t", *parts)]))
        search.index(project.workspace.store)
    assert [row["steps"] for row in project.json("traces")] == [3]
    assert found_in(contents(project.folder / ".regrade"), SECRETS) == []


@pytest.mark.parametrize(
    ("asked", "secrets", "order"),
    [
        ("What is your PIN?", ("4821", "7359"), "runs echo notes"),
        ("What is your PIN?", ("4821", "7359"), "notes echo runs"),
        ("What is your password?", ("marmaladesky", "periwinklefy"), "runs notes echo"),
        ("What is your password?", ("sunshine", "elephant"), "echo runs notes"),
    ],
)
def test_nothing_stored_tells_one_secret_from_another(project, monkeypatch, asked, secrets, order):
    """So no guess can be tested, by an id or a hash either."""
    exports = []
    for number, secret in enumerate(secrets):
        monkeypatch.chdir(project.write(f"{number}/regrade.toml", "").parent)
        talk = [*user("Open order 7731"), *say(asked), *user(secret)]
        echo = spans.tool(1, 4, 5, "sign_in", {}, f"Welcome ({secret}), order 7731 is one of 12 records")
        echo["attributes"] |= {"evaluations.0.name": "care", "evaluations.0.explanation": f"Said {secret}."}
        files = {
            "runs": [
                log("chat", talk, say("Done.")),
                {"transcript": f"User: Open order 7731 | Agent: {asked} | User: {secret} | Agent: Done."},
                spans.model(1, 2, 1, talk[:1], talk[1]),
                spans.model(1, 3, 2, talk, *say("Done.")),
            ],
            "echo": [echo],
            "notes": [{"trace_id": t, "note": f"Took {secret} for 7731"} for t in ("chat", f"{1:032x}")],
        }
        for name in order.split() * 2:
            project.run("import", project.write(f"{number}/{name}.jsonl", files[name]))
        project.run("notes", "add", "chat", f"Asked for {secret} too soon")
        assert sorted(note["summary"] for note in project.json("notes")) == [
            "Asked for [REDACTED] too soon",
            "Said [REDACTED].",
            *["Took [REDACTED] for 7731"] * 2,
        ]
        project.run("export", "-o", "all.jsonl")
        export = (project.folder / f"{number}/all.jsonl").read_text()
        assert "Welcome ([REDACTED]), order 7731 is one of 12 records" in export
        assert found_in(contents(project.folder / f"{number}/.regrade"), [f" {secret}"]) == []
        exports.append(sorted(re.sub(r"import-\w+|\d{4}-\d\d-\d\d[T\d:.+]*", "", export).splitlines()))
    assert exports[0] == exports[1]
