"""What spans hold besides plain messages: passages, wrapped results, other names for a call, and gaps."""

import json

import pytest

from loop.traces.assembly import assemble
from loop.traces.formats import langfuse, langsmith, span_dumps
from loop.traces.formats.registry import split
from loop.traces.unread import Listener, listening
from tests.support.chats import call, log, say, user
from tests.support.spans import as_json, asks, lookup_run, model, root, said, span, tool

QUESTION, ANSWER = said("user", "When does the pool open?"), said("assistant", "At six.")
HOURS = {"text": "The pool opens at six.", "id": "hours"}


def read(records, format_=span_dumps):
    pieces = (item for record in records for part in split(format_, record) for item in format_.read(part))
    return assemble("t", pieces).transcript


def told(records):
    with listening(listener := Listener()):
        return read(records), " ".join(listener.heard)


def genai(number, at, operation, **attributes):
    made = span(1, number, "", at, name=operation, gen_ai__operation__name=operation, **attributes)
    del made["attributes"]["openinference.span.kind"]
    return made


def retriever(number, at, found, kind="RETRIEVER", **fields):
    return span(1, number, kind, at, output__value=json.dumps(found), **fields)


@pytest.mark.parametrize(
    "found",
    [
        [{"page_content": HOURS["text"], "id": None, "metadata": {"doc_uri": "hours"}}],
        {
            "documents": [
                {"lc": 1, "id": ["Document"], "kwargs": {"id": "hours", "page_content": HOURS["text"]}}
            ]
        },
        [{"node": {"id_": "hours", "text": HOURS["text"]}, "score": 0.8}],
        {"matches": [{"id": "hours", "score": 0.8, "metadata": {"text": HOURS["text"]}}], "namespace": ""},
        {"ids": [["hours"]], "documents": [[HOURS["text"]]]},
        {"output": [[{"pageContent": HOURS["text"], "metadata": {"source": "hours"}}, 0.8]]},
    ],
)
def test_passages_are_on_the_step_before_the_reply(found):
    transcript = read([root(1), retriever(2, 1, found), model(1, 3, 2, [QUESTION], ANSWER)])
    assert [step.plain().get("documents") for step in transcript.steps] == [[HOURS], None]
    assert not transcript.calls


def test_each_vocabulary_gives_its_passages():
    flat = {
        "retrieval.documents.0.document.id": "hours",
        "retrieval.documents.0.document.content": HOURS["text"],
    }
    hit = {"db.query.result.id": "hours", "db.query.result.document": HOURS["text"]}
    listed = json.dumps([{"id": "hours", "content": HOURS["text"]}])
    for search in (
        span(1, 2, "RETRIEVER", 1, **flat),
        genai(2, 1, "retrieval", gen_ai__retrieval__documents=listed),
        genai(2, 1, "query") | {"events": [{"name": "db.query.result", "attributes": hit}]},
    ):
        assert read([search, model(1, 3, 2, [QUESTION], ANSWER)]).steps[0].plain()["documents"] == [HOURS]


def test_langsmith_and_langfuse_give_theirs():
    times = [{"start_time": f"2026-03-01T10:00:0{n}Z", "trace_id": "t", "id": str(n)} for n in (1, 2)]
    runs = [
        {**times[0], "run_type": "retriever", "outputs": {"documents": [HOURS]}},
        {**times[1], "run_type": "llm", "inputs": {"messages": [QUESTION]}, "outputs": ANSWER},
    ]
    observations = [
        {**times[0], "type": "SPAN", "name": "VectorStoreRetriever", "output": [HOURS]},
        {**times[1], "type": "GENERATION", "input": [QUESTION], "output": ANSWER},
    ]
    for transcript in (read(runs, langsmith), read(observations, langfuse)):
        assert [(step, document.plain()) for step, document in transcript.documents] == [(1, HOURS)]


def test_finding_nothing_differs_from_recording_nothing():
    call = model(1, 3, 2, [QUESTION], ANSWER)
    empty, notice = told([retriever(2, 1, {"documents": []}), call])
    assert (empty.steps[0].documents, notice) == ([], "")
    unknown, notice = told([span(1, 2, "RETRIEVER", 1), call])
    assert unknown.steps[0].documents is None
    assert "retriever spans" in notice


def test_a_tools_passages_are_on_its_result():
    steps = read([*lookup_run(1), retriever(5, 2.1, [HOURS], until=2.2, parent=3)]).steps
    assert [bool(step.documents) for step in steps] == [False, False, True, False]


def test_the_model_has_only_what_an_outer_retriever_or_a_reranker_kept():
    both, call = [HOURS, {"text": "The gym is shut.", "id": "gym"}], model(1, 4, 3, [QUESTION], ANSWER)
    nested = [retriever(2, 1, [HOURS], until=2), retriever(3, 1.1, both, parent=2)]
    for spans in (nested, [retriever(2, 1, both), retriever(3, 2, [HOURS], "RERANKER")]):
        assert [document.id for _, document in read([*spans, call]).documents] == ["hours"]


def test_passages_come_before_an_answer_that_only_the_root_has():
    steps = read([root(1, input__value="When?", output__value="At six."), retriever(2, 1, [HOURS])]).steps
    assert [(step.text, bool(step.documents)) for step in steps] == [("When?", True), ("At six.", False)]


def booking(*runs):
    return read([root(1), model(1, 2, 1, [QUESTION], asks(("c1", "book_lane", {"lane": 2}))), *runs])


@pytest.mark.parametrize(
    "name",
    ["running tool: book_lane", "tools/call book_lane", "book_lane.tool", "pool__book_lane", "Book Lane"],
)
def test_a_decorated_name_is_the_same_call(name):
    [call] = booking(tool(1, 3, 2, name, {"lane": 2}, "booked")).calls
    assert (call.name, call.result) == ("book_lane", "booked")


def test_a_call_that_the_framework_and_its_client_both_recorded_is_one():
    outer = tool(1, 3, 2, "book_lane", {"lane": 2}, "booked", until=4)
    inner = tool(1, 5, 2.2, "tools/call book_lane", {"lane": 2}, "booked", parent=4)
    assert len(booking(outer, span(1, 4, "CHAIN", 2.1, 3, parent=3), inner).calls) == 1


def test_a_longer_name_is_another_tool():
    calls = booking(tool(1, 3, 2, "preview_book_lane", {"lane": 2}, "free")).calls
    assert [(call.name, call.result) for call in calls] == [
        ("book_lane", None),
        ("preview_book_lane", "free"),
    ]


@pytest.mark.parametrize(
    ("returned", "text", "failed"),
    [
        ([{"text": "booked"}], "booked", False),
        ({"type": "text", "text": "booked", "annotations": None}, "booked", False),
        ({"content": [{"type": "text", "text": "taken"}], "isError": True}, "taken", True),
        (
            [{"role": "tool", "parts": [{"type": "tool_call_response", "response": [{"text": "booked"}]}]}],
            "booked",
            False,
        ),
        ({"output": "booked", "kwargs": {"tags": []}}, "booked", False),
        ([{"text": "Nice pool", "stars": 5}], '[{"text": "Nice pool", "stars": 5}]', False),
    ],
)
def test_a_result_is_taken_out_of_its_parts(returned, text, failed):
    [call] = booking(tool(1, 3, 2, "book_lane", {"lane": 2}, json.dumps(returned))).calls
    assert (call.result, call.failed) == (text, failed)


@pytest.mark.parametrize(
    "raised", ["langgraph.errors.GraphInterrupt: ()", "(Interrupt(value='Sure?'),)", "ApprovalRequired"]
)
def test_waiting_for_a_person_is_no_run_and_no_failure(raised):
    paused = tool(1, 3, 2, "book_lane", {"lane": 2}, None, error=raised)
    assert [(call.result, call.failed) for call in booking(paused).calls] == [(None, False)]
    resumed = booking(paused, tool(1, 4, 5, "book_lane", {"lane": 2}, "booked"))
    assert [(call.result, call.failed) for call in resumed.calls] == [("booked", False)]


@pytest.mark.parametrize(
    ("raised", "failed"), [("ParentCommand(Command(goto='desk'))", False), ("KeyboardInterrupt()", True)]
)
def test_a_handover_is_no_failure(raised, failed):
    [call] = booking(tool(1, 3, 2, "book_lane", {"lane": 2}, None, error=raised)).calls
    assert call.failed == failed


def test_a_call_in_place_of_the_text_is_a_call_but_the_models_own_json_is_not():
    written = [{"toolCallId": "c1", "toolName": "book_lane", "args": {"lane": 2}}]
    assert [call.arguments for call in read([model(1, 2, 1, [QUESTION], written)]).calls] == [{"lane": 2}]
    assert not read([model(1, 2, 1, [QUESTION], {"name": "Lane 2", "arguments": ["quiet"]})]).calls


def test_structured_output_is_the_answer():
    transcript = read([model(1, 2, 1, [QUESTION], asks(("c1", "final_result", {"opens": 6})))])
    assert (transcript.final_answer, transcript.calls) == ((2, '{"opens": 6}'), [])


def test_an_agents_instructions_are_for_its_own_calls_alone():
    agent, call = (
        root(1, gen_ai__system_instructions="Be brief."),
        model(1, 3, 2, [QUESTION], ANSWER, parent=2),
    )
    assert read([agent, span(1, 2, "CHAIN", 1, 5), call]).said_by("system") == [(1, "Be brief.")]
    assert read([agent, span(1, 2, "AGENT", 1, 5), call]).said_by("system") == []


@pytest.mark.parametrize(
    ("usage", "whole"),
    [
        ({"cache_read.input_tokens": 900}, (1000, 20)),
        ({"cache_read.input_tokens": 60}, (100, 20)),
        ({"cache_read.input_tokens": 60, "total_tokens": 180}, (160, 20)),
        ({"reasoning.output_tokens": 15, "total_tokens": 120}, (100, 20)),
        ({"reasoning.output_tokens": 15, "total_tokens": 135}, (100, 35)),
    ],
)
def test_the_cache_and_the_thinking_are_counted_once(usage, whole):
    counts = {
        f"gen_ai.usage.{key}": n for key, n in {"input_tokens": 100, "output_tokens": 20, **usage}.items()
    }
    found = read([genai(2, 1, "chat", **counts)]).usage
    assert (found.input_tokens, found.output_tokens) == whole


def test_langfuse_buckets_add_up_in_attributes_too():
    details = json.dumps({"input": 10, "cache_read_input_tokens": 90, "output": 5, "total": 105})
    found = read([genai(2, 1, "chat", langfuse__observation__usage_details=details)]).usage
    assert (found.input_tokens, found.output_tokens) == (100, 5)


@pytest.mark.parametrize(
    ("call", "setting"),
    [
        (genai(2, 1, "chat"), "CAPTURE_MESSAGE_CONTENT"),
        (span(1, 2, "LLM", 1, output__value="__REDACTED__"), "OPENINFERENCE_HIDE_OUTPUTS"),
        (
            span(1, 2, "LLM", 1, **{"llm.output_messages.0.message.content": "__REDACTED__"}),
            "OPENINFERENCE_HIDE",
        ),
        (genai(2, 1, "chat", mlflow__spanType='"CHAT_MODEL"'), "set_outputs"),
    ],
)
def test_a_hidden_reply_is_incomplete_and_its_setting_is_named(call, setting):
    transcript, notice = told([call])
    assert [step.plain() for step in transcript.steps] == [{"role": "assistant", "incomplete": "hidden"}]
    assert setting in notice


def test_a_hidden_prompt_is_no_evidence_that_the_user_said_nothing():
    steps = read([span(1, 2, "LLM", 1, input__value="__REDACTED__", output__value="At six.")]).steps
    assert [(step.role, step.incomplete) for step in steps] == [("user", "hidden"), ("assistant", None)]


def test_what_another_span_recorded_is_not_hidden():
    run = lookup_run(1)
    run[1] = span(1, 3, "TOOL", 2, tool__name="get_invoice", tool__id="c1", output__value="__REDACTED__")
    run[2]["attributes"]["output.value"] = "__REDACTED__"
    run[3]["attributes"]["output.value"] = "It is paid."
    transcript, notice = told(run)
    assert [(step.text, step.incomplete) for step in transcript.steps[2:]] == [
        ("paid", None),
        ("It is paid.", None),
    ]
    assert notice == ""


def test_a_reply_that_is_cut_anywhere_is_never_whole_and_never_names_another_tool():
    parts = [{"type": "tool_call", "id": "c1", "name": "book_lane", "arguments": {"lane": "twenty"}}]
    whole = json.dumps([{"role": "assistant", "parts": parts}])
    for length in range(len('[{"role":'), len(whole)):
        transcript, notice = told([genai(2, 1, "chat", gen_ai__output__messages=whole[:length])])
        assert transcript.steps[-1].incomplete == "cut_off", whole[:length]
        assert all(
            c.name == "book_lane" and c.arguments in ({}, {"lane": "twenty"}) for c in transcript.calls
        )
        assert "LENGTH_LIMIT" in notice
    assert transcript.calls


def test_json_that_the_model_itself_broke_off_is_what_it_said():
    [step] = read([span(1, 2, "LLM", 1, output__value='{"opens": "at si')]).steps
    assert (step.text, step.incomplete) == ('{"opens": "at si', None)


def test_a_ban_does_not_pass_on_text_that_shows_a_cut(project):
    prose, listing = "The pool opens at six and " * 200, json.dumps({"lanes": [*range(400)]})
    replies = {
        "marked": ("At six... [truncated]", "error"),
        "counted": ("At six … (212 more characters)", "error"),
        "at-a-limit": (prose[:1024], "error"),
        "with-dots": (prose[:1000] + "...", "error"),
        "open-json": (listing[:500], "error"),
        "ends-well": (prose[:1023] + ".", "pass"),
        "odd-length": (prose[:1003], "pass"),
        "about-a-cut": ("The log was truncated (see above).", "pass"),
    }
    logs = [log(name, user("When?"), say(text)) for name, (text, _) in replies.items()]
    logs.append(log("argument", call("mail", body="Dear Ann [truncated]"), say("Sent.")))
    logs.append(log("result", call("get_lanes", listing[:77]), say("Two.")))
    logs.append(log("file", call("shell", listing[:77], command="head -c 77 lanes"), say("Two.")))
    flat = {
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.content": "Yes.",
    }
    sent = as_json([span(1, 2, "LLM", 1, **flat), model(2, 2, 1, [QUESTION], ANSWER)])
    for one in sent["resourceSpans"][0]["scopeSpans"][0]["spans"]:
        one["droppedAttributesCount"] = 3
    project.write_eval("no-promise", deterministic_assertions=[{"type": "not-contains", "value": "promise"}])
    project.run("import", project.write("runs.jsonl", [*logs, sent]))
    verdicts = {r["trace_id"][-12:]: r["verdict"] for r in project.json("check", status=3)["results"]}
    assert {name: verdicts[name] for name in replies} == {name: right for name, (_, right) in replies.items()}
    assert [verdicts[f"{number:012}"] for number in (1, 2)] == ["error", "pass"]
    shown = {name: str(project.json("traces", "show", name)) for name in ("argument", "result", "file")}
    assert [name for name, text in shown.items() if "cut_off" in text] == ["argument", "result"]


def test_llama_index_messages_under_mlflow():
    def message(role, *blocks, **further):
        return {"role": role, "additional_kwargs": further, "blocks": list(blocks)}

    question = message("user", {"block_type": "text", "text": "Book lane 2."})
    call = {
        "block_type": "tool_call",
        "tool_call_id": "c1",
        "tool_name": "book_lane",
        "tool_kwargs": {"lane": 2},
    }
    result = {"blocks": [{"block_type": "text", "text": "booked"}], "tool_name": "book_lane", "raw_output": 1}
    run = span(1, 3, "TOOL", 2, name="FunctionTool.call", output__value=json.dumps(result), parameters="{}")
    run["attributes"] |= {"mlflow.spanType": '"TOOL"', "name": '"book_lane"'}
    transcript = read([model(1, 2, 1, [question], {"message": message("assistant", call)}), run])
    assert transcript.said_by("user") == [(1, "Book lane 2.")]
    assert [(c.name, c.arguments, c.result) for c in transcript.calls] == [
        ("book_lane", {"lane": 2}, "booked")
    ]


def test_instructions_beside_a_requests_parts_are_the_system_prompt():
    request = {
        "kind": "request",
        "instructions": "Be brief.",
        "parts": [{"part_kind": "user-prompt", "content": "Hi"}],
    }
    assert read([model(1, 2, 1, [request], ANSWER)]).said_by("system") == [(1, "Be brief.")]


def test_a_span_that_states_no_kind_is_known_by_its_name():
    assert [call.name for call in read([span(1, 2, "UNKNOWN", 1, name="execute_tool book_lane")]).calls] == [
        "book_lane"
    ]


def test_messages_of_an_unknown_shape_are_reported():
    _, notice = told([model(1, 2, 1, [QUESTION], {"turn": {"role": "assistant", "sayings": ["At six."]}})])
    assert "unknown shape" in notice
