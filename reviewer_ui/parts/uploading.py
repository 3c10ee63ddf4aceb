"""Uploading traces and notes, with a question before any is stored twice, and undoing an import."""

from typing import TYPE_CHECKING

import streamlit as st

from judges.errors import InputError
from loop.analysis.coverage import look_for_returns
from loop.common.plurals import plural
from loop.common.progress import Progress
from loop.review import deleting
from loop.store import imports
from loop.workspace import Workspace
from reviewer_ui import dialogs, jobs, shell
from reviewer_ui.markup import button, el, scroll
from reviewer_ui.parts import job_progress

if TYPE_CHECKING:
    from loop.transfer.uploads import Upload

LISTED_IMPORTS = 50


def draw() -> None:
    key = shell.unspent("upload")
    _offer_again(key)

    def take() -> None:
        from loop.transfer.uploads import Upload

        files = [(file.name, file.getvalue()) for file in st.session_state[key]]
        mapped = [pair for pair in st.session_state[f"{key}.map"].split(",") if pair.strip()]
        upload = Upload(shell.workspace(), files, st.session_state[f"{key}.label"].strip(), mapped)
        if labels := upload.doubles():
            _ask(upload, labels)
        else:
            _start(upload)

    files = st.file_uploader(
        "Traces and notes: JSON, JSON Lines, CSV or Excel", accept_multiple_files=True, key=key
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Columns (optional)",
            key=f"{key}.map",
            placeholder="question=Ask, answer=Said",
            help="For a table whose columns have names of their own: say which column holds what.",
            persist_state="session",
        )
        st.text_input(
            "Label (optional)",
            key=f"{key}.label",
            placeholder="Such as the agent's version",
            persist_state="session",
        )
        shell.button("Import", take, type="primary", disabled=not files)
    latest = {
        row[
            "import_id"
        ]: f"{', '.join(row['paths'])}: {plural(row['traces'], 'trace')}, {plural(row['notes'], 'note')}"
        for row in imports.listing(shell.workspace().store)[:LISTED_IMPORTS]
    }
    lines = (
        el(".row.spread", el("span.clip", s), button("Undo", _undo, one, s)) for one, s in latest.items()
    )
    if latest:
        shell.show(
            "imports", el(".stack", el("b", "Latest imports"), scroll("imports", 560, lines, fit=True))
        )


def _start(upload: "Upload") -> None:
    if jobs.running(upload.workspace, "import"):
        raise InputError("another import was still running; try again once it is done")

    def work(workspace: Workspace, progress: Progress) -> str:
        try:
            return upload.take(progress)
        finally:  # also where only some records could be read
            look_for_returns(workspace)

    typed = {"label": upload.label, "map": ",".join(upload.mapped)}
    st.session_state["upload.sent"] = job_progress.start("import", work), typed
    shell.spend("upload")


def _offer_again(key: str) -> None:
    """After a failure, the mended file needs the same label and columns."""
    sent: tuple[jobs.Job, dict[str, str]] | None = shell.kept("upload.sent", None)
    if sent and sent[0].over.is_set():
        job, typed = st.session_state.pop("upload.sent")
        for name, text in typed.items() if job.failed else ():
            st.session_state[f"{key}.{name}"] = st.session_state.get(f"{key}.{name}") or text


@dialogs.dialog("These traces are here already")
def _ask(upload: "Upload", labels: set[str]) -> None:
    under = " and ".join(f"under the label “{name}”" if name else "with no label" for name in sorted(labels))
    said = f"Traces in this upload are stored {under}. Under another label, each would be stored and counted twice."
    shell.show("doubles", el("p", said), el("p.muted", "To change their label, undo that import first."))
    dialogs.buttons({"Do not import": lambda: None, "Store them twice": lambda: _start(upload)})


@dialogs.dialog("Undo this import")
def _undo(import_id: str, described: str) -> None:
    def undo() -> str:
        if busy := next((kind for kind in jobs.WRITERS if jobs.running(shell.workspace(), kind)), None):
            raise InputError(f"the {busy} was still running; try again once it is done")
        jobs.forget(shell.workspace(), "import")
        return " ".join(deleting.undone_lines(deleting.undo_import(shell.workspace(), import_id)))

    warning = (
        "What it added is deleted, dismissed notes too. A theme goes with its last note, even if you renamed or "
        "dismissed it. A note or trace stays if it has been edited, labelled or marked as good, "
        "or if it is used by an eval that someone has drafted from a note, edited, labelled or approved. "
    )
    waits = "Notes from elsewhere are kept, and wait for their traces. Drafts may need another analysis."
    shell.show("undoing", el("p", described), el("p.muted", warning, waits))
    dialogs.buttons({"Undo the import": undo})
