"""The addresses of the score pad, the wall and the printed boards."""

from pathlib import Path

import jinja2
import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from dashboards.components.words import say
from pipelines.figures.words import column_name
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.service.invitations import OWNER, Role
from ulti_core.errors import UltiError
from ulti_core.text.languages import LANGUAGES, language, number, speaking, spoken

_HERE = Path(__file__).parent
_LARGEST_BODY = 20_000  # bytes
_FRESH = {"Cache-Control": "no-store"}
_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"), autoescape=True, undefined=jinja2.StrictUndefined
)
_PAGES.globals |= {"say": say, "heading": column_name, "number": number, "language": language}


def _route(path: str, role: Role, handler: str, method: str = "GET") -> Route:
    """A route that checks the role, then runs a handler from `pages` in a thread, in the reader's language."""

    def answer(request: Request, body: bytes) -> Response:
        from dashboards.pad import pages  # imported late: it loads the engine, which would delay the server's start

        with speaking(_language_of(request)):
            if request.scope.get("visitor", OWNER).role < role:
                return PlainTextResponse(spoken(tell("invitation.not_yours")), 403)
            try:
                found = getattr(pages, handler)(pages.PadRequest(request, body))
            except UltiError as problem:
                return PlainTextResponse(spoken(problem.message), 404 if method == "GET" else 409, _FRESH)
            except msgspec.DecodeError as problem:
                return PlainTextResponse(str(problem), 400)
            if isinstance(found, pages.PadPage):
                return HTMLResponse(_PAGES.get_template(found.template).render(found.values), headers=_FRESH)
            return Response(msgspec.json.encode(found), headers=_FRESH, media_type="application/json")

    async def endpoint(request: Request) -> Response:
        body = b""
        async for piece in request.stream():
            if len(body := body + piece) > _LARGEST_BODY:
                return Response(status_code=413)
        return await run_in_threadpool(answer, request, body)

    return Route(path, endpoint, methods=[method])


def _language_of(request: Request) -> str:
    usual = "hu" if request.headers.get("accept-language", "").startswith("hu") else "en"
    return asked if (asked := request.query_params.get("lang")) in LANGUAGES and asked else usual


def changes(folder: DataFolder) -> dict[str, str]:
    """When the stored results and the scores last changed. Open pages poll this to know when to redraw."""
    files = {"results": folder.catalog, "scores": folder.ledger}
    return {name: str(path.stat().st_mtime_ns) if path.exists() else "" for name, path in files.items()}


async def _changes(_: Request) -> Response:
    return JSONResponse(changes(DataFolder.default()), headers=_FRESH)


ROUTES = [
    Route("/changes", _changes),
    Mount("/pad-files", StaticFiles(directory=_HERE / "files")),
    _route("/pad", Role.MEMBER, "tables"),
    _route("/pad", Role.SCORER, "begin", "POST"),
    _route("/pad/{id}", Role.MEMBER, "pad"),
    _route("/pad/{id}", Role.SCORER, "command", "POST"),
    _route("/pad/{id}/state", Role.MEMBER, "state"),
    _route("/pad/{id}/preview", Role.SCORER, "preview", "POST"),
    _route("/wall/{id}", Role.MEMBER, "wall"),
    _route("/boards/{id}", Role.ORGANISER, "boards"),
]
