"""A check in one file of the user's is known wherever a built-in one is."""

import re
import sys
from pathlib import Path
from unittest import mock

import pytest
from streamlit.testing.v1 import AppTest

from judges.checks import KINDS
from judges.errors import InputError
from judges.redaction import StandIns
from loop.analysis.with_model import language
from tests.support.chats import log, say, user

DOCS = Path(__file__).parents[3] / "docs/plugins.md"
EXAMPLE = re.search(r"```python\n(.*?)```", DOCS.read_text(), re.S)[1]
PLAIN = re.sub(r'    """.*\n|    remedy = .*\n|    def mutate(?s:.*)', "", EXAMPLE)
WITH_FIELDS = """
from judges.checks import Check, register
from judges.checks.base import LocalPath, Tools

@register("logged")
class Logged(Check):
    tool: tuple[str, ...] = ()
    by: Tools

@register("glossary")
class Glossary(Check):
    terms: LocalPath

@register("shell")
class Shell(Check):
    command: str
"""


@pytest.fixture
def plug_in(project):
    def load(source):
        project.write("checks.py", source)
        project.write("regrade.toml", 'plugins = ["checks.py"]')
        return project.workspace

    with mock.patch.dict(KINDS):
        KINDS.pop("max_words", None)
        yield load


def form():
    from loop.views.forms import Vocabulary
    from reviewer_ui.parts.check_form import Form

    Form(Vocabulary([]), lambda: None, {}).checks("rule", [{"type": "max_words", "limit": 3}])


@pytest.mark.parametrize(
    ("source", "words", "mutants", "change"),
    [
        (EXAMPLE, "The final answer has at most", 1, "Count the words in code, and shorten a longer answer."),
        (PLAIN, "", 0, "Enforce the rule in code."),
    ],
    ids=["the docs' example", "only rule and evaluate"],
)
def test_a_plugin_is_in_the_form_the_guide_the_proof_and_the_handoff(
    project, plug_in, monkeypatch, source, words, mutants, change
):
    plug_in(source)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit replaces it
    page = AppTest.from_function(form, default_timeout=30).run()
    assert all("Max words" in box.options for box in page.selectbox[:2])
    assert [(field.label, field.value) for field in page.number_input] == [("Limit", 3)]

    assert f'{{"type": "max_words", "limit": N}}  {words}' in language.guide()
    assert language.Bounds([], StandIns()).check({"type": "max_words", "limit": 3}).limit == 3

    runs = [log("long", user("Hi"), say("One two three four")), log("short", user("Hi"), say("One"))]
    project.run("import", project.write("runs.jsonl", runs))
    checks = [{"type": "max_words", "limit": 3}]
    project.write_eval("brief", source_trace_id="long", deterministic_assertions=checks)
    project.run("analyze")
    proof = project.evals()["brief"]["proof"]
    assert (proof["mutants"], proof["mutants_caught"]) == (mutants, mutants)

    assert [item["change"] for item in project.json("handoff")["top_priorities"]] == [change]


def test_a_model_may_not_write_a_plugin_that_takes_free_text_or_a_file_nor_invent_its_tool(plug_in):
    plug_in(WITH_FIELDS)
    assert KINDS["logged"](tool=["a", "b"], by="log").acts_on() == ["a", "b"]
    assert {"logged", "glossary", "shell"} & language.offered().keys() == {"logged"}
    with pytest.raises(InputError, match="not one of the check types"):
        language.Bounds([], StandIns()).check({"type": "not", "check": {"type": "shell", "command": "true"}})
    for written in ({"by": "audit"}, {"by": "log", "applies_when": {"succeeded": "audit"}}):
        with pytest.raises(InputError, match="no run calls a tool named 'audit'"):
            language.Bounds(["log"], StandIns()).check({"type": "logged", **written})


def test_the_built_in_kinds_that_a_model_may_not_write():
    built_in = {name for name, kind in KINDS.items() if kind.__module__.startswith("judges.")}
    withheld = {"argument_schema", "citations", "expression", "figures", "file", "number"}
    assert built_in - language.offered().keys() == withheld


def test_doctor_finds_the_missing_file_of_a_plugin(project, plug_in):
    plug_in(WITH_FIELDS)
    project.write_eval("terms", deterministic_assertions=[{"type": "glossary", "terms": "terms.txt"}])
    assert "reads terms.txt, which does not exist" in project.run("doctor", status=None).out
