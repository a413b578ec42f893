"""The Starlette application."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from regulars.errors import Problem
from regulars.http.api import Call, Operation, Routes, as_json
from regulars.http.middleware import RequestInfo, RequestMiddleware
from regulars.http.openapi import describe_api
from regulars.http.routes import (
    admin,
    cast,
    company,
    console,
    directory,
    game,
    games,
    health,
    letta,
    maintenance,
    metrics,
    moderation,
    notes,
    players,
    recall,
    records,
    reply,
    reply_history,
    transfer,
)
from regulars.services.runtime import Runtime

routes = Routes()


@routes.add("GET", "/openapi.json", "open", documented=False)
async def openapi_document(call: Call) -> Response:
    return as_json(_document())


@routes.add("GET", "/", "open", documented=False)
async def home(call: Call) -> Response:
    """Lead to the console, since people click the address that `regulars serve` prints."""
    return RedirectResponse("console")


_MODULES = (
    game,
    recall,
    reply,
    reply_history,
    admin,
    notes,
    records,
    cast,
    company,
    letta,
    directory,
    games,
    maintenance,
    players,
    moderation,
    transfer,
    console,
    health,
    metrics,
)
OPERATIONS = routes.operations + [operation for module in _MODULES for operation in module.routes.operations]


def create_app(runtime: Runtime) -> Starlette:
    middleware = RequestMiddleware(runtime)
    by_path: dict[str, dict[str, Operation]] = defaultdict(dict)
    for operation in OPERATIONS:
        by_path[operation.path][operation.method] = operation
    return Starlette(
        routes=[Route(path, _Endpoint(middleware, each), methods=list(each)) for path, each in by_path.items()],
        middleware=[Middleware(_RouteOnRawPath)],
        exception_handlers={HTTPException: partial(_no_route, middleware)},
    )


@dataclass(frozen=True, slots=True)
class _Endpoint:
    middleware: RequestMiddleware
    operations: Mapping[str, Operation]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        operation = self.operations["GET" if scope["method"] == "HEAD" else scope["method"]]
        await self.middleware.serve(operation, scope, receive, send)


async def _no_route(middleware: RequestMiddleware, request: Request, error: Exception) -> Response:
    info = RequestInfo(request, "no route")
    if isinstance(error, HTTPException) and error.status_code == 405:
        wrong = Problem("wrong_method", "This route takes another method; see /openapi.json.", 405)
        return middleware.refuse(info, wrong, error.headers)
    return middleware.refuse(info, Problem("not_found", "There is no such route; see /openapi.json.", 404))


@cache
def _document() -> dict[str, object]:
    return describe_api(OPERATIONS)


@dataclass(frozen=True, slots=True)
class _RouteOnRawPath:
    """Routes on the path as it was sent, so that an id may hold an encoded slash."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if raw := scope.get("raw_path"):
            scope["path"] = raw.decode(errors="replace")
        await self.app(scope, receive, send)
