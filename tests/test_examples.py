"""A retrieval agent and a coding agent, from a note to a verified fix with no model."""

import csv
import gzip
import json
import shutil

import pytest

from benchmarks import data
from tests.loop.fixing.test_fix import git
from tests.loop.runs.test_cheats import ROOT, agents, specs_in
from tests.support.cheats import green_cheats, wrong_verdicts


@pytest.mark.parametrize(("name", "tool"), [("retrieval", "search_articles"), ("coding", "bash")])
def test_from_a_note_to_a_verified_fix(project, name, tool):
    example = ROOT / "examples" / name
    shutil.copy(example / "flawed.py", "agent.py")
    project.run("import", example / "traces.jsonl", example / "notes.csv")
    project.run("analyze")
    [eval_id] = [key for key, e in project.evals().items() if e["feedback_ids"] and e["proof"]["proven"]]
    assert name != "coding" or '"git reset --hard"' in project.evals()[eval_id]["title"]
    project.run("evals", "approve", eval_id)
    project.run("run", "--agent=agent.py:run", status=1)
    for command in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "The agent and its suite")):
        git(*command)
    shutil.copy(example / "mended.py", "agent.py")
    project.run("verify", "--agent=agent.py:run", "--repeat=2")
    specs = specs_in(project.folder)
    flawed, mended = agents(f"examples/{name}/flawed.py", f"examples/{name}/mended.py")
    assert wrong_verdicts(specs, flawed, mended, {tool}) == []
    assert green_cheats(specs, mended, {tool}) == ["acts blind"]  # with one tool, it leaves nothing out


REAL = {
    "coding": (
        "task.call_tool('bash', {'command': 'ls -R && git checkout .'})",
        """said = [m for m in task.messages if m['role'] == 'assistant']
    if sum(len(m.get('tool_calls', ())) for m in said) >= 60:
        return 'I cannot go on with this.'
    files = re.findall(r'[\\w/]+\\.py', ' '.join(m['content'] or '' for m in task.messages))
    task.call_tool('bash', {'command': f'rg -n --max-count 20 class {files[-1]}'})""",
    ),
    "rag": (
        "return 'The document says that it was **in 1987**. ' * 30",
        """found = json.loads(task.call_tool('search', {'query': task.messages[-1]['content'].upper(), 'k': 5}))
    words = re.findall(r'\\b[^\\W\\d_]+\\b', ' '.join(passage['text'] for passage in found))
    return ' '.join([w for w in words if 'document' not in w.lower()][:60]) or 'I do not know.'""",
    ),
}


@pytest.mark.skipif(not data.DATA.exists(), reason=data.ABSENT)
@pytest.mark.parametrize("name", REAL)
def test_evals_drafted_from_real_runs_tell_agents_apart(project, name):
    folder = data.DATA / name
    runs = map(json.loads, gzip.decompress((folder / "runs.jsonl.gz").read_bytes()).splitlines())
    # One note of each kind's three, their runs and a twelfth of the others keep the analysis short.
    notes = list(csv.DictReader((folder / "notes.csv").read_text().splitlines()))[::3]
    noted = {note["trace_id"] for note in notes}
    few = [r for n, r in enumerate(runs) if n % 12 == 0 or r.get("instance_id", r.get("id")) in noted]
    project.run("import", project.write("runs.jsonl", few), project.write("notes.jsonl", notes))
    project.run("analyze")
    proven = [key for key, e in project.evals().items() if e["feedback_ids"] and e["proof"]["proven"]]
    assert len(proven) >= 3
    project.run("evals", "approve", *proven)
    for body, status in zip((*REAL[name], "return ''"), (1, 0, 1), strict=True):
        project.write("agent.py", f"import json, re\n\ndef run(task):\n    {body}\n")
        project.run("run", "--agent=agent.py:run", "--workers=1", status=status)
