"""The REST API: feedback in, changed and deleted, imports undone, and traces, feedback, themes, evals and runs out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool

from judges.errors import InputError, explain
from loop.proof import catalog
from loop.review.cases import Wanted, add_from_trace
from loop.review.deleting import undo_import
from loop.review.notes import EDITED_SCHEMA, POSTED_SCHEMA, delete, edit, post
from loop.runs import history
from loop.runs.report import RunReport
from loop.service import guarding
from loop.service.bodies import Admission, Refusal, json_object, media_type, unpacked
from loop.store import imports, notes, traces
from loop.views import themes
from loop.views.evals import listed
from loop.views.notes import plain
from loop.views.traces import plain_rows, plain_trace
from loop.workspace import Workspace

MAX_FEEDBACK = 1 << 20
Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Document = dict[str, Any]


@contextmanager
def _refusing(status: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Refusal(status, str(error)) from None


def _body(schema: Document) -> Document:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def router(workspace: Workspace, label: str, admission: Admission) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["REST"])
    store = workspace.store

    async def taken(
        request: Request, act: Callable[[Document], Document], limit: int = MAX_FEEDBACK
    ) -> Document:
        if media_type(request) != "application/json":
            raise Refusal(415, "the Content-Type is application/json")
        async with admission.body(request, limit) as content:
            fields = json_object(unpacked(request, content, limit))
            try:
                return await run_in_threadpool(act, fields)
            except ValueError as error:
                raise Refusal(422, explain(error)) from None

    @routes.post("/feedback", status_code=201, openapi_extra=_body(POSTED_SCHEMA))
    async def add_feedback(request: Request) -> Document:
        """A note or a thumb on a trace, which need not have arrived yet. Sending it again adds nothing."""
        return await taken(request, lambda fields: post(workspace, fields, label))

    @routes.post("/guard", openapi_extra=_body(guarding.Proposal.model_json_schema()))
    async def ask_guard(request: Request) -> Document:
        """Whether the last message, a call or a reply, may go ahead. Nothing is stored."""
        return await taken(request, lambda fields: guarding.decide(workspace, fields), guarding.MAX_BODY)

    @routes.patch("/feedback/{feedback_id:path}", openapi_extra=_body(EDITED_SCHEMA))
    async def edit_feedback(feedback_id: str, request: Request) -> Document:
        """Changes the fields that are given. Null clears one."""

        def change(fields: Document) -> Document:
            with _refusing(404):
                notes.get(store, feedback_id)
            with _refusing(422):
                withdrawn = edit(workspace, feedback_id, fields, "api")
            return {**plain(notes.get(store, feedback_id)), "evals": vars(withdrawn)}

        return await taken(request, change)

    @routes.delete("/feedback/{feedback_id:path}")
    def delete_feedback(feedback_id: str) -> Document:
        with _refusing(404):
            return {"feedback_id": feedback_id, "evals": vars(delete(workspace, [feedback_id], "api"))}

    @routes.get("/imports")
    def list_imports() -> list[Document]:
        """The newest first."""
        return imports.listing(store)

    @routes.delete("/imports/{import_id}")
    def undo(import_id: str) -> Document:
        """Deletes what it added, and restores the notes that it replaced."""
        with _refusing(404):
            return vars(undo_import(workspace, import_id))

    @routes.get("/feedback")
    def list_feedback(trace_id: str | None = None, limit: Limit = 100, offset: Offset = 0) -> list[Document]:
        """The newest first."""
        return [plain(note) for note in notes.page(store, trace_id, limit, offset)]

    @routes.get("/traces")
    def list_traces(
        label: str | None = None, session_id: str | None = None, limit: Limit = 100, offset: Offset = 0
    ) -> list[Document]:
        """The newest first, with their counts and findings."""
        return plain_rows(workspace, traces.page(store, label, session_id, limit, offset))

    @routes.get("/traces/{trace_id:path}")
    def show_trace(trace_id: str) -> Document:
        """Its steps, spans, counts and findings."""
        with _refusing(404):
            return plain_trace(workspace, traces.get(store, trace_id))

    @routes.get("/themes")
    def list_themes() -> list[Document]:
        return [view.plain() for view in themes.themes(workspace)]

    @routes.get("/evals")
    def list_evals() -> list[Document]:
        return [listed(entry) for entry in catalog.entries(workspace)]

    @routes.get("/evals/{eval_id}")
    def show_eval(eval_id: str) -> Document:
        if entry := next((entry for entry in catalog.entries(workspace) if entry.eval_id == eval_id), None):
            return {**listed(entry), "spec": entry.spec.plain()}
        raise Refusal(404, f"no eval has the id {eval_id!r}")

    @routes.post("/evals/{eval_id}/cases", status_code=201, openapi_extra=_body(Wanted.model_json_schema()))
    async def add_case(eval_id: str, request: Request) -> Document:
        """A case from a step of a stored trace. It reaches the suite when a person approves the eval."""

        def add(fields: Document) -> Document:
            with _refusing(404):
                entry = catalog.entry(workspace, eval_id)
            with _refusing(422):
                entry = add_from_trace(workspace, entry, Wanted.model_validate(fields), "api")
            return entry.spec.cases[-1].plain()

        return await taken(request, add)

    @routes.get("/runs")
    def list_runs(limit: Limit = 100) -> list[history.RunSummary]:
        """The newest first."""
        return history.listing(workspace, limit)

    @routes.get("/runs/{run_id}")
    def show_run(run_id: str) -> RunReport:
        with _refusing(404):
            return history.document(workspace, run_id).shown()

    return routes
