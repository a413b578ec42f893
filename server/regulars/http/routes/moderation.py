"""Routes for moderators: concerns, hidden lines and muted players."""

from pydantic import Field, StrictBool

from regulars.http.api import Call, Routes, whole_number
from regulars.memory.screening.marks import ConcernState
from regulars.services import documents
from regulars.services.screening import concerns, moderation
from regulars.wire.fields import Form

routes = Routes()


class ConcernQuery(Form):
    after: int = Field(default=0, ge=0, lt=2**63, description="The `next` of the page before.")
    limit: int = Field(default=100, ge=1, le=1000)
    state: ConcernState | None = Field(default=None, description="Only those in this state.")


class ConcernChange(Form):
    state: ConcernState = Field(description="`mistaken` makes it an ordinary line.")


class LineChange(Form):
    hidden: StrictBool


class PlayerChange(Form):
    muted: StrictBool


@routes.add("GET", "/v1/admin/concerns", "admin")
async def list_concerns(call: Call, form: ConcernQuery) -> concerns.ConcernPage:
    """The lines that read as real distress, oldest first."""
    return await concerns.list_concerns(call.database, call.game, form.after, form.limit, form.state)


@routes.add("PATCH", "/v1/admin/concerns/{ref}", "admin")
async def mark_concern(call: Call, form: ConcernChange) -> concerns.Concern:
    """Mark a concern as seen, or as mistaken. `ref` is its `id`."""
    return await concerns.set_state(call.database, call.game, call.path("ref", whole_number), form.state)


@routes.add("PATCH", "/v1/admin/npcs/{npc_id}/journal/{ref}", "admin")
async def hide_line(call: Call, form: LineChange) -> documents.JournalEntry:
    """Hide a line, with the NPC's answer and the notes made of it, or show it again. The journal keeps it."""
    ref = call.path("ref", whole_number)
    await moderation.hide(call.database, call.game, call.npc, ref, form.hidden)
    return (await documents.journal_page(call.database, call.game, call.npc, ref - 1, 1))["entries"][0]


@routes.add("PATCH", "/v1/admin/players/{id}", "admin")
async def mute_player(call: Call, form: PlayerChange) -> moderation.Muted:
    """Mute a player for every NPC, or unmute them. Their chat is journalled, but not used or answered.

    Unmuting gives back what they said before. What they said while muted stays out.
    """
    return await moderation.mute(call.database, call.runtime.screening, call.game, call.participant, form.muted)


@routes.add("GET", "/v1/admin/mutes", "admin")
async def list_mutes(call: Call) -> moderation.MuteList:
    """The muted players."""
    return await moderation.list_mutes(call.database, call.game)
