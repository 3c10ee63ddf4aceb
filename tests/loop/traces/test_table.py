import json

import openpyxl
import pytest

from judges.llm.prompts import find_quote
from loop.traces.conversations import join
from loop.transfer.reader import Reader
from tests.support.chats import call, log, say, user

Q, A, PASSAGE = (
    "Can I bring a dog?",
    "Only guide dogs.",
    "Pets may not board the ferry, except for guide dogs.",
)
ASKED = [{"role": "user", "content": Q}]


def read(project, content, *mapped):
    with Reader(mapped=mapped) as reader:
        return list(reader.traces([project.write("rows.dat", content)]))


def said(trace):
    return [(step.role, step.text) for step in trace.transcript.steps]


@pytest.mark.parametrize(
    "content",
    [
        [{"user_input": Q, "response": A, "retrieved_contexts": [PASSAGE], "reference": "No"}],
        [{"input": Q, "actualOutput": A, "context": ["Ideal"], "retrieval_context": [PASSAGE]}],
        [{"inputs": {"question": Q}, "outputs": {"answer": A, "documents": [{"page_content": PASSAGE}]}}],
        [{"vars": {"query": Q, "context": PASSAGE}, "output": A}],
        [{"messages": ASKED, "response": A, "contexts": [PASSAGE]}],
        [{"question": [Q], "answer": [A], "contexts": [[PASSAGE]]}],
        [{"question": {"0": Q}, "answer": {"0": A}, "contexts": {"0": [PASSAGE]}}],
        f"Week 3\n\nUser Query;Bot Response;Contexts\n{Q};{A};['{PASSAGE}']\n",
        f'input_question,output_answer,context\n{Q},{A},"{PASSAGE}"\n',
        f"input\toutput\tcontext\n{json.dumps(ASKED)}\t{json.dumps(say(A))}\t{PASSAGE}\n",
        f"transcript\tcontext\nCustomer: {Q} | Agent: {A}\t{PASSAGE}\n",
    ],
)
def test_a_row_reads_the_same_under_any_usual_names(project, content):
    [trace] = read(project, content)
    assert said(trace) == [("user", Q), ("assistant", A)]
    assert [(step, document.text) for step, document in trace.transcript.documents] == [(1, PASSAGE)]
    assert find_quote(trace.transcript, "may not board") == 1


@pytest.mark.parametrize(
    "history",
    [
        user("Hi") + say("Hello"),
        user("Hi") + say("Hello") + user(Q),
        [["Hi", "Hello"]],
        [["human", "Hi"], ["ai", "Hello"]],
        [{"query": "Hi", "response": "Hello"}],
        [{"speaker": "user", "text": "Hi"}, {"speaker": "assistant", "text": "Hello"}],
        "User: Hi\nAssistant: Hello",
    ],
)
def test_history_is_context_and_is_not_scored(project, history):
    [trace] = read(project, [{"history": history, "question": Q, "answer": A, "contexts": []}])
    assert [text for _, text in said(trace)] == ["Hi", "Hello", Q, A]
    assert trace.transcript.replies == [(4, A)]
    assert [step.documents for step in trace.transcript.steps] == [None, None, [], None]


def test_a_blank_answer_is_an_answer_and_other_columns_are_kept(project):
    [trace] = read(project, f"id,question,answer,ground_truth,team\n7,{Q},,No,blue\n")
    assert (trace.trace_id, said(trace)[-1]) == ("7", ("assistant", ""))
    assert trace.metadata == {"ground_truth": "No", "team": "blue"}


def test_an_answer_of_null_was_not_recorded(project):
    [trace] = read(project, [{"input": Q, "actual_output": None, "expected_output": A}])
    assert trace.transcript.steps[-1].incomplete == "hidden"


def test_the_tools_that_a_row_lists_are_calls(project):
    called = [{"name": "rules", "input_parameters": {"topic": "pets"}, "output": "Error: down"}]
    [trace] = read(project, [{"input": Q, "actual_output": A, "tools_called": called}])
    assert [(c.name, c.arguments, c.failed) for c in trace.transcript.calls] == [
        ("rules", {"topic": "pets"}, True)
    ]


def test_a_search_tools_passages_are_documents_and_other_lists_are_not(project):
    found = json.dumps({"results": [{"id": 4, "title": "Pets", "text": PASSAGE}]})
    [trace] = read(project, [log("t", user(Q), call("list_mail", found), call("kb_search", found))])
    assert [(step, document.id) for step, document in trace.transcript.documents] == [(5, "4")]


def test_a_session_keeps_each_turns_documents_and_the_trace_view_shows_them(project):
    first = {
        "id": "t",
        "session_id": "s",
        "question": Q,
        "answer": A,
        "contexts": [{"id": "d1", "text": PASSAGE}],
    }
    second = {
        "session_id": "s",
        "history": [[Q, A]],
        "question": "And cats?",
        "answer": "No.",
        "contexts": ["No cats."],
    }
    whole, _ = join(read(project, [first, second]))
    assert [(step, found.text) for step, found in whole.transcript.documents] == [
        (1, PASSAGE),
        (3, "No cats."),
    ]
    project.run("import", "rows.dat")
    assert project.json("traces", "show", "t")["documents"] == [{"step": 1, "id": "d1", "text": PASSAGE}]
    assert f"[1] d1\n    ┆ {PASSAGE}" in project.run("traces", "show", "t").out


def test_the_fence_around_a_pasted_table_is_no_row(project):
    [trace] = read(project, f"```csv\nquestion,answer\n{Q},{A}\n```\n")
    assert said(trace) == [("user", Q), ("assistant", A)]


def test_the_refusal_suggests_map_which_reads_any_naming(project):
    path = project.write("t.csv", f"Nr,Frage,Antwort,Kritik\n5,{Q},{A},Zu knapp\n")
    refused = project.run("import", path, status=2).err
    assert "not understood" in refused and "Frage" in refused and "--map question=" in refused
    mapped = ["--map=question=Frage", "--map=answer=antwort", "--map=id=Nr", "--map=comment=Kritik"]
    project.run("import", path, *mapped)
    assert [(note["trace_id"], note["summary"]) for note in project.json("notes")] == [("5", "Zu knapp")]
    project.write(
        "suites/default/cats.yaml", "eval_id: cats\ndeterministic_assertions: [{type: contains, value: cat}]"
    )
    assert "Read as: table (1 file). Found 1 trace." in project.run("check", path, *mapped, status=1).out
    assert "no table has that column" in project.run("check", path, *mapped, "--map=history=X", status=2).err
    assert "the fields are" in project.run("import", path, "--map=colour=Nr", status=2).err


def test_map_reaches_into_objects_and_names_a_notes_columns(project):
    [trace] = read(project, [{"a": {"b": {"c": Q}, "d": A}}], "question=a.b.c", "answer=a.d")
    assert said(trace) == [("user", Q), ("assistant", A)]
    project.run(
        "import", project.write("n.csv", "Lauf,Kritik\nt,Rude\n"), "--map=id=Lauf", "--map=note=Kritik"
    )
    assert [(note["trace_id"], note["summary"]) for note in project.json("notes")] == [("t", "Rude")]


def test_a_comment_on_a_row_or_record_is_a_note_and_praise_waits(project):
    book = openpyxl.Workbook()
    for row in (
        ["id", "Query", "Response", "Label", "Reasoning"],
        [1, Q, A, "FAIL", "Curt"],
        [2, Q, A, "pass", "Fine"],
    ):
        book.active.append(row)
    book.save("graded.xlsx")
    chat = project.write("log.jsonl", [log("3", user(Q), say(A), comment="No source", severity="High")])
    project.run("import", "graded.xlsx", chat)
    notes = [(n["trace_id"], n["summary"], n["status"], n["severity"]) for n in project.json("notes")]
    assert notes == [
        ("1", "Curt", "accepted", None),
        ("2", "Fine", "unverified", None),
        ("3", "No source", "accepted", "high"),
    ]
    assert [row["outcome"] for row in project.json("traces")] == [0, 1, None]


def test_a_sheet_that_is_labelled_and_commented_later_adds_no_trace(project):
    for rest in (",", "bad,Curt", "bad,Too curt"):
        project.run("import", project.write("t.csv", f"question,answer,label,comment\n{Q},{A},{rest}\n"))
    assert [row["outcome"] for row in project.json("traces")] == [0]
    assert [note["summary"] for note in project.json("notes")] == ["Too curt"]


def test_a_reviewers_sheet_that_repeats_a_logged_run_only_adds_its_note(project):
    project.write("in/a.csv", f"trace_id,input,output,comment\nt,{Q},Only gu…,Curt\nu,Hi,Hello,\n")
    project.write("in/b.jsonl", [log("t", user(Q), call("rules"), say(A))])
    project.run("import", "in")
    assert [(row["trace_id"], row["steps"]) for row in project.json("traces")] == [("t", 4), ("u", 2)]
    assert [note["trace_id"] for note in project.json("notes")] == ["t"]


def test_an_import_says_what_it_understood_and_what_not(project):
    rows = [
        {"question": Q, "answer": A, "output": "No.", "contexts": [PASSAGE], "remarks": PASSAGE * 2},
        log("t", user(Q), say('<tool_call>{"name": "rules"}</tool_call>')),
        log("u", user(Q)),
        {"text": "Hello", "lang": "en"},
    ]
    done = project.run("import", project.write("t.jsonl", rows), status=2)
    assert "Read as: table (1 file), chat (1 file)." in done.out and "3 traces (1 document)" in done.out
    for words in (
        "--map answer=output",
        "prose in `remarks`",
        "trace t: a reply looks like",
        "trace u: no reply",
    ):
        assert words in done.err
    assert "line 4: not understood" in done.err and "the note" not in done.err
    assert len(json.loads(project.run("import", "t.jsonl", "--json", status=2).out)["unread"]) == 4


def test_the_rag_data_is_read_whole(shared):
    with Reader() as reader:
        traces = list(reader.traces(sorted((shared / "data/rag").glob("*.gz"))))
    assert (len(traces), reader.reading.documents, reader.reading.gaps()) == (477, 1185, [])
    assert all(
        trace.trace_id.startswith("answer-") and len(trace.transcript.replies) == 1 for trace in traces
    )


def test_rows_are_found_inside_a_wrapper_and_can_be_mapped_there(project):
    def wrapper(*rows):
        return json.dumps({"run": {"scores": [{"metric": "tone"}] * 2, "all": {"cases": rows}}})

    assert list(map(said, read(project, wrapper({"input": Q, "actualOutput": A})))) == [
        [("user", Q), ("assistant", A)]
    ]
    rows = wrapper(*[{"Frage": Q, "Antwort": A}] * 3)
    [refusal] = read(project, rows)
    assert 'in "run.all.cases" rows with the keys ["Frage", "Antwort"]' in refusal.cause
    assert [said(trace)[1] for trace in read(project, rows, "question=Frage", "answer=Antwort")] == [
        ("assistant", A)
    ] * 3
