"""The Starlette application."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from regulars.errors import Problem
from regulars.http import admin, console, game, health, notes, players, recall, reply, transfer
from regulars.http.api import Operation, as_json
from regulars.http.auth import authorize
from regulars.http.openapi import describe_api
from regulars.services.runtime import Runtime

log = logging.getLogger(__name__)

OPERATIONS = [
    operation
    for module in (game, recall, reply, admin, notes, players, transfer, console, health)
    for operation in module.routes.operations
]


def create_app(runtime: Runtime) -> Starlette:
    by_path: dict[str, dict[str, Operation]] = defaultdict(dict)
    for operation in OPERATIONS:
        by_path[operation.path][operation.method] = operation
    routes = [_route(path, operations, runtime) for path, operations in by_path.items()]
    routes.append(Route("/openapi.json", lambda _: as_json(_document())))
    return Starlette(routes=routes, middleware=[Middleware(_RawPaths)], exception_handlers={HTTPException: _no_route})


def _route(path: str, operations: Mapping[str, Operation], runtime: Runtime) -> Route:
    async def endpoint(request: Request) -> Response:
        operation = operations["GET" if request.method == "HEAD" else request.method]
        try:
            return await operation.run(await authorize(request, runtime, operation.access))
        except Problem as problem:
            return _refusal(problem)
        except ClientDisconnect:
            return _refusal(Problem("cut_off", "The body was cut off. Send it again."))
        except Exception:
            log.exception("%s %s failed.", operation.method, path)
            return _refusal(Problem("internal", "Regulars failed on this request. Its log says why.", 500))

    return Route(path, endpoint, methods=list(operations))


def _refusal(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    headers = dict(headers or {})
    if problem.retry_after is not None:
        headers["Retry-After"] = str(problem.retry_after)
    if problem.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return as_json({"error": problem.as_json()}, problem.status, headers)


async def _no_route(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code == 405:
        return _refusal(
            Problem("wrong_method", "This route takes another method; see /openapi.json.", 405), error.headers
        )
    return _refusal(Problem("not_found", "There is no such route; see /openapi.json.", 404))


@cache
def _document() -> dict[str, object]:
    return describe_api(OPERATIONS)


class _RawPaths:
    """Routes on the path as it was sent, so that an id may hold an encoded slash."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if raw := scope.get("raw_path"):
            scope["path"] = raw.decode(errors="replace")
        await self._app(scope, receive, send)
