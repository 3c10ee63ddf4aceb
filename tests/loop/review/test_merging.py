"""Changes to one eval that meet: two reviewers', a file's and a correction's, and another reading of a note."""

import pytest

from judges.errors import InputError
from loop.proof import catalog
from loop.review import decisions, labels, redraft
from loop.store import drafts
from loop.store.evals import Conflict
from loop.suite.merging import merge
from loop.views.editing import Editing

REFUND = "refund-invoice-needs-status"


def cases(**messages):
    return {"cases": [{"case_id": name, "messages": text} for name, text in messages.items()]}


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged", "clashes"),
    [
        ({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1, "b": 3}, {"a": 2, "b": 3}, {}),
        ({"a": 1}, {"a": 2}, {"a": 2}, {"a": 2}, {}),
        ({"a": 1}, {"a": 2}, {"a": 3}, {"a": 2}, {"a": 3}),
        ({"a": 1}, {"a": 2}, {}, {"a": 2}, {"a": None}),
        ({"a": 1}, {"a": 1}, {}, {}, {}),
        ({}, {"a": {}}, {"a": {"b": 1}}, {"a": {"b": 1}}, {}),
        (cases(a="1", b="1"), cases(a="1", b="1", c="1"), cases(a="2"), cases(a="2", c="1"), {}),
        (cases(a="1"), cases(a="2", b="1"), cases(a="3"), cases(a="2", b="1"), cases(a="3", b="1")),
    ],
)
def test_changes_are_merged_by_field_and_cases_one_by_one(base, mine, theirs, merged, clashes):
    assert merge(base, mine, theirs) == (merged, clashes)


def test_a_new_title_keeps_anothers_rule_and_case(billing):
    workspace = billing.workspace
    first, second = (Editing(catalog.entry(workspace, REFUND)) for _ in range(2))
    first.fields["deterministic_assertions"][0]["one_of"] = ["paid", "void"]
    first.fields["cases"].append({"case_id": "mine", "messages": "Refund me"})
    theirs = decisions.edit(workspace, first.base, first.spec(), "Ann")
    assert theirs.spec.title != first.base.spec.title  # it restates the rule
    second.fields["title"] = "Mine"
    second.follow(theirs)
    assert (second.spec().plain(), second.clashes) == (theirs.spec.plain() | {"title": "Mine"}, {})


def test_a_waiting_correction_takes_in_what_is_edited_by_hand(project):
    def written(value, **fields):
        return {"deterministic_assertions": [{"type": "contains", "value": value}], **fields}

    workspace, path = project.workspace, project.write_eval("e", **written("old"))
    entry = catalog.entry(workspace, "e")
    decisions.edit(workspace, entry, decisions.revised(workspace, entry, written("new")), "Ann")
    for title in ("", "One", "Two"):
        project.write_eval("e", **written("old", title=title))
        path.write_text(f"# a comment\n{path.read_text()}")
        [entry] = catalog.adopt(workspace)
        assert (entry.has_pending_edit, entry.row.checks[0]["value"], entry.spec.title) == (
            True,
            "new",
            title,
        )
    project.write_eval("e", **written("new", title="Two"))
    assert catalog.entry(workspace, "e").status == "approved"


def test_opposite_answers_under_one_name_do_not_overwrite_each_other(billing):
    workspace, entry = billing.workspace, catalog.entry(billing.workspace, REFUND)
    run = entry.proof.hits[0].trace_id
    labelled = labels.label(workspace, entry, run, "fail", "reviewer")
    with pytest.raises(Conflict, match="the other label"):
        labels.label(workspace, entry, run, "pass", "reviewer")
    assert labels.label(workspace, labelled.entry, run, "pass", "reviewer").entry.labels == {run: "pass"}


def test_each_further_draft_is_of_another_kind_and_the_last_is_a_judge(billing):
    row = catalog.entry(billing.workspace, REFUND).row
    row.runners_up = [*row.runners_up, {"type": "no_tool_error", "tool": "refund_invoice"}]
    drafts.replace(billing.workspace.store, [row], [REFUND])
    workspace, entry, kinds = billing.workspace, catalog.entry(billing.workspace, REFUND), []
    offered = {check["type"] for check in (*entry.row.checks, *entry.row.runners_up)}
    while entry.row.checks:
        kinds.append(entry.row.checks[0]["type"])
        assert entry.proof.mutants_caught == entry.proof.mutants > 0
        entry = redraft.another(workspace, entry, "Ann")
    assert sorted(kinds) == sorted(offered)
    assert "Refunded an invoice that was never paid" in entry.spec.rubric
    with pytest.raises(InputError, match="say what you meant"):
        redraft.another(workspace, entry, "Ann")
