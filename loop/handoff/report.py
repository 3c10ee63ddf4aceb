"""The handoff: gathered, ranked, worded, and cut to its size budget."""

from collections.abc import Sequence
from pathlib import Path

from judges.errors import InputError
from loop.common.git import git_or_none
from loop.handoff.items import EXAMPLES, ItemWriter, title
from loop.handoff.locations import Repository
from loop.handoff.model_prose import reword
from loop.handoff.sections import Layout, render
from loop.handoff.sources import Sources
from loop.workspace import Workspace

BUDGET = 8000
TOKENS_AN_ITEM = 350
"""No item takes fewer, so no more than fit at this size are written at all."""


def tokens_in(text: str) -> int:
    """An estimate on the safe side: 3.5 characters a token, and a token for each character beyond ASCII."""
    wide = sum(not character.isascii() for character in text)
    return round((len(text) - wide) / 3.5) + wide


def write(
    workspace: Workspace,
    repository: Path | None = None,
    budget: int = BUDGET,
    agent: str | None = None,
    eval_ids: Sequence[str] = (),
    by_model: bool = True,
) -> str:
    """`repository` is the agent's code; by default the workspace, if it is in git.

    `eval_ids` narrows it to their themes.
    """
    sources = Sources(workspace)
    if eval_ids:
        sources.topics = [t for t in sources.topics if any(entry.eval_id in eval_ids for entry in t.approved)]
    if not repository and git_or_none(workspace.root, "rev-parse", "--git-dir"):
        repository = workspace.root
    named = " ".join(filter(None, [agent, workspace.settings.run.agent, *sources.agents.values()]))
    code = Repository(repository, named) if repository else None
    ranked = sorted(sources.topics, key=lambda t: (-t.score.value, not t.approved, title(t)))
    items = [
        ItemWriter(sources, topic).write(rank, code, agent)
        for rank, topic in enumerate(ranked[: max(3, budget // TOKENS_AN_ITEM)], 1)
    ]
    model = workspace.model() if items and by_model else None
    authorship = reword(model, items) if model else ""
    # Evidence is thinned before any mistake is dropped, but the first three keep two runs for longest.
    shapes = [(len(items), EXAMPLES), *((count, 2) for count in range(len(items), 2, -1))]
    shapes += [(min(count, len(items)), 1) for count in (3, 2, 1)]
    for count, examples in shapes:
        text = render(sources, Layout(items[:count], examples, len(ranked) - count, authorship))
        if tokens_in(text) <= budget:
            return text
    raise InputError(
        f"the shortest handoff takes about {tokens_in(text):,} tokens, which is over the budget of {budget:,}"
    )
