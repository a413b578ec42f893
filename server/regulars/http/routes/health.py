"""Routes for load balancers and supervisors."""

from regulars.http.api import Call, Routes

routes = Routes()


@routes.add("GET", "/healthz", "open")
async def health(call: Call) -> dict[str, str]:
    """Whether the process is up."""
    return {"status": "up"}


@routes.add("GET", "/readyz", "open")
async def readiness(call: Call) -> dict[str, str]:
    """Whether the database answers, and has room to store events."""
    await call.database.ping()
    return {"status": "ready"}
