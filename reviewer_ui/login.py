"""The login that stands before the whole server, uploads and downloads included, whenever a token is set."""

import asyncio
import base64
import hashlib
import hmac
import secrets
import time
from collections.abc import Callable
from urllib.parse import parse_qs

import streamlit as st
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from loop.settings import Settings

COOKIE = "regrade_login"
LASTS = 7 * 24 * 3600
LONGEST_FORM = 4096
LOG_OUT = "/log-out"
_logged_out: set[str] = set()
"""Cookies that the browser has dropped, and that its other tabs' open connections still carry."""

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Log in to Regrade</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>form{display:grid;gap:1rem;max-width:20rem;margin:20vh auto;font:16px system-ui}label{display:grid;gap:.3rem}
input,button{font:inherit;padding:.55rem;border:1px solid #8888;border-radius:8px}
button{background:#3556d4;color:#fff;border:0;cursor:pointer}p{margin:0;color:#d9363e}</style>
<form method="post"><h1>Regrade</h1><p role="alert">PROBLEM</p>
<label>Your name <input name="name" autocomplete="username" maxlength="80" required autofocus></label>
<label>Token <input name="token" type="password" autocomplete="current-password" required></label>
<button>Log in</button></form></html>"""


def required_token(settings: Settings) -> str | None:
    """On loopback too, since that is where a proxy that publishes the app finds it."""
    token = settings.token.get_secret_value() if settings.token else ""
    if not token and st.get_option("server.address") not in ("127.0.0.1", "localhost", "::1"):
        raise RuntimeError(
            "beyond loopback, the app needs the `token` setting; start it with `regrade review`"
        )
    return token or None


def _signed(claim: str, token: str) -> str:
    return f"{claim}.{hmac.new(token.encode(), f'login:{claim}'.encode(), hashlib.sha256).hexdigest()}"


def cookie_for(name: str, token: str) -> str:
    until = int(time.time()) + LASTS
    return _signed(f"{base64.b16encode(name.encode()).decode()}.{until}.{secrets.token_hex(8)}", token)


def name_in(cookie: str, token: str) -> str | None:
    """None unless the cookie was made with this token, and has neither run out nor been logged out."""
    claim = cookie.rpartition(".")[0]
    if cookie in _logged_out or not hmac.compare_digest(_signed(claim, token).encode(), cookie.encode()):
        return None
    name, until, *_ = claim.split(".")
    return base64.b16decode(name).decode() if time.time() < int(until) else None


class Login:
    def __init__(self, app: ASGIApp, settings: Callable[[], Settings]) -> None:
        self._app, self._settings = app, settings
        self._guessing = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        token = required_token(self._settings())
        if scope["type"] == "lifespan" or not token:
            await self._app(scope, receive, send)
            return
        cookie = HTTPConnection(scope).cookies.get(COOKIE, "")

        async def while_logged_in() -> Message:
            """An open tab's connection outlasts its login, so each of its messages is checked."""
            message = await receive()
            if message["type"] == "websocket.receive" and not name_in(cookie, token):
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        if (scope.get("method"), scope["path"]) == ("POST", LOG_OUT):
            response = RedirectResponse("/", 303)
            if name_in(cookie, token):
                _logged_out.add(cookie)
                response.delete_cookie(COOKIE)
            await response(scope, receive, send)
        elif name_in(cookie, token):
            await self._app(scope, while_logged_in, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await (await self._answer(Request(scope, receive), token))(scope, receive, send)

    async def _answer(self, request: Request, token: str) -> Response:
        if request.method != "POST":
            return HTMLResponse(_PAGE.replace("PROBLEM", ""), 401)
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > LONGEST_FORM:
                return Response(status_code=413)
        form = parse_qs(body.decode(errors="replace"))
        name, given = (form.get(field, [""])[0].strip() for field in ("name", "token"))
        async with self._guessing:  # one wrong guess a second, however many are sent at once
            if not (name and hmac.compare_digest(given.encode(), token.encode())):
                await asyncio.sleep(1)
                return HTMLResponse(_PAGE.replace("PROBLEM", "Give your name, and the right token."), 401)
        page = request.url.path.strip("/")
        response = RedirectResponse(f"/{page if page.isalpha() else ''}?{request.url.query}", 303)
        # As the browser sees it, which a proxy hides.
        secure = request.headers.get("origin", str(request.url)).startswith("https:")
        response.set_cookie(COOKIE, cookie_for(name[:80], token), LASTS, httponly=True, secure=secure)
        return response
