"""A reviewer's unsaved corrections to one eval."""

from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from judges.checks import parse_check
from judges.errors import InputError
from judges.yaml_comments import Comment, comments
from judges.yaml_files import parse_yaml
from loop.proof.catalog import Entry
from loop.proof.sample import sample_for
from loop.review import decisions
from loop.review.refit import restating, reworded, true_examples
from loop.store import notes
from loop.store.tables import EvalRow
from loop.suite.merging import differing, merge
from loop.suite.spec import EvalSpec
from loop.views import forms

_PROSE = ("title", "expected_behavior")


class Clash(NamedTuple):
    """A field that someone else changed too. If their change is undone, there is no clash."""

    was: Any
    theirs: Any


class Editing:
    def __init__(self, base: Entry) -> None:
        self.base = base
        """The eval as it was when the editing began, or last followed it."""
        self.is_dropped = False
        """Whether its draft had left the store when it was last looked for."""
        self._notes = self._notes_now()
        self.fields: dict[str, Any] = deepcopy(base.spec.plain())
        self.comments: list[Comment] | None = None
        """Those of the YAML, once that has been edited."""
        self.set_aside: dict[str, dict[str, Any]] = {}
        """By kind, the check that last gave way to another kind, so that switching back loses nothing."""
        self._lent: dict[str, tuple[str, str]] = {}
        """By field, the prose before and after the switch to a judge. A switch back restores it, unless typed in."""
        self.shape = 0
        """Goes up when the fields change other than by typing, so that their inputs are drawn afresh."""
        self.clashes: dict[str, Clash] = {}
        """By field. Nothing is saved until each is settled."""
        self.unread: tuple[str, EvalSpec] | None = None
        """YAML that makes no eval yet, and the eval that it began as. Nothing is saved until it does."""

    def follow(self, entry: Entry) -> None:
        """Takes in what has been saved since, and keeps the corrections."""
        if is_news := not entry.row.is_as(self.base.row):
            was, theirs = self.base.spec.plain(), deepcopy(entry.spec.plain())
            own, moved = differing(was, self.fields), differing(was, theirs)
            # Prose that only followed their new rule is no choice of theirs.
            restated = reworded(self.base.spec, entry.spec.changed(**{n: was.get(n, "") for n in _PROSE}))
            theirs |= {n: was.get(n) for n in own if n in restated and restated[n] == theirs.get(n)}
            self.fields, clashes = merge(was, self.fields, theirs)
            began = was | {name: clash.was for name, clash in self.clashes.items()}
            standing = {name: clash.theirs for name, clash in self.clashes.items() if name not in moved}
            self.clashes = {
                name: Clash(began.get(name), value)
                for name, value in (standing | clashes).items()
                if value != began.get(name)
            }
            self.reshaped()
        self.base = entry
        if is_news:
            self._notes = self._notes_now()

    def _notes_now(self) -> dict[str, str]:
        return notes.content_hashes(self.base.workspace.store, self.base.row.feedback_ids)

    def revived(self) -> Entry:
        """Its draft, which has been dropped, less the notes that have been changed or have gone since."""
        row, now = self.base.row, self._notes_now()
        gone = {name for name, said in self._notes.items() if now.get(name) != said}
        sources = [source for source in row.spec.get("sources", ()) if source.get("feedback_id") not in gone]
        changes: dict[str, Any] = {"spec": row.spec | {"sources": sources}, "proof": {}} if gone else {}
        return replace(self.base, row=EvalRow(**row.model_dump() | changes))

    def settle(self, name: str, mine: bool) -> None:
        if (clash := self.clashes.pop(name, None)) and not mine:
            self.fields = {key: value for key, value in (self.fields | {name: clash.theirs}).items() if value}
            self.reshaped()

    def reshaped(self) -> None:
        self.shape += 1

    @property
    def changed(self) -> bool:
        try:
            return bool(
                self.comments or self.unread or differing(self.spec().plain(), self.base.spec.plain())
            )
        except InputError:
            return True

    def spec(self) -> EvalSpec:
        """Raises `InputError` while the fields make no valid eval."""
        fields = {**dict.fromkeys(self.base.spec.plain()), **self.fields}
        for name in ("applies_when", "deterministic_assertions"):
            fields[name] = forms.filled(fields.get(name)) or None
        # What the method does not use is left out here, not dropped, so that switching back loses nothing.
        method = fields["scoring_method"]
        if unused := {"judge": "deterministic_assertions", "deterministic": "rubric"}.get(method):
            same = method == self.base.spec.scoring_method
            fields[unused] = self.base.row.spec.get(unused) if same else None
        forms.refuse_unfinished(fields["deterministic_assertions"] or [])
        if method != "deterministic" and not (fields.get("rubric") or "").strip():
            raise InputError("Fill in “What the judge is asked”.")
        return decisions.revised(self.base.workspace, self.base, fields)

    def use_method(self, method: str) -> None:
        fields = self.fields
        fields |= {name: own for name, (own, lent) in self._lent.items() if fields.get(name) == lent}
        prose = self._for_a_judge() if method == "judge" else {}
        self._lent = {name: (fields.get(name, ""), text) for name, text in prose.items()}
        fields |= {**prose, "scoring_method": method}
        if method != "judge" and not fields.get("deterministic_assertions"):
            fields["deterministic_assertions"] = [{"type": "required_tool"}]
        self.reshaped()

    def _for_a_judge(self) -> dict[str, str]:
        """With no checks left to follow, the prose has to say what they say now."""
        by_code, prose = copy(self), {name: self.fields.get(name, "") for name in _PROSE}
        by_code.fields = self.fields | {"scoring_method": "deterministic"}
        with suppress(InputError):
            prose = by_code.spec().model_dump(include=set(_PROSE))
        wanted = prose["expected_behavior"] or prose["title"] or self.base.spec.name
        return prose | {
            "rubric": self.fields.get("rubric") or f"{wanted}\nFail the run if the agent does otherwise."
        }

    def use_check(self, check: dict[str, Any]) -> None:
        """Takes a runner-up. The examples that were cut down for another check go."""
        self.fields["deterministic_assertions"] = [deepcopy(check)]
        if self.fields["scoring_method"] == "judge":
            self.fields["scoring_method"] = "deterministic"
        self.drop_wrong_examples()
        self.reshaped()

    def vocabulary(self) -> forms.Vocabulary:
        spec = self.base.spec
        runs = {
            name: run.transcript
            for name, run in sample_for(self.base.workspace, self.base.row, spec).runs.items()
        }
        noted = self.base.proof.sources or spec.sources
        trace_id, step = (noted[0].trace_id, noted[0].step) if noted else ("", None)
        return forms.Vocabulary(list(runs.values()), forms.fitting(runs.get(trace_id), step))

    def spec_or_base(self) -> EvalSpec:
        try:
            return self.spec()
        except InputError:
            return self.base.spec

    def type_yaml(self, text: str) -> None:
        self.unread = text, self.unread[1] if self.unread else self.spec_or_base()

    def read_yaml(self) -> None:
        """What the form or someone else has changed since the text was begun stays."""
        if not self.unread:
            return
        text, then = self.unread
        fields = decisions.all_fields(self.base, parse_yaml(text, "the YAML"), "the YAML")
        typed = decisions.revised(self.base.workspace, self.base, fields)
        self.fields = merge(*self._unrestated(then, typed, self.spec()))[0]
        self.unread = None
        self.comments = comments(text.encode(errors="replace"))
        self.reshaped()

    def _unrestated(self, *versions: EvalSpec) -> list[dict[str, Any]]:
        """Prose that only restates one of their rules is nobody's change. As the base has it, it follows the rule."""
        made = [(name, getattr(one, name)) for one in versions for name in restating(one)]
        base = {name: getattr(self.base.spec, name) for name in restating(self.base.spec)}
        return [
            one.plain() | {name: text for name, text in base.items() if (name, getattr(one, name)) in made}
            for one in versions
        ]

    def drop_wrong_examples(self) -> None:
        self.fields["examples"] = true_examples(self.spec())

    def runners_up(self) -> list[tuple[str, dict[str, Any]]]:
        """The other checks that a note may mean, the first draft among them, each with a sentence of its own."""
        first = self.base.row.mistake if len(self.base.row.mistake) == 1 else []
        others: dict[str, dict[str, Any]] = {}
        for check in (*first, *self.base.row.runners_up):
            others.setdefault(parse_check(check).sentence(), check)
        in_use = [check.sentence() for check in self.spec_or_base().deterministic_assertions]
        return [(sentence, check) for sentence, check in others.items() if [sentence] != in_use]
