"""Refuse requests from other sites' pages. They run in the user's browser, so listening on loopback is not enough."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ulti_core.errors import quoted

LOOPBACK = "127.0.0.1"


class Gate:
    """ASGI middleware that checks Host and Origin. `origins` are the reverse proxies' that `setting` lists."""

    def __init__(self, app: ASGIApp, setting: str, origins: Sequence[str], is_shared: bool = False) -> None:
        self._app, self._setting, self._origins, self._is_shared = app, setting, origins, is_shared
        self._names = {urlsplit(origin).hostname for origin in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":  # forbid framing by other sites, against clickjacking
                MutableHeaders(scope=message).append("Content-Security-Policy", "frame-ancestors 'self'")
            await send(message)

        if scope["type"] != "lifespan" and (refusal := self._refusal(HTTPConnection(scope))):
            _log_once(refusal)
            await PlainTextResponse(refusal, 403, {"X-Content-Type-Options": "nosniff"})(scope, receive, send)
        else:
            await self._app(scope, receive, send_unframed)

    def _refusal(self, request: HTTPConnection) -> str | None:
        headers, is_get = request.headers, request.scope.get("method") in ("GET", "HEAD")
        host, origin = headers.get("host", ""), headers.get("origin")
        advice = f"If that is your reverse proxy, add its address to {self._setting} in ulti.toml, and restart."
        # Check the host against DNS rebinding: another site can point its name at 127.0.0.1, and is then same-origin.
        name = _name_in(host)
        is_ours = is_loopback(name) or (self._is_shared and _is_numeric(name))
        if not is_ours and name not in self._names:
            return f"Refused a request for the host {quoted(host)}. {advice}"
        own = (f"http://{host}", f"https://{host}") if is_ours else ()
        if origin is not None and origin not in (*own, *self._origins):
            return f"Refused a request from a page at {quoted(origin)}. {advice}"
        # Images, scripts and frames are fetched with no Origin. A link is harmless: its site cannot see the answer.
        is_link = is_get and headers.get("sec-fetch-dest") == "document"
        if origin is None and headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link:
            return "Refused a request from another site's page."
        # Dagster would run a GraphQL mutation given in a URL, and not every browser says which site sent the request.
        if is_get and request.scope["path"] == "/graphql" and request.scope["query_string"]:
            return "Refused a query in the address. Send it by POST."
        return None


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_numeric(name: str) -> bool:
    """Whether a host is an IP address. Unlike a name, that cannot be rebound by another site."""
    try:
        return bool(ip_address(name))
    except ValueError:
        return False


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


@lru_cache(maxsize=100)
def _log_once(refusal: str) -> None:
    """Log each distinct refusal once. A browser does not show why a WebSocket was refused, and retries for ever."""
    logging.getLogger(__name__).warning(refusal)
