"""How often each case passed for an agent that was accepted. It is kept in git, beside the suite."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import NonNegativeInt, PositiveInt, ValidationError

from judges.digests import digest
from judges.errors import InputError, explain
from judges.rule import Rule
from judges.transcript import Data
from loop.common.atomic_files import write_whole
from loop.suite.cases import Case
from loop.suite.spec import EvalSpec

NAME = "baseline.json"
TRIALS = 5
"""Fewer would say too little about a case's pass rate for the gate to tell a break from bad luck."""
Key = tuple[str, str]
"""An eval's id and a case's."""


class EvalCase(NamedTuple):
    spec: EvalSpec
    case: Case


Cases = dict[Key, EvalCase]


class Standing(Data):
    passes: NonNegativeInt
    trials: PositiveInt
    content: str
    """The hash of the rule and the case. If either has changed, the case counts as new."""
    failed_before: bool = False

    @property
    def rate(self) -> float:
        return self.passes / self.trials

    @property
    def mostly_fails(self) -> bool:
        return self.rate < 0.5


class Baseline(Data):
    format: int = 1
    conditions: dict[str, Any] = {}
    cases: dict[str, dict[str, Standing]] = {}


def case_hash(spec: EvalSpec, case: Case) -> str:
    rule = spec.model_dump(mode="json", include=set(Rule.model_fields), exclude_defaults=True)
    return digest([rule, case.plain()], 12)


def read(folder: Path) -> Baseline | None:
    path = folder / NAME
    try:
        return Baseline.model_validate_json(path.read_text(encoding="utf-8-sig")) if path.exists() else None
    except (ValidationError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {explain(error)}") from None


def standings(baseline: Baseline, cases: Cases) -> dict[Key, Standing]:
    known = {(name, case_id): s for name, own in baseline.cases.items() for case_id, s in own.items()}
    return {key: s for key, s in known.items() if key in cases and s.content == case_hash(*cases[key])}


def save(folder: Path, cases: Cases, outcomes: dict[Key, list[bool]], conditions: dict[str, Any]) -> Path:
    """Cases that this run did not score keep their entries."""
    baseline = read(folder) or Baseline()
    for (eval_id, case_id), tried in outcomes.items():
        entries, content = baseline.cases.setdefault(eval_id, {}), case_hash(*cases[eval_id, case_id])
        old = entries.get(case_id)
        failed = bool(old and (old.failed_before or old.mostly_fails))
        entries[case_id] = Standing(
            passes=sum(tried), trials=len(tried), content=content, failed_before=failed
        )
    document = {"format": 1, **baseline.plain(), "conditions": conditions}
    write_whole(folder / NAME, json.dumps(document, indent=1, ensure_ascii=False, sort_keys=True) + "\n")
    return folder / NAME
