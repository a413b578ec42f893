"""The console's files, and the routes that only it calls. The files hold no data, so they need no key."""

from pathlib import Path

from pydantic import Field
from starlette.responses import RedirectResponse, Response

from regulars.errors import Problem
from regulars.http.api import Call, Routes
from regulars.http.routes.game import OnServer
from regulars.memory.npcs import NpcSettings
from regulars.postgres.admin.timeline import END, NearestLine, Position
from regulars.services.admin import demo
from regulars.services.admin.activity import Activity, Span, read_activity
from regulars.services.admin.line_search import FoundLines, search_lines
from regulars.services.admin.timeline import Side, Timeline, find_moment, read_timeline
from regulars.services.keys import DEFAULT_GAME
from regulars.services.npcs import read_settings, require_npc
from regulars.wire.fields import Form, Label, Moment, Name, ParticipantId, ServerId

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
    side: Side = "before"
    turn: int = Field(default=END.turn, ge=0, le=END.turn)
    ref: int | None = Field(default=None, ge=0, le=END.ref)


class MomentQuery(Form):
    at: Moment
    server_id: ServerId | None = None


class LineQuery(Form):
    text: Name = ""
    participant: ParticipantId | None = None
    before: int = Field(default=END.ref, ge=0, le=END.ref)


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
    return await read_activity(call.database, call.game, form.npc_id, form.span)


@routes.add("GET", "/v1/admin/console/npcs/{npc_id}/timeline", "admin", documented=False)
async def console_timeline(call: Call, form: TimelineQuery) -> Timeline:
    position = Position(form.turn, form.ref if form.ref is not None else 0 if form.side == "around" else END.ref)
    return await read_timeline(call.database, call.game, call.npc, form.server_id, form.side, position)


@routes.add("GET", "/v1/admin/console/npcs/{npc_id}/moment", "admin", documented=False)
async def console_moment(call: Call, form: MomentQuery) -> NearestLine:
    return await find_moment(call.database, call.game, call.npc, form.at, form.server_id)


@routes.add("GET", "/v1/admin/console/npcs/{npc_id}/lines", "admin", documented=False)
async def console_lines(call: Call, form: LineQuery) -> FoundLines:
    return await search_lines(call.database, call.game, call.npc, form.text, form.participant, form.before)


@routes.add("GET", "/v1/admin/console/npcs/{npc_id}", "admin", documented=False)
async def console_npc(call: Call) -> NpcSettings:
    """Unlike the public route, it refuses an NPC that does not exist."""
    await require_npc(call.database, call.game, call.npc)
    return await call.database.call(read_settings, call.game, call.npc)


@routes.add("POST", "/v1/admin/console/demo", "admin", documented=False)
async def console_demo(call: Call) -> dict[str, str]:
    """Gives the key of the demo's game, after playing the demo if that game is empty."""
    if call.game != DEFAULT_GAME:
        raise Problem("forbidden", "Opening the demo needs the admin key of the game `default`.", 403)
    return {"key": await demo.open_game(call.runtime)}


def _file(name: str) -> Response:
    """Serve one file. Its name is looked for among the folder's files, and never joined to a path."""
    for file in FOLDER.iterdir():
        if file.name == name and file.suffix in MEDIA_TYPES:
            return Response(file.read_bytes(), headers=HEADERS, media_type=MEDIA_TYPES[file.suffix])
    raise Problem("not_found", "The console has no such file. Open /console.", 404)
