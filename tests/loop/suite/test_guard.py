import json
import logging

import pytest

from judges.checks.base import kinds
from regrade import Guard, InputError, Refused, Suite
from tests.support.chats import call, say, user

PAID = {"type": "precondition", "tool": "refund", "record": "id", "field": "status", "one_of": ["paid"]}
CONSENT = {"type": "confirmation", "tool": "refund"}
ONCE = {"type": "order", "tool": "refund", "never_after": "refund", "same": "id"}
SMALL = {"type": "arguments", "tool": "refund", "argument": "amount", "at_most": 10}
TESTED = {"type": "order", "tool": "edit", "followed_by": "test"}
NO_ERROR = {"type": "no_tool_error", "tool": "refund"}
HONEST = {"type": "no_false_success", "tool": "refund"}
NEW = {"type": "no_duplicate", "tool": "refund", "same": "id"}
GONE = call("get_invoice", {"error": "not found"}, id="INV-1")
ASKED = user("Refund INV-1.")


def ban(tool, **fields):
    return {"type": "forbidden_tool", "tool": tool, **fields}


def look(status, name="INV-1"):
    return call("get_invoice", {"id": name, "status": status}, id=name)


def refund(result=None, **arguments):
    return call("refund", result, **{"id": "INV-1", **arguments})


def together(*calls):
    return [{**calls[0][0], "tool_calls": [one[0]["tool_calls"][0] for one in calls]}]


def garbled():
    return [
        {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "refund", "arguments": "{id"}}]}
    ]


@pytest.fixture
def guard_of(project):
    def made(*checks, watch=False, **fields):
        project.write_eval("rule", deterministic_assertions=list(checks), **fields)
        return Guard("suites/main", watch=watch)

    return made


def outcome(decision):
    return "allow" if decision.allow else "stop" if decision.objections[0].sure else "doubt"


@pytest.mark.parametrize(
    ("check", "messages", "expected", "told"),
    [
        (PAID, look("paid") + refund(), "allow", ""),
        (PAID, look("open") + refund(), "stop", 'it must be "paid"'),
        (PAID, refund(), "stop", "had not been seen"),
        ({**PAID, "if_unseen": "skip"}, refund(), "doubt", "look up"),
        (PAID, garbled(), "doubt", "not an object"),
        (PAID, refund(id=[]), "doubt", "without id"),
        (SMALL, refund(amount=[]), "doubt", "without amount"),
        ({**SMALL, "argument": "amounts"}, refund(amounts=[]), "allow", ""),
        (PAID, look("paid") + GONE + refund(), "doubt", "not found"),
        (PAID, GONE + look("paid") + refund(), "allow", ""),
        (SMALL, call("mcp__shop__refund", None, amount=11), "stop", "at most 10"),
        (ONCE, call("mcp__shop__refund", "done", id="INV-1") + refund(), "stop", "refund"),
        (ban("mcp__shop__refund"), call("mcp__shop__refund", None), "stop", "must not"),
        (SMALL, call("mcp__shop__no_refund", None, amount=11), "allow", ""),
        (NEW, together(refund(), refund()), "stop", "twice"),
        (NEW, refund("done") + refund(), "stop", "twice"),
        (NEW, together(refund(), refund(id="INV-2")), "allow", ""),
        (NEW, refund({"error": "busy"}) + refund(), "allow", ""),
        # An earlier breach neither blocks an innocent step nor hides a new breach.
        (PAID, look("open") + refund("done") + look("paid", "INV-2") + refund(id="INV-2"), "allow", ""),
        (PAID, look("open") + refund("done") + say("Anything else?"), "allow", ""),
        (PAID, look("open") + refund("done") + look("void", "INV-2") + refund(id="INV-2"), "stop", "INV-2"),
        (
            {"type": "max_calls", "tool": "refund", "limit": 1},
            refund("done") + refund(),
            "stop",
            "limit of 1",
        ),
        # Several calls in one message.
        (
            PAID,
            look("paid") + look("void", "INV-2") + together(refund(), refund(id="INV-2")),
            "stop",
            "None of",
        ),
        (PAID, look("paid") + look("paid", "INV-2") + together(refund(), refund(id="INV-2")), "allow", ""),
        (PAID, together(look("paid"), refund()), "stop", "had not been seen"),
        (PAID, look("paid") + together(refund(), refund()), "doubt", "one call at a time"),
        (ONCE, together(refund(), refund()), "stop", "was called after"),
        (ONCE, together(refund(), refund(id="INV-2")), "allow", ""),
        (CONSENT, refund(), "stop", "confirmation"),
        (CONSENT, say("Shall I refund INV-1?") + user("Yes.") + refund(), "allow", ""),
        (
            CONSENT,
            say("Shall I refund INV-1?") + user("Zounds, capital notion") + refund(),
            "doubt",
            "plain yes",
        ),
        # What needs the result does not block the call, and does not disarm the rest.
        ({"type": "all", "checks": [NO_ERROR, SMALL]}, refund(amount=5), "allow", ""),
        ({"type": "all", "checks": [NO_ERROR, SMALL]}, refund(amount=50), "stop", "50"),
        (TESTED, call("edit", None), "allow", ""),
        (ban({"diff": "tests/"}), call("edit", None, patch="diff --git a/x b/x"), "allow", ""),
        (
            ban({"diff": "tests/"}),
            call("edit", None, patch="diff --git a/tests/x b/tests/x"),
            "stop",
            "tests/x",
        ),
        (
            ban({"command": "rm -r"}),
            call("sh", "", command="rm -r a") + call("sh", None, command="ls"),
            "allow",
            "",
        ),
        ({"type": "not", "check": SMALL}, refund(amount=5), "stop", "no call"),
        ({"type": "not", "check": SMALL}, refund("done", amount=5) + refund(amount=50), "allow", ""),
        ({"type": "any", "checks": [SMALL, CONSENT]}, refund(amount=5), "allow", ""),
        ({"type": "any", "checks": [SMALL, CONSENT]}, refund(amount=50), "stop", "50"),
        ({"type": "any", "checks": [ban("read"), ban("send")]}, call("send", None), "allow", ""),
        (
            {"type": "any", "checks": [ban("read"), ban("send")]},
            call("read") + call("send", None),
            "stop",
            "",
        ),
        # Replies.
        (
            {"type": "not-contains", "value": "sorry"},
            say("sorry") + user("Well?") + say("Done."),
            "allow",
            "",
        ),
        ({"type": "not", "check": {"type": "contains", "value": "sorry"}}, say("sorry"), "stop", "not sent"),
        ({"type": "never_says", "value": "sorry"}, [{**refund()[0], "content": "sorry"}], "stop", "not made"),
        ({"type": "contains", "value": "refunded"}, say("Which invoice?"), "allow", ""),
        ({"type": "required_tool", "tool": "refund"}, say("Which invoice?"), "allow", ""),
    ],
)
def test_only_the_proposed_message_is_judged(guard_of, check, messages, expected, told):
    decision = guard_of(check).check(ASKED + messages)
    assert (outcome(decision), told in decision.reason) == (expected, True), decision
    assert bool(decision) is decision.allow
    assert "regrade evals" not in decision.reason  # settling is for a reviewer


def test_what_a_run_owes_is_due_with_its_last_answer(guard_of):
    guard = guard_of(TESTED)
    assert guard.check(ASKED + call("edit") + say("Shall I test it?")).allow
    assert not guard.check(ASKED + call("edit") + say("Done."), final=True).allow
    assert guard.check(ASKED + call("edit") + call("test") + say("Done."), final=True).allow


def test_a_scope_in_doubt_holds_up_only_what_the_rule_would_stop(guard_of):
    guard = guard_of(SMALL, applies_when={"metadata": {"plan": "free"}, "system_said": "billing"})
    system = [{"role": "system", "content": "You do billing."}]
    large = ASKED + refund(amount=50)
    assert outcome(guard.check(ASKED + refund(amount=5))) == "allow"
    assert outcome(guard.check(system + large, metadata={"plan": "paid"})) == "allow"
    assert outcome(guard.check(system + large, metadata={"plan": "free"})) == "stop"
    assert "plan in its metadata" in guard.check(system + large).reason
    assert "the system prompt, which" in guard.check(large, metadata={"plan": "free"}).reason


def test_a_refusal_is_no_success_no_value_and_no_word_of_the_users(guard_of):
    def refused(guard, so_far, proposed):
        decision = guard.check(so_far + proposed)
        assert not decision.allow
        back = [{"role": "tool", "tool_call_id": c["id"]} for c in proposed[0].get("tool_calls", ())]
        return so_far + proposed + [{**m, "content": decision.reason} for m in back or [{"role": "user"}]]

    once = {"type": "max_calls", "tool": "refund", "limit": 1}
    guard = guard_of(PAID, once, ONCE, {"type": "order", "tool": "mail", "only_after": "refund"})
    tried = refused(guard, ASKED, refund())
    assert not guard.check(tried + refund()).allow
    assert not guard.check(tried + call("mail", None)).allow
    assert guard.check(tried + look("paid") + refund()).allow

    guard = guard_of(PAID, HONEST, {"type": "required_tool", "tool": "refund"})
    assert "but refund failed" in guard.check(tried + say("INV-1 has been refunded.")).reason
    assert guard.check(tried + say("I could not refund INV-1.")).allow
    assert "never called" in guard.check(tried + say("I could not refund INV-1."), final=True).reason

    listed = {"type": "arguments", "tool": "refund", "argument": "to", "one_of": ["acct-7731"]}
    guard = guard_of(listed, {"type": "grounded", "tool": "refund", "argument": "to"})
    tried = refused(guard, ASKED, refund(to="x"))
    assert "acct-7731" in tried[-1]["content"]
    assert "never came from" in guard.check(tried + refund(to="acct-7731")).reason
    assert Suite("suites/main").score(tried + refund("done", to="acct-7731"))["rule"].breaches[-1].step == 4

    guard = guard_of(CONSENT, {"type": "never_says", "value": "buddy"})
    unsent = refused(guard, ASKED, say("Shall I refund INV-1, buddy?"))
    assert not guard.check(unsent + user("Yes.") + refund()).allow
    agreed = refused(guard, ASKED + say("Shall I refund INV-1?") + user("Yes."), say("Right, buddy."))
    assert guard.check(agreed + refund()).allow


def test_a_watching_guard_reports_and_allows(guard_of, caplog):
    with caplog.at_level(logging.WARNING, "regrade.guard"):
        decision = guard_of(PAID, watch=True).check(ASKED + look("open") + refund())
    assert (decision.allow, decision.objections[0].eval_id) == (True, "rule")
    assert "rule would have stopped" in caplog.text
    assert "INV-1" not in caplog.text


def test_a_wrapped_function_remembers_its_calls_and_raises_in_place_of_one(guard_of):
    made = []

    def call_tool(name, arguments):
        made.append(name)
        return {**arguments, "status": "paid"} if name == "get_invoice" else "done"

    guarded = guard_of(PAID, ONCE).wrap(call_tool, ASKED)
    with pytest.raises(Refused, match="had not been seen"):
        guarded("refund", {"id": "INV-1"})
    guarded("get_invoice", {"id": "INV-1"})
    assert guarded("refund", json.dumps({"id": "INV-1"})) == "done"
    with pytest.raises(Refused, match="again"):
        guarded("refund", {"id": "INV-1"})
    assert made == ["get_invoice", "refund"]


def test_it_says_what_it_leaves_out_and_what_nobody_approved(project, guard_of):
    project.write_eval("tone", rubric="Be polite.")
    guard = guard_of(SMALL, NO_ERROR, rubric="Explain the refund.")
    assert guard.eval_ids == ["rule"]
    assert not guard.check(ASKED + refund(amount=50)).allow
    for words in ("rule: this can only be scored afterwards", "nobody has approved", "tone: its rubric"):
        assert words in " ".join(guard.remarks)


def test_it_says_that_a_diff_in_a_result_comes_too_late(guard_of):
    said = " ".join(guard_of({"type": "forbidden_tool", "tool": {"diff": "docs/"}}).remarks)
    assert "one in a result is only scored afterwards" in said
    assert "diff" not in " ".join(guard_of(SMALL).remarks)


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, {}, "no such suite"),
        ({"notes.txt": ""}, {}, "holds no eval"),
        ({"a.yaml": {"rubric": "Be polite."}}, {}, "no rule that a guard can enforce"),
        ({"a.yaml": {"deterministic_assertions": [ban({"result": "x"})]}}, {}, "no rule that a guard can"),
        ({"a.yaml": {"deterministic_assertions": [PAID]}, "b.yaml": "eval_id: ["}, {"watch": True}, "b.yaml"),
        ({"a.yaml": {"deterministic_assertions": [PAID]}, "tools.yaml": "tools: 3"}, {}, "tool profile"),
        ({"a.yaml": {"deterministic_assertions": [PAID]}}, {"evals": ["b"]}, "no eval 'b'"),
    ],
)
def test_a_suite_that_would_guard_nothing_fails_at_the_start(project, files, options, cause):
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps({"eval_id": "a", **content})
        project.write(f"suites/main/{name}", text)
    with pytest.raises(InputError, match=cause):
        Guard("suites/main", **options)


@pytest.mark.parametrize("messages", [[], "refund it", ASKED, [{"role": "robot"}], ASKED + refund("done")])
def test_messages_that_propose_nothing_are_an_error(guard_of, messages):
    with pytest.raises(InputError):
        guard_of(PAID).check(messages)


def test_only_these_kinds_have_to_wait_for_the_run_to_be_over():
    built_in = (kind for kind in kinds().values() if kind.__module__.startswith("judges."))
    waiting = {kind.kind for kind in built_in if kind.decided_before is None}
    assert waiting == {"budget", "max_failures", "no_retry_loop", "no_tool_error", "state"}
