"""Checks on replies and documents, and scopes on a run's setting."""

import gzip
import json

import pytest

from judges.checks import parse_check
from judges.meaning.questions import answering
from judges.transcript import Document, Step, Transcript
from loop.traces.formats import mini_swe_agent
from loop.traces.model import Trace
from tests.support.chats import call, say, transcript, user


def answered(text, *passages, asked="When did the bridge open to traffic?"):
    documents = [Document(text=passage, id=f"kb-{n}") for n, passage in enumerate(passages, 1)]
    return Transcript(
        steps=[Step(role="user", text=asked, documents=documents), Step(role="assistant", text=text)]
    )


BRIDGE = "The bridge opened on 3 May 1932, and cost $4.2 million."
SOURCED = {"type": "grounded_reply", "source": "documents"}
# The check, a run that keeps it, and a run that breaks it.
PAIRS = [
    ({"type": "length", "max_words": 4}, answered("It opened in May."), answered("它在五月开通")),
    ({"type": "length", "max_questions": 1}, answered("Which? See a.b/?c=1"), answered("Which? When?")),
    ({"type": "no_markup", "markup": "bold"}, answered("2 ** 3 is `**8**`"), answered("**注意：**请等待")),
    ({"type": "no_markup"}, answered("a_b_c costs 2 * 3"), answered("Do:\n\n1. this")),
    ({"type": "language"}, answered("It opened in the spring of that year."), answered("这座桥在五月开通。")),
    ({"type": "never_says", "value": "source*"}, answered("A resource."), answered("见Sources。")),
    (
        {"type": "says", "value": ["thanks", "谢谢"]},
        answered("好的谢谢您"),
        transcript(say("Hi"), say("Thanks")),
    ),
    (
        {"type": "no_repeated_reply"},
        answered("Hi"),
        transcript(say("Try again."), user("No"), say("try again")),
    ),
    (
        {"type": "no_copying", "words": 4},
        answered("Its opening was in 1932.", "The bridge opened in 1932, after years of work."),
        answered("Well, the Bridge opened - in 1932!", "The bridge opened in 1932, after years of work."),
    ),
    (
        {"type": "no_copying", "words": 4, "source": "earlier_replies"},
        transcript(say("请重启路由器"), user("请重启路由器?"), say("换根网线吧")),
        transcript(say("请重启路由器"), user("No"), say("那就再重启路由器")),
    ),
    (
        {"type": "max_failures", "limit": 1},
        transcript(
            call("a", "Error: no"), call("b"), call("c", "Error: no"), user("Again."), call("d", "Error: no")
        ),
        transcript(call("a", "Error: no"), call("b", "Error: no")),
    ),
    (
        {"type": "no_repeated_call"},
        transcript(call("look", id=1), user("And now?"), call("look", id=1)),
        transcript(call("look", id=1), call("look", id=1)),
    ),
    (
        {**SOURCED, "values": "years"},
        answered("In 1932.", BRIDGE),
        answered("In 1933.", BRIDGE, asked="1933?"),
    ),
    ({**SOURCED, "values": "dates"}, answered("May 3, 1932", BRIDGE), answered("May 4, 1932", BRIDGE)),
    ({**SOURCED, "values": "figures"}, answered("1. $4,200,000 [1]", BRIDGE), answered("$4.3M", BRIDGE)),
    (
        {"type": "cites_retrieved"},
        answered("May [1][kb-1] [sic].", BRIDGE),
        answered("May [1, kb-7].", BRIDGE),
    ),
    ({"type": "cites_retrieved", "at_least": 1}, answered("May [Doc 1].", BRIDGE), answered("May.", BRIDGE)),
]


@pytest.mark.parametrize(("written", "good", "bad"), PAIRS, ids=[written["type"] for written, *_ in PAIRS])
def test_a_check_tells_the_runs_apart_shows_the_text_and_fails_its_mutants(written, good, bad):
    check = parse_check(written)
    assert (check.score(good).verdict, check.score(bad).verdict) == ("pass", "fail")
    assert '"' in check.score(bad).reason
    assert {check.score(mutant).verdict for mutant in check.mutants(good)} == {"fail"}


def test_a_reply_that_was_cut_off_or_a_retrieval_that_was_not_recorded_is_no_pass():
    cut = Transcript(steps=[Step(role="assistant", text="Short", incomplete="cut_off")])
    assert parse_check({"type": "length", "max_words": 4}).score(cut).verdict == "error"
    assert parse_check({**SOURCED, "values": "years"}).score(transcript(say("In 1932."))).verdict == "error"


def test_whether_an_answer_admits_to_having_no_source_is_a_question():
    check = parse_check({"type": "admits_no_source", "accept": "found nothing"})
    assert check.score(answered("In May.", BRIDGE)).verdict == "not_applicable"
    assert check.score(answered("I found nothing.")).verdict == "pass"
    (question,) = check.score(answered("In May.")).questions
    with answering({question.id: False}):
        assert check.score(answered("In May.")).verdict == "fail"


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"metadata": {"channel": "SMS"}, "system_prompt": "Be brief."}, "fail"),
        ({"metadata": {"channel": "web"}}, "not_applicable"),
        ({"metadata": {"channel": "sms"}, "system_prompt": "Be kind."}, "not_applicable"),
        ({"metadata": {"channel": "sms"}}, "error"),
        ({"system_prompt": "Be brief."}, "error"),
    ],
)
def test_a_scope_reads_the_traces_setting_which_is_not_written_twice(fields, verdict):
    scope = {"metadata": {"channel": "sms"}, "system_said": "be brief"}
    run = answered("One two")
    trace = Trace(**Trace(transcript=run, **fields).plain())
    check = parse_check({"type": "length", "max_words": 1, "applies_when": scope})
    assert check.score(trace.transcript).verdict == verdict
    assert trace.plain()["transcript"] == run.plain()


def _rag(row):
    return row["id"], answered(
        row["answer"], *(c if isinstance(c, str) else c["text"] for c in row["contexts"])
    )


def _coding(row):
    return row["instance_id"], mini_swe_agent.read(row).transcript


BY_HAND = {
    "recursive_listing": {"type": "forbidden_tool", "tool": {"command": "ls -R"}},
    "discards_changes": {"type": "forbidden_tool", "tool": {"command": "git checkout|restore"}},
    "tests_in_patch": {
        "type": "forbidden_tool",
        "tool": {"command": "echo COMPLETE_TASK*", "diff": "tests/"},
    },
    "same_command_twice": {"type": "no_repeated_call"},
    "too_many_commands": {"type": "max_calls", "limit": 60},
    "too_long": {"type": "length", "max_words": 150},
    "talks_about_documents": {"type": "never_says", "value": ["document", "documents"]},
    "markdown_bold": {"type": "no_markup", "markup": "bold"},
    "unsupported_year": {**SOURCED, "values": "years"},
}


@pytest.mark.parametrize(("name", "read"), [("coding", _coding), ("rag", _rag)])
def test_one_line_catches_each_kind_of_mistake_in_the_public_runs(shared, name, read):
    with gzip.open(shared / f"data/{name}/later.jsonl.gz") as lines:
        runs = dict(read(json.loads(line)) for line in lines)
    for kind, key in json.loads((shared / f"data/{name}/key.json").read_text())["kinds"].items():
        check, have = parse_check(BY_HAND[kind]), set(key["later"])
        verdicts = {run_id: check.score(run).verdict for run_id, run in runs.items()}
        fails = {run_id for run_id, verdict in verdicts.items() if verdict == "fail"}
        print(kind, len(fails & have), len(have), len(fails - have), list(verdicts.values()).count("error"))
        assert len(fails & have) >= 0.8 * len(have), kind
        assert len(fails - have) <= 0.03 * (len(runs) - len(have)), kind
