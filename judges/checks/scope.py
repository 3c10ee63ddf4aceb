"""When a rule applies."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from judges.checks.evidence import AGENT, AGENT_AND_TOOLS, Roles, gaps, in_doubt
from judges.checks.fields import Names, Pattern, Text, compiled, either, listed
from judges.checks.selector import Calls, Selector, picked
from judges.checks.unread import any_ended, unless_unread
from judges.meaning.questions import Undecidable
from judges.transcript import Data, Transcript
from judges.values import at, canonical, flat, show
from judges.verdict import Result, errored, failed, not_applicable, passed


class Scope(Data):
    """When a rule applies. Every field that is given has to hold; of a list of tools, any one will do."""

    called: Calls = Field([], title="This tool is called")
    failed: Calls = Field([], title="This tool fails")
    succeeded: Calls = Field([], title="This tool succeeds")
    user_said: Names = []
    """The user's messages hold all of these, in any letter case."""
    user_matches: Pattern | None = None
    system_said: Names = Field([], title="The system prompt says")
    system_matches: Pattern | None = Field(None, title="The system prompt matches")
    metadata: dict[Text, Annotated[list[Any], BeforeValidator(listed)]] = {}
    """By dotted path, the values of which the trace's metadata has one."""

    def holds(self, transcript: Transcript) -> bool:
        return self.rules_out(transcript) is None

    def rules_out(self, transcript: Transcript) -> Result | None:
        """The result for a run outside the scope, or for one whose place is in doubt. None within it."""
        selectors = [
            one for one in (*self.called, *self.failed, *self.succeeded) if isinstance(one, Selector)
        ]
        result = unless_unread(transcript, selectors, self._tested)
        if result.verdict != "fail":
            return None if result.verdict == "pass" else result
        roles: Roles = AGENT_AND_TOOLS if self.failed or self.succeeded else AGENT if self.called else ()
        roles += ("user",) if self.user_said or self.user_matches else ()
        roles += ("system",) if self.system_said or self.system_matches else ()
        if hidden := gaps(transcript, roles):
            return in_doubt(transcript, hidden[0])
        return not_applicable(f"it applies only when {self.clause()}")

    def _tested(self, run: Transcript) -> Result:
        try:
            holds = (
                (not self.called or picked(self.called, run.calls))
                and _says([text for _, text in run.said_by("user")], self.user_said, self.user_matches)
                and (not self.failed or any_ended(picked(self.failed, run.calls), failed=True))
                and (not self.succeeded or any_ended(picked(self.succeeded, run.calls), failed=False))
                and self._fits_setting(run)
            )
        except Undecidable as error:
            return errored(str(error), error.questions)
        return passed() if holds else failed(None, "")

    def _fits_setting(self, run: Transcript) -> bool:
        unknown = []
        for path, values in self.metadata.items():
            if not (found := flat(at(run.setting.metadata, path))):
                unknown.append(f"{path} in its metadata")
            elif set(map(canonical, found)).isdisjoint(map(canonical, values)):
                return False
        if self.system_said or self.system_matches:
            prompts = [
                *filter(None, [run.setting.system_prompt]),
                *(text for _, text in run.said_by("system")),
            ]
            if not prompts:
                unknown.append("the system prompt")
            elif not _says(prompts, self.system_said, self.system_matches):
                return False
        if unknown:
            raise Undecidable(
                f"the trace does not record {unknown[0]}, which decides whether the rule applies"
            )
        return True

    def clause(self) -> str:
        parts = [
            self.called and f"{either(self.called)} is called",
            self.failed and f"{either(self.failed)} fails",
            self.succeeded and f"{either(self.succeeded)} succeeds",
            self.user_said and f"the user says {' and '.join(map(show, self.user_said))}",
            self.user_matches and f"the user's words match /{self.user_matches}/",
            self.system_said and f"the system prompt says {' and '.join(map(show, self.system_said))}",
            self.system_matches and f"the system prompt matches /{self.system_matches}/",
            *(f"{path} is {either(list(map(show, values)))}" for path, values in self.metadata.items()),
        ]
        return " and ".join(str(part) for part in parts if part) or "the agent runs"


def _says(texts: list[str], phrases: list[str], pattern: str | None) -> bool:
    said = "\n".join(texts)
    return all(words.casefold() in said.casefold() for words in phrases) and (
        not pattern or bool(compiled(pattern).search(said))
    )
