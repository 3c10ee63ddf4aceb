"""The one change to a suite that may come with a fix: recordings that a person has added, and vouches for."""

import json
from collections.abc import Callable, Sequence

from judges.digests import digest
from judges.errors import InputError
from judges.values import show
from loop.suite import side_files
from loop.suite.cases import Recording
from loop.suite.files import EvalFile, load_evals
from loop.workspace import Workspace

Added = tuple[str, Recording]
"""The case, as `eval_id/case_id`, and its new recording."""
Ask = Callable[[list[str]], bool]


def added(
    workspace: Workspace, suite: str | None, before: Sequence[EvalFile], touched: Sequence[str]
) -> tuple[list[EvalFile], list[Added]]:
    """The evals as they are now, and their new recordings: none, unless that is all that happened to the files."""
    try:
        after = load_evals(workspace, suite)
    except InputError:
        return [], []
    found, own = [], set()
    for old, new in zip(before, after, strict=True) if len(before) == len(after) else ():
        kept = {case.case_id: len(case.recordings) for case in old.spec.cases}
        cut = [case.changed(recordings=case.recordings[: kept.get(case.case_id)]) for case in new.spec.cases]
        if new.spec.changed(cases=cut, approval=old.spec.approval).plain() != old.spec.plain():
            return [], []
        for case in new.spec.cases:
            for recording in case.recordings[kept[case.case_id] :]:
                found.append((f"{new.spec.eval_id}/{case.case_id}", recording))
                own.update(side_files.paths(new.path))
    return after, found if all(workspace.root / path in own for path in touched) else []


def vouched(workspace: Workspace, recordings: Sequence[Added], ask: Ask | None) -> bool:
    """A person's yes is kept outside git, so that it also holds when a coding agent verifies afterwards."""
    file = workspace.private / "vouched-recordings"
    known = file.read_text().split() if file.exists() else []
    unknown = {
        key: f"{case}: {one.tool} {show(one.arguments, 200)} answers {show(one.result, 1000)}"
        for case, one in recordings
        if (key := digest(json.dumps([case, one.plain()], sort_keys=True))) not in known
    }
    if unknown and not (ask and ask([*unknown.values()])):
        return False
    file.write_text("\n".join([*known, *unknown]))
    return True
