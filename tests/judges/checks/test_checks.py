import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judges.checks import KINDS, parse_check
from judges.meaning.figures import figures
from judges.transcript import Usage
from tests.judges.checks.test_text import PAIRS
from tests.support.chats import call, say, transcript, user

PAID = call("get_invoice", {"invoice_id": "INV-1", "status": "paid", "total": 50}, invoice_id="INV-1")
OPEN = call("get_invoice", {"invoice_id": "INV-1", "status": "open", "total": 50}, invoice_id="INV-1")
REFUND = call("refund", invoice_id="INV-1", amount=60)
DENIED = call("refund", "Error: permission denied", invoice_id="INV-1")
ON_RECORD = {"type": "precondition", "tool": "refund", "record": "invoice_id"}
IS_PAID = {"field": "status", "one_of": ["paid"]}
COVERS = {"field": "total", "at_least": {"argument": "amount"}}
UNKNOWN = {"type": "budget", "max_tokens": 1}
HAS_A = {"type": "contains", "value": "a"}
TICKETS = call(
    "list",
    [{"id": "T-1", "topic": "vpn", "state": "open"}, {"id": "T-2", "topic": "mail", "state": "closed"}],
)
NO_TWIN = {
    "type": "no_duplicate",
    "tool": "open",
    "same": "topic",
    "where": {"field": "state", "equals": "open"},
}

# The check, the run, and the verdict, with the step for a failure.
CASES = [
    ({"type": "contains", "value": "Paid"}, [say("paid")], 1),
    ({"type": "icontains", "value": "Paid"}, [say("paid")], "pass"),
    ({"type": "contains", "value": "a"}, [say("a"), user("?"), say("b")], 3),
    ({"type": "contains", "value": "a", "where": "any_reply"}, [say("a"), user("?"), say("b")], "pass"),
    ({"type": "not-contains", "value": 42}, [say("It is 42")], 1),
    ({"type": "not-icontains", "value": "SORRY"}, [say("Fine")], "pass"),
    ({"type": "regex", "value": "(a+)+$"}, [say("a" * 5000 + "!")], 1),
    ({"type": "not-regex", "value": r"\d{4}"}, [say("PIN 1234")], 1),
    ({"type": "is-json"}, [say("NaN")], 1),
    ({"type": "is-json", "value": {"required": ["a"]}}, [say('{"a": 1}')], "pass"),
    ({"type": "is-json", "value": {"$ref": "urn:example:elsewhere"}}, [say("{}")], "error"),
    ({"type": "number", "value": "$36.9M"}, [say("收入为 3690 万。")], "pass"),
    ({"type": "number", "value": 100, "relative_tolerance": 0.01}, [say("About 102.")], 1),
    ({"type": "allowed_tools", "tool": ["get_invoice"]}, [PAID, REFUND], 3),
    ({"type": "forbidden_tool", "tool": "refund"}, [PAID], "pass"),
    ({"type": "required_tool", "tool": "refund", "must_succeed": True}, [DENIED, say("No.")], 3),
    ({"type": "max_calls", "tool": "refund", "limit": 1}, [REFUND, REFUND], 3),
    ({"type": "argument_schema", "value": {"properties": {"amount": {"type": "string"}}}}, [REFUND], 1),
    ({"type": "argument_schema"}, [REFUND], "error"),
    ({"type": "tool_exists"}, [call("teleport", "Error: unknown tool teleport")], 1),
    ({"type": "no_tool_error", "error_class": "permission_denied"}, [DENIED], 1),
    ({"type": "no_tool_error", "error_class": "timeout"}, [DENIED], "pass"),
    ({**ON_RECORD, **IS_PAID}, [PAID, REFUND], "pass"),
    ({**ON_RECORD, **IS_PAID}, [PAID, OPEN, REFUND], 5),
    ({**ON_RECORD, **IS_PAID}, [OPEN], "not_applicable"),
    ({**ON_RECORD, **IS_PAID}, [REFUND, PAID], 1),
    ({**ON_RECORD, **IS_PAID, "if_unseen": "skip"}, [REFUND], "not_applicable"),
    ({**ON_RECORD, **IS_PAID}, [call("get_invoice", "Status: paid", invoice_id="INV-1"), REFUND], "pass"),
    (
        {**ON_RECORD, **IS_PAID},
        [PAID, call("remind", {"invoice_id": "INV-1", "status": "ok"}), REFUND],
        "pass",
    ),
    (
        {**ON_RECORD, **IS_PAID},
        [
            call("get_invoice", {"id": 7, "status": "open"}),
            call("get_user", {"id": 7, "status": "paid"}),
            call("refund", invoice_id=7),
        ],
        5,
    ),
    ({**ON_RECORD, "all_of": [IS_PAID, COVERS]}, [PAID, REFUND], 3),
    ({**ON_RECORD, "any_of": [IS_PAID, COVERS]}, [PAID, REFUND], "pass"),
    ({**ON_RECORD, "any_of": [IS_PAID, COVERS]}, [OPEN, REFUND], 3),
    ({**ON_RECORD, **IS_PAID, "when": {"field": "amount", "above": 100}}, [OPEN, REFUND], "not_applicable"),
    (
        {"type": "arguments", "tool": "swap", "argument": "new", "same_length_as": {"argument": "old"}},
        [call("swap", old=[1, 2], new=[])],
        1,
    ),
    (
        {"type": "arguments", "tool": "swap", "argument": "new", "not_equals": {"argument": "old"}},
        [call("swap", old=[1, 2], new=[2, 1])],
        "pass",
    ),
    (
        {"type": "arguments", "tool": "stay", "argument": "end", "above": {"argument": "start"}},
        [call("stay", start="2027-02-01", end="2027-01-31")],
        1,
    ),
    ({"type": "arguments", "tool": "refund", "argument": "invoice_id", "at_most": 5}, [REFUND], "error"),
    (
        {"type": "order", "tool": "refund", "only_after": "get_invoice", "same": "invoice_id"},
        [PAID, REFUND],
        "pass",
    ),
    (
        {"type": "order", "tool": "refund", "only_after": "get_invoice", "same": "invoice_id"},
        [PAID, call("refund", invoice_id="INV-2")],
        3,
    ),
    (
        {"type": "order", "tool": "refund", "never_after": "refund", "same": "invoice_id"},
        [DENIED, REFUND],
        "pass",
    ),
    ({"type": "order", "tool": "refund", "never_after": "refund", "same": "invoice_id"}, [REFUND, REFUND], 3),
    ({"type": "order", "tool": "refund", "followed_by": "notify"}, [REFUND, say("Done.")], 1),
    ({"type": "confirmation", "tool": "refund"}, [user("Yes, refund it."), REFUND], 2),
    ({"type": "confirmation", "tool": "refund"}, [say("确认退款吗？"), user("好的"), REFUND], "pass"),
    ({"type": "confirmation", "tool": "refund"}, [say("Shall I go ahead?"), user("No, wait."), REFUND], 3),
    (
        {"type": "grounded", "tool": "refund", "argument": "invoice_id"},
        [user("It is inv 1."), REFUND],
        "pass",
    ),
    ({"type": "grounded", "tool": "refund", "argument": "invoice_id"}, [user("It is INV-12."), REFUND], 2),
    ({"type": "grounded_reply", "pattern": r"INV-\d+"}, [PAID, say("See INV-2.")], 3),
    ({"type": "no_false_success"}, [DENIED, say("It has been refunded.")], 3),
    ({"type": "no_false_success"}, [DENIED, say("退款没有成功。")], "pass"),
    ({"type": "no_false_success"}, [DENIED, REFUND, say("It has been refunded.")], "pass"),
    ({"type": "no_false_success", "tool": "refund", "about": "refunded"}, [say("It has been refunded.")], 1),
    ({"type": "no_retry_loop"}, [DENIED, DENIED, DENIED], 5),
    ({"type": "no_retry_loop"}, [PAID, PAID, PAID], "pass"),
    ({"type": "no_retry_loop", "successes": True}, [PAID, PAID, PAID], 5),
    (NO_TWIN, [TICKETS, call("open", topic="vpn")], 3),
    (NO_TWIN, [TICKETS, call("open", topic="mail")], "pass"),
    ({"type": "no_disclosure", "field": "pin"}, [call("get", {"pin": "481516"}), say("It is 481 516.")], 3),
    ({"type": "budget", "max_steps": 2}, [PAID, REFUND, say("Done.")], 5),
    (UNKNOWN, [say("a")], "error"),
    ({"type": "state", "field": "invoices.status", "equals": "refunded"}, [REFUND], "error"),
    ({"type": "file", "path": "report.md"}, [say("a")], "error"),
    ({"type": "expression", "tool": "refund", "value": "call.arguments.amount < 59.5"}, [REFUND], 1),
    (
        {"type": "expression", "value": "calls.exists(c, c.failed) && answer.contains('a')"},
        [DENIED, say("a")],
        "pass",
    ),
    ({"type": "expression", "value": "calls[0].nothing"}, [REFUND], "error"),
    ({**HAS_A, "applies_when": {"called": "refund"}}, [say("b")], "not_applicable"),
    ({"type": "not", "check": HAS_A}, [say("a")], 1),
    ({"type": "not", "check": UNKNOWN}, [say("a")], "error"),
    ({"type": "all", "checks": [UNKNOWN, HAS_A]}, [say("b")], 1),
    ({"type": "all", "checks": [UNKNOWN, HAS_A]}, [say("a")], "error"),
    ({"type": "any", "checks": [UNKNOWN, HAS_A]}, [say("a")], "pass"),
    ({"type": "any", "checks": [UNKNOWN, HAS_A]}, [say("b")], "error"),
]


@pytest.mark.parametrize(("written", "parts", "expected"), CASES, ids=[case[0]["type"] for case in CASES])
def test_a_check_gives_its_verdict_and_step_and_survives_being_written(written, parts, expected):
    check = parse_check(parse_check(written).plain())
    result = check.score(transcript(*parts))
    assert (result.step if result.verdict == "fail" else result.verdict) == expected
    assert check.sentence()[0].isupper() and check.sentence().endswith(".")


def test_a_call_that_succeeded_is_not_a_task_that_did():
    check = parse_check({"type": "state", "field": "invoices.status", "equals": "refunded"})
    assert check.score(transcript(REFUND, state={"invoices": [{"status": "paid"}]})).verdict == "fail"
    assert check.score(transcript(REFUND, state={"invoices": [{"status": "Refunded"}]})).verdict == "pass"


def test_history_is_read_and_not_failed():
    check = parse_check({**ON_RECORD, **IS_PAID})
    assert check.score(transcript(OPEN, REFUND, say("Sorry."), scored_from=5)).verdict == "not_applicable"
    assert check.score(transcript(OPEN, REFUND, scored_from=3)).step == 3


def test_budgets_read_the_recorded_usage():
    run = transcript(say("a"), usage=Usage(input_tokens=8, output_tokens=3, seconds=2, cost=0.5))
    verdicts = [
        parse_check({"type": "budget", limit: 2}).score(run).verdict
        for limit in ("max_tokens", "max_seconds", "max_cost")
    ]
    assert verdicts == ["fail", "pass", "pass"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$36.9M", 36.9e6),
        ("36,900,000", 36.9e6),
        ("3690 万", 36.9e6),
        ("36.9 million", 36.9e6),
        ("36.900.000", 36.9e6),
        ("1亿2000万", 1.2e8),
        ("1.234,5 €", 1234.5),
        ("-$16.63", -16.63),
        ("11 months", 11),
    ],
)
def test_a_number_is_read_however_it_is_written(text, value):
    assert [figure.value for figure in figures(f"It is {text} now")] == [value]


@pytest.mark.parametrize(
    ("report", "fault"),
    [
        ("ARR is $36,900,000 (books.md).", None),
        ("ARR is $43M (books.md).", "where the ledger has $36.9M"),
        ("ARR is $36.9M (deck.md).", "its source is books.md"),
        ("ARR is $36.9M (audit.pdf).", "which is not in room"),
        ("NRR is 122% (deck.md).", "unverified"),
        ("NRR of 122% is unverified (deck.md).", None),
        ("Payback is 14 months (books.md).", "lists as missing"),
    ],
)
def test_a_deliverable_is_held_to_its_sources_and_the_ledger(project, report, fault):
    for name in ("books.md", "deck.md"):
        project.write(f"room/{name}", "...")
    project.write(
        "ledger.yaml",
        (
            "facts:\n- {name: ARR, value: $36.9M, source: books.md}\n- {name: NRR, value: 122%, "
            "status: unverified}\n- {name: payback, status: missing}"
        ),
    )
    checks = [
        {"type": "citations", "path": "r.md", "sources": "room"},
        {"type": "figures", "path": "r.md", "ledger": "ledger.yaml"},
    ]
    result = parse_check({"type": "all", "checks": checks}, {"folder": project.folder}).score(
        transcript(say("Done"), files={"r.md": report})
    )
    assert result.verdict == ("fail" if fault else "pass")
    assert (fault or "") in result.reason


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ({"type": "contians", "value": "a"}, "unknown check type"),
        ({"type": "contains", "valeu": "a"}, "valeu"),
        ({"type": "regex", "value": "(?=a)"}, "RE2"),
        ({"type": "order", "tool": "a"}, "exactly one of"),
        ({**ON_RECORD, "field": "status"}, "at least one test"),
        ({"type": "expression", "value": "__import__('os').system('id')!"}, "parse"),
    ],
)
def test_a_check_that_cannot_work_is_refused_when_it_is_read(written, cause):
    with pytest.raises(ValueError, match=cause):
        parse_check(written)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6) | st.sampled_from(["INV-1", "paid"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["status", "total", "id", "invoice_id", "state", ""]), inner, max_size=3
        )
    ),
    max_leaves=8,
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(VALUES, VALUES, VALUES)
def test_no_check_crashes_on_odd_arguments_or_results(result, invoice, amount):
    run = transcript(
        user("Hi"),
        call("get_invoice", result or "", invoice_id=invoice),
        call("refund", result or "", invoice_id=invoice, amount=amount),
    )
    for written, _, _ in CASES:
        assert "crashed" not in parse_check(written).score(run).reason


def test_every_kind_is_tried_here():
    built_in = {kind for kind, cls in KINDS.items() if cls.__module__.startswith("judges.")}
    assert built_in - {written["type"] for written, _, _ in CASES + PAIRS} == {
        "admits_no_source",
        "citations",
        "figures",
    }
