import pytest

from judges.checks.ledger import Fact
from judges.yaml_files import parse_yaml
from loop.proof import catalog
from loop.review import decisions
from loop.store import drafts, evals
from loop.store.evals import Conflict
from loop.store.tables import EvalRow
from tests.support.chats import call, log, say, user

REFUND = "refund-invoice-needs-status"


def test_nothing_reaches_a_suite_unapproved(billing):
    assert not (billing.folder / "suites").exists()
    billing.run("check", status=3)
    billing.run("evals", "approve", REFUND, "no-such-eval", status=2)
    assert not (billing.folder / "suites").exists()


def test_approval_writes_one_file_that_gates_without_the_database(billing, monkeypatch):
    monkeypatch.setenv("REGRADE_REVIEWER", "reviewer-a")
    billing.run("evals", "approve", REFUND, "--reason", "As the policy says")
    [path] = (path for path in (billing.folder / "suites").rglob("*.yaml") if path.name != "tools.yaml")
    assert "one_of: [paid]" in path.read_text()
    [decision] = billing.json("evals", "show", REFUND)["decisions"]
    assert (decision["action"], decision["who"], decision["reason"]) == (
        "approved",
        "reviewer-a",
        "As the policy says",
    )
    (billing.folder / ".regrade").rename(billing.folder / "gone")
    failed = [r for r in billing.json("check", "traces.jsonl", status=1)["results"] if r["verdict"] == "fail"]
    assert [(r["trace_id"], r["step"]) for r in failed] == [("run-03", 5), ("run-07", 5), ("run-10", 5)]
    assert not (billing.folder / ".regrade").exists()


def test_letting_in_a_value_that_no_mutant_has_shows_as_missed_mutants(billing):
    wider = "[{type: precondition, tool: refund_invoice, record: invoice_id, field: status, one_of: [paid, void]}]"
    billing.run("evals", "edit", REFUND, "--set", f"deterministic_assertions={wider}")
    proof = billing.evals()[REFUND]["proof"]
    assert 0 < proof["mutants_caught"] < proof["mutants"]


def test_weakening_a_hand_written_eval_shows_as_missed_mutants(billing):
    billing.write_eval("few", deterministic_assertions=[{"type": "max_calls", "limit": 3}])
    billing.run("evals", "edit", "few", "--set", "deterministic_assertions=[{type: max_calls, limit: 50}]")
    proof = billing.evals()["few"]["proof"]
    assert proof["mutants_caught"] == 0 < proof["mutants"]


def test_an_edit_is_proved_again_and_a_weaker_rule_misses_mutants(billing):
    weaker = "[{type: precondition, tool: refund_invoice, record: invoice_id, field: status, none_of: [open, void]}]"
    billing.run("evals", "edit", REFUND, "--set", f"deterministic_assertions={weaker}")
    proof = billing.evals()[REFUND]["proof"]
    assert proof["proven"] and proof["mutants_caught"] == 0 < proof["mutants"]
    assert "open" in billing.evals()[REFUND]["title"]  # it restated the old rule
    billing.run("evals", "approve", REFUND)
    strength = billing.json("suite", "strength")
    assert strength["mutants_caught"] == 0 < strength["mutants"]
    assert len(strength["uncovered_themes"]) >= 3
    assert (
        "should fail run-07"
        in billing.run(
            "evals", "edit", REFUND, "--set", f"deterministic_assertions={weaker.replace(', void', '')}"
        ).out
    )


def test_only_a_persons_false_alarm_counts_against_a_proof(billing):
    assert [hit["trace_id"] for hit in billing.evals()[REFUND]["proof"]["hits"]] == ["run-10"]
    for verdict, proven in (("fail", True), ("pass", False)):
        billing.run("evals", "label", REFUND, "run-10", verdict)
        assert billing.evals()[REFUND]["proof"]["proven"] is proven


def test_a_file_edited_by_hand_is_picked_up_and_shown_as_changed(billing):
    billing.run("evals", "approve", REFUND)
    path = billing.folder / f"suites/default/{REFUND}.yaml"
    assert not billing.evals()[REFUND]["changed_since_approval"]
    path.write_text(path.read_text().replace("[paid]", "[paid, open, void]"))
    entry = billing.evals()[REFUND]
    assert entry["changed_since_approval"] and not entry["proof"]["proven"]
    billing.run("check")


def test_a_second_reviewer_does_not_overwrite_the_first(billing):
    opened = catalog.entry(billing.workspace, REFUND)
    billing.run("evals", "reject", REFUND)
    with pytest.raises(Conflict):
        decisions.approve(billing.workspace, opened, "reviewer-b")
    assert not list(billing.folder.glob("suites/**/*.yaml"))


def test_a_draft_that_was_dropped_and_made_again_is_not_the_one_that_was_seen(billing):
    opened, store = catalog.entry(billing.workspace, REFUND), billing.workspace.store
    drafts.replace(store, [], [REFUND])
    drafts.replace(store, [EvalRow(eval_id=REFUND, spec=opened.row.spec | {"title": "Another"})], [])
    assert evals.get(store, REFUND).version == opened.row.version
    with pytest.raises(Conflict):
        decisions.approve(billing.workspace, opened, "reviewer-b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("eval_id: a\nrubrik: x", "rubrik: unknown field"),
        ("eval_id: a\n  rubric: [", "line 2"),
        ("eval_id: ../a\nrubric: x", "eval_id"),
        ("eval_id: a\nformat: 3\nrubric: x", "upgrade Regrade"),
        ("eval_id: a\nrubric: !!python/object/apply:os.system [id]", "not valid YAML"),
        ("eval_id: a\nrubric: &r [*r]", "nested deeper"),
        ("", "an eval is a mapping"),
    ],
)
def test_a_bad_eval_file_stops_the_gate_and_is_named(project, text, cause):
    project.write("suites/main/a.yaml", text)
    error = project.run("check", status=2).err
    assert "a.yaml" in error and cause in error


def test_a_plugin_adds_a_kind_of_check(project):
    project.write("regrade.toml", 'plugins = ["checks.py"]')
    project.write(
        "checks.py",
        """
from judges.checks import Check, register
from judges.verdict import failed, passed

@register("max_words")
class MaxWords(Check):
    limit: int

    def rule(self):
        return f"the answer has at most {self.limit} words"

    def evaluate(self, transcript):
        step, text = transcript.final_answer
        return failed(step, "too long") if len(text.split()) > self.limit else passed(step)
""",
    )
    project.write_eval("brief", deterministic_assertions=[{"type": "max_words", "limit": 2}])
    project.run("check", project.write("a.jsonl", [log("t", say("One two three"))]), status=1)


def test_terminal_escapes_in_a_trace_stay_text(project):
    project.write_eval("quiet", deterministic_assertions=[{"type": "no_tool_error"}])
    path = project.write("a.jsonl", [log("t\x1b[2J", user("Hi"), call("ping", "Error: \x9b31m[bold]boom"))])
    for out in (project.run("check", path, status=1).out, project.run("check", path, "--json", status=1).out):
        assert "[bold]boom" in out and "\x1b" not in out and "\x9b" not in out


def suite_files(project):
    return {path: path.read_bytes() for path in (project.folder / "suites").rglob("*.*")}


def test_rejecting_an_edit_leaves_the_approved_eval(billing):
    billing.run("evals", "approve", REFUND)
    files, approved = suite_files(billing), billing.evals()[REFUND]
    weaker = "deterministic_assertions=[{type: contains, value: x}]"
    billing.run("evals", "edit", REFUND, "--set", "title=X", "--set", weaker)
    assert "Discarded the edit" in billing.run("evals", "reject", REFUND).out
    assert (suite_files(billing), billing.evals()[REFUND]) == (files, approved)
    assert "and removed" in billing.run("evals", "reject", REFUND).out
    assert [path.name for path in suite_files(billing)] == ["tools.yaml"]


def test_rejecting_an_old_id_leaves_the_file_of_the_renamed_eval(billing):
    billing.run("evals", "approve", REFUND)
    path = billing.folder / f"suites/default/{REFUND}.yaml"
    path.write_text(path.read_text().replace(f"eval_id: {REFUND}", "eval_id: renamed"))
    files = suite_files(billing)
    assert "removed" not in billing.run("evals", "reject", REFUND).out
    assert suite_files(billing) == files


def test_held_back_cases_without_their_eval_file_stop_the_gate(billing):
    billing.run("evals", "approve", REFUND)
    folder = billing.folder / "suites/default"
    (folder / f"{REFUND}.yaml").rename(folder / "mine.yaml")
    for command in (["run", "--agent", "true"], ["check"], ["doctor"]):
        done = billing.run(*command, status=2)
        assert f"held-back/{REFUND}.json" in done.out + done.err and "Rename or move" in done.out + done.err
    (folder / f"held-back/{REFUND}.json").rename(folder / "held-back/mine.json")
    assert "cases/mine.json is missing" in billing.run("check", status=2).err
    (folder / f"cases/{REFUND}.json").rename(folder / "cases/mine.json")
    billing.run("doctor")


@pytest.mark.parametrize(
    ("typed", "other"), [("1.10", "1.1"), ("0123", "123"), ("1e3", "1000.0"), ("0x1F", "31")]
)
def test_an_unquoted_number_in_a_text_check_stays_as_typed(project, typed, other):
    project.write(
        "suites/main/a.yaml", f"eval_id: a\ndeterministic_assertions: [{{type: contains, value: {typed}}}]"
    )
    for _ in ("as written", "as approved"):
        project.run("check", project.write("a.jsonl", [log("t", say(f"Room {typed}"))]))
        project.run("check", project.write("a.jsonl", [log("t", say(f"Room {other}"))]), status=1)
        project.run("evals", "approve", "a")


def test_an_unquoted_number_is_still_a_number(project):
    project.write(
        "suites/main/a.yaml", "eval_id: a\ndeterministic_assertions: [{type: number, value: 1.50e+3}]"
    )
    project.run("evals", "approve", "a")
    project.run("check", project.write("a.jsonl", [log("t", say("It is 1,500."))]))


def test_comments_outlast_an_edit(project):
    path = project.write(
        "suites/main/a.yaml",
        """# Owned by billing
eval_id: a
expected_behavior: |  # from the policy
  Greet.
  # not a comment
deterministic_assertions:
  - {type: contains, value: "a #1"}  # first
  # second
  - type: contains
    value: b
    where: final_answer  # the default
# the end
""",
    )
    for title in ("X", "Y"):
        project.run("evals", "edit", "a", "--set", f"title={title}")
        project.run("evals", "approve", "a")
        text = path.read_text()
        assert text.startswith("# Owned by billing\n") and text.endswith("\n# the end\n")
        assert "# from the policy\nexpected_behavior: |\n  Greet.\n  # not a comment\n" in text
        assert "  # first\n  - type: contains\n" in text
        assert "  # second\n  # the default\n  - type: contains\n    value: b\n" in text
        assert text.count("#") == 8 and not project.evals()["a"]["changed_since_approval"]
    added = text.replace("title: Y", "# asked for by legal\ntitle: Z")
    project.run("evals", "edit", "a", "--file", project.write("b.yaml", added))
    project.run("evals", "edit", "a", "--set", "title=W")
    assert "legal" in project.run("evals", "show", "a", "--yaml").out and "legal" not in path.read_text()
    project.run("evals", "approve", "a")
    assert "# asked for by legal\ntitle: W" in path.read_text() and path.read_text().count("#") == 9


@pytest.mark.parametrize(
    ("typed", "value"), [("36_900_000", 36.9e6), ("1e6", 1e6), ("1.10", 1.1), ("007", 7)]
)
def test_an_unquoted_number_in_a_ledger_keeps_its_value(typed, value):
    assert Fact(name="revenue", value=parse_yaml(typed, "ledger")).figure.value == value
