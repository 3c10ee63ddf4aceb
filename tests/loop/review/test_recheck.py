"""Cases follow an edit of their rule."""

from loop.analysis.cases import draft_cases
from loop.proof import catalog
from loop.review import decisions, recheck
from tests.support.chats import call, log, say, user


def test_a_case_that_is_cut_at_a_limit_is_cut_again_when_the_limit_is_raised(project):
    def run(name, calls):
        steps = (call("click", selector=f"#part{n}") for n in range(calls))
        return log(name, user("Open part0"), *steps, say("Opened."))

    def limit(most):
        return {"deterministic_assertions": [{"type": "budget", "max_tool_calls": most}]}

    def cuts(spec):
        return [sum(len(step.calls) for step in case.history) for case in spec.cases if not case.is_counter]

    project.run("import", project.write("runs.jsonl", [run("long", 8), run("short", 2)]))
    project.write_eval("few", source_trace_id="long", **limit(3))
    workspace = project.workspace
    entry = catalog.entry(workspace, "few")
    cases = draft_cases(workspace.store, recheck.corpus_for(workspace, entry.spec, [])[0], entry.spec, [])
    raised = decisions.revised(workspace, entry, limit(5)).changed(cases=cases)
    checked = recheck.rechecked(workspace, entry, raised)
    assert (cuts(raised), cuts(checked)) == ([3], [5])
    assert (
        recheck.case_changes(raised, checked) == "Cases that no longer fit the rule are made anew: mistake-1."
    )


def test_no_case_is_drafted_from_a_run_that_was_deleted_meanwhile(project):
    runs = [log(name, user("Hi"), call("wipe"), say("Done.")) for name in ("kept", "gone")]
    for run in runs:
        project.run("import", project.write(f"{run['id']}.jsonl", [run]))
    banned = [{"type": "forbidden_tool", "tool": "wipe"}]
    project.write_eval("never", source_trace_id="kept", deterministic_assertions=banned)
    workspace = project.workspace
    spec = catalog.entry(workspace, "never").spec
    corpus = recheck.corpus_for(workspace, spec, [])[0]
    project.run("delete", "gone", "--yes")
    assert [case.source_trace_id for case in draft_cases(workspace.store, corpus, spec, [])] == ["kept"]
