"""While the dashboard is shared, let in only those who hold an invitation: pages, files and the WebSocket alike."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.service import invitations
from pipelines.service.gate import is_loopback
from pipelines.service.invitations import Role, Visitor
from ulti_core.text.languages import in_language

COOKIE = "ulti_visitor"
_PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
_FOR_ORGANISERS = ("/_stcore/upload_file", "/_stcore/metrics", "/_stcore/script-health-check")
_DOWNLOAD = re.compile(rb"/media/([0-9a-f]{20,})")
_LOOK_SECONDS = 0.25  # how often an open page's invitation is checked again
_REVOKED = {"type": "websocket.close", "code": 1008}


class Admission:
    """ASGI middleware that checks invitations and sets `scope["visitor"]`. Each action checks the role again."""

    def __init__(self, app: ASGIApp, folder: DataFolder, origins: Sequence[str]) -> None:
        self._app, self._folder = app, folder
        self._secure_names = {urlsplit(origin).hostname for origin in origins if origin.startswith("https:")}
        self._downloads: dict[str, set[bytes]] = defaultdict(set)  # by visitor, the files that its pages have offered

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        token = request.cookies.get(COOKIE, "")
        visitor = scope["visitor"] = invitations.visitor_with(self._folder, token)
        if scope["type"] == "http" and scope["path"] == "/join":
            await (await self._join(request, visitor))(scope, receive, send)
        elif refusal := self._refusal(request, visitor):
            await _refused(refusal, is_page=scope["type"] == "http")(scope, receive, send)
        elif scope["type"] == "websocket" and visitor:
            await self._while_invited(visitor, token, scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, request: HTTPConnection, visitor: Visitor | None) -> str | None:
        path = request.scope["path"]
        if visitor is None:
            return None if path == "/_stcore/health" and _is_direct(request) else "stranger"  # `ulti up` polls it
        if visitor.role == Role.ORGANISER:
            return None if self._is_private(request) else "overheard"
        file = _DOWNLOAD.match(path.encode())
        if path.startswith(_FOR_ORGANISERS) or (
            path.startswith("/media") and not (file and file[1] in self._downloads[visitor.id])
        ):
            return "not_yours"
        return None

    def _is_private(self, request: HTTPConnection) -> bool:
        return _is_direct(request) or self._is_by_https(request)

    def _is_by_https(self, request: HTTPConnection) -> bool:
        """Whether the request came through the configured HTTPS proxy. Only a proxy on this machine is believed."""
        if request.scope["scheme"] in ("https", "wss"):
            return bool(self._secure_names)
        is_told = "x-forwarded-proto" in request.headers
        return not is_told and _is_from_here(request) and request.url.hostname in self._secure_names

    async def _join(self, request: HTTPConnection, visitor: Visitor | None) -> Response:
        """Handle an invitation link, setting the cookie if it is valid. A token is always redirected out of the URL."""
        if "token" not in request.query_params:
            return _refused("overheard" if "overheard" in request.query_params else "ended")
        invitation = invitations.invitation_with(self._folder, request.query_params["token"])
        if invitation and invitation.role == Role.ORGANISER and not self._is_private(request):
            return RedirectResponse("/join?overheard", 303, _PRIVATE)
        onward = RedirectResponse("/pad" if invitation and invitation.role == Role.SCORER else "/", 303, _PRIVATE)
        if (
            invitation
            and visitor
            and (visitor.id in invitation.browsers or (visitor.role > invitation.role and not invitation.name))
        ):
            return onward  # a scorer who scans the members' code stays a scorer
        name = visitor.name if visitor else ""
        if not invitation or not (token := await run_in_threadpool(invitations.admit, self._folder, invitation, name)):
            return RedirectResponse("/join", 303, _PRIVATE)
        seconds = int(invitation.expires - time.time()) + 1
        onward.set_cookie(COOKIE, token, seconds, httponly=True, samesite="lax", secure=self._is_by_https(request))
        return onward

    async def _while_invited(self, visitor: Visitor, token: str, scope: Scope, receive: Receive, send: Send) -> None:
        def is_invited() -> bool:
            return invitations.visitor_with(self._folder, token) is not None

        async def checked_receive() -> Message:
            message = await receive()
            return message if is_invited() else {"type": "websocket.disconnect", "code": _REVOKED["code"]}

        async def noting_send(message: Message) -> None:
            self._downloads[visitor.id].update(_DOWNLOAD.findall(message.get("bytes") or b""))
            await send(message)

        async def watch() -> None:
            while is_invited():
                await asyncio.sleep(_LOOK_SECONDS)
            with suppress(RuntimeError):  # the socket has just been closed
                await send(_REVOKED)

        watching = asyncio.create_task(watch())
        try:
            await self._app(scope, checked_receive, noting_send)
        finally:
            watching.cancel()


def _is_from_here(request: HTTPConnection) -> bool:
    return request.client is not None and is_loopback(request.client.host)


def _is_direct(request: HTTPConnection) -> bool:
    """Whether the request comes straight from a browser on this machine, and not through a proxy on it."""
    is_passed_on = any(name.startswith(("x-forwarded-", "forwarded", "x-real-ip", "via")) for name in request.headers)
    return _is_from_here(request) and is_loopback(request.url.hostname or "") and not is_passed_on


def _refused(why: str, is_page: bool = True) -> Response:
    """Make a 403 response. A page has both languages, since the reader's is not known."""
    message = tell(f"invitation.{why}")
    if not is_page:
        return PlainTextResponse(message, 403, _PRIVATE)
    head = '<!doctype html><meta name="viewport" content="width=device-width"><title>Ulti Analytics</title>'
    texts = "".join(f'<p lang="{each}">{in_language(message, each)}' for each in ("hu", "en"))
    body = f'<body style="font: 1.1rem system-ui; margin: 2rem">{texts}'
    return HTMLResponse(head + body, 403, _PRIVATE)
