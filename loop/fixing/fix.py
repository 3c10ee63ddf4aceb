"""`regrade fix`, as a LangGraph graph: attempt, verify, and again with the failures, until a limit is met."""

import json
import operator
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context

from judges.errors import InputError
from judges.redaction import remove_secrets
from loop.common.atomic_files import write_whole
from loop.common.clock import now
from loop.common.git import git
from loop.common.markdown import code
from loop.common.progress import Progress, silent
from loop.fixing import base as base_commit
from loop.fixing.attempt import Work, attempt
from loop.fixing.verify import Refusal, Verification, VerifyOptions, tallies, verify
from loop.handoff import report
from loop.workspace import Workspace


@dataclass(frozen=True)
class FixOptions:
    command: str
    verifying: VerifyOptions
    attempts: int = 3
    seconds: float = 1800
    """For the coding agent, over all its attempts."""
    allowed: Sequence[str] = ()
    env: Sequence[str] = ()


class State(TypedDict, total=False):
    work: Work
    log: Annotated[list[dict[str, Any]], operator.add]
    stop: str | None


class _Fixer:
    def __init__(self, workspace: Workspace, options: FixOptions, progress: Progress) -> None:
        self.workspace, self.root, self.options, self.progress = workspace, workspace.root, options, progress
        self.base = base_commit.resolve(self.root, "HEAD")
        if unsaved := base_commit.tampered(base_commit.changed_paths(self.root, self.base), base_commit.GATE):
            raise InputError(
                f"commit {unsaved[0]} first: a fix is judged by the suite and settings of the last commit"
            )
        verifying = replace(options.verifying, base=self.base)
        # Trying the unchanged agent names the targets, and finds a wrong set-up before anything is paid for.
        unchanged = verify(
            workspace, replace(verifying, repeat=min(2, verifying.repeat)), progress, self.base
        )
        for kind, reason in unchanged.refusals:
            if kind in ("error", "not_failing_before"):
                raise InputError(reason.replace("After the change", "On the last commit"))
        self.targets, self.verifying = unchanged.targets, replace(verifying, eval_ids=unchanged.targets)
        self.handoff = report.write(workspace, agent=verifying.agent, eval_ids=self.targets)
        self.handoff += _feedback("What fails now", unchanged)
        self.fix_id = f"{now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self.folder = workspace.private / "fixes" / self.fix_id
        self.seconds_left = options.seconds

    def attempt(self, state: State) -> State:
        options, started = self.options, time.monotonic()
        self.progress(f"The coding agent is at work: attempt {len(state['log']) + 1} of {options.attempts}")
        message = f"Fix what {', '.join(self.targets)} found"
        work = attempt(
            self.root, self.base, options.command, self.handoff, options.env, self.seconds_left, message
        )
        self.seconds_left -= time.monotonic() - started
        return {"work": work}

    def judge(self, state: State) -> State:
        work, earlier = state["work"], state["log"]
        number, refusal = len(earlier) + 1, self._refusal(work)
        found = (
            Verification(self.base, self.targets, [refusal])
            if refusal
            else verify(self.workspace, self.verifying, self.progress, work.commit)
        )
        passes = (
            sum(e["after"]["passes"] / e["after"]["trials"] for e in found.evals) if found.evals else None
        )
        entry = {"attempt": number, "tree": work.tree, "command_status": work.exit_status, "passes": passes}
        diff = git(self.root, "diff", "--no-ext-diff", self.base, work.tree)
        for suffix, text in (("diff", diff + "\n"), ("log", work.output)):
            kept = remove_secrets(text, self.workspace.settings.secret_patterns)
            write_whole(self.folder / f"attempt-{number}.{suffix}", kept)
        self.handoff += _feedback(f"Attempt {number} was refused and thrown away", found, diff)
        no_better = passes is not None and any(
            e["passes"] is not None and passes <= e["passes"] for e in earlier
        )
        stops = {
            "accepted": found.status == 0,
            "time_limit": work.commit is None or self.seconds_left <= 0,
            "no_progress": not diff or no_better or any(e["tree"] == work.tree for e in earlier),
            "attempt_limit": number >= self.options.attempts,
        }
        return {
            "log": [entry | found.plain()],
            "stop": next((name for name, met in stops.items() if met), None),
        }

    def _refusal(self, work: Work) -> Refusal | None:
        """What is wrong with the work before the agent is even run."""
        if work.commit is None:
            limit = f"{self.options.seconds:g} seconds"
            return "timed_out", f"The coding agent timed out: it was stopped at the limit of {limit}."
        top = Path(git(self.root, "rev-parse", "--show-toplevel"))
        if not (changed := base_commit.changed_paths(top, self.base, work.commit)):
            exited = f", and exited with {work.exit_status}" if work.exit_status else ""
            return "no_change", f"The coding agent changed nothing{exited}."
        prefix = git(self.root, "rev-parse", "--show-prefix")
        globs = [prefix + glob.removeprefix("./").rstrip("/") for glob in self.options.allowed] or ["*"]
        outside = [
            p for p in changed if not any(fnmatch(p, glob) or fnmatch(p, f"{glob}/*") for glob in globs)
        ]
        if outside and not base_commit.tampered(outside, [prefix + name for name in base_commit.GATE]):
            return "outside_allowed_paths", f"Changes outside the allowed paths: {', '.join(outside[:10])}."
        return None


def fix(workspace: Workspace, options: FixOptions, progress: Progress = silent) -> dict[str, Any]:
    """Ends with a branch and a pull-request text, or with neither.

    It never merges, pushes or touches the working tree.
    """
    fixer = _Fixer(workspace, options, progress)
    graph = StateGraph(State)
    graph.add_node("attempt", fixer.attempt)
    graph.add_node("verify", fixer.judge)
    graph.add_edge(START, "attempt")
    graph.add_edge("attempt", "verify")
    graph.add_conditional_edges("verify", lambda state: END if state["stop"] else "attempt")
    start: State = {"log": []}
    with tracing_context(enabled=False):
        state = graph.compile().invoke(start)
    outcome = {"fix_id": fixer.fix_id, "stop": state["stop"], "base": fixer.base, "attempts": state["log"]}
    outcome["folder"] = str(fixer.folder)
    if state["stop"] == "accepted":
        branch, commit = base_commit.FIX_BRANCH + fixer.fix_id, state["work"].commit
        outcome |= {"branch": branch, "commit": commit, "targets": fixer.targets}
        git(workspace.root, "branch", branch, commit)
        write_whole(fixer.folder / "pull-request.md", _pull_request(workspace.root, outcome))
    write_whole(fixer.folder / "log.json", json.dumps(outcome, indent=1, ensure_ascii=False))
    return outcome


def _feedback(heading: str, found: Verification, diff: str = "") -> str:
    reasons = "\n".join(f"- {code(reason)}" for _, reason in found.refusals[:20])
    shown = "\n".join(f"    {line}" for line in diff[:4000].splitlines())
    return f"\n## {heading}\n\n{reasons}\n" + (f"\nIts change began:\n\n{shown}\n" if shown else "")


def _pull_request(root: Path, outcome: dict[str, Any]) -> str:
    rows = [
        f"| {code(eval_id)}{' (target)' * is_target} | {before} | {after} |"
        for eval_id, is_target, before, after in tallies(outcome["attempts"][-1])
    ]
    top = Path(git(root, "rev-parse", "--show-toplevel"))
    files = [f"- {code(path)}" for path in base_commit.changed_paths(top, outcome["base"], outcome["commit"])]
    lines = [
        f"# Fix what {', '.join(map(code, outcome['targets']))} found",
        f"A coding agent wrote this change, in {len(outcome['attempts'])} attempt(s). `regrade "
        f"verify` accepted it against {outcome['base'][:12]}, "
        "on that commit's suite, held-back cases and counter-cases included. No person has read it yet.",
        "\n".join(["| Eval | Trials passed before | After |", "|---|---|---|", *rows]),
        "Files changed:",
        "\n".join(files),
    ]
    return "\n\n".join(lines) + "\n"
