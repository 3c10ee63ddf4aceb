"""A second analysis works only on what is new, and ends where a whole one would."""

import pytest

from loop.analysis import drafting, drafts, matching
from loop.demo import world
from loop.proof import catalog, prove, stored
from loop.review import decisions, notes
from loop.store import evals


@pytest.fixture
def work(billing, monkeypatch):
    """The traces that are proved on, and the searches, from here on."""
    done = {"traces": set(), "searches": 0}
    offer, search = prove.Prover.offer, drafting.draft_checks

    def offering(prover, trace):
        done["traces"].add(trace.trace_id)
        return offer(prover, trace)

    def searching(analysis):
        done["searches"] += 1
        search(analysis)

    monkeypatch.setattr(prove.Prover, "offer", offering)
    monkeypatch.setattr(drafting, "draft_checks", searching)
    return done


def proofs(analysis):
    return {entry["eval_id"]: entry["proof"] for entry in analysis["evals"]}


def proved_afresh(project):
    workspace = project.workspace
    stored.refresh(workspace, evals.rows(workspace.store), None, again=True)
    return proofs({"evals": project.evals().values()})


def test_with_nothing_new_nothing_is_searched_or_proved(billing, work):
    before = billing.evals()
    assert billing.json("analyze")["new"] == "nothing"
    assert (work, billing.evals()) == ({"traces": set(), "searches": 0}, before)


def test_again_redoes_it_all(billing, work):
    billing.run("analyze", "--again")
    assert work == {"traces": {run["id"] for run in world.traces()}, "searches": 1}


def test_new_traces_extend_the_proofs_to_what_a_whole_pass_gives(billing, work):
    before = proofs(billing.json("analyze"))
    more = [{**run, "id": f"new-{number}"} for number, run in enumerate(list(world.traces())[:12])]
    billing.run("import", billing.write("more.jsonl", more))
    extended = proofs(billing.json("analyze"))
    assert work == {"traces": {run["id"] for run in more}, "searches": 0}
    assert before != extended == proved_afresh(billing)


def test_a_trace_that_grew_is_proved_again(billing, work):
    run = list(world.traces())[-1]
    billing.run(
        "import",
        billing.write("more.jsonl", [{**run, "messages": [*run["messages"], *run["messages"][-2:]]}]),
    )
    extended = proofs(billing.json("analyze"))
    assert run["id"] in work["traces"]
    assert extended == proved_afresh(billing)


def test_a_new_note_is_searched_for(billing, work):
    billing.run("notes", "add", next(iter(world.traces()))["id"], "The greeting was curt.")
    analysis = billing.json("analyze")
    assert work["searches"] == 1
    assert "The greeting was curt" in [theme["title"] for theme in analysis["themes"]]


@pytest.mark.parametrize("method", ["deterministic", "judge"])
def test_a_draft_that_is_corrected_just_before_the_analysis_stores_its_own_gets_no_twin(
    billing, monkeypatch, method
):
    before, workspace, cases = billing.evals(), billing.workspace, drafts.draft_cases
    name = next(
        name for name, one in before.items() if one["scoring_method"] == method and one["feedback_ids"]
    )

    def correcting(store, corpus, spec, rules):
        if spec.eval_id == name and not (entry := catalog.entry(workspace, name)).row.touched:
            decisions.edit(workspace, entry, entry.spec.changed(title="Mine"), "ann")
        return cases(store, corpus, spec, rules)

    monkeypatch.setattr(drafts, "draft_cases", correcting)
    billing.run("analyze", "--again")
    assert (billing.evals().keys(), billing.evals()[name]["title"]) == (before.keys(), "Mine")


@pytest.mark.parametrize("approved", [False, True])
@pytest.mark.parametrize(
    "change",
    [
        lambda workspace, name: notes.settle(workspace, [name], "dismissed", "ann"),
        lambda workspace, name: notes.delete(workspace, [name], "ann"),
        lambda workspace, name: notes.edit(workspace, name, {"summary": "A curt tone"}, "ann"),
    ],
)
def test_no_eval_cites_a_note_that_was_taken_back_during_the_search(billing, monkeypatch, change, approved):
    name, explain = "refund-invoice-needs-status", matching.explain
    cited = billing.evals()[name]["feedback_ids"]
    if approved:
        billing.run("evals", "approve", name)
    fields = {"trace_id": "run-10", "step": 5, "summary": "Refunded an invoice that was never paid."}
    waiting = [notes.add(billing.workspace, fields, "ann")[0]]

    def searching(*arguments):
        found = explain(*arguments)
        while waiting:
            change(billing.workspace, waiting.pop())
        return found

    monkeypatch.setattr(matching, "explain", searching)
    billing.run("analyze")
    assert (waiting, billing.evals()[name]["feedback_ids"]) == ([], cited)
