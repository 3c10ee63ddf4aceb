"""`regrade verify`: the agent before and after a change, on the suite and settings of the base commit."""

import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judges.errors import InputError
from loop.common.progress import Progress, silent
from loop.fixing import base as base_commit
from loop.fixing import recordings
from loop.fixing.locating import import_path
from loop.runs import gate
from loop.runs.baseline import Cases, Key, Standing
from loop.runs.pool import Agents, Pool
from loop.runs.report import UnrecordedCall, unrecorded_calls
from loop.runs.runner import cases_of, chosen_evals, playable
from loop.settings import Settings, read_settings
from loop.suite.files import load_evals
from loop.workspace import Workspace

REPEAT = 5
MOST_REPEATS = 40
LUCK = 0.05

_STATUS = {"error": 3, "could_be_luck": 3}
Refusal = tuple[str, str]
"""A code for programs and a sentence for people. No sentence gives away a held-back case."""


@dataclass(frozen=True)
class VerifyOptions:
    agent: str | None = None
    """Relative paths start at the workspace."""
    base: str | None = None
    suite: str | None = None
    eval_ids: Sequence[str] = ()
    """The targets; by default, every eval that fails on the base."""
    repeat: int = REPEAT
    env: Sequence[str] = ()
    timeout: float | None = None
    ask: recordings.Ask | None = None
    """Puts recordings that are new since the base to a person. No door that a coding agent uses has it."""


@dataclass
class Verification:
    base: str
    targets: list[str] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    evals: list[dict[str, Any]] = field(default_factory=list)
    unrecorded_calls: list[UnrecordedCall] = field(default_factory=list)
    """Those of the visible cases."""

    @property
    def status(self) -> int:
        return min((_STATUS.get(code, 1) for code, _ in self.refusals), default=0)

    def plain(self) -> dict[str, Any]:
        return {
            "verdict": {0: "accepted", 1: "refused", 3: "inconclusive"}[self.status],
            "exit_status": self.status,
            "base": self.base,
            "targets": self.targets,
            "reasons": [{"code": code, "reason": reason} for code, reason in self.refusals],
            "evals": self.evals,
            "unrecorded_calls": [call.model_dump() for call in self.unrecorded_calls],
        }


def tallies(plain: dict[str, Any]) -> Iterator[tuple[str, bool, str, str]]:
    """Of a verification: each eval, whether it is a target, and its trials passed before and after."""
    for row in plain["evals"]:
        before, after = (f"{row[side]['passes']}/{row[side]['trials']}" for side in ("before", "after"))
        yield row["eval_id"], row["eval_id"] in plain["targets"], before, after


def verify(
    workspace: Workspace, options: VerifyOptions, progress: Progress = silent, commit: str | None = None
) -> Verification:
    """Judges the working tree or, if given, a commit."""
    root = workspace.root
    found = Verification(base_commit.resolve(root, options.base))
    with tempfile.TemporaryDirectory(prefix="regrade-verify-") as scratch, ExitStack() as stack:
        old_root = base_commit.export(root, found.base, Path(scratch, "base"))
        settings = read_settings(old_root / "regrade.toml")
        old = Workspace(old_root, _frozen(settings, root, options))
        folder, _ = chosen_evals(old, options.suite, options.eval_ids)
        suite = folder.name if folder != old.suites else None
        files, changed = load_evals(old, suite), base_commit.changed_paths(root, found.base, commit)
        touched = base_commit.tampered(changed, base_commit.gate_paths(old_root, settings, files))
        if files and touched:
            now, added = ([], []) if commit else recordings.added(workspace, suite, files, touched)
            if not (added and recordings.vouched(workspace, added, options.ask)):
                how = " A person vouches for new recordings by running `regrade verify` in a terminal."
                what = f"The suite or the gate's settings were changed: {', '.join(touched[:10])}."
                found.refusals.append(("gate_changed", what + how * bool(added)))
                return found
            files = now
        if not (cases := playable(cases_of(files), settings.run.own_tools)):
            raise InputError(
                f"the base commit {found.base[:12]} has no eval with a case; commit suites/ before the fix, "
                "and name that commit with --base"
            )
        agent = options.agent or settings.run.agent
        if not agent or agent.startswith(("http://", "https://")):
            raise InputError(
                "name the agent with --agent, as a function, command or prompt in the "
                "repository: it is also run as of the base commit"
            )

        def pool_at(place: Path) -> Pool:
            there = Workspace(place, old.settings)
            agents = Agents(there, agent.replace(f"{root}/", ""), **import_path(root, place))
            return stack.enter_context(closing(Pool(there, agents, cases, progress)))

        new_root = base_commit.export(root, commit, Path(scratch, "change")) if commit else root
        before, after = pool_at(old_root), pool_at(new_root)
        found.refusals += _compare(found, before, after, cases, options)
    visible = [key for key, (_, case) in cases.items() if not case.held_back]
    found.unrecorded_calls = unrecorded_calls(t for k in visible for t in after.trials[k] + before.trials[k])
    return found


def _frozen(settings: Settings, root: Path, options: VerifyOptions) -> Settings:
    """The base's, for both sides. The plug-ins are loaded already, and are checked to be the base's own."""
    run = settings.run
    python = str(root / run.python) if run.python and (root / run.python).exists() else run.python
    run = run.changed(python=python, env=[*run.env, *options.env], timeout=options.timeout or run.timeout)
    return settings.model_copy(update={"plugins": [], "run": run, "temporal": None})


def _compare(
    found: Verification, before: Pool, after: Pool, cases: Cases, options: VerifyOptions
) -> Iterator[Refusal]:
    """Also gives `found` its targets and tallies."""
    # One trial first: an agent that hangs is not waited for again and again.
    for times in (1, options.repeat):
        for when, side in (("After", after), ("Before", before)):
            side.play(cases, times)
            if errors := side.errors():
                visible = (trial.reason for trial in errors if not cases[trial.key].case.held_back)
                yield "error", f"{when} the change, {next(visible, 'a held-back case could not be scored')}."
                return
    failing = [key for key in cases if before.failures(key)]
    found.targets = list(options.eval_ids or dict.fromkeys(eval_id for eval_id, _ in failing))
    if not found.targets:
        yield "not_failing_before", "No eval fails on the base commit, so there is nothing to fix."
    for eval_id in dict.fromkeys([*(eval_id for eval_id, _ in cases), *found.targets]):
        own, targeted = [key for key in cases if key[0] == eval_id], eval_id in found.targets
        broken, times = [key for key in own if key in failing and targeted], options.repeat
        while times < MOST_REPEATS and _may_be_luck(before, after, broken):
            times *= 2
            before.play(broken, times)
            after.play(broken, times)
        bad = [k for k in own if after.failures(k) and (k in broken or _regressed(before, after, k))]
        yield from _refusals({key: cases[key] for key in bad}, after, broken, targeted)
        if targeted and not broken:
            reason = f"{eval_id} does not fail on the base commit, so passing it shows nothing."
            yield "not_failing_before", reason
        elif not bad and _may_be_luck(before, after, broken):
            yield "could_be_luck", f"{eval_id} failed too seldom before, in {times} tries, to show a fix."
        found.evals.append({"eval_id": eval_id, "before": _tally(before, own), "after": _tally(after, own)})
    if after.errors():
        yield "error", "A trial ended in error."
    elif any(not t.gates for tried in after.trials.values() for t in tried if t.eval_id in found.targets):
        yield "error", "A target's judge does not gate yet; calibrate it."


def _tally(side: Pool, keys: Sequence[Key]) -> dict[str, int]:
    tried = [trial.verdict == "pass" for key in keys for trial in side.trials[key]]
    return {"passes": sum(tried), "trials": len(tried)}


def _may_be_luck(before: Pool, after: Pool, keys: Sequence[Key]) -> bool:
    """Whether they pass now, as they well might after a change that made no difference (Fisher's exact test)."""
    if not keys or any(map(after.failures, keys)):
        return False
    failures = sum(len(before.failures(key)) for key in keys)
    earlier, later = (_tally(side, keys)["trials"] for side in (before, after))
    return math.comb(earlier, failures) / math.comb(earlier + later, failures) >= LUCK


def _regressed(before: Pool, after: Pool, key: Key) -> bool:
    """One failure of a case that passed before may be chance, so it is tried again, as the gate would."""
    standing = Standing(**_tally(before, [key]), content="")
    if standing.mostly_fails:
        return False
    after.play([key], gate.RETRIALS)
    return gate.judge_case(after.trials[key], standing, len(after.trials)).verdict == "fail"


def _refusals(bad: Cases, after: Pool, broken: Sequence[Key], targeted: bool) -> Iterator[Refusal]:
    visible = {key: case for key, (_, case) in bad.items() if not case.held_back}
    for key, case in visible.items():
        name, reason = "/".join(key), after.failures(key)[0].reason
        if key in broken:
            yield "still_failing", f"{name} still fails: {reason}"
        elif targeted and case.is_counter:
            yield "counter_case_failed", f"The success path is broken: {name} fails, since {reason}"
        else:
            yield "regression", f"{name} has regressed: {reason}"
    if bad and not visible:
        outcome = f"{min(bad)[0]} passes its visible cases and fails {len(bad)} held-back"
        yield "held_back_failed", f"{outcome}: the change does not hold beyond the examples."
