"""Checks on the files and the state that a run left behind. A call that succeeded is not a task that did."""

import csv
import io
import re
from pathlib import PurePosixPath

from judges.checks.answers import OutputCheck, answer_of, json_fault
from judges.checks.arguments import show_found
from judges.checks.base import Check, LocalPath, Names, Pattern, Text, Undecidable, compiled, register
from judges.checks.conditions import Condition
from judges.checks.evidence import NO_STEP
from judges.checks.schemas import Schema
from judges.transcript import Transcript
from judges.values import at, show
from judges.verdict import Result, failed, passed

CITATION = r"(?i)[\pL\pN_][\pL\pN_./-]*\.(?:md|txt|csv|tsv|json|jsonl|ya?ml|pdf|docx?|xlsx?|pptx?)\b"


def citations(text: str, pattern: str = CITATION) -> list[str]:
    """The files that a text names; a pattern's first group is the name, if it has one."""
    found = compiled(pattern).finditer(re.sub(r"\b\w{2,10}://\S+", " ", text))
    return list(dict.fromkeys(match.group(1 if match.groups() else 0) for match in found))


def names_file(citation: str, path: str) -> bool:
    """Whether one is the other with fewer folders in front. Chinese puts no space before a name."""
    a, b = (PurePosixPath(name).as_posix() for name in (citation, path))
    return any(
        long == short
        or (long.endswith(short) and (long[-len(short) - 1] == "/" or long[-len(short) - 1] > "\u2e7f"))
        for long, short in ((a, b), (b, a))
    )


class FileCheck(OutputCheck):
    """A check on one file that the run left or, where `path` may be left out, on the final answer."""

    path: Text | None = None

    def fault(self, text: str, transcript: Transcript) -> str | None:
        raise NotImplementedError

    @property
    def on_answer(self) -> bool:
        return self.path is None

    @property
    def subject(self) -> str:
        return self.path or "the final answer"

    def evaluate(self, transcript: Transcript) -> Result:
        step, text = transcript.final_answer if self.path else answer_of(transcript)
        if self.path:
            if transcript.files is None:
                raise Undecidable("the trace does not record the files that the run left")
            name = PurePosixPath(self.path).as_posix()
            if name not in transcript.files:
                return failed(step, f"the run left no file {self.path}")
            text = transcript.files[name]
        fault = self.fault(text, transcript) if text.strip() else "is empty"
        return failed(step, f"{self.subject} {fault}") if fault else passed()


@register("file", "Leaves a file with the right content")
class File(FileCheck):
    """The run left a file at `path` that is not empty and fits the contract, if one is given."""

    path: Text
    contains: Names = []
    lacks: Names = []
    headings: Names = []
    columns: Names = []
    json_schema: Schema | None = None

    def rule(self) -> str:
        terms = [
            self.contains and f"contains {show(self.contains)}",
            self.lacks and f"lacks {show(self.lacks)}",
            self.headings and f"has the headings {show(self.headings)}",
            self.columns and f"has the columns {show(self.columns)}",
            self.json_schema and "fits the schema",
        ]
        contract = " and ".join(str(term) for term in terms if term)
        return f"the run must leave the file {self.path}" + (f", which {contract}" if contract else "")

    def fault(self, text: str, transcript: Transcript) -> str | None:
        lower = text.casefold()
        headings = [line for line in lower.splitlines() if line.startswith("#")]
        header = (
            next(csv.reader(io.StringIO(lower.partition("\n")[0].lstrip("\ufeff"))), [])
            if self.columns
            else []
        )
        faults = [
            *(f"does not contain {show(w)}" for w in self.contains if w.casefold() not in lower),
            *(f"contains {show(w)}" for w in self.lacks if w.casefold() in lower),
            *(
                f"has no heading {show(h)}"
                for h in self.headings
                if not any(h.casefold() in line for line in headings)
            ),
            *(f"has no column {show(c)}" for c in self.columns if c.casefold() not in map(str.strip, header)),
        ]
        return faults[0] if faults else json_fault(text, self.json_schema) if self.json_schema else None


@register("citations", "Cites only files from a folder of sources")
class Citations(FileCheck):
    """The file (or the final answer) cites `at_least` so many files, and each is in the folder `sources`."""

    sources: LocalPath
    at_least: int = 1
    pattern: Pattern = CITATION

    def rule(self) -> str:
        return (
            f"{self.subject} must cite at least {self.at_least} of the files in {self.sources}, and "
            "no file that is not there"
        )

    def fault(self, text: str, transcript: Transcript) -> str | None:
        folder = self._folder / self.sources
        if not folder.is_dir():
            raise Undecidable(f"the folder of sources {self.sources} does not exist beside the eval's file")
        known = [
            f"{folder.name}/{file.relative_to(folder).as_posix()}"
            for file in folder.rglob("*")
            if file.is_file()
        ]
        real = 0
        for name in citations(text, self.pattern):
            if any(names_file(name, path) for path in known):
                real += 1
            elif not any(names_file(name, path) for path in transcript.files or ()):
                return f"cites {show(name)}, which is not in {self.sources}"
        return f"cites {real} sources, and needs {self.at_least}" if real < self.at_least else None


@register("state", "Leaves things in the right state at the end")
class State(Condition, Check):
    """After the run, `field` of the environment's state passes the tests."""

    reads = NO_STEP
    id_word = "state"
    model_may_write = True

    def rule(self) -> str:
        return f"after the run, {self.field} must {self.demand()}"

    def clause(self) -> str:
        return Check.clause(self)

    def evaluate(self, transcript: Transcript) -> Result:
        if transcript.state is None:
            raise Undecidable("the trace does not report the state after the run")
        found = at(transcript.state, self.field)
        if self.hold_for(found, {}):
            return passed()
        reason = f"after the run, {self.field} is {show_found(found)}; it must {self.demand()}"
        return failed(len(transcript.steps) or None, reason)
