"""Checks a request's key."""

from starlette.requests import Request

from regulars.errors import Problem
from regulars.http.api import Access, Call
from regulars.services.runtime import Runtime


async def authorize(request: Request, runtime: Runtime, access: Access, authorization: str) -> Call:
    if access == "open":
        return Call(request, runtime)
    scheme, _, key = authorization.partition(" ")
    if scheme.lower() != "bearer" or not key.strip():
        raise Problem("missing_key", "Send the header `Authorization: Bearer KEY`.", 401)
    grant = await runtime.keyring.grant_of(key.strip())
    if grant is None:
        raise Problem("wrong_key", "The key in Authorization is unknown or revoked. Check it, or make another.", 401)
    if access == "admin" and grant.role != "admin":
        raise Problem("admin_only", "Authorization has a game key, and this route needs the admin key.", 403)
    return Call(request, runtime, grant.game, grant.role == "admin")
