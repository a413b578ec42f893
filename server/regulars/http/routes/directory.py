"""Admin routes that list NPCs, groups and players, and that show what an NPC would be told."""

from pydantic import Field

from regulars.http.api import Call, Routes
from regulars.memory.context.situation import Ask
from regulars.services.admin import directory
from regulars.services.admin.preview import Preview, preview
from regulars.wire.fields import Form, Label, List, Name, ParticipantId, ServerId, Talk, Text

routes = Routes()


class Paging(Form):
    after: Name = Field(default="", description="The `next` of the page before.")
    limit: int = Field(default=100, ge=1, le=1000)


class NpcQuery(Paging):
    spawned: bool | None = Field(default=None, description="False leaves out those that only the game has set up.")
    template: Label | None = Field(default=None, description="Only those that follow this NPC.")
    owner: ParticipantId | None = Field(default=None, description="Only this player's.")


class GroupQuery(Paging):
    all: bool = Field(default=False, description="Also the groups that are empty now.")
    recent: bool = Field(default=False, description="One page of the latest to change.")


class PlayerQuery(Paging):
    npc_id: Label | None = Field(default=None, description="Only those whom this NPC has met.")
    search: Name = Field(
        default="", description="A UserId, or a part of a name. With `npc_id` and `recent`, of a former name too."
    )
    recent: bool = Field(default=False, description="One page of the latest to be seen.")


class PreviewForm(Form):
    server_id: ServerId | None = Field(default=None, description="For the group on this server.")
    participants: List[ParticipantId] = Field(default=[], max_length=1000, description="Or if these walked up now.")
    query: Text | None = None
    speaker_id: ParticipantId | None = None
    max_chars: int = Field(default=4000, ge=200, le=100_000)
    talk: Talk = "lasting"


@routes.add("GET", "/v1/admin/npcs", "admin")
async def list_npcs(call: Call, form: NpcQuery) -> directory.NpcPage:
    """The game's NPCs, by id."""
    return await directory.list_npcs(call.database, call.game, **form.model_dump())


@routes.add("GET", "/v1/admin/npcs/{npc_id}/groups", "admin")
async def list_groups(call: Call, form: GroupQuery) -> directory.GroupPage:
    """Who is near an NPC on each server."""
    return await directory.list_groups(call.database, call.game, call.npc, **form.model_dump())


@routes.add("GET", "/v1/admin/players", "admin")
async def list_players(call: Call, form: PlayerQuery) -> directory.PlayerPage:
    """The players whom the game's NPCs have met."""
    paging = form.after, form.limit, form.recent
    return await directory.list_players(call.database, call.game, form.npc_id, form.search, *paging)


@routes.add("POST", "/v1/admin/npcs/{npc_id}/preview", "admin")
async def preview_context(call: Call, form: PreviewForm) -> Preview:
    """What an NPC would be told, with the reason for each line and note. It records nothing."""
    ask = Ask(form.query, form.speaker_id, form.max_chars, this_session=form.talk == "session")
    return await preview(call.runtime, call.game, call.npc, form.server_id, form.participants, ask)
