"""Admin routes for settings and the journal."""

from typing import Any

from pydantic import Field, RootModel

from regulars.http.api import Call, Routes
from regulars.memory.npcs import NpcSettings
from regulars.services import documents, npcs
from regulars.wire.fields import Form, ParticipantId

routes = Routes()


class SettingChanges(RootModel[dict[str, Any]]):
    """Any of the fields of NpcSettings. `null` puts one back to its default."""


class JournalQuery(Form):
    after: int = Field(default=0, ge=0, lt=2**63, description="The `next` of the page before.")
    limit: int = Field(default=100, ge=1, le=1000)
    participant: ParticipantId | None = Field(default=None, description="Only their lines, comings and goings.")


@routes.add("GET", "/v1/admin/npcs/{npc_id}", "admin")
async def get_settings(call: Call) -> NpcSettings:
    """The settings that hold for an NPC."""
    return await call.database.call(npcs.read_settings, call.game, call.npc)


@routes.add("PATCH", "/v1/admin/npcs/{npc_id}", "admin")
async def change_settings(call: Call, form: SettingChanges) -> NpcSettings:
    """Change some of an NPC's settings."""
    return await npcs.change_settings(call.database, call.game, call.npc, form.root)


@routes.add("GET", "/v1/admin/defaults", "admin")
async def get_defaults(call: Call) -> NpcSettings:
    """The settings that hold where an NPC has none of its own."""
    return await call.database.call(npcs.read_settings, call.game, None)


@routes.add("PATCH", "/v1/admin/defaults", "admin")
async def change_defaults(call: Call, form: SettingChanges) -> NpcSettings:
    """Change settings for all of the game's NPCs, but those that set their own."""
    return await npcs.change_settings(call.database, call.game, None, form.root)


@routes.add("GET", "/v1/admin/npcs/{npc_id}/journal", "admin")
async def get_journal(call: Call, form: JournalQuery) -> documents.JournalPage:
    """All that an NPC witnessed, oldest first, archived entries too."""
    return await documents.journal_page(call.database, call.game, call.npc, form.after, form.limit, form.participant)
