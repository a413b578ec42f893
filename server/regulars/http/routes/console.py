"""The console's files, and the two routes that only it calls. The files hold no data, so they need no key."""

from pathlib import Path

from pydantic import Field
from starlette.responses import RedirectResponse, Response

from regulars.errors import Problem
from regulars.http.api import Call, Routes
from regulars.http.routes.game import OnServer
from regulars.services.admin.activity import Activity, Span, read_activity
from regulars.services.admin.timeline import Timeline, read_timeline
from regulars.wire.fields import Form, Label

routes = Routes()

FOLDER = Path(__file__).resolve().parents[2] / "console"
# Not from `mimetypes`: on Windows it reads the registry, which often calls a script plain text.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class ActivityQuery(Form):
    npc_id: Label | None = None
    span: Span = "day"


class TimelineQuery(OnServer):
    turn: int = Field(default=2**31 - 1, ge=0, lt=2**31)
    before: int = Field(default=2**63 - 1, ge=0, lt=2**63)


@routes.add("GET", "/console", "open", documented=False)
async def console_page(call: Call) -> Response:
    """Its links are relative, so that it also works under a proxy's prefix."""
    return _file("index.html")


@routes.add("GET", "/console/", "open", documented=False)
async def console_folder(call: Call) -> Response:
    return RedirectResponse("../console")


@routes.add("GET", "/console/{name}", "open", documented=False)
async def console_file(call: Call) -> Response:
    return _file(call.path("name", str))


@routes.add("GET", "/v1/admin/console/activity", "admin", documented=False)
async def console_activity(call: Call, form: ActivityQuery) -> Activity:
    return await read_activity(call.runtime.database, call.game, form.npc_id, form.span)


@routes.add("GET", "/v1/admin/console/npcs/{npc_id}/timeline", "admin", documented=False)
async def console_timeline(call: Call, form: TimelineQuery) -> Timeline:
    return await read_timeline(call.runtime.database, call.game, call.npc, form.server_id, form.turn, form.before)


def _file(name: str) -> Response:
    """The name is looked for among the folder's files, and never joined to a path."""
    for file in FOLDER.iterdir():
        if file.name == name and file.suffix in MEDIA_TYPES:
            return Response(file.read_bytes(), headers=HEADERS, media_type=MEDIA_TYPES[file.suffix])
    raise Problem("not_found", "The console has no such file. Open /console.", 404)
