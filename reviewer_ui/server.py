"""What `regrade review` serves: `app.py`, behind the login and a policy that lets a page reach no other site."""

from functools import cache
from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from loop.settings import Settings, read_settings
from reviewer_ui import jobs
from reviewer_ui.login import Login

# Streamlit runs inline styles and loads a component's script from a blob.
POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'; form-action 'self'"
)


def confined(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", POLICY)
            await send(message)

        await app(scope, receive, with_policy)

    return serve


@cache
def _settings() -> Settings:
    return read_settings(Path("regrade.toml"))


async def _progress(request: Request) -> JSONResponse:
    return JSONResponse({"progress": jobs.progress_of(request.path_params["job_id"])})


app = st.App(
    Path(__file__).with_name("app.py"),
    routes=[Route("/jobs/{job_id}", _progress)],
    middleware=[Middleware(confined), Middleware(Login, _settings)],
)
