"""Rearranging themes. What a person has done survives every later analysis."""

from collections.abc import Sequence

from judges.errors import InputError
from judges.redaction import remove_secrets
from loop.common.progress import silent
from loop.store import themes
from loop.traces.blame import SET_ASIDE, Blame
from loop.workspace import Workspace

BLAMES: tuple[Blame, ...] = ("agent", *SET_ASIDE)


def mark_fixed(workspace: Workspace, theme_id: str, who: str, reason: str = "") -> None:
    """From now on, a trace that arrives with the same mistake makes the theme `returned`."""
    themes.mark_fixed(workspace.store, theme_id, who, _clean(workspace, reason))


def rename(workspace: Workspace, theme_id: str, title: str, who: str) -> None:
    themes.rename(workspace.store, theme_id, _title(workspace, title), who)


def dismiss(workspace: Workspace, theme_id: str, who: str, reason: str = "", dismissed: bool = True) -> None:
    themes.dismiss(workspace.store, theme_id, who, _clean(workspace, reason), dismissed)


def merge(workspace: Workspace, into: str, others: Sequence[str], who: str) -> None:
    themes.merge(workspace.store, into, others, who)


def split(workspace: Workspace, theme_id: str, feedback_ids: Sequence[str], title: str, who: str) -> str:
    """Moves these notes or points to a new theme, and gives its id. A finding's id moves all of its kind."""
    return themes.split(workspace.store, theme_id, feedback_ids, _title(workspace, title), who)


def blame(workspace: Workspace, party: str, ids: Sequence[str], who: str) -> None:
    """Overrules whom these notes or points blame, and moves them to a theme that fits."""
    from loop.analysis import drafting, theming  # numpy
    from loop.analysis.context import Analysis

    blamed = next((name for name in BLAMES if name == party.lower().replace("-", "_")), None)
    if blamed is None:
        raise InputError(f"a note cannot blame {party!r}; choose one of {', '.join(BLAMES)}")
    themes.overrule(workspace.store, ids, blamed, who)
    analysis = Analysis(workspace, None, silent)
    theming.group_notes(analysis, only=ids)
    drafting.explain_gaps(analysis)


def _title(workspace: Workspace, text: str) -> str:
    if not text.strip():
        raise InputError("a theme needs a title")
    return _clean(workspace, text)


def _clean(workspace: Workspace, text: str) -> str:
    return str(remove_secrets(text.strip(), workspace.settings.secret_patterns))
