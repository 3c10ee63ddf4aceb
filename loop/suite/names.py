"""An eval that names a tool or an argument which does not exist can never fail, and so guards nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from judges.checks import Check
from judges.checks.base import named
from judges.checks.selector import names_of
from judges.profile import names_for
from judges.transcript import Transcript
from loop.suite.files import load_evals
from loop.suite.spec import EvalSpec
from loop.workspace import Workspace

MEND = "Correct the name. If it is right, list it in the suite's tools.yaml."


class Known:
    """The tools and their arguments, as far as profiles, cases, schemas and traces show them."""

    def __init__(self, specs: Iterable[EvalSpec] = ()) -> None:
        self.tools: dict[str, set[str]] = defaultdict(set)
        for spec in specs:
            self.read(spec)

    def read(self, spec: EvalSpec) -> None:
        for name, tool in spec.profile.tools.items():
            self._add(name, tool.arguments)
        for _, example in spec.examples.stated():
            self.see(example)
        for case in spec.cases:
            self.see(Transcript(steps=case.history, tools=case.schemas))
            for recording in case.recordings:
                self._add(recording.tool, recording.arguments)
            if case.expects:
                self._add(case.expects.tool, case.expects.arguments)
            for fault in case.faults:
                self._add(fault.tool)

    def see(self, run: Transcript) -> None:
        for tool in run.tools or ():
            schema = tool.get("parameters")
            declared = schema.get("properties") if isinstance(schema, dict) else None
            self._add(str(tool.get("name")), declared)
        for request in (request for step in run.steps for request in step.calls):
            self._add(request.name, request.arguments)

    def add_all(self, tools: dict[str, list[str]]) -> None:
        for name, arguments in tools.items():
            self.tools[name].update(arguments)

    def _add(self, tool: str, arguments: object = None) -> None:
        for name in names_for(tool):
            self.tools[name].update(arguments if isinstance(arguments, dict) else ())

    def lacks(self, spec: EvalSpec) -> str | None:
        """The first name in the eval's rule that nothing has, as a clause that follows the eval's id."""
        checks = spec.every_check()
        scopes = filter(None, [spec.applies_when, *(check.applies_when for check in checks)])
        tools = [
            *(t for check in checks for t in _must_exist(check)),
            *(t for s in scopes for t in named(s, "tool")),
        ]
        for tool in tools:
            if tool not in self.tools:
                return _clause(f"the tool {tool}", tool, self.tools)
        for check in checks:
            taken = {name for tool in check.acts_on() for name in self.tools.get(tool, ())}
            # To test whether an argument is there at all is to allow that it may never be.
            for path in named(check, "argument") if taken and getattr(check, "present", None) is None else ():
                if taken.isdisjoint({path, first := path.partition(".")[0]}) and first != "*":
                    return _clause(f"the argument {path} of {' or '.join(check.acts_on())}", first, taken)
        return None


def _must_exist(check: Check) -> Iterator[str]:
    """A ban may be on a tool that nobody calls. A demand for a tool that is not there fails by itself."""
    is_ban = check.kind == "forbidden_tool" or (check.kind == "max_calls" and not check.plain().get("limit"))
    if not is_ban and check.kind not in ("allowed_tools", "required_tool", "tool_exists"):
        yield from check.acts_on()
        yield from names_of(getattr(check, "never_after", ()))


def _clause(what: str, name: str, known: Iterable[str]) -> str:
    near = get_close_matches(name, sorted(known), 1)
    return f"names {what}, which no trace, case, profile or schema has" + (
        f" (is it {near[0]}?)" if near else ""
    )


def misnamed(workspace: Workspace, specs: list[EvalSpec], known: Known) -> dict[str, str]:
    """The reason for each eval that names what does not exist. `known` holds what the traces have shown."""
    for spec in specs:
        known.read(spec)
    if any(map(known.lacks, specs)):  # the verdict must not depend on which evals were chosen
        for file in load_evals(workspace):
            known.read(file.spec)
    return {spec.eval_id: f"the eval {fault}. {MEND}" for spec in specs if (fault := known.lacks(spec))}
