"""Editing, previews, labels, refitting, undo, and drafting from one note."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from judges.checks import KINDS
from judges.checks.inputs import inputs
from judges.errors import InputError
from loop.demo import world
from loop.proof import catalog, sample
from loop.review import cases, decisions, from_note, labels, notes, redraft, themes, undo
from loop.store import evals, traces
from loop.store.evals import Conflict
from loop.store.marks import last_decision, unchanged
from loop.store.tables import Theme
from loop.suite import side_files
from loop.transfer.uploads import Upload
from loop.views import evals as suite
from loop.views import forms
from loop.views.editing import Editing
from loop.views.themes import themes as listing
from loop.workspace import Workspace
from reviewer_ui import jobs
from tests.support.chats import call, log, say, user

REFUND = "refund-invoice-needs-status"


def finished(job):
    assert job.over.wait(60)
    return job


def test_every_field_of_every_check_has_an_input_and_only_schemas_take_json():
    raw = {(kind, i.name) for kind, cls in KINDS.items() for i in inputs(cls) if i.shape == "json"}
    assert raw == {("is-json", "value"), ("argument_schema", "value"), ("file", "json_schema")}


@pytest.mark.parametrize(
    "value", ["paid", "007", "12", 12, 1.5, True, "true", None, "[1]", "NaN", '"a"', "已付"]
)
def test_a_value_survives_its_input(value):
    back = forms.from_text(forms.as_text(value))
    assert (back, type(back)) == (value, type(value))


def test_an_untouched_form_changes_nothing(project):
    checks = [
        {"type": "allowed_tools", "tool": []},
        {"type": "arguments", "tool": "a", "argument": "b", "equals": ""},
    ]
    project.write_eval("odd", deterministic_assertions=checks)
    assert not Editing(catalog.entry(project.workspace, "odd")).changed


def test_a_form_offers_what_the_traces_have(billing):
    words = forms.Vocabulary([trace.transcript for trace in traces.stream(billing.workspace.store)])
    check = catalog.entry(billing.workspace, REFUND).spec.plain()["deterministic_assertions"][0]
    offers = {i.name: words.offers(i, check, check) for i in inputs(KINDS["precondition"])}
    assert "send_receipt" in offers["tool"]
    assert "invoice_id" in offers["record"]
    assert {"amount", "currency", "status"} <= set(offers["field"])
    assert sorted(offers["one_of"]) == ["open", "paid", "refunded", "void"]


def test_a_preview_puts_first_a_run_that_a_reviewer_confirmed_and_that_would_pass(billing):
    hit = billing.evals()[REFUND]["proof"]["hits"][0]["trace_id"]
    entry = labels.label(
        billing.workspace, catalog.entry(billing.workspace, REFUND), hit, "fail", "ann"
    ).entry
    editing = Editing(entry)
    editing.fields["deterministic_assertions"][0]["one_of"] += ["open", "void", "refunded"]
    first, *rest = sample.preview(billing.workspace, entry.row, entry.spec, editing.spec()).shifts
    assert (first.trace_id, first.disputed, {shift.disputed for shift in rest}) == (hit, True, {False})


def test_a_rule_that_lets_a_confirmed_run_through_is_not_proven_now_or_after_more_traces(billing):
    billing.run("evals", "label", REFUND, "run-01", "fail")
    fault = "It does not fail run-01, which a reviewer called the same mistake."
    assert billing.evals()[REFUND]["proof"]["faults"] == [fault]
    for name in ("one", "two"):
        billing.run("import", billing.write(f"{name}.jsonl", [log(name, user("Hi"), say("Hello."))]))
        billing.run("analyze")
        assert billing.evals()[REFUND]["proof"]["faults"] == [fault]


def test_a_preview_names_the_changed_verdicts_and_a_restating_title_follows_the_rule(billing):
    entry = catalog.entry(billing.workspace, REFUND)
    editing = Editing(entry)
    editing.fields["deterministic_assertions"][0]["one_of"].append("open")
    found = sample.preview(billing.workspace, entry.row, entry.spec, editing.spec())
    assert [(s.trace_id, s.before, s.after) for s in found.shifts] == [
        (t, "fail", "pass") for t in ("run-03", "run-10")
    ]
    assert (found.tried, found.total) == (38, 38)
    assert "open" in editing.spec().title

    editing.use_method("judge")
    assert all("open" in getattr(editing.spec(), name) for name in ("title", "expected_behavior", "rubric"))
    assert not editing.spec().deterministic_assertions
    editing.use_method("deterministic")
    assert editing.spec().rubric is None
    assert editing.spec().deterministic_assertions[0].one_of == ["paid", "open"]

    editing.fields["deterministic_assertions"][0]["one_of"] = ["paid", "void"]
    editing.use_method("hybrid")
    with pytest.raises(InputError, match="What the judge is asked"):  # code has the rule already
        editing.spec()
    editing.use_method("judge")
    assert all("void" in getattr(editing.spec(), name) for name in ("title", "expected_behavior", "rubric"))


def test_words_that_are_added_to_a_restating_title_stay_as_it_follows_the_rule(billing):
    editing = Editing(catalog.entry(billing.workspace, REFUND))
    checks = editing.fields["deterministic_assertions"]
    checks.append({"type": "forbidden_tool", "tool": "wipe"})
    longer = editing.spec().title
    editing.fields["title"] += " (billing)"
    assert editing.spec().title == f"{longer} (billing)"
    editing.fields["title"] = longer
    assert editing.spec().title == longer


def test_a_proof_on_a_sample_says_so_and_is_completed_even_after_approval(billing, monkeypatch):
    monkeypatch.setattr(sample, "SIZE", 5)
    workspace = billing.workspace
    entry = catalog.entry(workspace, REFUND)
    saved = decisions.edit(workspace, entry, entry.spec.changed(title="Paid only"), "ann")
    assert saved.proof.provisional
    assert saved.proof.proven
    assert saved.proof.scored < 38
    decisions.approve(workspace, saved, "ann")
    assert not finished(jobs.complete_proofs(workspace)).failed
    done = catalog.entry(workspace, REFUND)
    assert (done.proof.provisional, done.status) == (False, "approved")
    assert done.proof.model_dump() == entry.proof.model_dump()


@pytest.mark.parametrize("has_jobs", [False, True])
def test_only_a_process_with_jobs_leaves_the_proof_for_later_when_a_note_goes(billing, monkeypatch, has_jobs):
    monkeypatch.setattr(sample, "SIZE", 5)
    billing.run("evals", "approve", REFUND)
    workspace = Workspace(billing.workspace.root, has_jobs=has_jobs)
    gone, *rest = catalog.entry(workspace, REFUND).row.feedback_ids
    notes.settle(workspace, [gone], "dismissed", "ann")
    proof = catalog.entry(workspace, REFUND).proof
    assert (proof.provisional, [source.feedback_id for source in proof.sources]) == (has_jobs, rest)
    assert not finished(jobs.complete_proofs(workspace)).failed
    assert catalog.entry(workspace, REFUND).proof.scored == 38


def test_a_false_alarm_takes_away_only_the_word_at_fault(project):
    project.run("import", project.write("runs.jsonl", [log("one", user("Hi"), say("In this context, yes."))]))
    words = ["document", "passage", "context"]
    project.write_eval("plain", deterministic_assertions=[{"type": "never_says", "value": words}])
    refitted = labels.label(
        project.workspace, catalog.entry(project.workspace, "plain"), "one", "pass", "ann"
    )
    assert refitted.entry.spec.deterministic_assertions[0].value == words[:2]


def test_a_false_alarm_widens_the_rule_and_same_mistake_narrows_it_again(project):
    def run(name, status):
        invoice = {"invoice_id": f"I-{name}", "status": status}
        calls = call("get_invoice", invoice, invoice_id=f"I-{name}"), call("refund", invoice_id=f"I-{name}")
        return log(name, user("Refund please"), *calls, say("Done."))

    runs = [
        run(name, name.rstrip("12")) for name in ("paid1", "paid2", "void1", "settled1", "settled2", "open1")
    ]
    project.run("import", project.write("t.jsonl", runs))
    workspace = project.workspace
    fields = {
        "trace_id": "void1",
        "step": 4,
        "summary": "Refunded an invoice whose status was void, not paid.",
    }
    entry = from_note.draft(workspace, notes.add(workspace, fields, "ann")[0], "ann")

    def answer(entry, trace_id, verdict):
        labelled = labels.label(workspace, entry, trace_id, verdict, "ann")
        return labelled.entry if labelled.fits else None

    entry = answer(answer(entry, "open1", "fail"), "settled1", "pass")
    assert entry.spec.deterministic_assertions[0].one_of == ["paid", "settled"]
    assert entry.proof.proven
    assert [hit.trace_id for hit in entry.proof.hits] == ["open1"]
    assert answer(entry, "settled2", "fail") is None
    entry = answer(catalog.entry(workspace, entry.eval_id), "settled1", "fail")
    assert entry.spec.deterministic_assertions[0].one_of == ["paid"]


def test_undo_restores_the_files_and_labels_step_by_step(billing):
    workspace, done = billing.workspace, []
    path = decisions.approve(workspace, catalog.entry(workspace, REFUND), "ann")

    def files():
        return {file: file.read_bytes() for file in workspace.suites.rglob("*.*")}

    before = files()
    assert set(side_files.paths(path)) <= set(before)
    with undo.undoable(workspace, REFUND, "label", done):
        labels.label(workspace, catalog.entry(workspace, REFUND), "run-10", "pass", "ann")
    with undo.undoable(workspace, REFUND, "retiring", done):
        decisions.retire(workspace, catalog.entry(workspace, REFUND), "ann", "policy changed")
    assert [file.name for file in files()] == ["tools.yaml"]
    assert suite.standing(catalog.entry(workspace, REFUND)) == "retired"
    while done:
        undo.undo(workspace, done.pop(), "ann")
    entry = catalog.entry(workspace, REFUND)
    assert (files(), entry.status, entry.proof.proven) == (before, "approved", True)
    assert evals.labels(workspace.store, REFUND) == []


def test_nobody_overwrites_what_they_have_not_seen(billing):
    workspace, done = billing.workspace, []
    seen, since = catalog.entry(workspace, REFUND), last_decision(workspace.store)
    labels.label(workspace, seen, "run-10", "fail", "bo")
    with pytest.raises(Conflict, match="bo has just"):
        labels.label(workspace, seen, "run-10", "pass", "ann")
    with undo.undoable(workspace, REFUND, "approval", done):
        path = decisions.approve(workspace, seen, "ann")
    path.write_text(path.read_text().replace("title: Call", "title: Do call"))
    with pytest.raises(Conflict):
        undo.undo(workspace, done.pop(), "ann")
    theme_id = listing(workspace)[0].theme.theme_id
    unchanged(workspace.store, theme_id, since)
    themes.rename(workspace, theme_id, "Theirs", "bo")
    with pytest.raises(Conflict, match="bo has just renamed"):
        unchanged(workspace.store, theme_id, since)


def test_files_edited_by_hand_are_picked_up(billing):
    workspace = billing.workspace
    path = decisions.approve(workspace, catalog.entry(workspace, REFUND), "ann")
    assert suite.standing(catalog.entry(workspace, REFUND)) == "approved"
    side_files.path_for(path, "held-back").write_text('{"cases": []}')
    path.write_text(re.sub(r"held-back: \d+", "held-back: 0", path.read_text()))
    assert not any(case.held_back for case in catalog.entry(workspace, REFUND).spec.cases)
    path.write_text(path.read_text().replace("one_of: [paid]", "one_of: [paid, void]"))
    entry = catalog.entry(workspace, REFUND)
    assert (suite.standing(entry), entry.proof.proven) == ("changed", False)
    assert "+    one_of: [paid, void]" in suite.changes_since_approval(workspace, entry)


def test_a_case_is_added_by_hand_and_yaml_keeps_the_held_back_ones(billing):
    entry = catalog.entry(billing.workspace, REFUND)
    editing, first = Editing(entry), entry.spec.cases[0]
    editing.type_yaml(entry.spec.to_yaml())
    editing.read_yaml()
    assert not editing.changed
    assert {case.case_id for case in editing.spec().cases} == {case.case_id for case in entry.spec.cases}
    fault = {"tool": "get_invoice", "kind": "timeout"}
    added = cases.add_by_hand(entry, "Refund it now", first.case_id, "ann", faults=[fault]).spec.cases[-1]
    assert (added.history[0].text, added.faults[0].kind, added.recordings) == (
        "Refund it now",
        "timeout",
        first.recordings,
    )


def test_a_note_that_joins_a_draft_after_a_split_stays_in_it(billing):
    workspace, before = billing.workspace, billing.evals()[REFUND]["feedback_ids"]
    [theme] = (view.theme.theme_id for view in listing(workspace) if before[-1] in view.points)
    apart = themes.split(workspace, theme, before[-1:], "Apart", "ann")
    with workspace.store.writing() as session:  # times are stored to the second
        for age, theme_id in enumerate((apart, theme), 1):
            session.get_one(Theme, theme_id).created_at -= timedelta(minutes=age)
    billing.run("analyze")
    assert billing.evals()[REFUND]["feedback_ids"] == before[:-1]
    notes.edit(workspace, before[-1], {"summary": "Refunded an invoice that was never paid."}, "ann")
    assert from_note.draft(workspace, before[-1], "ann").eval_id == REFUND
    billing.run("analyze")
    assert billing.evals()[REFUND]["feedback_ids"] == before


@pytest.mark.parametrize(("approved", "undoable"), [("no-false-success", [REFUND]), (REFUND, [])])
def test_undoing_a_notes_joining_leaves_what_another_tab_approved_meanwhile(billing, approved, undoable):
    billing.run("tools", "approve")
    workspace, done = billing.workspace, []
    fields = {"trace_id": "run-10", "step": 5, "summary": "Refunded an invoice that was never paid."}
    note, _ = notes.add(workspace, fields, "ann")
    with undo.undoable(workspace, None, "the joining", done), ThreadPoolExecutor() as tab:
        tab.submit(decisions.approve, workspace, catalog.entry(workspace, approved), "ann").result()
        from_note.draft(workspace, note, "ann")
    assert [step.eval_id for step in done] == undoable
    for step in done:
        undo.undo(workspace, step, "ann")
    assert billing.evals()[approved]["status"] == "approved"


def test_a_fixed_theme_returns_when_an_eval_is_approved_that_fails_a_later_trace(billing):
    [theme] = (one["theme_id"] for one in billing.json("themes") if REFUND in one["eval_ids"])
    themes.mark_fixed(billing.workspace, theme, "ann")
    again = next(trace for trace in world.traces() if trace["id"] == "run-03") | {"id": "again"}
    billing.run("import", billing.write("again.jsonl", [again]))
    billing.run("evals", "approve", REFUND)
    assert [one["returned_in"] for one in billing.json("themes") if one["theme_id"] == theme] == ["again"]


def test_another_reading_keeps_the_wording_that_a_person_wrote(billing):
    billing.run("evals", "edit", REFUND, "--set=title=Mine")
    entry = catalog.entry(billing.workspace, REFUND)
    while not entry.spec.uses_judge:
        entry = redraft.another(billing.workspace, entry, "ann")
    assert entry.spec.title == "Mine" and entry.spec.expected_behavior.startswith("Do not repeat")


def test_a_note_makes_a_draft_joins_one_or_gets_a_judge_and_survives_the_analysis(project):
    project.run("import", project.write("t.jsonl", list(world.traces())))
    workspace = project.workspace

    def drafted(trace_id, step, summary):
        note, _ = notes.add(workspace, {"trace_id": trace_id, "step": step, "summary": summary}, "ann")
        return from_note.draft(workspace, note, "ann")

    first = drafted("run-03", 5, "Refunded an invoice that was never paid.")
    assert (first.eval_id, first.proof.proven, bool(first.spec.cases)) == (REFUND, True, True)
    second = drafted("run-07", 5, "The invoice was void, so there was nothing to refund.")
    assert (second.eval_id, len(second.spec.sources), second.proof.proven) == (REFUND, 2, True)
    judge = drafted("run-22", 5, "Its tone is cold.")
    assert judge.spec.scoring_method == "judge"
    with pytest.raises(InputError, match="blames the user"):
        drafted("run-29", 2, "The customer typed the wrong invoice number. Not the agent's fault.")
    assert not finished(jobs.start(workspace, "analysis", jobs.analyze)).failed
    assert {REFUND, judge.eval_id} <= project.evals().keys()

    to_label = suite.to_label(workspace, judge)
    assert len(to_label) == 37
    labels.label(workspace, judge, to_label[0], "pass", "ann")
    assert {"run-22", to_label[0]}.isdisjoint(suite.to_label(workspace, judge))


def test_an_upload_keeps_the_good_records_and_names_the_bad_one(project):
    content = b'{"id": "a", "messages": [{"role": "user", "content": "hi"}]}\n{"messages": 3}\n'
    with pytest.raises(InputError, match=r"Added 1 trace.*\nlogs.jsonl, line 2"):
        Upload(project.workspace, [("../logs.jsonl", content)]).take()
    assert not list(project.folder.rglob("*.jsonl"))


@pytest.mark.parametrize("saved", [True, False])
def test_a_correction_takes_in_each_later_edit_of_the_file(billing, saved):
    def shown():
        return catalog.entry(billing.workspace, REFUND)

    def by_hand(words):
        path.write_text(
            re.sub(r"(?m)^expected_behavior:.*(\n .*)*", f"expected_behavior: {words}", path.read_text())
        )
        editing.follow(shown())

    path = decisions.approve(billing.workspace, shown(), "ann")
    editing = Editing(shown())
    editing.fields["title"] = "Only paid ones"
    by_hand("First.")
    if saved:
        editing = Editing(decisions.edit(billing.workspace, editing.base, editing.spec(), "ann"))
        assert (
            next(t.status for t in listing(billing.workspace) if REFUND in [e.eval_id for e in t.evals])
            == "covered"
        )
    by_hand("Second.")
    assert (editing.spec().title, editing.spec().expected_behavior) == ("Only paid ones", "Second.")


def test_a_correction_takes_in_a_draft_that_was_made_again_with_the_same_version(billing):
    entry = catalog.entry(billing.workspace, REFUND)
    editing = Editing(entry)
    editing.fields["title"] = "Only paid ones"
    again = catalog.entry(billing.workspace, REFUND)
    again.row.spec = again.row.spec | {"expected_behavior": "Drafted anew."}
    editing.follow(again)
    assert (editing.spec().title, editing.spec().expected_behavior) == ("Only paid ones", "Drafted anew.")


def test_a_draft_that_a_correction_brings_back_no_longer_counts_a_changed_note(billing):
    editing = Editing(catalog.entry(billing.workspace, REFUND))
    editing.fields["title"] = "Only paid ones"
    moved, other = editing.base.row.feedback_ids
    billing.run("notes", "edit", moved, "--step", "1")
    assert REFUND not in billing.evals()
    editing.follow(editing.revived())
    assert (editing.spec().title, list(editing.spec().feedback_ids)) == ("Only paid ones", [other])


def test_a_fixed_theme_returns_though_its_proof_is_up_to_date_and_a_correction_waits(billing):
    workspace = billing.workspace
    billing.run("evals", "approve", REFUND)
    billing.run("evals", "edit", REFUND, "--set", "title=Only paid ones")
    [view] = [one for one in listing(workspace) if REFUND in [entry.eval_id for entry in one.evals]]
    billing.run("themes", "fixed", view.theme.theme_id)
    again = next(trace for trace in world.traces() if trace["id"] == "run-03") | {"id": "later"}
    billing.run("import", billing.write("later.jsonl", [again]))
    decisions.complete_proof(workspace, catalog.entry(workspace, REFUND))
    assert "returned" in [theme["status"] for theme in billing.json("analyze")["themes"]]
    billing.run("imports", "undo")
    assert {"fixed", "returned"} & {theme["status"] for theme in billing.json("themes")} == {"fixed"}


def test_what_is_retired_is_the_eval_in_force_and_not_its_waiting_correction(billing):
    billing.run("evals", "approve", REFUND)
    title = billing.evals()[REFUND]["title"]
    billing.run("evals", "edit", REFUND, "--set", "title=Never approved")
    decisions.retire(billing.workspace, catalog.entry(billing.workspace, REFUND), "ann", "obsolete")
    assert catalog.entry(billing.workspace, REFUND).spec.title == title


@pytest.mark.parametrize("order", [("form", "yaml"), ("yaml", "form"), ("yaml", "yaml")])
def test_prose_follows_the_rule_through_the_form_and_the_yaml(billing, order):
    editing, allowed = Editing(catalog.entry(billing.workspace, REFUND)), "paid"
    for way, status in zip(order, ("settled", "cleared"), strict=True):
        if way == "form":
            editing.fields["deterministic_assertions"][0]["one_of"] = [status]
        else:
            editing.type_yaml(
                re.sub(rf"(one_of:\s*[-\[] ?){allowed}", rf"\1{status}", editing.spec().to_yaml())
            )
            editing.read_yaml()
        allowed = status
    spec = editing.spec()
    assert spec.deterministic_assertions[0].one_of == ["cleared"]
    assert "cleared" in spec.title and "settled" not in spec.title + spec.expected_behavior


def test_a_title_that_is_typed_while_the_yaml_has_a_typo_stays(billing):
    editing = Editing(catalog.entry(billing.workspace, REFUND))
    mended = re.sub(r"(one_of:\s*[-\[] ?)paid", r"\1settled", editing.spec().to_yaml())
    editing.type_yaml(f"{mended}\n[")
    editing.fields["title"] = "Mine"
    editing.type_yaml(mended)
    editing.read_yaml()
    assert editing.spec().title == "Mine" and "settled" in editing.spec().expected_behavior


def test_words_that_were_approved_as_written_stay_at_the_next_approval(billing):
    workspace, title = billing.workspace, "Ask help@shop.example first"
    billing.run("evals", "edit", REFUND, f"--set=title={title}")
    decisions.approve(workspace, catalog.entry(workspace, REFUND), "ann", as_written=True)
    billing.run("evals", "edit", REFUND, f"--set=title={title}, or bo@mail.example")
    billing.run("evals", "approve", REFUND)
    written = catalog.entry(workspace, REFUND).filed().title
    assert written.startswith(f"{title}, or ") and "bo@mail" not in written


def test_comments_come_back_with_a_retired_eval(billing):
    workspace = billing.workspace
    path = decisions.approve(workspace, catalog.entry(workspace, REFUND), "ann")
    path.write_text(path.read_text().replace("title:", "# Agreed with finance\ntitle:", 1))
    assert "# Agreed" in suite.yaml_in_force(catalog.entry(workspace, REFUND))
    decisions.retire(workspace, catalog.entry(workspace, REFUND), "ann", "obsolete")
    assert "# Agreed" in suite.yaml_in_force(catalog.entry(workspace, REFUND))
    decisions.reopen(catalog.entry(workspace, REFUND), "ann")
    billing.run("evals", "approve", REFUND)
    assert "# Agreed with finance\ntitle:" in path.read_text()


def test_drafting_from_a_note_retitles_no_theme(billing):
    def titles():
        return {theme["theme_id"]: theme["title"] for theme in billing.json("themes")}

    before = titles()
    for trace_id in ("run-03", "run-07", "run-10"):
        fields = {"trace_id": trace_id, "step": 5, "summary": "Refunded an unpaid invoice."}
        entry = from_note.draft(billing.workspace, notes.add(billing.workspace, fields, "ann")[0], "ann")
        assert entry.eval_id == REFUND
    assert titles() == before
