"""Import, export and restore, for scripts on another machine."""

import asyncio
import tempfile
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from pathlib import Path

from pydantic import Field
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from regulars.errors import Problem
from regulars.files.exports import ExportWriter
from regulars.files.names import Names
from regulars.files.text import MIB, TextFile
from regulars.files.times import DateOrder
from regulars.http.api import Call, Routes
from regulars.services.admin.backup import Restored, check_export, export_game, restore_game, zipped
from regulars.services.transfer.importing import Imported, ImportOptions, import_file
from regulars.wire.fields import Form, Label, List, Name, Object, ParticipantId

routes = Routes()

MOST_SENT = 1024 * MIB
MOST_UNZIPPED = 16 * MOST_SENT


class ImportForm(Form):
    text: str = Field(description="The content of the file.")
    npc_id: Label | None = Field(default=None, description="Needed unless the file has a column npc_id.")
    names: Object[dict[Name, ParticipantId]] = Field(default={}, description="The UserId of each name.")
    timezone: Name | None = Field(default=None, description="Of times that name none. Absent: UTC.")
    dates: DateOrder | None = Field(default=None, description="For dates such as 01/02/2025.")
    overheard: bool = Field(default=False, description="Whoever has just spoken also hears the others.")
    private_channels: List[Name] = Field(default=[], description="Channels that are private, whatever their names.")
    public_channels: List[Name] = Field(default=[], description="Channels that are public, whatever their names.")
    dry_run: bool = False


class RestoreQuery(Form):
    replace: bool = Field(default=False, description="Delete what the game holds now.")
    dry_run: bool = False


class _Download(StreamingResponse):
    """Gives the connection to the database back at once when the client goes."""

    def __init__(self, first: bytes, rest: AsyncGenerator[bytes, None]) -> None:
        headers = {"Content-Disposition": 'attachment; filename="export.jsonl.gz"', "Cache-Control": "no-store"}
        super().__init__(rest, headers=headers, media_type="application/gzip")
        self._first, self._rest = first, rest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        with suppress(Problem):  # Too late for a status. The client sees the answer break off.
            async with aclosing(self._rest):
                await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
                await send({"type": "http.response.body", "body": self._first, "more_body": True})
                async for chunk in self._rest:
                    if request.method == "HEAD" or await request.is_disconnected():
                        break
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})


@routes.add("POST", "/v1/admin/import", "admin")
async def import_log(call: Call, form: ImportForm) -> Imported:
    """Import a chat log, or an NPC's earlier notes.

    All of it or none, and nothing twice. The body may have 2 MiB, so send a longer log in parts.
    """
    names = Names()
    for name, id in form.names.items():
        names.add(name.strip(), id)
    channels = form.private_channels, form.public_channels
    options = ImportOptions(form.npc_id, names, form.timezone, form.dates, form.overheard, form.dry_run, *channels)
    return await import_file(call.database, call.game, TextFile.of(form.text.encode(), "text"), options)


@routes.add("GET", "/v1/admin/export", "admin")
async def export(call: Call) -> StreamingResponse:
    """The whole game at one moment, as a gzipped file."""
    chunks = zipped(export_game(call.database, call.game, ExportWriter()))
    return _Download(await anext(chunks), chunks)


@routes.add("POST", "/v1/admin/restore", "admin", upload=True)
async def restore(call: Call, form: RestoreQuery) -> Restored:
    """Restore an export into this key's game.

    The body is the file itself: up to 1 GiB as sent, and 16 GiB once unzipped.
    """
    try:
        with tempfile.TemporaryDirectory(prefix="regulars-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, "upload")
            await _receive(call, path)
            file = TextFile("the body", lambda: path.open("rb"), most_bytes=MOST_UNZIPPED)
            found = await asyncio.to_thread(check_export, file)
            return await restore_game(call.database, call.game, found, replacing=form.replace, dry_run=form.dry_run)
    except OSError as error:
        message = f"The service has nowhere to put the file ({error.strerror}). Use `regulars import`."
        raise Problem("no_room", message, 507) from None


async def _receive(call: Call, path: Path) -> None:
    too_large = Problem("body_too_large", "The body is over 1 GiB. Use `regulars import` on the database.", 413)
    declared = call.request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MOST_SENT:
        raise too_large
    chunks, patience_s = call.request.stream(), call.runtime.settings.client_timeout_s
    with path.open("wb") as target:
        try:
            while chunk := await asyncio.wait_for(anext(chunks, b""), patience_s):
                if target.tell() + len(chunk) > MOST_SENT:
                    raise too_large
                await asyncio.to_thread(target.write, chunk)
        except TimeoutError:
            raise Problem("slow_body", f"The body stopped for {patience_s:g} seconds. Send it again.", 408) from None
