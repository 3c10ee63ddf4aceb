"""A tool profile: beside an eval that is being approved, and on the suite's page."""

from judges.profile import Profile
from loop.common.plurals import plural
from loop.review import tools
from loop.views.tools import COLUMNS, rows
from reviewer_ui import shell
from reviewer_ui.markup import Child, badge, button, el, fold, row, table

_WIDTHS = dict(zip(COLUMNS, ("34%", "18%", "auto", "auto"), strict=True))


def _table(profile: Profile) -> Child:
    return table(_WIDTHS, (row(*cells) for cells in rows(profile)))


def with_eval(proposal: tools.Proposal) -> Child:
    if not proposal.new.tools:
        return None
    summary = f"This also approves the profile of {plural(len(proposal.new.tools), 'tool')}, as {proposal.path.name}"
    return fold("tools", summary, _table(proposal.new))


def _approve(proposal: tools.Proposal) -> str:
    tools.approve(shell.workspace(), proposal, shell.reviewer())
    return "Approved the tool profile."


def of_suite(name: str) -> None:
    proposal = tools.for_suite(shell.workspace(), name)
    if not proposal.whole.tools:
        return
    place = el("code", proposal.path.relative_to(shell.workspace().root).as_posix())
    about = el("p.muted", "Checks read calls and results by this. To correct it, edit ", place, ".")
    waits = badge("Waits for approval", "noted") if proposal.is_waiting else None
    approve = waits and el("p", button("Approve the profile", lambda: _approve(proposal)))
    summary: Child = [f"The tool profile of {name} ", waits]
    shell.show(f"suite.tools.{name}", fold(f"tools:{name}", summary, about, _table(proposal.whole), approve))
